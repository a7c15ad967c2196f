// One WebSocket: its messages take effect and are answered in order, and none of them can make it unusable. A push
// does not wait for the one before to be durable, so that many share a flush.

import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import type { Id, Mode } from '../client/protocol.js';
import { FULL_BACKLOG } from '../runtime/live/audience.js';
import { pushKey } from '../runtime/durable/receipts.js';
import type { Service } from '../runtime/live/service.js';
import { endingFor, type SubscriptionRequest } from '../runtime/live/subscriber.js';
import { decodePushed } from '../sources/decode.js';
import { parseJson } from '../languages/json.js';
import { OntideError } from '../values/errors.js';
import { choices } from '../values/suggest.js';
import { idOf, readClientMessage, type ClientMessage } from './client-message.js';
import { MOST_SUBSCRIPTIONS_A_SOCKET } from './limits.js';
import { errorMessage, messageText, subscriberOn, type Channel } from './messages.js';
import { CLIENT_MESSAGES } from './schemas/socket.js';
import { SocketWriter } from './socket-writer.js';
import type { Need, Pass } from './tokens.js';

/** The socket is not read while its unhandled messages come to more bytes than this. */
const MOST_WAITING_BYTES = 1 << 20;
/** A waiting message takes about this much memory besides its text. */
const BYTES_PER_MESSAGE = 256;

/** Bytes. A longer message is not looked at before its turn. */
const LONGEST_PING = 256;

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

  constructor(socket: WebSocket, wire: Duplex, service: Service, pass: Pass, onFault: (error: unknown) => void) {
    this.#socket = socket;
    this.#writer = new SocketWriter(socket, wire);
    this.#service = service;
    this.#pass = pass;
    this.#onFault = onFault;
    socket.on('message', (data: Buffer) => this.#receive(data));
    // A breach of the protocol, on which ws closes the socket with the fitting code.
    socket.on('error', () => undefined);
    socket.on('close', () => {
      this.#lastMessage = this.#lastMessage.then(() => this.#subscriptions.forEach((unsubscribe) => unsubscribe()));
    });
  }

  #receive(data: Buffer): void {
    // A ping does not wait for other messages, unless its client has stopped reading.
    const ping = pingIn(data);
    if (ping && this.#writer.backlog <= 2 * FULL_BACKLOG) return this.#pong(ping.id);
    const bytes = data.length + BYTES_PER_MESSAGE;
    this.#waitingBytes += bytes;
    if (this.#waitingBytes > MOST_WAITING_BYTES) this.#socket.pause();
    this.#lastMessage = this.#lastMessage.then(async () => {
      // Replies to a client that sends and never reads would otherwise pile up.
      while (this.#writer.backlog > 2 * FULL_BACKLOG) await sleep(20);
      await this.#handle(data);
      this.#lastReply = this.#lastReply.then(() => {
        this.#waitingBytes -= bytes;
        if (this.#socket.isPaused && this.#waitingBytes <= MOST_WAITING_BYTES) this.#socket.resume();
      });
    });
  }

  async #handle(data: Buffer): Promise<void> {
    let id: Id | undefined;
    try {
      const value = parseJson({ name: 'message', text: data.toString() });
      id = idOf(value);
      const message = readClientMessage(value);
      this.#pass.demand(NEEDS[message.type]);
      if (message.type === 'push') return this.#reply(this.#push(message).catch((error) => this.#refusal(error, id)));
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
    if (this.#subscriptions.size >= MOST_SUBSCRIPTIONS_A_SOCKET) {
      throw new OntideError('limit', `a socket may carry ${MOST_SUBSCRIPTIONS_A_SOCKET} subscriptions at most`);
    }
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
