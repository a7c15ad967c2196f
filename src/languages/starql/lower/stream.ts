// Lowers one CREATE STREAM. All but its formula is a SPARQL SELECT, with HAVING between its WHERE and its grouping.

import type * as Tree from 'sparqljs';
import { distinct, join, keep, project } from '../../../plan/build.js';
import { columnsOf, namesOf } from '../../../plan/columns.js';
import { call, column } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { Form, Plan, Query } from '../../../plan/plan.js';
import { locate } from '../../../values/errors.js';
import type { AggregateNode } from '../../sparql/lower/aggregates.js';
import { isAggregate } from '../../sparql/lower/aggregates.js';
import { Context } from '../../sparql/lower/context.js';
import { defaultScope } from '../../sparql/lower/dataset.js';
import { lowerModifiers } from '../../sparql/lower/modifiers.js';
import { lowerExists, lowerGroup } from '../../sparql/lower/patterns.js';
import { Solutions } from '../../sparql/lower/solutions.js';
import { lowerTemplate } from '../../sparql/lower/triples.js';
import { findIn, isVariable, isWildcard } from '../../sparql/lower/variables.js';
import type { Warnings } from '../../syntax/warnings.js';
import type { Syntax } from '../../sparql/syntax/syntax.js';
import type { Sequencing } from '../formula.js';
import { lowerHaving } from '../having/having.js';
import type { WrittenFormula } from '../syntax/having.js';
import type { Script } from '../syntax/script.js';
import type { WrittenStream } from '../syntax/stream.js';
import { implied } from '../syntax/tokens.js';
import { Atoms, NOW } from './atoms.js';
import { Expansion } from './expansion.js';
import { Fragments } from './fragment.js';
import type { Surroundings } from './inputs.js';
import { lowerInputs, windowNamed } from './inputs.js';
import { asSelect } from './select.js';
import { warnOfSlips } from './slips.js';

/** What the head, GROUP BY and HAVING AGGREGATE read of the solutions. */
interface Reads {
  readonly aggregates: readonly AggregateNode[];
  readonly aggregated: readonly Tree.VariableTerm[];
  readonly plain: readonly Tree.VariableTerm[];
}

function readsOf(query: Tree.SelectQuery, syntax: Syntax): Reads {
  const items = [...query.variables, ...(query.group ?? [])].filter((item) => !isWildcard(item));
  const assigned = items.flatMap((item) => ('variable' in item && item.variable ? syntax.nameOf(item.variable) : []));
  const expressions = [
    ...items.map((item) => ('expression' in item ? item.expression : (item as Tree.VariableTerm))),
    ...(query.having ?? []),
  ];
  const isCall = (node: Tree.Expression): node is AggregateNode => isAggregate(node, syntax);
  const aggregates = findIn(expressions, isCall);
  const plain = findIn(expressions, isVariable, isCall).filter((node) => !assigned.includes(syntax.nameOf(node)));
  const args = aggregates.flatMap((node) => ('args' in node ? node.args : (node.expression as Tree.Expression)));
  return { aggregates, aggregated: findIn(args, isVariable), plain };
}

/** A variable may turn out to be an index. */
function aggregatedColumns({ aggregates, aggregated }: Reads, syntax: Syntax): ReadonlySet<string> | 'all' | undefined {
  if (aggregates.length === 0) return undefined;
  if (aggregates.some((node) => 'expression' in node && isWildcard(node.expression))) return 'all';
  return new Set(aggregated.flatMap((node) => [syntax.nameOf(node), `#${syntax.nameOf(node).slice(1)}`]));
}

/** The head knows a free index i as ?i. */
function withIndexesAsVariables(plan: Plan): Plan {
  const names = namesOf(plan);
  const outputs = columnsOf(plan).map((each) => {
    const name = `?${each.name.slice(1)}`;
    const isIndex = each.name.startsWith('#') && !names.has(name);
    return isIndex ? { name, expr: call('term', column(each)) } : { name: each.name, expr: column(each) };
  });
  return project(plan, outputs);
}

class StreamLowering {
  readonly #stream: WrittenStream;
  readonly #fragments: Fragments;
  readonly #sequencing: Sequencing;
  readonly #context: Context;
  readonly #select: Tree.SelectQuery;
  readonly #reads: Reads;

  constructor(stream: WrittenStream, script: Script, warnings: Warnings, catalog?: Surroundings) {
    this.#stream = stream;
    this.#fragments = new Fragments(script, warnings);
    const syntax = this.#fragments.parse(asSelect(stream, script.source));
    this.#sequencing = lowerInputs(stream, this.#fragments, catalog);
    const dataset = { windows: [], defaultGraphs: this.#sequencing.graphs, catalog };
    this.#context = new Context(syntax, dataset, warnings, lowerExists);
    this.#select = syntax.query as Tree.SelectQuery;
    this.#reads = readsOf(this.#select, syntax);
  }

  query(): Query {
    const context = this.#context;
    const { name, having, head } = this.#stream;
    const { mentions, script } = this.#fragments;
    const scope = defaultScope(context.dataset);
    const matches = lowerGroup(this.#select.where ?? [], { scope }, context);
    const where = project(matches, keep(columnsOf(matches).filter((each) => isVisible(each.name))));
    if (!having) {
      const hint = 'WHERE sees only static data. Read the states with HAVING EXISTS i IN seq: GRAPH i { … }.';
      context.warnings.add(name, `${name.text} has no HAVING, so its windows give it only its instants`, hint);
    }
    const rows = new Solutions(context, scope).join(having ? this.#having(having, where) : distinct(where));

    const { plan, variables } = lowerModifiers({ ...this.#select, group: this.#groups() }, rows, [], true);
    return {
      plan,
      form: head.template ? this.#template(plan) : { kind: 'select', variables },
      operator: 'rstream',
      windows: [...new Set(this.#sequencing.windows.map(({ window }) => window))],
      alias: name.text,
      prefixes: script.names.prefixes,
      locate: (mentioned) => {
        const offset = mentions.get(mentioned);
        return offset === undefined ? undefined : locate(script.source, offset);
      },
    };
  }

  /** With no GROUP BY, what stands beside the aggregates in the head groups them. */
  #groups(): Tree.SelectQuery['group'] {
    const { syntax } = this.#context;
    const { group } = this.#select;
    if (group || this.#reads.aggregates.length === 0) return group;
    const keys = readsOf({ ...this.#select, having: [] }, syntax).plain;
    const stray = this.#reads.plain.find((node) => !keys.some((key) => syntax.nameOf(key) === syntax.nameOf(node)));
    if (stray) {
      const hint = 'Aggregate it, list it after GROUP BY, or test it in the HAVING before.';
      throw syntax.fault(stray, 'invalid', `${syntax.nameOf(stray)} has many values in a group`, hint);
    }
    return keys.length > 0 ? keys.map((expression) => ({ expression })) : undefined;
  }

  #having(written: WrittenFormula, where: Plan): Plan {
    const { syntax, warnings } = this.#context;
    const { script } = this.#fragments;
    const stream = this.#stream;
    const expansion = new Expansion(written, script, stream.sequence.name);
    const atoms = new Atoms(expansion, namesOf(where), this.#fragments, (name) => windowNamed(name, stream, script));
    const formula = atoms.lower();
    const outer = atoms.readsClock ? join([where, NOW]) : where;
    const aggregated = aggregatedColumns(this.#reads, syntax);
    const plan = lowerHaving(formula, outer, this.#sequencing, aggregated, (warning) => warnings.list.push(warning));
    const solutions = withIndexesAsVariables(plan);

    const nodes = [...this.#reads.plain, ...this.#reads.aggregated];
    const readsAll = aggregated === 'all' || this.#select.variables.some(isWildcard);
    const read = readsAll ? 'all' : new Set(nodes.map((node) => syntax.nameOf(node)));
    warnOfSlips(expansion, { where: namesOf(where), read }, warnings);

    const [bound, { quantified }] = [namesOf(solutions), atoms];
    for (const node of nodes) {
      const name = syntax.nameOf(node);
      if (bound.has(name) || !quantified.has(name)) continue;
      const hint = 'Take it out of the list after EXISTS. A variable that no quantifier binds is an answer variable.';
      throw syntax.fault(node, 'invalid', `${name} is quantified in HAVING, so it has no value here`, hint);
    }
    return solutions;
  }

  #template(plan: Plan): Form {
    const { token, template = [] } = this.#stream.head;
    const syntax = this.#fragments.parse([token, ...template, ...implied('WHERE { }', token)]);
    const context = new Context(syntax, { windows: [] }, this.#context.warnings, lowerExists);
    const { template: triples = [] } = syntax.query as Tree.ConstructQuery;
    return { kind: 'construct', template: lowerTemplate(triples, namesOf(plan), context) };
  }
}

export function lowerStream(stream: WrittenStream, script: Script, warnings: Warnings, catalog?: Surroundings): Query {
  return new StreamLowering(stream, script, warnings, catalog).query();
}
