// What a reader does when it has read all that a sink has: waits, ends, or says which record will not come.

import { pause } from '../../waiting/pause.js';
import type { Assembler } from './assembler.js';

export interface Following {
  /** Whether the job has committed all that it ever will. Without this, only the last wanted instant ends a reading. */
  readonly isFinished?: () => Promise<boolean> | boolean;
  /** The reading then throws the signal's reason. */
  readonly signal?: AbortSignal;
  readonly limits?: Partial<typeof LIMITS>;
}

const LIMITS = {
  /** About the most that is held, unless one instant alone is larger. */
  bytes: 64 << 20,
  pauseMs: 100,
  /** How long a record may be owed. A job that fails just after a checkpoint commits the rest when it has recovered. */
  patienceMs: 300_000,
};

/** A look at a sink may be dear, and should take no more than this part of the time. */
const LOOKING_SHARE = 0.1;
const THOROUGH_SHARE = 0.05;
const ASKING_MS = 500;

export class Vigil {
  /** Once this is set, one more look finds all that there will be. */
  isOver = false;
  readonly limits: typeof LIMITS;
  readonly #following: Following;
  #owed: { readonly done: number; readonly since: number } | undefined;
  #askedAt = -Infinity;
  #thoroughAt = -Infinity;
  /** What the last two looks took. */
  #lookMs = [0, 0];

  constructor(following: Following) {
    this.#following = following;
    this.limits = { ...LIMITS, ...following.limits };
  }

  check(): void {
    this.#following.signal?.throwIfAborted();
  }

  async timed<Result>(look: (isThorough: boolean) => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const isThorough = this.isOver || start >= this.#thoroughAt;
    const result = await look(isThorough);
    const took = performance.now() - start;
    this.#lookMs = [this.#lookMs[1], took];
    if (isThorough) this.#thoroughAt = start + took / THOROUGH_SHARE;
    return result;
  }

  /** False if the reading has ended. It throws for a record that will not come. */
  async wait(assembler: Assembler): Promise<boolean> {
    const { isFinished, signal } = this.#following;
    const { pauseMs, patienceMs } = this.limits;
    const { done, isOwed } = assembler;
    const now = performance.now();
    if (!isOwed || this.#owed?.done !== done) this.#owed = isOwed ? { done, since: now } : undefined;
    if (this.isOver || now - (this.#owed?.since ?? now) > patienceMs) {
      const lack = assembler.lack();
      if (lack) throw lack;
      return false;
    }
    if (now - this.#askedAt >= Math.min(ASKING_MS, 5 * pauseMs)) {
      this.#askedAt = now;
      this.isOver = (await isFinished?.()) ?? false;
    }
    const millis = Math.max(pauseMs, Math.min(Math.min(...this.#lookMs) / LOOKING_SHARE, 20 * pauseMs));
    // If the signal ends it, the next check throws.
    if (!this.isOver) await pause(millis, signal);
    return true;
  }
}
