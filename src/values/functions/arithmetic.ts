// Arithmetic and the numeric functions. Where a double might come out as negative zero, adding zero makes it zero.

import {
  addDecimals,
  ceilDecimal,
  compareDecimals,
  floorDecimal,
  integerToDecimal,
  negateDecimal,
  roundDecimal,
  subtractDecimals,
} from '../decimal.js';
import { addIntegers, negateInteger, subtractIntegers } from '../integer.js';
import { DECIMAL, INTEGER, higherRank, numericOf, numericTerm, promote, rankOf } from '../numeric.js';
import type { Term } from '../term.js';
import type { Decimal, Integer } from '../value.js';
import type { Overload } from './overload.js';
import { decimalProduct, decimalQuotient, integerProduct } from './products.js';
import type { FunctionTable } from './table.js';
import { partial, total, volatile } from './table.js';
import {
  addTemporal,
  divideTemporal,
  multiplyTemporal,
  subtractTemporal,
  subtractTimestamps,
} from './temporal-arithmetic.js';

interface BinaryOperator {
  /** Without it, integers are taken as decimals. */
  readonly integer?: (a: Integer, b: Integer) => Integer;
  readonly decimal: (a: Decimal, b: Decimal) => Decimal | null;
  readonly double: (a: number, b: number) => number;
  readonly inlineDouble: (a: string, b: string) => string;
  /** For operands that are not both numeric. */
  readonly temporal: (a: Term, b: Term) => Term | null;
}

function applyBinary(operator: BinaryOperator, a: Term, b: Term): Term | null {
  const rankOfA = rankOf(a);
  const rankOfB = rankOf(b);
  if (!rankOfA || !rankOfB) return operator.temporal(a, b);
  const valueA = numericOf(a, rankOfA);
  const valueB = numericOf(b, rankOfB);
  if (valueA === undefined || valueB === undefined) return null;
  if (rankOfA === INTEGER && rankOfB === INTEGER && operator.integer) {
    return numericTerm(operator.integer(valueA as Integer, valueB as Integer), INTEGER);
  }
  const rank = higherRank(DECIMAL, higherRank(rankOfA, rankOfB));
  const x = promote(valueA, rankOfA, rank);
  const y = promote(valueB, rankOfB, rank);
  const result =
    rank === DECIMAL ? operator.decimal(x as Decimal, y as Decimal) : operator.double(x as number, y as number);
  return result === null ? null : numericTerm(result, rank);
}

function binary(operator: BinaryOperator): Overload[] {
  const { integer, decimal, double, inlineDouble } = operator;
  const onDecimals = partial(['decimal', 'decimal'], 'decimal', decimal);
  // Division is both the one operator that leaves the integers and the one that can fail on exact numbers.
  const exact = integer
    ? [total(['integer', 'integer'], 'integer', integer), { ...onDecimals, total: true }]
    : [
        partial(['integer', 'integer'], 'decimal', (a, b) => decimal(integerToDecimal(a), integerToDecimal(b))),
        onDecimals,
      ];
  return [
    ...exact,
    total(['double', 'double'], 'double', double, inlineDouble),
    partial(['term', 'term'], 'term', (a, b) => applyBinary(operator, a, b)),
  ];
}

function unary(
  integer: (a: Integer) => Integer,
  decimal: (a: Decimal) => Decimal,
  double: (a: number) => number,
  inlineDouble: (a: string) => string,
): Overload[] {
  return [
    total(['integer'], 'integer', integer),
    total(['decimal'], 'decimal', decimal),
    total(['double'], 'double', double, inlineDouble),
    partial(['term'], 'term', (term) => {
      const rank = rankOf(term);
      const value = rank && numericOf(term, rank);
      if (!rank || value === undefined) return null;
      if (rank === INTEGER) return numericTerm(integer(value as Integer), rank);
      return numericTerm(rank === DECIMAL ? decimal(value as Decimal) : double(value as number), rank);
    }),
  ];
}

function same<T>(value: T): T {
  return value;
}

export const ARITHMETIC: FunctionTable = {
  '+': [
    ...binary({
      integer: addIntegers,
      decimal: addDecimals,
      double: (a, b) => a + b,
      inlineDouble: (a, b) => `(${a} + ${b})`,
      temporal: addTemporal,
    }),
    ...unary(same, same, same, same),
  ],
  '-': [
    total(['timestamp', 'timestamp'], 'term', subtractTimestamps),
    ...binary({
      integer: subtractIntegers,
      decimal: subtractDecimals,
      double: (a, b) => a - b,
      inlineDouble: (a, b) => `(${a} - ${b})`,
      temporal: subtractTemporal,
    }),
    ...unary(
      negateInteger,
      negateDecimal,
      (a) => 0 - a,
      (a) => `(0 - ${a})`,
    ),
  ],
  '*': binary({
    integer: integerProduct,
    decimal: decimalProduct,
    double: (a, b) => a * b + 0,
    inlineDouble: (a, b) => `(${a} * ${b} + 0)`,
    temporal: multiplyTemporal,
  }),
  '/': binary({
    decimal: decimalQuotient,
    double: (a, b) => a / b + 0,
    inlineDouble: (a, b) => `(${a} / ${b} + 0)`,
    temporal: divideTemporal,
  }),
  abs: unary(
    (a) => (a < 0 ? negateInteger(a) : a),
    (a) => (compareDecimals(a, 0) < 0 ? negateDecimal(a) : a),
    Math.abs,
    (a) => `Math.abs(${a})`,
  ),
  round: unary(
    same,
    roundDecimal,
    (a) => Math.round(a) + 0,
    (a) => `(Math.round(${a}) + 0)`,
  ),
  ceil: unary(
    same,
    ceilDecimal,
    (a) => Math.ceil(a) + 0,
    (a) => `(Math.ceil(${a}) + 0)`,
  ),
  floor: unary(same, floorDecimal, Math.floor, (a) => `Math.floor(${a})`),
  rand: [volatile(total([], 'double', Math.random))],
};
