// Follows all the partitions of Kafka topics, from the offsets that are committed with the rows.
//
// Partitions are read at different speeds, so the watermark is held back to the one that is furthest behind in event
// time, and those that are ahead of it wait. Their rows are then neither late nor piled up.

import { unless } from '../../waiting/pause.js';
import type { Chunk } from '../chunk.js';
import { warning } from '../connector.js';
import type { Connector, FollowOptions, SourceEvent } from '../connector.js';
import type { StreamDefinition } from '../definition.js';
import { readOffset, writeOffset } from '../offset.js';
import { followBroker } from './broker.js';
import type { BrokerSource } from './broker.js';
import { KafkaLink, nameOf } from './kafka-link.js';
import type { KafkaBroker, PartitionId } from './kafka-link.js';
import { MessageDecoder } from './messages.js';

export interface KafkaSource extends BrokerSource, KafkaBroker {
  readonly topics: readonly string[];
}

interface Partition extends PartitionId {
  /** The offset to read next. */
  next: number;
  /** The greatest event time that it has given in this run. */
  latest: number;
  /** What `latest` was before its last messages. */
  earlier: number;
  hasMore: boolean;
}

/** How long a broker may hold a request when there is nothing new. */
const WAIT_MS = 100;

class Reading {
  readonly #source: KafkaSource;
  readonly #stream: StreamDefinition;
  readonly #options: FollowOptions;
  readonly #decoder: MessageDecoder;
  readonly #stored: Readonly<Partial<Record<string, number>>>;
  readonly #partitions = new Map<string, Partition>();

  constructor(source: KafkaSource, stream: StreamDefinition, options: FollowOptions) {
    this.#source = source;
    this.#stream = stream;
    this.#options = options;
    this.#decoder = new MessageDecoder(stream, source, source.address.name, options.clock);
    this.#stored = readOffset<Record<string, number>>('kafka', options.offset) ?? {};
  }

  async *follow(): AsyncGenerator<SourceEvent> {
    const { signal } = this.#options;
    const link = new KafkaLink(this.#source);
    const checked = new Set<string>();
    try {
      for (let isBehind = true; ;) {
        const all = await unless(signal, link.partitionsOf(this.#source.topics));
        const fresh = all.filter((id) => !checked.has(nameOf(id)));
        if (fresh.length > 0)
          yield* this.#settle(fresh, await unless(signal, Promise.all(fresh.map((id) => link.extentOf(id)))));
        for (const id of fresh) checked.add(nameOf(id));
        const chunks = await this.#fetch(link, checked);
        if (chunks.length > 0 || fresh.length > 0) yield this.#eventOf(chunks);
        if (isBehind && ![...this.#partitions.values()].some(({ hasMore }) => hasMore)) {
          isBehind = false;
          yield { kind: 'caught-up' };
        }
      }
    } finally {
      link.close();
    }
  }

  /** A partition that is added to a topic later is read from its start, whatever `start` says. */
  *#settle(ids: readonly PartitionId[], extents: readonly number[][]): Generator<SourceEvent> {
    const known = [...Object.keys(this.#stored), ...this.#partitions.keys()];
    for (const [i, id] of ids.entries()) {
      const name = nameOf(id);
      const [first, end] = extents[i];
      const skipsOld = this.#source.start === 'latest' && !known.some((other) => other.startsWith(`${id.topic}/`));
      const before = this.#partitions.get(name);
      const wanted = before?.next ?? this.#stored[name] ?? (skipsOld ? end : first);
      const next = wanted < first || wanted > end ? first : wanted;
      this.#partitions.set(name, {
        ...id,
        latest: -Infinity,
        earlier: -Infinity,
        ...before,
        next,
        hasMore: next < end,
      });
      if (wanted < first) yield warning(`messages ${wanted} to ${first - 1} of ${name} expired before they were read`);
      if (wanted > end) yield warning(`${name} was made anew or has lost messages, and is read from its start`);
    }
  }

  /** The least time that a partition with more to give has reached. */
  get #hold(): number {
    return Math.min(...[...this.#partitions.values()].map(({ hasMore, latest }) => (hasMore ? latest : Infinity)));
  }

  async #fetch(link: KafkaLink, existing: ReadonlySet<string>): Promise<Chunk[]> {
    for (const name of this.#partitions.keys()) if (!existing.has(name)) this.#partitions.delete(name);
    const hold = this.#hold;
    const wanted = [...this.#partitions.values()]
      .filter(({ hasMore, earlier }) => !hasMore || earlier <= hold)
      .sort((a, b) => a.latest - b.latest || 0);
    const fetched = await unless(this.#options.signal, link.fetch(wanted, hold === Infinity ? WAIT_MS : 0));
    // A row from too far in the future is rejected, and must not move time on.
    const { tick, future } = this.#stream;
    const horizon = Math.min(this.#options.clock(), (Date.now() * 1e6) / tick) + future;
    const decoded = new Map<string, Chunk>();
    for (const [name, { messages }] of fetched) {
      if (messages.length > 0) decoded.set(name, await this.#decoder.decode(messages));
    }
    for (const partition of wanted) {
      const { next, hasMore } = fetched.get(nameOf(partition)) ?? partition;
      const times = decoded.get(nameOf(partition))?.rows.times ?? [];
      Object.assign(partition, { next, hasMore }, times.length > 0 && { earlier: partition.latest });
      for (const time of times) if (time > partition.latest && time <= horizon) partition.latest = time;
    }
    return [...decoded.values()];
  }

  #eventOf(chunks: readonly Chunk[]): SourceEvent {
    const { source, lateness = 0 } = this.#stream;
    const partitions = [...this.#partitions.values()];
    const reached = Math.min(this.#hold, Math.max(...partitions.map(({ latest }) => latest)));
    const watermark = source.time === undefined ? undefined : reached - lateness;
    const chunk = { ...this.#decoder.join(chunks), watermark };
    const offsets = Object.fromEntries(partitions.map((partition) => [nameOf(partition), partition.next]));
    return { kind: 'chunk', chunk, offset: writeOffset('kafka', { ...this.#stored, ...offsets }) };
  }
}

export function kafkaConnector(source: KafkaSource): Connector {
  return (stream, options) => {
    const reading = new Reading(source, stream, options);
    return followBroker(source, options.signal, () => reading.follow());
  };
}
