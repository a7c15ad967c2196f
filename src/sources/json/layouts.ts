// Reads lines of NDJSON straight from their bytes, where they are laid out as an earlier line was.
//
// A layout is the text of a line with its values cut out. A line with the same text around simple values has the same
// keys, so it needs no parsing. Any other line, and any with a fault, is left to the parser, which has the last word.

import { isJsonObject } from '../../languages/json.js';
import { isNumeric } from '../../values/value.js';
import type { ChunkBuilder, VectorBuilder } from '../chunk-builder.js';
import { CsvColumn } from '../csv/column.js';
import type { RowShape } from '../definition.js';
import { keysOf, type Keys } from './keys.js';
import { pathReader } from './path.js';
import { LF, QUOTE } from '../pending-bytes.js';

export const NO_MATCH = -1;

const [SPACE, MINUS, POINT, ZERO, BACKSLASH] = Buffer.from(' -.0\\');
const [NULL, TRUE, FALSE] = ['null', 'true', 'false'].map((word) => Buffer.from(word));
/** A key with its colon, or a value that is no object or array. */
const KEY_OR_VALUE = /"(?:[^"\\]|\\.)*"(\s*:)?|[-\w.+]+/g;
const LONGEST_LINE = 16 * 1024;
const MOST_LAYOUTS = 4;
/** Where lines keep differing, only one in so many is learnt from. */
const LEARNING_INTERVAL = 64;

interface Layout {
  /** The text before each value, and after the last with the line end. */
  readonly gaps: readonly Uint8Array[];
  /** For each value. Undefined for one that is not read. */
  readonly cells: readonly (CsvColumn | undefined)[];
  readonly absent: readonly VectorBuilder[];
}

function endOfWord(word: Uint8Array, bytes: Buffer, from: number): number {
  for (let at = 0; at < word.length; at++) if (bytes[from + at] !== word[at]) return NO_MATCH;
  return from + word.length;
}

function endOfDigits(bytes: Buffer, from: number): number {
  let at = from;
  while ((bytes[at] - ZERO) >>> 0 < 10) at++;
  return at === from ? NO_MATCH : at;
}

/** Not of one with an exponent, which then fails to match the gap that follows. */
function endOfNumber(bytes: Buffer, from: number): number {
  const start = bytes[from] === MINUS ? from + 1 : from;
  const point = bytes[start] === ZERO ? start + 1 : endOfDigits(bytes, start);
  return point !== NO_MATCH && bytes[point] === POINT ? endOfDigits(bytes, point + 1) : point;
}

/** The place of the closing quote of a string with no escapes. */
function endOfText(bytes: Buffer, from: number): number {
  let at = from;
  for (let byte = bytes[at]; byte !== QUOTE; byte = bytes[++at])
    if (byte < SPACE || byte === BACKSLASH) return NO_MATCH;
  return at;
}

/** JSON's -0 is 0, unlike that of CSV. */
function isNegativeZero(bytes: Buffer, from: number, to: number): boolean {
  if (bytes[from] !== MINUS) return false;
  for (let at = from + 1; at < to; at++) if (bytes[at] > ZERO) return false;
  return true;
}

export class JsonLayouts {
  readonly #chunk: ChunkBuilder;
  readonly #shape: RowShape;
  #cells: readonly CsvColumn[] | undefined;
  #layouts: readonly Layout[] = [];
  #keys: Keys | undefined;
  #misses = 0;

  constructor(chunk: ChunkBuilder, shape: RowShape) {
    this.#chunk = chunk;
    this.#shape = { ...shape, nulls: [] };
  }

  /** Takes a line of valid UTF-8 as a row and gives the start of the next, or gives NO_MATCH. */
  read(bytes: Buffer, from: number, line: number): number {
    for (const layout of this.#layouts) {
      const next = this.#readAs(layout, bytes, from);
      if (next === NO_MATCH) continue;
      this.#chunk.endRow(line);
      if (this.#chunk.lacksText) this.#chunk.keepText(bytes.toString('utf8', from, next).trim());
      return next;
    }
    return NO_MATCH;
  }

  /** `text` is a line of valid JSON that `read` did not take, without its LF. */
  learn(text: string): void {
    const due = this.#misses < MOST_LAYOUTS || this.#misses % LEARNING_INTERVAL === 0;
    this.#misses++;
    const layout = due && text.length <= LONGEST_LINE ? this.#layoutOf(text) : undefined;
    if (layout) this.#layouts = [layout, ...this.#layouts].slice(0, MOST_LAYOUTS);
  }

  /** With each value replaced by its place, the line read as a row tells the place of each column. */
  #layoutOf(text: string): Layout | undefined {
    const gaps: Buffer[] = [];
    let from = 0;
    const numbered = text.replace(KEY_OR_VALUE, (token: string, colon: string | undefined, at: number) => {
      if (colon !== undefined) return token;
      gaps.push(Buffer.from(text.slice(from, at)));
      from = at + token.length;
      return String(gaps.length - 1);
    });
    const written: unknown = JSON.parse(numbered.trim());
    if (!isJsonObject(written)) return undefined;
    const chunk = this.#chunk;
    const row = (this.#keys ??= keysOf(chunk)).matched(written);
    const cells = gaps.map((): CsvColumn | undefined => undefined);
    const absent: VectorBuilder[] = [];
    for (const cell of (this.#cells ??= chunk.columns.map((column) => new CsvColumn(chunk, column, this.#shape, LF)))) {
      const place = pathReader(cell.column.name)(row);
      if (place === undefined) absent.push(cell.column);
      else if (typeof place === 'number') cells[place] = cell;
      else return undefined;
    }
    return { gaps: [...gaps, Buffer.from(`${text.slice(from)}\n`)], cells, absent };
  }

  #readAs({ gaps, cells, absent }: Layout, bytes: Buffer, from: number): number {
    const chunk = this.#chunk;
    chunk.beginRow();
    let at = endOfWord(gaps[0], bytes, from);
    for (let i = 0; i < cells.length && at !== NO_MATCH; i++) {
      at = this.#readValue(cells[i], bytes, at);
      if (at !== NO_MATCH) at = endOfWord(gaps[i + 1], bytes, at);
    }
    for (let i = 0; i < absent.length; i++) chunk.set(absent[i], null);
    return chunk.atFault ? NO_MATCH : at;
  }

  /** Gives the place after it. */
  #readValue(cell: CsvColumn | undefined, bytes: Buffer, from: number): number {
    const first = bytes[from];
    if (first === QUOTE) {
      const to = endOfText(bytes, from + 1);
      // An empty cell of CSV would be a missing value.
      if (to === NO_MATCH || (to === from + 1 && cell && cell.column.type !== 'string')) return NO_MATCH;
      cell?.readQuoted(bytes, from + 1, to);
      return to + 1;
    }
    if (first === NULL[0]) {
      if (cell) this.#chunk.set(cell.column, null);
      return endOfWord(NULL, bytes, from);
    }
    const word = first === TRUE[0] ? TRUE : first === FALSE[0] ? FALSE : undefined;
    const to = word ? endOfWord(word, bytes, from) : endOfNumber(bytes, from);
    if (to === NO_MATCH || !cell) return to;
    if (!word && (!isNumeric(cell.column.type) || isNegativeZero(bytes, from, to))) return NO_MATCH;
    cell.readBetween(bytes, from, to);
    return to;
  }
}
