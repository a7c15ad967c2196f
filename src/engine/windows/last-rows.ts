// The content of a count window: the last so many events of each partition.

import type { TimedBatch } from '../../values/batch.js';
import { batchOf, gatherTimed, placesUpTo } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { KeyTable } from '../key-table.js';
import { keyTable } from '../key-table.js';
import { Queue } from '../queue.js';
import type { Selected } from './selector.js';

interface Event {
  readonly time: number;
  /** Copied out of its batch only if it outlasts that, so that the batch can go. */
  values: Value[] | undefined;
  /** How many partitions hold it. */
  holders: number;
}

interface Expiry {
  readonly exit: number;
  readonly partition: number;
  readonly event: Event;
}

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
  readonly #partitions: Queue<Event>[] = [];
  /** In order of exit, for a window that has a range too. */
  readonly #expiries = new Queue<Expiry>();

  constructor(count: number) {
    this.#count = count;
  }

  /** An event that a later one of the same pane displaces is in neither batch. */
  add(pane: TimedBatch, exit: number, selected?: Selected): { entered: TimedBatch; displaced?: TimedBatch } {
    const { rows = placesUpTo(pane.size), partitions = [] } = selected ?? {};
    const ids = (this.#keys ??= keyTable(partitions.length)).intern(partitions, rows.length);
    const events: Event[] = [];
    const displaced: Event[] = [];
    rows.forEach((row, i) => {
      const event = row === rows[i - 1] ? events[i - 1] : { time: pane.times[row], values: undefined, holders: 0 };
      const partition = (this.#partitions[ids[i]] ??= new Queue());
      events.push(event);
      event.holders++;
      partition.push(event);
      if (exit < Infinity) this.#expiries.push({ exit, partition: ids[i], event });
      if (partition.length > this.#count) this.#dropOldest(partition, displaced);
    });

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
      const partition = this.#partitions[due.partition];
      if (partition.first !== due.event) continue;
      this.#dropOldest(partition, expired);
      if (partition.length === 0) this.#keys?.remove(due.partition);
    }
    return rowsOf(expired);
  }

  #dropOldest(partition: Queue<Event>, gone: Event[]): void {
    const event = partition.first as Event;
    partition.shift();
    if (--event.holders === 0 && event.values) gone.push(event);
  }
}
