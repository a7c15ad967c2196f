// SQL as it is written, before any name is looked up.

import type { Constant } from '../../plan/expr.js';
import type { ColumnType } from '../../values/value.js';

export interface Placed {
  readonly offset: number;
}

export interface Name extends Placed {
  readonly text: string;
  readonly quoted: boolean;
}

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

export type SelectItem =
  | (Placed & { readonly kind: 'star'; readonly table?: Name })
  | { readonly kind: 'value'; readonly value: Expression; readonly name: Name; readonly aliased: boolean };

export interface Alias {
  readonly name: Name;
  readonly columns: readonly Name[];
}

export interface JoinedTables extends Placed {
  readonly kind: 'join';
  readonly type: 'inner' | 'left' | 'right';
  readonly left: From;
  readonly right: From;
  readonly on?: Expression;
  readonly using?: readonly Name[] | 'natural';
}

export type From =
  | { readonly kind: 'named'; readonly path: readonly Name[]; readonly alias?: Alias }
  | { readonly kind: 'derived'; readonly query: Query; readonly alias?: Alias }
  | JoinedTables;

export interface Select extends Placed {
  readonly kind: 'select';
  readonly distinct: boolean;
  readonly items: readonly SelectItem[];
  readonly from?: From;
  readonly where?: Expression;
  readonly groupBy: readonly Expression[];
  readonly having?: Expression;
}

export interface Union extends Placed {
  readonly kind: 'union';
  readonly distinct: boolean;
  readonly arms: readonly Query[];
}

export interface OrderKey {
  readonly value: Expression;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface Slice extends Placed {
  readonly skip: number;
  readonly count: number;
}

export interface Ordered extends Placed {
  readonly kind: 'ordered';
  readonly query: Query;
  readonly order: readonly OrderKey[];
  readonly slice?: Slice;
}

export interface Definition extends Alias {
  readonly query: Query;
}

export interface With extends Placed {
  readonly kind: 'with';
  readonly definitions: readonly Definition[];
  readonly query: Query;
}

export type Query = Select | Union | Ordered | With;

export function apply(name: string, { offset }: Placed, ...args: Expression[]): Application {
  return { kind: 'apply', name, args, offset };
}
