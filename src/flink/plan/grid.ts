// A query's instants as Flink's windows. They lie on a grid, whose step divides the steps of all the query's windows.
//
// A row *stands at* the instant c when its time attribute is in the slot `c - step <= time < c`. A TUMBLE over such rows
// therefore gathers each instant's, and its `window_end` is the instant. A HOP takes a stream's rows there.

import type { StreamWindow } from '../../plan/window.js';
import type { Tick } from '../../values/time.js';
import { ROWTIME } from '../tables/source.js';
import type { Stretch } from './stretch.js';
import { floorMod, gcd, NANOS_PER_MILLI, refuseWindow, stretchOf } from './stretch.js';

const UNITS = [
  ['DAY', 86_400_000],
  ['HOUR', 3_600_000],
  ['MINUTE', 60_000],
  ['SECOND', 1000],
] as const;
const [[, DAY]] = UNITS;
/** Flink's intervals have at most three digits of days. */
const LONGEST_INTERVAL = 1000 * DAY - 1;
/** A window is repeated at each point of the grid between its own instants. */
const MOST_REPEATS = 3600;

/** How the rows of a stream come to stand at the instants that hold them. */
export interface Hop {
  readonly stretch: Stretch;
  /** What is added to a row's time for its time attribute. */
  readonly shift: number;
  /** At how many points of the grid a row may be held. */
  readonly slots: number;
  /** It is held at all of those, so no row needs a test. */
  readonly isExact: boolean;
}

function interval(millis: number): string {
  const [unit, length] = UNITS.find(([, each]) => millis % each === 0 && millis / each < 100) ?? [];
  if (length) return `INTERVAL '${millis / length}' ${unit}`;
  if (millis < 100_000) return `INTERVAL '${millis / 1000}' SECOND`;
  const time = new Date(millis % DAY).toISOString().slice(11, 23);
  return `INTERVAL '${Math.floor(millis / DAY)} ${time}' DAY(3) TO SECOND(3)`;
}

export function plus(sql: string, amount: number): string {
  return amount === 0 ? sql : `(${sql} ${amount < 0 ? '-' : '+'} ${Math.abs(amount)})`;
}

/** The latest of `origin + n * step` that is not after a time. MOD has the sign of its first argument. */
function latestOf(time: string, step: number, origin: number): string {
  return `(${time} - MOD(MOD(${plus(time, -floorMod(origin, step))}, ${step}) + ${step}, ${step}))`;
}

/** A time in one unit as a time in another, rounded down. The units are in nanoseconds. */
export function inUnit(time: string, from: number, to: number): string {
  const [times, over] = [from, to].map((unit) => unit / gcd(from, to));
  const scaled = times === 1 ? time : `(${time} * ${times})`;
  return over === 1 ? scaled : `(${latestOf(scaled, over, 0)} / ${over})`;
}

export class Grid {
  /** In ticks. */
  readonly step: number;
  readonly #phase: number;
  readonly #stretches: readonly Stretch[];

  /** With no windows, it has a point at each millisecond. */
  constructor(
    readonly tick: Tick,
    windows: readonly StreamWindow[] = [],
  ) {
    const stretches = (this.#stretches = windows.map((window) => stretchOf(window, tick)));
    const now = windows.find(({ window }) => window.momentary);
    if (now && windows.some(({ window }) => !window.momentary)) {
      refuseWindow(now, tick, 'beside a window that has a step', 'Give it a RANGE and a STEP too.');
    }
    const origin = stretches.at(0)?.origin ?? 0;
    const lengths = stretches.flatMap((each) => [each.beat, each.origin - origin]);
    this.step = lengths.reduce(gcd, 0) || NANOS_PER_MILLI / tick;
    this.#phase = floorMod(origin, this.step);
    for (const [i, { beat }] of stretches.entries()) {
      if (beat / this.step <= MOST_REPEATS) continue;
      const hint = `Choose steps and origins whose common divisor is at least 1/${MOST_REPEATS} of the longest step.`;
      refuseWindow(windows[i], tick, "whose instants have too little in common with the other windows'", hint);
    }
  }

  millis(ticks: number): number {
    const common = gcd(this.tick, NANOS_PER_MILLI);
    return Math.round((ticks / (NANOS_PER_MILLI / common)) * (this.tick / common));
  }

  /** The rows of a view, each in its own slot. */
  tumble(view: string): string {
    return this.#windowed('TUMBLE', view, [this.step]);
  }

  /** The rows of a view, each in its own slot and in those that follow. */
  hop(view: string, slots: number): string {
    return slots === 1 ? this.tumble(view) : this.#windowed('HOP', view, [this.step, slots * this.step]);
  }

  /** In ticks, for a row of `tumble` or `hop`. */
  get instant(): string {
    const seconds = 'EXTRACT(EPOCH FROM window_end)';
    const isWhole = [this.step, this.#phase].every((length) => this.millis(length) % 1000 === 0);
    if (isWhole) return inUnit(seconds, 1000 * NANOS_PER_MILLI, this.tick);
    return inUnit(`(${seconds} * 1000 + EXTRACT(MILLISECOND FROM window_end))`, NANOS_PER_MILLI, this.tick);
  }

  /** What tells the query's instants from the other points of the grid, if there are others. */
  instantTests(point: string): string[] {
    if (this.isRegular) return [];
    const tests = this.#stretches.map(
      ({ beat, origin }) => `MOD(${plus(point, -floorMod(origin, beat))}, ${beat}) = 0`,
    );
    return [`(${[...new Set(tests)].join(' OR ')})`];
  }

  /** The query's latest instant at a point of the grid. */
  latestInstant(point: string): string {
    if (this.isRegular) return point;
    return `GREATEST(${this.#stretches.map(({ beat, origin }) => latestOf(point, beat, origin)).join(', ')})`;
  }

  /** A window's latest step at a point of the grid. */
  latestStep({ step, beat, origin }: Stretch, point: string): string {
    const instant = beat === this.step ? point : latestOf(point, beat, origin);
    return beat % step === 0 ? instant : latestOf(instant, step, origin);
  }

  /**
   * A source's time attribute can be shifted to suit the window. That of a query's output `isFixed`: it lies just before
   * the row's time, by at most a millisecond or a tick.
   */
  hopOf(of: StreamWindow, isFixed: boolean, stretch = stretchOf(of, this.tick)): Hop {
    const { oldest, newest, step, beat } = stretch;
    const shift = isFixed ? -Math.ceil(NANOS_PER_MILLI / this.tick) : newest;
    const reach = oldest - shift + (step - gcd(step, beat)) + (beat - this.step);
    const slots = Math.max(1, Math.ceil(reach / this.step));
    if (this.millis(slots * this.step) > LONGEST_INTERVAL)
      refuseWindow(of, this.tick, 'which spans 1,000 days or more');
    const isExact = !isFixed && beat === this.step && beat % step === 0 && reach === slots * this.step;
    return { stretch, shift, slots, isExact };
  }

  /** Whether a row of `hop` with this time is held at its instant. */
  holds({ stretch, isExact }: Hop, time: string): string[] {
    if (isExact) return [];
    const step = this.latestStep(stretch, this.instant);
    return [`${time} >= ${plus(step, -stretch.oldest)}`, `${time} < ${plus(step, -stretch.newest)}`];
  }

  /** The same for rows that enter a window together and leave it together. */
  paneOf({ oldest, newest, step, origin }: Stretch, time: string): string[] {
    const edges = new Set([newest, oldest].map((edge) => floorMod(origin - edge, step)));
    return Array.from(edges, (edge) => latestOf(time, step, edge));
  }

  /** The latest point of the grid that is not after a time. */
  pointAt(time: number): number {
    return Number.isFinite(time) ? time - floorMod(time - this.#phase, this.step) : time;
  }

  /** Each of its points is an instant. */
  get isRegular(): boolean {
    return this.#stretches.length === 0 || this.#stretches.some(({ beat }) => beat === this.step);
  }

  #windowed(kind: string, view: string, lengths: readonly number[]): string {
    const intervals = [...lengths, ...(this.#phase === 0 ? [] : [this.#phase])].map((each) =>
      interval(this.millis(each)),
    );
    return `TABLE(${kind}(TABLE ${view}, DESCRIPTOR(${ROWTIME}), ${intervals.join(', ')}))`;
  }
}
