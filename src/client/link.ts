// The one WebSocket of a client. It is open while anyone uses it, is opened again when it is lost, and notices when
// the other side has silently gone.

import type { Endpoint } from './endpoint.js';
import { ClientError } from './errors.js';
import type { Reply, Socket } from './platform.js';
import type { Id, ServerMessage, Subscribe, SubscriptionMessage } from './protocol.js';
import { parsed, refusalIn } from './requests.js';
import type { ClientOptions, ConnectionState } from './types.js';

export interface LinkUser {
  /** There is a new socket, which knows nothing of what was asked before. */
  connected(): void;
  failed(error: ClientError): void;
}

/** `size` is the length of its text. */
export type Receiver = (message: SubscriptionMessage, size: number) => void;

export class Link {
  state: ConnectionState = 'idle';
  readonly #endpoint: Endpoint;
  readonly #onState: ClientOptions['onState'];
  readonly #users = new Set<LinkUser>();
  /** An id is never used again, so what was still on its way to an ended subscription reaches no other. */
  readonly #receivers = new Map<Id | undefined, Receiver>();
  #lastId = 0;
  #socket: Socket | undefined;
  /** For the next look at the socket, or without one, for the next attempt. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #silentLooks = 0;
  #failures = 0;
  #timeouts = 0;

  constructor(endpoint: Endpoint, onState: ClientOptions['onState']) {
    this.#endpoint = endpoint;
    this.#onState = onState;
  }

  join(user: LinkUser): void {
    this.#users.add(user);
    if (this.state === 'connected') return user.connected();
    if (this.state !== 'idle') return;
    this.#open();
    this.#enter('connecting');
  }

  leave(user: LinkUser): void {
    if (!this.#users.delete(user) || this.#users.size > 0) return;
    this.#shut();
    this.#failures = 0;
    this.#enter('idle');
  }

  /** Undefined while there is no connection. */
  subscribe(request: Subscribe, receiver: Receiver): Id | undefined {
    if (this.state !== 'connected') return undefined;
    const id = ++this.#lastId;
    this.#receivers.set(id, receiver);
    this.#send({ ...request, id });
    return id;
  }

  unsubscribe(id: Id | undefined): void {
    if (this.#receivers.delete(id)) this.#send({ type: 'unsubscribe', id });
  }

  #send(message: object): void {
    this.#socket?.send(JSON.stringify(message));
  }

  #enter(state: ConnectionState, cause?: ClientError): void {
    if (state === this.state) return;
    this.state = state;
    // Later, so that a listener which throws or calls back finds nothing half done.
    queueMicrotask(() => this.#onState?.(state, cause));
  }

  #open(): void {
    const url = this.#endpoint.url('ws');
    url.protocol = url.protocol.replace('http', 'ws');
    const isCurrent = (): boolean => this.#socket === socket;
    let socket: Socket;
    try {
      socket = this.#socket = this.#endpoint.platform.open(url, this.#endpoint.token, {
        opened: () => isCurrent() && this.#opened(),
        received: (text) => isCurrent() && this.#received(text),
        refused: (reply) => void this.#refusalIn(reply).then((error) => isCurrent() && this.#fail(error)),
        closed: (reason) => isCurrent() && this.#lost(reason),
      });
    } catch (error) {
      // As for a page on https that names a server on http.
      this.#timer = setTimeout(() => this.#lost((error as Error).message));
      return;
    }
    this.#silentLooks = 0;
    this.#watch();
  }

  #opened(): void {
    this.#endpoint.hasAnswered = true;
    this.#silentLooks = 0;
    this.#enter('connected');
    for (const user of [...this.#users]) user.connected();
  }

  #refusalIn(reply: Reply): Promise<ClientError> {
    const { status } = reply;
    const bare = new ClientError('forbidden', `${this.#endpoint.name} refuses the socket with status ${status}`, {
      status,
    });
    return refusalIn(this.#endpoint, reply).catch(() => bare);
  }

  #received(text: string): void {
    const message = parsed<ServerMessage>(text);
    if (!message) return this.#fail(new ClientError('io', `${this.#endpoint.name} does not answer as Ontide does`));
    this.#silentLooks = 0;
    if (message.type === 'pong') this.#timeouts = 0;
    if (message.type === 'pong' || message.type === 'ack') return;
    const { id, ...rest } = message;
    if (rest.type === 'error' && rest.code === 'stopped') return this.#lost(rest.message);
    if (rest.type === 'subscribed') this.#failures = 0;
    const receiver = this.#receivers.get(id);
    if (rest.type === 'error') this.#receivers.delete(id);
    receiver?.(rest, text.length);
  }

  /** It counts looks and not time, so that a process or a tab that was asleep first asks. */
  #watch(): void {
    const look = (): void => {
      if (++this.#silentLooks > 2) {
        if (this.state === 'connected') this.#timeouts++;
        return this.#lost('it does not answer');
      }
      if (this.#silentLooks === 2 && this.state === 'connected') this.#send({ type: 'ping' });
      this.#watch();
    };
    this.#timer = setTimeout(look, this.#endpoint.patienceAfter(this.#timeouts) / 3);
  }

  #lost(reason: string): void {
    const cause = this.#endpoint.unreachable(reason);
    const pause = this.#endpoint.pauseAfter(++this.#failures);
    if (pause === undefined) return this.#fail(cause);
    this.#shut();
    this.#timer = setTimeout(() => this.#open(), pause);
    if (this.#endpoint.hasAnswered) this.#enter('reconnecting', cause);
  }

  #fail(error: ClientError): void {
    for (const user of [...this.#users]) user.failed(error);
  }

  #shut(): void {
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#socket = undefined;
    this.#receivers.clear();
  }
}
