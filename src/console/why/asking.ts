// A question as the service takes it, and the ways to go on from one to the next.

import { createContext } from 'preact';
import type { Explanation } from '../../server/shapes.js';
import { requestJson } from '../shell/http.js';
import type { Subject } from '../shell/question.js';
import { queries } from '../shell/server.js';
import type { Term } from '../ui/terms.js';
import type { SourceRow } from './proof.js';

export interface Asking {
  readonly subject: Subject;
  readonly vars: readonly string[];
  readonly time?: string;
  /** A string is what the user typed, which the service reads as a term. */
  readonly answer: Readonly<Record<string, Term | string | null | undefined>>;
}

/** Asks a question that follows from the one shown, and differs from it by this much. */
export const AskNext = createContext<(difference: Partial<Asking>) => void>(() => undefined);

export function explain({ subject, time, answer }: Asking, signal: AbortSignal): Promise<Explanation> {
  if (!('query' in subject)) return requestJson('why', { body: { ...subject, time, answer }, signal });
  return requestJson(`queries/${encodeURIComponent(subject.query)}/why`, { body: { time, answer }, signal });
}

/** About a row that another query gave. */
export function upstreamQuestion(query: string, time: string | undefined, row?: SourceRow): Asking {
  const vars = queries.value.find(({ name, alias }) => name === query || alias === query)?.vars ?? [];
  const values = Object.entries(row?.values ?? {}).filter(([name]) => vars.includes(name));
  return { subject: { query }, vars, time, answer: Object.fromEntries(values) };
}
