// Event time, in ticks, and timestamps, in microseconds: both count from the Unix epoch.

import { DATE_LENGTH, SECONDS_PER_DAY, formatClock, formatDate, readDate } from './calendar.js';
import { decimalToInteger, formatDecimal, integerToDecimal, multiplyDecimals, parseDecimal } from './decimal.js';
import { POWERS_OF_TEN, readDigits } from './digits.js';
import { formatXsdDuration, parseXsdDuration } from './duration.js';
import { addIntegers, floorDivide, floorRemainder, multiplyIntegers } from './integer.js';
import type { Decimal, Integer } from './value.js';
import type { Zone } from './zone.js';
import { UTC, readOffset } from './zone.js';

export type { Zone } from './zone.js';
export { UTC, parseZone } from './zone.js';

/** The nanoseconds in a tick. */
export type Tick = number;

export const DEFAULT_TICK: Tick = 1000;

export const NANOS_PER_MICRO = 1000;
const NANOS_PER_SECOND = 1e9;
export const NANO_DIGITS = 9;
export const MICROS_PER_SECOND = 1e6;
export const MICROS_PER_DAY = SECONDS_PER_DAY * MICROS_PER_SECOND;

const COLON = 58;

/** The second result of `readSeconds`, kept here so that reading a time allocates nothing. */
let nanosRead = 0;

/** Reads the digits at `from` into `nanosRead`, and gives the place after them. */
function readFraction(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const digit = readDigits(text, at, 1);
    if (Number.isNaN(digit)) break;
    if (at - from < NANO_DIGITS) nanosRead += digit * POWERS_OF_TEN[NANO_DIGITS - 1 - (at - from)];
  }
  return at;
}

/** The whole seconds since the epoch of an ISO 8601 time, or NaN. */
function readSeconds(text: string, zone: Zone): number {
  nanosRead = 0;
  const midnight = readDate(text) * SECONDS_PER_DAY;
  if (Number.isNaN(midnight)) return NaN;
  if (text.length === DATE_LENGTH) return zone.toUtc(midnight);

  const separator = text[DATE_LENGTH];
  if ((separator !== 'T' && separator !== ' ' && separator !== 't') || text.charCodeAt(13) !== COLON) return NaN;
  const minute = readDigits(text, 14, 2);
  let second = 0;
  let at = 16;
  if (at < text.length && text.charCodeAt(at) === COLON) {
    second = readDigits(text, 17, 2);
    at = 19;
    if (at < text.length && (text[at] === '.' || text[at] === ',')) {
      at = readFraction(text, 20);
      if (at === 20) return NaN;
    }
  }
  const clock = readDigits(text, 11, 2) * 3600 + minute * 60 + second;
  const withinDay = clock < SECONDS_PER_DAY || (clock === SECONDS_PER_DAY && nanosRead === 0);
  if (!(withinDay && minute < 60 && second < 60)) return NaN;

  if (at === text.length) return zone.toUtc(midnight + clock);
  return midnight + clock - readOffset(text, text[at] === ' ' ? at + 1 : at);
}

/** Whole units of `unit` nanoseconds, rounded down. */
function parseUnits(text: string, unit: number, zone: Zone): Integer | undefined {
  const seconds = readSeconds(text, zone);
  if (Number.isNaN(seconds)) return undefined;
  const perSecond = NANOS_PER_SECOND / unit;
  if (Number.isInteger(perSecond))
    return addIntegers(multiplyIntegers(seconds, perSecond), Math.floor(nanosRead / unit));
  return floorDivide(addIntegers(multiplyIntegers(seconds, NANOS_PER_SECOND), nanosRead), unit);
}

/**
 * Microseconds, rounded down. Takes a date, or a date and a time with `T` or a space between them, where seconds,
 * fraction and offset are optional. A time with no offset is read in `zone`.
 */
export function parseTimestamp(text: string, zone: Zone = UTC): Integer | undefined {
  return parseUnits(text, NANOS_PER_MICRO, zone);
}

/** As `parseTimestamp`, but in ticks. Undefined too when they are more than a safe integer. */
export function parseTime(text: string, tick: Tick, zone: Zone = UTC): number | undefined {
  const ticks = parseUnits(text, tick, zone);
  return typeof ticks === 'number' ? ticks : undefined;
}

function formatFraction(nanos: number): string {
  let digits = NANO_DIGITS;
  let units = nanos;
  for (; units % 10 === 0; digits--) units /= 10;
  return `.${String(units).padStart(digits, '0')}`;
}

function formatSeconds(seconds: Integer, nanos: number): string {
  const date = formatDate(Number(floorDivide(seconds, SECONDS_PER_DAY)));
  return `${date}T${formatClock(floorRemainder(seconds, SECONDS_PER_DAY))}${nanos === 0 ? '' : formatFraction(nanos)}Z`;
}

/** The canonical xsd:dateTime, in UTC. */
export function formatTimestamp(micros: Integer): string {
  const nanos = floorRemainder(micros, MICROS_PER_SECOND) * NANOS_PER_MICRO;
  return formatSeconds(floorDivide(micros, MICROS_PER_SECOND), nanos);
}

export function formatTime(ticks: number, tick: Tick): string {
  if (tick % NANOS_PER_MICRO === 0) return formatTimestamp(ticksToMicros(ticks, tick));
  const nanos = multiplyIntegers(ticks, tick);
  return formatSeconds(floorDivide(nanos, NANOS_PER_SECOND), floorRemainder(nanos, NANOS_PER_SECOND));
}

/** Rounded down. */
export function ticksToMicros(ticks: number, tick: Tick): Integer {
  if (tick % NANOS_PER_MICRO === 0) return multiplyIntegers(ticks, tick / NANOS_PER_MICRO);
  return floorDivide(multiplyIntegers(ticks, tick), NANOS_PER_MICRO);
}

const UNITS: readonly (readonly [names: RegExp, seconds: number])[] = [
  [/^(ns|nanoseconds?)$/, 1e-9],
  [/^([uµμ]s|microseconds?)$/, 1e-6],
  [/^(ms|msecs?|milliseconds?)$/, 1e-3],
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hours?)$/, 3600],
  [/^(d|days?)$/, SECONDS_PER_DAY],
  [/^(w|weeks?)$/, 7 * SECONDS_PER_DAY],
];

function secondsOfDuration(text: string): Decimal | undefined {
  const match = /^([\d.]+)\s*(\p{L}+)$/u.exec(text) ?? /^P(\d+)(W)$/.exec(text);
  if (!match) return /^P(\d+D)?(T|$)/.test(text) ? parseXsdDuration(text, 'dayTimeDuration')?.seconds : undefined;
  const count = parseDecimal(match[1]);
  // A capital M stands for months as often as for minutes.
  const unit = match[2] === 'M' ? undefined : UNITS.find(([names]) => names.test(match[2].toLowerCase()));
  return count === undefined || !unit ? undefined : multiplyDecimals(count, unit[1]);
}

/** The nanoseconds in `PT1M30S` or `90s`. Undefined for years and months, a negative length or part of a nanosecond. */
export function parseDuration(text: string): bigint | undefined {
  const seconds = secondsOfDuration(text.trim());
  if (seconds === undefined) return undefined;
  const nanos = multiplyDecimals(seconds, NANOS_PER_SECOND);
  return formatDecimal(nanos).includes('.') ? undefined : BigInt(decimalToInteger(nanos));
}

/** In ISO 8601. */
export function formatDuration(ticks: number, tick: Tick): string {
  const seconds = multiplyDecimals(integerToDecimal(multiplyIntegers(ticks, tick)), 1 / NANOS_PER_SECOND);
  return formatXsdDuration({ kind: 'dayTimeDuration', months: 0, seconds });
}
