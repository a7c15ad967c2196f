// Long work that can be done a little at a time, so that a live service goes on answering meanwhile.

/** It yields wherever it may be interrupted. */
export type Work<Result> = Generator<void, Result>;

/** How many triples or rows are dealt with between such places. */
export const STRIDE = 4096;

export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
