// The windows that bring a stream's rows to lasting facts. Each ends where the window that shows the facts does, and
// starts as far back as an event can matter. They hold instants back, but give none.

import { needsRows } from '../../plan/analyses/needs-rows.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Plan } from '../../plan/plan.js';
import type { Lasting } from '../../plan/temporal.js';
import { inputsOf, perNode } from '../../plan/walk.js';
import type { Edge, StreamWindow, Window } from '../../plan/window.js';
import { ago, THE_BEGINNING, windowKey } from '../../plan/window.js';
import type { TimedBatch } from '../../values/batch.js';
import type { Tick } from '../../values/time.js';
import { Timing } from '../../windows/timing.js';
import type { Supplied, WindowFeed } from '../windows/feed.js';

/** Those that are among no other's inputs. */
export function lastingIn(plan: Plan): Lasting[] {
  return plan.kind === 'lasting' ? [plan] : inputsOf(plan).flatMap(lastingIn);
}

/** How many ticks before a time an event can still decide which facts hold then. May be Infinity. */
export const lookBack: (plan: Plan) => number = perNode((plan) => {
  const below = Math.max(0, ...inputsOf(plan).map(lookBack));
  if (plan.kind !== 'lasting') return below;
  const { inputs, delay, expiry = Infinity } = plan;
  // A start that is no event may stay for ever, and so may the end that came after it.
  return delay || (inputs.length > 1 && !needsRows(inputs[0])) ? Infinity : below + expiry;
});

/** The window shows only the facts that hold at its end. */
export function showsItsEnd({ momentary, rows }: Window): boolean {
  return momentary === true || rows !== undefined;
}

function earlier(edge: Edge, ticks: number): Edge {
  if (ticks === Infinity) return THE_BEGINNING;
  if (edge.kind === 'at') return { kind: 'at', time: edge.time - ticks };
  return ago({ ...edge.span, ticks: edge.span.ticks + ticks });
}

export function feedingWindow(plan: Lasting, stream: string, back = lookBack(plan)): StreamWindow {
  const { window } = plan.window as StreamWindow;
  // A fixed end may lie long after the instant.
  const start = !showsItsEnd(window) ? window.from : window.to.kind === 'ago' ? window.to : THE_BEGINNING;
  const from = earlier(start, back + 1);
  return { stream, window: { ...window, from, rows: undefined, selection: undefined, momentary: undefined } };
}

export function feedingWindows(plan: Lasting): StreamWindow[] {
  const streams = new Set(streamScans(plan).map(({ source }) => source.name));
  return [...streams].map((stream) => feedingWindow(plan, stream));
}

/** One such window at work. */
export class Feeding implements Supplied {
  readonly stream: string;
  readonly window: Window;
  readonly key: string;
  readonly timing: Timing;
  /** The NOW windows in which its rows wait for their turn. */
  readonly readers: WindowFeed[] = [];
  /** As for any window. */
  watermark = -Infinity;
  suppliedTo = Infinity;
  #lastRow = -Infinity;

  constructor(of: StreamWindow, tick: Tick) {
    this.stream = of.stream;
    this.window = of.window;
    this.key = windowKey(of);
    this.timing = new Timing(of.window, tick);
  }

  /** Every row before this time has come. */
  get wholeTo(): number {
    return Math.max(this.#lastRow, Math.min(this.watermark, this.suppliedTo));
  }

  append(rows: TimedBatch): void {
    this.#lastRow = rows.times[rows.size - 1];
    if (rows.times[0] < this.timing.ceiling) for (const feed of this.readers) feed.append(rows);
  }
}
