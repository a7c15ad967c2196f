// Parquet files as the rows of a stream or table: in its columns' types, with the bad rows told apart.
// A row's number in its file stands in for a line.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Residence, ResidentColumn } from '../../plan/database.js';
import type { TimeRange } from '../../plan/history.js';
import { sliceTimed } from '../../values/batch.js';
import type { Batch } from '../../values/batch.js';
import { shortened } from '../../values/phrases.js';
import type { ColumnType, ValueType } from '../../values/value.js';
import type { Chunk, RejectedRow } from '../chunk.js';
import type { RowShape } from '../definition.js';
import { keyPlaces } from '../lookups/ascending-keys.js';
import type { Conversion, FileColumn } from './conversions.js';
import { conversion, roughlyBetween, ticksOf } from './conversions.js';
import type { ParquetFiles } from './files.js';

/** One way in which a row can be bad. */
interface Check {
  readonly fails: string;
  readonly column: string;
  /** The value at fault, and what is wrong with it; or else why there must be one. */
  readonly fault: { readonly sql: string; readonly problem: string } | 'time' | 'key';
}

const ABSENT: FileColumn = { sql: 'CAST(NULL AS VARCHAR)', sqlType: 'VARCHAR' };
const PLACE = 'file_index AS file, file_row_number + 1 AS line';

export class ParquetRelation {
  readonly files: ParquetFiles;
  readonly shape: RowShape;
  readonly #conversions: readonly Conversion[];
  readonly #checks: Check[] = [];
  readonly #time: { column: FileColumn; type: ColumnType; ticks: string } | undefined;
  /** Whether a row may be bad. Once none has been found, SQL need not test for them. */
  #mayBeBad: boolean;

  constructor(files: ParquetFiles, shape: RowShape) {
    this.files = files;
    this.shape = shape;
    const { columns, key = [], time } = shape.source;
    const conversions: Conversion[] = [];
    for (const { name, type } of columns as readonly { name: string; type: ColumnType }[]) {
      const column = files.columns.get(name) ?? ABSENT;
      const converted = conversion(column, type, shape.zone);
      const check = (fails: string, fault: Check['fault']): void =>
        void this.#checks.push({ fails, column: name, fault });
      const problem = `is not ${type === 'integer' ? 'an' : 'a'} ${type}`;
      if (converted.canFail)
        check(`${column.sql} IS NOT NULL AND ${converted.sql} IS NULL`, { sql: column.sql, problem });
      if (name === time || key.includes(name)) check(`${column.sql} IS NULL`, name === time ? 'time' : 'key');
      if (name === time) {
        this.#time = { column, type, ticks: ticksOf(column, type, shape) };
        check(`${this.#time.ticks} IS NULL`, { sql: column.sql, problem: 'is out of range for an event time' });
      }
      conversions.push(converted);
    }
    this.#conversions = conversions;
    this.#mayBeBad = this.#checks.length > 0;
  }

  /** The good rows, with the columns `file`, `line`, `ticks`, and `c0` and so on. */
  good(range?: TimeRange): string {
    const conditions = [this.#mayBeBad ? `NOT (${this.#isBad()})` : 'true'];
    if (range && this.#time) {
      const { column, type, ticks } = this.#time;
      conditions.push(roughlyBetween(column, type, this.shape, range.from, range.to));
      conditions.push(`${ticks} BETWEEN ${range.from} AND ${range.to}`);
    }
    const cells = this.#conversions.map(({ sql }, place) => `${sql} AS c${place}`);
    const selected = [PLACE, `${this.#time?.ticks ?? 0} AS ticks`, ...cells].join(', ');
    return `(SELECT ${selected} FROM ${this.files.from} WHERE ${conditions.join(' AND ')})`;
  }

  /** The key's columns in `good`, as a list. */
  get key(): string | undefined {
    return (
      this.shape.source.key &&
      keyPlaces(this.shape.source)
        .map((place) => `c${place}`)
        .join(', ')
    );
  }

  /** `from` has the columns of `good`. */
  residence(from: string): Residence {
    const columns = new Map<string, ResidentColumn>(
      this.shape.source.columns.map(({ name }, place) => {
        const { isOpaque, bits } = this.#conversions[place];
        return [name, { sql: `c${place}`, isOpaque, bits }];
      }),
    );
    if (this.#time) columns.set(TIME_COLUMN.name, { sql: 'ticks' });
    return { database: this.files, dialect: 'duckdb', from, columns };
  }

  /** Runs a statement that selects all the columns of `good`. */
  select(text: string, signal?: AbortSignal): AsyncGenerator<Batch> {
    const types: ValueType[] = ['integer', 'integer', 'integer', ...this.shape.source.columns.map(({ type }) => type)];
    return this.files.select(text, types, signal);
  }

  /** One for each stretch of rows from one file. */
  *chunksOf({ size, vectors }: Batch): Generator<Chunk> {
    const [files, lines, times] = vectors as Float64Array[];
    const rows = { size, times, vectors: vectors.slice(3) };
    for (let from = 0, to = 1; from < size; from = to++) {
      while (to < size && files[to] === files[from]) to++;
      const file = this.files.files[files[from]].name;
      yield { rows: sliceTimed(rows, from, to), file, lines: lines.subarray(from, to), rejected: [] };
    }
  }

  /** The bad rows, in chunks that have no good ones. */
  async *rejected(signal?: AbortSignal): AsyncGenerator<Chunk> {
    if (!this.#mayBeBad) return;
    const first = (value: (check: Check, place: number) => string): string =>
      `CASE ${this.#checks.map((check, place) => `WHEN ${check.fails} THEN ${value(check, place)}`).join(' ')} END`;
    const shown = first(({ fault }) => (typeof fault === 'string' ? `''` : `CAST(${fault.sql} AS VARCHAR)`));
    const text = `SELECT ${PLACE}, ${first((_, place) => String(place))}, ${shown} FROM ${this.files.from} WHERE ${this.#isBad()}`;
    const none = new Float64Array(0);
    const rows = { size: 0, times: none, vectors: this.#conversions.map(() => none) };
    let found = false;
    for await (const { size, vectors } of this.files.select(
      text,
      ['integer', 'integer', 'integer', 'string'],
      signal,
    )) {
      const [files, lines, checks] = vectors as Float64Array[];
      const rejected = Array.from({ length: size }, (_, row): RejectedRow => {
        const place = { file: this.files.files[files[row]].name, line: lines[row] };
        const { column, fault } = this.#checks[checks[row]];
        if (typeof fault === 'string') {
          return { ...place, column, message: `the row has no value in its ${fault} column ${column}` };
        }
        const value = shortened(String(vectors[3][row]));
        return { ...place, column, value, message: `${JSON.stringify(value)} in column ${column} ${fault.problem}` };
      });
      found = true;
      yield { rows, file: rejected[0].file, lines: none, rejected };
    }
    this.#mayBeBad = found;
  }

  #isBad(): string {
    return this.#checks.map(({ fails }) => `(${fails})`).join(' OR ');
  }
}
