// Counts what kinds of value the cells of CSV hold, for the columns whose types are to be inferred.

import { parseTimestamp } from '../../values/time.js';
import { CellCache } from '../cell-cache.js';
import { Kind, kindOfCell } from '../column-tally.js';
import type { ColumnTally } from '../column-tally.js';
import type { Spelling } from '../spelling.js';
import { endOfCell } from './splitter.js';
import type { CsvSink } from './splitter.js';
import { UnitLines } from './units.js';
import { MinuteMemo } from '../minute-memo.js';

const MINUS = 0x2d;
const ZERO = 0x30;

function endOfDigits(bytes: Buffer, from: number): number {
  let at = from;
  while ((bytes[at] - ZERO) >>> 0 < 10) at++;
  return at;
}

/** Tells the commonest numbers without decoding them. */
function kindOfPlainNumber(bytes: Buffer, from: number, to: number, mark: number): Kind | undefined {
  const start = bytes[from] === MINUS ? from + 1 : from;
  const point = endOfDigits(bytes, start);
  if (point === start || (bytes[start] === ZERO && point > start + 1)) return undefined;
  if (point === to) return Kind.integer;
  return bytes[point] === mark && point + 1 < to && endOfDigits(bytes, point + 1) === to ? Kind.double : undefined;
}

export class TallySink implements CsvSink {
  rows = 0;
  /** Those with more cells than the header. */
  wideRows = 0;
  /** For each cell of a row. Undefined for one whose type is declared. */
  readonly #tallies: readonly (ColumnTally | undefined)[];
  readonly #delimiter: number;
  readonly #nulls: ReadonlySet<string>;
  readonly #spelling: Spelling;
  readonly #point: number;
  readonly #markersHaveDigits: boolean;
  readonly #cache = new CellCache<Kind>();
  /** Of the row that is being read, which counts only if it is whole. */
  readonly #kinds: Kind[];
  readonly #units = new UnitLines();
  /** Of that row, for as long as it may be one of units. */
  readonly #texts: string[] = [];
  readonly #minutes: readonly MinuteMemo[];

  constructor(
    tallies: readonly (ColumnTally | undefined)[],
    delimiter: number,
    nulls: readonly string[],
    spelling: Spelling,
  ) {
    this.#spelling = spelling;
    this.#point = spelling.point?.charCodeAt(0) ?? -1;
    this.#tallies = tallies;
    this.#delimiter = delimiter;
    this.#nulls = new Set(nulls);
    this.#markersHaveDigits = nulls.some((marker) => /^-?\d/.test(marker));
    this.#kinds = tallies.map(() => Kind.missing);
    this.#minutes = tallies.map(() => new MinuteMemo());
  }

  beginRow(): void {}

  plainCell(index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    this.quotedCell(index, bytes, from, to);
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    if (!this.#units.isOver && index < this.#tallies.length) this.#texts[index] = bytes.toString('utf8', from, to);
    if (this.#tallies[index] === undefined) return;
    let kind = this.#markersHaveDigits ? undefined : kindOfPlainNumber(bytes, from, to, this.#point);
    if (kind === undefined && this.#minutes[index].covers(bytes, from, to)) kind = Kind.timestamp;
    kind ??= this.#cache.get(bytes, from, to);
    if (kind === undefined) {
      const text = bytes.toString('utf8', from, to);
      kind = this.#nulls.has(text) ? Kind.missing : kindOfCell(text, this.#spelling);
      this.#cache.add(bytes, from, to, kind);
      if (kind === Kind.timestamp && !this.#markersHaveDigits)
        this.#minutes[index].remember(text, Number(parseTimestamp(text)));
    }
    this.#kinds[index] = kind;
  }

  endRow(cells: number): void {
    if (cells > this.#tallies.length) this.wideRows++;
    if (cells !== this.#tallies.length || this.#units.includes(this.#texts)) return;
    for (let i = 0; i < cells; i++) this.#tallies[i]?.add(this.#kinds[i]);
    this.rows++;
  }

  brokenRow(): void {}
}
