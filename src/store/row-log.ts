// The row log: what each stream has accepted, written before it reaches a window. A query that starts while rows
// flow fills its windows from here, so operators are free to drop or fold rows.
//
// A stream's rows lie in up to three tiers, which meet at points in time: its `history`, the store, and the newest in
// memory. Rows stamped before the watermark never change, so they can be read at any pace.

import type { StreamHistory, TimeRange } from '../plan/history.js';
import type { TimedBatch } from '../values/batch.js';
import { OntideError } from '../values/errors.js';
import type { MemoryLog } from './memory-log.js';
import type { Store } from './store.js';

export const RETAIN_HINT = "A stream's retain setting keeps its rows for longer.";

export interface LogEntry {
  /** Accepted rows, in order of arrival. Absent when only the watermark has moved. */
  readonly rows?: TimedBatch;
  /** The stream's watermark after these rows. */
  readonly watermark: number;
}

export interface Resumption {
  readonly watermark: number;
  /** The time before which rows have been dropped from the store. */
  readonly wholeFrom?: number;
  /** All that are stamped with the watermark or later. */
  readonly rows: readonly TimedBatch[];
  /** Where the rows are, for a stream that the log was not made with. */
  readonly source?: Pick<Store, 'rows'>;
}

/** The older part of a stream. */
export interface Prehistory {
  readonly history: StreamHistory;
  /** The time of the stream's own first row, or Infinity. From then on, the history's rows do not count. */
  readonly boundary: () => number;
}

/** Something that has yet to read a stream's rows from this time on. */
export interface Claim {
  readonly neededFrom: number;
}

interface Tier extends TimeRange {
  /** Whether its rows may be dropped. */
  readonly isOwn: boolean;
  rows(range: TimeRange): AsyncIterable<TimedBatch> | Iterable<TimedBatch>;
}

export class RowLog {
  readonly #memory: MemoryLog;
  readonly #prehistories = new Map<string, Prehistory>();
  readonly #keep = new Map<string, number>();
  readonly #claims = new Map<string, Set<Claim>>();
  /** For the streams that are stored. The others are only in memory. */
  readonly #stores = new Map<string, Pick<Store, 'rows'>>();
  /** The time before which the store has no rows. */
  readonly #forgotten = new Map<string, number>();

  constructor(memory: MemoryLog, store?: Store, stored: readonly string[] = []) {
    this.#memory = memory;
    if (store) for (const stream of stored) this.#stores.set(stream, store);
  }

  /** So many of a stream's newest rows are in memory however old they are. */
  get newestRows(): number {
    return this.#memory.newestRows;
  }

  /** Whether its rows cost no memory while they wait here. */
  isStored(stream: string): boolean {
    return this.#stores.has(stream);
  }

  prehistoryOf(stream: string): Prehistory | undefined {
    return this.#prehistories.get(stream);
  }

  prepend(stream: string, prehistory: Prehistory): void {
    this.#prehistories.set(stream, prehistory);
  }

  /** With a store, the commit of these rows has been called for already. */
  append(stream: string, { rows, watermark }: LogEntry): void {
    // A query starts just before the watermark, since the instant at the watermark may be still to come.
    const start = watermark - 1;
    const needed = this.isStored(stream)
      ? start
      : Math.min(start - (this.#keep.get(stream) ?? 0), this.neededFrom(stream));
    this.#memory.append(stream, rows, needed);
  }

  /** Lets go of what only a claim that has moved on was keeping. */
  trim(stream: string, watermark: number): void {
    if (!this.isStored(stream)) this.append(stream, { watermark });
  }

  /** Takes a stream up where the store has it. */
  resume(stream: string, { watermark, wholeFrom = -Infinity, rows, source }: Resumption): void {
    if (source) this.#stores.set(stream, source);
    this.#memory.reset(stream, watermark);
    for (const batch of rows) this.#memory.append(stream, batch, -Infinity);
    this.#forgotten.set(stream, wholeFrom);
  }

  /** To be called before the store drops the stream's rows from before a time. */
  forget(stream: string, before: number): void {
    this.#forgotten.set(stream, Math.max(before, this.wholeFrom(stream)));
  }

  /** Forgets a stream, whose name may then be used afresh. */
  drop(stream: string): void {
    this.#memory.reset(stream);
    this.#forgotten.delete(stream);
    this.#stores.delete(stream);
    this.#keep.delete(stream);
  }

  /** Where there is no store, asks that rows be kept until they are `ticks` behind the stream's watermark. */
  keep(stream: string, ticks: number): void {
    this.#keep.set(stream, ticks);
  }

  /** Gives the way to withdraw it. */
  claim(stream: string, claim: Claim): () => void {
    const claims = this.#claims.get(stream) ?? new Set();
    this.#claims.set(stream, claims.add(claim));
    return () => {
      if (claims.delete(claim) && claims.size === 0) this.#claims.delete(stream);
    };
  }

  /** The earliest time that is claimed, or Infinity. */
  neededFrom(stream: string): number {
    let least = Infinity;
    for (const { neededFrom } of this.#claims.get(stream) ?? []) least = Math.min(least, neededFrom);
    return least;
  }

  /** The time from which all of the stream's rows up to `to` are there. -Infinity if none has been let go. */
  wholeFrom(stream: string, to = Infinity): number {
    const own = this.isStored(stream) ? (this.#forgotten.get(stream) ?? -Infinity) : this.#memory.wholeFrom(stream);
    const boundary = this.#prehistories.get(stream)?.boundary() ?? -Infinity;
    return to < boundary || own <= boundary ? -Infinity : own;
  }

  /** How many rows are stamped with the stream's watermark. */
  countAt(stream: string, watermark: number): number {
    let count = 0;
    for (const { size } of this.#memory.read(stream, watermark, watermark)) count += size;
    return count;
  }

  /**
   * The rows stamped from `from` to `to` inclusive, in time order, with equal times in order of arrival. It fails if
   * some are let go before it has read them.
   */
  async *read(stream: string, from: number, to: number): AsyncGenerator<TimedBatch, void> {
    // Rows leave memory while older ones are read, so each tier is looked up when its turn comes.
    for (let tier, next = from; (tier = this.#tiers(stream, next, to).at(0)); next = tier.to + 1) {
      const check = (time: number): void => {
        if (time >= this.wholeFrom(stream, to)) return;
        const message = `rows of ${stream} left the row log before they were read`;
        throw new OntideError('limit', message, undefined, RETAIN_HINT);
      };
      let reached = tier.from;
      if (tier.isOwn) check(reached);
      for await (const rows of tier.rows(tier)) {
        if (tier.isOwn && this.isStored(stream)) check(reached);
        if (rows.size === 0) continue;
        reached = rows.times[rows.size - 1];
        yield rows;
      }
      if (tier.isOwn && this.isStored(stream)) check(reached);
      if (tier.to >= to) return;
    }
  }

  /** The time of the row that is `count` from the end of those up to `to`. Undefined if there are fewer from `from` on. */
  async timeOfLast(stream: string, from: number, to: number, count: number): Promise<number | undefined> {
    let wanted = count;
    // Each is asked for afresh, as in `read`.
    for (let tier, end = to; (tier = this.#tiers(stream, from, end).at(-1)); end = tier.from - 1) {
      const firsts: { readonly time: number; readonly before: number }[] = [];
      let size = 0;
      let last: TimedBatch | undefined;
      for await (const rows of tier.rows({ ...tier, last: wanted })) {
        if (rows.size === 0) continue;
        firsts.push({ time: rows.times[0], before: size });
        size += rows.size;
        last = rows;
      }
      if (last && last.size >= wanted) return last.times[last.size - wanted];
      if (size >= wanted) return firsts.findLast(({ before }) => size - before >= wanted)?.time;
      wanted -= size;
      if (tier.from <= from) break;
    }
    return undefined;
  }

  async close(): Promise<void> {
    for (const { history } of this.#prehistories.values()) await history.close();
    this.#prehistories.clear();
  }

  /** Oldest first, each cut to the range. */
  #tiers(stream: string, from: number, to: number): Tier[] {
    const store = this.#stores.get(stream);
    const older = this.#prehistories.get(stream);
    const boundary = older?.boundary() ?? -Infinity;
    const inMemory = Math.max(boundary, store ? this.#memory.wholeFrom(stream) : -Infinity);
    const tiers: Tier[] = [];
    const add = (start: number, end: number, isOwn: boolean, rows: Tier['rows']): void => {
      const range = { from: Math.max(from, start), to: Math.min(to, end - 1) };
      if (start < end && range.from <= range.to) tiers.push({ ...range, isOwn, rows });
    };
    if (older) add(-Infinity, boundary, false, (range) => older.history.rows(range));
    if (store) add(boundary, inMemory, true, ({ from, to, last }) => store.rows(stream, { from, to, last }));
    add(inMemory, Infinity, true, ({ from, to, last }) => this.#memory.read(stream, from, to, last));
    return tiers;
  }
}
