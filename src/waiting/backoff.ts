// The pauses between tries of something that fails. Each is twice the last, up to a bound.

import { pause } from './pause.js';

/** Milliseconds. */
export interface Pauses {
  readonly first: number;
  readonly longest: number;
}

export class Backoff {
  readonly #pauses: Pauses;
  readonly #signal: AbortSignal | undefined;
  #next: number;

  constructor(pauses: Pauses, signal?: AbortSignal) {
    this.#pauses = pauses;
    this.#signal = signal;
    this.#next = pauses.first;
  }

  /** After a failure. The far side may have asked for `atLeast` so many milliseconds. */
  async wait(atLeast = 0): Promise<void> {
    await pause(Math.max(this.#next, atLeast), this.#signal);
    this.#next = Math.min(2 * this.#next, this.#pauses.longest);
  }

  /** After a success. */
  reset(): void {
    this.#next = this.#pauses.first;
  }
}
