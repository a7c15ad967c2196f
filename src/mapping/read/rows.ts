// The rows that a triples map reads, and how the names in its term maps become expressions over them.

import { join } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, exprKey } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { Row } from './term-map.js';
import type { Reference } from './triples-map.js';

/** A logical table, or one branch of its UNION ALL. */
export interface Rows {
  /** How messages call it. */
  readonly name: string;
  readonly plan: Plan;
  /** Where its rows are the members of other rows' arrays, those other rows. */
  readonly owners?: Plan;
  /** Values that identify a row, if any do. */
  readonly key?: readonly Expr[];
  find(reference: Reference): Expr | Several;
}

/** The values of one reference, as rows to join to the row that they belong to. */
export interface List {
  readonly plan: Plan;
  readonly condition: Expr;
  readonly value: Expr;
}

/** A reference that may have several values. Each use of it has its own alias for its columns. */
export type Several = (alias: string) => List;

/** Collects the lists that some term maps read. Each use of a list is joined on its own, so they multiply. */
export class RowReader implements Row {
  readonly lists: List[] = [];
  readonly #rows: Rows;
  readonly #role: string;

  /** Readers whose lists meet in one body must differ in `role`. */
  constructor(rows: Rows, role: string) {
    this.#rows = rows;
    this.#role = role;
  }

  value(reference: Reference): Expr {
    const found = this.#rows.find(reference);
    if (typeof found !== 'function') return found;
    const list = found(`${this.#role} ${this.lists.length + 1}`);
    this.lists.push(list);
    return list.value;
  }

  identity(location: Location): Expr[] {
    const { key, name } = this.#rows;
    if (key) return [...key];
    const hint = 'Declare its `key` in the project file, or give the blank node a template.';
    throw new OntideError('invalid', `a blank node for each row needs a key, and ${name} has none`, location, hint);
  }
}

/** Gives the same object for the same join, which is how rules are known to read the same rows. */
export class Bodies {
  readonly #numbers = new Map<Plan, number>();
  readonly #bodies = new Map<string, Plan>();

  shared(first: Plan, others: readonly (Plan | string)[], conditions: readonly Expr[], make: () => Plan): Plan {
    const inputs = [first, ...others].map((input) => (typeof input === 'string' ? input : this.#numberOf(input)));
    const key = JSON.stringify([inputs, conditions.map(exprKey).sort()]);
    const body = this.#bodies.get(key) ?? make();
    this.#bodies.set(key, body);
    return body;
  }

  /** A list's condition names its columns, so the conditions alone tell joins apart. */
  withLists(plan: Plan, lists: readonly List[]): Plan {
    if (lists.length === 0) return plan;
    const conditions = lists.map(({ condition }) => condition);
    return this.shared(plan, ['lists'], conditions, () => join([plan, ...lists.map((l) => l.plan)], and(conditions)));
  }

  #numberOf(plan: Plan): number {
    const number = this.#numbers.get(plan) ?? this.#numbers.size;
    this.#numbers.set(plan, number);
    return number;
  }
}
