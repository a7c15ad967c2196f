import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Chunk } from '../../src/sources/chunk.js';
import type { StreamDefinition } from '../../src/sources/definition.js';
import { fifo } from '../../src/sources/files/pipe.js';
import { followStream, replayStream } from '../../src/sources/files/stream-files.js';
import type { SourceEvent } from '../../src/sources/connector.js';
import { Survey } from '../../src/sources/survey.js';
import { clock, folderWith, gathered, shapeOf } from './support.js';

function streamOver(texts: Record<string, string>): StreamDefinition & { folder: string } {
  const folder = folderWith(texts);
  const files = Object.keys(texts).map(
    (name) => ({ name, format: 'csv', bytes: { kind: 'file', path: join(folder, name) } }) as const,
  );
  return { ...shapeOf({ t: 'integer', v: 'integer' }, { time: 't' }), files, future: 0, folder };
}

async function replay(stream: StreamDefinition): Promise<Chunk[]> {
  const chunks = [];
  for await (const chunk of replayStream(stream, { clock })) chunks.push(chunk);
  return chunks;
}

/** Each call gives the next event, in words. */
function follow(stream: StreamDefinition): () => Promise<string> {
  const stop = new AbortController();
  const events = followStream(stream, { clock, signal: stop.signal });
  onTestFinished(async () => {
    stop.abort();
    await events.return(undefined);
  });
  return async () => {
    const event = (await events.next()).value as SourceEvent;
    if (event.kind !== 'chunk') return event.kind === 'warning' ? event.warning.message : event.kind;
    const { rows, lines } = gathered([event.chunk]);
    return rows.map((row, i) => `${row.join()} on line ${lines[i]}`).join('; ');
  };
}

describe('a replay', () => {
  it('gives each chunk the least time still to come, across files', async () => {
    const rows = (from: number): string =>
      `t,v\n${Array.from({ length: 60_000 }, (_, i) => `${from + i + ((i * 7919) % 500)},1`).join('\n')}`;
    const chunks = await replay(streamOver({ 'a.csv': rows(1e6), 'b.csv': rows(1e6 + 40_000) }));
    expect(gathered(chunks).times).toHaveLength(120_000);
    expect(chunks.length).toBeGreaterThan(4);
    chunks.slice(0, -1).forEach((chunk, i) => {
      const least = gathered(chunks.slice(i + 1)).times.reduce((a, b) => Math.min(a, b));
      const latest = gathered(chunks.slice(0, i + 1)).times.reduce((a, b) => Math.max(a, b));
      expect(chunk.watermark).toBe(Math.min(least, latest));
    });
  });

  it('lets no rejected row move the watermark', async () => {
    const chunks = await replay(streamOver({ 'a.csv': 't,v\n1,1\n', 'b.csv': 't,v\n900,bad\n' }));
    expect(chunks.map(({ watermark }) => watermark)).toEqual([1, 1]);
    expect(chunks[1].rejected).toMatchObject([{ file: 'b.csv', line: 2, column: 'v', value: 'bad' }]);
  });

  it('has no watermarks when lateness is set', async () => {
    const chunks = await replay({ ...streamOver({ 'a.csv': 't,v\n2,1\n1,1\n' }), lateness: 0 });
    expect(chunks.map(({ watermark }) => watermark)).toEqual([undefined]);
  });

  it.skipIf(process.platform === 'win32')('keeps what the survey took from a FIFO', async () => {
    const stream = streamOver({});
    const path = join(stream.folder, 'pipe');
    execFileSync('mkfifo', [path]);
    const file = { name: 'pipe', format: 'csv', bytes: fifo(path, 'pipe') } as const;
    const survey = new Survey('stream', new Set(['t']), ['']);
    await Promise.all([survey.read(file, ['t'], []), writeFile(path, 't,v\n2,1\n1,5')]);
    expect(survey.columns.get('v')?.infer('other')).toBe('integer');
    expect(gathered(await replay({ ...stream, files: [file] })).times).toEqual([2, 1]);
  });
});

describe('a followed file', () => {
  it('holds back a half-written line', async () => {
    const stream = streamOver({ 'a.csv': 't,v\n1,1\n2,2' });
    const next = follow(stream);
    expect([await next(), await next()]).toEqual(['1,1 on line 2', 'caught-up']);
    appendFileSync(join(stream.folder, 'a.csv'), '5\n');
    expect(await next()).toBe('2,25 on line 3');
  });

  it('needs no last line end if it has long been left alone', async () => {
    const stream = streamOver({ 'a.csv': 't,v\n1,1' });
    utimesSync(join(stream.folder, 'a.csv'), 0, 0);
    const next = follow(stream);
    expect([await next(), await next()]).toEqual(['1,1 on line 2', 'caught-up']);
    appendFileSync(join(stream.folder, 'a.csv'), '\n2,2\n');
    expect(await next()).toBe('2,2 on line 3');
  });

  it.each([
    ['truncated', 'v,t\n7,8\n'],
    ['rewritten', 'v,t\n7,8\n\n\n\n\n\n\n\n\n'],
    ['replaced', 'v,t\n7,8\n'],
  ])('is read from its start when it is %s', async (change, text) => {
    const stream = streamOver({ 'a.csv': 't,v\n1,1\n2,2\n' });
    const path = join(stream.folder, 'a.csv');
    const next = follow(stream);
    await next();
    await next();
    writeFileSync(change === 'replaced' ? `${path}.new` : path, text);
    if (change === 'replaced') renameSync(`${path}.new`, path);
    expect([await next(), await next()]).toEqual([`a.csv was ${change}, and is read from its start`, '8,7 on line 2']);
  });

  it('does not let a half-written time hold back the watermark', async () => {
    const events = followStream(streamOver({ 'a.csv': 'v,t\n1,100\n2,1' }), { clock });
    expect((await events.next()).value).toMatchObject({ chunk: { watermark: 100 } });
    await events.return(undefined);
  });

  it('ends at the signal', async () => {
    const stop = new AbortController();
    const kinds = [];
    for await (const { kind } of followStream(streamOver({ 'a.csv': '' }), { clock, signal: stop.signal })) {
      kinds.push(kind);
      setImmediate(() => stop.abort());
    }
    expect(kinds).toEqual(['caught-up']);
  });
});
