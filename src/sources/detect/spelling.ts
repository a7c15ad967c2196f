// Tells from samples of columns how their numbers, dates and missing values are spelled, and where that stays in doubt.

import { parseTimestamp } from '../../values/time.js';
import { plainClock, plainNumber, plainTime } from '../dialect.js';
import type { DateOrder, DecimalMark } from '../dialect.js';
import { isNullWord } from '../spelling.js';

export interface Detected<Value> {
  readonly value: Value;
  /** What else the sample could mean, as a sentence. */
  readonly doubt?: string;
}

/** The texts of each column, without the empty ones. */
export type Cells = readonly (readonly string[])[];

const NULL_NUMBER = /^\s*-9{3,}([.,](0+|9+))?$/;
const ADDRESS = /^\d{1,3}(\.\d{1,3}){3}$/;
/** The share of a column's cells that must be of a kind for the column to have a say. */
const MOST = 0.8;

/** About so many, from all through the list. A fixed stride would fall in step with rows that take turns. */
export function thinned<Item>(items: readonly Item[], count: number): Item[] {
  return items.filter((_, i) => (i * Math.SQRT2) % 1 < count / items.length);
}

function isNumber(text: string): boolean {
  return (plainNumber(text, '.') ?? plainNumber(text, ',')) !== undefined && !ADDRESS.test(text);
}

function timeOf(text: string, order: DateOrder): number | undefined {
  const micros = parseTimestamp(plainTime(text, order) ?? text);
  return micros === undefined ? undefined : Number(micros);
}

function isTime(text: string): boolean {
  return (timeOf(text, 'dmy') ?? timeOf(text, 'mdy')) !== undefined;
}

/** Whether it is a number, a date or a time of day in some dialect, and so hardly the name of a column. */
export function isValue(text: string): boolean {
  return /\d/.test(text) && (isNumber(text) || isTime(text) || plainClock(text) !== undefined);
}

function columnsOf(cells: Cells, fits: (text: string) => boolean): string[][] {
  return cells.flatMap((column) => {
    const fitting = column.filter(fits);
    const present = column.filter((text) => !isNullWord(text)).length;
    return fitting.length > 0 && fitting.length >= MOST * present ? [fitting] : [];
  });
}

/** The markers that stand among numbers. */
export function detectNulls(cells: Cells): Detected<string[]> {
  const among = cells.filter((column) => columnsOf([column], isNumber).length > 0).flat();
  const value = [...new Set(among.filter((text) => isNullWord(text) || NULL_NUMBER.test(text)))];
  const number = value.find((text) => NULL_NUMBER.test(text));
  return { value, doubt: number && `${number.trim()} is taken for a missing value, but could be a reading.` };
}

/** Undefined for XSD's own numbers. `likely` settles a sample that has only such as 1.234, and is then in doubt. */
export function detectDecimal(cells: Cells, likely?: DecimalMark): Detected<DecimalMark | undefined> {
  const texts = columnsOf(cells, isNumber).flat();
  const only = (mark: DecimalMark, other: DecimalMark): string[] =>
    texts.filter((text) => plainNumber(text, mark) !== undefined && plainNumber(text, other) === undefined);
  const [commas, points] = [only(',', '.'), only('.', ',')];
  const either = texts.find((text) => plainNumber(text, '.') !== plainNumber(text, ','));
  const isPlain = texts.every((text) => /^[\d.eE+-]+$/.test(text));
  if (commas.length > points.length) {
    return { value: ',', doubt: points[0] && `Some numbers have a decimal point, such as ${points[0]}.` };
  }
  if (points.length > 0 || either === undefined) {
    const value = isPlain ? undefined : '.';
    return { value, doubt: commas[0] && `Some numbers have a decimal comma, such as ${commas[0]}.` };
  }
  if (isPlain && likely === undefined) return { value: undefined };
  const value = likely ?? '.';
  const other = value === ',' ? '.' : ',';
  const doubt = `${either} is read as ${plainNumber(either, value)}, but could be ${plainNumber(either, other)}.`;
  return { value, doubt };
}

/** Rows mostly come in order of time, and close together. Lower is likelier. */
function roughness(times: readonly number[]): number {
  return times.slice(1).reduce((sum, time, i) => sum + Math.abs(time - times[i]), 0);
}

/** Undefined if all dates are in ISO 8601. */
export function detectDates(cells: Cells): Detected<DateOrder | undefined> {
  const isOther = (text: string): boolean => parseTimestamp(text) === undefined;
  const columns = columnsOf(cells, isTime).filter((column) => column.some(isOther));
  const texts = columns.flat().filter(isOther);
  if (texts.length === 0) return { value: undefined };
  if (texts.every((text) => /^\s*\d{4}/.test(text))) return { value: 'ymd' };
  const notIn = (order: DateOrder): string[] => texts.filter((text) => timeOf(text, order) === undefined);
  const [dayFirst, monthFirst] = [notIn('mdy'), notIn('dmy')];
  if (dayFirst.length + monthFirst.length > 0) {
    const isDayFirst = dayFirst.length >= monthFirst.length;
    const [other] = isDayFirst ? monthFirst : dayFirst;
    return {
      value: isDayFirst ? 'dmy' : 'mdy',
      doubt: other && `Some dates are the other way round, such as ${other}.`,
    };
  }
  const either = texts.find((text) => timeOf(text, 'dmy') !== timeOf(text, 'mdy'));
  const example = either ?? texts[0];
  if (!/^\s*\d+[./-] ?\d/.test(example)) return { value: /^\s*\d/.test(example) ? 'dmy' : 'mdy' };
  const [dmy, mdy] = (['dmy', 'mdy'] as const).map((order) =>
    roughness(columns[0].map((text) => timeOf(text, order) ?? 0)),
  );
  const isMonthFirst = !/^\s*\d+\./.test(example) && (mdy < dmy || (mdy === dmy && /[ap]m$/i.test(example)));
  const [value, other] = isMonthFirst ? (['mdy', 'dmy'] as const) : (['dmy', 'mdy'] as const);
  const [meant, rival] = [value, other].map((order) => plainTime(example, order)?.slice(0, 'YYYY-MM-DD'.length));
  const doubt =
    either === undefined
      ? 'No date tells whether the day or the month comes first.'
      : `${example} is read as ${meant}, but could be ${rival}.`;
  return { value, doubt };
}
