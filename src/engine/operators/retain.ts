// A window's state: passes rows on as they enter, and retracts the same batches when their time is up.

import type { Batch, Vector } from '../../values/batch.js';
import { concat, TINY_VECTOR } from '../../values/batch.js';
import { Queue } from '../../values/queue.js';
import type { Change, Holder, Operator, Restorable, Sink } from '../operator.js';
import { retracted } from '../operator.js';

/** A few rows should not keep a large allocation alive for as long as the window lasts. */
function trimmed(vector: Vector, size: number): Vector {
  if (vector.length <= TINY_VECTOR) return vector;
  const allocated = vector instanceof Float64Array ? vector.buffer.byteLength / 8 : vector.length;
  return allocated > 2 * size ? vector.slice(0, size) : vector;
}

export class Retain implements Operator, Holder, Restorable {
  readonly #width: number;
  readonly #sink?: Sink;
  /** In order of exit. */
  readonly #held = new Queue<Change>();
  readonly #nothing: Batch;
  #restored: Batch | undefined;

  constructor(width: number, sink?: Sink) {
    this.#width = width;
    this.#sink = sink;
    this.#nothing = concat([], width);
  }

  readonly push: Sink = (change) => {
    const { size, exit } = change;
    this.#held.push({ size, vectors: change.vectors.map((vector) => trimmed(vector, size)), sign: 1, exit });
    this.#sink?.(change);
  };

  open(instant: number): void {
    if (this.#restored?.size) this.push({ ...this.#restored, sign: 1, exit: Infinity });
    this.#restored = undefined;
    for (let oldest; (oldest = this.#held.first) && (oldest.exit as number) <= instant; this.#held.shift()) {
      this.#sink?.(retracted(oldest));
    }
  }

  contents(): Batch {
    return this.#held.length > 1 ? concat(this.#held.toArray(), this.#width) : (this.#held.first ?? this.#nothing);
  }

  /** Only for a window that never lets go. */
  save(): Batch {
    return this.contents();
  }

  restore(state: Batch): void {
    this.#restored = state;
  }

  held(): unknown {
    return this.#held;
  }
}
