// The shapes of SQL's functions, operators and aggregates.

import type { Expr } from '../../plan/expr.js';
import { call } from '../../plan/expr.js';
import type { AggregateCall, AggregateFunction, Direction } from '../../plan/plan.js';
import type { ValueType } from '../../values/value.js';
import type { Application, Placed } from '../parse/tree.js';
import { cast, coerce } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';

export interface Invocation extends Placed {
  readonly context: Context;
  readonly name: string;
  readonly args: readonly Operand[];
}

export interface SqlFunction {
  /** The least and the most arguments. */
  readonly arity: readonly [number, number];
  /** Its arguments may be intervals. */
  readonly intervals?: boolean;
  readonly lower: (invocation: Invocation) => Expr;
}

/** By name. A key may list several names, with commas between them. */
export type SqlFunctions = Readonly<Record<string, SqlFunction>>;

export type OrderedOperand = Operand & Direction;

/** A call of an aggregate. Its arguments are over rows, and what it lowers to is over groups. */
export interface Aggregation extends Invocation {
  readonly distinct: boolean;
  readonly order: readonly OrderedOperand[];
  /** One of the algebra's aggregates, over the rows that FILTER lets through. */
  readonly of: (fn: AggregateFunction, type: ValueType, args: readonly Expr[], more?: Settings) => Expr;
  /** The array of the values, under the call's DISTINCT and ORDER BY. It is null if there are none. */
  readonly collect: (value: Expr, nulls?: 'kept') => Expr;
  /** An argument that is the same for all rows of a group, as that group's. */
  readonly shared: (arg: Operand) => Operand;
}

export type Settings = Partial<Omit<AggregateCall, 'name' | 'type' | 'fn' | 'args'>>;

export interface SqlAggregate {
  readonly arity: SqlFunction['arity'];
  /** It needs WITHIN GROUP, with one key. */
  readonly within?: boolean;
  /** It is as though DISTINCT were written. */
  readonly distinct?: boolean;
  readonly lower: (aggregation: Aggregation) => Expr;
}

export type SqlAggregates = Readonly<Record<string, SqlAggregate>>;

export function byName<Entry>(...tables: Readonly<Record<string, Entry>>[]): ReadonlyMap<string, Entry> {
  const entries = tables.flatMap((table) => Object.entries(table));
  return new Map(entries.flatMap(([names, entry]) => names.split(', ').map((name) => [name, entry] as const)));
}

export function takes({ arity: [least, most] }: Pick<SqlFunction, 'arity'>, { args }: Application): boolean {
  return args.length >= least && args.length <= most;
}

export function checkArity(context: Context, definition: Pick<SqlFunction, 'arity'>, node: Application): void {
  if (takes(definition, node)) return;
  const [least, most] = definition.arity;
  const count =
    least === most
      ? least
      : most === Infinity
        ? `${least} or more`
        : `${least} ${most > least + 1 ? 'to' : 'or'} ${most}`;
  const message = `${node.name} takes ${count} argument${most === 1 ? '' : 's'}, not ${node.args.length}`;
  throw fault(context, 'invalid', message, node);
}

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
