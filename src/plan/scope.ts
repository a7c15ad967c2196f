// The graphs in which patterns are matched.

import type { Term } from '../values/term.js';
import type { ColumnRef, Constant } from './expr.js';
import { variable } from './expr.js';
import type { StreamWindow } from './window.js';
import { NOW_WINDOW } from './window.js';

/** The union of some windows' graphs and, with `data`, of some static graphs. */
export interface Scope {
  readonly windows: readonly StreamWindow[];
  readonly data: boolean;
  /** The named graphs to read. Without this, the default graph; or with `graph`, every named one. */
  readonly graphs?: readonly Term[];
  /** GRAPH ?g: a match lies in one of those graphs, and binds this to its name, even if it has no triples. */
  readonly graph?: ColumnRef;
  /** AT ?t: a match lies in one state of the windows, and binds this to its time. There is no `data` then. */
  readonly state?: ColumnRef | Constant;
  /** A match lies in one event, and binds this to a number that stands for it. */
  readonly event?: ColumnRef;
  /**
   * Patterns with one of these predicates or classes also match the ontology's own triples, as those are. With
   * `data`, so do those with a variable in that place.
   */
  readonly ontology?: ReadonlySet<Term>;
}

/** Whether it reads the project's own default graph, and not graphs that the query names. */
export function isDefaultGraph({ data, graphs, graph }: Scope): boolean {
  return data && !graphs && !graph;
}

export const EVENT = variable('?.event');

/** The scope of a window's selection: each event of the stream by itself. */
export function eventScope(stream: string): Scope {
  return { windows: [{ stream, window: NOW_WINDOW }], data: false, event: EVENT };
}

/** The variables that say which graph, state or event a match lies in. */
export function threadsOf({ graph, state, event }: Scope): ColumnRef[] {
  return [graph, state, event].filter((part) => part?.kind === 'column');
}
