// A stream's `history`, in a service and in a replay.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Ontide, replay } from '../../../src/index.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { ROOT } from '../../support/command.js';
import { PREFIXES, writeProject, type Files } from '../../support/project.js';
import { linesOf } from '../../support/readings.js';
import { COUNT, liveProject, second, SUM, windowed } from '../live-project.js';
import { serviceOf } from './support.js';

const OLDER = 'id,v,t\n-1,4,25\n-2,1,5\n-3,2,15\n-3,2,15\n';
const TWENTY = windowed('(SUM(?v) AS ?sum)', 'RANGE PT20S STEP PT10S');

const withHistory = (query: string, settings: string[] = [], files: Files = {}): string =>
  liveProject(query, ['history: older*.csv', ...settings], { 'older.csv': OLDER, ...files });

async function replayed(folder: string): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of replay(folder)) lines.push(...linesOf(answer));
  return lines;
}

describe('a history in a service', () => {
  it('fills the windows, and gives its own instants only to `after`', async () => {
    const { push, subscribe } = await serviceOf(withHistory(TWENTY));
    const [live, past] = [await subscribe(), await subscribe({ query: 'q', after: second(0) })];
    expect([live.lines, past.lines]).toEqual([[], ['10: sum=1', '20: sum=3']]);
    await push('8@35 16@45 0@50');
    expect(live.lines).toEqual(['40: sum=12', '50: sum=24']);
    expect(past.lines).toEqual(['10: sum=1', '20: sum=3', '30: sum=6', ...live.lines]);
  });

  it('gives no instants for the years between its end and the first row', async () => {
    const { push, subscribe } = await serviceOf(withHistory(COUNT));
    const { lines } = await subscribe();
    await push('1@999985 1@1000000');
    expect(lines).toEqual(['999990: n=1', '1000000: n=0']);
  });

  it('counts up to the first row though the watermark lags behind that', async () => {
    const { push, subscribe } = await serviceOf(withHistory(TWENTY, ['lateness: PT10S']));
    const { lines } = await subscribe();
    await push('8@28');
    await push('16@27 0@40');
    expect(lines).toEqual(['30: sum=30']);
  });

  it('answers a fixed window once the stream has passed it, or at once with `after`', async () => {
    const text = windowed('(SUM(?v) AS ?sum)', `FROM "${second(0)}" TO "${second(20)}"`);
    const { push, subscribe } = await serviceOf(withHistory(SUM));
    const [live, past] = [await subscribe({ name: 'x', text }), await subscribe({ name: 'y', text, after: second(0) })];
    expect([live.lines, past.lines]).toEqual([[], ['20: sum=3']]);
    await push('8@100');
    expect([live.lines, past.lines]).toEqual([['20: sum=3'], ['20: sum=3']]);
  });

  it('gives one-shot queries each row once, late ones too', async () => {
    const { service } = await serviceOf(withHistory(SUM));
    const send = (rows: number[][]) =>
      service.push('a', () => {
        const vectors = [0, 1, 2].map((column) => Float64Array.from(rows, (row) => row[column]));
        const batch = { size: rows.length, vectors, times: vectors[2].map((time) => time * 1e6) };
        return { rows: batch, lines: vectors[0], rejected: [] };
      });
    await send([
      [-1, 4, 25],
      [1, 8, 30],
      [-3, 2, 15],
      [2, 16, 15],
      [2, 16, 15],
    ]);
    const values: unknown[] = [];
    for await (const { vectors, size } of service.retained.rows('a', { from: -Infinity, to: Infinity })) {
      values.push(...vectors[1].slice(0, size));
    }
    expect(values).toEqual([1, 2, 4, 8, 16]);
  });

  it('keeps its boundary over a restart', async () => {
    const folder = withHistory(SUM);
    const open = () => Ontide.open(folder, { dataDir: join(folder, 'data') });
    const first = await open();
    await first.push('a', [{ id: 1, v: 100, t: 12 }], { watermark: second(40) });
    await first.close();
    const again = await open();
    const subscriptions = [
      await again.subscribe({ text: SUM, after: second(0) }),
      await again.subscribe({ query: 'q', after: second(0) }),
    ];
    await again.settled();
    await again.close();
    for (const subscription of subscriptions) {
      const lines: string[] = [];
      for await (const answer of subscription) lines.push(...linesOf(answer));
      expect(lines).toEqual(['10: sum=1', '20: sum=100', '30: sum=0', '40: sum=0']);
    }
  });
});

describe('a history in a replay', () => {
  it('fills the windows of a file, whose rows count where both have some', async () => {
    const folder = withHistory(TWENTY, ['from: a.csv'], { 'a.csv': 'id,v,t\n1,8,22\n2,16,35\n' });
    expect(await replayed(folder)).toEqual(['30: sum=10', '40: sum=24']);
  });

  it('is the input of a stream that has no file', async () => {
    expect(await replayed(withHistory(TWENTY, [], { 'older2.csv': 'id,v,t\n9,8,1\n' }))).toEqual([
      '10: sum=9',
      '20: sum=11',
      '30: sum=6',
    ]);
  });
});

it("gives the manual's comparison with last week", async () => {
  const [, query] = /^```sparql\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/history.md'), 'utf8')) as string[];
  const folder = writeProject({
    'ontide.yaml': `streams:
      readings: { from: now.csv, history: older/*.csv, time: ts, columns: { value: double }, key: [sensor, ts] }
      events: { columns: { ts: timestamp, machine: string, kind: string }, time: ts }
tables: { sensors: { from: sensors.csv, key: [id] } }
mappings: [mapping.ttl]
ontologies: [plant.ttl]
queries: [q.rq]`,
    'plant.ttl': readFileSync(join(ROOT, 'ontologies/plant.ttl')),
    'mapping.ttl': readFileSync(join(ROOT, 'examples/plant/mapping.ttl')),
    'sensors.csv': readFileSync(join(ROOT, 'examples/plant/sensors.csv')),
    'older/march.csv': 'ts,sensor,value\n2026-03-01T09:30:00Z,t1,20\n2026-03-01T09:40:00Z,t2,29\n',
    'now.csv': 'ts,sensor,value\n2026-03-08T09:59:30Z,t1,30\n2026-03-08T09:59:30Z,t2,30\n',
    'q.rq': query,
  });
  const instant = Date.parse('2026-03-08T10:00:00Z') / 1000;
  expect(await replayed(folder)).toEqual([`${instant}: now=30 sensor=:sensor/t1 then=20`]);
});

describe('a history in the project file', () => {
  const project = (stream: string): string =>
    writeProject({
      'ontide.yaml': `streams:\n  a: { ${stream} }\n`,
      'older.csv': OLDER,
      'older.txt': OLDER,
      'x.ttl': PREFIXES,
    });

  it('tells the columns of a stream that declares none', async () => {
    const [{ source, files }] = (await loadProject(project('history: older.csv, time: { column: t, unit: s }')))
      .streams;
    expect([source.columns.map(({ name }) => name), files]).toEqual([['id', 'v', 't'], []]);
  });

  it.each([
    ['history: older.csv', /has no "time"/],
    ['history: none.csv, time: t', /none\.csv/],
    ['history: older.txt, time: t', /does not tell its format/],
  ])('is refused with %s', async (stream, message) => {
    await expect(loadProject(project(stream))).rejects.toThrow(message);
  });
});
