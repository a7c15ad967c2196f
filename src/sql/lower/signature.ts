// The shape of a scalar function or operator of SQL.

import type { Expr } from '../../plan/expr.js';
import { call } from '../../plan/expr.js';
import type { ValueType } from '../../values/value.js';
import type { Placed } from '../parse/tree.js';
import { cast, coerce } from './coercion.js';
import type { Context, Operand } from './context.js';

export interface Invocation extends Placed {
  readonly context: Context;
  readonly name: string;
  readonly args: readonly Operand[];
}

export interface SqlFunction {
  /** The least and the most arguments. */
  readonly arity: readonly [number, number];
  readonly lower: (invocation: Invocation) => Expr;
}

/** By name. A key may list several names, with commas between them. */
export type SqlFunctions = Readonly<Record<string, SqlFunction>>;

/** A function whose parameters have fixed types. `text` takes a value of any type, as its text. */
export function typed(
  params: readonly (ValueType | 'text')[],
  target: string | ((...args: Expr[]) => Expr),
  optional = 0,
): SqlFunction {
  return {
    arity: [params.length - optional, params.length],
    lower({ context, name, args }) {
      const exprs = args.map((arg, i) => {
        const param = params[i];
        return param === 'text' ? cast(context, arg, 'string') : coerce(context, arg, param, name);
      });
      return typeof target === 'string' ? call(target, ...exprs) : target(...exprs);
    },
  };
}
