// Which of a query's instants there are, given the events at its sources. A replay in process has the same.

import type { Program } from '../../engine/program.js';
import { pulseStart } from '../../plan/window.js';
import { Timing } from '../../windows/timing.js';
import type { FlinkSource } from '../tables/source.js';

export interface Span {
  /** Its first instant and its last. They are infinite where they are not known. */
  readonly first: number;
  readonly last: number;
  /** The time of the first event. */
  readonly began: number;
  /** A pulse's last tick, after which it answers no more even for its readers. */
  readonly end: number;
  /** A history has filled its windows at instants before the first. */
  readonly isFilled: boolean;
  readonly isEndless: boolean;
}

/** `sources` are the streams that it reads, itself or through other queries. */
export function spanOf({ windows, tick }: Program, sources: readonly FlinkSource[]): Span {
  const timings = windows.map(({ window }) => new Timing(window, tick));
  const least = (of: (timing: Timing) => number): number => Math.min(...timings.map(of));
  const [start, end] = [pulseStart(windows), least(({ last }) => last)];
  const summaries = sources.flatMap(({ summary }) => summary ?? []);
  if (summaries.length < sources.length) {
    return { first: -Infinity, last: end, began: Infinity, end, isFilled: false, isEndless: true };
  }
  const began = Math.min(...summaries.map(({ first }) => first));
  const ended = Math.max(...summaries.map(({ last }) => last));
  const own = sources.filter(
    ({ source }) => start !== undefined || windows.some(({ stream }) => stream === source.name),
  );
  const oldest = Math.min(began, ...own.map(({ historyFrom = Infinity }) => historyFrom));
  const entry = least((timing) => timing.entry(oldest));
  const opening = oldest < began && start === undefined ? least((timing) => timing.reaching(began)) : -Infinity;
  const passed = Math.max(...timings.map((timing) => timing.reaching(ended)));
  const last = Math.min(passed, end);
  return { first: Math.max(entry, opening), last, began, end, isFilled: opening > entry, isEndless: false };
}
