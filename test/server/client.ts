// A server on a free port of the loopback address, and a client of its WebSocket.

import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { loadProject } from '../../src/runtime/project/project.js';
import { Service } from '../../src/runtime/live/service.js';
import { listen } from '../../src/server/server.js';

export interface Message {
  readonly type: string;
  readonly time?: string;
  readonly bindings?: Record<string, { value: string }>[];
  readonly [key: string]: unknown;
}

/** Gives its URL. It stops when the test ends. */
export async function serverOf(folder: string, { start = true } = {}): Promise<string> {
  const faults: unknown[] = [];
  const onFault = (error: unknown): void => void faults.push(error);
  const service = await Service.open(await loadProject(folder), { onFault });
  const server = await listen(service, { port: 0, host: '127.0.0.1', onFault });
  onTestFinished(async () => {
    await service.close();
    await server.close();
    expect(faults).toEqual([]);
  });
  if (start) await service.start();
  return server.url;
}

export class Client {
  readonly #messages: Message[] = [];
  #read = 0;

  private constructor(readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => this.#messages.push(JSON.parse(data.toString()) as Message));
  }

  static async connect(url: string, origin?: string, headers?: Record<string, string>): Promise<Client> {
    const client = new Client(new WebSocket(`${url.replace('http', 'ws')}/ws`, { origin, headers }));
    await once(client.socket, 'open');
    onTestFinished(() => client.socket.terminate());
    return client;
  }

  send(message: object | string): void {
    this.socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  }

  async next(): Promise<Message> {
    if (this.#read === this.#messages.length) await once(this.socket, 'message');
    return this.#messages[this.#read++];
  }

  ask(message: object | string): Promise<Message> {
    this.send(message);
    return this.next();
  }

  /** The messages up to and including the first that `isLast`. */
  async until(isLast: (message: Message) => boolean): Promise<Message[]> {
    const messages = [await this.next()];
    while (!isLast(messages[messages.length - 1])) messages.push(await this.next());
    return messages;
  }
}

export function post(url: string, type: string, body: string, headers: Record<string, string> = {}): Promise<Response> {
  return fetch(url, { method: 'POST', body, headers: { 'Content-Type': type, ...headers } });
}

/** The status and the JSON of the reply. A body that is an object is sent as JSON. */
export async function ask<Reply = Record<string, unknown>>(
  url: string,
  method = 'GET',
  body?: string | object,
): Promise<[number, Reply]> {
  const response = await fetch(url, { method, body: typeof body === 'object' ? JSON.stringify(body) : body });
  return [response.status, (await response.json()) as Reply];
}
