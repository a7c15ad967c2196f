import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { COUNT, liveProject, second, SUM, windowed } from '../runtime/live-project.js';
import { Client, post } from '../server/client.js';
import { COMMAND, runOntide, startOntide, type Started } from '../support/command.js';
import type { Files } from '../support/project.js';

const HEADER = 'id,v,t\n';

function recorded(query: string, rows: string, files: Files = {}, settings: string[] = []): string {
  return liveProject(query, ['from: a.csv', ...settings], { 'a.csv': HEADER + rows, ...files });
}

async function serve(folder: string): Promise<{ server: Started; url: string }> {
  const server = startOntide(['serve', folder, '--port', '0']);
  onTestFinished(async () => void (await server.stop('SIGKILL')));
  return { server, url: (await server.printed(/http:\/\/127\.0\.0\.1:\d+/))[0] };
}

function messagesIn(stdout: string): Record<string, unknown>[] {
  return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Record<string, unknown>] : []));
}

describe('ontide run', () => {
  it('pitfall 1: the end of a file releases the last window', async () => {
    expect(await runOntide(['run', recorded(SUM, '1,5,1\n2,7,4\n'), '--format', 'csv'])).toEqual({
      status: 0,
      stdout: `_time,sum\n${second(10)},12\n`,
      stderr: 'a: 2 rows read, 0 late, 0 duplicates, 0 rejected\n',
    });
  });

  it('prints a table', async () => {
    const { stdout } = await runOntide(['run', recorded(SUM, '1,5,1\n'), '--format', 'table']);
    expect(stdout).toBe(`q at ${second(10)}\n  sum\n  ---\n    5\n\n`);
  });

  it('prints the header though there is no answer', async () => {
    expect((await runOntide(['run', recorded(SUM, ''), '--format', 'csv'])).stdout).toBe('_time,sum\n');
  });

  it('gives the answers of several queries in order of time, up to --until', async () => {
    const folder = recorded(SUM, '1,5,1\n2,7,99\n', { 'r.rq': windowed('(COUNT(*) AS ?n)', 'RANGE PT4S STEP PT4S') });
    const { stdout } = await runOntide(['run', folder, '--until', second(20)]);
    const order = messagesIn(stdout).map(({ query, time }) => `${query}@${Date.parse(time as string) / 1000}`);
    expect(order).toEqual(['r@4', 'r@8', 'q@10', 'r@12', 'r@16', 'q@20', 'r@20']);
  });

  it('reports the first bad rows with file, line and value, counts them all, and goes on', async () => {
    const rows = `1,5,8\n2,oops,8\n1,6,8\n${'3,1,2\n'.repeat(30)}`;
    const { status, stderr } = await runOntide(['run'], { cwd: recorded(SUM, rows, {}, ['lateness: PT0S']) });
    const lines = stderr.trimEnd().split('\n');
    expect([status, lines.length]).toEqual([0, 21]);
    expect(lines[0]).toMatch(/^a\.csv:3: rejected row: .*"oops"/);
    expect(lines[1]).toBe('a.csv:4: duplicate row: an earlier row has the key id = 1, t = 8');
    expect(lines[2]).toBe(`a.csv:5: late row: ${second(2)} is behind the watermark ${second(8)}`);
    expect(lines[20]).toBe('a: 33 rows read, 30 late, 1 duplicate, 1 rejected (the first 20 are shown)');
  });

  it('needs a source for a stream that is only pushed to', async () => {
    const folder = liveProject(SUM);
    expect(await runOntide(['run', folder])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--source a=PATH'),
    });
    const { stdout } = await runOntide(['run', folder, '--source', 'a=-', '--format', 'csv'], {
      input: `${HEADER}1,5,1\n`,
    });
    expect(stdout).toContain(`${second(10)},5`);
  });

  it('compiles only the queries that are chosen', async () => {
    const folder = recorded(SUM, '1,5,1\n', { 'broken.rq': 'SELECT {' });
    expect((await runOntide(['run', folder, '--query', 'q'])).status).toBe(0);
    expect(await runOntide(['run', folder])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/broken\.rq:1:8: /),
    });
  });

  it('ends quietly when its reader goes', async () => {
    const child = spawn(process.execPath, [COMMAND, 'run', recorded(COUNT, '1,1,1\n2,1,900000000\n')]);
    let stderr = '';
    child.stderr.on('data', (text: Buffer) => (stderr += text.toString()));
    await once(child.stdout, 'data');
    child.stdout.destroy();
    expect([(await once(child, 'close'))[0], stderr]).toEqual([0, '']);
  });
});

describe('ontide serve', () => {
  it('gives over a WebSocket the answers that ontide run gives for the same rows', async () => {
    const query = windowed('?v (COUNT(*) AS ?n)', 'RANGE PT30S STEP PT10S', 'GROUP BY ?v');
    // Some are out of order, some of those late, and every ninth is sent twice.
    const rows = Array.from({ length: 600 }, (_, i) => `${i},${i % 7},${i + ((i * 37) % 11)}\n`.repeat(i % 9 ? 1 : 2));
    const settings = ['lateness: PT5S'];
    const replayed = await runOntide(['run', recorded(query, rows.join(''), {}, settings)]);
    const expected = messagesIn(replayed.stdout).map((message) => ({ ...message, id: 'a' }));
    expect(expected).toHaveLength(61);

    const { url } = await serve(liveProject(query, settings));
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q' });
    for (let size = 1; rows.length > 0; size += 3) {
      await post(`${url}/streams/a`, 'text/csv', HEADER + rows.splice(0, size).join(''));
    }
    await post(`${url}/streams/a/watermark`, 'application/json', JSON.stringify({ time: second(610) }));
    expect(await client.until(({ time }) => time === second(610))).toEqual(expected);
  });

  it('says that its port is in use', async () => {
    const folder = liveProject(SUM);
    const { port } = new URL((await serve(folder)).url);
    const outcome = await runOntide(['serve', folder, '--port', port]);
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining('already in use') });
  });
});

describe('ontide', () => {
  it('checks every query, not just the first that is faulty', async () => {
    const { status, stdout, stderr } = await runOntide(['check'], {
      cwd: liveProject(SUM, [], { 'x.rq': 'SELECT {', 'y.rq': SUM.replace('<a>', '<aa>') }),
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining('3 queries; 2 errors')]);
    expect(stderr).toMatch(/^x\.rq:1:8: [^]*^y\.rq:2:\d+: unknown stream/m);
  });

  it('explains a query', async () => {
    const outcome = await runOntide(['explain', liveProject(SUM), '--query', 'q']);
    expect(outcome).toMatchObject({ status: 0, stdout: expect.stringMatching(/sum/i) });
  });

  it.each([
    [['--version'], 0, /^\d+\.\d+\.\d+/],
    [['run', '--help'], 0, /Example:\n {2}ontide run/],
    [[], 2, /Usage:/],
    [['rnu'], 2, /Did you mean run\?/],
    [['run', '--format', 'xml'], 2, /table, csv, spreadsheet, ndjson/],
    [['run', '--format', 'csv'], 2, /takes one query/],
    [['run', '--until', 'noon'], 2, /"noon" is not a time/],
    [['run', '--source', 'a'], 2, /NAME=PATH/],
    [['run', '--query', 'qq'], 1, /Did you mean q\?/],
    [['run', 'nowhere'], 1, /nowhere/],
    [['serve', '--port', '70000'], 2, /65535/],
    [['backup', 'copy', '--url', 'nowhere'], 2, /--url is not the URL of a server/],
  ])('%j exits with %i', async (args, status, text) => {
    const outcome = await runOntide(args, { cwd: recorded(SUM, '', { 'r.rq': COUNT }) });
    expect([outcome.status, outcome.stdout + outcome.stderr]).toEqual([status, expect.stringMatching(text)]);
    expect(outcome.stderr).not.toMatch(/^\s+at /m);
  });
});
