// Rows such as `(a, b)`. A comparison of two becomes comparisons of their fields.

import type { Cursor } from './tokens.js';
import type { Expression, Placed } from './tree.js';
import { apply, isApplication } from './tree.js';

export function isRow(node: Expression): boolean {
  return isApplication(node, 'ROW');
}

export function fieldsOf(node: Expression): readonly Expression[] {
  return isApplication(node, 'ROW') ? node.args : [node];
}

/** Either may be a plain value, which is a row of one. */
export function compareRows(
  cursor: Cursor,
  operator: string,
  at: Placed,
  left: Expression,
  right: Expression,
): Expression {
  const [a, b] = [fieldsOf(left), fieldsOf(right)];
  if (a.length !== b.length) {
    if (right.kind === 'subquery')
      throw cursor.fault('unsupported', 'comparing a row with a subquery is not supported', right, 'Use IN.');
    throw cursor.fault('invalid', `these rows have ${a.length} and ${b.length} values`, right);
  }
  const test = (name: string, i: number): Expression => apply(name, at, a[i], b[i]);
  if (a.length === 1) return test(operator, 0);
  if (operator === '=' || operator === '<>') {
    return { ...apply(operator === '=' ? 'AND' : 'OR', at), args: a.map((_, i) => test(operator, i)) };
  }
  // The first pair that is not equal decides, and a null there leaves the order unknown.
  return cursor.nested(
    () =>
      a
        .slice(0, -1)
        .reduceRight(
          (rest: Expression, _, i) => apply('CASE', at, test('=', i), rest, test(operator, i)),
          test(operator, a.length - 1),
        ),
    a.length,
  );
}
