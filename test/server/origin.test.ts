// Which pages and names are let in. The names are only ever headers of requests to loopback.

import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { describe, expect, it } from 'vitest';
import { Sites } from '../../src/server/origin.js';
import { Client, serverOf } from './client.js';
import { bearer, guarded, TOKENS, WITH_TOKENS } from './guarded.js';

type Headers = Record<string, string>;

const BROWSER = { 'User-Agent': 'Mozilla/5.0' };
const PAGE = 'https://dash.example.org';

async function ask(url: string, headers: Headers, method = 'GET'): Promise<IncomingMessage> {
  const [reply] = (await once(request(url, { method, headers }).end(), 'response')) as [IncomingMessage];
  return reply.resume();
}

/** What a query, a push and a socket all get. */
async function statusOf(url: string, headers: Headers): Promise<string> {
  const statuses = [
    (await ask(`${url}/sparql?query=ASK%7B%7D`, headers)).statusCode,
    (await ask(`${url}/streams/a`, headers, 'POST')).statusCode,
    await Client.connect(url, undefined, headers).then(
      () => 200,
      (error: Error) => Number(error.message.slice(-3)),
    ),
  ];
  return [...new Set(statuses)].join();
}

async function expectStatuses(url: string, cases: Readonly<Record<number, readonly Headers[]>>): Promise<void> {
  for (const [status, all] of Object.entries(cases)) {
    for (const headers of all) expect(await statusOf(url, headers), JSON.stringify(headers)).toBe(status);
  }
}

describe('a server with no tokens', () => {
  it('lets in its own page, and what client libraries make up', async () => {
    const url = await serverOf(guarded(''));
    const { port } = new URL(url);
    const madeUp = ['http://127.0.0.1', 'http://localhost', `http://localhost:${port}`];
    const foreign = ['https://example.org', 'http://localhost:1', 'http://127.0.0.1:1', 'file://', 'null'];
    await expectStatuses(url, {
      200: [
        ...[...madeUp, 'http://localhost/', 'ws://client', 'localhost:7878', '*'].map((Origin) => ({ Origin })),
        { ...BROWSER, Origin: url },
        { ...BROWSER, Origin: 'https://localhost', Host: 'localhost:443' },
      ],
      403: [
        ...[...foreign, `http://localhost.example.org:${port}`].map((Origin) => ({ Origin })),
        ...madeUp.map((Origin) => ({ ...BROWSER, Origin })),
      ],
    });
  });

  it('does no work for a link, an image or a script of another site, which may link to the console', async () => {
    const url = await serverOf(guarded(''));
    const from = (site: string): Headers => ({ 'Sec-Fetch-Site': site });
    await expectStatuses(url, {
      200: [from('none'), from('same-origin'), BROWSER, { ...BROWSER, Referer: `${url}/` }, { Referer: PAGE }],
      403: [from('cross-site'), from('same-site'), { ...BROWSER, Referer: `${PAGE}/a` }],
    });
    const link = { ...from('cross-site'), Accept: 'text/html' };
    expect((await ask(`${url}/`, link)).statusCode).toBe(200);
    expect((await ask(`${url}/backup`, link)).statusCode).toBe(403);
  });

  it("answers to addresses, localhost and its own names, and a proxy's page is its own", async () => {
    const url = await serverOf(guarded('hosts: [Ontide.example.org]'));
    const own = [
      'localhost:1',
      'LOCALHOST.',
      'a.localhost',
      '[::1]:1',
      '192.0.2.1',
      '0.0.0.0:1',
      'ontide.example.org:1',
    ];
    await expectStatuses(url, {
      200: [...own.map((Host) => ({ Host })), { ...BROWSER, Origin: 'https://ontide.example.org' }],
      403: [
        ...['rebound.example.org:1', '127.0.0.1.example.org', 'ontide', 'a b'].map((Host) => ({ Host })),
        { Host: 'rebound.example.org', Origin: 'http://rebound.example.org' },
        { ...BROWSER, Host: '0.0.0.0:1' },
        { ...BROWSER, Origin: 'https://ontide.example.org:8443' },
      ],
    });
  });

  it('answers to the names of a private network, if it is open to that', () => {
    const sites = new Sites({ host: '0.0.0.0', hosts: [], origins: [], hasTokens: false });
    const check = (host: string) => (): void => sites.check({ headers: { host } } as IncomingMessage);
    for (const host of ['ontide:7878', 'host.docker.internal', 'a.svc.cluster.local'])
      expect(check(host)).not.toThrow();
    expect(check('rebound.example.org')).toThrow('does not answer to the name');
  });
});

describe('a server with tokens', () => {
  it('answers to any name, but to no other page', async () => {
    const admin = bearer(TOKENS.admin);
    await expectStatuses(await serverOf(guarded(WITH_TOKENS)), {
      200: [{ ...admin, ...BROWSER, Host: 'ontide.example.org', Origin: 'https://ontide.example.org' }],
      401: [{ Host: 'rebound.example.org' }],
      403: [{ ...admin, Origin: PAGE }],
    });
  });

  it('speaks CORS to the pages that the project names, in its refusals too', async () => {
    const url = await serverOf(guarded(`${WITH_TOKENS}, origins: ["${PAGE}"]`));
    const asking = { 'Access-Control-Request-Method': 'PUT', 'Access-Control-Request-Headers': 'authorization' };
    expect(await ask(`${url}/queries/q`, { ...asking, Origin: PAGE }, 'OPTIONS')).toMatchObject({
      statusCode: 204,
      headers: { 'access-control-allow-origin': PAGE, 'access-control-allow-headers': 'authorization', vary: 'Origin' },
    });
    const refused = await ask(`${url}/streams`, { Origin: PAGE });
    expect(refused).toMatchObject({ statusCode: 401, headers: { 'access-control-allow-origin': PAGE } });
    expect(await statusOf(url, { ...bearer(TOKENS.admin), ...BROWSER, Origin: PAGE })).toBe('200');
    const other = await ask(`${url}/queries/q`, { ...asking, Origin: `${PAGE}:8443` }, 'OPTIONS');
    expect([other.statusCode, other.headers['access-control-allow-origin']]).toEqual([403, undefined]);
  });
});
