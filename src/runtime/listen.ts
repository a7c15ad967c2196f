// Listens to a broker for a short while, without touching what a server has yet to read from it.

import type { Chunk } from '../sources/chunk.js';
import type { Connector } from '../sources/connector.js';
import type { StreamDefinition } from '../sources/definition.js';
import { OntideError } from '../values/errors.js';
import { millisToTicks } from './clock.js';

export interface Listening {
  readonly milliseconds: number;
  /** Asked after each batch of messages, with the milliseconds since the first batch that had any. */
  readonly isEnough: (chunks: readonly Chunk[], elapsed: number) => boolean;
}

/** It fails if the broker was never reached. Nothing is acknowledged. */
export async function listen(stream: StreamDefinition, { milliseconds, isEnough }: Listening): Promise<Chunk[]> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), milliseconds);
  const clock = (): number => millisToTicks(Date.now(), stream.tick);
  const chunks: Chunk[] = [];
  let [failures, isReached, first] = [0, false, Infinity];
  let reason = `the broker of ${stream.source.name}: it did not answer in time`;
  try {
    for await (const event of (stream.connector as Connector)(stream, { clock, signal: stop.signal, isGlance: true })) {
      if (event.kind === 'caught-up') isReached = true;
      if (event.kind === 'outage') reason = event.reason;
      if (event.kind === 'outage' && !isReached && ++failures === 3) stop.abort();
      if (event.kind !== 'chunk' || event.chunk.rows.size + event.chunk.rejected.length === 0) continue;
      first = Math.min(first, Date.now());
      chunks.push(event.chunk);
      if (isEnough(chunks, Date.now() - first)) stop.abort();
    }
  } finally {
    clearTimeout(timer);
  }
  if (isReached || chunks.length > 0) return chunks;
  throw new OntideError('io', `cannot listen to ${reason}`, undefined, 'Check the host, the port and the login.');
}
