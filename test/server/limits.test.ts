import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { liveProject, readings, second, SUM, windowed } from '../runtime/live-project.js';
import { Client, serverOf } from './client.js';

describe('a connection', () => {
  it('stays open for longer than proxies keep theirs', async () => {
    const { headers } = await fetch(`${await serverOf(liveProject(SUM))}/healthz`);
    expect(headers.get('Keep-Alive')).toBe('timeout=120');
  });

  it('takes a long query in a URL, and says what is wrong with a request that cannot be read', async () => {
    const url = await serverOf(liveProject(SUM));
    const ask = async (kib: number) => (await fetch(`${url}/sparql?query=ASK{}${'+'.repeat(kib * 1024)}`)).json();
    expect(await ask(250)).toMatchObject({ boolean: true });
    const detail: unknown = expect.stringContaining('256 KiB');
    expect(await ask(256)).toMatchObject({ status: 431, code: 'limit', detail });
    const chunked = 'POST /streams/a HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nno size\r\n';
    for (const request of ['1,2,3\n', 'GET /a b HTTP/1.1\r\n\r\n', chunked]) {
      const wire = connect(Number(new URL(url).port), '127.0.0.1');
      wire.write(request);
      expect(await text(wire)).toMatch(/^HTTP\/1.1 400 .*"not a valid HTTP request: .*"code":"syntax"/s);
    }
  });
});

describe('an answer that is too large for a message', () => {
  it('ends the subscription, which can resume after it', { timeout: 60_000 }, async () => {
    const url = await serverOf(liveProject(windowed(`?o ("${'x'.repeat(100_000)}" AS ?text)`)));
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
    await client.ask({ type: 'push', id: 'p', stream: 'a', rows: readings(`${'1@1 '.repeat(2700)}1@11`) });
    expect(await client.next()).toMatchObject({ type: 'error', id: 'a', code: 'limit', after: second(10) });
    expect(await (await fetch(`${url}/queries/q/results`)).json()).toMatchObject({ code: 'limit' });

    await client.ask({ type: 'subscribe', id: 'a', query: 'q', after: second(10) });
    await client.ask({ type: 'push', id: 'p', stream: 'a', rows: [], watermark: second(20) });
    expect(await client.next()).toMatchObject({ type: 'results', time: second(20) });
  });
});
