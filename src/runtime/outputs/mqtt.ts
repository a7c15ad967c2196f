// Publishes each message to an MQTT topic at QoS 1. The client neither reconnects nor resends: the output does, in order.

import { randomBytes } from 'node:crypto';
import { connect, type MqttClient } from 'mqtt';
import { mqttOptions, WRONG_VERSION } from '../../sources/brokers/mqtt-options.js';
import type { Topic } from '../project/outputs.js';
import { PATIENCE, Refusal, type Destination } from './destination.js';

/** Mosquitto allows 20. */
const IN_FLIGHT = 16;

class Link {
  readonly #client: MqttClient;
  readonly #connected: Promise<unknown>;
  /** Of the messages that are under way. */
  readonly #failures = new Set<(error: Error) => void>();
  isOver = false;

  constructor(topic: Topic, attempt: number, protocolVersion: 4 | 5) {
    const clientId = `ontide${randomBytes(8).toString('hex')}`;
    const client = (this.#client = connect({ ...mqttOptions(topic, attempt), protocolVersion, clientId, clean: true }));
    this.#connected = new Promise((resolve) => client.once('connect', resolve));
    client.on('error', (error) => this.end(error));
    client.on('close', () => this.end(new Refusal('the broker closed the connection')));
  }

  publish(topic: string, message: string): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(
        () => this.end(new Refusal(`there was no acknowledgement in ${PATIENCE / 1000} s`)),
        PATIENCE,
      );
      const finish = (error?: Error | null): void => {
        clearTimeout(timer);
        this.#failures.delete(finish);
        if (error) reject(error);
        else resolve();
      };
      this.#failures.add(finish);
      void this.#connected.then(() => this.#client.publish(topic, message, { qos: 1 }, finish));
    });
  }

  end(error: Error): void {
    if (this.isOver) return;
    this.isOver = true;
    for (const fail of this.#failures) fail(error);
    this.#client.end(true);
  }
}

/** MQTT 5 is tried first, since before it a broker acknowledges even what it has no right to take. */
export function mqttTopic(topic: Topic): Destination {
  let link: Link | undefined;
  let attempts = 0;
  let version: 4 | 5 = 5;
  return {
    inFlight: IN_FLIGHT,
    reset: () => link?.end(new Refusal('the connection was closed')),
    async send(message) {
      if (!link || link.isOver) link = new Link(topic, attempts++, version);
      try {
        await link.publish(topic.address.path, message);
      } catch (error) {
        if (WRONG_VERSION.includes((error as { code?: unknown }).code)) version = 4;
        throw error;
      }
    },
  };
}
