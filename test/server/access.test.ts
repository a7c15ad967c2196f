// Tokens, and the addresses that need them. Nothing here listens anywhere but on loopback.

import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { connect } from '../../src/client/node.js';
import { accessIn, ROLES } from '../../src/runtime/project/access.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { Access, type Exposure } from '../../src/server/access.js';
import { formatDiagnostic, type OntideError } from '../../src/values/errors.js';
import { liveProject, readings, second, SUM } from '../runtime/live-project.js';
import { writeProject } from '../support/project.js';
import { Client, serverOf } from './client.js';
import { bearer, guarded, TOKENS, WITH_TOKENS } from './guarded.js';

interface Operation {
  readonly security: { token: string[] }[];
}

describe('with tokens', () => {
  it('every route takes the role that /openapi.json gives it, and no reply shows a token', async () => {
    const url = await serverOf(guarded(WITH_TOKENS));
    const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as {
      paths: Record<string, Record<string, Operation>>;
    };
    const open: string[] = [];
    for (const [path, operations] of Object.entries(paths)) {
      for (const [method, { security }] of Object.entries(operations)) {
        const needed = security.at(0)?.token;
        if (!needed) open.push(path);
        if (method !== 'get' && !/^\/(sparql|check|why)|why$/.test(path))
          expect(needed).toEqual([expect.stringMatching(/push|admin/)]);
        for (const [role, token] of [...Object.entries(TOKENS), ['wrong', `${TOKENS.admin}x`], ['none', '']]) {
          const at = url + path.replace(/\{\w+\}/g, 'nothing');
          const reply = await fetch(at, { method: method.toUpperCase(), headers: token ? bearer(token) : {} });
          const isAllowed = role === 'admin' || needed?.length === 0 || needed?.includes(role);
          const expected = !needed ? undefined : !(role in TOKENS) ? 401 : isAllowed ? undefined : 403;
          expect(
            [401, 403].find((status) => status === reply.status),
            `${role}: ${method} ${path}`,
          ).toBe(expected);
          expect(reply.headers.has('WWW-Authenticate')).toBe(expected === 401);
          expect(await reply.text()).not.toContain('secret');
        }
      }
    }
    expect(open.sort()).toEqual(['/healthz', '/openapi.json', '/readyz']);
  });

  it('a token may be a password, or for an EventSource a parameter that no route sees', async () => {
    const url = await serverOf(guarded(WITH_TOKENS));
    const parameter = `access_token=${encodeURIComponent(TOKENS.read)}`;
    const headers = { Authorization: `Basic ${btoa(`ada:${TOKENS.read}`)}` };
    expect((await fetch(`${url}/streams`, { headers })).status).toBe(200);
    expect(await (await fetch(`${url}/sparql?${parameter}&query=ASK%7B%7D`)).json()).toMatchObject({ boolean: true });

    const events = { headers: { Accept: 'text/event-stream' } };
    expect((await fetch(`${url}/queries/q/results?access_token=%`, events)).status).toBe(401);
    const { status, body } = await fetch(`${url}/queries/q/results?mode=changes&${parameter}`, events);
    expect(status).toBe(200);
    await body?.cancel();
  });

  it('a socket needs one to open, and each message its role', async () => {
    const url = await serverOf(guarded(WITH_TOKENS));
    await expect(Client.connect(url)).rejects.toThrow('401');
    const push = { type: 'push', id: 'p', stream: 'a', rows: readings('1@1') };
    const subscribe = { type: 'subscribe', id: 's', query: 'q' };
    const outcomes = [];
    for (const role of ROLES) {
      const client = await Client.connect(url, undefined, bearer(TOKENS[role]));
      const replies = [await client.ask(push), await client.ask({ type: 'ping' }), await client.ask(subscribe)];
      outcomes.push(replies.map(({ type, code, accepted }) => code ?? accepted ?? type));
    }
    expect(outcomes).toEqual([
      ['forbidden', 'pong', 'subscribed'],
      [1, 'pong', 'forbidden'],
      [0, 'pong', 'subscribed'],
    ]);
  });

  it('a browser gives it as a subprotocol, which does not come back', async () => {
    const url = await serverOf(guarded(WITH_TOKENS));
    const socket = new WebSocket(`${url}/ws`, [`bearer.${encodeURIComponent(TOKENS.push)}`, 'ontide']);
    await once(socket, 'open');
    expect(socket.protocol).toBe('ontide');
    socket.terminate();
  });

  it('a probe learns that a stream is behind, but not which', async () => {
    const project = liveProject(SUM, ['from: a.csv'], { 'a.csv': 'id,v,t\n1,1,1\n' });
    const url = await serverOf(guarded(WITH_TOKENS, project), { start: false });
    expect(await (await fetch(`${url}/readyz`)).json()).toMatchObject({ detail: 'not every stream takes rows' });
    expect(await (await fetch(`${url}/readyz`, { headers: bearer(TOKENS.read) })).text()).toContain('sources of a');
  });

  it('the client uses one, and gives up at once when it is refused', async () => {
    const url = await serverOf(guarded(WITH_TOKENS));
    const [reader, pusher, stranger] = [TOKENS.read, TOKENS.push, 'other'].map((token) => connect(url, { token }));
    await expect(stranger.subscribe({ query: 'q' })).rejects.toMatchObject({ code: 'unauthorized', status: 401 });
    await expect(pusher.subscribe({ query: 'q' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(reader.push('a', [])).rejects.toMatchObject({ code: 'forbidden', status: 403 });
    const answers = await reader.subscribe({ query: 'q' });
    await pusher.push('a', readings('5@1'), { watermark: second(10) });
    expect((await answers[Symbol.asyncIterator]().next()).value).toMatchObject({ bindings: [{ sum: { value: '5' } }] });
    expect(inspect(reader, { depth: 9 })).not.toContain('secret');
    expect(() => connect(url, { token: 'a\nb' })).toThrow('the token has a space');
    reader.close();
  });
});

describe('an address', () => {
  const NONE = { grants: [], origins: [], hosts: [] };
  const warningsOf = (exposure: Exposure): string[] =>
    new Access(NONE, exposure).warnings.map(({ message }) => message);

  it.each(['127.0.0.1', '127.8.9.10', 'localhost', '::1', '::ffff:127.0.0.1'])('%s needs nothing', (host) => {
    expect(warningsOf({ host })).toEqual([]);
  });

  it.each(['0.0.0.0', '::', '', '0', '192.0.2.1', '127.0.0.1.example.org'])('"%s" needs tokens or the flag', (host) => {
    const hint = expect.stringMatching(/ONTIDE_ADMIN_TOKEN.*access\.tokens.*--no-auth/) as string;
    expect(() => new Access(NONE, { host })).toThrow(expect.objectContaining({ hint }));
    expect(warningsOf({ host, mayBeOpen: true })).toEqual([expect.stringContaining('whoever can reach')]);
    const environment = { ONTIDE_READ_TOKEN: `${TOKENS.read}\n` };
    expect(warningsOf({ host, environment })).toEqual([expect.stringContaining('unencrypted')]);
    expect(warningsOf({ host, environment, hasTls: true })).toEqual([]);
  });

  it('is not opened by an empty token, and to all pages only with tokens or the flag', () => {
    const host = '127.0.0.1';
    expect(() => warningsOf({ host, environment: { ONTIDE_PUSH_TOKEN: '' } })).toThrow('ONTIDE_PUSH_TOKEN is empty');
    expect(warningsOf({ host, environment: { ONTIDE_PUSH_TOKEN: 'abc' } })).toEqual([
      expect.stringContaining('guessed'),
    ]);
    expect(() => new Access({ ...NONE, origins: ['*'] }, { host })).toThrow('lets in every web page');
  });
});

describe('the access section', () => {
  it.each([
    ['tokens:\n    read:\n      - a secret', '4:9: this read token has a space'],
    ['tokens: { admin: "" }', '2:20: this admin token is empty'],
    ['tokens: { admin: }', '2:3: there is no token here'],
    ['tokens: { secret }', '2:13: unknown role'],
    ['tokens:\n    write: secret', '3:5: unknown role'],
    ['tokens:\n    push:\n    - *secret', '4:7: not valid YAML'],
    ['tokens:\n    push:\n\n    - "secret', 'not valid YAML'],
    ['origins: [localhost:5173]', '2:13: localhost:5173 is not the origin of a page'],
    ['origins: https://example.org/app', 'is not the origin of a page'],
    ['hosts: ["*.example.org"]', 'is not the name of a host'],
    ['hosts: https://example.org', 'is not the name of a host'],
  ])('refuses %j, and shows no token', async (lines, message) => {
    const loading = loadProject(writeProject({ 'ontide.yaml': `access:\n  ${lines}\n` }));
    const shown = await loading.then(String, (error: OntideError) => formatDiagnostic(error));
    expect(shown).toContain(message);
    expect(shown).not.toContain('secret');
  });

  it('takes origins as browsers write them', () => {
    const { origins } = accessIn(guarded('origins: [HTTPS://Dash.example.org:443/, "http://[::1]:5173"]'));
    expect(origins).toEqual(['https://dash.example.org', 'http://[::1]:5173']);
  });

  it('is not changed under a running server', async () => {
    const file = join(guarded(WITH_TOKENS), 'ontide.yaml');
    const project = await loadProject(file);
    writeFileSync(file, readFileSync(file, 'utf8').replace('secret', 'other'));
    await expect(project.reread()).rejects.toThrow('a change to access needs a restart');
  });
});
