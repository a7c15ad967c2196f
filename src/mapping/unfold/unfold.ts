// Unfolding: from a plan over graph patterns to a plan over the rows of streams and tables.

import { isStatic } from '../../plan/analyses/streams.js';
import { UNIT } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { column, columnsIn, constant, isVolatile, substitute } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import type {
  Exists,
  Limit,
  Minus,
  Optional,
  Output,
  Pattern,
  Plan,
  Project,
  TriplePattern,
  Values,
} from '../../plan/plan.js';
import { narrowed } from '../../plan/same-term.js';
import type { Scope } from '../../plan/scope.js';
import type { Term } from '../../values/term.js';
import type { SaturatedMappings } from '../saturate.js';
import { unfoldAggregate } from './aggregate.js';
import { asSet } from './as-set.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, overColumns, restricted, termOf, united, variablesOf, withColumn } from './branch.js';
import { withinBudget } from './budget.js';
import { unfoldClosure } from './closure.js';
import { unfoldFixpoint } from './fixpoint.js';
import { joinAll } from './join.js';
import { unfoldExists, unfoldMinus, unfoldOptional } from './outer.js';
import { unfoldLasting, unfoldNearest, unfoldNumbered } from './temporal.js';
import { derivationsOf, partsInUse } from './triple.js';

const NO_PATTERN: Branch = { plan: UNIT, terms: new Map() };

export interface Dataset {
  readonly mappings: SaturatedMappings;
  /** The named graphs that are there even if they are empty. */
  readonly graphs: readonly Term[];
}

class Unfolder {
  readonly names = new Names();
  readonly #mappings: SaturatedMappings;
  readonly #graphs: readonly Term[];

  constructor({ mappings, graphs }: Dataset) {
    this.#graphs = graphs;
    this.#mappings = mappings;
  }

  unfold(plan: Plan): readonly Branch[] {
    const { names } = this;
    switch (plan.kind) {
      case 'pattern':
        return this.#pattern(plan);
      case 'clock': {
        const name = names.fresh(plan.of?.edge ?? 'now');
        return [{ plan: { ...plan, name }, terms: new Map([[plan.name, column({ name, type: 'timestamp' })]]) }];
      }
      case 'optional':
      case 'exists':
      case 'minus':
        return this.#outer(plan);
      case 'closure':
        return unfoldClosure(plan, this.unfold(plan.input), names);
      case 'fixpoint':
        return unfoldFixpoint(plan, this.unfold(plan.input), names);
      case 'nearest':
        return unfoldNearest(plan, this.unfold(plan.inputs[0]), this.unfold(plan.inputs[1]), names);
      case 'numbered':
        return unfoldNumbered(plan, this.unfold(plan.input), names);
      case 'lasting':
        return unfoldLasting(
          plan,
          plan.inputs.map((input) => this.unfold(input)),
          names,
        );
      case 'limit':
        return [this.#limit(plan)];
      case 'values':
        return this.#values(plan);
      case 'filter':
        return this.#where(this.unfold(plan.input), plan.condition);
      case 'project':
        return this.unfold(plan.input).map((branch) => this.#project(plan, branch));
      case 'join': {
        const parts = plan.inputs.map((input) => this.unfold(input));
        return this.#where(joinAll(parts, NO_PATTERN, names), plan.condition);
      }
      case 'union':
        return plan.inputs.flatMap((input) => this.unfold(input));
      case 'distinct':
        return asSet(this.unfold(plan.input), names);
      case 'aggregate':
        return [unfoldAggregate(plan, this.unfold(plan.input), names)];
      default:
        throw new Error(`a query cannot hold ${plan.kind}`);
    }
  }

  #pattern({ triples, scope }: Pattern): readonly Branch[] {
    const { names } = this;
    const matches = (triple: TriplePattern): Branch[] => derivationsOf(triple, scope, this.#mappings, names);
    const parts = [scope.graph, scope.state, scope.event].filter((part) => part !== undefined);
    if (triples.length > 0 || parts.length === 0) {
      const sets = triples.map((triple) => asSet(matches(triple), names));
      const joined = joinAll(sets, NO_PATTERN, names);
      return scope.state && scope.data ? this.#inEachState(joined, sets, scope, scope.state) : joined;
    }
    // With no triples, it matches once in each graph, state or event that there is.
    const inUse = partsInUse(scope, this.#mappings, names);
    if (!scope.graph) return asSet(inUse, names);
    const rows = this.#graphs.filter((graph) => scope.graphs?.includes(graph) ?? true).map((graph) => [graph]);
    return asSet([...inUse, ...this.#values({ kind: 'values', columns: [scope.graph], rows })], names);
  }

  /** Static triples leave the state open, so a match that has no others holds in every state. */
  #inEachState(matches: readonly Branch[], sets: readonly Branch[][], scope: Scope, state: Expr): readonly Branch[] {
    const { names } = this;
    const hasState = (branch: Branch): boolean => isAlwaysBound(branch, overColumns(state, branch));
    const placed = matches.flatMap((match) =>
      hasState(match)
        ? [match]
        : joinAll([[match], this.#pattern({ kind: 'pattern', triples: [], scope })], match, names),
    );
    const mayRepeat = sets.some((set) => !set.every(hasState) && !set.every(({ plan }) => isStatic(plan)));
    return mayRepeat ? asSet(placed, names) : placed;
  }

  #outer(plan: Optional | Exists | Minus): Branch[] {
    const { names } = this;
    const one = (left: Branch, rights: readonly Branch[]): Branch => {
      if (plan.kind === 'minus') return unfoldMinus(left, rights, names);
      return plan.kind === 'exists'
        ? unfoldExists(left, rights, plan, names)
        : unfoldOptional(left, rights, plan.condition, names);
    };
    const [lefts, rights] = plan.inputs.map((input) => this.unfold(input));
    return withinBudget(lefts, rights, (each, all) => each.map((left) => one(left, all)), names);
  }

  #limit(plan: Limit): Branch {
    const branches = this.unfold(plan.input);
    const input = united(branches, variablesOf(branches), this.names);
    const partition = columnsIn(...plan.partition.map(({ name }) => termOf(input, name)));
    const order = plan.order
      .map((key) => ({ ...key, expr: overColumns(key.expr, input) }))
      .filter(({ expr }) => expr.kind !== 'constant');
    return { plan: { ...plan, input: input.plan, partition, order }, terms: input.terms };
  }

  #where(branches: readonly Branch[], condition: Expr): Branch[] {
    return branches.flatMap((branch) => {
      const test = substitute(condition, ({ name }) => termOf(branch, name));
      return restricted(branch, test, this.names);
    });
  }

  #project({ outputs }: Project, input: Branch): Branch {
    let branch = input;
    const terms = new Map<string, Expr>();
    for (const { name, expr } of outputs) {
      let term = overColumns(expr, input);
      // A computed value gets a column, so that it is worked out once however often it is read.
      const isComputed = expr.kind !== 'column' && (term.kind === 'call' || isVolatile(term));
      if (isComputed) [branch, term] = withColumn(branch, term, this.names.fresh(name));
      terms.set(name, term);
    }
    return { plan: branch.plan, terms };
  }

  /** A column gets a specific type if all its values have it, so that it can join with a stream's as it is. */
  #values(plan: Values): Branch[] {
    const cells = plan.columns.map(({ type }, i) => plan.rows.map((row) => constant(type, row[i])));
    const typed = cells.map((values) => {
      const specific = values.map(narrowed);
      const types = new Set(specific.filter(({ value }) => value !== null).map(({ type }) => type));
      return types.size === 1 ? { type: [...types][0], values: specific } : { type: 'term' as const, values };
    });
    const columns = plan.columns.map(({ name }, i) => ({ name: this.names.fresh(name), type: typed[i].type }));
    const rows = plan.rows.map((_, row) => typed.map(({ values }) => values[row].value));
    const terms = new Map(plan.columns.map(({ name }, i) => [name, column(columns[i])]));
    return rows.length === 0 ? [] : [{ plan: { kind: 'values', columns, rows }, terms }];
  }
}

export interface Unfolded {
  /** Its rows are the query's solutions, one for one. */
  readonly plan: Plan;
  /** How each of the variables is built from its columns. */
  readonly outputs: readonly Output[];
}

export function unfold(plan: Plan, variables: readonly string[], dataset: Dataset): Unfolded {
  const unfolder = new Unfolder(dataset);
  const whole = united(unfolder.unfold(plan), variables, unfolder.names);
  return { plan: whole.plan, outputs: variables.map((name) => ({ name, expr: termOf(whole, name) })) };
}
