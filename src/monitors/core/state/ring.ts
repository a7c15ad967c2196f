// A stream's last events. It grows as they come, so a long offset costs nothing until it is filled.

import type { Outcome, SavedOutcome } from '../fault.js';
import { restoreOutcome, saveOutcome } from '../fault.js';
import type { Part } from './part.js';

export class Ring implements Part<SavedOutcome[]> {
  readonly #depth: number;
  #events: Outcome[] = [];
  #next = 0;

  constructor(depth: number) {
    this.#depth = depth;
  }

  push(event: Outcome): void {
    this.#events[this.#next] = event;
    if (++this.#next === this.#depth) this.#next = 0;
  }

  /** The last is 1 back. */
  at(back: number): Outcome | undefined {
    if (back > this.#events.length) return undefined;
    return this.#events[back > this.#next ? this.#next - back + this.#depth : this.#next - back];
  }

  save(): SavedOutcome[] {
    return [...this.#events.slice(this.#next), ...this.#events.slice(0, this.#next)].map(saveOutcome);
  }

  restore(saved: SavedOutcome[]): void {
    this.#events = saved.map(restoreOutcome) as Outcome[];
    this.#next = saved.length % this.#depth;
  }

  held(): unknown {
    return this.#events;
  }
}
