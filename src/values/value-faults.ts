// A function that cannot use its arguments gives null. Where nobody would expect that, as with a geometry's text,
// it also says why, to whoever is evaluating it.

import type { Diagnostic } from './errors.js';

type FaultListener = (message: string) => void;

let listener: FaultListener | undefined;

export function noteFault(message: string): void {
  listener?.(message);
}

/** `work` must be synchronous. */
export function hearingFaults<Result>(hear: FaultListener | undefined, work: () => Result): Result {
  const outer = listener;
  listener = hear;
  try {
    return work();
  } finally {
    listener = outer;
  }
}

const MOST_KEPT = 5;

/** The first few that differ. They are not counted, since a row is evaluated again when it leaves a window. */
export class ValueFaults {
  readonly #messages = new Set<string>();

  readonly #hear: FaultListener = (message) => {
    if (this.#messages.size < MOST_KEPT) this.#messages.add(message);
  };

  during<Result>(work: () => Result): Result {
    return hearingFaults(this.#hear, work);
  }

  warnings(query?: string): Diagnostic[] {
    const start = query === undefined ? 'a function gave no value' : `in query ${query}, a function gave no value`;
    const hint = 'There may be more such values.';
    return [...this.#messages].map((message, i) => ({
      message: `${start}: ${message}`,
      hint: i === MOST_KEPT - 1 ? hint : undefined,
    }));
  }
}
