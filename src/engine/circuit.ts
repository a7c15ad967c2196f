// Operators in their order, which it moves from instant to instant. It stands still while any of them waits.

import type { Awaiting, Pacing } from './awaiting.js';
import type { Operator } from './operator.js';

export class Circuit {
  /** All that holds state. */
  readonly parts: unknown[] = [];
  /** Others are to have a turn. It stands still as if for a database, at the next place where it can. */
  isPaused = false;
  /** Inputs come before the operators that they push to. */
  readonly #operators: Operator[] = [];
  /** How many of them have closed the present instant. */
  #closed = 0;
  readonly #awaiting: Awaiting[] = [];
  readonly #pacing: Pacing | undefined;

  constructor(pacing: Pacing | undefined) {
    this.#pacing = pacing;
    if (pacing) this.waitFor(pacing);
  }

  get isBlocked(): boolean {
    for (const { isBlocked } of this.#awaiting) if (isBlocked) return true;
    return this.isPaused;
  }

  /** While it is blocked, resolves when `resume` can get further. */
  get waiting(): Promise<void> | undefined {
    for (const operator of this.#awaiting) if (operator.isBlocked) return operator.ready ?? Promise.resolve();
    return this.isPaused ? Promise.resolve() : undefined;
  }

  add(operator: Operator): void {
    this.#operators.push(operator);
    this.parts.push(operator);
  }

  waitFor(operator: Awaiting): void {
    this.#awaiting.push(operator);
  }

  open(instant: number): void {
    for (const operator of this.#operators) operator.open?.(instant);
  }

  /** False if it has to wait. It is then called again, after `resume`. */
  close(instant: number): boolean {
    while (this.#closed < this.#operators.length && !this.isBlocked) this.#operators[this.#closed++].close?.(instant);
    if (this.isBlocked) return false;
    this.#closed = 0;
    return true;
  }

  resume(): void {
    // No more is read while rows wait.
    if (this.#pacing?.isBlocked) return this.#pacing.resume();
    for (const operator of this.#awaiting) operator.resume();
  }

  held(): unknown {
    return this.parts;
  }
}
