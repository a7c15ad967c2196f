// What an evaluation has been given and has not yet worked off, and whether that is too much.

import { Queue } from '../../engine/queue.js';
import type { RunningQuery } from '../../engine/running-query.js';
import type { TimedBatch } from '../../values/batch.js';
import type { WallClock } from '../clock.js';
import type { Member } from './audience.js';
import type { Successor } from './successor.js';

/** With more rows than this in its inbox, an evaluation makes producers wait, unless it is stuck. */
export const CROWDED_ROWS = 250_000;
/** Milliseconds spent on one item of the inbox, after which an evaluation counts as stuck. */
export const STUCK_AFTER = 2000;
/** With more rows than this in its inbox, a stuck evaluation is stopped. */
export const MOST_ROWS = 5_000_000;
/** An item takes the memory of about this many rows, even when it has none. */
const ROWS_PER_ITEM = 16;

export type Input =
  | { readonly kind: 'rows'; readonly stream: string; readonly rows: TimedBatch }
  | { readonly kind: 'watermark'; readonly stream: string; readonly watermark: number };

export type Item =
  | Input
  | { readonly kind: 'join'; readonly member: Member }
  /** Its history has all the inputs before this item. */
  | { readonly kind: 'successor'; readonly successor: Successor };

export function apply(running: RunningQuery, input: Input): void {
  if (input.kind === 'rows') running.append(input.stream, input.rows);
  else running.advance(input.stream, input.watermark);
}

function weightOf(item: Item): number {
  return ROWS_PER_ITEM + (item.kind === 'rows' ? item.rows.size : 0);
}

export class Inbox {
  readonly #clock: WallClock;
  #items = new Queue<Item>();
  #rows = 0;
  /** When work began on the item that was taken last. Undefined while there is no work. */
  #busySince: number | undefined;

  constructor(clock: WallClock) {
    this.#clock = clock;
    this.#busySince = clock();
  }

  get isDrained(): boolean {
    return this.#busySince === undefined;
  }

  /** Whether producers should let it catch up. They do not wait for one that has a vast number of instants to give. */
  get isCrowded(): boolean {
    return this.#rows > CROWDED_ROWS && !this.#isStuck;
  }

  get isHopeless(): boolean {
    return this.#rows > MOST_ROWS && this.#isStuck;
  }

  get #isStuck(): boolean {
    return this.#busySince !== undefined && this.#clock() - this.#busySince > STUCK_AFTER;
  }

  add(item: Item): void {
    this.#items.push(item);
    this.#rows += weightOf(item);
    this.#busySince ??= this.#clock();
  }

  /** To be called when the item before is done with. */
  take(): Item | undefined {
    const item = this.#items.first;
    this.#busySince = item && this.#clock();
    if (!item) return undefined;
    this.#items.shift();
    this.#rows -= weightOf(item);
    return item;
  }

  clear(): void {
    this.#items = new Queue();
    this.#rows = 0;
  }
}
