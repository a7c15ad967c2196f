// Reads dates and timestamps from the text of cells. Flink's own functions would round, take days that there are not,
// and go by the cluster's zones, so the parts are read as numbers.

import type { DateOrder } from '../../sources/dialect.js';
import { SECONDS_PER_DAY } from '../../values/calendar.js';
import type { Zone } from '../../values/time.js';
import { matches, plus } from './ddl.js';
import type { Parsed } from './numbers.js';

/** What a column's times may have. What none has needs no SQL. */
export interface TimeSpelling {
  /** For times such as `31.1.2024 9:05`. Absent for ISO 8601. */
  readonly order?: DateOrder;
  /** Some end before their seconds. */
  readonly isShort: boolean;
  readonly hasFraction: boolean;
  /** Such as `+02:00`. */
  readonly hasOffset: boolean;
  /** The seconds east of UTC of those that state no zone. Absent if all state one. */
  readonly local?: LocalOffsets;
}

/** Each offset but the first holds from a wall-clock time on, in seconds. */
export interface LocalOffsets {
  readonly changes: readonly number[];
  readonly offsets: readonly number[];
}

/** A count of units, whose fraction is given in so many parts of one, rounded down. */
export interface Count {
  readonly whole: string;
  readonly fraction?: (parts: number) => string;
}

const ISO_DATE = String.raw`\d{4}-\d\d-\d\d`;
const ISO_CLOCK = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?|24:00(?::00(?:[.,](?:0{9}\d*|0+))?)?`;
const ISO_OFFSET = String.raw`[Zz]|[+-](?:(?:0\d|1[0-7])(?::?[0-5]\d)?|18(?::?00)?)`;
const LOCAL_CLOCK = String.raw`(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?`;
/** No zone changes its offset twice in this many seconds. */
const STEADY = 3 * SECONDS_PER_DAY;

/** The text that the SQL reads, whether or not the calendar has its day. Java and JavaScript read it alike. */
export function timePattern(type: 'date' | 'timestamp', order?: DateOrder): string {
  const local = order === 'ymd' ? String.raw`\d{4}[./-]\d\d?[./-]\d\d?` : String.raw`\d\d?[./-]\d\d?[./-]\d{4}`;
  if (type === 'date') return order ? local : ISO_DATE;
  return order
    ? `${local}(?:(?:T|,? +)${LOCAL_CLOCK})?`
    : `${ISO_DATE}(?:[Tt ](?:${ISO_CLOCK})(?: ?(?:${ISO_OFFSET}))?)?`;
}

/** From and to a number of seconds since the epoch. */
export function offsetsIn(zone: Zone, from: number, to: number): LocalOffsets {
  const offsetAt = (local: number): number => local - zone.toUtc(local);
  const changes: number[] = [];
  const offsets = [offsetAt(from - STEADY)];
  for (let start = from - STEADY; start < to + STEADY; start += STEADY) {
    let [low, high] = [start, start + STEADY];
    if (offsetAt(high) === offsets.at(-1)) continue;
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (offsetAt(middle) === offsets.at(-1)) low = middle;
      else high = middle;
    }
    changes.push(high);
    offsets.push(offsetAt(high));
  }
  return { changes, offsets };
}

export function isFixed({ name }: Zone): boolean {
  return /^(UTC$|[+-])/.test(name);
}

/** For times in ISO 8601 that nobody has seen. It lacks `local` for a zone whose offset changes. */
export function anySpelling(zone: Zone): TimeSpelling {
  const local = isFixed(zone) ? offsetsIn(zone, 0, 0) : undefined;
  return { isShort: true, hasFraction: true, hasOffset: true, local };
}

function numberIn(text: string, place: number): string {
  return String.raw`SPLIT_INDEX(REGEXP_REPLACE(${text}, '\D+', ' '), ' ', ${place})`;
}

/** Null for a day that there is not. */
function dateOf(text: string, order: DateOrder | undefined): string {
  if (!order) return `TRY_CAST(SUBSTR(${text}, 1, 10) AS DATE)`;
  return `TRY_CAST(${[...'ymd'].map((part) => numberIn(text, order.indexOf(part))).join(" || '-' || ")} AS DATE)`;
}

function isTime(type: 'date' | 'timestamp', text: string, order: DateOrder | undefined): string {
  return `${matches(text, timePattern(type, order))} AND ${dateOf(text, order)} IS NOT NULL`;
}

export function parseDate(text: string, order: DateOrder | undefined): Parsed {
  return { value: order ? `CAST(${dateOf(text, order)} AS STRING)` : text, isValid: isTime('date', text, order) };
}

function wallClock(text: string, { order, isShort }: TimeSpelling): string {
  const parts = [' * 3600', ' * 60', ''].map((factor, i) => {
    const digits = order ? numberIn(text, 3 + i) : `SUBSTR(${text}, ${12 + 3 * i}, 2)`;
    const number = `TRY_CAST(${digits} AS INT)${factor}`;
    if (!isShort) return number;
    const isThere = order ? `${digits} IS NOT NULL` : `SUBSTR(${text}, ${i < 2 ? 14 : 17}, 1) = ':'`;
    return `CASE WHEN ${isThere} THEN ${number} ELSE 0 END`;
  });
  const days = `CAST(TIMESTAMPDIFF(DAY, DATE '1970-01-01', ${dateOf(text, order)}) AS BIGINT)`;
  return [`${days} * ${SECONDS_PER_DAY}`, ...parts].join('\n  + ');
}

function localOffset(wall: string, { changes, offsets }: LocalOffsets): string {
  if (changes.length === 0) return String(offsets[0]);
  // A comparison with each change would repeat the reading of the time. Doubled, no time ties with a change.
  const own = `(${wall}) * 2 + 1`;
  const sorted = `ARRAY_SORT(ARRAY[${own}, ${changes.map((change) => 2 * change).join(', ')}])`;
  return `ARRAY[${offsets.join(', ')}][ARRAY_POSITION(${sorted}, ${own})]`;
}

function offsetOf(text: string, wall: string, { hasOffset, local, order }: TimeSpelling): string {
  const usual = local ? localOffset(wall, local) : '0';
  const cases = usual === '0' || order ? [] : [`WHEN REGEXP(${text}, '[Zz]$') THEN 0`];
  if (hasOffset) {
    const digits = String.raw`RPAD(REPLACE(REGEXP_EXTRACT(${text}, '.{16}([+-][\d:]+)$', 1), ':', ''), 5, '0')`;
    const number = `TRY_CAST(${digits} AS INT)`;
    cases.push(`WHEN REGEXP(${text}, '.{16}[+-]') THEN ${number} / 100 * 3600 + MOD(${number}, 100) * 60`);
  }
  return cases.length === 0 ? usual : `CASE ${cases.join(' ')} ELSE ${usual} END`;
}

/** In seconds since the epoch. The parts of one must divide 10^9. */
export function parseSeconds(text: string, spelling: TimeSpelling): Count & Pick<Parsed, 'isValid'> {
  const wall = wallClock(text, spelling);
  const offset = offsetOf(text, wall, spelling);
  const whole = /^-?\d+$/.test(offset) ? plus(wall, -Number(offset)) : `${wall}\n  - ${offset}`;
  const isValid = isTime('timestamp', text, spelling.order);
  if (!spelling.hasFraction) return { whole: `(${whole})`, isValid };
  const nanos = String.raw`TRY_CAST(RPAD(REGEXP_EXTRACT(${text}, '(?::\d\d[.,]|$)(\d*)', 1), 9, '0') AS BIGINT)`;
  return { whole: `(${whole})`, isValid, fraction: (parts) => `${nanos} / ${1e9 / parts}` };
}
