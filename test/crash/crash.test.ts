// A server that is killed again and again gives what one that is never interrupted does. CRASH_KILLS and CRASH_SEED
// choose how often, and the requests and pauses. What the server is doing at the end of a pause is left to chance.

import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import type { Message } from '../server/client.js';
import { startOntide, type Started } from '../support/command.js';
import { writeProject } from '../support/project.js';
import { everyRowOf, projectFiles, QUERIES, randomFrom, Script, START, type Request, type Step } from './script.js';

const KILLS = Number(process.env.CRASH_KILLS ?? 10);
const SEED = Number(process.env.CRASH_SEED ?? 1);
const KILLS_A_STORE = 10;
/** Milliseconds. A dozen starts of a server take long on a busy machine. */
const PATIENCE = 900_000;

const timeOf = (seconds: number): string => new Date(seconds * 1000).toISOString();

/** A server, with a producer that retries and subscribers that resume. */
class Site {
  readonly replies: unknown[] = [];
  readonly answers = new Map<string, unknown[]>();
  readonly #folder = writeProject(projectFiles());
  readonly #args: string[];
  readonly #errors: string[] = [];
  /** By subscription, the last time of which it has been told. */
  readonly #told = new Map<string, string>();
  readonly #requests = new Map<string, object>();
  #server: Started | undefined;
  #socket: WebSocket | undefined;
  #url = '';
  #sent = 0;

  constructor(isStored: boolean) {
    this.#args = [
      'serve',
      this.#folder,
      '--port',
      '0',
      ...(isStored ? ['--data-dir', join(this.#folder, 'data')] : []),
    ];
    for (const name of Object.keys(QUERIES)) if (name !== 'standing') this.subscribe(name, START - 10);
    onTestFinished(() => this.kill());
  }

  async start(): Promise<void> {
    this.#server = startOntide(this.#args);
    const [url] = await this.#server.printed(/http:\/\/127\.0\.0\.1:\d+(?=\n)/);
    const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`).on('error', () => undefined);
    socket.on('message', (data: Buffer) => this.#socket === socket && this.#hear(JSON.parse(String(data)) as Message));
    await once(socket, 'open');
    [this.#url, this.#socket] = [url, socket];
    for (const id of this.#requests.keys()) this.#resume(id);
  }

  async startAndKill(after: number): Promise<void> {
    this.#server = startOntide(this.#args);
    await sleep(after);
    await this.kill();
  }

  async kill(): Promise<void> {
    const outcome = await this.#server?.stop('SIGKILL');
    this.#socket?.terminate();
    this.#url = '';
    this.#server = this.#socket = undefined;
    if (outcome && (outcome.status !== null || /has stopped|fault in Ontide/.test(outcome.stderr))) {
      this.#errors.push(outcome.stderr);
    }
  }

  subscribe(id: string, after: number, request: object = { query: id }): void {
    this.answers.set(id, []);
    this.#told.set(id, timeOf(after));
    this.#requests.set(id, request);
    this.#resume(id);
  }

  async take({ requests, lines, registers }: Step): Promise<void> {
    if (lines) appendFileSync(join(this.#folder, 'file.csv'), lines);
    this.replies.push(await Promise.all(requests.map((request) => this.#send(request))));
    if (registers) this.subscribe(registers.name, registers.after);
  }

  /** All that can be seen of it once its subscribers have been told of `end`. */
  async outcome(end: number): Promise<Record<string, unknown>> {
    for (const name of ['a', 'b', 'file']) this.subscribe(`rows of ${name}`, START - 10, { text: everyRowOf(name) });
    const behind = (): string[] =>
      [...this.#told].filter(([, time]) => Date.parse(time) < end * 1000).map(([id]) => id);
    await expect.poll(() => (this.#errors.length > 0 ? [] : behind()), { timeout: 60_000 }).toEqual([]);
    expect(this.#errors).toEqual([]);
    const get = async <Reply>(path: string): Promise<Reply> => (await (await fetch(this.#url + path)).json()) as Reply;
    const streams = (await get<{ query?: string }[]>('/streams')).filter(({ query }) => query === undefined);
    return {
      replies: this.replies,
      // Each run has a project folder of its own.
      streams: JSON.parse(JSON.stringify(streams, (key, value) => (key === 'file' ? basename(value) : value))),
      documents: [await get('/data'), (await get<{ documents: unknown }>('/ontology')).documents],
      standing: await get('/queries/standing/results'),
      ...Object.fromEntries(this.answers),
    };
  }

  #resume(id: string): void {
    this.#socket?.send(JSON.stringify({ type: 'subscribe', id, after: this.#told.get(id), ...this.#requests.get(id) }));
  }

  #hear({ type, id, time, version, bindings, message }: Message): void {
    if (type === 'error') this.#errors.push(`${String(id)}: ${String(message)}`);
    if (time === undefined || typeof id !== 'string') return;
    this.#told.set(id, time);
    // The file is read at the server's own pace, so nothing says which of its instants a change comes before.
    if (type === 'results') this.answers.get(id)?.push({ time, bindings, ...(id !== 'filed' && { version }) });
  }

  /** Gives what no retry may change: a push's receipt, or the version that a document makes. */
  async #send({ method, path, type = 'text/plain', body }: Request): Promise<unknown> {
    const headers = { 'Content-Type': type, 'Idempotency-Key': `push ${this.#sent++}` };
    for (let isRetry = false; ; isRetry = true) {
      while (this.#url === '') await sleep(5);
      const reply = await fetch(this.#url + path, { method, body, headers })
        .then(async (response) => ({ status: response.status, json: (await response.json()) as { version?: number } }))
        .catch(() => sleep(5));
      if (!reply) continue;
      if (method === 'DELETE' && (reply.status === 200 || (isRetry && reply.status === 404))) return 'deleted';
      expect(reply.status, JSON.stringify(reply.json)).toBeLessThan(300);
      return method === 'POST' ? reply.json : reply.json.version;
    }
  }
}

const seeds = Array.from({ length: Math.ceil(KILLS / KILLS_A_STORE) }, (_, round) => SEED + round);

test.each(seeds)(
  `${KILLS_A_STORE} kills lose no row, and give each answer once: seed %i`,
  { timeout: PATIENCE },
  async (seed) => {
    const [script, random] = [new Script(seed), randomFrom(-seed)];
    const crashing = new Site(true);
    const steps: Step[] = [];
    let kills = 0;
    const produce = async (): Promise<void> => {
      while (kills < KILLS_A_STORE) await crashing.take(steps[steps.push(script.next()) - 1]);
      await crashing.take(steps[steps.push(script.last()) - 1]);
    };
    const crash = async (): Promise<void> => {
      for (await crashing.start(); kills < KILLS_A_STORE; kills++) {
        // Counted from a step, so that a slow machine gets somewhere too.
        for (const goal = steps.length + random(25); steps.length < goal;) await sleep(1);
        await sleep(random(60));
        await crashing.kill();
        if (random(5) === 0) await crashing.startAndKill(random(1200));
        await crashing.start();
      }
    };
    await Promise.all([produce(), crash()]);
    const actual = await crashing.outcome(script.now);

    const steady = new Site(false);
    await steady.start();
    for (const step of steps) await steady.take(step);
    const expected = await steady.outcome(script.now);
    for (const name of Object.keys(QUERIES)) expect(expected[name], name).not.toEqual([]);
    for (const part of Object.keys(expected)) expect(actual[part], part).toEqual(expected[part]);
  },
);
