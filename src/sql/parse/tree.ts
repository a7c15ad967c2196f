// SQL's queries as they are written, before any name is looked up.

import type { WrittenSpan } from '../../languages/sparql/clauses/duration.js';
import type { WrittenWindow } from '../../languages/sparql/clauses/window-clause.js';
import type { Application, Expression } from './expression-tree.js';

export * from './expression-tree.js';

export interface Placed {
  readonly offset: number;
}

export interface Name extends Placed {
  readonly text: string;
  readonly quoted: boolean;
}

export type SelectItem =
  | (Placed & { readonly kind: 'star'; readonly table?: Name })
  | { readonly kind: 'value'; readonly value: Expression; readonly name: Name; readonly aliased: boolean };

export interface Alias {
  readonly name: Name;
  readonly columns: readonly Name[];
}

export interface JoinedTables extends Placed {
  readonly kind: 'join';
  readonly type: 'inner' | 'left' | 'right' | 'full';
  readonly left: From;
  readonly right: From;
  readonly on?: Expression;
  readonly using?: readonly Name[] | 'natural';
}

/** Cayuga's NEXT and FOLD. Only FOLD has `done` and aggregates. */
export interface Sequence extends Placed {
  readonly kind: 'sequence';
  readonly operator: 'NEXT' | 'FOLD';
  readonly left: From;
  readonly right: From;
  readonly condition: Expression;
  readonly done?: Expression;
  readonly aggregates: readonly { readonly value: Expression; readonly name: Name }[];
  readonly within: WrittenSpan;
}

export interface WindowClause extends Placed {
  readonly written: WrittenWindow;
  readonly partition: readonly Name[];
}

export interface NamedTable {
  readonly kind: 'named';
  readonly path: readonly Name[];
  readonly alias?: Alias;
  readonly window?: WindowClause;
  /** It is read as a stream, even if it is a relation. */
  readonly isOutput?: boolean;
  /** It is a stream of changes, and brings the tables `old` and `new` into reach. */
  readonly hasSides?: boolean;
}

/** The old and the new rows of a view, from the streams of those that it has lost and gained. */
export interface Changes {
  readonly kind: 'changes';
  readonly view: Name;
  readonly removed: Name;
  readonly added: Name;
}

export interface TableFunction {
  readonly kind: 'function';
  readonly call: Application;
  readonly ordinality: boolean;
  readonly alias?: Alias;
}

export type From =
  | TableFunction
  | NamedTable
  | Changes
  | (Placed & { readonly kind: 'clock' })
  | { readonly kind: 'derived'; readonly query: Query; readonly alias?: Alias }
  | Sequence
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

export interface SetOperation extends Omit<Union, 'kind'> {
  readonly kind: 'set operation';
  readonly operator: 'EXCEPT' | 'INTERSECT';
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

export type Query = Select | Union | SetOperation | Ordered | With;
