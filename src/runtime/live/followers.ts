// Reads the files of a live service's streams: once to catch up, and from then on as they grow.

import { followStream, type FollowEvent } from '../../sources/files/stream-files.js';
import type { LiveStream } from './live-stream.js';

type Events = AsyncIterator<FollowEvent>;

interface Reader {
  /** The stream's files are read no further until this resolves. */
  readonly take: (stream: LiveStream, event: FollowEvent) => Promise<void>;
  /** A stream that had caught up can no longer be followed. */
  readonly failed: (stream: LiveStream, error: unknown) => void;
}

export class Followers {
  readonly #reader: Reader;
  readonly #signal: AbortSignal;
  readonly #following: Promise<void>[] = [];

  constructor(reader: Reader, signal: AbortSignal) {
    this.#reader = reader;
    this.#signal = signal;
  }

  /** Reads the stream that is furthest behind first, so that no query has to hold one file while it waits for another. */
  async catchUp(streams: readonly LiveStream[]): Promise<void> {
    const behind = new Map<LiveStream, Events>();
    for (const stream of streams) {
      const { definition, stamp } = stream.intake;
      if (definition.files.length === 0) continue;
      const events = followStream(definition, { clock: stamp, signal: this.#signal })[Symbol.asyncIterator]();
      if (stream.catchingUp) behind.set(stream, events);
      else this.#following.push(this.#follow(stream, events));
    }
    while (behind.size > 0) {
      const [stream, events] = [...behind].reduce((a, b) => (b[0].intake.watermark < a[0].intake.watermark ? b : a));
      if ((await this.#takeEvent(stream, events)) && stream.catchingUp) continue;
      behind.delete(stream);
      this.#following.push(this.#follow(stream, events));
    }
  }

  /** Resolves once the signal has stopped them all. */
  async stopped(): Promise<void> {
    await Promise.allSettled(this.#following);
  }

  async #follow(stream: LiveStream, events: Events): Promise<void> {
    try {
      while (await this.#takeEvent(stream, events));
    } catch (error) {
      this.#reader.failed(stream, error);
    }
  }

  /** False when there are no more. */
  async #takeEvent(stream: LiveStream, events: Events): Promise<boolean> {
    const next = await events.next();
    if (next.done || this.#signal.aborted) {
      await events.return?.();
      return false;
    }
    await this.#reader.take(stream, next.value);
    return true;
  }
}
