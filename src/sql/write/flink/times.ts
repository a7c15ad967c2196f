// Dates, and times as counts of microseconds. None of it depends on the session's time zone.

import { daysOfDate, SECONDS_PER_DAY } from '../../../values/calendar.js';
import { LATER, MICROSECONDS, STRETCH_START } from '../../../values/functions/time-axis.js';
import { MICROS_PER_SECOND } from '../../../values/time.js';
import type { Value } from '../../../values/value.js';
import { bitsOf } from '../draft.js';
import { decimalOf, scaledOf } from './decimals.js';
import type { Form, Operand } from './held.js';
import { decline } from './held.js';
import { bare, constantOf } from './literals.js';
import { onIntegers } from './numbers.js';
import type { Writer, Writers } from './phrases.js';
import { asText, cases, cast, extracted, failure, joined, matches, otherwise, replaced } from './phrases.js';

const MINUTE = 60 * MICROS_PER_SECOND;
const HOUR = 60 * MINUTE;
const DAY = SECONDS_PER_DAY * MICROS_PER_SECOND;
const FIRST_DAY = daysOfDate(0, 1, 1);
const FIRST = BigInt(FIRST_DAY) * BigInt(DAY);
const LAST = BigInt(daysOfDate(10_000, 1, 1)) * BigInt(DAY) - 1n;
/** 1970-01-05, from which weeks are counted. */
const MONDAY = 4 * DAY;
/** Some 70,000 years. */
const TIME_BITS = 61;
const EPOCH = "DATE '1970-01-01'";

const DATE = String.raw`\d{4}-\d\d-\d\d`;
const ZONE = String.raw`(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00))?`;
const DATE_TIME = String.raw`^${DATE}T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6}0*)?${ZONE}\z`;
const ANY_DATE = String.raw`^-?\d{4,}-\d\d-\d\d`;
const DURATION = String.raw`^-?P(?=.)(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?\z`;

function integer(value: Value): Operand {
  return constantOf('integer', value);
}

/** The microseconds of a timestamp. */
export function microsOf({ text, value, bits = TIME_BITS }: Operand): Operand {
  return { text, type: 'integer', value, bits: value === undefined ? bits : bitsOf(value ?? 0) };
}

export function moved(time: Operand, operator: '+' | '-', micros: Operand): Operand {
  const { text, bits = 64 } = onIntegers(operator, microsOf(time), micros);
  return { text, type: 'timestamp', bits };
}

/** It is never negative. */
function remainder(value: string, divisor: number | string): string {
  const by = cast(String(divisor), 'BIGINT');
  return `MOD(MOD(${value}, ${by}) + ${divisor}, ${by})`;
}

function inRange(micros: string): string {
  return `${micros} BETWEEN ${FIRST} AND ${LAST}`;
}

/** Flink's calendar has just the years 0 to 9999. */
function uncheckedDay(micros: string): string {
  return `TIMESTAMPADD(DAY, ${cast(`(${micros} + ${-FIRST}) / ${DAY}`, 'INT')} - ${-FIRST_DAY}, ${EPOCH})`;
}

export function dateOf(micros: string): string {
  const beyond = failure('a time is outside the years 0 to 9999', micros, 'string');
  return cases([inRange(micros), asText(uncheckedDay(micros))], otherwise(beyond));
}

function midnightOf(day: string): string {
  return `(${cast(`TIMESTAMPDIFF(DAY, ${EPOCH}, ${day})`, 'BIGINT')} * ${DAY})`;
}

export function startOf(date: string): Operand {
  return { text: midnightOf(`TRY_CAST(${date} AS DATE)`), type: 'timestamp' };
}

function clockFields(micros: string): string {
  const within = (cycle: number, unit: number): string => `${remainder(micros, cycle)} / ${unit}`;
  const fraction = remainder(micros, MICROS_PER_SECOND);
  return [within(DAY, HOUR), within(HOUR, MINUTE), within(MINUTE, MICROS_PER_SECOND), fraction].join(', ');
}

/** With no zone. */
export function spellTime(micros: string, separator = 'T'): string {
  const clock = `PRINTF('${separator}%02d:%02d:%02d.%06d', ${clockFields(micros)})`;
  return joined(dateOf(micros), replaced(clock, '\\.?0*$'));
}

export function spellDuration(micros: string): string {
  const size = `ABS(${micros})`;
  const full = replaced(`PRINTF('P%dDT%dH%dM%d.%06dS', ${size} / ${DAY}, ${clockFields(size)})`, '\\.?0*S', 'S');
  const short = replaced(replaced(full, '(?<=[A-Z])0[DHMS]'), 'T$');
  return cases([`${micros} = 0`, "'PT0S'"], [`${micros} > 0`, short], [`${micros} < 0`, joined("'-'", short)]);
}

function field(text: string, start: number, length: number): string {
  return cast(`SUBSTRING(${text}, ${start}, ${length})`, 'BIGINT');
}

function fractionOf(text: string): string {
  return cast(`RPAD(COALESCE(${extracted(text, '\\.(\\d+)')}, '0'), 6, '0')`, 'BIGINT');
}

export function readDate(text: string): Operand {
  const other = failure('a date has a zone, or is outside the years 0 to 9999', text, 'date');
  const date = cases(
    [matches(text, `^${DATE}\\z`), asText(`TRY_CAST(${text} AS DATE)`)],
    [matches(text, `${ANY_DATE}${ZONE}\\z`), other],
  );
  return { text: date, type: 'date' };
}

export function readDateTime(text: string): Pick<Form, 'value' | 'zone'> {
  const hours = extracted(text, String.raw`([+-]\d\d):\d\d\z`);
  const minutes = replaced(extracted(text, String.raw`([+-]\d\d:\d\d)\z`), '\\d\\d:');
  const offset = `COALESCE(${cast(hours, 'BIGINT')} * ${HOUR} + ${cast(minutes, 'BIGINT')} * ${MINUTE}, 0)`;
  const clock = `${field(text, 12, 2)} * ${HOUR} + ${field(text, 15, 2)} * ${MINUTE} + ${field(text, 18, 2)} * ${MICROS_PER_SECOND}`;
  const other = failure(
    'a dateTime is finer than a microsecond, at 24:00 or outside the years 0 to 9999',
    text,
    'timestamp',
  );
  const micros = cases(
    [
      matches(text, DATE_TIME),
      `${startOf(`SUBSTRING(${text}, 1, 10)`).text} + ${clock} + ${fractionOf(text)} - ${offset}`,
    ],
    [matches(text, String.raw`${ANY_DATE}T(?:[01]\d|2[0-4]):[0-5]\d:[0-5]\d(?:\.\d+)?${ZONE}\z`), other],
  );
  return { value: { text: micros, type: 'timestamp' }, zone: { text: extracted(text, `(${ZONE})\\z`), offset } };
}

/** The microseconds of an xsd:dayTimeDuration. */
export function readDuration(text: string): Operand {
  const units = Object.entries({ D: DAY, H: HOUR, M: MINUTE, '(?:\\.\\d+)?S': MICROS_PER_SECOND });
  const counts = units.map(
    ([mark, unit]) => `COALESCE(${cast(extracted(text, `(\\d+)${mark}`), 'BIGINT')}, 0) * ${unit}`,
  );
  const size = `(${counts.join(' + ')} + ${fractionOf(text)})`;
  const isOdd = matches(text, String.raw`\d{8}D|\d{9}H|\d{11}M|\d{13}|\.\d{6}0*[1-9]`);
  const micros = cases(
    [[matches(text, DURATION), isOdd], failure('a duration is too long, or finer than a microsecond', text, 'integer')],
    [matches(text, DURATION), `${size} * CASE WHEN STARTSWITH(${text}, '-') THEN -1 ELSE 1 END`],
  );
  return { text: micros, type: 'integer', bits: TIME_BITS + 1 };
}

function datePart(start: number, length: number): Writer {
  return ([a], type) => ({ text: field(a.type === 'date' ? a.text : dateOf(a.text), start, length), type, bits: 14 });
}

function clockPart(cycle: number, unit: number): Writer {
  return ([a], type) => ({ text: `(${remainder(a.text, cycle)} / ${unit})`, type, bits: 6 });
}

/** SQL's functions give null outside the years 0 to 9999. */
function kept(micros: string): string {
  return cases([inRange(micros), micros]);
}

function stretchStart(time: Operand, length: Operand, origin: Operand): string {
  if (typeof length.value !== 'number' || length.value <= 0) decline('with a length that is not a positive constant');
  return `(${time.text} - ${remainder(moved(time, '-', microsOf(origin)).text, length.value)})`;
}

function firstOfMonth(year: string, month: string): string {
  return `TRY_CAST(PRINTF('%04d-%02d-01', ${year}, ${month}) AS DATE)`;
}

/** A day that the new month lacks becomes its last. */
export function monthsLater(time: Operand, months: Operand): string {
  const date = dateOf(time.text);
  const count = `(${field(date, 1, 4)} * 12 + ${field(date, 6, 2)} - 1 + ${bare(months)})`;
  const day = `TIMESTAMPADD(MONTH, ${cast(bare(months), 'INT')}, ${uncheckedDay(time.text)})`;
  return cases([`${count} BETWEEN 0 AND 119999`, `${midnightOf(day)} + ${remainder(time.text, DAY)}`]);
}

function weekday(micros: string): string {
  return `${remainder(`${micros} - ${MONDAY}`, 7 * DAY)} / ${DAY}`;
}

export const TIMES: Writers = {
  year: datePart(1, 4),
  month: datePart(6, 2),
  day: datePart(9, 2),
  hours: clockPart(DAY, HOUR),
  minutes: clockPart(HOUR, MINUTE),
  seconds: ([a]) => decimalOf({ ...scaledOf({ text: remainder(a.text, MINUTE), type: 'integer' }), places: 6 }),
  [MICROSECONDS]: ([a], type) => ({ text: cast(a.text, 'DOUBLE'), type, isNumber: true }),
  [LATER]: ([time, micros]) => moved(time, '+', micros),
  [STRETCH_START]: ([time, length, origin]) => stretchStart(time, length, origin),
  'sql:micros': ([a]) => microsOf(a),
  'sql:interval': ([a]) => a,
  'sql:add_micros': ([time, micros]) => kept(moved(time, '+', micros).text),
  'sql:add_months': ([time, months]) => monthsLater(time, months),
  'sql:trunc_micros': ([time, unit]) => kept(stretchStart(time, unit, integer(MONDAY))),
  'sql:trunc_months': ([time, months]) => {
    const date = dateOf(time.text);
    const month = `(${field(date, 6, 2)} - 1) / ${bare(months)} * ${bare(months)} + 1`;
    return midnightOf(firstOfMonth(field(date, 1, 4), month));
  },
  'sql:date_bin': ([width, time, origin]) => kept(stretchStart(time, width, origin)),
  'sql:to_timestamp': ([a]) => (a.type === 'date' ? startOf(a.text) : decline('of a text')),
  'sql:to_date': ([a]) =>
    a.type === 'timestamp' ? cases([inRange(a.text), asText(uncheckedDay(a.text))]) : decline('of a text'),
  'sql:make_date': (args) => {
    const text = `PRINTF('%04d-%02d-%02d', ${args.map((arg) => arg.text).join(', ')})`;
    return asText(`TRY_CAST(${extracted(text, `^(${DATE})$`)} AS DATE)`);
  },
  'sql:timestamp_text': ([a]) => spellTime(a.text, ' '),
  'sql:weekday': ([a], type) => ({ text: `(${weekday(a.text)} + 1)`, type, bits: 3 }),
  // A week belongs to the year of its Thursday.
  'sql:week': ([a], type) => {
    const thursday = cast(dateOf(`(${a.text} + (3 - ${weekday(a.text)}) * ${DAY})`), 'DATE');
    return { text: `((EXTRACT(DOY FROM ${thursday}) + 6) / 7)`, type, bits: 6 };
  },
};
