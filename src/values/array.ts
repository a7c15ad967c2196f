// Between an array, which is one string, and its typed elements.

import type { Texts } from './array-text.js';
import { joinArray, splitArray } from './array-text.js';
import { lexical, parseValue } from './lexical.js';
import type { ColumnType, Representation, Value } from './value.js';

function isText(type: ColumnType): boolean {
  return type === 'string' || type === 'geometry' || type === 'date';
}

export function arrayOf(type: ColumnType, elements: readonly Value[]): string {
  return joinArray(elements.map((element) => (element === null ? null : lexical(type, element))));
}

export function textsOf(array: string): Texts {
  return splitArray(array) as Texts;
}

/** Of an element's canonical text. */
export function elementOf(type: ColumnType, text: string | null): Value {
  return text === null || isText(type) ? text : (parseValue(type, text) as Value);
}

export function elementsOf<Type extends ColumnType>(
  type: Type,
  array: string,
): readonly (Representation[Type] | null)[] {
  const texts = textsOf(array);
  return (isText(type) ? texts : texts.map((text) => elementOf(type, text))) as (Representation[Type] | null)[];
}
