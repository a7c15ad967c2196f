// SQL's functions on arrays and rankings, as PostgreSQL and PipelineDB have them. Positions count from 1.

import { arrayOf, elementOf, elementsOf, textsOf } from '../array.js';
import type { Texts } from '../array-text.js';
import { concatArrays, joinArray, splitPairs } from '../array-text.js';
import { comparatorFor } from '../order.js';
import type { ArrayType, ColumnType, Integer } from '../value.js';
import { arrayType, COLUMN_TYPES, rankingType } from '../value.js';
import { keepingLast } from './last-call.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

function forEachType(make: (array: ArrayType, element: ColumnType) => Overload): Overload[] {
  return COLUMN_TYPES.map((type) => make(arrayType(type), type));
}

function slice(array: string, first: Integer, last: Integer): string {
  return joinArray(textsOf(array).slice(Math.max(0, Number(first) - 1), Math.max(0, Number(last))));
}

function position(array: string, sought: string, start: Integer): number | null {
  const [text] = textsOf(sought);
  return textsOf(array).indexOf(text, Math.max(0, Number(start) - 1)) + 1 || null;
}

function without(array: string, unwanted: string): string {
  const [text] = textsOf(unwanted);
  return joinArray(textsOf(array).filter((each) => each !== text));
}

/** Null is in no array. */
const isIn = keepingLast((array: string) => {
  const texts = new Set(textsOf(array));
  return (text: string | null): boolean => text !== null && texts.has(text);
});

/** Whether each comparison holds, by the sign of the order. With NaN, only `<>` does. */
const HOLDS: Readonly<Record<string, (order: number) => boolean>> = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/** `value operator ANY (array)`, or ALL. */
function quantified(array: ArrayType, type: ColumnType): Overload {
  const compare = comparatorFor(type);
  return partial([type, array, 'string', 'boolean'], 'boolean', (value, others, operator, all) => {
    let result: boolean | null = all;
    for (const other of elementsOf(type, others)) {
      if (other === null) result = null;
      else if (HOLDS[operator](value !== value || other !== other ? NaN : compare(value, other)) !== all) return !all;
    }
    return result;
  });
}

/** From 1 to `count`. */
function places(count: Integer): string {
  return joinArray(Array.from({ length: Math.max(0, Number(count)) }, (_, i) => String(i + 1)));
}

function split(text: string, separator: string): string {
  return joinArray(text === '' ? [] : separator === '' ? [text] : text.split(separator));
}

function join(array: string, separator: string, forNull?: string): string {
  return textsOf(array)
    .flatMap((text) => text ?? forNull ?? [])
    .join(separator);
}

function record(...fields: string[]): string {
  const spelled = fields.map((field) => (/^$|[(),"\\\s]/.test(field) ? `"${field.replace(/["\\]/g, '$&$&')}"` : field));
  return `(${spelled.join(',')})`;
}

function ranked(place: 0 | 1): Overload[] {
  const part = (ranking: string): string => joinArray((splitPairs(ranking) as Texts[]).map((pair) => pair[place]));
  return forEachType((array, type) => total([rankingType(type)], place === 0 ? array : 'integer[]', part));
}

/** Where an element may be null, a function takes an array of just that element. */
export const SQL_ARRAYS: FunctionTable = {
  array: forEachType((array, type) => total([type], array, (value) => arrayOf(type, [value]))),
  array_cat: forEachType((array) => ({
    ...total([array], array, (...arrays: string[]) => concatArrays(arrays)),
    rest: array,
  })),
  element: forEachType((array, type) =>
    partial([array, 'integer'], type, (value, place) => elementOf(type, textsOf(value)[Number(place) - 1] ?? null)),
  ),
  slice: forEachType((array) => total([array, 'integer', 'integer'], array, slice)),
  cardinality: forEachType((array) => total([array], 'integer', (value) => textsOf(value).length)),
  array_position: forEachType((array) => partial([array, array, 'integer'], 'integer', position)),
  array_remove: forEachType((array) => total([array, array], array, without)),
  array_contains: forEachType((array) => total([array, array], 'boolean', (a, b) => textsOf(b).every(isIn(a)))),
  array_overlaps: forEachType((array) => total([array, array], 'boolean', (a, b) => textsOf(a).some(isIn(b)))),
  array_order: forEachType((array) => total([array, array], 'integer', comparatorFor(array))),
  quantified: forEachType(quantified),
  array_to_string: [
    total(['string[]', 'string'], 'string', join),
    total(['string[]', 'string', 'string'], 'string', join),
  ],
  string_to_array: [total(['string', 'string'], 'string[]', keepingLast(split))],
  places: [total(['integer'], 'integer[]', places)],
  characters: [total(['string'], 'string[]', (text) => joinArray(Array.from(text)))],
  array_nullif: [
    total(['string[]', 'string'], 'string[]', (array, mark) =>
      joinArray(textsOf(array).map((text) => (text === mark ? null : text))),
    ),
  ],
  record: [{ ...total([], 'string', record), rest: 'string' }],
  topk_values: ranked(0),
  topk_freqs: ranked(1),
};
