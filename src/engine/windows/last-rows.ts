// The content of a count window: the last so many events of each partition.

import type { TimedBatch } from '../../values/batch.js';
import { batchOf, gatherTimed, placesUpTo } from '../../values/batch.js';
import { Queue } from '../../values/queue.js';
import type { Value } from '../../values/value.js';
import type { KeyTable } from '../state/key-table.js';
import { keyTable } from '../state/key-table.js';
import type { Selected } from './selector.js';

interface Event {
  readonly time: number;
  readonly arrival: number;
  /** Copied out of its batch only if it outlasts that, so that the batch can go. */
  values: Value[] | undefined;
  /** How many partitions hold it. */
  holders: number;
}

/** An event's place in one partition. */
interface Holding {
  readonly event: Event;
  readonly partition: number;
  readonly exit: number;
  isOver: boolean;
}

/** So many displaced holdings may wait for their exit, beyond as many as there are live ones. */
const SPARE_HOLDINGS = 64;

function rowsOf(events: readonly Event[]): TimedBatch | undefined {
  if (events.length === 0) return undefined;
  const rows = events.map(({ values }) => values as Value[]);
  const { size, vectors } = batchOf(rows, rows[0].length);
  const times = new Float64Array(size);
  events.forEach(({ time }, row) => (times[row] = time));
  return { size, vectors, times };
}

export class LastRows {
  readonly #count: number;
  #keys: KeyTable | undefined;
  readonly #partitions: Queue<Holding>[] = [];
  /** In order of exit, for a window that has a range too. */
  #expiries = new Queue<Holding>();
  #held = 0;
  #arrivals = 0;

  constructor(count: number) {
    this.#count = count;
  }

  get isEmpty(): boolean {
    return this.#held === 0;
  }

  /** No event leaves by time before this. */
  get nextExit(): number {
    return this.#expiries.first?.exit ?? Infinity;
  }

  /** In order of arrival. Adding these afresh gives the same partitions. */
  contents(): TimedBatch | undefined {
    const events = new Set(this.#partitions.flatMap((partition) => partition.toArray().map(({ event }) => event)));
    return rowsOf([...events].sort((a, b) => a.arrival - b.arrival));
  }

  /** An event that a later one of the same pane displaces is in neither batch. */
  add(pane: TimedBatch, exit: number, selected?: Selected): { entered: TimedBatch; displaced?: TimedBatch } {
    const { rows = placesUpTo(pane.size), partitions = [] } = selected ?? {};
    const ids = (this.#keys ??= keyTable(partitions.length)).intern(partitions, rows.length);
    const events: Event[] = [];
    const displaced: Event[] = [];
    rows.forEach((row, i) => {
      const event =
        row === rows[i - 1]
          ? events[i - 1]
          : { time: pane.times[row], arrival: this.#arrivals++, values: undefined, holders: 0 };
      const partition = (this.#partitions[ids[i]] ??= new Queue());
      events.push(event);
      event.holders++;
      const holding = { event, partition: ids[i], exit, isOver: false };
      partition.push(holding);
      this.#held++;
      if (exit < Infinity) this.#expiries.push(holding);
      if (partition.length > this.#count) this.#dropOldest(partition, displaced);
    });

    if (this.#expiries.length > 2 * this.#held + SPARE_HOLDINGS) this.#forgetDisplaced();

    const entered = rows.filter((row, i) => {
      if (events[i].holders === 0 || row === rows[i - 1]) return false;
      events[i].values = pane.vectors.map((vector) => vector[row]);
      return true;
    });
    return { entered: entered.length === pane.size ? pane : gatherTimed(pane, entered), displaced: rowsOf(displaced) };
  }

  expire(instant: number): TimedBatch | undefined {
    const expired: Event[] = [];
    for (let due; (due = this.#expiries.first) && due.exit <= instant; this.#expiries.shift()) {
      if (due.isOver) continue;
      const partition = this.#partitions[due.partition];
      this.#dropOldest(partition, expired);
      if (partition.length === 0) this.#keys?.remove(due.partition);
    }
    return rowsOf(expired);
  }

  held(): unknown {
    return [this.#keys, this.#partitions];
  }

  #forgetDisplaced(): void {
    const holdings = this.#expiries.toArray();
    this.#expiries = new Queue();
    for (const holding of holdings) if (!holding.isOver) this.#expiries.push(holding);
  }

  #dropOldest(partition: Queue<Holding>, gone: Event[]): void {
    const holding = partition.first as Holding;
    const { event } = holding;
    holding.isOver = true;
    partition.shift();
    this.#held--;
    if (--event.holders === 0 && event.values) gone.push(event);
  }
}
