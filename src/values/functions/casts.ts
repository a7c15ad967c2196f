// XPath's casts, each named by the IRI of its datatype. A string is cast by its text, other literals by value.

import { decimalToInteger, integerToDecimal, parseDecimal } from '../decimal.js';
import { parseDouble } from '../double.js';
import type { DurationKind } from '../duration.js';
import { DURATION_KINDS, durationOf, durationTerm, formatXsdDuration, parseXsdDuration } from '../duration.js';
import { parseInteger, toInteger } from '../integer.js';
import { booleanOf, parseBoolean } from '../lexical.js';
import type { Moment, MomentKind } from '../moment.js';
import { formatMoment, momentOf, momentTerm, newMoment, parseMoment } from '../moment.js';
import type { Numeric, Rank } from '../numeric.js';
import {
  DECIMAL,
  DOUBLE,
  FLOAT,
  INTEGER,
  INTEGER_RANGES,
  numberToDecimal,
  numericOf,
  numericTerm,
  rankOf,
} from '../numeric.js';
import type { Term } from '../term.js';
import { kindOf, literal, textOf } from '../term.js';
import type { Decimal, Integer } from '../value.js';
import { XSD } from '../vocabulary.js';
import { isNonZero } from './comparison.js';
import type { Overload } from './overload.js';
import { isSimple } from './strings.js';
import type { FunctionTable } from './table.js';
import { identity, partial, total } from './table.js';
import { TYPED_TO_STRING } from './terms.js';

const WHITESPACE = ' \t\r\n';

/** Without XML's white space at its ends. `trim` would take more kinds. */
function trimmed(text: string): string {
  let from = 0;
  let to = text.length;
  while (from < to && WHITESPACE.includes(text[from])) from++;
  while (from < to && WHITESPACE.includes(text[to - 1])) to--;
  return text.slice(from, to);
}

/** A cast that takes strings, numbers and booleans. */
function scalarCast<T>(
  parse: (text: string) => T | undefined,
  fromNumber: (value: Numeric, rank: Rank) => T | null,
): (term: Term) => T | null {
  return (term) => {
    if (isSimple(term)) return parse(trimmed(textOf(term))) ?? null;
    const rank = rankOf(term);
    if (rank) {
      const value = numericOf(term, rank);
      return value === undefined ? null : fromNumber(value, rank);
    }
    const truth = booleanOf(term);
    return truth === undefined ? null : fromNumber(Number(truth), INTEGER);
  };
}

function numberToInteger(value: Numeric, rank: Rank): Integer | null {
  if (rank === INTEGER) return value as Integer;
  if (rank === DECIMAL) return decimalToInteger(value as Decimal);
  const whole = Math.trunc(value as number) + 0;
  return Number.isSafeInteger(whole) ? whole : Number.isFinite(whole) ? toInteger(BigInt(whole)) : null;
}

function numberToDouble(value: Numeric): number {
  return Number(value) + 0;
}

const castToInteger = scalarCast(parseInteger, numberToInteger);
const castToDouble = scalarCast(parseDouble, numberToDouble);

function castToFloat(term: Term): Term | null {
  const value = castToDouble(term);
  return value === null ? null : numericTerm(value, FLOAT);
}

function derivedIntegerCast(name: string, least: Integer, greatest: Integer): Overload {
  return partial(['term'], 'term', (term) => {
    const value = castToInteger(term);
    return value === null || value < least || value > greatest ? null : literal(String(value), XSD + name);
  });
}

/** A literal whose value is known gives its canonical form. */
function castToString(term: Term): string | null {
  if (kindOf(term) === 'blank') return null;
  const rank = rankOf(term);
  const number = rank && numericOf(term, rank);
  if (rank && number !== undefined) return textOf(numericTerm(number, rank));
  const moment = momentOf(term);
  if (moment) return formatMoment(moment);
  const duration = durationOf(term);
  return duration ? formatXsdDuration(duration) : String(booleanOf(term) ?? textOf(term));
}

/** A dateTime casts to either of its halves, and a date to its midnight. */
function convertMoment(moment: Moment | undefined, kind: MomentKind): Moment | undefined {
  if (!moment || moment.kind === kind) return moment;
  const allowed = moment.kind === 'dateTime' || (moment.kind === 'date' && kind === 'dateTime');
  return allowed ? newMoment(kind, moment.local, moment.fraction, moment.offset) : undefined;
}

function momentCast(kind: MomentKind): Overload {
  return partial(['term'], 'term', (term) => {
    const moment = isSimple(term) ? parseMoment(trimmed(textOf(term)), kind) : convertMoment(momentOf(term), kind);
    return moment ? momentTerm(moment) : null;
  });
}

function durationCast(kind: DurationKind): Overload {
  return partial(['term'], 'term', (term) => {
    const duration = isSimple(term) ? parseXsdDuration(trimmed(textOf(term)), kind) : durationOf(term);
    if (!duration) return null;
    const months = kind === 'dayTimeDuration' ? 0 : duration.months;
    return durationTerm({ kind, months, seconds: kind === 'yearMonthDuration' ? 0 : duration.seconds });
  });
}

export const CASTS: FunctionTable = {
  [`${XSD}string`]: [...TYPED_TO_STRING, partial(['term'], 'string', castToString)],
  [`${XSD}boolean`]: [identity('boolean'), partial(['term'], 'boolean', scalarCast(parseBoolean, isNonZero))],
  [`${XSD}integer`]: [
    identity('integer'),
    total(['decimal'], 'integer', decimalToInteger),
    partial(['double'], 'integer', (value) => numberToInteger(value, DOUBLE)),
    partial(['string'], 'integer', (text) => parseInteger(trimmed(text)) ?? null),
    partial(['term'], 'integer', castToInteger),
  ],
  [`${XSD}decimal`]: [
    identity('decimal'),
    total(['integer'], 'decimal', integerToDecimal),
    partial(['double'], 'decimal', (value) => numberToDecimal(value, DOUBLE)),
    partial(['string'], 'decimal', (text) => parseDecimal(trimmed(text)) ?? null),
    partial(['term'], 'decimal', scalarCast(parseDecimal, numberToDecimal)),
  ],
  [`${XSD}double`]: [
    identity('double'),
    total(['integer'], 'double', numberToDouble, (value) => `Number(${value})`),
    total(['decimal'], 'double', numberToDouble),
    partial(['string'], 'double', (text) => parseDouble(trimmed(text)) ?? null),
    partial(['term'], 'double', castToDouble),
  ],
  [`${XSD}float`]: [partial(['term'], 'term', castToFloat)],
  [`${XSD}dateTime`]: [identity('timestamp'), momentCast('dateTime')],
  [`${XSD}date`]: [identity('date'), momentCast('date')],
  [`${XSD}time`]: [momentCast('time')],
  ...Object.fromEntries(DURATION_KINDS.map((kind) => [XSD + kind, [durationCast(kind)]])),
  ...Object.fromEntries([...INTEGER_RANGES].map(([name, range]) => [XSD + name, [derivedIntegerCast(name, ...range)]])),
};
