// What a STARQL query says of its window's states, once macros are expanded: first-order and temporal logic.

import type { ColumnRef, Expr } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Location } from '../../values/errors.js';

/** A variable that stands for a state's number, counted from 0. Its name starts with `#`, however it was written. */
export function indexVariable(name: string): ColumnRef {
  return { kind: 'column', name: `#${name}`, type: 'integer' };
}

/** `max`: the number of the last state. */
export const LAST_STATE = indexVariable('.max');

export type UnaryTemporal = 'previous' | 'once' | 'historically' | 'next' | 'eventually' | 'always';

interface Graph {
  readonly kind: 'graph';
  /** An integer over index variables. Without it, the current state. */
  readonly index?: Expr;
  /** Blank nodes are variables named with `_:`, and no two atoms share one. */
  readonly triples: readonly TriplePattern[];
  /** GRAPH i IN name: of the windows, only the one with this place after FROM is read. */
  readonly window?: number;
}

interface Quantified {
  readonly kind: 'exists' | 'forall';
  /** Indexes and others. No two quantifiers of a formula bind the same name, and none binds a free one. */
  readonly variables: readonly ColumnRef[];
  readonly body: Formula;
}

/** IF p THEN q is NOT p OR q. A test that is in error is false. */
export type Formula = { readonly location: Location } & (
  | Graph
  | Quantified
  | { readonly kind: 'test'; readonly condition: Expr }
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Formula[] }
  | { readonly kind: 'not' | UnaryTemporal; readonly body: Formula }
  | { readonly kind: 'since' | 'until'; readonly left: Formula; readonly right: Formula }
);

/** A variable as it was written: one that had to be renamed has a dot and a number after that. */
export function writtenName({ name }: ColumnRef): string {
  return name.replace(/^#|\.\d+$/g, '');
}
