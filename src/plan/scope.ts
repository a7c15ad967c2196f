// The graphs in which patterns are matched.

import { LATER, STRETCH_START } from '../values/functions/time-axis.js';
import type { Term } from '../values/term.js';
import type { Integer } from '../values/value.js';
import type { ColumnRef, Constant, Expr } from './expr.js';
import { call, constant, variable } from './expr.js';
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
  /** A match lies in one state of the windows, together with any `data`, and binds this to the state's time. */
  readonly state?: ColumnRef | Constant;
  /** For each window, by how many microseconds its events count as later than they are stamped. */
  readonly lags?: readonly Integer[];
  /** A state is the events of one such stretch, in microseconds, and its time is the stretch's start. */
  readonly stretch?: { readonly length: Integer; readonly origin: Integer };
  /** The windows whose events make the states, where these are more than it reads. */
  readonly united?: Pick<Scope, 'windows' | 'lags'>;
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

/** The time of the state that an event of the scope's window with this place belongs to. */
export function stateTime({ lags, stretch }: Scope, place: number, time: Expr): Expr {
  const shifted = lags?.[place] ? call(LATER, time, constant('integer', lags[place])) : time;
  if (!stretch) return shifted;
  return call(STRETCH_START, shifted, constant('integer', stretch.length), constant('timestamp', stretch.origin));
}

/** The variables that say which graph, state or event a match lies in. */
export function threadsOf({ graph, state, event }: Scope): ColumnRef[] {
  return [graph, state, event].filter((part) => part?.kind === 'column');
}
