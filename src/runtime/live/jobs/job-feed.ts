// The answers of a job on a cluster, as a live service has them. How far they have come moves only in turns, as a
// stream's watermark does, so a change of plan falls between the same two instants for every evaluation.

import type { Answer } from '../../../engine/answer.js';

/** All the solutions at one instant, before the stream operator and the template. */
export type Solutions = Answer & { readonly time: number };

/** The instants after `after` and up to `upTo`. Those that it leaves out have no solutions. */
export interface Stretch {
  readonly after: number;
  readonly upTo: number;
  readonly instants: readonly Solutions[];
}

export interface JobSource {
  readonly id: string;
  /** It has no earlier instant. */
  readonly from: number;
  /** Gives complete instants again, in stretches that follow one another up to `upTo`. */
  reread(after: number, upTo: number, signal: AbortSignal): AsyncIterator<Stretch, void>;
}

/** An evaluation that is further behind reads the job's sink by itself. */
const RECENT_STRETCHES = 3;

export class JobFeed {
  readonly source: JobSource;
  /** The instants up to this time are complete in the sink. */
  readUpTo = -Infinity;
  /** The time of the first event on its source streams, or Infinity while that is not known. */
  began = Infinity;
  #recent: Stretch[] = [];

  constructor(source: JobSource) {
    this.source = source;
  }

  get id(): string {
    return this.source.id;
  }

  add(stretch: Stretch): void {
    this.#recent = [...this.#recent, stretch].slice(-RECENT_STRETCHES);
    this.readUpTo = stretch.upTo;
  }

  /** The one with what follows this time, if it is still in memory. */
  stretchAfter(time: number): Stretch | undefined {
    return this.#recent.find(({ after, upTo }) => after <= time && time < upTo);
  }

  /** It is no longer followed. */
  retire(): void {
    this.#recent = [];
  }
}
