// Reads the sources of a live service's streams: files once to catch up, and from then on all of them as rows come.

import type { Connector, SourceEvent } from '../../../sources/connector.js';
import { followStream } from '../../../sources/files/stream-files.js';
import type { LiveStream } from './live-stream.js';
import { Relay } from './relay.js';

interface Reader {
  /** Takes events that follow one another. Chunks come together, and any other event alone. */
  readonly take: (stream: LiveStream, events: readonly SourceEvent[]) => Promise<void>;
  /** A stream that had caught up can no longer be followed. */
  readonly failed: (stream: LiveStream, error: unknown) => void;
  /** Of the store, if there is one. */
  readonly identity: string | undefined;
}

interface Source {
  readonly stream: LiveStream;
  readonly events: AsyncIterator<SourceEvent>;
  readonly relay: Relay;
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
    const behind = new Set<Source>();
    for (const source of streams.flatMap((stream) => this.#open(stream) ?? [])) {
      if (source.stream.catchingUp) behind.add(source);
      else this.#following.push(this.#follow(source));
    }
    while (behind.size > 0) {
      const source = [...behind].reduce((a, b) => (b.stream.intake.watermark < a.stream.intake.watermark ? b : a));
      if ((await this.#passEvent(source)) && source.stream.catchingUp) continue;
      behind.delete(source);
      this.#following.push(this.#follow(source));
    }
  }

  /** Resolves once the signal has stopped them all. */
  async stopped(): Promise<void> {
    await Promise.allSettled(this.#following);
  }

  #open(stream: LiveStream): Source | undefined {
    const { definition, stamp } = stream.intake;
    const connector: Connector | undefined =
      definition.connector ?? (definition.files.length > 0 ? followStream : undefined);
    if (!connector) return undefined;
    const { identity, take } = this.#reader;
    const signal = this.#signal;
    const events = connector(stream.shape, { offset: stream.resumesFrom, identity, clock: stamp, signal });
    return { stream, events: events[Symbol.asyncIterator](), relay: new Relay((some) => take(stream, some), signal) };
  }

  async #follow(source: Source): Promise<void> {
    try {
      while (await this.#passEvent(source));
    } catch (error) {
      this.#reader.failed(source.stream, error);
    }
  }

  /** False when there are no more. What came before an end or a fault is taken first. */
  async #passEvent({ events, relay }: Source): Promise<boolean> {
    let goesOn = false;
    try {
      const next = await events.next();
      if (next.done || this.#signal.aborted) return false;
      await relay.pass(next.value);
      return (goesOn = true);
    } finally {
      if (!goesOn) await relay.emptied().finally(() => events.return?.());
    }
  }
}
