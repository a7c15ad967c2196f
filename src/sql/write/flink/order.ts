// Equality and order of typed values. Flink's planner rewrites comparisons as if there were no NaN, and its texts go
// by bytes or by UTF-16 units, depending on where they come from.

import { DOUBLE_HEAD } from '../../../values/term.js';
import { isCompound } from '../../../values/value.js';
import { truthOf } from '../comparisons.js';
import { added, multiplied, nonZero, scaledOf, signOf } from './decimals.js';
import type { Form, Held, Operand } from './held.js';
import { decline, JAVA_DOUBLE_HEAD, named } from './held.js';
import { bare, doubleLiteral } from './literals.js';
import { isNoNaN, withOneZero } from './numbers.js';
import { asText, cases, cast, extracted, failure, hidden, joined, otherwise, replaced } from './phrases.js';
import { formsOf, mayHave, sameText, textIn } from './terms.js';

/** Against such a text, bytes and UTF-16 units give the same order. */
const BELOW_SURROGATES = /^[^\u{D800}-\u{10FFFF}]*$/u;
/** A quotient of 64-bit integers that is not such a number differs from it within 24 places. */
const FEW_PLACES = 4;

/** The same value, with one bit pattern for zero and one for NaN, since Flink compares keys by their bytes. */
export function keyOf(value: Held): Held {
  const { text, type, isNumber } = value;
  if (type !== 'double') return value;
  const number = withOneZero(value);
  const key = isNumber ? number : cases([isNoNaN(text), number], [`${text} IS NOT NULL`, doubleLiteral(NaN)]);
  return { text: key, type, isNumber };
}

/** Of two values of one type. */
export function identical(a: Operand, b: Operand): Operand {
  if (a.type !== 'double') return truthOf(sameText(a, b));
  if (a.isNumber || b.isNumber) return compared('=', a, b, false);
  return truthOf(`(${asText(withOneZero(a))} = ${asText(withOneZero(b))})`);
}

/** For digits that stand for a negative number. The end mark puts a longer one first. */
function reversed(digits: string): string {
  return joined(`TRANSLATE(${digits}, '0123456789', '9876543210')`, "'~'");
}

function decimalKey({ text }: Operand): string {
  const size = joined(asText(`100000000 + POSITION('.' IN ${text} || '.')`), text);
  return cases([`STARTSWITH(${text}, '-')`, joined("'n'", reversed(size))], otherwise(joined("'p'", size)));
}

/** It orders integers, decimals and doubles among each other, by their digits. */
function numberKey(number: Operand): string {
  const text = number.type === 'double' ? asText(withOneZero(number)) : asText(number.text);
  const length = (pattern: string): string => `COALESCE(CHAR_LENGTH(${extracted(text, pattern)}), 0)`;
  const power = `COALESCE(${cast(extracted(text, 'E(.*)'), 'INT')}, 0)`;
  const exponent = asText(`500000000 + ${length('^-?([1-9]\\d*)')} - ${length('^-?0\\.(0*)')} + ${power}`);
  const size = joined(exponent, replaced(text, '^[-0.]+|[.0]*(?:E.*)?$|\\.'));
  const special = { '-Infinity': 'a', '0': 'c', '0.0': 'c', Infinity: 'e', NaN: 'f' };
  const marks = Object.entries(special).map(([word, mark]) => `WHEN '${word}' THEN '${mark}'`);
  const rest = cases([`STARTSWITH(${text}, '-')`, joined("'b'", reversed(size))], otherwise(joined("'d'", size)));
  return `CASE ${text} ${marks.join(' ')} ELSE ${rest} END`;
}

/** The families of `values/order.ts`. What is ill-formed comes last, with the unknown datatypes. */
const FAMILIES = {
  blank: 0,
  iri: 1,
  integer: 2,
  decimal: 2,
  double: 2,
  string: 3,
  tagged: 3,
  boolean: 4,
  timestamp: 5,
  date: 6,
  duration: 8,
};

function formKey({ kind, value, isRead }: Form, term: Operand): string {
  if (kind === 'opaque') return "'9'";
  if (kind === 'unsure') return failure('a literal of this datatype cannot be ordered', term.text, 'string');
  const key = joined(`'${FAMILIES[kind]}'`, FAMILIES[kind] === FAMILIES.integer ? numberKey(value) : textKeyOf(value));
  return isRead ? `COALESCE(${key}, '9')` : key;
}

function termKey(term: Operand): string {
  const { text, heads } = term;
  if (heads && heads.length <= 1 && !mayHave(term, (kind) => !['iri', 'blank', 'string'].includes(kind)))
    return `HEX(${text})`;
  const forms = formsOf(term);
  if (forms.every(({ kind }) => kind === 'unsure')) decline('of literals of this datatype');
  // Equal values go by their spellings, and a double's matters only beside another's.
  const digits = (heads?.includes(DOUBLE_HEAD) ?? true) ? textIn(term).text : "''";
  const isDouble = `STARTSWITH(${text}, '${JAVA_DOUBLE_HEAD}')`;
  const spelling =
    heads?.includes(JAVA_DOUBLE_HEAD) === false
      ? text
      : cases([isDouble, joined(`'${DOUBLE_HEAD}'`, digits)], otherwise(text));
  return joined(cases(...forms.map((form) => [form.when, formKey(form, term)] as const)), "'!'", `HEX(${spelling})`);
}

/** A text of ASCII without spaces or commas, whose order is that of ORDER BY, and which only equal values share. */
export function textKeyOf(value: Operand): string {
  const { text, type } = value;
  switch (type) {
    case 'integer':
    case 'timestamp':
      return asText(`${cast(text, 'DECIMAL(21, 0)')} + ${cast("'2E19'", 'DECIMAL(21, 0)')}`);
    case 'decimal':
      return decimalKey(value);
    case 'double':
      return numberKey(value);
    case 'boolean':
    case 'date':
      return asText(text);
    case 'term':
      return termKey(value);
    default:
      return isCompound(type) ? decline('of arrays') : `HEX(${text})`;
  }
}

export function hasOwnOrder({ type, isNumber }: Held): boolean {
  return type === 'double' ? !!isNumber : ['integer', 'timestamp', 'boolean', 'date'].includes(type);
}

/** In ascending order, they give that of ORDER BY. Each is null where the value is. */
export function sortKeysOf(value: Held): string[] {
  const { text, type } = value;
  if (hasOwnOrder(value)) return [keyOf(value).text];
  if (type !== 'double') return [named('ORDER BY', 'ORDER', () => textKeyOf(value))];
  const unlessNaN = (number: string, nan: string): string =>
    cases([isNoNaN(text), number], [`${text} IS NOT NULL`, nan]);
  return [unlessNaN('0', '1'), unlessNaN(withOneZero(value), '0e0')];
}

function onDoubles(operator: string, a: Operand, b: Operand, test: boolean): string {
  const hasConstant = a.value !== undefined || b.value !== undefined;
  const isEquality = operator === '=' || operator === '<>';
  if (!isEquality && ((test && hasConstant) || (a.isNumber && b.isNumber))) return `(${a.text} ${operator} ${b.text})`;
  // The planner would take `x <= x` to be true, `NOT x < y` for `x >= y`, and `=` for a test of bytes.
  const left = hasConstant || operator === '<' || operator === '>' ? a.text : hidden(a.text, 'double');
  return hidden(`${left} ${operator} ${b.text}`, 'boolean');
}

/** A number with the sign of `a - b`, if that needs no division. */
function acrossRatio({ ratio }: Operand, other: Operand): string | undefined {
  if (!ratio || (other.value === undefined && other.scaled?.places !== 0)) return undefined;
  const [[above, below], bound] = [ratio, scaledOf(other)];
  if (typeof bound.places !== 'number' || bound.places > FEW_PLACES) return undefined;
  const gap = added(scaledOf(above), multiplied(bound, scaledOf(below)), '-');
  return `${signOf({ ...gap, needs: [...gap.needs, ...nonZero(below)] })} * SIGN(${below.text})`;
}

function onDecimals(operator: string, a: Operand, b: Operand): string {
  const [forward, backward] = [acrossRatio(a, b), acrossRatio(b, a)];
  if (forward) return `(${forward} ${operator} 0)`;
  if (backward) return `(0 ${operator} ${backward})`;
  if (operator === '=' || operator === '<>') return `(${bare(a)} ${operator} ${bare(b)})`;
  const isWorked = [a, b].some(({ scaled }) => scaled && scaled.places !== 0);
  if (isWorked) return `(${signOf(added(scaledOf(a), scaledOf(b), '-'))} ${operator} 0)`;
  return `(${decimalKey(a)} ${operator} ${decimalKey(b)})`;
}

/** Of two values of one type that is not `term`. A `test` is one conjunct of a condition. */
export function compared(name: string, a: Operand, b: Operand, test: boolean): Operand {
  const operator = name === '!=' ? '<>' : name;
  if (a.type === 'double') return truthOf(onDoubles(operator, a, b, test));
  if (a.type === 'decimal') return truthOf(onDecimals(operator, a, b));
  const isSafe = ({ value }: Operand): boolean => typeof value === 'string' && BELOW_SURROGATES.test(value);
  const isPlain = a.type !== 'string' || name === '=' || name === '!=' || isSafe(a) || isSafe(b);
  return truthOf(isPlain ? `(${bare(a)} ${operator} ${bare(b)})` : `(HEX(${a.text}) ${operator} HEX(${b.text}))`);
}

/** SQL's GREATEST or LEAST of two values of one type. */
export function extremeOf(operator: '>=' | '<=', a: Operand, b: Operand): string {
  if (hasOwnOrder(a) && hasOwnOrder(b)) return `${operator === '>=' ? 'GREATEST' : 'LEAST'}(${a.text}, ${b.text})`;
  const present = [`${a.text} IS NOT NULL`, `${b.text} IS NOT NULL`];
  if (a.type !== 'double')
    return cases([present, cases([`${textKeyOf(a)} ${operator} ${textKeyOf(b)}`, a.text], otherwise(b.text))]);
  // NaN is the greatest, and no comparison with it holds.
  const byValue = cases([compared(operator, a, b, false).text, a.text], otherwise(b.text));
  return cases([present, cases([isNoNaN(operator === '>=' ? a.text : b.text), byValue], otherwise(a.text))]);
}
