// Collects decoded rows column by column, and sets aside those that are at fault.

import { newValues } from '../values/batch.js';
import type { Vector } from '../values/batch.js';
import { geometryProblem, inReference } from '../values/geometry/read.js';
import { checkHeap } from '../values/heap.js';
import { shortened } from '../values/phrases.js';
import { isNumeric } from '../values/value.js';
import type { Column, Value, ValueType } from '../values/value.js';
import type { Chunk, Clock, RejectedRow } from './chunk.js';
import type { RowShape } from './definition.js';
import { EventTime } from './event-time.js';
import { Spelling } from './spelling.js';
import type { Original } from './original.js';

const FEWEST_ROWS = 8;
/** About what they take on the heap. Most texts are shared between rows. */
const [CELL_BYTES, REJECTED_BYTES] = [12, 500];
const NO_NUMBERS: Float64Array = new Float64Array(0);

/** A column, and what it has been given so far. A decoder's inner loop may write to its arrays. */
export class VectorBuilder {
  readonly name: string;
  readonly type: ValueType;
  readonly isTime: boolean;
  /** Whether a row must have a value here. */
  readonly required: boolean;
  /** Whether its values are in `numbers`, where NaN stands for the one in `values`. */
  readonly holdsNumbers: boolean;
  numbers = NO_NUMBERS;
  /** Beside `numbers`, it is made only when a value comes that they cannot hold. */
  values: Value[] | undefined;
  /** Whether a row that is given no value here is empty here. */
  hasGaps = false;

  constructor({ name, type }: Column, { source }: RowShape) {
    this.name = name;
    this.type = type;
    this.isTime = name === source.time;
    this.required = this.isTime || (source.key?.includes(name) ?? false);
    this.holdsNumbers = isNumeric(type) || type === 'timestamp';
  }

  set(row: number, value: Value): void {
    if (this.holdsNumbers) {
      const number = typeof value === 'number' ? value : NaN;
      this.numbers[row] = number;
      if (!Number.isNaN(number)) return;
    }
    (this.values ??= newValues(this.numbers.length))[row] = value;
  }

  /** Makes room for `capacity` rows, and keeps the first `size`. */
  resize(size: number, capacity: number): void {
    if (this.holdsNumbers) this.numbers = resized(this.numbers, size, capacity);
    if (this.holdsNumbers && this.hasGaps) this.numbers.fill(NaN, size);
    if (size > 0) this.values = this.values?.concat(newValues(capacity - size));
    else this.values = this.holdsNumbers && !this.hasGaps ? undefined : newValues(capacity);
  }

  vector(size: number): Vector {
    const { numbers, values } = this;
    if (values === undefined) return numbers.subarray(0, size);
    values.length = size;
    if (!this.holdsNumbers) return values;
    let allNumbers = true;
    for (let row = 0; row < size; row++) {
      if (!Number.isNaN(numbers[row])) values[row] = numbers[row];
      else if (typeof values[row] !== 'number') allNumbers = false;
    }
    // The only value that was no number may have gone with a rejected row.
    return allNumbers ? numbers.subarray(0, size) : values;
  }
}

function resized(numbers: Float64Array, size: number, capacity: number): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(capacity);
  if (size > 0) larger.set(numbers.subarray(0, size));
  return larger;
}

function withMargin(rows: number): number {
  return FEWEST_ROWS + rows + (rows >> 5);
}

type Fault = Omit<RejectedRow, 'file' | 'line'>;

/** A row is begun, given a value in each column at `row`, and then ended or rejected. */
export class ChunkBuilder {
  readonly columns: readonly VectorBuilder[];
  readonly eventTime: EventTime;
  readonly spelling: Spelling;
  /** The place of the row that is being built. */
  row = 0;
  /** Its event time, which stays that of the row before until it is set. */
  time = 0;
  /** Of each row. Once a row is begun, these and the columns' arrays have the same room. */
  times = NO_NUMBERS;
  lines = NO_NUMBERS;
  /** A row has just been rejected, and its decoder is to call `keepText`. */
  lacksText = false;
  readonly #keepsText: boolean;
  readonly #file: string | undefined;
  readonly #clock: Clock | undefined;
  readonly #references: readonly (string | undefined)[];
  /** Of one row, besides its numbers. */
  readonly #heapBytes: number;
  #rejected: RejectedRow[] = [];
  #fault: Fault | undefined;
  #capacity = 0;
  #expectedRows = FEWEST_ROWS;

  constructor(shape: RowShape, file: string | undefined, clock?: Clock) {
    this.columns = shape.source.columns.map((column) => new VectorBuilder(column, shape));
    const time = this.columns.find((column) => column.isTime);
    this.eventTime = new EventTime(time?.type ?? 'timestamp', shape);
    this.spelling = new Spelling(shape.dialect);
    this.#file = file;
    this.#heapBytes = CELL_BYTES * this.columns.filter(({ holdsNumbers }) => !holdsNumbers).length;
    this.#keepsText = shape.keepsText ?? false;
    this.#references = shape.source.columns.map(({ reference }) => reference);
    this.#clock = time ? undefined : clock;
  }

  /** Whether the row that is being built will be rejected. */
  get atFault(): boolean {
    return this.#fault !== undefined;
  }

  /** A guess, by which room is made when it is next needed. */
  expectMore(rows: number): void {
    this.#expectedRows = withMargin(this.row + rows);
  }

  /** From now on a row needs only its time, and may be given its other values until the chunk is taken. */
  allowGaps(): void {
    for (const column of this.columns) column.hasGaps = !column.isTime;
  }

  beginRow(): void {
    this.#fault = undefined;
    this.lacksText = false;
    if (this.row === this.#capacity) this.#grow();
  }

  set(column: VectorBuilder, value: Value): void {
    if (value !== null || !column.required) column.set(this.row, value);
    else {
      const message = `the row has no value in its ${column.isTime ? 'time' : 'key'} column ${column.name}`;
      this.#fault ??= { column: column.name, message };
    }
  }

  /** Sets the event time, which was read from `text`. */
  setTime(column: VectorBuilder, ticks: number, text: string): void {
    this.time = ticks;
    if (Number.isNaN(ticks)) this.badValue(column, text, 'is out of range for an event time');
  }

  illTyped(column: VectorBuilder, text: string): void {
    const problem = this.spelling.problemWith(column.type, text);
    if (problem) return this.badValue(column, text, problem);
    const why = column.type === 'geometry' ? geometryProblem(text) : undefined;
    this.badValue(
      column,
      text,
      `is not ${column.type === 'integer' ? 'an' : 'a'} ${column.type}${why ? `: ${why}` : ''}`,
    );
  }

  badValue(column: VectorBuilder, text: string, problem: string): void {
    const value = shortened(text);
    const message = `${JSON.stringify(value)} in column ${column.name} ${problem}`;
    this.#fault ??= { column: column.name, value, message };
  }

  endRow(line: number): void {
    if (this.#fault !== undefined) {
      this.#reject(line, this.#fault);
      return;
    }
    this.times[this.row] = this.time;
    this.lines[this.row++] = line;
  }

  /** For a fault of the row as a whole. */
  rejectRow(line: number, problem: string, text?: string): void {
    if (text === undefined) this.#reject(line, { message: `the row ${problem}` });
    else this.#reject(line, { value: shortened(text), message: `the row ${problem}: ${shortened(text)}` });
  }

  rejectLine(line: number, position: number, message: string): void {
    this.#reject(line, { position, message });
  }

  /** Of the row that has just been rejected, if that is wanted. */
  keepText(text: string | undefined, how?: Omit<Original, 'text'>): void {
    const last = this.lacksText ? this.#rejected.pop() : undefined;
    if (last) this.#rejected.push(text === undefined ? last : { ...last, original: { ...how, text } });
    this.lacksText = false;
  }

  /** The rows since the last call. */
  take(): Chunk {
    const size = this.row;
    const times = this.times.subarray(0, size);
    if (this.#clock && size > 0) times.fill(this.#clock());
    const vectors = this.columns.map((column, place) => {
      const [vector, reference] = [size > 0 ? column.vector(size) : NO_NUMBERS, this.#references[place]];
      return reference ? Array.from(vector, (value) => value && inReference(value as string, reference)) : vector;
    });
    const lines = this.lines.subarray(0, size);
    const chunk = { rows: { size, vectors, times }, file: this.#file, lines, rejected: this.#rejected };
    const notes = size + this.#rejected.length > 0 ? this.spelling.notes.take() : undefined;
    this.#expectedRows = withMargin(size);
    this.#rejected = [];
    this.#capacity = 0;
    this.row = 0;
    return notes ? { ...chunk, notes } : chunk;
  }

  #reject(line: number, fault: Fault): void {
    checkHeap('the rows that are rejected', this.#rejected.length * REJECTED_BYTES);
    this.#rejected.push(this.#file === undefined ? { line, ...fault } : { file: this.#file, line, ...fault });
    this.lacksText = this.#keepsText;
  }

  #grow(): void {
    checkHeap('these rows', 2 * this.row * this.#heapBytes);
    this.#capacity = Math.max(this.#expectedRows, 2 * this.row);
    this.times = resized(this.times, this.row, this.#capacity);
    this.lines = resized(this.lines, this.row, this.#capacity);
    for (const column of this.columns) column.resize(this.row, this.#capacity);
  }
}
