// Follows MQTT topics at QoS 1. The broker keeps a session for us, and so holds what we have not acknowledged.

import type { IClientOptions, IPublishPacket } from 'mqtt';
import { unless } from '../../waiting/pause.js';
import { warning } from '../connector.js';
import type { Connector, FollowOptions, SourceEvent } from '../connector.js';
import type { StreamDefinition } from '../definition.js';
import { readOffset, writeOffset } from '../offset.js';
import { followBroker, sessionMark } from './broker.js';
import type { BrokerSource } from './broker.js';
import { MessageDecoder } from './messages.js';
import { MqttLink } from './mqtt-link.js';
import { mqttOptions, WRONG_VERSION } from './mqtt-options.js';
import { Redeliveries } from './mqtt-redeliveries.js';
import type { Unconfirmed } from './mqtt-redeliveries.js';
import { SHARING } from './topics.js';

export interface MqttSource extends BrokerSource {
  readonly clientId?: string;
  readonly isUnshared?: boolean;
}

interface Place {
  readonly clientId: string;
  readonly filters: readonly string[];
  readonly unconfirmed: Unconfirmed;
}

/** So many messages may wait for their commit. Before MQTT 5 the broker decides, and Mosquitto then allows 20. */
const MOST_IN_FLIGHT = 10_000;
/** Seconds. A session that no later run can resume need only outlast an outage. */
const SESSION_EXPIRY = { lasting: 0xffffffff, passing: 3600 };

class Subscription {
  readonly #source: MqttSource;
  readonly #signal: AbortSignal;
  readonly #decoder: MessageDecoder;
  readonly #clientId: string;
  readonly #isLasting: boolean;
  readonly #filters: readonly string[];
  readonly #redeliveries: Redeliveries;
  /** Those that the session is known to have. Undefined before the first subscription of the first run. */
  #subscribed: readonly string[] | undefined;
  #version: 4 | 5 = 5;
  #count = 0;

  constructor(source: MqttSource, stream: StreamDefinition, options: FollowOptions) {
    const { offset, identity, clock, signal } = options;
    this.#source = source;
    this.#signal = signal;
    this.#decoder = new MessageDecoder(stream, source, source.address.name, clock);
    // Every broker must take 23 letters and digits.
    this.#clientId = source.clientId ?? `ontide${sessionMark(stream, options).slice(0, 17)}`;
    this.#isLasting = (source.clientId ?? identity) !== undefined;
    this.#filters = source.patterns.map(({ filter }) => (source.isUnshared ? filter.replace(SHARING, '') : filter));
    const stored = readOffset<Place>('mqtt', offset);
    const place = stored?.clientId === this.#clientId ? stored : undefined;
    this.#redeliveries = new Redeliveries(place?.unconfirmed);
    this.#subscribed = place?.filters;
  }

  async *follow(attempt: number): AsyncGenerator<SourceEvent> {
    const link = new MqttLink(this.#options(attempt));
    try {
      const { sessionPresent } = await unless(this.#signal, link.connected);
      this.#redeliveries.connected(sessionPresent);
      const takesRetained = this.#source.start === 'earliest' && !this.#subscribed && !sessionPresent;
      const isForgotten = this.#subscribed && !sessionPresent;
      const news: SourceEvent[] = [];
      // Messages that the session held may come first, and more of them than the mailbox takes.
      this.#subscribe(link).then(
        (warnings) => {
          news.push(...warnings, { kind: 'caught-up' });
          link.mailbox.wake();
        },
        (error: unknown) => link.mailbox.fail(error),
      );
      if (isForgotten) {
        const { name } = this.#source.address;
        yield warning(`${name} has forgotten our session, so what was published while we were away is lost`);
      }
      for (;;) {
        const packets = await link.mailbox.take(this.#signal);
        const due = news.splice(0);
        yield await this.#chunkOf(packets, link, takesRetained);
        yield* due;
      }
    } catch (error) {
      if (this.#version === 4 || !WRONG_VERSION.includes((error as { code?: unknown }).code)) throw error;
      this.#version = 4;
    } finally {
      await link.close(this.#signal.aborted && !this.#isLasting && this.#version === 5);
    }
  }

  #options(attempt: number): IClientOptions {
    const sessionExpiryInterval = this.#isLasting ? SESSION_EXPIRY.lasting : SESSION_EXPIRY.passing;
    const isModern = this.#version === 5;
    return {
      ...mqttOptions(this.#source, attempt),
      protocolVersion: this.#version,
      clientId: this.#clientId,
      // A session of MQTT 3.1.1 would never expire.
      clean: !isModern && !this.#isLasting,
      resubscribe: false,
      properties: isModern ? { sessionExpiryInterval, receiveMaximum: MOST_IN_FLIGHT } : undefined,
    };
  }

  /** On every connection, whatever the broker says that it remembers. */
  async #subscribe({ client }: MqttLink): Promise<SourceEvent[]> {
    const former = this.#subscribed?.filter((filter) => !this.#filters.includes(filter)) ?? [];
    if (former.length > 0) await client.unsubscribeAsync(former);
    const granted = await client.subscribeAsync([...this.#filters], { qos: 1 });
    this.#subscribed = this.#filters;
    return granted
      .filter(({ qos }) => qos === 0)
      .map(({ topic }) => warning(`the broker gives ${topic} at QoS 0 only, so an outage or a crash loses messages`));
  }

  /** Those that are left out are acknowledged in their turn too, since a repeat may overtake its original's commit. */
  async #chunkOf(packets: readonly IPublishPacket[], link: MqttLink, takesRetained: boolean): Promise<SourceEvent> {
    const ids = packets.flatMap(({ qos, messageId }) => (qos > 0 && messageId ? messageId : []));
    // Only a copy that is sent because of a subscription bears the flag.
    const messages = packets
      .filter((packet) => !this.#redeliveries.isRepeat(packet) && (!packet.retain || takesRetained))
      .map(({ topic, payload }) => ({ topic, payload: payload as Buffer, number: ++this.#count }));
    const { unconfirmed } = this.#redeliveries;
    const place: Place = { clientId: this.#clientId, filters: this.#subscribed ?? this.#filters, unconfirmed };
    return {
      kind: 'chunk',
      chunk: await this.#decoder.decode(messages),
      offset: writeOffset('mqtt', place),
      acknowledge: () => link.acknowledge(ids, () => this.#redeliveries.confirm(ids)),
    };
  }
}

/** A server's client id would end its connection, and a shared subscription would take messages from it. */
function glanceAt(source: MqttSource): MqttSource {
  return { ...source, clientId: undefined, start: 'earliest', isUnshared: true };
}

export function mqttConnector(source: MqttSource): Connector {
  return (stream, options) => {
    const subscription = new Subscription(options.isGlance ? glanceAt(source) : source, stream, options);
    return followBroker(source, options.signal, (attempt) => subscription.follow(attempt));
  };
}
