// Where a run of a query stops: at the time that it was asked to, or in a replay once its windows have passed the last event.

import { firstRowFrom, type TimedBatch } from '../values/batch.js';
import type { Instants } from './instants.js';
import type { Itinerary } from './itinerary.js';
import type { RunOptions } from './run-options.js';

export class RunEnd {
  /** The run has given all that a replay of its query alone would. */
  isPast = false;
  /** It will give no more answers. */
  isDone = false;
  /** Each time before this one is complete, and is not past the end. That spares most instants those questions. */
  clearUntil = -Infinity;

  readonly #instants: Instants;
  readonly #itinerary: Itinerary;
  readonly #until: number | undefined;
  readonly #runsOn: boolean;
  #haveSourcesEnded = false;
  /** The time of the first step that is not before the last event, once one has come. */
  #lastStep = -Infinity;

  constructor({ until, runOn = false }: RunOptions, instants: Instants, itinerary: Itinerary) {
    this.#instants = instants;
    this.#itinerary = itinerary;
    this.#until = until;
    this.#runsOn = runOn && until === undefined;
  }

  /** A monitor's rows are steps. For where a replay stops they count as instants, verdict or not. */
  noticeSteps(rows: TimedBatch): void {
    const { lastEvent } = this.#instants;
    const last = firstRowFrom(rows, lastEvent);
    if (this.#lastStep < lastEvent && last < rows.size) this.#lastStep = rows.times[last];
  }

  noticeEndOfSources(): void {
    this.#haveSourcesEnded = true;
    this.noticeWatermarks();
  }

  noticeWatermarks(): void {
    const { firstIncomplete } = this.#instants;
    const mayEnd = firstIncomplete === Infinity || this.#haveSourcesEnded;
    this.clearUntil = mayEnd ? -Infinity : Math.min(firstIncomplete, (this.#until ?? Infinity) + 1);
  }

  /** A fixed window that is over holds back no instant, yet its stream still decides where a replay stops. */
  mayLieBefore(time: number): boolean {
    if (this.#until !== undefined || this.#instants.firstIncomplete < Infinity) return false;
    // A stream that has passed a pulse's END has completed all of its ticks.
    return !this.#hasEnded && time > this.#finalInstant && !this.#instants.hasPulse;
  }

  /** Takes the upcoming time, and says whether the run is then done. */
  stopsBefore(time: number): boolean {
    const instants = this.#instants;
    const hasEnded = this.#hasEnded;
    // Until there is a first event, nothing is known of the next instant.
    if (time === Infinity && !hasEnded && instants.firstEvent === Infinity) return false;
    if (!hasEnded && this.#itinerary.passed === undefined && !instants.isStartKnown) return false;
    const last = this.#until ?? (hasEnded ? this.#finalInstant : Infinity);
    const isExhausted = time === Infinity && (hasEnded || this.#until !== undefined);
    this.isPast ||= time > last || isExhausted;
    this.isDone = isExhausted || (this.isPast && !this.#runsOn);
    if (this.isDone)
      this.#itinerary.settle(instants.atOrBefore(Math.min(last, instants.firstIncomplete - 1)), Infinity);
    return this.isDone;
  }

  get #hasEnded(): boolean {
    return this.#haveSourcesEnded || this.#instants.haveStreamsEnded;
  }

  /** Where a replay stops, if no more events come. */
  get #finalInstant(): number {
    const { end } = this.#instants;
    const { closed } = this.#itinerary;
    if (closed >= end) return closed;
    return this.#lastStep >= end ? this.#lastStep : this.#instants.scheduledAfter(end - 1);
  }
}
