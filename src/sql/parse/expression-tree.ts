// SQL's expressions as they are written, before any name is looked up.

import type { Constant } from '../../plan/expr.js';
import { constant } from '../../plan/expr.js';
import type { ArrayType, ColumnType, Value, ValueType } from '../../values/value.js';
import type { Name, OrderKey, Placed, Query } from './tree.js';

export interface ColumnName extends Placed {
  readonly kind: 'column';
  readonly table?: Name;
  readonly name: Name;
}

export interface Literal extends Placed {
  readonly kind: 'literal';
  readonly constant: Constant;
}

/** A function or an operator, by its name in upper case. */
export interface Application extends Placed {
  readonly kind: 'apply';
  readonly name: string;
  /** None for COUNT(*). */
  readonly args: readonly Expression[];
  readonly distinct?: boolean;
  readonly filter?: Expression;
  /** An aggregate's ORDER BY, which stands after its arguments or else `within` a WITHIN GROUP. */
  readonly order?: readonly OrderKey[];
  readonly within?: boolean;
}

export interface Cast extends Placed {
  readonly kind: 'cast';
  readonly args: readonly [Expression];
  readonly type: ColumnType | ArrayType;
  /** The most characters of a string, the places of a decimal, or the SRID of a geometry. */
  readonly size?: number;
  readonly isGeography?: boolean;
}

export interface Subquery extends Placed {
  readonly kind: 'subquery';
  readonly form: 'exists' | 'scalar' | 'any' | 'all';
  /** Of ANY or ALL. IN is `= ANY`. */
  readonly operator?: string;
  /** What is compared with its rows. */
  readonly args: readonly Expression[];
  readonly query: Query;
}

export type Expression = ColumnName | Literal | Application | Cast | Subquery;

export function apply(name: string, { offset }: Placed, ...args: Expression[]): Application {
  return { kind: 'apply', name, args, offset };
}

export function literal(type: ValueType, value: Value, { offset }: Placed): Literal {
  return { kind: 'literal', constant: constant(type, value), offset };
}

export function isApplication<Name extends string>(
  node: Expression,
  name: Name,
): node is Application & { readonly name: Name } {
  return node.kind === 'apply' && node.name === name;
}

/** Does not look into the queries of subqueries. */
export function contains(node: Expression, test: (node: Expression) => boolean): boolean {
  return test(node) || ('args' in node && node.args.some((arg) => contains(arg, test)));
}

const sizes = new WeakMap<Expression, number>();

/** BETWEEN and a simple CASE repeat an operand, which counts each time. */
export function sizeOf(node: Expression): number {
  if (!('args' in node)) return 1;
  const size = sizes.get(node) ?? node.args.reduce((sum, arg) => sum + sizeOf(arg), 1);
  sizes.set(node, size);
  return size;
}
