// The warnings about a live query that come of what the row log has lost.

import type { Diagnostic } from '../../../values/errors.js';
import { formatTime, type Tick } from '../../../values/time.js';
import type { Evaluation } from '../evaluation/evaluation.js';
import { RETAIN_HINT, type Shortfall } from '../supply/history.js';

/** `whose` is a window's description, such as "its window". */
export function shortfallWarning(whose: string, { stream, wholeFrom, feeding }: Shortfall, tick: Tick): Diagnostic {
  const time = formatTime(wholeFrom, tick);
  const facts = feeding ? ' and its lasting facts' : '';
  const message = `${whose} on ${stream}${facts} began with the rows from ${time} on: older ones are not in the row log`;
  return { message, hint: RETAIN_HINT };
}

export function historyWarnings(evaluation: Evaluation, upstream: readonly Evaluation[]): Diagnostic[] {
  const { query, putOffUntil, timeline, after } = evaluation;
  const { tick } = query.program;
  const warnings: Diagnostic[] = [];
  if (putOffUntil !== undefined) {
    const time = formatTime(putOffUntil, tick);
    const message = `answers begin at ${time}: the rows that earlier windows would hold are not in the row log`;
    warnings.push({ message, hint: RETAIN_HINT });
  }
  if (evaluation.progress === undefined && after < timeline.forgottenUpTo) {
    const [time, version] = [formatTime(timeline.forgottenUpTo, tick), timeline.versionAt(-Infinity)];
    const message = `the instants up to ${time} are answered under version ${version}: older versions are no longer kept`;
    warnings.push({ message });
  }
  for (const run of [evaluation, ...upstream]) {
    const whose = run === evaluation ? 'its window' : `the window of query ${run.query.name}`;
    warnings.push(...run.shortfalls.map((shortfall) => shortfallWarning(whose, shortfall, tick)));
  }
  return warnings;
}

/** For a subscriber that asks for instants which may lie in the `history` of a stream that an upstream query reads. */
export function upstreamHistoryWarning(upstream: string, beginning: number, tick: Tick): Diagnostic {
  const from = beginning === Infinity ? "its streams' own rows, of which none has come" : formatTime(beginning, tick);
  return {
    message: `the output of query ${upstream} begins with ${from}: the instants of a stream's history are left out`,
    hint: `To evaluate them, subscribe to ${upstream} itself with after, or read the stream in this query.`,
  };
}
