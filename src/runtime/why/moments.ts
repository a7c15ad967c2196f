// The instants of a query around some time, and which of them are complete.

import type { Inquiry } from '../../compiler/why/probe.js';
import { compileVariant, variant } from '../../compiler/why/probe.js';
import { Dataflow } from '../../engine/dataflow.js';
import { Instants } from '../../engine/instants.js';
import type { Program } from '../../engine/program.js';
import { RunningQuery } from '../../engine/running-query.js';
import type { Supplied } from '../../engine/windows/feed.js';
import { WindowFeed } from '../../engine/windows/feed.js';
import { UNIT } from '../../plan/build.js';
import type { Recording } from './recording.js';

/** By this factor, a search back in time goes further each time that it finds nothing. */
const WIDENING = 64;

export class Moments {
  readonly instants: Instants;
  readonly feeds: readonly WindowFeed[];
  /** Those, and the windows that feed lasting facts. */
  readonly supplied: readonly Supplied[];
  readonly #recording: Recording;
  readonly #pause: () => Promise<void>;
  /** It has just the windows whose instants are their changes, which only the engine can tell. */
  readonly #changing: Program | undefined;

  constructor(inquiry: Inquiry, recording: Recording) {
    const { windows, feeding, tables, tick } = inquiry.query.program;
    const { lasting } = new Dataflow(tables, tick);
    this.#recording = recording;
    this.#pause = inquiry.pause;
    this.feeds = windows.map((of) => new WindowFeed(of, tick));
    this.supplied = [...this.feeds, ...feeding.map((of) => lasting.feedingOf(of))];
    this.instants = new Instants(this.feeds, lasting);
    this.instants.firstEvent = Math.min(...recording.sources.map(({ earliest }) => earliest));
    this.instants.lastEvent = Math.max(...recording.sources.map(({ latest }) => latest));
    for (const { source, rows, watermark } of recording.streams) {
      for (const feed of this.supplied) if (feed.stream === source.name) feed.watermark = watermark;
      if (rows.size > 0) this.instants.hear(source.name);
    }
    const unscheduled = windows.filter((_, i) => !this.feeds[i].timing.isScheduled);
    // The start and the end of a lasting fact are instants too, and only the query's own plan has those.
    const whole = inquiry.query.stages.parsed;
    const parsed = feeding.length > 0 ? whole : { ...variant(inquiry.query, UNIT, []), windows: unscheduled };
    this.#changing = unscheduled.length > 0 ? compileVariant(inquiry, parsed).program : undefined;
  }

  /** With other rows it would be an instant, if it is not one. */
  couldBeInstant(time: number): boolean {
    return this.feeds.some(({ timing }) => timing.latest(time) === time);
  }

  /** The first instant at which a row of this time is in a window on its stream. */
  entryOf(stream: string, time: number): number {
    return Math.min(...this.supplied.filter((feed) => feed.stream === stream).map(({ timing }) => timing.entry(time)));
  }

  async atOrBefore(time: number): Promise<number | undefined> {
    const { start, firstEvent } = this.instants;
    const scheduled = this.feeds.filter(({ timing }) => timing.isScheduled).map(({ timing }) => timing.latest(time));
    let latest = Math.max(...scheduled);
    for (let span = 1, from = time; this.#changing && from >= Math.max(latest, firstEvent); span *= WIDENING) {
      from = time - span;
      const changes = await this.#changes(from, time, Infinity);
      if (changes.length === 0) continue;
      latest = Math.max(latest, changes[changes.length - 1]);
      break;
    }
    return latest >= start && Number.isFinite(latest) ? latest : undefined;
  }

  async after(time: number): Promise<number | undefined> {
    const from = Math.max(time, this.instants.start - 1);
    if (!Number.isFinite(from)) return undefined;
    const next = Math.min(
      this.instants.scheduledAfter(from),
      ...(await this.#changes(from, Number.MAX_SAFE_INTEGER, 1)),
    );
    return Number.isFinite(next) ? next : undefined;
  }

  /** The last instant of a replay, or the last that is complete. */
  async latest(): Promise<number | undefined> {
    const { end, firstIncomplete, lastEvent, isStartKnown } = this.instants;
    if (lastEvent === -Infinity) return undefined;
    if (this.#recording.hasEnded) return (await this.after(end - 1)) ?? this.atOrBefore(end);
    if (!isStartKnown || firstIncomplete === -Infinity) return undefined;
    return this.atOrBefore(Math.min(firstIncomplete - 1, Number.MAX_SAFE_INTEGER));
  }

  async #changes(after: number, until: number, most: number): Promise<number[]> {
    if (!this.#changing) return [];
    const running = new RunningQuery(this.#changing, { after, until, began: this.instants.firstEvent });
    for (const { source, rows } of this.#recording.streams) {
      running.append(source.name, rows);
      running.advance(source.name, Infinity);
    }
    const times: number[] = [];
    for (; times.length < most; await this.#pause()) {
      const answer = running.next();
      if (answer) times.push(answer.time ?? 0);
      else if (running.waiting) await running.waiting;
      else break;
    }
    running.cancel();
    return times;
  }
}
