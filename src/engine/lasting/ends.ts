// Finds the started facts that rows of a `lasting`'s second input match: by the equalities of its condition, and then
// by the rest.

import { keep } from '../../plan/build.js';
import { conjuncts } from '../../plan/expr.js';
import { keyedBy, splitJoin } from '../../plan/join-keys.js';
import type { Plan } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import type { Batch } from '../../values/batch.js';
import { gather } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { compileFunction, compileTest } from '../codegen/pipeline.js';
import type { KeyTable } from '../key-table.js';
import { ABSENT, keyTable } from '../key-table.js';
import { layoutOf, sideBySide } from '../layout.js';
import type { Change } from '../operator.js';
import type { PairTest } from '../operators/outer-join.js';
import { keysOver } from '../resident/lookahead.js';

export class Ends {
  /** The second input, with a column for each key. */
  readonly plan: Plan;
  readonly #places: readonly number[];
  readonly #keysOf: (facts: Batch) => Batch;
  readonly #test: PairTest | undefined;
  readonly #keys: KeyTable;
  /** By key, the ids of its facts; by fact, its key. */
  readonly #facts: Set<number>[] = [];
  readonly #keyOf: number[] = [];

  constructor(lasting: Lasting) {
    const { left, right, leftKeys, rightKeys, rest } = splitJoin(lasting);
    const facts: Plan = { kind: 'project', input: left, outputs: keep(lasting.fact) };
    const keys = keysOver(facts, leftKeys);
    ({ plan: this.plan, keys: this.#places } = keyedBy(right, rightKeys, true));
    this.#keysOf = compileFunction(layoutOf(facts), [keys], layoutOf(keys));
    this.#test =
      conjuncts(rest).length > 0 ? compileTest(sideBySide(layoutOf(facts), layoutOf(this.plan)), rest) : undefined;
    this.#keys = keyTable(leftKeys.length);
  }

  add(ids: readonly number[], facts: Batch): void {
    this.#keys.intern(this.#keysOf(facts).vectors, facts.size).forEach((key, row) => {
      (this.#facts[key] ??= new Set()).add(ids[row]);
      this.#keyOf[ids[row]] = key;
    });
  }

  remove(id: number): void {
    const key = this.#keyOf[id];
    this.#facts[key].delete(id);
    if (this.#facts[key].size === 0) this.#keys.remove(key);
  }

  /** The id of a fact for each row that matches it. */
  match(rows: Change, factsOf: (ids: readonly number[]) => Batch): number[] {
    const places = this.#places;
    const key: Value[] = places.map(() => null);
    const ids: number[] = [];
    const matches: number[] = [];
    for (let row = 0; row < rows.size; row++) {
      for (let part = 0; part < places.length; part++) key[part] = rows.vectors[places[part]][row];
      const found = this.#keys.find(key);
      if (found === ABSENT) continue;
      for (const id of this.#facts[found]) {
        ids.push(id);
        matches.push(row);
      }
    }
    if (!this.#test || ids.length === 0) return ids;
    const vectors = [...factsOf(ids).vectors, ...gather(rows, matches).vectors];
    return this.#test({ size: ids.length, vectors }).map((pair) => ids[pair]);
  }
}
