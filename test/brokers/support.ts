// Streams from brokers for tests: a connector that is driven by hand, and a served project that can be killed.

import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectAsync } from 'mqtt';
import type { IClientOptions } from 'mqtt';
import { expect, onTestFinished } from 'vitest';
import type { StreamStatus } from '../../src/runtime/live/streams/live-stream.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Chunk } from '../../src/sources/chunk.js';
import type { FollowOptions } from '../../src/sources/connector.js';
import { rowsOf } from '../../src/values/batch.js';
import { startOntide } from '../support/command.js';
import type { Started } from '../support/command.js';
import { writeProject } from '../support/project.js';
import type { Files } from '../support/project.js';
import { HOST, startServer } from '../support/servers.js';
import type { TestServer } from '../support/servers.js';

export const PATIENCE = { timeout: 30_000, interval: 20 };
export const SECRET = 'pa55-w0rd';
export const TIMED = 'columns: { t: integer, v: double }, time: { column: t, unit: s }';

export function until<T>(look: () => T | Promise<T>): ReturnType<typeof expect.poll<T>> {
  return expect.poll(look, PATIENCE);
}

export function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, i) => from + i);
}

/** What the connector of a stream with these settings has given so far. */
export class Followed {
  readonly chunks: Chunk[] = [];
  /** The events that are not chunks, in words. */
  readonly news: string[] = [];
  offset: string | undefined;
  /** False stands for a crash between the commit and the acknowledgement. */
  acknowledges = true;
  readonly #stop = new AbortController();
  readonly #ended: Promise<void>;

  constructor(settings: string, options: Pick<FollowOptions, 'offset' | 'identity'> = {}) {
    this.offset = options.offset;
    this.#ended = this.#follow(settings, options);
    onTestFinished(() => this.stop());
  }

  get rows(): string[] {
    return this.chunks.flatMap(({ rows }) => rowsOf(rows)).map((row) => row.join());
  }

  get rejected(): string[] {
    return this.chunks.flatMap(({ rejected }) => rejected).map(({ file, message }) => `${file}: ${message}`);
  }

  async caughtUp(times = 1): Promise<this> {
    const isThere = (): boolean => this.news.filter((text) => text === 'caught-up').length >= times;
    await until(() => isThere() || this.news).toBe(true);
    return this;
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#ended;
  }

  async #follow(settings: string, options: Pick<FollowOptions, 'offset' | 'identity'>): Promise<void> {
    const [stream] = (await loadProject(writeProject({ 'ontide.yaml': `streams: { s: { ${settings} } }` }))).streams;
    const all = { ...options, clock: () => Date.now() * 1000, signal: this.#stop.signal };
    for await (const event of stream.connector?.(stream, all) ?? []) {
      if (event.kind === 'chunk') {
        this.chunks.push(event.chunk);
        this.offset = event.offset;
        if (this.acknowledges) event.acknowledge?.();
      } else if (event.kind === 'outage') this.news.push(`outage: ${event.reason}`);
      else this.news.push(event.kind === 'warning' ? event.warning.message : event.kind);
    }
  }
}

/** `ontide serve` with a data folder, over one stream `s`. */
export class Served {
  /** All that it has printed, once it has been stopped. */
  log = '';
  readonly #folder: string;
  #started: Started | undefined;
  #url = '';

  constructor(settings: string, files: Files = {}) {
    this.#folder = writeProject({ 'ontide.yaml': `streams: { s: { ${settings} } }`, ...files });
    onTestFinished(async () => void (await this.stop('SIGKILL')));
  }

  async start(): Promise<void> {
    const args = ['serve', this.#folder, '--port', '0', '--data-dir', join(this.#folder, 'data')];
    this.#started = startOntide(args, { env: { SECRET } });
    [this.#url] = await this.#started.printed(/http:\/\/[\d.]+:\d+/);
  }

  /** Gives its exit status. */
  async stop(signal: NodeJS.Signals): Promise<number | null | undefined> {
    const outcome = await this.#started?.stop(signal);
    this.log += `${outcome?.stdout}${outcome?.stderr}`;
    return outcome?.status;
  }

  async status(): Promise<StreamStatus> {
    return ((await (await fetch(`${this.#url}/streams`)).json()) as StreamStatus[])[0];
  }
}

/** A certificate for the loopback address that is its own authority, and serves a client too. */
export function makeCertificate(folder: string): void {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', 'key.pem'];
  const names = ['-subj', '/CN=test', '-addext', `subjectAltName=IP:${HOST},DNS:localhost`];
  execFileSync('openssl', ['req', '-x509', ...key, ...names, '-out', 'cert.pem'], { cwd: folder, stdio: 'pipe' });
  chmodSync(join(folder, 'key.pem'), 0o644);
}

export function tlsSettings({ folder }: TestServer): string {
  return `tls: { ca: ${folder}/cert.pem, cert: ${folder}/cert.pem, key: ${folder}/key.pem }`;
}

export function startMosquitto(lines: readonly string[] = [], isSecure = false): Promise<TestServer> {
  return startServer({
    program: 'mosquitto',
    prepare({ port, folder }, run) {
      const secure = ['cafile cert.pem', 'certfile cert.pem', 'keyfile key.pem', 'require_certificate true'];
      const access = isSecure ? [...secure, 'password_file passwords'] : ['allow_anonymous true'];
      const all = ['user root', `listener ${port} ${HOST}`, 'max_queued_messages 0', ...access, ...lines];
      writeFileSync(join(folder, 'mosquitto.conf'), all.join('\n') + '\n');
      if (!isSecure) return;
      makeCertificate(folder);
      run('mosquitto_passwd', ['-c', '-b', 'passwords', 'ann', SECRET]);
    },
    args: () => ['-c', 'mosquitto.conf'],
  });
}

export async function publish(
  { port }: TestServer,
  messages: readonly (readonly [topic: string, payload: string | Buffer])[],
  { retain = false, ...options }: IClientOptions & { retain?: boolean } = {},
): Promise<void> {
  const client = await connectAsync({ host: HOST, port, reconnectPeriod: 0, ...options });
  await Promise.all(messages.map(([topic, payload]) => client.publishAsync(topic, payload, { qos: 1, retain })));
  await client.endAsync();
}
