// The proleptic Gregorian calendar, with a year zero as in XSD 1.1. Days count from 1970-01-01.

import { readDigits } from './digits.js';

export const SECONDS_PER_DAY = 86_400;
export const MEAN_DAYS_PER_MONTH = 30.436875;

/** The calendar repeats every era of 400 years. Years start in March here, which puts the leap day last. */
const DAYS_PER_ERA = 146_097;
const EPOCH_FROM_ERA_ZERO = 719_468;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => String(value).padStart(2, '0'));
const DASH = 45;

export const DATE_LENGTH = 'YYYY-MM-DD'.length;

export interface CalendarDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export function daysInMonth(year: number, month: number): number {
  const leapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return leapDay ? 29 : MONTH_LENGTHS[month - 1];
}

function daysBeforeYear(yearOfEra: number): number {
  return yearOfEra * 365 + (yearOfEra >> 2) - Math.floor(yearOfEra / 100);
}

function daysBeforeMonth(monthFromMarch: number): number {
  return Math.floor((153 * monthFromMarch + 2) / 5);
}

/** NaN for a date that the calendar does not have. */
export function daysOfDate(year: number, month: number, day: number): number {
  if (!(month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month))) return NaN;
  const marchYear = month <= 2 ? year - 1 : year;
  const era = Math.floor(marchYear / 400);
  const dayOfEra = daysBeforeYear(marchYear - era * 400) + daysBeforeMonth((month + 9) % 12) + day - 1;
  return era * DAYS_PER_ERA + dayOfEra - EPOCH_FROM_ERA_ZERO;
}

export function dateOfDays(days: number): CalendarDate {
  const era = Math.floor((days + EPOCH_FROM_ERA_ZERO) / DAYS_PER_ERA);
  const dayOfEra = days + EPOCH_FROM_ERA_ZERO - era * DAYS_PER_ERA;
  const leapDays = Math.floor(dayOfEra / 1460) - Math.floor(dayOfEra / 36_524) + Math.floor(dayOfEra / 146_096);
  const yearOfEra = Math.floor((dayOfEra - leapDays) / 365);
  const dayOfYear = dayOfEra - daysBeforeYear(yearOfEra);
  const monthFromMarch = Math.floor((5 * dayOfYear + 2) / 153);
  const month = ((monthFromMarch + 2) % 12) + 1;
  const year = era * 400 + yearOfEra + (month <= 2 ? 1 : 0);
  return { year, month, day: dayOfYear - daysBeforeMonth(monthFromMarch) + 1 };
}

/** The day so many months after a date. One that the new month lacks becomes its last. */
export function monthsLater({ year, month, day }: CalendarDate, months: number): number {
  const count = year * 12 + month - 1 + months;
  const [toYear, toMonth] = [Math.floor(count / 12), (((count % 12) + 12) % 12) + 1];
  return daysOfDate(toYear, toMonth, Math.min(day, daysInMonth(toYear, toMonth)));
}

/** The day of the `YYYY-MM-DD` that starts the text, or NaN. */
export function readDate(text: string): number {
  if (text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return NaN;
  return daysOfDate(readDigits(text, 0, 4), readDigits(text, 5, 2), readDigits(text, 8, 2));
}

// Rows come in time order, so most fall on the same day as the one before.
let lastDays = NaN;
let lastDate = '';

export function formatDate(days: number): string {
  if (days !== lastDays) {
    const { year, month, day } = dateOfDays(days);
    lastDate = `${year < 0 ? '-' : ''}${String(Math.abs(year)).padStart(4, '0')}-${TWO_DIGITS[month]}-${TWO_DIGITS[day]}`;
    lastDays = days;
  }
  return lastDate;
}

/** `hh:mm:ss`. */
export function formatClock(secondOfDay: number): string {
  const minutes = Math.floor(secondOfDay / 60);
  return `${TWO_DIGITS[Math.floor(minutes / 60)]}:${TWO_DIGITS[minutes % 60]}:${TWO_DIGITS[secondOfDay % 60]}`;
}

/** `Z` or `+hh:mm`, of an offset in seconds. */
export function formatOffset(offset: number): string {
  return offset === 0 ? 'Z' : (offset < 0 ? '-' : '+') + formatClock(Math.abs(offset)).slice(0, 5);
}
