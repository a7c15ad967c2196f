// SPARQL's comparisons, sums and differences, for numbers, strings and IRIs. An error is `undefined`.

import type { Term } from './scenario.js';
import { XSD, isNumber, isString, literal, textOf } from './terms.js';

const PLACES = 6;

const isDouble = (term: Term): boolean => term.endsWith('#double>');
const doubleOf = (term: Term): number => Number(textOf(term).replace('INF', 'Infinity'));

export const integer = (value: number): Term => literal(String(value), `<${XSD}integer>`);

/** An integer or a decimal, in millionths. */
function exactOf(term: Term): bigint {
  const [whole, fraction = ''] = textOf(term).split('.');
  return BigInt(whole + fraction.padEnd(PLACES, '0'));
}

function exactText(millionths: bigint): string {
  const digits = String(millionths < 0n ? -millionths : millionths).padStart(PLACES + 1, '0');
  return `${millionths < 0n ? '-' : ''}${digits.slice(0, -PLACES)}.${digits.slice(-PLACES)}`.replace(/\.?0*$/, '');
}

export function calculate(operator: '+' | '-', left: Term, right: Term): Term | undefined {
  if (!isNumber(left) || !isNumber(right)) return undefined;
  if (isDouble(left) || isDouble(right)) {
    const value = doubleOf(left) + (operator === '+' ? 1 : -1) * doubleOf(right);
    return literal(String(value).replace('Infinity', 'INF'), `<${XSD}double>`);
  }
  const type = [left, right].every((term) => term.endsWith('#integer>')) ? 'integer' : 'decimal';
  return literal(exactText(exactOf(left) + (operator === '+' ? 1n : -1n) * exactOf(right)), `<${XSD}${type}>`);
}

/** Below, at or above zero, or NaN, for two terms that have an order. */
function orderOf(left: Term, right: Term): number | undefined {
  const order = <T>(one: T, other: T): number => (one < other ? -1 : one > other ? 1 : one === other ? 0 : NaN);
  if (isString(left) && isString(right)) return order(textOf(left), textOf(right));
  if (!isNumber(left) || !isNumber(right)) return undefined;
  if (isDouble(left) || isDouble(right)) return order(doubleOf(left), doubleOf(right));
  return order(exactOf(left), exactOf(right));
}

/** False when in error. A number and a string are known to be unequal. */
export function compares(operator: '<' | '<=' | '=' | '!=' | '>=' | '>', left: Term, right: Term): boolean {
  const order = orderOf(left, right);
  if (order === undefined) return operator === (left === right ? '=' : '!=');
  const outcomes = { '<': order < 0, '<=': order <= 0, '=': order === 0, '>=': order >= 0, '>': order > 0 };
  return operator === '!=' ? order !== 0 : outcomes[operator];
}
