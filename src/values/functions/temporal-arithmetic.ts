// XPath's arithmetic on dates, times and durations. Each function gives null for operands that it is not defined on.

import { addDecimals, compareDecimals, integerToDecimal, multiplyDecimals, roundDecimal } from '../decimal.js';
import type { Duration, DurationKind } from '../duration.js';
import { durationOf, durationTerm, negateDuration } from '../duration.js';
import { subtractIntegers } from '../integer.js';
import type { Moment } from '../moment.js';
import { addToMoment, momentOf, momentTerm, subtractMoments } from '../moment.js';
import { DECIMAL, numberToDecimal, numericOf, numericTerm, rankOf } from '../numeric.js';
import type { Term } from '../term.js';
import { MICROS_PER_SECOND } from '../time.js';
import type { Decimal, Integer } from '../value.js';
import { decimalProduct, decimalQuotient } from './products.js';

function durationResult(kind: DurationKind, months: Decimal | null, seconds: Decimal | null): Term | null {
  if (months === null || seconds === null) return null;
  const whole = Number(roundDecimal(months));
  if (!Number.isSafeInteger(whole) || whole * compareDecimals(seconds, 0) < 0) return null;
  return durationTerm({ kind, months: whole, seconds });
}

function shift(moment: Moment | undefined, duration: Duration): Term | null {
  if (!moment || (moment.kind === 'time' && duration.kind === 'yearMonthDuration')) return null;
  const shifted = addToMoment(moment, duration);
  return shifted ? momentTerm(shifted) : null;
}

function addDuration(term: Term, duration: Duration): Term | null {
  const other = durationOf(term);
  if (!other) return shift(momentOf(term), duration);
  const kind = other.kind === duration.kind ? other.kind : 'duration';
  return durationResult(kind, other.months + duration.months, addDecimals(other.seconds, duration.seconds));
}

export function addTemporal(a: Term, b: Term): Term | null {
  const right = durationOf(b);
  if (right) return addDuration(a, right);
  const left = durationOf(a);
  return left ? addDuration(b, left) : null;
}

export function subtractTemporal(a: Term, b: Term): Term | null {
  const duration = durationOf(b);
  if (duration) return addDuration(a, negateDuration(duration));
  const end = momentOf(a);
  const start = momentOf(b);
  return end && end.kind === start?.kind ? durationTerm(subtractMoments(end, start)) : null;
}

export function subtractTimestamps(end: Integer, start: Integer): Term {
  const seconds = multiplyDecimals(integerToDecimal(subtractIntegers(end, start)), 1 / MICROS_PER_SECOND);
  return durationTerm({ kind: 'dayTimeDuration', months: 0, seconds });
}

function factorOf(term: Term): Decimal | null {
  const rank = rankOf(term);
  const value = rank && numericOf(term, rank);
  return rank && value !== undefined ? numberToDecimal(value, rank) : null;
}

function scale(durationArg: Term, factorArg: Term, apply: (a: Decimal, b: Decimal) => Decimal | null): Term | null {
  const duration = durationOf(durationArg);
  const factor = factorOf(factorArg);
  if (!duration || factor === null) return null;
  return durationResult(duration.kind, apply(duration.months, factor), apply(duration.seconds, factor));
}

export function multiplyTemporal(a: Term, b: Term): Term | null {
  return rankOf(a) ? scale(b, a, decimalProduct) : scale(a, b, decimalProduct);
}

function ratio(a: Duration, b: Duration): Decimal | null {
  if (a.months === 0 && b.months === 0) return decimalQuotient(a.seconds, b.seconds);
  return a.seconds === 0 && b.seconds === 0 ? decimalQuotient(a.months, b.months) : null;
}

export function divideTemporal(a: Term, b: Term): Term | null {
  if (rankOf(b)) return scale(a, b, decimalQuotient);
  const dividend = durationOf(a);
  const divisor = durationOf(b);
  const quotient = dividend && divisor ? ratio(dividend, divisor) : null;
  return quotient === null ? null : numericTerm(quotient, DECIMAL);
}
