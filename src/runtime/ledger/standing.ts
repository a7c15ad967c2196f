// The record that is stored with a query's answers: how far they go, and where they have holes.

import type { Store, Write } from '../../store/store.js';
import { readRecords, recordWrite, removal } from '../durable/records.js';

/** The instants after `after`, up to and including `upTo`. */
export interface Span {
  readonly after: number;
  readonly upTo: number;
}

export interface Standing {
  /** Of the query's variables. A text of another shape starts afresh. */
  readonly shape: string;
  /** Every instant up to this one has been worked out and stored, or lies in a hole. */
  readonly progress: number;
  /** The time of the last page. */
  readonly lastPage: number;
  /** The latest instant, whose answer is stored only if it is news. */
  readonly latest?: { readonly time: number; readonly version: number };
  /** Where the query did not run: before it was registered, and in gaps that it skipped. In order. */
  readonly holes: readonly Span[];
  /** The answers up to this time are no longer all there. */
  readonly droppedUpTo: number;
  /** The answers before this time are those of an earlier text. */
  readonly textFrom: number;
  /** The time from which its output stream is whole. */
  readonly outputFrom?: number;
}

export function standingWrite(query: string, standing: Standing): Write {
  return recordWrite(`answers/${query}`, standing);
}

export async function readStanding(store: Store, query: string): Promise<Standing | undefined> {
  return (await readRecords<Standing>(store, `answers/${query}`)).get('');
}

/** For a query that has given nothing. */
export function firstStanding(shape: string): Standing {
  const none = -Infinity;
  return { shape, progress: none, lastPage: none, holes: [], droppedUpTo: none, textFrom: none };
}

/** For a query that goes on after this time. */
export function skippingTo(standing: Standing, after: number): Standing {
  const { progress, holes } = standing;
  if (after <= progress) return standing;
  const last = holes.at(-1);
  const isLonger = last?.upTo === progress;
  const hole = { after: isLonger ? last.after : progress, upTo: after };
  return {
    ...standing,
    progress: after,
    latest: undefined,
    outputFrom: undefined,
    holes: [...(isLonger ? holes.slice(0, -1) : holes), hole],
  };
}

/** Forgets a query's answers. */
export function forgetting(query: string): Write[] {
  return [{ kind: 'dropAnswers', query, before: Infinity }, removal(`answers/${query}`)];
}
