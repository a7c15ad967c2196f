// Follows subjects of a NATS JetStream stream. The sequence number that is committed with the rows says where to go on,
// so each connection makes a consumer of its own, and what the server remembers of the last does not matter.

import { randomBytes } from 'node:crypto';
import { AckPolicy, DeliverPolicy, jetstreamManager, RetentionPolicy } from '@nats-io/jetstream';
import type { Consumer, ConsumerInfo, JetStreamManager, JsMsg, StreamInfo } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { NatsConnection } from '@nats-io/transport-node';
import { unless } from '../../waiting/pause.js';
import { warning } from '../connector.js';
import type { Connector, FollowOptions, SourceEvent } from '../connector.js';
import type { StreamDefinition } from '../definition.js';
import { readOffset, writeOffset } from '../offset.js';
import { followBroker, sessionMark } from './broker.js';
import type { BrokerSource } from './broker.js';
import { Mailbox } from './mailbox.js';
import { MessageDecoder } from './messages.js';
import { connectToNats, PING_INTERVAL } from './nats-link.js';

export interface NatsSource extends BrokerSource {
  /** The JetStream stream, if the project names it. */
  readonly stream?: string;
}

interface Place {
  readonly stream: string;
  /** Of the last message that was taken. */
  readonly sequence: number;
  /** When the server had it, in milliseconds. */
  readonly time?: number;
}

const PULLED_AT_ONCE = 1000;
const MOST_UNACKNOWLEDGED = 100_000;
/** Milliseconds. */
const [CLOSING_PATIENCE, ACK_WAIT, ABANDONED_AFTER] = [500, 3_600_000, 600_000];

async function findStream(manager: JetStreamManager, { stream, patterns }: NatsSource): Promise<StreamInfo> {
  if (stream !== undefined) {
    return manager.streams.info(stream).catch((error: unknown) => {
      throw new Error(`cannot read the JetStream stream ${stream}: ${(error as Error).message}`);
    });
  }
  const names = new Set<string>();
  for (const { filter } of patterns) {
    const found = await manager.streams.names(filter).next();
    if (found.length === 0) {
      throw new Error(
        `no JetStream stream captures ${filter}. Make one, as with: nats stream add --subjects '${filter}'`,
      );
    }
    for (const name of found) names.add(name);
  }
  if (names.size === 1) return manager.streams.info([...names][0]);
  throw new Error(`the subjects are in the JetStream streams ${[...names].join(' and ')}. Name one with "stream"`);
}

async function pump(consumer: Consumer, mailbox: Mailbox<JsMsg>, stopped: Promise<unknown>): Promise<never> {
  const options = { max_messages: PULLED_AT_ONCE, idle_heartbeat: PING_INTERVAL, abort_on_missing_resource: true };
  const messages = await consumer.consume(options);
  void stopped.then(() => messages.stop());
  let expected = 1;
  for await (const message of messages) {
    if (message.info.deliverySequence !== expected++) throw new Error('a message was lost on its way from the server');
    await new Promise<void>((resolve) => mailbox.put(message, message.data.length, resolve));
  }
  throw new Error('the server closed the connection');
}

class Reading {
  readonly #source: NatsSource;
  readonly #signal: AbortSignal;
  readonly #decoder: MessageDecoder;
  /** Of the names of all our consumers. */
  readonly #prefix: string;
  readonly #isLasting: boolean;
  #place: Place | undefined;

  constructor(source: NatsSource, stream: StreamDefinition, options: FollowOptions) {
    const { offset, identity, clock, signal } = options;
    this.#source = source;
    this.#signal = signal;
    this.#decoder = new MessageDecoder(stream, source, source.address.name, clock);
    this.#prefix = `ontide-${sessionMark(stream, options).slice(0, 16)}-`;
    this.#isLasting = identity !== undefined;
    this.#place = readOffset<Place>('nats', offset);
  }

  async *follow(): AsyncGenerator<SourceEvent> {
    const over = new AbortController();
    const opening = connectToNats(this.#source, over.signal);
    try {
      const connection = await unless(this.#signal, opening);
      try {
        yield* this.#read(connection);
      } finally {
        await unless(AbortSignal.timeout(CLOSING_PATIENCE), connection.flush()).catch(() => undefined);
      }
    } finally {
      over.abort();
      opening.then((connection) => connection.close()).catch(() => undefined);
    }
  }

  async *#read(connection: NatsConnection): AsyncGenerator<SourceEvent> {
    const signal = this.#signal;
    if (!connection.info?.jetstream) throw new Error('the server has no JetStream. Start it with --jetstream');
    const manager = await unless(signal, jetstreamManager(connection));
    const info = await unless(signal, findStream(manager, this.#source));
    let place = yield* this.#settlePlace(info);
    const made = await unless(signal, this.#makeConsumer(manager, info, place));
    const mailbox = new Mailbox<JsMsg>();
    const closed = connection.closed().then((fault) => mailbox.fail(fault ?? 'the server closed the connection'));
    const consumer = manager.jetstream().consumers.getConsumerFromInfo(made);
    pump(consumer, mailbox, closed).catch((error: unknown) => mailbox.fail(error));

    const seesAll = !made.config.filter_subject || this.#wantsAll(info.config);
    let isBehind = made.num_pending > 0;
    yield await this.#chunkOf([], place, connection, made);
    if (!isBehind) yield { kind: 'caught-up' };
    for (;;) {
      const messages = await mailbox.take(signal);
      const last = messages.at(-1);
      if (!last) continue;
      const missing = last.seq - place.sequence - messages.length;
      if (seesAll && missing > 0 && info.config.retention === RetentionPolicy.Limits)
        yield this.#gap(place.stream, `${missing} messages before number ${last.seq}`);
      yield await this.#chunkOf(messages, place, connection, made);
      place = this.#place ?? place;
      if (isBehind && (last.info.pending === 0 || last.seq >= info.state.last_seq)) {
        isBehind = false;
        yield { kind: 'caught-up' };
      }
    }
  }

  /** A mirror has no subjects of its own. */
  #wantsAll({ subjects }: Partial<StreamInfo['config']>): boolean {
    return subjects?.every((subject) => this.#source.patterns.some(({ filter }) => filter === subject)) ?? false;
  }

  #gap(stream: string, messages: string): SourceEvent {
    return warning(`${messages} expired or were removed from the JetStream stream ${stream} before they were read`);
  }

  *#settlePlace({ config, state }: StreamInfo): Generator<SourceEvent, Place> {
    const { name: stream } = config;
    const beforeFirst = Math.max(0, state.first_seq - 1);
    const place = this.#place;
    if (place?.stream !== stream) {
      return { stream, sequence: this.#source.start === 'latest' ? state.last_seq : beforeFirst };
    }
    const firstIsNewer = state.messages > 0 && Date.parse(state.first_ts) > (place.time ?? Infinity) + 1;
    if (state.last_seq < place.sequence || (state.first_seq <= place.sequence && firstIsNewer)) {
      yield warning(`the JetStream stream ${stream} was made anew or has lost messages, and is read from its start`);
      return { stream, sequence: beforeFirst };
    }
    if (beforeFirst <= place.sequence) return place;
    // Other streams drop the messages of other subjects as their own consumers take them.
    if (config.retention === RetentionPolicy.Limits || this.#wantsAll(config)) {
      yield this.#gap(stream, `messages ${place.sequence + 1} to ${beforeFirst}`);
    }
    return { ...place, sequence: beforeFirst };
  }

  /**
   * A work queue allows one consumer for a subject, which must start at the first message. A stream that keeps messages
   * by interest would drop them if it had no consumer for a moment.
   */
  async #makeConsumer(manager: JetStreamManager, { config }: StreamInfo, place: Place): Promise<ConsumerInfo> {
    const { patterns } = this.#source;
    const isQueue = config.retention === RetentionPolicy.Workqueue;
    if (isQueue && patterns.length > 1) throw new Error('a list of subjects is not supported on a work queue');
    const former: string[] = [];
    for await (const { name } of manager.consumers.list(config.name))
      if (name.startsWith(this.#prefix)) former.push(name);
    const dropFormer = async (): Promise<void> => {
      for (const name of former.splice(0)) await manager.consumers.delete(config.name, name);
    };
    if (isQueue) await dropFormer();
    const made = await manager.consumers.add(config.name, {
      durable_name: this.#prefix + randomBytes(4).toString('hex'),
      // Servers before 2.10 take one filter. With none, the decoder picks the subjects.
      filter_subject: patterns.length === 1 ? patterns[0].filter : undefined,
      ...(isQueue
        ? { deliver_policy: DeliverPolicy.All, ack_policy: AckPolicy.Explicit }
        : {
            deliver_policy: DeliverPolicy.StartSequence,
            opt_start_seq: place.sequence + 1,
            ack_policy: AckPolicy.All,
          }),
      ack_wait: nanos(ACK_WAIT),
      max_ack_pending: MOST_UNACKNOWLEDGED,
      inactive_threshold: this.#isLasting ? undefined : nanos(ABANDONED_AFTER),
    });
    await dropFormer();
    return made;
  }

  async #chunkOf(
    delivered: readonly JsMsg[],
    before: Place,
    connection: NatsConnection,
    { config }: ConsumerInfo,
  ): Promise<SourceEvent> {
    const messages = delivered
      .filter(({ seq }) => seq > before.sequence)
      .map(({ subject, data, seq, info }) => ({
        topic: subject,
        payload: Buffer.from(data.buffer, data.byteOffset, data.length),
        number: seq,
        time: Math.floor(info.timestampNanos / 1e6),
      }));
    const last = messages.at(-1);
    const chunk = await this.#decoder.decode(messages);
    this.#place = last ? { stream: before.stream, sequence: last.number, time: last.time } : before;
    const acknowledged = config.ack_policy === AckPolicy.All ? delivered.slice(-1) : delivered;
    const acknowledge = (): void => {
      if (!connection.isClosed()) for (const message of acknowledged) message.ack();
    };
    return { kind: 'chunk', chunk, offset: writeOffset('nats', this.#place), acknowledge };
  }
}

export function natsConnector(source: NatsSource): Connector {
  return (stream, options) => {
    const reading = new Reading(source, stream, options);
    return followBroker(source, options.signal, () => reading.follow());
  };
}
