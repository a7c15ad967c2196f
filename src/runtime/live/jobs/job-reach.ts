// What a live service cannot do because rows or instants are on a cluster alone.

import { OntideError, type Diagnostic } from '../../../values/errors.js';
import { formatTime } from '../../../values/time.js';
import type { Timeline } from '../evaluation/timeline.js';
import { OutOfReach } from '../subscribers/subscriber.js';
import { gapIn, type History } from '../supply/history.js';
import type { Version } from '../version.js';

const UNREAD_HINT = 'To have the server take it in too, remove it from flink.streams in the project file.';

export function notTakenIn(what: string, stream: string): OntideError {
  const message = `${what} is not supported on stream ${stream}, which only the Flink cluster reads`;
  return new OntideError('unsupported', message, undefined, UNREAD_HINT);
}

export function starvedWarning(query: string, stream: string): Diagnostic {
  const message = `query ${query} gives no answers: no job runs it, and only the Flink cluster reads stream ${stream}`;
  return { message, hint: `Run it there with ontide deploy. ${UNREAD_HINT}` };
}

/** The streams whose rows could break a constraint, and which `violations` does not see. */
export function uncheckedIn({ compiler, project }: Version): string[] {
  return project.flink.streams.filter((name) => compiler.violations.streams.includes(name));
}

export function uncheckedWarning(stream: string): Diagnostic {
  return {
    message: `stream ${stream} is not checked for violations: only the Flink cluster reads it`,
    hint: UNREAD_HINT,
  };
}

/**
 * Why a run from `after` would give other answers than an uninterrupted one, if it would. A job's instants need no rows.
 * `unread` are the streams that the engine would wait for in vain.
 */
export function gapOnTheWay(
  timeline: Timeline,
  history: History,
  after: number,
  unread: readonly string[],
): OntideError | undefined {
  const { query } = timeline;
  const eras = timeline.erasFrom(after);
  const outOfReach = (upTo: number): OutOfReach => {
    const time = formatTime(upTo, query.program.tick);
    const message = `the answers of query ${query.name} on Flink reach back only to ${time}`;
    return new OutOfReach(message, `The earliest after for this query is ${time}.`, time);
  };
  const [{ job: first }] = eras;
  // A job that the query began with has all that the query gave.
  const isFromStart = after === -Infinity && timeline.forgottenUpTo === after;
  if (first && !isFromStart && timeline.nextInstant(after) < first.source.from)
    return outOfReach(first.source.from - 1);
  for (const [i, era] of eras.entries()) {
    const [from, upTo] = [i === 0 ? after : era.after, eras.at(i + 1)?.after ?? Infinity];
    if (era.job || (eras.at(i + 1)?.job && !timeline.mayAnswerIn(from, upTo))) continue;
    const nextJob = eras.slice(i).find(({ job }) => job);
    return unread.length > 0 && nextJob ? outOfReach(nextJob.after) : gapIn(history, query, from);
  }
  return undefined;
}
