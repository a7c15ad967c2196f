// The commands that talk to a running server.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { messagePrinter } from '../../src/cli/message-formats.js';
import { push } from '../../src/cli/push/push.js';
import { query } from '../../src/cli/query.js';
import { isName } from '../../src/cli/query-argument.js';
import { Proxy, reader, served } from '../client/proxy.js';
import { limited } from '../limits/project.js';
import { liveProject, readings, second, SUM, windowed } from '../runtime/live-project.js';
import { serverOf } from '../server/client.js';
import { COMMAND, ROOT, runOntide, startOntide } from '../support/command.js';
import { PREFIXES, writeProject } from '../support/project.js';

/** What a command says on stderr, in this process. */
async function saidBy(command) {
  const listeners = ['SIGINT', 'SIGTERM'].map((signal) => [signal, process.listeners(signal)]);
  const spy = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  try {
    await command();
    return spy.mock.calls.map(([text]) => text).join('');
  } finally {
    spy.mockRestore();
    for (const [signal, before] of listeners) {
      for (const added of process.listeners(signal)) if (!before.includes(added)) process.off(signal, added);
    }
  }
}

it('do what docs/commands.md shows', async () => {
  const url = await serverOf(join(ROOT, 'examples/plant/live.yaml'));
  const [session] = /^\$ ontide push[^]*?(?=^```)/m.exec(readFileSync(join(ROOT, 'docs/commands.md'), 'utf8'));
  for (const step of session.split(/^\$ ontide /m).slice(1)) {
    const [line, ...shown] = step.split('\n');
    const args = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    const command = startOntide([...args, '--url', url], { cwd: ROOT });
    if (args[0] === 'subscribe') await command.printed(/BearingWear\n/).then(() => command.stop('SIGINT'));
    const { status, stdout } = await command.ended;
    expect([status, stdout.slice(0, shown.join('\n').length)]).toEqual([0, shown.join('\n')]);
  }
});

describe('ontide subscribe', () => {
  it('says what it waits for, and tells of a restart, until its reader goes', async () => {
    const { proxy, direct, stop, start } = await served(liveProject(SUM));
    const child = spawn(process.execPath, [COMMAND, 'subscribe', SUM, '--format', 'csv', '--url', proxy.url]);
    onTestFinished(() => void child.kill());
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
    const shows = (name, text) => vi.waitFor(() => expect(output[name]).toContain(text), { timeout: 60_000 });
    await shows('stderr', 'Waiting for rows on a (no rows yet).');
    await direct().push('a', readings('5@1'), { watermark: second(10) });
    await shows('stdout', `_time,sum\n${second(10)},5\n`);
    await stop();
    await start();
    await shows('stderr', `Going on after ${second(10)}.`);
    expect(output.stderr).toMatch(
      /Trying again until it is back.\nConnected to .* again.\nwarning: the server has restarted/,
    );
    child.stdout.destroy();
    await direct().push('a', readings('5@11'), { watermark: second(20) });
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('marks changes, and keeps a value from breaking its format', () => {
    const rows = (value) => [{ x: { type: 'literal', value }, y: { type: 'bnode', value: 'b' } }];
    const message = { type: 'changes', query: 'q', time: second(1), added: rows('a,\n\x1b'), removed: rows('c') };
    const layout = { vars: ['x', 'y', 'constructor'], isTimed: true, takesChanges: true };
    const csv = messagePrinter('csv', layout);
    expect(csv.header + csv.print(message)).toBe(
      `_time,_change,x,y,constructor\n${second(1)},-,c,_:b,\n${second(1)},+,"a,\n\x1b",_:b,\n`,
    );
    expect(messagePrinter('table', layout).print(message)).toContain('\n  +  a,\\n\\u001b  _:b\n');
  });

  it('writes IRIs under their longest prefix in a table, and leaves a text that reads like one', () => {
    const prefixes = { '': 'http://x/', s: 'http://x/s/' };
    const bindings = [
      ['uri', 'http://x/s/1'],
      ['uri', 'http://y/1'],
      ['literal', 'http://x/1'],
    ].map(([type, value]) => ({ x: { type, value } }));
    const printer = messagePrinter('table', { vars: ['x'], isTimed: false, takesChanges: false, prefixes });
    expect(printer.print({ type: 'results', query: 'q', bindings })).toContain('\n  s:1\n  http://y/1\n  http://x/1\n');
  });

  it('tells a name from a file and a text', () => {
    const names = ['q', 'src', 'a.b'];
    expect([...names, 'q.rq', 'in/q', 'package.json', '-', 'ASK{}', 'SELECT 1'].filter(isName)).toEqual(names);
  });
});

describe('ontide push', () => {
  it.each([
    ['1KiB', 'csv', 12],
    ['64KiB', 'json', 700],
    ['1MiB', 'ndjson', 12_000],
  ])('cuts parts that fit a body of %s from %s', async (body, format, count) => {
    const url = await serverOf(limited(liveProject(SUM), `body: ${body}`));
    const rows = Array.from({ length: count }, (_, t) => ({ id: t, v: 1, t, note: 'é'.repeat(60) }));
    const texts = {
      csv: `id,v,t,note\n${rows.map((row) => Object.values(row).join()).join('\n')}`,
      json: JSON.stringify(rows),
      ndjson: rows.map((row) => JSON.stringify(row)).join('\n'),
    };
    const file = join(writeProject({ rows: texts[format] }), 'rows');
    expect(await saidBy(() => push('a', file, { url }))).toContain(`a: ${count} rows accepted, 0 late`);
  });

  it('sends a long file in parts, each once though replies are lost, and names the true lines', async () => {
    const { client, proxy } = await served(liveProject(windowed('(COUNT(*) AS ?n)', 'RANGE P1D STEP P1D')));
    const rows = Array.from({ length: 3000 }, (_, t) => `${t},1,${t},"${'x'.repeat(500)}\n${'y'.repeat(500)}"\n`);
    const file = join(writeProject({ rows: `id,v,t,note\n${rows.join('')}1,"a\nb"\n1,1,1,\n` }), 'rows');
    const next = reader(await client.subscribe({ query: 'q' }));
    // Enough for the list of streams, or a few receipts.
    const listed = (await (await fetch(`${proxy.url}/streams`)).text()).length;
    const allowances = [listed + 500, 0];
    proxy.allowance = () => allowances.shift() ?? Infinity;
    const said = await saidBy(() => push('a', file, { url: proxy.url, watermark: '+1d' }));
    expect(said).toContain(
      'rows:6002: rejected row: the row has 2 cells instead of 4, and its quotes reach to line 6003\n',
    );
    expect(said).toContain('a: 3000 rows accepted, 1 late, 0 duplicates, 1 rejected\n');
    expect([proxy.cuts, await next()]).toMatchObject([2, [{ bindings: [{ n: { value: '3000' } }] }]]);
  });

  it('sends the rows of a pipe as they come, and gives its totals when it is interrupted', async () => {
    const { client, proxy } = await served(liveProject(SUM));
    const next = reader(await client.subscribe({ query: 'q' }));
    const child = spawn(process.execPath, [COMMAND, 'push', 'a', '--url', proxy.url]);
    onTestFinished(() => void child.kill());
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    child.stdin.write('{"id":1,"v":5,"t":1}\n{"id":2,"v":5,"t":10}\n{"id":3,');
    expect(await next()).toMatchObject([{ time: second(10) }]);
    child.kill('SIGINT');
    expect([await once(child, 'close'), said]).toEqual([
      [0, null],
      'a: 2 rows accepted, 0 late, 0 duplicates, 0 rejected\n',
    ]);
  });

  it.each([
    ['aa', 'rows.csv', {}, { message: expect.stringContaining('Did you mean a?') }],
    ['q', 'rows.csv', {}, { message: expect.stringContaining('the output of a query') }],
    ['a', 'rows.csv', {}, { message: expect.stringContaining('no column t'), location: { line: 2 } }],
    ['a', 'rows.csv', { watermark: '10s' }, { hint: expect.stringContaining('+10s') }],
    ['a', 'rows.csv', { format: 'trig' }, { code: 'unsupported' }],
    ['a', 'rows.parquet', {}, { code: 'unsupported' }],
    ['a', 'rows.csv.gz', {}, { code: 'unsupported' }],
  ])('refuses %s %s %j', async (stream, name, flags, error) => {
    const url = await serverOf(liveProject(SUM));
    const file = join(writeProject({ [name]: '\nid,v\n1,2\n' }), name);
    await expect(saidBy(() => push(stream, file, { url, ...flags }))).rejects.toMatchObject(error);
  });
});

describe('ontide query', () => {
  it('points at a fault in its file', async () => {
    const file = join(writeProject({ 'q.rq': `${PREFIXES}ASK { ?s ?p }` }), 'q.rq');
    await expect(query(file, { url: await serverOf(liveProject(SUM)) })).rejects.toMatchObject({
      location: { file: expect.stringMatching(/q\.rq$/), line: 2, column: 13, excerpt: 'ASK { ?s ?p }' },
    });
  });

  it('fails if the answer breaks off', async () => {
    const { proxy } = await served(liveProject(SUM));
    proxy.allowance = () => 600;
    const input = `SELECT ("${'x'.repeat(1000)}" AS ?x) {}`;
    const { status, stdout, stderr } = await runOntide(['query', '-', '--format', 'csv', '--url', proxy.url], {
      input,
    });
    expect([status, stdout.slice(0, 5), stderr]).toEqual([
      1,
      'x\r\nxx',
      'error: the answer broke off, and is not whole\n',
    ]);
  });

  it('says what to do if there is no server', async () => {
    const { url } = await Proxy.start();
    await expect(query('ASK {}', { url })).rejects.toMatchObject({ hint: expect.stringContaining('ontide serve') });
  });
});
