// Learns how files spell their dates and times, so that the SQL reads those spellings and need allow for no others.

import type { InputFile, RowShape } from '../../sources/definition.js';
import { respell, withClock, type DateOrder } from '../../sources/dialect.js';
import { decodeFiles } from '../../sources/table.js';
import type { Location, OntideError } from '../../values/errors.js';
import { parseValue } from '../../values/lexical.js';
import { MICROS_PER_SECOND, parseTimestamp } from '../../values/time.js';
import type { Column } from '../../values/value.js';
import { lineOf, refusal } from './refusal.js';
import { isFixed, offsetsIn, timePattern, type TimeSpelling } from './timestamps.js';

const MOST_YEARS = 100;
const SECONDS_PER_YEAR = 31_557_600;
/** A numeral whose tick the first 18 places of a DECIMAL may not tell. */
const TOO_FINE = /^\s*[-−].*[.,]\d{19}|[.,]\d{10,}[eE]|[eE]-0*[1-9]\d|\d[eE]-0*9/;

class TimeTally {
  readonly column: Column;
  problem: OntideError | undefined;
  readonly #shape: RowShape;
  readonly #type: 'date' | 'timestamp' | undefined;
  /** Those that fit every time so far. */
  #forms: { readonly order?: DateOrder; readonly pattern: RegExp }[];
  readonly #has = { isShort: false, hasFraction: false, hasOffset: false };
  /** Of the times that state no zone, in seconds. */
  #least = Infinity;
  #greatest = -Infinity;
  #farthest: Location | undefined;

  constructor(shape: RowShape, column: Column) {
    const { source, dialect: { dates, clock } = {} } = shape;
    const type = column.type === 'date' || column.type === 'timestamp' ? column.type : undefined;
    const order = dates ?? (column.name === source.time && clock !== undefined ? 'ymd' : undefined);
    this.column = column;
    this.#shape = shape;
    this.#type = type;
    this.#forms = (order ? [undefined, order] : [undefined]).map((each) => ({
      order: each,
      pattern: new RegExp(`^(?:${timePattern(type ?? 'date', each)})$`),
    }));
  }

  /** `text` is what the SQL has of the cell, and `meant` what our readers make of it. */
  add(text: string, meant: string, place: () => Location | undefined): void {
    const { dialect = {}, zone } = this.#shape;
    const what = (): string => `the time ${JSON.stringify(text)} in column ${this.column.name}`;
    if (!this.#type) {
      if (TOO_FINE.test(text))
        this.problem ??= refusal(what(), place(), 'Write it with fewer digits, and no exponent.');
      return;
    }
    const plain = respell(this.#type, meant, dialect) ?? meant;
    if (parseValue(this.#type, plain, zone) === undefined) return;
    if (!this.#forms.every(({ pattern }) => pattern.test(text))) {
      this.#forms = this.#forms.filter(({ pattern }) => pattern.test(text));
      const hint =
        "Write all of a column's times in ISO 8601, or all in digits with a year of four, as 31.1.2024 9:05.";
      if (this.#forms.length === 0) this.problem ??= refusal(what(), place(), hint);
    }
    const has = this.#has;
    const last = plain.at(-1);
    const hasOffset = plain.includes('+', 16) || plain.includes('-', 16);
    has.isShort ||= plain[16] !== ':';
    has.hasFraction ||= plain[19] === '.' || plain[19] === ',';
    has.hasOffset ||= hasOffset;
    if (hasOffset || last === 'Z' || last === 'z') return;
    const seconds = Math.floor(Number(parseTimestamp(plain)) / MICROS_PER_SECOND);
    this.#least = Math.min(this.#least, seconds);
    this.#greatest = Math.max(this.#greatest, seconds);
    if (this.#greatest - this.#least > MOST_YEARS * SECONDS_PER_YEAR) this.#farthest ??= place();
  }

  finish(): TimeSpelling {
    const { zone } = this.#shape;
    if (this.#farthest && !isFixed(zone)) {
      const what = `a column of local times over more than ${MOST_YEARS} years, as ${this.column.name} is,`;
      this.problem ??= refusal(what, this.#farthest, 'Give the times their offsets.');
    }
    const [from, to] = isFixed(zone) || this.#farthest ? [0, 0] : [this.#least, this.#greatest];
    const local = this.#least < Infinity ? offsetsIn(zone, from, to) : undefined;
    return { ...this.#has, order: this.#forms.at(0)?.order, local };
  }
}

/** It reads the files only if a column needs it. */
export async function surveyTimes(
  shape: RowShape,
  files: readonly InputFile[],
): Promise<{ spellings: Map<string, TimeSpelling>; refusals: Map<string, OntideError> }> {
  const { source, dialect: { clock } = {} } = shape;
  const isTimed = ({ name, type }: Column): boolean =>
    type === 'date' || type === 'timestamp' || (name === source.time && type !== 'integer');
  const tallies = source.columns.filter(isTimed).map((column) => new TimeTally(shape, column));
  // Other columns keep their types, which are cheaper to read than text.
  const columns = source.columns.map((column): Column => {
    return isTimed(column) || column.name === clock ? { name: column.name, type: 'string' } : column;
  });
  const texts = { ...shape, source: { ...source, columns, time: undefined, key: undefined } };
  const placeOf = (name?: string): number => columns.findIndex((column) => column.name === name);
  const chunks = decodeFiles({ ...texts, dialect: { ...shape.dialect, clock: undefined } }, files);
  for await (const { rows, lines, file } of tallies.length > 0 ? chunks : []) {
    for (const tally of tallies) {
      const cells = rows.vectors[placeOf(tally.column.name)];
      const clocks = tally.column.name === source.time && clock !== undefined && rows.vectors[placeOf(clock)];
      for (let row = 0; row < rows.size; row++) {
        const cell = cells[row] as string | null;
        if (cell === null || (!clocks && cell === cells[row - 1])) continue;
        const hour = clocks ? ((clocks[row] as string | null) ?? '') : undefined;
        const [text, meant] = hour === undefined ? [cell, cell] : [`${cell} ${hour}`, withClock(cell, hour)];
        tally.add(text, meant, () => lineOf(file, lines[row]));
      }
    }
  }
  return {
    spellings: new Map(tallies.map((tally) => [tally.column.name, tally.finish()])),
    refusals: new Map(tallies.flatMap(({ column, problem }) => (problem ? [[column.name, problem]] : []))),
  };
}
