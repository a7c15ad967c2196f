// Counts what kinds of value an undeclared column holds, and infers its type from the counts.

import type { Numeral } from '../languages/json.js';
import { parseValue } from '../values/lexical.js';
import type { ColumnType } from '../values/value.js';
import { isGeoJsonGeometry } from './json/features.js';
import type { Spelling } from './spelling.js';

export const Kind = {
  missing: 0,
  integer: 1,
  double: 2,
  /** NaN and the infinities, which are also words. */
  notFinite: 3,
  boolean: 4,
  timestamp: 5,
  date: 6,
  /** Digits that a number would spell otherwise, such as 007 and +49. */
  identifier: 7,
  /** Other text with a digit in it, such as the house number 6B. */
  code: 8,
  text: 9,
  /** A GeoJSON geometry's object. */
  geometry: 10,
  /** Such as NA, which is missing among numbers and a word among words. */
  marker: 11,
  /** Digits in threes with spaces between, as thousands are written, and telephone numbers too. */
  spaced: 12,
} as const;

export type Kind = (typeof Kind)[keyof typeof Kind];

/** The share of a column's values that must be of one type for the rest to count as strays. */
const NEARLY_ALL = 0.9;
/** Among numbers, codes are more often meant than words are, so fewer of them count as strays. */
const STRAY_CODES = 0.01;
const MANY_CODES = 10;

/** Versions and part numbers look like dates with short years. */
const LIKE_DATE = /\d{4}|\d:\d|\p{L}{3}/u;

function kindOfText(written: string, spelling: Spelling): Kind {
  if (spelling.isMissing(written)) return Kind.marker;
  const mayBeDate = /\d/.test(written) && (spelling.declared.dates !== undefined || LIKE_DATE.test(written));
  const isDigits = !spelling.declared.dates && /^\d+$/.test(written);
  const text = (mayBeDate && !isDigits ? spelling.time(written.trim()) : undefined) ?? written;
  if (parseValue('date', text) !== undefined) return Kind.date;
  if (parseValue('timestamp', text) !== undefined) return Kind.timestamp;
  // A spreadsheet's error stands in place of a number, and is no code.
  return /\d/.test(text) && text !== '#DIV/0!' ? Kind.code : Kind.text;
}

/** Of a number in XSD's spelling. Undefined for any other text. */
export function kindOfNumeral(text: string): Kind | undefined {
  if (/^(\+\d+|-?0\d+(\.\d+)?)$/.test(text)) return Kind.identifier;
  if (/^-?\d+$/.test(text)) return Kind.integer;
  const number = parseValue('double', text);
  if (number === undefined) return undefined;
  // Digits such as 12e4567 are more likely a hexadecimal id than an overflow.
  return Number.isFinite(number) ? Kind.double : /\d/.test(text) ? Kind.code : Kind.notFinite;
}

export function kindOfCell(written: string, spelling: Spelling): Kind {
  const trimmed = written.trim();
  if (/^(true|false)$/i.test(spelling.boolean(trimmed))) return Kind.boolean;
  const kind = kindOfNumeral(spelling.number(trimmed) ?? '') ?? kindOfText(written, spelling);
  return kind === Kind.integer && !spelling.declared.decimal && trimmed.includes(' ') ? Kind.spaced : kind;
}

/** Of a value that is no array, and no object but a geometry. */
export function kindOfJson(value: unknown, spelling: Spelling): Kind {
  if (value === null) return Kind.missing;
  if (typeof value === 'string') return kindOfText(value, spelling);
  if (typeof value === 'boolean') return Kind.boolean;
  if (isGeoJsonGeometry(value)) return Kind.geometry;
  return /^-?\d+$/.test((value as number | Numeral).toString()) ? Kind.integer : Kind.double;
}

export type Role = 'time' | 'key' | 'other';

export class ColumnTally {
  readonly #counts = new Float64Array(Object.keys(Kind).length);
  /** Whether its values come from JSON, where a string is a string by the writer's choice. */
  fromJson = false;

  add(kind: Kind): void {
    this.#counts[kind]++;
  }

  /** How many values are not missing. */
  get size(): number {
    return this.#counts.reduce((sum, count) => sum + count) - this.#counts[Kind.missing] - this.#counts[Kind.marker];
  }

  get numbers(): number {
    const finite = this.#counts[Kind.integer] + this.#counts[Kind.double];
    return finite > 0 ? finite + this.#counts[Kind.notFinite] + this.#counts[Kind.spaced] : 0;
  }

  /** Whether most values are numbers, and nothing suggests that they are meant as ids or codes. */
  get looksNumeric(): boolean {
    return this.numbers > this.size / 2 && this.#counts[Kind.identifier] === 0 && this.#counts[Kind.code] < MANY_CODES;
  }

  /** Undefined for a column with no values. */
  infer(role: Role): ColumnType | undefined {
    const { size, numbers } = this;
    const counts = this.#counts;
    if (size === 0) return counts[Kind.marker] > 0 && role !== 'time' ? 'string' : undefined;
    const numeric = counts[Kind.integer] + (numbers > 0 ? counts[Kind.spaced] : 0) === numbers ? 'integer' : 'double';
    const times = counts[Kind.timestamp] + counts[Kind.date];
    if (role === 'time') {
      // It cannot be a string, so the commoner kind decides.
      if (numbers + counts[Kind.identifier] > times) return numeric;
      return counts[Kind.date] > 0 && counts[Kind.timestamp] === 0 ? 'date' : 'timestamp';
    }
    if (counts[Kind.geometry] > 0) return 'geometry';
    if (counts[Kind.identifier] > 0) return 'string';
    const enough = role === 'key' ? size + counts[Kind.marker] : size * NEARLY_ALL;
    if (numbers >= enough && counts[Kind.code] <= Math.max(1, size * STRAY_CODES)) return numeric;
    if (counts[Kind.boolean] >= enough) return 'boolean';
    if (times >= Math.max(this.fromJson ? size : 0, enough)) return counts[Kind.timestamp] > 0 ? 'timestamp' : 'date';
    return 'string';
  }
}
