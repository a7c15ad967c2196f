// One transaction of the store. It gathers what is to be appended to each table, and works on a copy of the store's
// state, which takes the place of the old one only once it has committed.

import type { TimedBatch, Vector } from '../../values/batch.js';
import { concatTimed, newValues } from '../../values/batch.js';
import { OntideError, unreachable } from '../../values/errors.js';
import type { Write } from '../store.js';
import type { Piece } from './answers.js';
import { appendPieces, deleteAnswers, piecesOf } from './answers.js';
import { toSideText } from './cells.js';
import type { Layout } from './layout.js';
import { alterations, reshaped, tableOf, tablesOf } from './layout.js';
import type { StreamShape } from './protocol.js';
import type { Space, StoredRecord } from './records.js';
import { appendRecords, measureRecords, readRecords } from './records.js';
import type { Session } from './session.js';
import type { Cells } from './write-vector.js';
import { unfitRows } from './write-vector.js';

const STREAM_KEY = 'stream/';
const RESERVED_KEY = 'reserved';
const DELETED_KEY = 'deleted';

/** Numbers are reserved so many at a time, so that most commits need not record the next one. */
const RESERVED_AT_ONCE = 2 ** 24;

export interface State {
  streams: ReadonlyMap<string, Layout>;
  /** The next number in the order of arrival, which rows, answers and records share. */
  arrival: number;
  reserved: number;
  /** For each table, how many rows have been deleted since it was last written afresh. */
  deleted: Readonly<Record<string, number>>;
  /** About how many bytes the records take, old values too, and how many the live ones took when last measured. */
  recordBytes: number;
  liveRecordBytes: number;
}

export async function readState(session: Session): Promise<State> {
  const { all, live } = await measureRecords(session);
  const streams = new Map<string, Layout>();
  const state: State = { streams, arrival: 0, reserved: 0, deleted: {}, recordBytes: all, liveRecordBytes: live };
  for (const [key, bytes] of await readRecords(session, 'store', '')) {
    const value: unknown = JSON.parse(Buffer.from(bytes).toString());
    if (key === RESERVED_KEY) state.arrival = state.reserved = value as number;
    else if (key === DELETED_KEY) state.deleted = value as State['deleted'];
    else streams.set(key.slice(STREAM_KEY.length), value as Layout);
  }
  return state;
}

/** Rows or answers before a time have gone. */
export interface Loss {
  readonly of: 'rows' | 'answers';
  readonly name: string;
  readonly before: number;
}

export class Transaction {
  readonly state: State;
  readonly losses: Loss[] = [];
  readonly #session: Session;
  /** For each stream, the rows on time and the late ones. */
  readonly #rows = new Map<string, [TimedBatch[], TimedBatch[]]>();
  readonly #records = new Map<string, StoredRecord>();
  #pieces: Piece[] = [];

  constructor(session: Session, state: State) {
    this.#session = session;
    this.state = { ...state };
  }

  async declare(shape: StreamShape): Promise<void> {
    const stored = this.state.streams.get(shape.name);
    const layout = reshaped(stored, shape, this.state.arrival);
    if (JSON.stringify(layout) !== JSON.stringify(stored)) await this.#alter(shape.name, layout);
  }

  async write(writes: readonly Write[]): Promise<void> {
    for (const write of writes) {
      switch (write.kind) {
        case 'rows':
          this.#addRows(write.stream, write.rows, write.isLate);
          break;
        case 'answer':
          for (const piece of piecesOf(write.query, write.answer)) this.#pieces.push(piece);
          break;
        case 'record':
          this.#record('user', write.key, write.value);
          break;
        case 'dropRows':
          await this.#dropRows(write.stream, write.before);
          break;
        case 'dropAnswers':
          this.#flushAnswers();
          this.#noteLoss('answers', await deleteAnswers(this.#session, write.query, write.before), {
            of: 'answers',
            name: write.query,
            before: write.before,
          });
          break;
        default:
          unreachable(write);
      }
    }
  }

  /** DuckDB frees only whole groups of deleted rows. A table with less than a group left is cheap to write afresh. */
  async rewrite(table: string): Promise<void> {
    this.#session.dropAppenders();
    await this.#session.run(`CREATE OR REPLACE TABLE ${table} AS SELECT * FROM ${table}`);
    this.forgetDeleted(table);
  }

  forgetDeleted(table: string): void {
    this.#setDeleted(Object.fromEntries(Object.entries(this.state.deleted).filter(([name]) => name !== table)));
  }

  /** Appends all that has been gathered. */
  async finish(): Promise<void> {
    for (const stream of [...this.#rows.keys()]) await this.#flushRows(stream);
    this.#flushAnswers();
    if (this.state.arrival > this.state.reserved) {
      this.state.reserved = this.state.arrival + RESERVED_AT_ONCE;
      this.#describe(RESERVED_KEY, this.state.reserved);
    }
    if (this.#records.size > 0) this.state.recordBytes += appendRecords(this.#session, [...this.#records.values()]);
  }

  #take(count: number): number {
    return (this.state.arrival += count) - count;
  }

  #record(space: Space, key: string, value: Uint8Array | undefined): void {
    this.#records.set(`${space} ${key}`, { space, key, value, arrival: this.#take(1) });
  }

  #describe(key: string, value: unknown): void {
    this.#record('store', key, value === undefined ? undefined : Buffer.from(JSON.stringify(value)));
  }

  #setDeleted(deleted: State['deleted']): void {
    this.#describe(DELETED_KEY, (this.state.deleted = deleted));
  }

  #noteLoss(table: string, count: number, loss: Loss): void {
    if (count === 0) return;
    this.losses.push(loss);
    this.#setDeleted({ ...this.state.deleted, [table]: (this.state.deleted[table] ?? 0) + count });
  }

  #layoutOf(stream: string): Layout {
    const layout = this.state.streams.get(stream);
    if (!layout) throw new OntideError('unknown', `the store has no stream ${stream}`);
    return layout;
  }

  #setLayout(stream: string, layout: Layout | undefined): void {
    const streams = new Map(this.state.streams);
    if (layout) streams.set(stream, layout);
    else streams.delete(stream);
    this.state.streams = streams;
    this.#describe(STREAM_KEY + stream, layout);
  }

  async #alter(stream: string, layout: Layout): Promise<void> {
    for (const statement of alterations(this.state.streams.get(stream), layout)) {
      this.#session.dropAppenders();
      await this.#session.run(statement);
    }
    this.#setLayout(stream, layout);
  }

  #addRows(stream: string, rows: TimedBatch, isLate: boolean): void {
    const width = this.#layoutOf(stream).current.length;
    if (rows.size === 0) return;
    if (rows.vectors.length !== width) {
      throw new OntideError(
        'invalid',
        `stream ${stream} has ${width} columns, and these rows have ${rows.vectors.length}`,
      );
    }
    let gathered = this.#rows.get(stream);
    if (!gathered) this.#rows.set(stream, (gathered = [[], []]));
    gathered[Number(isLate)].push(rows);
  }

  async #flushRows(stream: string): Promise<void> {
    const gathered = this.#rows.get(stream) ?? [];
    this.#rows.delete(stream);
    for (const [isLate, batches] of gathered.entries()) {
      if (batches.length > 0) await this.#append(stream, concatTimed(batches, batches[0].vectors.length), isLate === 1);
    }
  }

  async #append(stream: string, { size, times, vectors }: TimedBatch, isLate: boolean): Promise<void> {
    const stored = this.#layoutOf(stream);
    const columns = [...stored.columns];
    const cells = new Map<string, Cells>();
    stored.current.forEach((place, position) => {
      const { type } = columns[place];
      let values: Vector = vectors[position];
      const unfit = unfitRows(values, size, type);
      if (unfit.length > 0) {
        const side = newValues(size);
        let unfitUntil = columns[place].unfitUntil ?? -Infinity;
        values = Array.from(values);
        for (const row of unfit) {
          side[row] = toSideText(values[row]);
          values[row] = null;
          unfitUntil = Math.max(unfitUntil, times[row]);
        }
        columns[place] = { ...columns[place], unfitUntil };
        cells.set(`s${place}`, { type: 'string', values: side });
      }
      cells.set(`c${place}`, { type, values });
    });
    const fields = [...new Set([...stored.fields, ...cells.keys()])];
    if (cells.size > stored.current.length) await this.#alter(stream, { ...stored, columns, fields });

    const arrivals = new Float64Array(size);
    for (let row = 0, first = this.#take(size); row < size; row++) arrivals[row] = first + row;
    const missing = (field: string): Cells => {
      return { type: field.startsWith('s') ? 'string' : columns[Number(field.slice(1))].type, values: newValues(size) };
    };
    const own = [times, arrivals].map((values): Cells => ({ type: 'integer', values }));
    const rest = fields.map((field) => cells.get(field) ?? missing(field));
    this.#session.append(tableOf(stored, isLate), [...own, ...rest], size);
  }

  #flushAnswers(): void {
    if (this.#pieces.length > 0) appendPieces(this.#session, this.#pieces, this.#take(this.#pieces.length));
    this.#pieces = [];
  }

  async #dropRows(stream: string, before: number): Promise<void> {
    if (!this.state.streams.has(stream) || before < -Number.MAX_SAFE_INTEGER) return;
    const loss: Loss = { of: 'rows', name: stream, before };
    if (before === Infinity) {
      this.#rows.delete(stream);
      this.#session.dropAppenders();
      for (const table of tablesOf(this.#layoutOf(stream))) {
        await this.#session.run(`DROP TABLE ${table}`);
        this.forgetDeleted(table);
      }
      this.losses.push(loss);
      return this.#setLayout(stream, undefined);
    }
    await this.#flushRows(stream);
    const layout = this.#layoutOf(stream);
    for (const table of tablesOf(layout)) {
      this.#noteLoss(table, await this.#session.run(`DELETE FROM ${table} WHERE time < $1`, Math.ceil(before)), loss);
    }
    const columns = layout.columns.map((column) =>
      (column.unfitUntil ?? Infinity) < before ? { name: column.name, type: column.type } : column,
    );
    if (columns.some((column, place) => column !== layout.columns[place]))
      this.#setLayout(stream, { ...layout, columns });
  }
}
