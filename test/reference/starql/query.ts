// A plain description of a STARQL query, whatever its spelling. Lengths are seconds, and times microseconds.

import type { Construct, Select, Term, Triple, World } from '../scenario.js';

/** A value variable is like `?x`, and an index variable like `#i`. No two quantifiers bind the same one. */
export type Variable = string;

/** The number of the last state. */
export const MAX = 'max';

export type Expression =
  | Variable
  | Term
  /** An integer. */
  | number
  | { readonly operator: '+' | '-'; readonly left: Expression; readonly right: Expression };

export type Comparison = '<' | '<=' | '=' | '!=' | '>=' | '>';

export const UNARY_TEMPORAL = ['PREVIOUS', 'ONCE', 'HISTORICALLY', 'NEXT', 'EVENTUALLY', 'ALWAYS'] as const;

export interface Atom {
  readonly kind: 'GRAPH';
  /** Without it, the current state. */
  readonly index?: Expression;
  /** The name of the one window that it reads. */
  readonly window?: string;
  readonly triples: readonly Triple[];
}

export interface Test {
  readonly kind: 'test';
  readonly operator: Comparison;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Quantified {
  readonly kind: 'EXISTS' | 'FORALL';
  readonly variables: readonly Variable[];
  readonly parts: readonly [body: Formula];
}

export type Formula =
  | Atom
  | Test
  | Quantified
  | { readonly kind: 'AND' | 'OR'; readonly parts: readonly Formula[] }
  | { readonly kind: 'IF' | 'SINCE' | 'UNTIL'; readonly parts: readonly [Formula, Formula] }
  | { readonly kind: 'NOT' | (typeof UNARY_TEMPORAL)[number]; readonly parts: readonly [Formula] };

/** `lag <- [NOW-from, NOW-to]->slide AS name` */
export interface StarqlWindow {
  readonly name: string;
  readonly stream: string;
  readonly from: number;
  readonly to: number;
  readonly slide?: number;
  readonly lag?: number;
}

export interface Pulse {
  readonly frequency: number;
  readonly start?: number;
  readonly end?: number;
}

export interface StarqlQuery {
  /** A free index `#k` is `?k` here. */
  readonly head: Omit<Select, 'where'> | Omit<Construct, 'where'>;
  readonly windows: readonly StarqlWindow[];
  readonly pulse?: Pulse;
  readonly where: readonly Triple[];
  readonly stretch?: number;
  readonly having: Formula;
}

export interface StarqlCase extends World {
  readonly starql: StarqlQuery;
}
