// Names and constants in Flink SQL, which has no parameters.

import { formatDouble, parseDouble } from '../../../values/double.js';
import { lexical } from '../../../values/lexical.js';
import type { Term } from '../../../values/term.js';
import { DOUBLE_HEAD, headOf, textOf } from '../../../values/term.js';
import type { Value, ValueType } from '../../../values/value.js';
import { bitsOf } from '../draft.js';
import type { Held } from './held.js';
import { JAVA_DOUBLE_HEAD, sqlTypeOf, Unsupported } from './held.js';

/** What would not show, or might not outlive an editor or a shell. */
const UNSEEN = /[\p{C}\p{Zl}\p{Zp}]/u;

export function quotedName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** It stays on one line. */
export function quoted(text: string): string {
  if (/\p{Surrogate}/u.test(text)) throw new Unsupported('a text with half of a surrogate pair');
  const doubled = text.replaceAll("'", "''");
  if (!UNSEEN.test(text)) return `'${doubled}'`;
  const escape = (unit: string): string => `\\${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return `U&'${doubled.replace(/[^ -[\]-~]/g, escape)}'`;
}

/** Flink checks a number's digits against limits that some doubles pass, and has no word for NaN or an infinity. */
export function doubleLiteral(value: number): string {
  const isOrdinary = value === 0 || (Math.abs(value) > 1e-15 && Math.abs(value) < 1e15);
  if (!isOrdinary) return `CAST('${value}' AS DOUBLE)`;
  const text = String(value).includes('e') ? String(value) : `${value}e0`;
  return value < 0 ? `(${text})` : text;
}

export function digitsOf(decimal: string): [whole: number, places: number] {
  const [whole, places = ''] = decimal.replace(/^-?0?/, '').split('.');
  return [whole.length, places.length];
}

function termLiteral(term: Term): Held {
  const head = headOf(term);
  const number = head === DOUBLE_HEAD ? parseDouble(textOf(term)) : undefined;
  if (number === undefined || formatDouble(number) !== textOf(term)) {
    return { text: quoted(term), type: 'term', heads: [head] };
  }
  const text = `('${JAVA_DOUBLE_HEAD}' || CAST(CAST('${number}' AS DOUBLE) AS STRING))`;
  return { text, type: 'term', heads: [JAVA_DOUBLE_HEAD] };
}

export function constantOf(type: ValueType, value: Value): Held {
  if (value === null) {
    return {
      text: `CAST(NULL AS ${sqlTypeOf(type)})`,
      type,
      value,
      bits: 0,
      heads: [],
      isNumber: true,
      digits: [0, 0],
    };
  }
  switch (type) {
    case 'integer':
    case 'timestamp': {
      if (BigInt.asIntN(64, BigInt(value)) !== BigInt(value)) {
        throw new Unsupported(`the ${type} ${lexical(type, value)}, which is beyond 64 bits,`, String(value));
      }
      return { text: `CAST(${value} AS BIGINT)`, type, value, bits: bitsOf(value) };
    }
    case 'double':
      return { text: doubleLiteral(value as number), type, value, isNumber: !Number.isNaN(value) };
    case 'boolean':
      return { text: value ? 'TRUE' : 'FALSE', type, value };
    case 'decimal':
      return { text: quoted(lexical(type, value)), type, value, digits: digitsOf(lexical(type, value)) };
    case 'term':
      return { ...termLiteral(value as Term), value };
    default:
      return { text: quoted(value as string), type, value };
  }
}
