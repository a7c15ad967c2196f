// What the service has and how it is doing, asked for once a second while the page is in sight.

import { batch, computed, signal } from '@preact/signals';
import type { QueryStatus, Remark, StreamStatus, Vocabulary } from '../../server/shapes.js';
import { Problem, requestJson } from './http.js';
import { token } from './token.js';

const PERIOD = 1000;
const PATIENCE = 10_000;

/** `locked` waits for a token. */
export const connection = signal<'connecting' | 'connected' | 'lost' | 'locked'>('connecting');
export const streams = signal<readonly StreamStatus[]>([]);
export const queries = signal<readonly QueryStatus[]>([]);
/** Of the ontology and static data. */
export const version = signal(0);
export const vocabulary = signal<Vocabulary | undefined>(undefined);
/** Under `serve --watch`, why the project's files as they are now are not what runs. */
export const editFault = signal<Remark | undefined>(undefined);
export const prefixes = computed(() => vocabulary.value?.prefixes ?? {});

/** What `vocabulary` was fetched for. A query adds prefixes and a stream, and a restart may change anything. */
let described: string | undefined;

/** Asks now, as after a change. It never rejects: `connection` says how it went. */
export async function refresh(): Promise<void> {
  const sending = { signal: AbortSignal.timeout(PATIENCE) };
  const used = token.peek();
  try {
    const [streamList, queryList, data, index] = await Promise.all([
      requestJson<StreamStatus[]>('streams', sending),
      requestJson<QueryStatus[]>('queries', sending),
      requestJson<{ version: number }>('data', sending),
      requestJson<{ editFault?: Remark }>('.', sending),
    ]);
    const state = JSON.stringify([data.version, queryList.map(({ name, vars }) => [name, vars])]);
    const words = state === described ? vocabulary.value : await requestJson<Vocabulary>('vocabulary', sending);
    if (used !== token.peek()) return;
    described = state;
    batch(() => {
      vocabulary.value = words;
      streams.value = streamList;
      queries.value = queryList;
      editFault.value = index.editFault;
      version.value = data.version;
      connection.value = 'connected';
    });
  } catch (error) {
    if (used !== token.peek()) return;
    described = undefined;
    const isRefused =
      error instanceof Problem && (error.code === 'unauthorized' || (error.code === 'forbidden' && used));
    connection.value = isRefused ? 'locked' : 'lost';
  }
}

export function watchServer(): void {
  async function poll(): Promise<void> {
    const isWanted = connection.value === 'connecting' || (connection.value !== 'locked' && !document.hidden);
    if (isWanted) await refresh();
    setTimeout(() => void poll(), PERIOD);
  }
  void poll();
}
