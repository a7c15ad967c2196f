// The values of xsd:dateTime, xsd:date and xsd:time. Unlike a timestamp, a moment keeps its offset, or its lack of
// one, and any number of fractional digits.

import {
  monthsLater,
  SECONDS_PER_DAY,
  dateOfDays,
  daysOfDate,
  formatClock,
  formatDate,
  formatOffset,
} from './calendar.js';
import {
  addDecimals,
  compareDecimals,
  floorDecimal,
  formatDecimal,
  parseDecimal,
  subtractDecimals,
} from './decimal.js';
import type { Duration } from './duration.js';
import { floorRemainder } from './integer.js';
import type { Term } from './term.js';
import { datatypeHead, headOf, literal, textOf } from './term.js';
import type { Decimal } from './value.js';
import { XSD } from './vocabulary.js';
import { readOffset } from './zone.js';

const MOMENT_KINDS = ['dateTime', 'date', 'time'] as const;

export type MomentKind = (typeof MOMENT_KINDS)[number];

export interface Moment {
  readonly kind: MomentKind;
  /** Whole seconds on its own wall clock since 1970-01-01. A date is at midnight, and a time is on that first day. */
  readonly local: number;
  /** Of a second: at least 0 and less than 1. */
  readonly fraction: Decimal;
  /** Seconds east of UTC. */
  readonly offset: number | undefined;
}

export const LARGEST_XSD_OFFSET = 14 * 3600;

/** Over 100 million years, and small enough that the seconds between two moments are a safe integer. */
const LARGEST_LOCAL = 4e15;

const DATE = String.raw`(-?(?:[1-9]\d{4,}|\d{4}))-(\d\d)-(\d\d)`;
const CLOCK = String.raw`(\d\d):([0-5]\d):([0-5]\d)(\.\d+)?`;
const OFFSET = String.raw`(Z|[+-]\d\d:\d\d)?`;

/** Empty groups stand for the fields that a kind lacks, so that all three number theirs alike. */
const FORMS: Record<MomentKind, RegExp> = {
  dateTime: new RegExp(`^${DATE}T${CLOCK}${OFFSET}$`),
  date: new RegExp(`^${DATE}()()()()${OFFSET}$`),
  time: new RegExp(`^()()()${CLOCK}${OFFSET}$`),
};

const DATE_TIME_STAMP_HEAD = datatypeHead(`${XSD}dateTimeStamp`);
const KINDS_BY_HEAD = new Map(MOMENT_KINDS.map((kind) => [datatypeHead(XSD + kind), kind]));

/** Keeps the fields that the kind has. Undefined if the year is out of range. */
export function newMoment(
  kind: MomentKind,
  local: number,
  fraction: Decimal,
  offset: number | undefined,
): Moment | undefined {
  if (!(Math.abs(local) <= LARGEST_LOCAL)) return undefined;
  const clock = floorRemainder(local, SECONDS_PER_DAY);
  if (kind === 'date') return { kind, local: local - clock, fraction: 0, offset };
  return { kind, local: kind === 'time' ? clock : local, fraction, offset };
}

export function parseMoment(text: string, kind: MomentKind): Moment | undefined {
  const match = FORMS[kind].exec(text);
  if (!match) return undefined;
  const [, year, month, day, hour, minute, second, digits, zone] = match;
  const days = kind === 'time' ? 0 : daysOfDate(Number(year), Number(month), Number(day));
  const clock = Number(hour) * 3600 + Number(minute) * 60 + Number(second);
  const fraction = digits ? (parseDecimal(digits) ?? 0) : 0;
  const offset = zone ? readOffset(zone, 0) : undefined;
  if (clock > SECONDS_PER_DAY || (clock === SECONDS_PER_DAY && fraction !== 0)) return undefined;
  if (!(Math.abs(offset ?? 0) <= LARGEST_XSD_OFFSET)) return undefined;
  return newMoment(kind, days * SECONDS_PER_DAY + clock, fraction, offset);
}

/** Undefined unless the term is a well-formed dateTime, date or time. */
export function momentOf(term: Term): Moment | undefined {
  const head = headOf(term);
  const kind = head === DATE_TIME_STAMP_HEAD ? 'dateTime' : KINDS_BY_HEAD.get(head);
  const moment = kind && parseMoment(textOf(term), kind);
  return head === DATE_TIME_STAMP_HEAD && moment?.offset === undefined ? undefined : moment;
}

export function formatMoment({ kind, local, fraction, offset }: Moment): string {
  const date = formatDate(Math.floor(local / SECONDS_PER_DAY));
  const clock = formatClock(floorRemainder(local, SECONDS_PER_DAY)) + formatDecimal(fraction).slice(1);
  const zone = offset === undefined ? '' : formatOffset(offset);
  return (kind === 'date' ? date : kind === 'time' ? clock : `${date}T${clock}`) + zone;
}

export function momentTerm(moment: Moment): Term {
  return literal(formatMoment(moment), XSD + moment.kind);
}

/** Whole seconds since the epoch. The implicit zone, for a moment that has none, is UTC. */
export function utcSeconds(moment: Moment): number {
  return moment.local - (moment.offset ?? 0);
}

export function compareMoments(a: Moment, b: Moment): number {
  return Math.sign(utcSeconds(a) - utcSeconds(b)) || compareDecimals(a.fraction, b.fraction);
}

export function subtractMoments(a: Moment, b: Moment): Duration {
  const seconds = addDecimals(utcSeconds(a) - utcSeconds(b), subtractDecimals(a.fraction, b.fraction));
  return { kind: 'dayTimeDuration', months: 0, seconds };
}

function addMonths(local: number, months: number): number {
  const days = monthsLater(dateOfDays(Math.floor(local / SECONDS_PER_DAY)), months);
  return days * SECONDS_PER_DAY + floorRemainder(local, SECONDS_PER_DAY);
}

/** Months first, then seconds. Undefined if the year goes out of range. */
export function addToMoment(moment: Moment, duration: Duration): Moment | undefined {
  const seconds = addDecimals(moment.fraction, duration.seconds);
  const whole = floorDecimal(seconds);
  const local = addMonths(moment.local, duration.months) + Number(whole);
  return newMoment(moment.kind, local, subtractDecimals(seconds, whole), moment.offset);
}
