// One WebSocket: its messages take effect and are answered in order, and none of them can make it unusable. A push
// does not wait for the one before to be durable, so that many share a flush.

import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import type { Id, Mode } from '../../client/protocol.js';
import { parseJson } from '../../languages/json.js';
import { pushKey } from '../../runtime/durable/receipts.js';
import type { Service } from '../../runtime/live/service.js';
import { FULL_BACKLOG } from '../../runtime/live/subscribers/audience.js';
import { endingFor, Stopped, type SubscriptionRequest } from '../../runtime/live/subscribers/subscriber.js';
import { decodePushed } from '../../sources/decode.js';
import { OntideError } from '../../values/errors.js';
import { tooManySubscriptions } from '../../values/limits.js';
import { choices } from '../../values/suggest.js';
import type { Arrival, Backpressure } from '../backpressure.js';
import { keepWatch } from '../heartbeat.js';
import { errorMessage, messageText, subscriberOn, type Channel } from '../messages.js';
import { CLIENT_MESSAGES } from '../schemas/socket.js';
import type { Need, Pass } from '../tokens.js';
import { idOf, readClientMessage, type ClientMessage } from './client-message.js';
import { SocketWriter } from './socket-writer.js';

/** The socket is not read while its unhandled messages come to more bytes than this. */
const MOST_WAITING_BYTES = 1 << 20;
/** A waiting message takes about this much memory besides its text. */
const BYTES_PER_MESSAGE = 256;

/** Bytes. A longer message is not looked at before its turn. */
const LONGEST_PING = 256;
/** With fewer bytes than this since the last message, they are those of pings and pongs. */
const CONTROL_BYTES = 1024;

const NEEDS: Readonly<Record<ClientMessage['type'], Need>> = {
  subscribe: 'read',
  unsubscribe: 'read',
  push: 'push',
  ping: 'holder',
};

function requestIn({ id, query, text, name, ...rest }: ClientMessage & { type: 'subscribe' }): SubscriptionRequest {
  const [on, origin, after] = [rest.on, rest.origin, rest.after].map((value) => value ?? undefined);
  return typeof query === 'string'
    ? { query, after }
    : { text: text ?? '', name: name ?? String(id), on, origin, after };
}

function pingIn(data: Buffer): ClientMessage | undefined {
  if (data.length > LONGEST_PING || !data.includes('"ping"')) return undefined;
  try {
    return CLIENT_MESSAGES.ping.safeParse(JSON.parse(data.toString())).data;
  } catch {
    return undefined;
  }
}

interface Context {
  readonly service: Service;
  readonly pressure: Backpressure;
  readonly onFault: (error: unknown) => void;
}

export class Connection {
  readonly #socket: WebSocket;
  readonly #writer: SocketWriter;
  readonly #service: Service;
  readonly #pass: Pass;
  readonly #onFault: (error: unknown) => void;
  /** The way to end each. */
  readonly #subscriptions = new Map<Id, () => void>();
  #lastMessage = Promise.resolve();
  #lastReply = Promise.resolve();
  #waitingBytes = 0;
  readonly #pressure: Backpressure;
  readonly #arrival: Arrival = { bytes: 0, pause: () => this.#flow(true), resume: () => this.#flow(false) };
  /** For the sake of its stream, or of the server's memory. */
  #isHeld = false;

  constructor(socket: WebSocket, wire: Socket, pass: Pass, { service, pressure, onFault }: Context) {
    this.#pressure = pressure;
    const arrival = this.#arrival;
    this.#socket = socket;
    this.#writer = new SocketWriter(socket, wire);
    this.#service = service;
    this.#pass = pass;
    this.#onFault = onFault;
    keepWatch(socket, wire);
    wire.prependListener('data', ({ length }: Buffer) => pressure.received(arrival, length));
    const controlled = (): unknown => arrival.bytes < CONTROL_BYTES && pressure.ended(arrival, false);
    socket.on('ping', controlled).on('pong', controlled);
    socket.on('message', (data: Buffer) => {
      pressure.ended(arrival, false);
      this.#receive(data);
    });
    // A breach of the protocol, on which ws closes the socket with the fitting code.
    socket.on('error', () => undefined);
    socket.on('close', () => {
      pressure.ended(arrival, true);
      this.#lastMessage = this.#lastMessage.then(() => this.#subscriptions.forEach((unsubscribe) => unsubscribe()));
    });
  }

  /** Whether all that it has been sent has had its reply. */
  get isAnswered(): boolean {
    return this.#waitingBytes === 0;
  }

  #flow(isHeld = this.#isHeld): void {
    this.#isHeld = isHeld;
    if (isHeld || this.#waitingBytes > MOST_WAITING_BYTES) this.#socket.pause();
    else if (this.#socket.isPaused) this.#socket.resume();
  }

  #receive(data: Buffer): void {
    // A ping does not wait for other messages, unless its client has stopped reading.
    const ping = pingIn(data);
    if (ping && this.#writer.backlog <= 2 * FULL_BACKLOG) return this.#pong(ping.id);
    const bytes = data.length + BYTES_PER_MESSAGE;
    this.#waitingBytes += bytes;
    this.#flow();
    const { isStopping } = this.#pressure;
    this.#lastMessage = this.#lastMessage.then(async () => {
      // Replies to a client that sends and never reads would otherwise pile up.
      while (this.#writer.backlog > 2 * FULL_BACKLOG) await sleep(20);
      await this.#handle(data, isStopping);
      this.#lastReply = this.#lastReply.then(() => {
        this.#waitingBytes -= bytes;
        this.#flow();
      });
    });
  }

  async #handle(data: Buffer, isTooLate: boolean): Promise<void> {
    let id: Id | undefined;
    try {
      const value = parseJson({ name: 'message', text: data.toString(), limits: this.#service.project.limits });
      id = idOf(value);
      const message = readClientMessage(value);
      this.#pass.demand(NEEDS[message.type]);
      if (message.type === 'push') {
        if (isTooLate) throw new Stopped();
        const load = (this.#arrival.load = this.#pressure.loadOf(message.stream));
        const ack = this.#pressure.carry(load, data.length, () => this.#push(message));
        return this.#reply(ack.catch((error) => this.#refusal(error, id)));
      }
      await this.#lastReply;
      if (message.type === 'subscribe')
        await this.#subscribe(message.id, requestIn(message), message.mode ?? 'results');
      else if (message.type === 'unsubscribe') this.#unsubscribe(message.id);
      else this.#pong(id);
    } catch (error) {
      this.#reply(this.#refusal(error, id));
    }
  }

  #reply(message: string | Promise<string>): void {
    this.#lastReply = this.#lastReply.then(async () => this.#writer.send([await message]));
  }

  #pong(id: Id | undefined): void {
    this.#writer.send([messageText({ type: 'pong', id })]);
  }

  #refusal(error: unknown, id: Id | undefined): string {
    if (!(error instanceof OntideError)) this.#onFault(error);
    return errorMessage(endingFor(error), id);
  }

  async #push({ id, stream, rows, key, ...rest }: ClientMessage & { type: 'push' }): Promise<string> {
    const watermark = rest.watermark ?? undefined;
    const receipt = await this.#service.push(
      stream,
      (shape, clock) => decodePushed(shape, rows, clock),
      watermark,
      key ? pushKey(key, watermark, JSON.stringify(rows)) : undefined,
    );
    return messageText({ type: 'ack', id, ...receipt });
  }

  async #subscribe(id: Id, request: SubscriptionRequest, mode: Mode): Promise<void> {
    if (this.#subscriptions.has(id)) {
      const hint = 'Unsubscribe first, or choose another id.';
      throw new OntideError('invalid', `the id ${JSON.stringify(id)} is in use on this socket`, undefined, hint);
    }
    const { project } = this.#service;
    if (this.#subscriptions.size >= project.limits.subscriptions) throw tooManySubscriptions(project, 'this socket');
    const channel: Channel = {
      send: (message) => this.#writer.send([message]),
      sendParts: (parts) => this.#writer.send(parts),
      backlog: () => this.#writer.backlog,
      ended: () => this.#subscriptions.delete(id),
    };
    this.#subscriptions.set(id, await this.#service.subscribe(request, subscriberOn(channel, mode, id)));
  }

  #unsubscribe(id: Id): void {
    const unsubscribe = this.#subscriptions.get(id);
    if (!unsubscribe) {
      const hint = choices('This socket has', String(id), [...this.#subscriptions.keys()].map(String));
      throw new OntideError('unknown', `unknown subscription ${JSON.stringify(id)}`, undefined, hint);
    }
    this.#subscriptions.delete(id);
    unsubscribe();
  }
}
