// Terms, patterns and conditions in the words of the query that is explained.

import { spellName } from '../../ontology/helper-terms.js';
import type { Ontology } from '../../ontology/read.js';
import type { Expr } from '../../plan/expr.js';
import { columnsIn, substitute } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import { triplesIn } from '../../plan/patterns.js';
import type { Query, Slot, TriplePattern } from '../../plan/plan.js';
import { ExprPrinter } from '../../plan/print-expr.js';
import type { Scope } from '../../plan/scope.js';
import { nodesOf } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Location } from '../../values/errors.js';
import { fromTerm, lexical } from '../../values/lexical.js';
import { shortened } from '../../values/phrases.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { Tick } from '../../values/time.js';
import { formatTime } from '../../values/time.js';
import { Timing } from '../../windows/timing.js';
import type { CompiledQuery } from '../compiler.js';
import { spellTriple } from '../warnings/unmatched.js';
import type { Solution } from './probe.js';
import { withValues } from './probe.js';
import { spellTime } from './states.js';

const LONGEST_TERM = 200;
/** How the helper variables start that hold the interval of a match. */
const EDGES = Object.entries({ '?.begins': 'start', '?.ends': 'end' });

export function shortTerm(text: string): string {
  return shortened(text, LONGEST_TERM);
}

export class Wording {
  readonly #query: Query;
  readonly #tick: Tick;
  readonly #prefixes: Readonly<Record<string, string>>;
  /** What the query wrote for each helper variable that holds an aggregate, the time or a computed value. */
  readonly #helpers = new Map<string, string>();
  readonly #operands = new Map<string, Expr>();

  constructor(query: CompiledQuery, ontology: Ontology) {
    const { parsed } = query.stages;
    const declared = ontology.documents.flatMap(({ prefixes }) => Object.entries(prefixes));
    this.#query = parsed;
    this.#tick = query.program.tick;
    this.#prefixes = { ...Object.fromEntries(declared), ...parsed.prefixes };
    for (const node of nodesOf(parsed.plan).toReversed()) {
      if (node.kind === 'clock') this.#helpers.set(node.name, node.of ? `the window's ${node.of.edge}` : 'NOW()');
      for (const triple of node.kind === 'pattern' ? node.triples : []) {
        if (triple.time) this.#helpers.set(triple.time.name, `the time of { ${this.pattern(triple)} }`);
      }
      if (node.kind === 'exists') this.#helpers.set(node.name, 'EXISTS { … }');
      for (const { name, expr } of node.kind === 'project' ? node.outputs : []) {
        const edge = EDGES.find(([prefix]) => name.startsWith(prefix) && !this.#helpers.has(name));
        const [first] = edge ? triplesIn(node) : [];
        if (edge && first) this.#helpers.set(name, `the ${edge[1]} of { ${this.pattern(first)} … }`);
        else if (!isVisible(name) && expr.kind !== 'column') this.#helpers.set(name, `(${this.expr(expr)})`);
      }
      for (const { name, fn, args, distinct } of node.kind === 'aggregate' ? node.calls : []) {
        const operands = args.map((arg) => this.expr(arg)).join(', ') || '*';
        this.#helpers.set(
          name,
          `${fn.replace(/[A-Z]/g, '_$&').toUpperCase()}(${distinct ? 'DISTINCT ' : ''}${operands})`,
        );
        if (args.length > 0) this.#operands.set(name, args[0]);
      }
    }
  }

  get prefixes(): Readonly<Record<string, string>> {
    return this.#prefixes;
  }

  /** A double is given as people write it, though Turtle would read that as a decimal. */
  term(term: Term | null): string {
    if (term === null) return 'unbound';
    const { type, value } = fromTerm(term);
    return type === 'double' ? lexical(type, value) : shortTerm(spellName(term, this.#prefixes));
  }

  property(term: Term): string {
    return term === RDF_TYPE ? 'a' : this.term(term);
  }

  time(ticks: number): string {
    return formatTime(ticks, this.#tick);
  }

  /** A state, which is known by its time as a term. */
  state(time: Term): string {
    return lexical('timestamp', fromTerm(time).value);
  }

  variable(name: string): string {
    return this.#helpers.get(name) ?? spellTime(name) ?? name.replace(/^#/, '');
  }

  expr(expr: Expr): string {
    const renamed = substitute(expr, (used) => ({ ...used, name: this.variable(used.name) }));
    return shortTerm(new ExprPrinter(this.#prefixes).print(renamed));
  }

  pattern(triple: TriplePattern, solution: Solution = new Map()): string {
    const bound = new Map([...solution].filter(([, term]) => term !== null));
    const [subject, predicate, object] = [triple.subject, triple.predicate, triple.object].map(
      (part) => withValues(part, bound) as Slot,
    );
    return spellTriple({ subject, predicate, object }, { ...this.#query, prefixes: this.#prefixes });
  }

  /** As in `?room = :hall, AVG(?v) = 21`. Helper variables that the query did not write are left out. */
  values(solution: Solution): string {
    const shown = [...solution].filter(([name]) => isVisible(name) || this.#helpers.has(name) || spellTime(name));
    return shown.map(([name, term]) => `${this.variable(name)} = ${this.term(term)}`).join(', ');
  }

  #window({ stream, window }: StreamWindow, instant: number): string {
    const timing = new Timing(window, this.#tick);
    const [start, end] = [timing.edge('start', instant), timing.edge('end', instant)];
    if (!Number.isFinite(end)) return `the window on ${stream}`;
    const from = Number.isFinite(start) ? `${window.closed === 'right' ? '(' : '['}${this.time(start)}` : '(-∞';
    return `the window on ${stream} ${from}, ${this.time(end)}${window.closed === 'left' ? ')' : ']'}`;
  }

  scope({ windows, data, graph, graphs }: Scope, instant: number): string {
    const named = graphs?.map((name) => `graph ${this.term(name)}`) ?? [graph ? 'the named graphs' : 'static data'];
    return [...windows.map((of) => this.#window(of, instant)), ...(data ? named : [])].join(' or ') || 'no graph';
  }

  /** Where a variable of the expression is written, or failing that the operand of an aggregate in it. */
  locate(expr: Expr): Location | undefined {
    const names = columnsIn(expr).flatMap((used) => columnsIn(this.#operands.get(used.name) ?? used));
    return names.map(({ name }) => this.#query.locate(name)).find((location) => location !== undefined);
  }
}
