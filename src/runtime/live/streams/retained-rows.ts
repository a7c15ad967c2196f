// All that a service still has of a stream, for one-shot queries: its `history`, its own rows, and its late ones.

import { TIME_COLUMN, type Source } from '../../../plan/catalog.js';
import type { Residence } from '../../../plan/database.js';
import type { TimeRange } from '../../../plan/history.js';
import type { RowLog } from '../../../store/row-log.js';
import type { Store } from '../../../store/store.js';
import { batchOf, firstRowFrom, gatherTimed, placesUpTo, type TimedBatch } from '../../../values/batch.js';
import { notTakenIn } from '../jobs/job-reach.js';
import type { Network } from '../network/network.js';
import type { LiveStream } from './live-stream.js';

interface Context {
  readonly log: RowLog;
  readonly store: Store | undefined;
  readonly streams: readonly LiveStream[];
  readonly network: Network;
  readonly inTurn: <T>(change: () => T | Promise<T>) => Promise<T>;
}

export interface ResidentPart {
  readonly residence: Residence;
  /** Only its rows that are stamped before this time count. */
  readonly before: number;
}

/**
 * The late rows that no other row repeats. The intake cannot tell, since it has forgotten the keys of their times. With
 * no key, a late row is a repeat if the history has one just like it.
 */
class LateRows {
  readonly #batches: readonly TimedBatch[];
  readonly #places: readonly number[];
  readonly #isKeyed: boolean;
  readonly #times = new Set<number>();
  /** How many rows of each identity have been seen elsewhere. */
  readonly #seen = new Map<string, number>();

  constructor({ key, columns }: Source, batches: readonly TimedBatch[], boundary: number) {
    this.#batches = batches;
    this.#isKeyed = key !== undefined;
    this.#places = placesUpTo(columns.length).filter((place) => {
      const { name } = columns[place];
      return !key || (key.includes(name) && name !== TIME_COLUMN.name);
    });
    for (const { times, size } of batches) {
      for (const time of times.subarray(0, size)) if (key || time < boundary) this.#times.add(time);
    }
  }

  meet(rows: TimedBatch): void {
    if (this.#times.size === 0) return;
    for (let row = 0; row < rows.size; row++) if (this.#times.has(rows.times[row])) this.#count(rows, row, 1);
  }

  *rest(): Generator<TimedBatch> {
    for (const rows of this.#batches) {
      const isNew = (row: number): boolean => this.#count(rows, row, this.#isKeyed ? 1 : -1) <= 0;
      const places = placesUpTo(rows.size).filter(isNew);
      if (places.length > 0) yield gatherTimed(rows, places);
    }
  }

  /** Gives the count before. */
  #count({ times, vectors }: TimedBatch, row: number, change: number): number {
    const cells = this.#places.map((place) => vectors[place][row]);
    const identity = JSON.stringify([times[row], cells.map((cell) => (cell === null ? null : String(cell)))]);
    const count = this.#seen.get(identity) ?? 0;
    this.#seen.set(identity, count + change);
    return count;
  }
}

/** A trace's open row may reach the log while that is being read. */
function hasTimeOf({ columns, time }: Source, rows: TimedBatch, open: TimedBatch): boolean {
  const place = columns.findIndex(({ name }) => name === time);
  const times = rows.vectors[place];
  for (let row = firstRowFrom(rows, open.times[0]); row < rows.size; row++) {
    if (times[row] === open.vectors[place][0]) return true;
  }
  return false;
}

export class RetainedRows {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Those that were on time come first, in time order. Each key comes once. */
  async *rows(name: string, { from, to }: TimeRange): AsyncGenerator<TimedBatch, void> {
    const { log, network, inTurn } = this.#context;
    const stream = this.#stream(name);
    if (!stream) await inTurn(() => network.wantOutput(name));
    const boundary = log.prehistoryOf(name)?.boundary() ?? -Infinity;
    const ownFrom = Math.max(from, boundary, log.wholeFrom(name), network.graph.output(name)?.wholeFrom ?? -Infinity);
    const release = log.claim(name, { neededFrom: ownFrom });
    try {
      const source = stream?.intake.definition.source;
      const late = source && new LateRows(source, await this.#lateRows(stream, { from, to }), boundary);
      let open = stream?.intake.openRow;
      const older = boundary > -Infinity ? [log.read(name, from, Math.min(to, boundary - 1))] : [];
      for (const part of [...older, log.read(name, ownFrom, to)]) {
        for await (const rows of part) {
          late?.meet(rows);
          if (open && source && hasTimeOf(source, rows, open)) open = undefined;
          yield rows;
        }
      }
      if (open && open.times[0] >= from && open.times[0] <= to) yield open;
      if (late) yield* late.rest();
    } finally {
      release();
    }
  }

  /** The same rows, in parts that share none. Undefined unless SQL reaches them all. */
  async residences(name: string): Promise<ResidentPart[] | undefined> {
    const { log, store } = this.#context;
    const stream = this.#stream(name);
    if (!stream || stream.intake.openRow) return undefined;
    const older = log.prehistoryOf(name);
    const parts: ResidentPart[] = [];
    if (older) {
      const { residence, latest } = older.history;
      const before = Math.min(older.boundary(), latest + 1);
      if (!residence) return undefined;
      const overlap = await this.#lateRows(stream, { from: -Infinity, to: before - 1, last: 1 });
      if (overlap.length > 0) return undefined;
      parts.push({ residence, before });
    }
    if (store) return [...parts, { residence: await store.residenceOf(name), before: Infinity }];
    return older && stream.intake.earliest === Infinity && stream.setAside.late.length === 0 ? parts : undefined;
  }

  #stream(name: string): LiveStream | undefined {
    const stream = this.#context.streams.find(({ intake }) => intake.name === name);
    if (stream?.isUnread) throw notTakenIn('a one-shot query', name);
    return stream;
  }

  /** With no store, only the newest have been kept. */
  async #lateRows({ intake, setAside }: LiveStream, range: TimeRange): Promise<TimedBatch[]> {
    const { store } = this.#context;
    const batches: TimedBatch[] = [];
    if (store) {
      for await (const rows of store.rows(intake.name, { ...range, isLate: true })) batches.push(rows);
    } else {
      const late = setAside.late.filter(({ time }) => time >= range.from && time <= range.to);
      const values = late.map((row) => row.values);
      const times = Float64Array.from(late, ({ time }) => time);
      batches.push({ ...batchOf(values, intake.definition.source.columns.length), times });
    }
    return batches.filter(({ size }) => size > 0);
  }
}
