// Lets the rows of a one-shot query into its joins a few at a time, so that other work gets turns however they multiply.

import type { Change, Sink } from '../../engine/operator.js';
import { Queue } from '../../values/queue.js';
import type { Pacing } from '../../engine/awaiting.js';
import { slice } from '../../values/batch.js';

/** Milliseconds. */
const TURN = 8;
const FIRST_ROWS = 16;
const MOST_ROWS = 65_536;

interface Valve {
  readonly sink: Sink;
  readonly waiting: Queue<Change>;
  /** Of the first that waits. */
  taken: number;
  /** How many rows it lets through at once. It follows the time that they take. */
  rows: number;
}

export class Pacer implements Pacing {
  readonly ready = undefined;
  /** A dataflow is built from the top, so each comes before those that feed it. */
  readonly #valves: Valve[] = [];

  get isBlocked(): boolean {
    return this.#next !== undefined;
  }

  before(sink: Sink): Sink {
    const waiting = new Queue<Change>();
    this.#valves.push({ sink, waiting, taken: 0, rows: FIRST_ROWS });
    return (change) => waiting.push(change);
  }

  resume(): void {
    const start = performance.now();
    for (let now = start, valve; now - start < TURN && (valve = this.#next);) {
      const change = valve.waiting.first as Change;
      const [from, to] = [valve.taken, Math.min(change.size, valve.taken + valve.rows)];
      valve.taken = to === change.size ? 0 : to;
      if (to === change.size) valve.waiting.shift();
      valve.sink({ ...slice(change, from, to), sign: change.sign });
      const took = -now + (now = performance.now());
      if (took > TURN) valve.rows = Math.ceil((to - from) / 4);
      else if (took < TURN / 8 && to - from === valve.rows) valve.rows = Math.min(2 * valve.rows, MOST_ROWS);
    }
  }

  held(): unknown {
    return this.#valves.map(({ waiting }) => waiting);
  }

  get #next(): Valve | undefined {
    return this.#valves.find(({ waiting }) => waiting.length > 0);
  }
}
