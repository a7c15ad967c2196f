// Names and constants in Flink SQL, which has no parameters.

import { formatDouble, parseDouble } from '../../../values/double.js';
import { lexical } from '../../../values/lexical.js';
import type { Head, Term } from '../../../values/term.js';
import { DOUBLE_HEAD, headOf, textOf } from '../../../values/term.js';
import type { Value, ValueType } from '../../../values/value.js';
import { bitsOf } from '../draft.js';
import type { Facts, Held } from './held.js';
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

/** The head under which a term is held. */
export function heldHead(term: Term): Head {
  const number = headOf(term) === DOUBLE_HEAD ? parseDouble(textOf(term)) : undefined;
  return number !== undefined && formatDouble(number) === textOf(term) ? JAVA_DOUBLE_HEAD : headOf(term);
}

/** Those that hold for all of these values. */
export function factsOf(type: ValueType, values: readonly Value[]): Pick<Held, 'bits' | keyof Facts> {
  const given = values.filter((value) => value !== null);
  if (type === 'integer') return { bits: given.reduce<number>((most, value) => Math.max(most, bitsOf(value)), 0) };
  if (type === 'double') return { isNumber: !given.some(Number.isNaN) };
  return type === 'term' ? { heads: [...new Set((given as Term[]).map(heldHead))] } : {};
}

/** It may be of a narrower SQL type than a column's, such as INT or CHAR(2). */
function literalOf(type: ValueType, value: NonNullable<Value>): string {
  switch (type) {
    case 'integer':
    case 'timestamp':
      if (BigInt.asIntN(64, BigInt(value)) === BigInt(value)) return String(value);
      throw new Unsupported(`a number beyond 64 bits (${lexical(type, value)})`, lexical(type, value));
    case 'double':
      return doubleLiteral(value as number);
    case 'boolean':
      return value ? 'TRUE' : 'FALSE';
    case 'term': {
      if (heldHead(value as Term) !== JAVA_DOUBLE_HEAD) return quoted(value as Term);
      return `('${JAVA_DOUBLE_HEAD}' || CAST(CAST('${parseDouble(textOf(value as Term))}' AS DOUBLE) AS STRING))`;
    }
    default:
      return quoted(lexical(type, value));
  }
}

export function constantOf(type: ValueType, value: Value): Held {
  const literal = value === null ? 'NULL' : literalOf(type, value);
  const isTyped = value !== null && (type === 'double' || type === 'boolean');
  return { text: isTyped ? literal : `CAST(${literal} AS ${sqlTypeOf(type)})`, type, value, ...factsOf(type, [value]) };
}

/** For a place where a constant needs no type of its own, as in a comparison. */
export function bare({ text, type, value }: Held): string {
  return value === undefined || value === null ? text : literalOf(type, value);
}
