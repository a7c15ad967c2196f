// A bounded memory of what was lately made of some values. The same sensors and rooms leave at instant after instant,
// so their IRIs need be built and encoded only once. It gives up where values turn out not to repeat.

import type { Value } from './value.js';

const MOST_KEPT = 1 << 13;

export class Recent<Made> {
  readonly #made = new Map<Value, Made>();
  #hits = 0;
  #isWorthIt = true;

  get isWorthIt(): boolean {
    return this.#isWorthIt;
  }

  get(value: Value): Made | undefined {
    const made = this.#isWorthIt ? this.#made.get(value) : undefined;
    if (made !== undefined) this.#hits++;
    return made;
  }

  keep(value: Value, made: Made): Made {
    if (this.#made.size === MOST_KEPT) {
      this.#isWorthIt = this.#hits > MOST_KEPT;
      this.#hits = 0;
      this.#made.clear();
    }
    if (this.#isWorthIt) this.#made.set(value, made);
    return made;
  }
}
