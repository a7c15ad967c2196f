// What a STARQL query says of its window's states, once macros are expanded: first-order and temporal logic.

import type { ColumnRef, Expr } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Term } from '../../values/term.js';
import type { Tick } from '../../values/time.js';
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

/** A test that is in error is false. */
export type Formula = { readonly location: Location } & (
  | Graph
  | Quantified
  | { readonly kind: 'test'; readonly condition: Expr }
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Formula[] }
  | { readonly kind: 'if'; readonly premise: Formula; readonly conclusion: Formula }
  | { readonly kind: 'not' | UnaryTemporal; readonly body: Formula }
  | { readonly kind: 'since' | 'until'; readonly left: Formula; readonly right: Formula }
);

/** How a query's windows are cut into states. Lengths and times are ticks. */
export interface Sequencing {
  /** In the order after FROM. A lagged window's events count as that much later than they are stamped. */
  readonly windows: readonly { readonly window: StreamWindow; readonly lag: number }[];
  /** A state for each such stretch that has an event, and not for each timestamp. */
  readonly stretch?: { readonly length: number; readonly origin: number };
  /** The static graphs that a state sees, by default the project's default graph. */
  readonly graphs?: readonly Term[];
  readonly tick: Tick;
}

/** A variable as it was written: one that had to be renamed has a dot and a number after that. */
export function writtenName({ name }: ColumnRef): string {
  return name.replace(/^#|\.\d+$/g, '');
}
