// The values of xsd:duration and its two subtypes: a number of months and an exact number of seconds.

import { SECONDS_PER_DAY } from './calendar.js';
import { addDecimals, formatDecimal, multiplyDecimals, negateDecimal, parseDecimal } from './decimal.js';
import type { Term } from './term.js';
import { datatypeHead, headOf, literal, textOf } from './term.js';
import type { Decimal } from './value.js';
import { XSD } from './vocabulary.js';

export const DURATION_KINDS = ['duration', 'dayTimeDuration', 'yearMonthDuration'] as const;

export type DurationKind = (typeof DURATION_KINDS)[number];

/** `months` and `seconds` never have opposite signs. */
export interface Duration {
  readonly kind: DurationKind;
  readonly months: number;
  readonly seconds: Decimal;
}

const KINDS_BY_HEAD = new Map(DURATION_KINDS.map((kind) => [datatypeHead(XSD + kind), kind]));
const DURATION = /^(-)?P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;
const SECONDS_PER_FIELD = [SECONDS_PER_DAY, 3600, 60, 1];

export function negateDuration({ kind, months, seconds }: Duration): Duration {
  return { kind, months: 0 - months, seconds: negateDecimal(seconds) };
}

export function parseXsdDuration(text: string, kind: DurationKind): Duration | undefined {
  const match = DURATION.exec(text);
  if (!match) return undefined;
  const [, minus, yearField, monthField, ...dayTimeFields] = match as (string | undefined)[];
  if (kind === 'dayTimeDuration' && (yearField ?? monthField)) return undefined;
  if (kind === 'yearMonthDuration' && dayTimeFields.some(Boolean)) return undefined;

  const months = Number(yearField ?? 0) * 12 + Number(monthField ?? 0);
  if (!Number.isSafeInteger(months)) return undefined;
  const seconds = dayTimeFields
    .map((field, i) => (field ? multiplyDecimals(parseDecimal(field) ?? 0, SECONDS_PER_FIELD[i]) : 0))
    .reduce(addDecimals);
  const duration = { kind, months, seconds };
  return minus ? negateDuration(duration) : duration;
}

function field(count: number | bigint | string, designator: string): string {
  return String(count) === '0' ? '' : `${count}${designator}`;
}

export function formatXsdDuration({ kind, months, seconds }: Duration): string {
  if (months === 0 && seconds === 0) return kind === 'yearMonthDuration' ? 'P0M' : 'PT0S';
  const numeral = formatDecimal(seconds);
  const [digits, fraction] = numeral.replace('-', '').split('.');
  const whole = BigInt(digits);
  const date =
    field(Math.floor(Math.abs(months) / 12), 'Y') +
    field(Math.abs(months) % 12, 'M') +
    field(whole / BigInt(SECONDS_PER_DAY), 'D');
  const time =
    field((whole / 3600n) % 24n, 'H') +
    field((whole / 60n) % 60n, 'M') +
    field(`${whole % 60n}${fraction ? `.${fraction}` : ''}`, 'S');
  return `${months < 0 || numeral.startsWith('-') ? '-' : ''}P${date}${time && `T${time}`}`;
}

/** Undefined unless the term is a well-formed duration. */
export function durationOf(term: Term): Duration | undefined {
  const kind = KINDS_BY_HEAD.get(headOf(term));
  return kind && parseXsdDuration(textOf(term), kind);
}

export function durationTerm(duration: Duration): Term {
  return literal(formatXsdDuration(duration), XSD + duration.kind);
}
