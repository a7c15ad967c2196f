// SQL's casts, each as the functions that it applies in turn. An array is cast element by element.

import { arrayOf, elementsOf } from '../array.js';
import { splitArray } from '../array-text.js';
import type { ColumnType, Value, ValueType } from '../value.js';
import { arrayType, COLUMN_TYPES, elementType, isArray, isCompound, isNumeric } from '../value.js';
import { XSD } from '../vocabulary.js';
import { keepingLast } from './last-call.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

function isTime(type: ValueType): boolean {
  return type === 'date' || type === 'timestamp';
}

/** Undefined where there is no such cast. */
export function castSteps(from: ValueType, to: ValueType): string[] | undefined {
  if (from === to) return [];
  if (to === 'string') return [from === 'timestamp' ? 'sql:timestamp_text' : 'str'];
  if (from === 'term') {
    const rest = castSteps('string', to);
    return rest && ['str', ...rest];
  }
  if (isArray(to)) {
    const isPossible = from === 'string' || (isArray(from) && castSteps(elementType(from), elementType(to)));
    return isPossible ? [`sql:to_${to}`] : undefined;
  }
  if (isCompound(to)) return undefined;
  if (isNumeric(to)) {
    if (from !== 'string' && !isNumeric(from)) return undefined;
    return to === 'integer' && from !== 'string' ? ['sql:round', XSD + to] : [XSD + to];
  }
  if (to === 'boolean' && isNumeric(from)) return ['ebv'];
  return from === 'string' || (isTime(from) && isTime(to)) ? [`sql:to_${to}`] : undefined;
}

type Cast = (value: Value) => Value;

/** Gives the functions as one, which passes null on. */
type Compose = (names: readonly string[], from: ValueType) => Cast;

function castsTo(to: ColumnType, compose: Compose): Overload[] {
  // The registry that `compose` reads is not complete until this table is in it.
  const elementCast = (from: ColumnType): Cast => {
    let cast: Cast | undefined;
    return (value) => (cast ??= compose(castSteps(from, to) ?? [], from))(value);
  };
  const read = elementCast('string');
  const fromText = (text: string): string | null => {
    const texts = splitArray(text);
    const elements = texts?.map(read);
    return elements?.every((element, i) => element !== null || texts?.[i] === null) ? arrayOf(to, elements) : null;
  };
  const fromArrays = COLUMN_TYPES.filter((from) => castSteps(from, to)).map((from) => {
    const cast = elementCast(from);
    return total(
      [arrayType(from)],
      arrayType(to),
      keepingLast((array: string) => arrayOf(to, elementsOf(from, array).map(cast))),
    );
  });
  return [partial(['string'], arrayType(to), keepingLast(fromText)), ...fromArrays];
}

export function arrayCasts(compose: Compose): FunctionTable {
  return Object.fromEntries(COLUMN_TYPES.map((to) => [`to_${arrayType(to)}`, castsTo(to, compose)]));
}
