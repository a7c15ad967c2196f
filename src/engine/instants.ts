// The instants of a query: the union of its windows', between the first event on its streams and, in a replay, the
// last. Says which comes next, and whether the watermarks have completed it.

import type { Chronicle } from './lasting/chronicle.js';
import type { Chronicles } from './lasting/chronicles.js';
import type { Feed, Supplied } from './windows/feed.js';

function least<Each>(feeds: readonly Each[], of: (feed: Each) => number): number {
  let best = Infinity;
  for (const feed of feeds) best = Math.min(best, of(feed));
  return best;
}

function greatest<Each>(feeds: readonly Each[], of: (feed: Each) => number): number {
  return -least(feeds, (feed) => -of(feed));
}

/** With no callback, since there may be an instant for each row. */
function firstAfter(feeds: readonly Feed[], time: number): number {
  let first = Infinity;
  for (const { timing } of feeds) first = Math.min(first, timing.next(time));
  return first;
}

/** A window with one instant may have had it before `time`. */
function instantPassing({ timing }: Feed, time: number): number {
  const passing = Math.min(timing.reaching(time), timing.last);
  return passing < Infinity ? passing : timing.latest(time);
}

export class Instants {
  firstEvent = Infinity;
  lastEvent = -Infinity;
  readonly #feeds: readonly Feed[];
  /** These and the windows that feed lasting facts, which hold instants back but give none. */
  readonly #supplied: readonly Supplied[];
  readonly #chronicles: readonly Chronicle[];
  /** Those with instants of their own, and those whose instants are their changes. */
  readonly #scheduled: readonly Feed[];
  readonly #unscheduled: readonly Supplied[];
  /** The streams that have had no row. */
  readonly #unheard: Set<string>;

  constructor(feeds: readonly Feed[], lasting?: Chronicles) {
    this.#feeds = feeds;
    this.#supplied = [...feeds, ...(lasting?.feedings ?? [])];
    this.#chronicles = lasting?.all ?? [];
    this.#scheduled = feeds.filter(({ timing }) => timing.isScheduled);
    this.#unscheduled = this.#supplied.filter(({ timing }) => !timing.isScheduled);
    this.#unheard = new Set(this.#supplied.map(({ stream }) => stream));
  }

  hear(stream: string): void {
    this.#unheard.delete(stream);
  }

  get haveStreamsEnded(): boolean {
    return this.#supplied.every((feed) => feed.watermark === Infinity);
  }

  /** The first instant at which a window's end has passed the first event. */
  get start(): number {
    if (this.firstEvent === Infinity) return Infinity;
    const entry = least(this.#feeds, ({ timing }) => timing.entry(this.firstEvent));
    if (entry < Infinity) return entry;
    // Fixed windows that are over before the first event still have their answer. A pulse that is over has none.
    return least(this.#feeds, (feed) => (feed.window.pulse ? Infinity : instantPassing(feed, this.firstEvent)));
  }

  /** No stream that has had no row can still give the first event. */
  get isStartKnown(): boolean {
    return !this.#supplied.some((feed) => this.#mayGiveFirstEvent(feed));
  }

  /** A replay stops at the first instant from this time on, when all windows' ends have passed the last event. */
  get end(): number {
    return greatest(this.#feeds, (feed) => instantPassing(feed, this.lastEvent));
  }

  /** The first time that rows can still arrive for, among those that may be instants. */
  get firstIncomplete(): number {
    return least(this.#supplied, (feed) => feed.timing.passing(feed.watermark));
  }

  /** The first time at which a window's content may change. */
  get nextChange(): number {
    let first = Infinity;
    for (const feed of this.#feeds) first = Math.min(first, feed.nextChange);
    for (const chronicle of this.#chronicles) first = Math.min(first, chronicle.nextChange);
    return first;
  }

  /** Windows that are empty now may have had an instant before. */
  get mayHaveForgotten(): boolean {
    return this.#chronicles.length > 0 || this.#feeds.some((feed) => feed.forgetsInstants);
  }

  get areWindowsEmpty(): boolean {
    return this.#feeds.every((feed) => feed.isEmpty);
  }

  get hasPulse(): boolean {
    return this.#feeds.some(({ window }) => window.pulse);
  }

  /** The first time after `time` that may be an instant. */
  after(time: number): number {
    return firstAfter(this.#feeds, time);
  }

  atOrBefore(time: number): number {
    return greatest(this.#feeds, ({ timing }) => timing.latest(time));
  }

  /** The first time after `time` that is an instant whatever the rows. */
  scheduledAfter(time: number): number {
    return firstAfter(this.#scheduled, time);
  }

  /** No row can still make an earlier time an instant. */
  isCertain(time: number): boolean {
    return this.#unscheduled.every((feed) => this.#completes(feed, time));
  }

  /** For a time that has been fed. `seesEmptying` is whether a NOW window's emptying counts. */
  isInstant(time: number, seesEmptying: boolean): boolean {
    for (const { window } of this.#chronicles) if (window.changedAt === time && !window.timing.isScheduled) return true;
    for (const { timing, window, gainedAt, lostAt } of this.#feeds) {
      if (timing.isScheduled ? timing.latest(time) === time : gainedAt === time) return true;
      if (!timing.isScheduled && lostAt === time && (seesEmptying || !window.momentary)) return true;
    }
    return false;
  }

  isComplete(instant: number): boolean {
    return this.#supplied.every((feed) => this.#completes(feed, instant));
  }

  streamsBehind(instant: number): string[] {
    const isBehind = (feed: Supplied): boolean => !this.#completes(feed, instant) || this.#mayGiveFirstEvent(feed);
    return [...new Set(this.#supplied.filter(isBehind).map(({ stream }) => stream))];
  }

  /** The first instant at which no window reaches back to before its stream's time in `wholeFrom`. */
  firstWhole(wholeFrom: ReadonlyMap<string, number> | undefined): number {
    const sliding = this.#feeds.filter(({ window }) => window.from.kind === 'ago');
    return greatest(sliding, ({ stream, timing }) => timing.exit((wholeFrom?.get(stream) ?? -Infinity) - 1));
  }

  #mayGiveFirstEvent(feed: Supplied): boolean {
    return this.#unheard.has(feed.stream) && feed.watermark < this.firstEvent;
  }

  #completes(feed: Supplied, instant: number): boolean {
    return feed.timing.horizon(instant) <= feed.watermark;
  }
}
