// A plan as an indented outline, each node above its inputs.

import { listSome } from '../values/phrases.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import type { Column } from '../values/value.js';
import { isStatic } from './analyses/streams.js';
import { ONTOLOGY_TRIPLES, OTHER_NAMES, STATIC_TRIPLES } from './catalog.js';
import type { Expr } from './expr.js';
import { conjuncts } from './expr.js';
import { indexedJoin } from './join-keys.js';
import type {
  Aggregate,
  AggregateCall,
  Exists,
  Fixpoint,
  Join,
  Limit,
  Optional,
  Output,
  Panes,
  Plan,
  TimedTriple,
  TriplePattern,
} from './plan.js';
import type { Scope } from './scope.js';
import type { Lasting, Nearest } from './temporal.js';
import { ExprPrinter } from './print-expr.js';
import { inputsOf, nodesOf } from './walk.js';
import type { StreamWindow } from './window.js';

export interface Spelling {
  readonly prefixes: Readonly<Record<string, string>>;
  readonly term?: (term: Term, prefixes?: Spelling['prefixes']) => string;
  readonly window: (window: StreamWindow) => string;
  /** Spells a number of ticks. */
  readonly length?: (ticks: number) => string;
}

const MOST_RULES = 12;

const BUILT_IN = new Map([
  [STATIC_TRIPLES, 'the static RDF'],
  [ONTOLOGY_TRIPLES, "the ontology's triples"],
  [OTHER_NAMES, 'the names that owl:sameAs equates'],
]);

export class PlanPrinter {
  readonly #exprs: ExprPrinter;
  readonly #window: Spelling['window'];
  readonly #length: (ticks: number) => string;

  constructor({ prefixes, term, window, length = (ticks) => `${ticks} ticks` }: Spelling) {
    this.#length = length;
    this.#exprs = new ExprPrinter(prefixes, term);
    this.#window = window;
  }

  print(plan: Plan): string[] {
    for (const { name, expr } of nodesOf(plan).flatMap((node) => (node.kind === 'project' ? node.outputs : []))) {
      if (expr.kind === 'column') this.#exprs.noteCopy(name, expr.name);
    }
    // Scans name their columns first, so that those get the plain names.
    for (const node of nodesOf(plan)) if (node.kind === 'scan') this.#columns(node.columns);
    return this.#outline(plan);
  }

  triple({ subject, predicate, object, time }: TimedTriple): string {
    const verb = predicate.kind === 'constant' && predicate.value === RDF_TYPE ? 'a' : this.#exprs.print(predicate);
    const at = time ? ` at ${this.#exprs.print(time)}` : '';
    return `${this.#exprs.print(subject)} ${verb} ${this.#exprs.print(object)}${at}`;
  }

  #scope({ windows, data, graphs, graph, state, ontology }: Scope): string {
    const named = graphs?.map((name) => `graph ${this.#exprs.value('term', name)}`);
    const statics = data ? (named ?? [graph ? 'the named graphs' : 'static data']) : [];
    const whole =
      [...windows.map(this.#window), ...statics, ...(ontology ? ['the ontology'] : [])].join(' and ') ||
      'an empty graph';
    const part = graph ?? state;
    return part ? `${whole}, ${graph ? 'each as' : 'at'} ${this.#exprs.print(part)}` : whole;
  }

  outputs(outputs: readonly Output[]): string {
    const spelled = outputs.map(({ name, expr }) => {
      const [column, value] = [this.#exprs.name(name), this.#exprs.print(expr)];
      return column === value ? column : `${column} = ${value}`;
    });
    return [...new Set(spelled)].join(', ') || 'no columns';
  }

  #outline(plan: Plan): string[] {
    const head = this.#head(plan);
    const below =
      plan.kind === 'pattern'
        ? plan.triples.map((triple) => this.triple(triple))
        : inputsOf(plan).flatMap((input) => this.#outline(input));
    const rules = plan.kind === 'fixpoint' ? this.#rules(plan) : [];
    return [head, ...[...rules, ...below].map((line) => `  ${line}`)];
  }

  #rules({ rules }: Fixpoint): string[] {
    const spell = (triples: readonly TriplePattern[]): string => triples.map((each) => this.triple(each)).join(' . ');
    const lines = rules.slice(0, MOST_RULES).map(({ body, heads }) => `if ${spell(body)} then ${spell(heads)}`);
    return rules.length > MOST_RULES ? [...lines, `and ${rules.length - MOST_RULES} more`] : lines;
  }

  #columns(columns: readonly Column[]): string {
    return columns.map(({ name }) => this.#exprs.name(name)).join(', ') || 'no columns';
  }

  #head(plan: Plan): string {
    const exprs = this.#exprs;
    switch (plan.kind) {
      case 'pattern':
        return `match in ${this.#scope(plan.scope)}`;
      case 'scan': {
        const table = BUILT_IN.get(plan.source) ?? `table ${plan.source.name}`;
        return `read ${plan.window ? this.#window(plan.window) : table}: ${this.#columns(plan.columns)}`;
      }
      case 'values': {
        if (plan.rows.length === 0) return 'no rows';
        const rows = plan.rows.map((row) => `(${row.map((v, i) => exprs.value(plan.columns[i].type, v)).join(' ')})`);
        return plan.columns.length === 0
          ? 'one empty row'
          : `values of ${this.#columns(plan.columns)}: ${listSome(rows)}`;
      }
      case 'filter':
        return `keep where ${exprs.print(plan.condition)}`;
      case 'project':
        return `give ${this.outputs(plan.outputs)}`;
      case 'unnest': {
        const elements = plan.arrays.map(({ name, expr }) => `${exprs.name(name)} in ${exprs.print(expr)}`);
        const at = plan.position ? `, at position ${exprs.name(plan.position)}` : '';
        return `repeat for each ${elements.join(' and ')}${at}${plan.outer ? ', or once for none' : ''}`;
      }
      case 'join':
      case 'optional':
      case 'exists':
        return this.#join(plan);
      case 'minus':
        return 'the first, minus the second';
      case 'star':
        return `match together, without repeats, by ${plan.keys.map((key) => this.#columns(key)).join(' = ')}`;
      case 'closure': {
        const start = plan.start === undefined ? '' : `, starting at ${exprs.value(plan.from.type, plan.start)}`;
        return `follow one or more steps from ${exprs.print(plan.from)} to ${exprs.print(plan.to)}${start}`;
      }
      case 'fixpoint': {
        const each = plan.partition.length > 0 ? `, for each ${this.#columns(plan.partition)}` : '';
        return `apply rules to the triples ${this.#columns(plan.triple)} until nothing is new${each}`;
      }
      case 'nearest':
        return this.#nearest(plan);
      case 'numbered':
        return `${exprs.name(plan.name)} = the number of ${exprs.print(plan.order)}, in order`;
      case 'lasting':
        return this.#lasting(plan);
      case 'monitor':
        return `${this.#columns(plan.columns)} = each event of the monitor's equations`;
      case 'limit':
        return this.#limit(plan);
      case 'clock':
        return `${exprs.name(plan.name)} = ${plan.of ? `the ${plan.of.edge} of ${this.#window(plan.of.window)}` : 'the instant'}`;
      case 'let':
        return `work out the first, ${plan.name}, once for the second`;
      case 'use':
        return `read view ${plan.name}: ${this.#columns(plan.columns)}`;
      case 'union':
        return 'union';
      case 'distinct':
        return 'drop repeats';
      case 'aggregate':
        return this.#grouping('group', plan);
      case 'panes':
        return this.#grouping('fold each pane', plan);
      case 'retain':
        return `hold while in ${this.#window(plan.window)}`;
    }
  }

  #where({ condition }: { readonly condition: Expr }): string {
    return conjuncts(condition).length > 0 ? ` where ${this.#exprs.print(condition)}` : '';
  }

  #nearest(plan: Nearest): string {
    const [own, other] = plan.positions.map((position) => this.#exprs.print(position));
    const { within, fold } = plan.streaming ?? {};
    const pairs = `${within === undefined ? '' : ` within ${this.#length(within)}`}${this.#where(plan)}`;
    if (!fold) return `join each ${own} with the ${plan.side === 'later' ? 'next' : 'previous'} ${other}${pairs}`;
    return `gather for each ${own} every later ${other}${pairs}, until ${this.#exprs.print(fold.until)}${this.#results(fold.calls)}`;
  }

  #lasting(plan: Lasting): string {
    const { inputs, fact, delay, expiry, window, times } = plan;
    const clauses = [
      `hold ${this.#columns(fact)} from when the first gains it`,
      delay !== undefined && `once gained again ${this.#length(delay)} later`,
      inputs.length > 1 && `until the second gains a row${this.#where(plan)}`,
      expiry !== undefined && `for at most ${this.#length(expiry)} more`,
      window && `as seen in ${this.#window(window)}`,
      times && `with the times ${this.#exprs.name(times.from)} and ${this.#exprs.name(times.until)}`,
    ];
    return clauses.filter(Boolean).join(', ');
  }

  #join(plan: Join | Optional | Exists): string {
    const [left, right] = plan.inputs;
    const isLookup = plan.inputs.length === 2 && !isStatic(left) && isStatic(right) && right.kind !== 'pattern';
    const verb = isLookup ? 'look up in static rows' : 'join';
    const isSpatial = plan.inputs.length === 2 && indexedJoin(plan).spatial;
    const on = (isSpatial ? ' by a spatial index' : '') + this.#where(plan);
    if (plan.kind === 'exists') return `${this.#exprs.name(plan.name)} = whether the second has a match${on}`;
    return (plan.kind === 'optional' ? `optionally ${verb}` : verb) + on;
  }

  #limit({ partition, order, offset, count }: Limit): string {
    const keys = order.map(({ expr, descending }) => this.#exprs.print(expr) + (descending ? ' descending' : ''));
    const each = partition.length > 0 ? ` for each ${this.#columns(partition)}` : '';
    const stretch = `${offset > 0 ? `skip ${offset}, ` : ''}take ${count === Infinity ? 'the rest' : count}`;
    return `${stretch}${each}${keys.length > 0 ? ` in order of ${keys.join(', ')}` : ''}`;
  }

  #aggregate({ fn, args, distinct, order = [], fraction, fractions, top, sketch }: AggregateCall): string {
    const values = args.map((arg) => this.#exprs.print(arg));
    const keys = values
      .splice(values.length - order.length)
      .map((key, i) => key + (order[i].descending ? ' descending' : ''));
    const setting = fractions ? `[${fractions.map(String).join(', ')}]` : (fraction ?? top);
    const over = [...values, ...(setting === undefined ? [] : [setting])].join(', ') || '*';
    const ordered = keys.length > 0 ? ` in order of ${keys.join(', ')}` : '';
    return `${fn}(${distinct ? 'distinct ' : ''}${over}${ordered})${sketch ? ' by a sketch' : ''}`;
  }

  #grouping(verb: string, { keys, calls }: Aggregate | Panes): string {
    return `${verb} ${keys.length > 0 ? `by ${this.#columns(keys)}` : 'as one'}${this.#results(calls)}`;
  }

  #results(calls: readonly AggregateCall[]): string {
    const results = calls.map((call) => `${this.#exprs.name(call.name)} = ${this.#aggregate(call)}`);
    return results.length > 0 ? `: ${results.join(', ')}` : '';
  }
}
