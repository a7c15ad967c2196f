// Gives tasks slices of time in turn, and lets the event loop run between them.

import { setTimeout as sleep } from 'node:timers/promises';

/** `blocked`: it has work, but must wait for something that gives no signal, so it is asked again shortly. */
export type TaskState = 'busy' | 'blocked' | 'done';

export interface Task {
  /** Works until `deadline`, as `performance.now` has it, or a little longer. */
  work(deadline: number): TaskState;
}

/** All in milliseconds. */
const SLICE = 2;
const TURN = 8;
const RETRY_BLOCKED = 2;

/** Gives up after so many milliseconds. */
export async function waitUntil(isOver: () => boolean, patience: number): Promise<void> {
  const deadline = performance.now() + patience;
  while (!isOver() && performance.now() < deadline) await sleep(1);
}

export class Scheduler {
  /** In the order in which they get their slices. */
  readonly #ready = new Set<Task>();
  readonly #blocked = new Set<Task>();
  #turnIsDue = false;
  readonly #waiters: (() => void)[] = [];

  wake(task: Task): void {
    if (this.#blocked.has(task)) return;
    this.#ready.add(task);
    this.#requestTurn();
  }

  /** Does the work as one task among the others. */
  run<Result>(work: Iterator<void, Result>): Promise<Result> {
    return new Promise((resolve, reject: (error: Error) => void) => {
      const slice = (deadline: number): TaskState => {
        try {
          let step;
          while (!(step = work.next()).done) if (performance.now() >= deadline) return 'busy';
          resolve(step.value);
        } catch (error) {
          reject(error as Error);
        }
        return 'done';
      };
      this.wake({ work: slice });
    });
  }

  /** For work that cannot be interrupted. The tasks that are ready go first. */
  call<Result>(work: () => Result): Promise<Result> {
    return this.run({ next: () => ({ done: true, value: work() }) });
  }

  /** Resolves when no task has work left. */
  settled(): Promise<void> {
    if (this.#ready.size + this.#blocked.size === 0) return Promise.resolve();
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  #requestTurn(): void {
    if (this.#turnIsDue) return;
    this.#turnIsDue = true;
    setImmediate(() => this.#turn());
  }

  #turn(): void {
    const end = performance.now() + TURN;
    // A task that is put back comes round again in this same loop, after all the others.
    for (const task of this.#ready) {
      const now = performance.now();
      if (now >= end) break;
      this.#ready.delete(task);
      const state = task.work(now + SLICE);
      if (state === 'busy') this.#ready.add(task);
      else if (state === 'blocked') this.#retryLater(task);
    }
    this.#turnIsDue = false;
    if (this.#ready.size > 0) this.#requestTurn();
    else if (this.#blocked.size === 0) for (const resolve of this.#waiters.splice(0)) resolve();
  }

  #retryLater(task: Task): void {
    this.#blocked.add(task);
    setTimeout(() => {
      this.#blocked.delete(task);
      this.wake(task);
    }, RETRY_BLOCKED);
  }
}
