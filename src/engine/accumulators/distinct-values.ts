// The DISTINCT inside an aggregate: passes a value on when a group first gains it, and when it last loses it.

import type { Vector } from '../../values/batch.js';
import { gatherVector } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { grownFloats } from '../state/arrays.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Accumulator } from './accumulator.js';

export class DistinctValues implements Accumulator {
  readonly #inner: Accumulator;
  readonly #seen: KeyTable;
  #counts: Float64Array = new Float64Array(0);

  constructor(inner: Accumulator, arity: number) {
    this.#inner = inner;
    this.#seen = keyTable(arity + 1);
  }

  reserve(limit: number): void {
    this.#inner.reserve(limit);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    const ids = this.#seen.intern([new Float64Array(groups), ...args], groups.length);
    const counts = (this.#counts = grownFloats(this.#counts, this.#seen.limit));
    const passed: number[] = [];
    for (let row = 0; row < ids.length; row++) {
      const count = (counts[ids[row]] += sign);
      if (count === 0) this.#seen.remove(ids[row]);
      if (count === (sign > 0 ? 1 : 0)) passed.push(row);
    }
    this.#inner.update(
      new Int32Array(passed.map((row) => groups[row])),
      args.map((arg) => gatherVector(arg, passed, passed.length)),
      sign,
    );
  }

  result(group: number): Value {
    return this.#inner.result(group);
  }

  save(): [Vector[], number, Float64Array, unknown] {
    return [this.#seen.keys, this.#seen.limit, this.#counts, this.#inner.save()];
  }

  restore(state: [Vector[], number, Float64Array, unknown]): void {
    const [keys, size, counts, inner] = state;
    this.#seen.intern(keys, size);
    this.#counts = counts;
    this.#inner.restore(inner);
  }

  held(): unknown {
    return [this.#inner, this.#seen, this.#counts];
  }
}
