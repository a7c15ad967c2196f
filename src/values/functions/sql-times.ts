// SQL's functions on dates and timestamps, in UTC. A result outside the years 0 to 9999 is null.

import { dateOfDays, daysOfDate, formatDate, monthsLater, readDate } from '../calendar.js';
import { addIntegers, floorDivide, floorRemainder, multiplyIntegers, subtractIntegers } from '../integer.js';
import { formatTimestamp, MICROS_PER_DAY, MICROS_PER_SECOND, parseTimestamp } from '../time.js';
import { formatByPattern, parseByPattern } from '../time-pattern.js';
import type { Integer } from '../value.js';
import type { FunctionTable } from './table.js';
import { identity, partial, total } from './table.js';

const FIRST_DAY = daysOfDate(0, 1, 1);
const LAST_DAY = daysOfDate(9999, 12, 31);

/** 1970-01-05, from which weeks are counted. */
const MONDAY = 4;

function dayOf(micros: Integer): number {
  return Number(floorDivide(micros, MICROS_PER_DAY));
}

function isInRange(day: number): boolean {
  return day >= FIRST_DAY && day <= LAST_DAY;
}

function checked(micros: Integer): Integer | null {
  return isInRange(dayOf(micros)) ? micros : null;
}

function midnight(day: number): Integer | null {
  return isInRange(day) ? multiplyIntegers(day, MICROS_PER_DAY) : null;
}

function dateText(day: number): string | null {
  return isInRange(day) ? formatDate(day) : null;
}

/** A day that the new month lacks becomes its last. */
function addMonths(micros: Integer, months: Integer): Integer | null {
  const day = midnight(monthsLater(dateOfDays(dayOf(micros)), Number(months)));
  return day === null ? null : addIntegers(day, floorRemainder(micros, MICROS_PER_DAY));
}

function truncateToMonths(micros: Integer, months: Integer): Integer | null {
  const { year, month } = dateOfDays(dayOf(micros));
  return midnight(daysOfDate(year, month - ((month - 1) % Number(months)), 1));
}

function truncateToMicros(micros: Integer, unit: Integer): Integer | null {
  return checked(
    subtractIntegers(micros, floorRemainder(subtractIntegers(micros, MONDAY * MICROS_PER_DAY), Number(unit))),
  );
}

function bin(width: Integer, micros: Integer, origin: Integer): Integer | null {
  if (typeof width !== 'number' || width <= 0) return null;
  return checked(subtractIntegers(micros, floorRemainder(subtractIntegers(micros, origin), width)));
}

function atClock(date: string, hour: Integer, minute: Integer, second: number): Integer | null {
  if (!(hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second <= 60)) return null;
  const micros = Math.round((Number(hour) * 3600 + Number(minute) * 60 + second) * MICROS_PER_SECOND);
  return checked(addIntegers(multiplyIntegers(readDate(date), MICROS_PER_DAY), micros));
}

/** From 1 for Monday to 7 for Sunday. */
function weekday(micros: Integer): number {
  return floorRemainder(dayOf(micros) - MONDAY, 7) + 1;
}

/** ISO 8601: a week belongs to the year of its Thursday. */
function week(micros: Integer): number {
  const thursday = dayOf(micros) - weekday(micros) + 4;
  return Math.floor((thursday - daysOfDate(dateOfDays(thursday).year, 1, 1)) / 7) + 1;
}

export const SQL_TIMES: FunctionTable = {
  to_timestamp: [
    partial(['string'], 'timestamp', (text) => parseTimestamp(text.trim()) ?? null),
    partial(['date'], 'timestamp', (date) => midnight(readDate(date))),
  ],
  to_date: [
    partial(['string'], 'date', (text) =>
      parseTimestamp(text.trim()) === undefined ? null : dateText(readDate(text.trim())),
    ),
    partial(['timestamp'], 'date', (micros) => dateText(dayOf(micros))),
  ],
  make_date: [
    partial(['integer', 'integer', 'integer'], 'date', (year, month, day) =>
      dateText(daysOfDate(Number(year), Number(month), Number(day))),
    ),
  ],
  timestamp_text: [
    total(['timestamp'], 'string', (micros) => formatTimestamp(micros).replace('T', ' ').replace('Z', '')),
  ],
  micros: [total(['timestamp'], 'integer', (micros) => micros)],
  add_micros: [partial(['timestamp', 'integer'], 'timestamp', (micros, more) => checked(addIntegers(micros, more)))],
  add_months: [partial(['timestamp', 'integer'], 'timestamp', addMonths)],
  trunc_micros: [partial(['timestamp', 'integer'], 'timestamp', truncateToMicros)],
  trunc_months: [partial(['timestamp', 'integer'], 'timestamp', truncateToMonths)],
  date_bin: [partial(['integer', 'timestamp', 'timestamp'], 'timestamp', bin)],
  at_clock: [partial(['date', 'integer', 'integer', 'double'], 'timestamp', atClock)],
  parse_timestamp: [partial(['string', 'string'], 'timestamp', parseByPattern)],
  format_timestamp: [partial(['timestamp', 'string'], 'string', formatByPattern)],
  /** Marks a number of microseconds as an interval, while SQL is lowered. */
  interval: [identity('integer')],
  weekday: [total(['timestamp'], 'integer', weekday)],
  week: [total(['timestamp'], 'integer', week)],
};
