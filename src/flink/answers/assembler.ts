// Puts a job's records together, in whatever order they come, and gives each instant when it and all before it are whole.

import type { Batch } from '../../values/batch.js';
import { batchOf } from '../../values/batch.js';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import type { Column, Value } from '../../values/value.js';
import { readCell } from '../cells.js';

/** A file and a line, a partition and an offset, or a table. */
export interface Origin {
  readonly name: string;
  readonly unit?: 'line' | 'offset';
}

interface Placed {
  readonly instant: number;
  readonly origin: Origin;
  readonly at: number;
}

export interface Row extends Placed {
  readonly cells: readonly (string | null)[];
}

export interface Mark extends Placed {
  readonly size: number;
  /** -Infinity in the job's first. */
  readonly previous: number;
}

export type SinkRecord = Row | Mark;

/** A marked instant. No other lies between it and the one before. It has no rows if it is after the last wanted. */
export interface Complete {
  readonly instant: number;
  readonly isFirst: boolean;
  readonly rows: Batch;
}

/** The instants in `after < t <= last`. */
export interface Wanted {
  readonly after: number;
  readonly last: number;
  readonly cells: readonly Column[];
}

interface Pending {
  /** The first record that came. */
  readonly witness: Placed;
  readonly rows: Value[][];
  mark?: Mark;
  weight: number;
}

/** About the bytes of a record in memory, and of each cell besides its text. */
const RECORD_WEIGHT = 64;
const CELL_WEIGHT = 24;
const HINT = 'Only its job may write there, and nothing may be removed. Deploy the query again for new answers.';

export function faultAt({ origin, at }: Omit<Placed, 'instant'>, message: string): OntideError {
  const location: Location | undefined =
    origin.unit === 'line' ? { file: origin.name, line: at, column: 1 } : undefined;
  const place = location ? '' : `${origin.name}${origin.unit ? `, offset ${at}` : ''}: `;
  return new OntideError('invalid', place + message, location, HINT);
}

/** Undefined unless it is a safe integer in plain digits. */
export function wholeNumber(text: unknown): number | undefined {
  const number = typeof text === 'string' && /^-?\d+$/.test(text) ? Number(text) : text;
  return Number.isSafeInteger(number) ? (number as number) : undefined;
}

/** From its fields as a sink has them: the instant, the size and the previous instant. */
export function markOf(fields: readonly unknown[], origin: Origin, at: number): Mark {
  const [instant, size] = [wholeNumber(fields[0]), wholeNumber(fields[1])];
  const previous = fields[2] === null ? -Infinity : wholeNumber(fields[2]);
  const isWhole = fields.length === 3 && instant !== undefined && size !== undefined && previous !== undefined;
  if (!isWhole || size < 0 || previous >= instant) throw faultAt({ origin, at }, 'a mark of the answers is damaged');
  return { instant, size, previous, origin, at };
}

export function rowOf(written: unknown, cells: Row['cells'], origin: Origin, at: number): Row {
  const instant = wholeNumber(written);
  if (instant === undefined) throw faultAt({ origin, at }, 'a row of the answers has no instant');
  return { instant, cells, origin, at };
}

export class Assembler {
  /** Every instant up to this one has been given, or is not wanted. */
  done: number;
  /** About how many bytes it holds. */
  weight = 0;
  readonly #wanted: Wanted;
  readonly #pending = new Map<number, Pending>();
  #least = Infinity;
  #lastMarked = -Infinity;

  constructor(wanted: Wanted) {
    this.#wanted = wanted;
    this.done = wanted.after;
  }

  /** Each record may come only once. */
  add(record: SinkRecord): void {
    const { instant } = record;
    const { after, last } = this.#wanted;
    const isRow = 'cells' in record;
    if (instant <= after || (isRow ? instant > last : record.previous >= last)) return;
    if (instant <= this.done) throw faultAt(record, `instant ${instant} of the answers has a record too many`);
    let pending = this.#pending.get(instant);
    if (!pending) {
      this.#pending.set(instant, (pending = { witness: record, rows: [], weight: 0 }));
      this.#least = Math.min(this.#least, instant);
    }
    let weight = RECORD_WEIGHT;
    if (isRow) {
      pending.rows.push(this.#valuesOf(record));
      for (const cell of record.cells) weight += CELL_WEIGHT + (cell?.length ?? 0);
    } else {
      if (pending.mark) throw faultAt(record, `instant ${instant} of the answers has two marks`);
      this.#lastMarked = Math.max(this.#lastMarked, instant);
      pending.mark = instant > last ? { ...record, size: 0 } : record;
    }
    if (pending.rows.length > (pending.mark?.size ?? Infinity)) {
      throw faultAt(record, `instant ${instant} of the answers has more rows than its mark says`);
    }
    pending.weight += weight;
    this.weight += weight;
  }

  /** Nothing may be added while this is being read. */
  *complete(): Generator<Complete> {
    if (!this.#isNext(this.#pending.get(this.#least))) return;
    for (const instant of this.#instants()) {
      const pending = this.#pending.get((this.#least = instant));
      if (!this.#isNext(pending)) return;
      const { mark, rows, weight } = pending;
      if (mark.previous < this.done && this.done > this.#wanted.after) {
        throw faultAt(mark, `the mark of instant ${instant} does not follow that of ${this.done}`);
      }
      this.#pending.delete(instant);
      this.weight -= weight;
      this.done = instant;
      yield { instant, isFirst: mark.previous === -Infinity, rows: batchOf(rows, this.#wanted.cells.length) };
    }
    this.#least = Infinity;
  }

  /** Forgets its latest instants, but never all, until it weighs no more than this. Gives the last that it keeps. */
  shed(weight: number): number {
    const instants = this.#instants();
    while (this.weight > weight && instants.length > 1) {
      const instant = instants.pop() as number;
      this.weight -= (this.#pending.get(instant) as Pending).weight;
      this.#pending.delete(instant);
    }
    return instants[instants.length - 1];
  }

  /** Whether a mark has come, which shows that the job has written all that the next instant needs. */
  get isOwed(): boolean {
    return this.#lastMarked > this.done;
  }

  /** What the next instant lacks. Undefined if nothing is held. */
  lack(): OntideError | undefined {
    const pending = this.#pending.get(this.#least);
    if (!pending) return undefined;
    const { mark, rows, witness } = pending;
    if (!mark) return faultAt(witness, `the mark of instant ${witness.instant} is missing from the answers`);
    if (mark.previous > this.done)
      return faultAt(mark, `the mark of instant ${mark.previous} is missing from the answers`);
    return faultAt(mark, `instant ${mark.instant} of the answers has only ${rows.length} of its ${mark.size} rows`);
  }

  #instants(): number[] {
    return [...this.#pending.keys()].sort((a, b) => a - b);
  }

  #isNext(pending: Pending | undefined): pending is Pending & { mark: Mark } {
    return (
      pending?.mark !== undefined && pending.mark.previous <= this.done && pending.rows.length === pending.mark.size
    );
  }

  #valuesOf(row: Row): Value[] {
    const { cells } = this.#wanted;
    if (row.cells.length !== cells.length) {
      throw faultAt(row, `a row of the answers has ${row.cells.length} cells, and should have ${cells.length}`);
    }
    return cells.map(({ name, type }, i) => {
      const value = readCell(type, row.cells[i]);
      if (value === undefined) throw faultAt(row, `${name} is no ${type} in a row of the answers`);
      return value;
    });
  }
}
