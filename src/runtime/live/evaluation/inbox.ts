// What an evaluation has been given and has not yet worked off, and whether that is too much. With a store, one that
// is behind keeps only how far its streams have come, and reads their rows from the log.

import type { TimedBatch } from '../../../values/batch.js';
import { Queue } from '../../../values/queue.js';
import type { WallClock } from '../../clock.js';
import type { JobFeed } from '../jobs/job-feed.js';
import { Latencies } from '../latencies.js';
import type { Member } from '../subscribers/audience.js';
import type { History } from '../supply/history.js';
import { markAfter, type Mark } from '../supply/mark.js';
import type { Successor } from './successor.js';

/** With more rows than this in its inbox, an evaluation makes producers wait, unless it is stuck. */
export const CROWDED_ROWS = 250_000;
/** Milliseconds spent on one item of the inbox, after which an evaluation counts as stuck. */
export const STUCK_AFTER = 2000;
/** With more rows than this in its inbox, a stuck evaluation is stopped, unless there is a store. */
export const MOST_ROWS = 5_000_000;
/** With a store, one that is behind or stuck keeps no more rows than this. */
export const KEPT_ROWS = 65_536;
/** An item takes the memory of about this many rows, even when it has none. */
const ROWS_PER_ITEM = 16;

/** A stream has moved on. */
export interface Input {
  readonly kind: 'input';
  readonly stream: string;
  readonly mark: Mark;
  /** Those since its last input. Undefined if they are left in the row log. */
  readonly rows: readonly TimedBatch[] | undefined;
  /** When it came, by `performance.now`. */
  readonly since: number;
}

export type Item =
  | Input
  /** A job is complete up to this time. */
  | { readonly kind: 'job'; readonly job: JobFeed; readonly upTo: number }
  | { readonly kind: 'join'; readonly member: Member }
  /** Its history has all the inputs before this item. */
  | { readonly kind: 'successor'; readonly successor: Successor };

function weightOf(item: Item): number {
  const batches = item.kind === 'input' ? (item.rows ?? []) : [];
  return batches.reduce((sum, { size }) => sum + size, ROWS_PER_ITEM);
}

export class Inbox {
  /** Its evaluation is reading the log, or waiting for a subscriber or a database. */
  isBehind = false;
  /** From when an input comes until it has been worked off. */
  readonly latencies = new Latencies();
  readonly #clock: WallClock;
  readonly #isStored: boolean;
  readonly #marks: Map<string, Mark>;
  #items = new Queue<Item>();
  #rows = 0;
  /** When work began on the item that was taken last. Undefined while there is no work. */
  #busySince: number | undefined;
  #takenSince: number | undefined;

  constructor(clock: WallClock, { log, streams }: History) {
    this.#clock = clock;
    this.#isStored = streams.every(({ name }) => log.isStored(name));
    this.#marks = new Map(streams.map(({ name, mark }) => [name, mark]));
    this.#busySince = clock();
  }

  get isDrained(): boolean {
    return this.#busySince === undefined;
  }

  get rows(): number {
    return this.#rows - ROWS_PER_ITEM * this.#items.length;
  }

  /** Whether producers should let it catch up. They do not wait for one that has a vast number of instants to give. */
  get isCrowded(): boolean {
    return this.#rows > CROWDED_ROWS && !this.#isStuck && !(this.#isStored && this.isBehind);
  }

  /** The time that all of its streams have come to. */
  get reach(): number {
    return Math.min(...Array.from(this.#marks.values(), ({ time }) => time));
  }

  get isHopeless(): boolean {
    return this.#rows > MOST_ROWS && this.#isStuck;
  }

  get #isStuck(): boolean {
    return this.#busySince !== undefined && this.#clock() - this.#busySince > STUCK_AFTER;
  }

  feed(stream: string, rows: readonly TimedBatch[], watermark: number): void {
    const mark = markAfter(this.#marks.get(stream) as Mark, rows, watermark);
    this.#marks.set(stream, mark);
    this.add({ kind: 'input', stream, mark, rows, since: performance.now() });
    if (this.#isStored && this.#rows > KEPT_ROWS && (this.isBehind || this.#isStuck)) this.#dropRows();
  }

  add(item: Item): void {
    this.#items.push(item);
    this.#rows += weightOf(item);
    this.#busySince ??= this.#clock();
  }

  /** To be called when the item before is done with. */
  take(): Item | undefined {
    const item = this.#items.first;
    if (this.#takenSince !== undefined) this.latencies.addSince(this.#takenSince);
    this.#takenSince = item?.kind === 'input' ? item.since : undefined;
    this.#busySince = item && this.#clock();
    if (!item) return undefined;
    this.#items.shift();
    this.#rows -= weightOf(item);
    return item;
  }

  close(): void {
    for (const item of this.#clear()) if (item.kind === 'successor') item.successor.close();
  }

  #clear(): Item[] {
    const items = this.#items.toArray();
    this.#items = new Queue();
    this.#rows = 0;
    return items;
  }

  /** Other items keep their places among the inputs. */
  #dropRows(): void {
    const latest = new Map<string, Input>();
    const flush = (): void => {
      for (const input of latest.values()) this.add({ ...input, rows: undefined });
      latest.clear();
    };
    for (const item of this.#clear()) {
      if (item.kind === 'input') {
        latest.set(item.stream, item);
      } else {
        flush();
        this.add(item);
      }
    }
    flush();
  }
}
