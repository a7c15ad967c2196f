// One connection to an MQTT broker, on which messages are acknowledged in batches, and only when we say.

import { connect } from 'mqtt';
import type { IClientOptions, IConnackPacket, IPublishPacket, MqttClient } from 'mqtt';
import { Mailbox } from './mailbox.js';

const PUBACK = [0x40, 2];
const PINGREQ = [0xc0, 0];
/** The client sends no acknowledgement for a message whose handler fails, and goes on to the next. */
const NOT_YET = new Error('it is acknowledged after its commit');
/** Milliseconds that the last acknowledgements have to leave. */
const CLOSING_PATIENCE = 500;

export class MqttLink {
  readonly client: MqttClient;
  readonly mailbox = new Mailbox<IPublishPacket>();
  readonly connected: Promise<IConnackPacket>;
  /** One for each ping that has had no answer. */
  readonly #onPongs: ((() => void) | undefined)[] = [];

  constructor(options: IClientOptions) {
    const client = (this.client = connect(options));
    client.handleMessage = (packet, done) => {
      this.mailbox.put(packet, packet.payload.length, () => done(packet.qos > 0 ? NOT_YET : undefined));
    };
    client.on('packetsend', ({ cmd }) => cmd === 'pingreq' && this.#onPongs.push(undefined));
    client.on('packetreceive', ({ cmd }) => cmd === 'pingresp' && this.#onPongs.shift()?.());
    this.connected = new Promise((resolve, reject) => {
      const fail = (fault: Error): void => {
        this.mailbox.fail(fault);
        reject(fault);
      };
      client.on('connect', resolve);
      client.on('error', fail);
      client.on('close', () => fail(new Error('the broker closed the connection')));
    });
  }

  /** A ping follows them, whose answer proves that they have arrived. On a closed link it does nothing. */
  acknowledge(ids: readonly number[], onArrival: () => void): void {
    const { stream } = this.client;
    if (ids.length === 0 || !stream.writable) return;
    this.#onPongs.push(onArrival);
    stream.write(Buffer.from([...ids.flatMap((id) => [...PUBACK, id >> 8, id & 0xff]), ...PINGREQ]));
  }

  async close(endsSession: boolean): Promise<void> {
    const { client } = this;
    if (client.connected) {
      await new Promise<void>((resolve) => {
        setTimeout(resolve, CLOSING_PATIENCE).unref();
        client.end(false, endsSession ? { properties: { sessionExpiryInterval: 0 } } : {}, () => resolve());
      });
    }
    client.end(true);
    client.stream.destroy();
  }
}
