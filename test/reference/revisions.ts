// Changes in mid-stream: each takes effect at the first instant that the rows before it had not closed.

import { fixedEnd } from './instants.js';
import { type QueryHead, type Revision, UPSTREAM, type Window, type World } from './scenario.js';
import { latestStep, timeAt } from './steps.js';
import type { Timeline } from './timeline.js';
import { hasPassed } from './windows.js';

/** The window's first possible instant for which a row may still come on time. A lag closes no instant sooner. */
function firstOpen(window: Window, watermark: number): number {
  const { step } = window;
  if (step === undefined) {
    const end = fixedEnd(window);
    return end === undefined ? watermark : hasPassed(window, end, watermark) ? end : Infinity;
  }
  if (!Number.isFinite(watermark)) return watermark;
  const units = latestStep(window, step, watermark);
  return timeAt(window, hasPassed(window, timeAt(window, units), watermark) ? units : units + step);
}

/** That is also the watermark of the query's output. */
function takesEffect(world: World, { windows }: QueryHead, revision: Revision): number {
  const watermarkOf = (stream: string): number =>
    stream === UPSTREAM && world.upstream ? takesEffect(world, world.upstream, revision) : revision.watermarks[stream];
  return Math.min(...windows.map((window) => firstOpen(window, watermarkOf(window.stream))));
}

/** How many of the revisions are in force at the instant. */
export function revisionsAt(world: World, head: QueryHead, instant: number): number {
  return (world.revisions ?? []).filter((revision) => takesEffect(world, head, revision) <= instant).length;
}

/** Each version reads all that is in the windows, as though it had always been in force. */
export function revisedTimeline(world: World, head: QueryHead, timelineUnder: (version: World) => Timeline): Timeline {
  const versions = [world, ...(world.revisions ?? []).map(({ axioms, data }) => ({ ...world, axioms, data }))];
  const timelines = versions.map(timelineUnder);
  const at = (instant: number): Timeline => timelines[revisionsAt(world, head, instant)];
  return {
    instants: timelines.flatMap((timeline) => timeline.instants.filter((instant) => at(instant) === timeline)),
    datasetAt: (instant) => at(instant).datasetAt(instant),
    everythingAt: (instant) => at(instant).everythingAt(instant),
  };
}
