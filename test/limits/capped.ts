// `ontide serve` in a process with a small heap. Its query `q` reads the stream <a>, and troublemakers read <b>.

import { expect, vi } from 'vitest';
import { readings, second } from '../runtime/live-project.js';
import { ask, post } from '../server/client.js';
import { COMMAND, startProgram, type Started } from '../support/command.js';
import { PREFIXES } from '../support/project.js';

export const SMALL_HEAP = '--max-old-space-size=128';

export const PATIENCE = { timeout: 20_000 };

export function overB(select: string, pattern: string, window = 'RANGE PT10S STEP PT10S'): string {
  return `${PREFIXES}SELECT ${select} FROM NAMED WINDOW :w ON <b> [${window}] WHERE { WINDOW :w { ${pattern} } }`;
}

export class Capped {
  url = '';
  #process: Started | undefined;
  #now = 0;
  #ids = 0;

  constructor(readonly args: readonly string[]) {}

  async start(): Promise<void> {
    this.#process = startProgram(process.execPath, [SMALL_HEAP, COMMAND, 'serve', ...this.args, '--port', '0']);
    [this.url] = await this.#process.printed(/http:\/\/127\.0\.0\.1:\d+/);
    await vi.waitUntil(async () => (await fetch(`${this.url}/readyz`)).ok, PATIENCE);
  }

  async stop(): Promise<void> {
    await this.#process?.stop('SIGKILL');
  }

  /** That `q` answers a new row. */
  async expectAnswers(): Promise<void> {
    const now = (this.#now += 10);
    const rows = JSON.stringify(readings(`${now}@${now - 5}`));
    expect((await post(`${this.url}/streams/a?watermark=${second(now + 1)}`, 'application/json', rows)).ok).toBe(true);
    const answer = { time: second(now), bindings: [{ sum: { value: String(now) } }] };
    await vi.waitFor(
      async () => expect(await ask(`${this.url}/queries/q/results`)).toMatchObject([200, answer]),
      PATIENCE,
    );
  }

  async register(name: string, text: string): Promise<void> {
    expect(await ask(`${this.url}/queries/${name}`, 'PUT', text)).toMatchObject([201, {}]);
  }

  /** So many rows at one second, each with a value of its own. */
  async pushB(count: number, time: number, watermark = time + 10): Promise<void> {
    const rows = Array.from({ length: count }, () => `${++this.#ids},${this.#ids},${time}\n`).join('');
    const reply = await post(`${this.url}/streams/b?watermark=${second(watermark)}`, 'text/csv', `id,v,t\n${rows}`);
    expect(await reply.json()).toMatchObject({ accepted: count });
  }

  async errorOf(name: string): Promise<unknown> {
    return (await ask(`${this.url}/queries/${name}`))[1].error;
  }

  async expectStopped(name: string, reason: RegExp): Promise<void> {
    await expect.poll(() => this.errorOf(name), PATIENCE).toMatch(reason);
  }
}
