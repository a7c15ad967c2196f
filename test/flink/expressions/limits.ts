// The values for which a job may fail. For all others it must give our answer.

import type { Expr } from '../../../src/plan/expr.js';
import { argsOf } from '../../../src/plan/expr.js';
import { fromTerm, lexical } from '../../../src/values/lexical.js';
import type { Term } from '../../../src/values/term.js';
import type { Value, ValueType } from '../../../src/values/value.js';

interface Typed {
  readonly type: ValueType;
  readonly value: Value;
}

function typed(type: ValueType, value: Value): Typed {
  return type === 'term' && value !== null ? fromTerm(value as Term) : { type, value };
}

function isTooLarge({ type, value }: Typed): boolean {
  if (type === 'integer') return BigInt.asIntN(64, BigInt(value!)) !== BigInt(value!);
  return (type === 'timestamp' || type === 'date') && !/^\d{4}-/.test(lexical(type, value));
}

/** How many it has before and after its point. */
function digitsOf({ type, value }: Typed): [number, number] {
  const [whole, fraction = ''] = lexical(type, value).replace('-', '').split('.');
  return [whole.length, fraction.length];
}

function hasTooManyDigits(name: string, numbers: readonly Typed[]): boolean {
  const digits = numbers.map(digitsOf);
  const [whole, places] = [0, 1].map((side) => Math.max(...digits.map((each) => each[side])));
  if (name === '/' || name === 'sql:divide') return whole + places > 24 || digits[0][0] + (digits[1]?.[1] ?? 0) > 13;
  return name === '*'
    ? digits
        .slice(0, 2)
        .flat()
        .reduce((a, b) => a + b) > 38
    : whole + places > 37;
}

function isHardToSpell(value: number): boolean {
  const size = Math.abs(value);
  const isLong = size.toExponential().replace(/e.*|\./g, '').length > 15;
  return size !== 0 && (size < 1e-299 || (isLong && (size >= 1e16 || size < 1e-9)));
}

export function isBeyondLimits(expr: Expr, given: readonly Value[], result: Value): boolean {
  const name = expr.kind === 'call' ? expr.name.replace(/.*#/, '') : expr.kind;
  const args = argsOf(expr)
    .map(({ type }, i) => typed(type, given[i]))
    .filter(({ value }) => value !== null);
  const made = typed(expr.type, result);
  const all = result === null ? args : [...args, made];
  if (all.some(isTooLarge)) return true;
  const doubles = args
    .filter(({ type, value }) => type === 'double' && Number.isFinite(value))
    .map(({ value }) => value as number);
  if (name === 'decimal')
    return doubles.some((value) => value !== 0 && !(Math.abs(value) >= 1e-6 && Math.abs(value) < 1e16));
  if (['integer', 'byte'].includes(name)) return doubles.some((value) => Math.abs(value) >= 2 ** 63);
  if (['str', 'string', 'fill'].includes(name)) return doubles.some(isHardToSpell);
  if (name === 'lcase' || name === 'ucase') return /[\p{Cn}]|Σ/u.test(String(given[0]).replace(/^.?ΑΣ$/, ''));
  if (name === 'regex' || name === 'replace') return /\p{Cn}/u.test(String(given[0]));
  if (name === 'date' && result !== null) return args[0].type === 'string' && made.type !== 'date';
  const isExact = all.every(({ type }) => type === 'integer' || type === 'decimal');
  const count = given.length === 2 ? all.slice(0, args.length) : all;
  return isExact && all.some(({ type }) => type === 'decimal') && hasTooManyDigits(name, count);
}
