// Timestamps by PostgreSQL's patterns, such as 'DD/MM/YYYY HH24:MI:SS', in UTC and in English.

import { dateOfDays, daysOfDate, SECONDS_PER_DAY } from './calendar.js';
import { addIntegers, floorDivide, floorRemainder, multiplyIntegers } from './integer.js';
import { MICROS_PER_SECOND } from './time.js';
import type { Integer } from './value.js';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const LONGEST_NAME = 9;

type Part =
  | 'year'
  | 'month'
  | 'day'
  | 'dayOfYear'
  | 'weekday'
  | 'hour'
  | 'hour12'
  | 'half'
  | 'minute'
  | 'second'
  | 'micros'
  | 'zoneHours'
  | 'zoneMinutes';

interface Field {
  readonly part: Part;
  /** Of a number. */
  readonly digits?: number;
  /** For the values from `first` on. */
  readonly names?: readonly string[];
  readonly first?: number;
}

const short = (names: readonly string[]): string[] => names.map((name) => name.slice(0, 3));

const FIELDS: Readonly<Record<string, Field>> = {
  YYYY: { part: 'year', digits: 4 },
  YY: { part: 'year', digits: 2 },
  MONTH: { part: 'month', names: MONTHS, first: 1 },
  MON: { part: 'month', names: short(MONTHS), first: 1 },
  MM: { part: 'month', digits: 2 },
  DDD: { part: 'dayOfYear', digits: 3 },
  DD: { part: 'day', digits: 2 },
  DAY: { part: 'weekday', names: WEEKDAYS },
  DY: { part: 'weekday', names: short(WEEKDAYS) },
  HH24: { part: 'hour', digits: 2 },
  HH12: { part: 'hour12', digits: 2 },
  HH: { part: 'hour12', digits: 2 },
  AM: { part: 'half', names: ['AM', 'PM'] },
  PM: { part: 'half', names: ['AM', 'PM'] },
  MI: { part: 'minute', digits: 2 },
  SS: { part: 'second', digits: 2 },
  MS: { part: 'micros', digits: 3 },
  US: { part: 'micros', digits: 6 },
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((digits) => [`FF${digits}`, { part: 'micros', digits }])),
  TZH: { part: 'zoneHours', digits: 2 },
  TZM: { part: 'zoneMinutes', digits: 2 },
};

/** PostgreSQL's other fields, which must not pass for plain text. */
const OTHERS = String.raw`SSSSS?|Y,YYY|YYY(?!Y)|(?:IYY?Y?|IDDD|ID|IW|WW|CC|RM|TZ(?![HM])|OF|FX|TM|TH|BC|AD|[AP]\.M\.)`;
const PIECE = new RegExp(
  String.raw`"((?:[^"\\]|\\.)*)"?|(${OTHERS})|(FM)?(${Object.keys(FIELDS).join('|')})|([YIDWQJ])|.`,
  'gis',
);

interface Use {
  readonly field: Field;
  readonly written: string;
  /** FM leaves out the padding. */
  readonly isPadded: boolean;
}

/** The fields and fixed texts of a pattern, or else the field that is not supported. */
type Compiled = readonly (Use | string)[] | string;

let last: { pattern: string; pieces: Compiled } = { pattern: '', pieces: [] };

function compile(pattern: string): Compiled {
  const pieces: (Use | string)[] = [];
  for (const match of pattern.matchAll(PIECE)) {
    const [quoted, other, tight, written, letter] = match.slice(1) as (string | undefined)[];
    if (other ?? letter) return match[0];
    pieces.push(
      written
        ? { field: FIELDS[written.toUpperCase()], written, isPadded: !tight }
        : (quoted?.replace(/\\(.)/gs, '$1') ?? match[0]),
    );
  }
  return pieces;
}

function piecesOf(pattern: string): Compiled {
  if (pattern !== last.pattern) last = { pattern, pieces: compile(pattern) };
  return last.pieces;
}

/** What the pattern has that is not supported, as a phrase. */
export function patternFault(pattern: string): string | undefined {
  const pieces = piecesOf(pattern);
  return typeof pieces === 'string' ? `the field ${pieces}` : undefined;
}

function partsOf(micros: Integer): Record<Part, number> {
  const seconds = Number(floorDivide(micros, MICROS_PER_SECOND));
  const [days, clock] = [Math.floor(seconds / SECONDS_PER_DAY), floorRemainder(seconds, SECONDS_PER_DAY)];
  const [date, hour] = [dateOfDays(days), Math.floor(clock / 3600)];
  return {
    ...date,
    dayOfYear: days - daysOfDate(date.year, 1, 1) + 1,
    weekday: floorRemainder(days + 4, 7),
    hour,
    hour12: hour % 12 || 12,
    half: Number(hour >= 12),
    minute: Math.floor(clock / 60) % 60,
    second: clock % 60,
    micros: floorRemainder(micros, MICROS_PER_SECOND),
    zoneHours: 0,
    zoneMinutes: 0,
  };
}

function spell({ field: { part, digits = 0, names, first = 0 }, written, isPadded }: Use, value: number): string {
  if (names) {
    const name = names[value - first].padEnd(isPadded && names[0].length > 3 ? LONGEST_NAME : 0);
    return written === written.toUpperCase()
      ? name.toUpperCase()
      : written === written.toLowerCase()
        ? name.toLowerCase()
        : name;
  }
  if (part === 'micros') return String(value).padStart(6, '0').slice(0, digits);
  return (part === 'zoneHours' ? '+' : '') + String(value % 10 ** digits).padStart(isPadded ? digits : 0, '0');
}

export function formatByPattern(micros: Integer, pattern: string): string | null {
  const pieces = piecesOf(pattern);
  if (typeof pieces === 'string') return null;
  const parts = partsOf(micros);
  return pieces.map((piece) => (typeof piece === 'string' ? piece : spell(piece, parts[piece.field.part]))).join('');
}

/** The length of the field's text at the start of `rest`, and its value. */
function read({ part, digits = 0, names, first = 0 }: Field, rest: string): [number, number] | undefined {
  if (names) {
    const place = names.findIndex((name) => rest.slice(0, name.length).toLowerCase() === name.toLowerCase());
    return place < 0 ? undefined : [names[place].length, place + first];
  }
  const sign = part === 'zoneHours' && /^[+-]/.test(rest) ? 1 : 0;
  const [numeral] = /^\d*/.exec(rest.slice(sign, sign + digits)) as RegExpExecArray;
  if (numeral === '') return undefined;
  const value = Number(part === 'micros' ? numeral.padEnd(6, '0') : numeral);
  if (part === 'year' && digits === 2) return [numeral.length, value + (value < 70 ? 2000 : 1900)];
  return [sign + numeral.length, rest[0] === '-' ? -value : value];
}

function timestampOf(parts: Partial<Record<Part, number>>): Integer | null {
  const { year = 0, month = 1, day = 1, dayOfYear, hour12, half = 0, minute = 0, second = 0, micros = 0 } = parts;
  const { hour = ((hour12 ?? 0) % 12) + 12 * half, zoneHours = 0, zoneMinutes = 0 } = parts;
  const days = dayOfYear === undefined ? daysOfDate(year, month, day) : daysOfDate(year, 1, 1) + dayOfYear - 1;
  const isClock = hour < 24 && minute < 60 && second < 60 && (hour12 === undefined || (hour12 >= 1 && hour12 <= 12));
  if (!isClock || Math.abs(zoneHours) > 15 || zoneMinutes > 59 || dateOfDays(days).year !== year) return null;
  // Negative zero keeps the sign of -00:30.
  const offset = zoneHours * 3600 + (1 / zoneHours < 0 ? -60 : 60) * zoneMinutes;
  const seconds = days * SECONDS_PER_DAY + hour * 3600 + minute * 60 + second - offset;
  return addIntegers(multiplyIntegers(seconds, MICROS_PER_SECOND), micros);
}

/** A separator in the pattern takes any one in the text, or none. Null unless the text has every field, and no more. */
export function parseByPattern(text: string, pattern: string): Integer | null {
  const pieces = piecesOf(pattern);
  if (typeof pieces === 'string') return null;
  const parts: Partial<Record<Part, number>> = {};
  let rest = text;
  for (const [i, piece] of pieces.entries()) {
    if (typeof piece !== 'string') {
      rest = rest.trimStart();
      const found = read(piece.field, rest);
      if (!found) return null;
      rest = rest.slice(found[0]);
      parts[piece.field.part] = found[1];
    } else if (/[\p{L}\d]/u.test(piece) || piece.length !== 1) {
      rest = rest.slice(piece.length);
    } else {
      const next = pieces.at(i + 1);
      const isSign = typeof next === 'object' && next.field.part === 'zoneHours' && /^[+-]\d/.test(rest);
      if (!isSign) rest = rest.replace(piece === ' ' ? /^[^\p{L}\d]/u : /^\s*[^\p{L}\d]/u, '');
    }
  }
  return rest.trim() === '' ? timestampOf(parts) : null;
}
