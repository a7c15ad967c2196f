// Carries one source's events to the service, in order. The source reads on while its last chunks are being flushed,
// and what gathers meanwhile shares the next commit. Chunks that the store refuses are held and offered again.

import type { SourceEvent } from '../../../sources/connector.js';
import { pause } from '../../../waiting/pause.js';
import { NotStored } from '../../durable/journal.js';

/** The source is held back while more than this waits. */
const MOST_WAITING = { rows: 50_000, events: 5000 };
/** Milliseconds. */
const RETRY = 1000;

export class Relay {
  readonly #take: (events: readonly SourceEvent[]) => Promise<void>;
  readonly #signal: AbortSignal;
  readonly #waiting: SourceEvent[] = [];
  #waitingRows = 0;
  /** Lets the source go on. */
  #onRoom: (() => void) | undefined;
  /** Absent while it has nothing to carry. After a fault it stays, rejected. */
  #carrying: Promise<void> | undefined;

  constructor(take: (events: readonly SourceEvent[]) => Promise<void>, signal: AbortSignal) {
    this.#take = take;
    this.#signal = signal;
  }

  /** Resolves when there is room for more; for any event but a chunk, when it has been taken. */
  async pass(event: SourceEvent): Promise<void> {
    this.#waiting.push(event);
    if (event.kind === 'chunk') this.#waitingRows += event.chunk.rows.size + event.chunk.rejected.length;
    const carrying = (this.#carrying ??= this.#carry());
    carrying.catch(() => undefined);
    if (event.kind !== 'chunk') return carrying;
    if (this.#waitingRows <= MOST_WAITING.rows && this.#waiting.length <= MOST_WAITING.events) return;
    await Promise.race([carrying, new Promise<void>((resolve) => (this.#onRoom = resolve))]);
  }

  async emptied(): Promise<void> {
    await this.#carrying;
  }

  async #carry(): Promise<void> {
    do {
      // Only the last can be anything but a chunk, since `pass` waits for those.
      const count = this.#waiting.length - (this.#waiting.at(-1)?.kind === 'chunk' ? 0 : 1);
      const events = this.#waiting.splice(0, Math.max(1, count));
      this.#waitingRows = 0;
      this.#onRoom?.();
      await this.#deliver(events);
    } while (this.#waiting.length > 0);
    this.#carrying = undefined;
  }

  async #deliver(events: readonly SourceEvent[]): Promise<void> {
    while (!this.#signal.aborted) {
      try {
        return await this.#take(events);
      } catch (error) {
        if (!(error instanceof NotStored)) throw error;
        await pause(RETRY, this.#signal);
      }
    }
  }
}
