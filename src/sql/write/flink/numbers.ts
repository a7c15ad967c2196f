// Arithmetic and the functions on numbers. A double may be -0 in Flink, which only a division or a key can tell.

import { converter } from '../../../values/functions/registry.js';
import type { ValueType } from '../../../values/value.js';
import { COLUMN_BITS } from '../draft.js';
import { added, decimalOf, divided, multiplied, nonZero, rounded, scaledOf } from './decimals.js';
import type { Operand } from './held.js';
import { decline } from './held.js';
import { bare, constantOf, doubleLiteral } from './literals.js';
import type { Writer, Writers } from './phrases.js';
import { asText, cases, cast, failure, otherwise, replaced } from './phrases.js';

export const INFINITY = doubleLiteral(Infinity);
const MOST_PLACES = 15;

/** The planner would drop a plain `+ 0`. */
export function withOneZero({ text, value, isWhole }: Operand): string {
  return value !== undefined || isWhole ? text : `(0e0 - (0e0 - ${text}))`;
}

/** It is false for NaN, and may stand only where nothing negates it. */
export function isNoNaN(double: string): string {
  return `ABS(${double}) >= 0e0`;
}

export function promoted(number: Operand, type: ValueType): Operand {
  if (number.type === type) return number;
  if (number.value !== undefined) return constantOf(type, converter(number.type, type)?.(number.value) ?? null);
  if (type === 'decimal') return { text: asText(number.text), type, scaled: scaledOf(number) };
  return { text: cast(number.text, 'DOUBLE'), type, isNumber: true, isWhole: number.type === 'integer' };
}

/** BIGINT's arithmetic wraps, and so does a cast to it from a DECIMAL. One from a text fails, if the planner cannot skip it. */
export function narrowed(decimal: string): Operand {
  return { text: cast(`RTRIM(${asText(decimal)})`, 'BIGINT'), type: 'integer' };
}

function widened({ text }: Operand): string {
  return cast(text, 'DECIMAL(19, 0)');
}

export function onIntegers(operator: string, a: Operand, b: Operand): Operand {
  const [x, y] = [a.bits ?? COLUMN_BITS, b.bits ?? COLUMN_BITS];
  const bits = operator === '*' ? x + y : Math.max(x, y) + 1;
  if (bits < COLUMN_BITS) return { text: `(${a.text} ${operator} ${bare(b)})`, type: 'integer', bits };
  return narrowed(`${widened(a)} ${operator} ${bare(b)}`);
}

function arithmetic(operator: string): Writer {
  return (args, type) => {
    if (args.length === 1 && operator === '+') return args[0];
    const [a, b] = args.length === 1 ? [constantOf(type, 0), args[0]] : args;
    if (type === 'double') return `(${a.text} ${operator} ${operator === '/' ? withOneZero(b) : b.text})`;
    if (type === 'integer') return onIntegers(operator, a, b);
    if (operator === '/') return { ...decimalOf(divided(a, b)), ratio: a.type === 'integer' ? [a, b] : undefined };
    const [x, y] = [scaledOf(a), scaledOf(b)];
    return decimalOf(operator === '*' ? multiplied(x, y) : added(x, y, operator));
  };
}

/** The result is a number where the argument is. */
function ofDouble({ isNumber }: Operand, text: string): Operand {
  return { text, type: 'double', isNumber };
}

function rounding(onDecimal: (decimal: string) => string, onDouble = onDecimal): Writer {
  return ([a], type) =>
    type === 'integer' ? a : type === 'double' ? ofDouble(a, onDouble(a.text)) : rounded(a, 0, onDecimal);
}

/** Adding a half first would itself round. */
function halfUp(double: string): string {
  return `(FLOOR(${double}) + CASE WHEN ${double} - FLOOR(${double}) >= 0.5e0 THEN 1e0 ELSE 0e0 END)`;
}

function cutting(isRounded: boolean): Writer {
  return ([a, wanted = constantOf('integer', 0)], type) => {
    const places = wanted.value;
    if (typeof places !== 'number' || places < 0 || places > MOST_PLACES) {
      return decline(`to a number of places that is not a constant from 0 to ${MOST_PLACES}`);
    }
    if (type === 'integer') return a;
    if (type === 'decimal')
      return rounded(a, places, (cut) => `${isRounded ? 'ROUND' : 'TRUNCATE'}(${cut}, ${places})`);
    if (!isRounded && places > 0) decline('of a double to some places');
    // Flink too rounds a double as the decimal that it is written as, but it fails on what is not finite.
    const cut = isRounded
      ? cases([`ABS(${a.text}) < 1e16`, `ROUND(${a.text}, ${places})`], otherwise(a.text))
      : cases([`${a.text} < 0e0`, `CEIL(${a.text})`], otherwise(`FLOOR(${a.text})`));
    return ofDouble(a, cut);
  };
}

/** SQL's functions give null where finite arguments have no finite result. */
function real(argument: string, result: string): string {
  return cases([`ABS(${result}) < ${INFINITY}`, result], [`ABS(${argument}) < ${INFINITY}`, 'NULL'], otherwise(result));
}

export function wholePart(number: Operand): Operand {
  const { text, type } = number;
  if (type === 'integer') return number;
  if (type === 'decimal') return { text: cast(replaced(text, '\\..*'), 'BIGINT'), type: 'integer' };
  const beyond = failure('an integer is beyond 64 bits', text, 'integer');
  const fits = `ABS(${text}) < ${doubleLiteral(2 ** 63)}`;
  return { text: cases([fits, cast(text, 'BIGINT')], [`ABS(${text}) < ${INFINITY}`, beyond]), type: 'integer' };
}

export const NUMBERS: Writers = {
  '+': arithmetic('+'),
  '-': arithmetic('-'),
  '*': arithmetic('*'),
  '/': arithmetic('/'),
  abs: ([a], type) => {
    if (type === 'decimal') return `REPLACE(${a.text}, '-', '')`;
    if (type === 'double') return ofDouble(a, `ABS(${a.text})`);
    const { bits = COLUMN_BITS } = a;
    return bits < COLUMN_BITS ? { text: `ABS(${a.text})`, type, bits } : narrowed(`ABS(${widened(a)})`);
  },
  floor: rounding((number) => `FLOOR(${number})`),
  ceil: rounding((number) => `CEIL(${number})`),
  round: rounding((decimal) => `FLOOR(${decimal} + 0.5)`, halfUp),
  'sql:round': cutting(true),
  'sql:trunc': cutting(false),
  'sql:divide': ([a, b], type) => {
    if (type === 'decimal') return decimalOf(divided(a, b));
    if (type === 'double') return b.value ? `(${a.text} / ${b.text})` : `(${a.text} / NULLIF(${withOneZero(b)}, 0e0))`;
    const quotient = `(${a.text} / ${b.text})`;
    if (b.value !== undefined && b.value !== -1) return { text: cases([nonZero(b), quotient]), type, bits: a.bits };
    // The least integer has no opposite.
    return cases([`${b.text} = -1`, onIntegers('*', a, b).text], [nonZero(b), quotient]);
  },
  'sql:remainder': ([a, b], type) => {
    if (type === 'double') return decline('of doubles');
    if (type === 'integer') return { text: cases([nonZero(b), `MOD(${a.text}, ${b.text})`]), type, bits: b.bits };
    const rest = added(scaledOf(a), scaledOf(b), '%');
    return decimalOf({ ...rest, needs: [...rest.needs, ...nonZero(b)] });
  },
  'sql:sign': ([{ text }], type) => ({ text: cases([isNoNaN(text), cast(`SIGN(${text})`, 'BIGINT')]), type, bits: 1 }),
  // Flink takes a root as a power, which for minus infinity is no NaN.
  'sql:sqrt': ([{ text }]) =>
    cases(
      [`${text} >= 0e0`, `SQRT(${text})`],
      [`ABS(${text}) < ${INFINITY}`, 'NULL'],
      [`${text} IS NOT NULL`, doubleLiteral(NaN)],
    ),
  'sql:power': ([{ text }, { value }]) =>
    value === 2 ? real(text, `(${text} * ${text})`) : decline('with an exponent other than 2'),
};
