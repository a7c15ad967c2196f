// Tokens, and the checks on other pages, in a real browser.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { serverOf } from '../server/client.js';
import { guarded, TOKENS, WITH_TOKENS } from '../server/guarded.js';
import { launchBrowser, visit } from '../support/browser.js';
import { ROOT } from '../support/command.js';
import { HOST, lacks } from '../support/servers.js';

/** A page on another port, with `ontide/client` as the global `ontide`. */
async function otherPage(): Promise<string> {
  const entryPoints = [join(ROOT, 'src/client/index.ts')];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: 'ontide' });
  const server = createServer((_, response) =>
    response.setHeader('Content-Type', 'text/html').end(`<script>${outputFiles[0].text}</script>`),
  );
  await once(server.listen(0, HOST), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://${HOST}:${(server.address() as AddressInfo).port}`;
}

function outcomes(url: string, token?: string): string {
  return `(() => {
    const client = ontide.connect('${url}', ${JSON.stringify({ token })});
    const calls = [client.query('ASK {}'), client.subscribe({ query: 'q' }), client.push('a', [])];
    return Promise.all(calls.map((call) => call.then(() => 'done', ({ code }) => code))).finally(() => client.close());
  })()`;
}

describe.skipIf(lacks('chromium'))('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  it('the console asks for a token, keeps it for the tab, and puts it in no URL', async () => {
    const { page, requests } = await visit(browser, `${await serverOf(guarded(WITH_TOKENS))}/#/queries/q`);
    async function enter(token: string): Promise<void> {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    }
    await enter(TOKENS.push);
    await page.getByText('this takes the read token').waitFor();
    await enter(TOKENS.read);
    await page.getByRole('status', { name: 'Run' }).getByText('Live').waitFor();
    await page.reload();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('Token').waitFor();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
    expect(requests.join()).not.toContain('secret');
  });

  it('a page on another port may use the server only if the project names it', async () => {
    const origin = await otherPage();
    const [inviting, plain] = await Promise.all(
      [`${WITH_TOKENS}, origins: "${origin}"`, ''].map((access) => serverOf(guarded(access))),
    );
    const { page } = await visit(browser, origin);
    expect(await page.evaluate(outcomes(inviting, TOKENS.read))).toEqual(['done', 'done', 'forbidden']);
    expect(await page.evaluate(outcomes(inviting, 'other'))).toEqual(Array(3).fill('unauthorized'));
    expect(await page.evaluate(outcomes(plain))).toEqual(Array(3).fill('io'));

    const replied = page.waitForResponse(/sparql\?query/);
    await page.evaluate(`location.href = '${plain}/sparql?query=ASK{}'`);
    expect((await replied).status()).toBe(403);
  });
});
