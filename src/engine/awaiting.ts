// Operators that wait, for rows from a database or to let other work run. The dataflow stands still meanwhile, and rows
// move on only when it is resumed, never from a callback.

import { setMaxListeners } from 'node:events';
import type { Sink } from './operator.js';

export interface Awaiting {
  /** It has something to give before the dataflow can go on. */
  readonly isBlocked: boolean;
  /** Resolves when `resume` can get further. It never rejects: `resume` throws. */
  readonly ready: Promise<void> | undefined;
  resume(): void;
}

/** Holds rows back, and lets some through each time that it is resumed. */
export interface Pacing extends Awaiting {
  before(sink: Sink): Sink;
}

export interface Patience {
  readonly signal?: AbortSignal;
  /** Called when a look-up has failed, which is tried again if this resolves. Without it, the failure stands. */
  readonly retry?: (error: unknown) => Promise<void>;
}

/** One step of work at a time, whose failure is kept for the caller's next visit. */
export class Errand {
  ready: Promise<void> | undefined;
  #failure: { readonly error: unknown } | undefined;

  start(work: () => Promise<void>): void {
    this.ready = work()
      .catch((error: unknown) => void (this.#failure = { error }))
      .finally(() => (this.ready = undefined));
  }

  isUnderWay(): boolean {
    if (this.#failure) throw this.#failure.error;
    return this.ready !== undefined;
  }
}

/** Each table of a plan listens to its signal. */
export function stopper(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
