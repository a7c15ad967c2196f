// A connector tries again for ever, and says meanwhile why its source is out of reach.

import { Backoff, type Pauses } from '../waiting/backoff.js';
import type { SourceEvent } from './connector.js';

/** Milliseconds. */
export const CONNECT_PATIENCE = 10_000;

export interface Reconnection {
  readonly pauses: Pauses;
  /** It is told how many there have been before it. */
  readonly connect: (attempt: number) => AsyncIterable<SourceEvent>;
  /** The reason for an outage, with no secret in it. It throws what trying again cannot mend. */
  readonly explain: (error: unknown) => string;
}

/** Connects again whenever a connection ends, until the signal. */
export async function* reconnecting(
  { pauses, connect, explain }: Reconnection,
  signal: AbortSignal,
): AsyncGenerator<SourceEvent> {
  const isOver = (): boolean => signal.aborted;
  const backoff = new Backoff(pauses, signal);
  for (let attempt = 0; !isOver(); attempt++) {
    try {
      for await (const event of connect(attempt)) {
        if (isOver()) return;
        if (event.kind === 'caught-up') backoff.reset();
        yield event;
      }
    } catch (error) {
      if (!isOver()) yield { kind: 'outage', reason: explain(error) };
    }
    await backoff.wait();
  }
}
