// A bounded memory of what was lately made of some values. The same sensors and rooms leave at instant after instant,
// so their IRIs need be built and encoded only once. It gives up where values turn out not to repeat.
//
// Answers are sorted, so values also tend to come in the order that they had before. While they do, it looks nothing up.

import type { Value } from './value.js';

const MOST_KEPT = 1 << 14;

interface Entry<Made> {
  readonly value: Value;
  readonly made: Made;
  /** The one that was last asked for after it. */
  next: Entry<Made> | undefined;
}

export class Recent<Made> {
  readonly #entries = new Map<Value, Entry<Made>>();
  #last: Entry<Made> | undefined;
  /** What comes next if the order holds. Undefined once it has not, since comparing unequal strings is slow. */
  #expected: Entry<Made> | undefined;
  #hits = 0;
  #isWorthIt = true;

  get isWorthIt(): boolean {
    return this.#isWorthIt;
  }

  get(value: Value): Made | undefined {
    const entry = this.#expected;
    if (entry === undefined || entry.value !== value) return this.#isWorthIt ? this.#lookUp(value) : undefined;
    this.#hits++;
    this.#last = entry;
    this.#expected = entry.next;
    return entry.made;
  }

  keep(value: Value, made: Made): Made {
    if (this.#entries.size === MOST_KEPT) {
      this.#isWorthIt = this.#hits > MOST_KEPT;
      this.#hits = 0;
      this.#entries.clear();
      this.#last = this.#expected = undefined;
    }
    if (!this.#isWorthIt) return made;
    const entry = { value, made, next: undefined };
    this.#entries.set(value, entry);
    this.#follow(entry);
    return made;
  }

  #lookUp(value: Value): Made | undefined {
    const entry = this.#entries.get(value);
    if (entry === undefined) return undefined;
    this.#hits++;
    this.#follow(entry);
    return entry.made;
  }

  #follow(entry: Entry<Made>): void {
    const last = this.#last;
    this.#expected = last?.next === entry ? entry.next : undefined;
    if (last !== undefined) last.next = entry;
    this.#last = entry;
  }
}
