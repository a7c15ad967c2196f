// Gives tasks slices of time in turn, and lets the event loop run between them.

import { setTimeout as sleep } from 'node:timers/promises';

/** `blocked`: it has work, but must wait for something that gives no signal, so it is asked again shortly. */
export type TaskState = 'busy' | 'blocked' | 'done' | Promise<void>;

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
  #held = 0;
  readonly #waiters: (() => void)[] = [];

  wake(task: Task): void {
    if (this.#blocked.has(task)) return;
    this.#ready.add(task);
    this.#requestTurn();
  }

  /** Does the work as one task among the others. Where it yields a promise, it is resumed after that. */
  run<Result>(work: Iterator<void | Promise<void>, Result>): Promise<Result> {
    return new Promise((resolve, reject: (error: Error) => void) => {
      const slice = (deadline: number): TaskState => {
        try {
          let step;
          while (!(step = work.next()).done) {
            if (step.value) return step.value;
            if (performance.now() >= deadline) return 'busy';
          }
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

  /** Counts work that goes on elsewhere as a task. */
  async hold<Result>(work: Promise<Result>): Promise<Result> {
    this.#held++;
    try {
      return await work;
    } finally {
      // What follows from the work has its turn first.
      if (--this.#held === 0 && this.#waiters.length > 0) this.#requestTurn();
    }
  }

  /** Resolves when no task has work left. */
  settled(): Promise<void> {
    if (this.#ready.size + this.#blocked.size + this.#held === 0) return Promise.resolve();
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
      else if (state !== 'done') this.#retryAfter(task, state === 'blocked' ? sleep(RETRY_BLOCKED) : state);
    }
    this.#turnIsDue = false;
    if (this.#ready.size > 0) this.#requestTurn();
    else if (this.#blocked.size + this.#held === 0) for (const resolve of this.#waiters.splice(0)) resolve();
  }

  #retryAfter(task: Task, pause: Promise<void>): void {
    this.#blocked.add(task);
    const retry = (): void => {
      this.#blocked.delete(task);
      this.wake(task);
    };
    pause.then(retry, retry);
  }
}
