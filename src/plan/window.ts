// What a query says about a window. Times are whole ticks.

import type { ColumnRef } from './expr.js';
import type { Plan } from './plan.js';

/** A length of time. Months and days are on the calendar of the window's zone; with no zone, days count as ticks. */
export interface Span {
  readonly months: number;
  readonly days: number;
  readonly ticks: number;
}

/** One end of a window's stretch: some way before its latest instant, or a fixed time, which may be -Infinity. */
export type Edge = { readonly kind: 'ago'; readonly span: Span } | { readonly kind: 'at'; readonly time: number };

/** What a window reads from each event's own graph, for WHERE and PARTITION BY. */
export interface Selection {
  /** Its patterns have the scope `eventScope(stream)`. An event is let in if this has a solution for it. */
  readonly plan: Plan;
  /** The variables of that solution by whose values rows are counted. */
  readonly partition: readonly ColumnRef[];
  /** Equal for equal selections. */
  readonly key: string;
  /** The clauses as written, for `explain`. */
  readonly partitionText?: string;
  readonly whereText?: string;
}

/** STARQL's pulse: instants at the multiples of `every` from a window's origin, from `start` to `end` inclusive. */
export interface Pulse {
  readonly every: number;
  /** It is the window's origin too. */
  readonly start?: number;
  readonly end?: number;
}

/** The events stamped in a stretch of time, or the last few of them. */
export interface Window {
  readonly from: Edge;
  /** A fixed end needs a fixed start. With no step, that end is the window's one instant. */
  readonly to: Edge;
  /** Which edges belong to the stretch. */
  readonly closed: 'left' | 'right' | 'both';
  /**
   * Only months, only days or only ticks. Edges may have months or days only if the step has.
   * With no step, the instants are the times at which the content changes.
   */
  readonly step?: Span;
  /** An instant that the steps count from. By default the epoch, or on a calendar the first midnight of 1970. */
  readonly origin?: number;
  /** Gives the instants, in place of a step in ticks. At each, the window is as it was at its latest step. */
  readonly pulse?: Pulse;
  /** A name that `parseZone` knows. */
  readonly zone?: string;
  /** Only the last so many events of the stretch, or of each partition. */
  readonly rows?: number;
  readonly selection?: Selection;
  /** NOW: its emptying is no instant for RSTREAM. */
  readonly momentary?: boolean;
}

/** A window on a stream. Equal ones hold the same rows, whatever a query calls them. */
export interface StreamWindow {
  /** The stream's name in the catalog. */
  readonly stream: string;
  readonly window: Window;
}

export function ticks(count: number): Span {
  return { months: 0, days: 0, ticks: count };
}

export function ago(span: Span): Edge {
  return { kind: 'ago', span };
}

export const THE_INSTANT = ago(ticks(0));
export const THE_BEGINNING: Edge = { kind: 'at', time: -Infinity };
export const NOW_WINDOW: Window = { from: THE_INSTANT, to: THE_INSTANT, closed: 'both', momentary: true };

/** What GRAPH reads of a stream: all of its retained rows, late ones too. It gives no instants. */
export function wholeHistory(stream: string): StreamWindow {
  return { stream, window: { from: THE_BEGINNING, to: { kind: 'at', time: Infinity }, closed: 'both' } };
}

export function isWholeHistory({ window: { to } }: StreamWindow): boolean {
  return to.kind === 'at' && to.time === Infinity;
}

function spanKey(span?: Span): number[] | undefined {
  return span && [span.months, span.days, span.ticks];
}

export function windowKey({ stream, window }: StreamWindow): string {
  const { from, to, closed, step, origin, zone, rows, selection, momentary = false, pulse } = window;
  const edges = [from, to].map((edge) => (edge.kind === 'at' ? edge.time : spanKey(edge.span)));
  const beats = pulse ? [pulse.every, pulse.start, pulse.end] : [];
  return JSON.stringify([
    stream,
    edges,
    closed,
    spanKey(step),
    origin,
    zone,
    rows,
    selection?.key,
    momentary,
    ...beats,
  ]);
}

/** The START of a query's pulse. It asks for the instants from then on, even if they are past. */
export function pulseStart(windows: readonly StreamWindow[]): number | undefined {
  return windows.at(0)?.window.pulse?.start;
}

/** When a row leaves is known as it enters, and there is such a time. */
export function expiresByTime({ from, rows }: Window): boolean {
  return from.kind === 'ago' && rows === undefined;
}

export function onlyGrows({ from, rows }: Window): boolean {
  return from.kind === 'at' && rows === undefined;
}

/** Those that belong to a window which does not say. */
export function defaultEdges({ from, to, step }: Omit<Window, 'closed'>): Window['closed'] {
  if (step || to.kind === 'at') return 'left';
  return from.kind === 'at' ? 'both' : 'right';
}
