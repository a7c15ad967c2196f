// Subscribers over WebSocket and server-sent events, which can stop reading, drop their connection and resume.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { until } from './server.js';
import type { Subscription } from './subscription.js';

export type Transport = 'socket' | 'events';

export class Client {
  readonly #url: string;
  readonly #transport: Transport;
  readonly #subscriptions = new Map<string, Subscription>();
  #wire: Socket | undefined;
  #socket: WebSocket | undefined;
  #reader: { pause(): unknown; resume(): unknown } | undefined;

  /** Server-sent events carry one subscription, to a registered query. */
  constructor(url: string, transport: Transport, subscriptions: readonly Subscription[]) {
    this.#url = url;
    this.#transport = transport;
    for (const subscription of subscriptions) this.#subscriptions.set(subscription.id, subscription);
  }

  /** The second time, it resumes. */
  async connect(): Promise<void> {
    const subscriptions = [...this.#subscriptions.values()];
    await (this.#transport === 'socket' ? this.#openSocket() : this.#openEvents(subscriptions[0]));
    await Promise.all(subscriptions.map((subscription) => this.subscribe(subscription)));
  }

  async subscribe(subscription: Subscription): Promise<void> {
    const { id, query, isText, mode, after } = subscription;
    this.#subscriptions.set(id, subscription);
    const what = isText ? { text: query.text, name: query.name } : { query: query.name };
    this.#socket?.send(JSON.stringify({ type: 'subscribe', id, ...what, mode, after }));
    await until(`${subscription} to begin`, () => subscription.check().isOpen);
  }

  unsubscribe({ id }: Subscription): void {
    this.#subscriptions.delete(id);
    this.#socket?.send(JSON.stringify({ type: 'unsubscribe', id }));
  }

  stall(): void {
    this.#reader?.pause();
  }

  readOn(): void {
    this.#reader?.resume();
  }

  /** With a reset, and whatever it had not read is lost. */
  drop(): void {
    this.#leave()?.resetAndDestroy();
  }

  close(): void {
    const wire = this.#leave();
    if (this.#socket) this.#socket.close();
    else wire?.destroy();
  }

  #leave(): Socket | undefined {
    const wire = this.#wire;
    this.#wire = undefined;
    for (const subscription of this.#subscriptions.values()) subscription.isOpen = false;
    return wire;
  }

  async #openSocket(): Promise<void> {
    const socket = new WebSocket(`${this.#url.replace('http', 'ws')}/ws`);
    const [[{ socket: wire }]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
    [this.#socket, this.#reader, this.#wire] = [socket, socket, wire];
    socket.on('error', () => undefined);
    socket.on('message', (data) => {
      if (this.#wire !== wire) return;
      const message = JSON.parse(String(data));
      this.#subscriptions.get(message.id)?.hear(message);
    });
  }

  async #openEvents(subscription: Subscription): Promise<void> {
    const { query, mode, after } = subscription;
    const headers = { Accept: 'text/event-stream', ...(after && { 'Last-Event-ID': after }) };
    const request = get(`${this.#url}/queries/${query.name}/results?mode=${mode}`, { headers, agent: false });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    if (response.statusCode !== 200) assert.fail(`${subscription} was refused: ${await text(response)}`);
    const lines = createInterface(response);
    const wire = response.socket;
    [this.#reader, this.#wire] = [lines, wire];
    for (const emitter of [request, lines]) emitter.on('error', () => undefined);
    lines.on('line', (line) => {
      if (this.#wire === wire && line.startsWith('data:')) subscription.hear(JSON.parse(line.slice(5)));
    });
  }
}
