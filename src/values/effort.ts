// Work that may grow without bound tells how much it does and takes, so that whoever watches it can stop it by throwing.

export interface Watcher {
  /** About so many rows have been handled since the last call. */
  look(rows: number): void;
  /** So many bytes are about to be taken. Those that are `kept` stay until the work starts anew. */
  need(bytes: number, isKept: boolean): void;
  /** What it has kept is let go, and it has got further. */
  anew(): void;
  /** Counts what `held` comes to hold as long as the work lasts. */
  holding<Result>(held: unknown, work: () => Result): Result;
  /** Watches the work, which must be synchronous. */
  during<Result>(work: () => Result): Result;
}

export const ROWS_A_LOOK = 1024;
/** What handling a row is taken to add to the state. */
export const BYTES_A_ROW = 64;
/** Less is not worth a question. */
const NOTABLE_BYTES = 1 << 16;

let watcher: Watcher | undefined;
let unseen = 0;

/** Gives the one before, to be put back. */
export function watchWith(next: Watcher | undefined): Watcher | undefined {
  const outer = watcher;
  watcher = next;
  return outer;
}

export function spend(rows: number): void {
  if ((unseen += rows) < ROWS_A_LOOK) return;
  const spent = unseen;
  unseen = 0;
  watcher?.look(spent);
}

/** Before one value is made that may be vast. */
export function need(bytes: number): void {
  if (bytes >= NOTABLE_BYTES) watcher?.need(bytes, false);
  spend(bytes >>> 8);
}

/** Before something is made that no operator holds, and that lasts until the instant is over. */
export function keep(bytes: number): void {
  watcher?.need(bytes, true);
}

export function anew(): void {
  watcher?.anew();
}

export function holding<Result>(held: unknown, work: () => Result): Result {
  return watcher ? watcher.holding(held, work) : work();
}

/** For work that goes on after a wait: gives the way to do each piece of it under the present watcher. */
export function stillWatched(held: unknown): <Result>(work: () => Result) => Result {
  const present = watcher;
  return (work) => (present ? present.during(() => present.holding(held, work)) : work());
}
