// How a source's text is written, where that is not RFC 4180 in UTF-8 with XSD's numbers and times.

import type { ValueType } from '../values/value.js';
import { isNumeric } from '../values/value.js';

export const ENCODINGS = ['utf-8', 'windows-1252', 'utf-16le', 'utf-16be'] as const;
export const DECIMAL_MARKS = ['.', ','] as const;
export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;

export type Encoding = (typeof ENCODINGS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What a project declares. The rest is found out from each input. */
export interface Dialect {
  readonly separator?: string;
  readonly encoding?: Encoding;
  /** The lines before the header, or before the first row if there is none. */
  readonly skip?: number;
  /** With one, the other mark may group thousands. */
  readonly decimal?: DecimalMark;
  readonly dates?: DateOrder;
  /** The only markers of a missing value. */
  readonly nulls?: readonly string[];
  /** The column with the time of day, where the time column has just the date. */
  readonly clock?: string;
}

/** How the cells of an input were found to be cut. */
export interface Cutting {
  readonly separator: string;
  /** The project declares another separator, so it speaks of other input than this. */
  readonly isForeign?: boolean;
}

/** Tabs are written everywhere, so it takes a date such as 31.01.2024 to put the point of 1.234 in doubt. */
export function mayBeContinental(declared: Dialect, { separator }: Cutting): boolean {
  return separator !== ',' && separator !== ';' && declared.separator === undefined && declared.decimal === undefined;
}

/** Semicolons are what spreadsheets write where the comma is the decimal mark, and there 1.234 is a whole number. */
export function holdingFor(
  declared: Dialect,
  { separator, isForeign }: Cutting,
): { dialect: Dialect; doubtsPoints: boolean } {
  if (!isForeign) return { dialect: declared, doubtsPoints: separator === ';' && declared.separator === undefined };
  const dialect = { ...declared, separator: undefined, decimal: undefined };
  return { dialect, doubtsPoints: separator === ';' || declared.decimal === ',' };
}

const ENCODING_NAMES: readonly (readonly [RegExp, Encoding])[] = [
  [/^(utf-?8|us-ascii)$/i, 'utf-8'],
  [/^(windows-1252|latin-?1|iso-8859-1|cp1252)$/i, 'windows-1252'],
  [/^utf-?16(le)?$/i, 'utf-16le'],
  [/^utf-?16be$/i, 'utf-16be'],
];

export function encodingNamed(name: string): Encoding | undefined {
  return ENCODING_NAMES.find(([pattern]) => pattern.test(name))?.[1];
}

function numeral(point: string, group: string): RegExp {
  const whole = String.raw`[1-9]\d{0,2}(?<mark>[${group}'’ \u00A0\u202F])\d{3}(?:\k<mark>\d{3})*|\d*`;
  return new RegExp(String.raw`^([+\-−]?)(${whole})(?:[${point}](?<fraction>\d+))?(?<power>[eE][+-]?\d+)?$`);
}

export const NUMERALS = { '.': numeral('.', ','), ',': numeral(',', '.') };

/** In XSD's spelling. Undefined if it is no number with that mark. */
export function plainNumber(text: string, decimal: DecimalMark): string | undefined {
  const match = NUMERALS[decimal].exec(text.trim());
  if (!match) return undefined;
  const { fraction, power = '' } = match.groups as Partial<Record<string, string>>;
  if (match[2] === '' && fraction === undefined) return undefined;
  return match[1].replace('−', '-') + match[2].replace(/\D/g, '') + (fraction ? `.${fraction}` : '') + power;
}

/** How the names of the months begin, in English, German and French. */
const MONTHS = 'jan|jän feb|fév mar|mär|mrz apr|avr may|mai jun|juin jul|juil aug|aoû sep oct|okt nov dec|dez|déc'
  .split(' ')
  .map((names) => new RegExp(`^(${names})`, 'i'));
const PART = String.raw`(\d{1,4}|\p{L}{3,9})`;
const DATE = new RegExp(String.raw`^${PART}(?:[./-] ?| )${PART}(?:[./,-] ?| )(\d{1,4})(?:(?:T|,? +)(.+))?$`, 'u');
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const COMPACT_DATE = /^(\d{4})(\d\d)(\d\d)(?:[T_]?(\d\d)(\d\d)?(\d\d)?(Z)?|[T ](.+))?$/;
const CLOCK = /^(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?\s?(?:([ap])\.?m\.?|Uhr)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
/** As POSIX has it, a year of two digits is from 1969 to 2068. */
const FIRST_SHORT_YEAR = 69;

/** As `hh:mm`, with the seconds and the offset if it has them. */
export function plainClock(text: string): string | undefined {
  const match: readonly (string | undefined)[] | null = CLOCK.exec(text.trim());
  if (!match) return undefined;
  const [, written = '', minute = '', seconds = '', half, offset = ''] = match;
  if (half && Number(written) > 12) return undefined;
  const hour = half ? (Number(written) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : written;
  return `${String(hour).padStart(2, '0')}:${minute}${seconds}${/^[a-z]/i.test(offset) ? 'Z' : offset}`;
}

function dateParts(text: string, order: DateOrder): readonly (string | undefined)[] | undefined {
  const compact: readonly (string | undefined)[] | null = order === 'ymd' ? COMPACT_DATE.exec(text) : null;
  if (compact) {
    const [, year, month, day, hour, minute = '00', second = '00', zone = '', clock] = compact;
    return [year, month, day, hour ? `${hour}:${minute}:${second}${zone}` : clock];
  }
  const match = DATE.exec(text);
  if (!match) return undefined;
  const [, first, second, third, clock] = match;
  if (order === 'ymd' || /^\d{4}$/.test(first)) return [first, second, third, clock];
  const isDayFirst = /^\d/.test(first) && (order === 'dmy' || /^\D/.test(second));
  return isDayFirst ? [third, second, first, clock] : [third, first, second, clock];
}

/** In ISO 8601, which may yet name a day that there is not. Undefined if it has not the form of a date. */
export function plainTime(text: string, order: DateOrder): string | undefined {
  const [year = '', month = '', day = '', clock] = dateParts(text.trim().replace(WEEKDAY, ''), order) ?? [];
  const monthNumber = /^\d\d?$/.test(month) ? Number(month) : MONTHS.findIndex((name) => name.test(month)) + 1;
  if (!/^(\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day) || monthNumber === 0) return undefined;
  const century = year.length === 4 ? '' : Number(year) < FIRST_SHORT_YEAR ? '20' : '19';
  const date = `${century}${year}-${String(monthNumber).padStart(2, '0')}-${day.padStart(2, '0')}`;
  if (clock === undefined) return date;
  const time = plainClock(clock);
  return time && `${date}T${time}`;
}

/** The text of a time that is in two columns. A date alone must not pass for its midnight. */
export function withClock(date: string, clock: string): string {
  if (clock.trim() !== '') return `${date.trim()} ${plainClock(clock) ?? clock}`;
  return date === '' || date.includes(':') ? date : `${date} with no time of day`;
}

/** What `parseValue` is to read for a value of this type. Undefined if the dialect rules it out. */
export function respell(type: ValueType, text: string, { decimal, dates }: Dialect): string | undefined {
  if (decimal && isNumeric(type)) return plainNumber(text, decimal) ?? (/\d/.test(text) ? undefined : text);
  if (dates && (type === 'timestamp' || type === 'date')) return plainTime(text, dates) ?? text;
  return text;
}
