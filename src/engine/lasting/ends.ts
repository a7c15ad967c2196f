// Finds the started facts that rows of a `lasting`'s second input match: by the equalities of its condition, and then
// by the rest.

import { keep } from '../../plan/build.js';
import { keyedBy, keysOver, splitJoin } from '../../plan/join-keys.js';
import type { Plan } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import type { Batch } from '../../values/batch.js';
import { gather } from '../../values/batch.js';
import type { PairsTest } from '../codegen/pair-test.js';
import { compilePairsTest } from '../codegen/pair-test.js';
import { compileFunction } from '../codegen/pipeline.js';
import { layoutOf } from '../layout.js';
import type { Change } from '../operator.js';
import { headsOf, KeyLists } from '../state/key-lists.js';
import type { KeyTable } from '../state/key-table.js';
import { ABSENT, keyTable } from '../state/key-table.js';

export class Ends {
  /** The second input, with a column for each key. */
  readonly plan: Plan;
  readonly #places: readonly number[];
  readonly #keysOf: (facts: Batch) => Batch;
  readonly #test: PairsTest | undefined;
  readonly #keys: KeyTable;
  /** By key, the ids of its facts. */
  readonly #facts = new KeyLists();

  constructor(lasting: Lasting) {
    const { left, right, leftKeys, rightKeys, rest } = splitJoin(lasting);
    const facts: Plan = { kind: 'project', input: left, outputs: keep(lasting.fact) };
    const keys = keysOver(facts, leftKeys);
    ({ plan: this.plan, keys: this.#places } = keyedBy(right, rightKeys, true));
    this.#keysOf = compileFunction(layoutOf(facts), [keys], layoutOf(keys));
    this.#test = compilePairsTest(layoutOf(facts), layoutOf(this.plan), rest);
    this.#keys = keyTable(leftKeys.length);
  }

  add(ids: readonly number[], facts: Batch): void {
    const keys = this.#keys.intern(this.#keysOf(facts).vectors, facts.size);
    const idLimit = ids.reduce((limit, id) => Math.max(limit, id + 1), 0);
    this.#facts.reserve(this.#keys.limit, idLimit);
    keys.forEach((key, row) => this.#facts.add(key, ids[row]));
  }

  remove(id: number): void {
    const emptied = this.#facts.remove(id);
    if (emptied !== ABSENT) this.#keys.remove(emptied);
  }

  /** The id of a fact for each row that matches it. */
  match(rows: Change, factsOf: (ids: readonly number[]) => Batch): number[] {
    const { heads, next } = this.#facts;
    const keys = this.#places.map((place) => rows.vectors[place]);
    const firsts = headsOf(this.#keys.findAll(keys, rows.size), heads);
    const ids: number[] = [];
    const matches: number[] = [];
    for (let row = 0; row < rows.size; row++) {
      for (let id = firsts[row]; id !== ABSENT; id = next[id]) {
        ids.push(id);
        matches.push(row);
      }
    }
    if (!this.#test || ids.length === 0) return ids;
    const vectors = [...factsOf(ids).vectors, ...gather(rows, matches).vectors];
    return this.#test({ size: ids.length, vectors }).map((pair) => ids[pair]);
  }

  held(): unknown {
    return [this.#keys, this.#facts];
  }
}
