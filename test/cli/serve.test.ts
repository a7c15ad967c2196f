// The log of `ontide serve`, and how it stops.

import { once } from 'node:events';
import { request, type ClientRequest, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Rations } from '../../src/cli/log.js';
import { liveProject, readings, second, SUM, windowed } from '../runtime/live-project.js';
import { Client, post } from '../server/client.js';
import { runOntide, startOntide, type Started } from '../support/command.js';
import { writeProject } from '../support/project.js';
import { freePort } from '../support/servers.js';

type Entry = Record<string, unknown>;

function start(folder: string, flags: string[] = [], env = {}): Started {
  const server = startOntide(['serve', '--port', '0', ...flags], { cwd: folder, env });
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  return server;
}

const urlOf = async (server: Started): Promise<string> => (await server.printed(/^http:\S+/))[0];

function entriesIn(stderr: string): Entry[] {
  return stderr
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as Entry);
}

/** The server has its head, and waits for its body. */
async function begunPush(url: string): Promise<ClientRequest> {
  const headers = { 'Content-Type': 'application/json', Expect: '100-continue' };
  const push = request(`${url}/streams/a?watermark=${second(500)}`, { method: 'POST', headers });
  await once(
    push.on('error', () => undefined),
    'continue',
  );
  return push;
}

describe('the log', () => {
  it('is JSON with fields, has no token, and counts a flood of bad rows', async () => {
    const token = 'a-token-that-is-secret';
    const files = { 'a.csv': `id,v,t\n1,1,1\n${'2,"x\n\u001b",2\n'.repeat(500)}` };
    const server = start(liveProject(SUM, ['from: a.csv'], files), [], { ONTIDE_ADMIN_TOKEN: token });
    const url = await urlOf(server);
    for (const name of ['a', 'b'])
      await post(`${url}/streams/${name}?access_token=${token}`, 'text/csv', 'id,v,t\n1,y,3');
    const { status, stdout, stderr } = await server.stop();
    const entries = entriesIn(stderr);
    expect([status, stdout, stderr.includes(token)]).toEqual([0, `${url}\n`, false]);
    for (const { level, time, msg } of entries) expect([level, time, msg].join(' ')).toMatch(/^(info|warn) 20\S+Z \w/);
    const bad = entries.filter(({ kind }) => kind === 'rejected');
    expect([bad.length, bad[0], bad[20]]).toMatchObject([21, { stream: 'a', file: 'a.csv', line: 3 }, { stream: 'b' }]);
    expect(entries.slice(-3)).toMatchObject([{ signal: 'SIGTERM' }, { stream: 'a', count: 481 }, { msg: 'Stopped.' }]);
  });

  it('has a fault of the project with its place, in either format', async () => {
    const folder = liveProject('SELECT {');
    const [json, text] = await Promise.all(
      [[], ['--log-format', 'text']].map((flags) => runOntide(['serve', ...flags], { cwd: folder })),
    );
    const [entry] = entriesIn(json.stderr);
    expect([json.status, entry]).toMatchObject([1, { level: 'error', file: 'q.rq', line: 1, column: 8 }]);
    expect(text.stderr).toContain(`${String(entry.msg)}\n  SELECT {\n`);
  });

  it('takes faults again after a minute', () => {
    vi.useFakeTimers();
    const spy = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    onTestFinished(() => void [vi.useRealTimers(), spy.mockRestore()]);
    const told: number[] = [];
    const tell = new Rations().faults((fault: number) => told.push(fault));
    for (let fault = 0; fault < 50; fault++) tell(fault);
    vi.advanceTimersByTime(60_000);
    tell(50);
    expect([told.slice(19), spy.mock.calls]).toEqual([[19, 50], [['30 more faults are not shown\n']]]);
  });
});

describe('a signal', () => {
  it.each([
    ['SIGINT', false],
    ['SIGTERM', true],
  ] as const)('%s lets a push end, and its answers be delivered', async (signal, isStored) => {
    const folder = liveProject(windowed('?v', 'RANGE PT1S STEP PT1S'));
    const server = start(folder, isStored ? ['--data-dir', join(folder, 'data')] : []);
    const url = await urlOf(server);
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
    const [push, closed] = [await begunPush(url), once(client.socket, 'close')];
    const stopped = server.stop(signal);
    await server.printed(/Stopping/);
    expect((await fetch(`${url}/readyz`)).status).toBe(503);
    push.end(JSON.stringify(readings(Array.from({ length: 500 }, (_, t) => `1@${t}`).join(' '))));
    const [reply] = (await once(push, 'response')) as [IncomingMessage];
    expect(await json(reply)).toMatchObject({ accepted: 500 });
    const messages = await client.until(({ code }) => code === 'stopped');
    expect(messages.filter(({ type }) => type === 'results')).toHaveLength(500);
    const { status, stderr } = await stopped;
    expect([(await closed)[0], status, stderr.includes('"warn"')]).toEqual([1001, 0, false]);
  });

  it('ends the process at once if it is the second', async () => {
    const server = start(liveProject(SUM));
    await begunPush(await urlOf(server));
    void server.stop();
    await server.printed(/Stopping/);
    expect(await server.stop('SIGINT')).toMatchObject({ status: null, stderr: expect.not.stringContaining('Stopped') });
  });

  it('stops a start that waits for a database', async () => {
    const table = `postgres://ada:hunter2@127.0.0.1:${await freePort()}/plant`;
    const server = start(writeProject({ 'ontide.yaml': `tables: { t: { from: "${table}" } }` }));
    await server.printed(/Trying again/);
    const { status, stdout, stderr } = await server.stop();
    expect([status, stdout, stderr.includes('hunter2')]).toEqual([0, '', false]);
  });
});
