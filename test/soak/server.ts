// The server under the soak: the real command with a store, and a probe of its memory.

import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { COMMAND } from '../support/command.js';

export interface Usage {
  /** Bytes of objects and buffers after a collection, in the main thread and in the store's. */
  readonly heap: number;
  readonly storeHeap: number;
  readonly rss: number;
  /** Sockets, timers and the like. */
  readonly handles: number;
  /** Seconds. */
  readonly cpu: number;
}

/** Milliseconds. It only ends a run that hangs. */
const PATIENCE = 120_000;
const LINES_KEPT = 20;

export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert(Date.now() < deadline, `waited in vain for ${what}`);
    await sleep(5);
  }
}

export class Server {
  url = '';
  /** The end of its log, without the bad rows. */
  readonly log: string[] = [];
  readonly #child: ChildProcess;
  #fault: string | undefined;

  constructor(project: string) {
    const args = ['--expose-gc', COMMAND, 'serve', project, '--port', '0', '--data-dir', join(project, 'store')];
    const probe = `--require ${JSON.stringify(join(import.meta.dirname, 'probe.cjs'))}`;
    const env = { ...process.env, NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${probe}` };
    this.#child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
    this.#child.on('exit', (status, signal) => (this.#fault ??= `the server ended with ${status ?? signal}`));
    createInterface(this.#child.stdout!).once('line', (url) => (this.url = url));
    createInterface(this.#child.stderr!).on('line', (line) => {
      if (/"level":"error"|^\(node:\d+\)/.test(line)) this.#fault ??= `the server said: ${line}`;
      if (!/ (late|duplicate|rejected) row: /.test(line) && this.log.push(line) > LINES_KEPT) this.log.shift();
    });
  }

  started(): Promise<void> {
    return this.#until('the server to start', () => this.url !== '');
  }

  /** Gives the reply's JSON. */
  async ask(request: string, body?: string, type = 'text/plain', status = 200) {
    const [method, path] = request.split(' ');
    const signal = AbortSignal.timeout(PATIENCE);
    const reply = await fetch(this.url + path, { method, body, headers: { 'Content-Type': type }, signal });
    const text = await reply.text();
    assert(status === 200 ? reply.ok : reply.status === status, `${request} gave ${reply.status}: ${text}`);
    return text && JSON.parse(text);
  }

  async usage(): Promise<Usage> {
    let usage: Usage | undefined;
    this.#child.once('message', (message: Usage) => (usage = message)).send('measure');
    await this.#until('the probe', () => usage !== undefined);
    return usage!;
  }

  /** It has nothing left that keeps it from a clean stop. */
  async stop(): Promise<void> {
    this.#child.kill('SIGTERM');
    assert.deepEqual(await once(this.#child, 'exit', { signal: AbortSignal.timeout(PATIENCE) }), [0, null]);
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  #until(what: string, holds: () => boolean): Promise<void> {
    return until(what, () => (this.#fault ? assert.fail(this.#fault) : holds()));
  }
}
