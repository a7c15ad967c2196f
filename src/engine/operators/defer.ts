// Holds changes back until the close, by when the inputs that were connected before it have given all of theirs.

import type { Change, Operator, Sink } from '../operator.js';

export class Defer implements Operator {
  readonly #held: [Sink, Change][] = [];

  before(sink: Sink): Sink {
    return (change) => void this.#held.push([sink, change]);
  }

  close(): void {
    for (const [sink, change] of this.#held.splice(0)) sink(change);
  }

  held(): unknown {
    return this.#held;
  }
}
