// The door of a stream, for a replay and a service alike: it keeps the watermark, and decides of each row whether
// it is accepted, late, a duplicate or too far ahead. Rows are judged one by one, so batching changes nothing.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Chunk, RejectedRow } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { gatherTimed, type Batch, type TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { formatDuration, formatTime } from '../../values/time.js';
import { millisToTicks, readTime, type WallClock } from '../clock.js';
import type { InvalidTerm } from '../invalid-terms.js';
import { RecentKeys } from './recent-keys.js';
import { ReorderBuffer } from './reorder-buffer.js';

/** Each row read is accepted, late, a duplicate or rejected. */
export interface RowCounts {
  read: number;
  accepted: number;
  late: number;
  duplicates: number;
  rejected: number;
  /** Accepted rows of which the mappings make no triple. */
  unmapped: number;
  /** Accepted rows that lose a triple because its term is not valid, such as an IRI with a space. */
  incomplete: number;
}

export function noRows(): RowCounts {
  return { read: 0, accepted: 0, late: 0, duplicates: 0, rejected: 0, unmapped: 0, incomplete: 0 };
}

/** What became of a chunk. Rows that were set aside are given by their places in it. */
export interface Admission {
  readonly chunk: Chunk;
  /** In order of arrival. */
  readonly accepted: TimedBatch;
  /** 1 for each row of the chunk that is not among them. */
  readonly dropped: Uint8Array;
  readonly late: readonly number[];
  /** The watermark that each late row was behind. */
  readonly behind: readonly number[];
  readonly duplicates: readonly number[];
  /** The rows that could not be read, and those dated too far ahead, by line. */
  readonly rejected: readonly RejectedRow[];
  /** One for each accepted row of which a mapping makes a term that is not valid. */
  readonly incomplete: readonly InvalidTerm[];
}

/** What a stream's mappings make of its rows. */
export interface MappingChecks {
  readonly countUnmapped: (rows: Batch) => number;
  readonly findInvalid: (rows: Batch) => readonly InvalidTerm[];
}

interface Verdicts {
  readonly late: number[];
  readonly behind: number[];
  duplicates: number[];
  readonly ahead: number[];
  /** 1 for each row that is in any of the lists. */
  readonly dropped: Uint8Array;
}

function withoutRows(rows: TimedBatch, { late, duplicates, ahead, dropped }: Verdicts): TimedBatch {
  const count = late.length + duplicates.length + ahead.length;
  if (count === 0) return rows;
  const kept = new Int32Array(rows.size - count);
  for (let row = 0, at = 0; row < rows.size; row++) if (dropped[row] === 0) kept[at++] = row;
  return gatherTimed(rows, kept);
}

export class Intake {
  readonly definition: StreamDefinition;
  readonly counts = noRows();

  readonly #clock: WallClock;
  readonly #checks: MappingChecks;
  readonly #keys: RecentKeys | undefined;
  readonly #buffer = new ReorderBuffer();
  #watermark = -Infinity;
  #earliest = Infinity;
  #latest = -Infinity;

  constructor(definition: StreamDefinition, clock: WallClock, checks: MappingChecks) {
    this.definition = definition;
    this.#clock = clock;
    this.#checks = checks;
    const { key, columns } = definition.source;
    // A mapping reads `_time` as the event time, even where a column has that name.
    const placeOf = (part: string): number =>
      part === TIME_COLUMN.name ? -1 : columns.findIndex(({ name }) => name === part);
    this.#keys = key && new RecentKeys(key.map(placeOf));
  }

  get name(): string {
    return this.definition.source.name;
  }

  /** -Infinity until there has been a row or a watermark. */
  get watermark(): number {
    return this.#watermark;
  }

  /** The least time of an accepted row, or Infinity. */
  get earliest(): number {
    return this.#earliest;
  }

  /** The greatest time of an accepted row, or -Infinity. */
  get latest(): number {
    return this.#latest;
  }

  get stampsOnArrival(): boolean {
    return this.definition.source.time === undefined;
  }

  /** The stamp for a row that arrives now. It stands still when the clock is set back. */
  readonly stamp = (): number => Math.max(this.#watermark, millisToTicks(this.#clock(), this.definition.tick));

  /** `origin` is 'recorded' for the first reading of a file, whose rows may bear any date. */
  admit(chunk: Chunk, origin: 'live' | 'recorded'): Admission {
    const { tick, future, lateness = 0 } = this.definition;
    const now = millisToTicks(this.#clock(), tick);
    let { rows } = chunk;
    let verdicts: Verdicts;
    if (this.stampsOnArrival) {
      // The decoder's stamp may have fallen behind the watermark while the chunk waited its turn.
      rows = { size: rows.size, vectors: rows.vectors, times: new Float64Array(rows.size).fill(this.stamp()) };
      verdicts = this.#judge(rows, 0, Infinity);
    } else {
      const horizon = origin === 'live' ? now + future : Infinity;
      verdicts = this.#judge(rows, chunk.watermark === undefined ? lateness : Infinity, horizon);
    }
    if (chunk.watermark !== undefined) this.raise(chunk.watermark);

    const accepted = withoutRows(rows, verdicts);
    const { late, behind, duplicates, ahead } = verdicts;
    const rejected = [...chunk.rejected, ...ahead.map((row) => this.#tooFarAhead(chunk, row))];
    if (ahead.length > 0) rejected.sort((a, b) => a.line - b.line);
    this.#buffer.add(accepted);
    const invalid = this.#checks.findInvalid(rows).filter(({ row }) => verdicts.dropped[row] === 0);
    const incomplete = [...new Map(invalid.map((term) => [term.row, term])).values()].sort((a, b) => a.row - b.row);

    const { counts } = this;
    counts.read += rows.size + chunk.rejected.length;
    counts.accepted += accepted.size;
    counts.late += late.length;
    counts.duplicates += duplicates.length;
    counts.rejected += rejected.length;
    counts.unmapped += this.#checks.countUnmapped(accepted);
    counts.incomplete += incomplete.length;
    return { chunk, accepted, dropped: verdicts.dropped, late, behind, duplicates, rejected, incomplete };
  }

  /** One that a producer announces. Stamps never fall behind it, so it must not carry them far from the clock. */
  readWatermark(time: string | Date): number {
    const { tick, future } = this.definition;
    const watermark = readTime(time, 'the watermark', tick);
    if (!this.stampsOnArrival || watermark <= millisToTicks(this.#clock(), tick) + future) return watermark;
    const message = `the watermark ${formatTime(watermark, tick)} is more than ${formatDuration(future, tick)} in the future`;
    const hint = `Stream ${this.name} has no time column, so its watermark follows the clock.`;
    throw new OntideError('invalid', message, undefined, hint);
  }

  /** A watermark never goes back, so an earlier one changes nothing. */
  raise(watermark: number): void {
    if (watermark > this.#watermark) this.#watermark = watermark;
  }

  /** The accepted rows that the watermark has reached since the last call, in time order. */
  release(): TimedBatch[] {
    return this.#buffer.release(this.#watermark);
  }

  /** A duplicate has the time of a row that was accepted, so it moves nothing, and can be looked for afterwards. */
  #judge(rows: TimedBatch, lateness: number, horizon: number): Verdicts {
    const before = this.#watermark;
    const verdicts: Verdicts = { late: [], behind: [], duplicates: [], ahead: [], dropped: new Uint8Array(rows.size) };
    this.#judgeTimes(rows, lateness, horizon, verdicts);
    if (this.#keys) verdicts.duplicates = this.#keys.duplicatesIn(rows, verdicts.dropped, before, lateness);
    for (const row of verdicts.duplicates) verdicts.dropped[row] = 1;
    return verdicts;
  }

  #judgeTimes({ times, size }: TimedBatch, lateness: number, horizon: number, verdicts: Verdicts): void {
    let watermark = this.#watermark;
    let earliest = this.#earliest;
    let latest = this.#latest;
    for (let row = 0; row < size; row++) {
      const time = times[row];
      if (time > horizon) {
        verdicts.ahead.push(row);
        verdicts.dropped[row] = 1;
      } else if (time < watermark) {
        verdicts.late.push(row);
        verdicts.behind.push(watermark);
        verdicts.dropped[row] = 1;
      } else {
        if (time < earliest) earliest = time;
        if (time > latest) latest = time;
        if (time - lateness > watermark) watermark = time - lateness;
      }
    }
    this.#watermark = watermark;
    this.#earliest = earliest;
    this.#latest = latest;
  }

  #tooFarAhead({ rows, file, lines }: Chunk, row: number): RejectedRow {
    const { tick, future, source } = this.definition;
    const value = formatTime(rows.times[row], tick);
    const message = `${value} in column ${source.time} is more than ${formatDuration(future, tick)} in the future`;
    return { file, line: lines[row], column: source.time, value, message };
  }
}
