// SQL's expressions as they are written, before any name is looked up.

import type { Constant } from '../../plan/expr.js';
import type { ColumnType } from '../../values/value.js';
import type { Name, Placed, Query } from './tree.js';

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
}

export interface Cast extends Placed {
  readonly kind: 'cast';
  readonly args: readonly [Expression];
  readonly type: ColumnType;
  /** The most characters of a string, or the places of a decimal. */
  readonly size?: number;
}

export interface Subquery extends Placed {
  readonly kind: 'subquery';
  readonly form: 'exists' | 'in' | 'scalar';
  /** What IN looks for. */
  readonly args: readonly Expression[];
  readonly query: Query;
}

export type Expression = ColumnName | Literal | Application | Cast | Subquery;

export function apply(name: string, { offset }: Placed, ...args: Expression[]): Application {
  return { kind: 'apply', name, args, offset };
}
