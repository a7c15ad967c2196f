// Unfolding: from a plan over graph patterns to a plan over the rows of streams and tables.

import { UNIT } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { column, constant, isVolatile, substitute } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import type { Output, Plan, Project, Values } from '../../plan/plan.js';
import { narrowed } from '../../plan/same-term.js';
import type { SaturatedMappings } from '../saturate.js';
import { unfoldAggregate } from './aggregate.js';
import { asSet } from './as-set.js';
import type { Branch } from './branch.js';
import { overColumns, restricted, termOf, united, withColumn } from './branch.js';
import { joinAll } from './join.js';
import { derivationsOf } from './triple.js';

const NO_PATTERN: Branch = { plan: UNIT, terms: new Map() };

class Unfolder {
  readonly names = new Names();
  readonly #mappings: SaturatedMappings;

  constructor(mappings: SaturatedMappings) {
    this.#mappings = mappings;
  }

  unfold(plan: Plan): readonly Branch[] {
    const { names } = this;
    switch (plan.kind) {
      case 'pattern': {
        const matches = plan.triples.map((triple) => derivationsOf(triple, plan.scope, this.#mappings, names));
        const sets = matches.map((branches) => asSet(branches, names));
        return joinAll(sets, NO_PATTERN, names);
      }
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

export function unfold(plan: Plan, variables: readonly string[], mappings: SaturatedMappings): Unfolded {
  const unfolder = new Unfolder(mappings);
  const whole = united(unfolder.unfold(plan), variables, unfolder.names);
  return { plan: whole.plan, outputs: variables.map((name) => ({ name, expr: termOf(whole, name) })) };
}
