// An accumulator that keeps one summary for each group. A summary is plain data, so a checkpoint takes it as it is.

import type { Vector } from '../../../values/batch.js';
import type { Value } from '../../../values/value.js';
import type { Accumulator } from '../accumulator.js';

export interface Summarising<Summary> {
  empty(): Summary;
  /** No argument is null in this row. */
  add(summary: Summary, args: readonly Vector[], row: number, sign: number): void;
  read(summary: Summary): Value;
}

export class PerGroup<Summary> implements Accumulator {
  readonly #kind: Summarising<Summary>;
  #summaries: (Summary | undefined)[] = [];

  constructor(kind: Summarising<Summary>) {
    this.#kind = kind;
  }

  reserve(limit: number): void {
    while (this.#summaries.length < limit) this.#summaries.push(undefined);
  }

  update(groups: Int32Array, args: readonly Vector[], sign: number): void {
    const kind = this.#kind;
    for (let row = 0; row < groups.length; row++) {
      let arg = 0;
      while (arg < args.length && args[arg][row] !== null) arg++;
      if (arg === args.length) kind.add((this.#summaries[groups[row]] ??= kind.empty()), args, row, sign);
    }
  }

  result(group: number): Value {
    return this.#kind.read(this.#summaries[group] ?? this.#kind.empty());
  }

  save(): (Summary | undefined)[] {
    return this.#summaries;
  }

  restore(state: (Summary | undefined)[]): void {
    this.#summaries = state;
  }

  held(): unknown {
    return this.#summaries;
  }
}
