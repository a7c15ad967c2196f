// The door of a stream, for a replay and a service alike: it keeps the watermark, and decides of each row whether
// it is accepted, late, a duplicate or too far ahead. Rows are judged one by one, so batching changes nothing.
//
// A service decides ahead of its store, and confirms what has become durable. Only that is seen from outside.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Chunk, RejectedRow } from '../../sources/chunk.js';
import type { StreamDefinition } from '../../sources/definition.js';
import { originalOf } from '../../sources/original.js';
import { joinRows, rowOf, type LinedRows, type OpenRow } from '../../sources/trace/joiner.js';
import { firstRowFrom, gatherTimed, sliceTimed, type Batch, type TimedBatch } from '../../values/batch.js';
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

export interface IntakeState {
  readonly watermark: number;
  readonly earliest: number;
  readonly latest: number;
  readonly counts: Readonly<RowCounts>;
  /** The last row of a trace, while more of it may come. It counts as accepted, but is not yet passed on. */
  readonly open?: OpenRow;
}

/** What became of a chunk. Rows that were set aside are given by their places in it. */
export interface Admission {
  readonly chunk: Chunk;
  /** How many of its rows were accepted. */
  readonly taken: number;
  /** Those rows, in order of arrival. Of a trace, the rows that have become whole. */
  readonly accepted: TimedBatch;
  /** The line on which each of them starts. */
  readonly lines: Float64Array;
  readonly late: readonly number[];
  /** The watermark that each late row was behind. */
  readonly behind: readonly number[];
  readonly duplicates: readonly number[];
  /** The rows that could not be read, and those dated too far ahead, by line. */
  readonly rejected: readonly RejectedRow[];
  /** One for each row in `accepted` of which a mapping makes a term that is not valid. */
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

function withoutRows(all: LinedRows, { late, duplicates, ahead, dropped }: Verdicts): LinedRows {
  const { rows, lines, file } = all;
  const count = late.length + duplicates.length + ahead.length;
  if (count === 0) return all;
  const kept = new Int32Array(rows.size - count);
  for (let row = 0, at = 0; row < rows.size; row++) if (dropped[row] === 0) kept[at++] = row;
  return { rows: gatherTimed(rows, kept), lines: Float64Array.from(kept, (row) => lines[row]), file };
}

/** Moves `span` on: the watermark, the earliest time and the latest. In an object, they would deoptimise the loop. */
function judgeTimes(rows: TimedBatch, lateness: number, horizon: number, span: Float64Array, verdicts: Verdicts): void {
  const { times, size } = rows;
  for (let row = 0; row < size; row++) {
    const time = times[row];
    if (time > horizon) {
      verdicts.ahead.push(row);
      verdicts.dropped[row] = 1;
    } else if (time < span[0]) {
      verdicts.late.push(row);
      verdicts.behind.push(span[0]);
      verdicts.dropped[row] = 1;
    } else {
      if (time - lateness > span[0]) span[0] = time - lateness;
      if (time < span[1]) span[1] = time;
      if (time > span[2]) span[2] = time;
    }
  }
}

export class Intake {
  readonly definition: StreamDefinition;

  readonly #clock: WallClock;
  readonly #checks: MappingChecks;
  readonly #keyColumns: readonly number[] | undefined;
  #keys: RecentKeys | undefined;
  readonly #buffer = new ReorderBuffer();
  /** Under a key: the released rows that are stamped with the watermark, since a duplicate of one would be on time. */
  #atWatermark: TimedBatch[] = [];
  #state: IntakeState = { watermark: -Infinity, earliest: Infinity, latest: -Infinity, counts: noRows() };
  #decided = this.#state;

  constructor(definition: StreamDefinition, clock: WallClock, checks: MappingChecks) {
    this.definition = definition;
    this.#clock = clock;
    this.#checks = checks;
    const { key, columns } = definition.source;
    // A mapping reads `_time` as the event time, even where a column has that name.
    const placeOf = (part: string): number =>
      part === TIME_COLUMN.name ? -1 : columns.findIndex(({ name }) => name === part);
    this.#keyColumns = key?.map(placeOf);
    this.#keys = this.#keyColumns && new RecentKeys(this.#keyColumns);
  }

  get name(): string {
    return this.definition.source.name;
  }

  /** -Infinity until there has been a row or a watermark. */
  get watermark(): number {
    return this.#state.watermark;
  }

  /** The least time of an accepted row, or Infinity. */
  get earliest(): number {
    return this.#state.earliest;
  }

  /** The greatest time of an accepted row, or -Infinity. */
  get latest(): number {
    return this.#state.latest;
  }

  get counts(): Readonly<RowCounts> {
    return this.#state.counts;
  }

  /** The last row of a trace, which has been accepted and is in no log yet. */
  get openRow(): TimedBatch | undefined {
    return this.#state.open && rowOf(this.definition.source, this.#state.open).rows;
  }

  /** With all that has been decided, confirmed or not. */
  get decided(): IntakeState {
    return this.#decided;
  }

  get stampsOnArrival(): boolean {
    return this.definition.source.time === undefined;
  }

  /** The stamp for a row that arrives now. It stands still when the clock is set back. */
  readonly stamp = (): number => Math.max(this.#decided.watermark, millisToTicks(this.#clock(), this.definition.tick));

  /** Decides and confirms at once. */
  admit(chunk: Chunk, origin: 'live' | 'recorded'): Admission {
    const admission = this.decide(chunk, origin);
    this.confirm(this.#decided, [admission.accepted]);
    return admission;
  }

  /** `origin` is 'recorded' for the first reading of a file, whose rows may bear any date. */
  decide(chunk: Chunk, origin: 'live' | 'recorded'): Admission {
    const { source, tick, future, lateness = 0 } = this.definition;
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
    if (chunk.watermark !== undefined) this.decideWatermark(chunk.watermark);

    const kept = withoutRows({ rows, lines: chunk.lines, file: chunk.file }, verdicts);
    const joined = joinRows(source, this.#decided.open, kept, chunk.isTrace, this.#decided.watermark);
    const { rows: accepted, lines, open, begun } = joined;
    const { late, behind, duplicates, ahead } = verdicts;
    const rejected = [...chunk.rejected, ...ahead.map((row) => this.#tooFarAhead(chunk, row)), ...joined.rejected];
    if (rejected.length > chunk.rejected.length) rejected.sort((a, b) => a.line - b.line);

    const counts = { ...this.#decided.counts };
    counts.read += begun + late.length + duplicates.length + rejected.length;
    counts.accepted += begun;
    counts.late += late.length;
    counts.duplicates += duplicates.length;
    counts.rejected += rejected.length;
    const incomplete = this.#checkMappings(accepted, counts);
    this.#decided = { ...this.#decided, counts, open };
    const taken = begun + joined.continued;
    return { chunk, taken, accepted, lines, late, behind, duplicates, rejected, incomplete };
  }

  /** Lets a trace's last row go, if the watermark has passed it. It must follow decisions before they are confirmed. */
  closeRow(): Admission[] {
    const { open, watermark } = this.#decided;
    if (!open || open.time >= watermark) return [];
    const chunk = { ...rowOf(this.definition.source, open), rejected: [] };
    const { rows: accepted, lines } = chunk;
    const counts = { ...this.#decided.counts };
    const incomplete = this.#checkMappings(accepted, counts);
    this.#decided = { ...this.#decided, counts, open: undefined };
    return [{ chunk, taken: 0, accepted, lines, late: [], behind: [], duplicates: [], rejected: [], incomplete }];
  }

  #checkMappings(rows: TimedBatch, counts: RowCounts): InvalidTerm[] {
    const invalid = this.#checks.findInvalid(rows);
    const incomplete = [...new Map(invalid.map((term) => [term.row, term])).values()].sort((a, b) => a.row - b.row);
    counts.unmapped += this.#checks.countUnmapped(rows);
    counts.incomplete += incomplete.length;
    return incomplete;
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
  decideWatermark(watermark: number): void {
    if (watermark > this.#decided.watermark) this.#decided = { ...this.#decided, watermark };
  }

  /** Decides and confirms at once. Gives what `closeRow` does. */
  raise(watermark: number): Admission[] {
    this.decideWatermark(watermark);
    const closed = this.closeRow();
    const rows = closed.map(({ accepted }) => accepted);
    this.confirm(this.#decided, rows);
    return closed;
  }

  /** In the order of the decisions: a state that was `decided`, and the rows accepted since the one before. */
  confirm(state: IntakeState, accepted: readonly TimedBatch[]): void {
    if (state.watermark > this.watermark && this.#atWatermark.length > 0) this.#atWatermark = [];
    this.#state = state;
    for (const rows of accepted) this.#buffer.add(rows);
  }

  /** Takes back the decisions that have not been confirmed. */
  rollBack(): void {
    if (this.#decided === this.#state) return;
    this.#decided = this.#state;
    if (!this.#keyColumns) return;
    this.#keys = new RecentKeys(this.#keyColumns);
    for (const rows of [...this.#atWatermark, ...this.#buffer.held]) {
      this.#keys.duplicatesIn(rows, new Uint8Array(rows.size), this.watermark, Infinity);
    }
  }

  /** Goes on from an earlier run. `rows` are the accepted ones from the watermark on. */
  restore(state: IntakeState, rows: readonly TimedBatch[]): void {
    this.confirm(state, rows);
    this.release();
    this.rollBack();
  }

  /** The confirmed rows that the watermark has reached since the last call, in time order. */
  release(): TimedBatch[] {
    const { watermark } = this;
    const released = this.#buffer.release(watermark);
    for (const rows of this.#keys ? released : []) {
      const from = firstRowFrom(rows, watermark);
      if (from < rows.size) this.#atWatermark.push(sliceTimed(rows, from, rows.size));
    }
    return released;
  }

  /** A duplicate has the time of a row that was accepted, so it moves nothing, and can be looked for afterwards. */
  #judge(rows: TimedBatch, lateness: number, horizon: number): Verdicts {
    const before = this.#decided.watermark;
    const verdicts: Verdicts = { late: [], behind: [], duplicates: [], ahead: [], dropped: new Uint8Array(rows.size) };
    const { earliest, latest } = this.#decided;
    const span = Float64Array.of(before, earliest, latest);
    judgeTimes(rows, lateness, horizon, span, verdicts);
    this.#decided = { ...this.#decided, watermark: span[0], earliest: span[1], latest: span[2] };
    if (this.#keys) verdicts.duplicates = this.#keys.duplicatesIn(rows, verdicts.dropped, before, lateness);
    for (const row of verdicts.duplicates) verdicts.dropped[row] = 1;
    return verdicts;
  }

  #tooFarAhead({ rows, file, lines }: Chunk, row: number): RejectedRow {
    const { tick, future, source } = this.definition;
    const value = formatTime(rows.times[row], tick);
    const message = `${value} in column ${source.time} is more than ${formatDuration(future, tick)} in the future`;
    const original = originalOf(this.definition, rows, row);
    return { file, line: lines[row], column: source.time, value, message, original };
  }
}
