// Guesses from samples of columns how their numbers, dates and missing values are spelled, where a reader would ask.

import { parseTimestamp } from '../../values/time.js';
import { DATE_ORDERS, plainClock, plainNumber, plainTime } from '../dialect.js';
import type { DateOrder, DecimalMark } from '../dialect.js';
import { isDotted, isDottedDate, isNullWord, ordersOf } from '../spelling.js';
import { ADDRESS, Evidence, MOST } from './evidence.js';

export interface Detected<Value> {
  readonly value: Value;
  /** What else the sample could mean, as a sentence. */
  readonly doubt?: string;
  /** The value that it would then be, if there are more than two. */
  readonly rival?: Value;
}

/** The texts of each column, without the empty ones. */
export type Cells = readonly (readonly string[])[];

const NULL_NUMBER = /^\s*-9{3,}([.,](0+|9+))?$/;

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

/** What a reader of these cells would find. Undefined unless they show it. */
function markOf(cells: Cells, separator: string): DecimalMark | undefined {
  const evidence = new Evidence('the sample', { types: new Map(), infers: true });
  evidence.follow({ separator });
  cells.forEach((column, place) => column.forEach((text) => evidence.see(`${place}`, text, 0)));
  return evidence.verdict.found.decimal;
}

/** Undefined for XSD's own numbers. Where a reader would ask, this takes the likelier mark, and is in doubt. */
export function detectDecimal(cells: Cells, separator = ','): Detected<DecimalMark | undefined> {
  const columns = columnsOf(cells, isNumber);
  const [texts, found] = [columns.flat(), markOf(columns, separator)];
  const isPlain = texts.every((text) => /^[\d.eE+-]+$/.test(text));
  const isContinental = separator === ';' || (separator !== ',' && cells.some(([first = '']) => isDottedDate(first)));
  const value = found ?? (isContinental ? ',' : '.');
  const other = value === ',' ? '.' : ',';
  const either = found ? undefined : texts.find((text) => plainNumber(text, '.') !== plainNumber(text, ','));
  if (either !== undefined && !(isPlain && separator === ',')) {
    const doubt = `${either} is read as ${plainNumber(either, value)}, but could be ${plainNumber(either, other)}.`;
    return { value, doubt };
  }
  const stray = found && texts.find((text) => plainNumber(text, found) === undefined);
  const doubt = stray && `Some numbers have a decimal ${other === '.' ? 'point' : 'comma'}, such as ${stray}.`;
  return { value: isPlain && found !== ',' ? undefined : (found ?? '.'), doubt };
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
  const ordered = texts.map((text) => text.trim()).filter(ordersOf);
  if (ordered.length === 0) return { value: /^\s*\d/.test(texts[0]) ? 'dmy' : 'mdy' };
  const [first] = ordered;
  const prefersMonth = (order: DateOrder): number => Number(order === 'mdy' && /[ap]m$/i.test(first));
  const [best, ...others] = DATE_ORDERS.filter((order) => ordersOf(first)?.includes(order))
    .map((order) => ({
      order,
      misfits: ordered.filter((text) => timeOf(text, order) === undefined),
      roughness: isDotted(first) ? 0 : roughness(columns[0].flatMap((text) => timeOf(text, order) ?? [])),
    }))
    .sort(
      (a, b) =>
        a.misfits.length - b.misfits.length ||
        a.roughness - b.roughness ||
        prefersMonth(b.order) - prefersMonth(a.order),
    );
  const { order: value, misfits } = best;
  if (misfits.length > 0) return { value, doubt: `Some dates are the other way round, such as ${misfits[0]}.` };
  const rival = others.find((each) => each.misfits.length === 0)?.order;
  if (!rival) return { value };
  const either = ordered.find((text) => timeOf(text, value) !== timeOf(text, rival));
  if (either === undefined) return { value, rival, doubt: 'No date tells whether the day or the month comes first.' };
  const [meant, other] = [value, rival].map((order) => plainTime(either, order)?.slice(0, 'YYYY-MM-DD'.length));
  return { value, rival, doubt: `${either} is read as ${meant}, but could be ${other}.` };
}
