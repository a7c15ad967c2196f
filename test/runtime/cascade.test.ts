import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { replay, type ReplayOptions } from '../../src/index.js';
import { cascadeFaults } from '../../src/runtime/cascade.js';
import { compileEach, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { PREFIXES, type Files } from '../support/project.js';
import { linesOf } from '../support/readings.js';
import { sumOf, TENS, totals, TWO_TENS } from './cascade-project.js';
import { liveProject, readings, second } from './live-project.js';
import { serviceOf } from './live/support.js';

function csvOf(rows: string): string {
  return ['id,v,t', ...readings(rows).map(({ id, v, t }) => `${id},${v},${t}`)].join('\n');
}

function recorded(rows: string, query: string, others: Files): string {
  return liveProject(query, ['from: a.csv'], { 'a.csv': csvOf(rows), ...others });
}

async function linesFrom(folder: string, options: ReplayOptions = { queries: ['q'] }): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of replay(folder, options)) lines.push(...linesOf(answer));
  return lines;
}

async function instantsFrom(folder: string): Promise<string[]> {
  const instants: string[] = [];
  for await (const { query, time = '' } of replay(folder)) instants.push(`${query}@${Date.parse(time) / 1000}`);
  return instants;
}

describe('a cascade in a replay', () => {
  it('sees an output at its instant, and prints only the chosen query', async () => {
    const folder = recorded('1@1 2@12 4@25', sumOf('up', TWO_TENS), { 'up.rq': totals('a', TENS) });
    expect(await linesFrom(folder)).toEqual(['10: sum=1', '20: sum=3', '30: sum=6']);
  });

  it('gives answers in order of time, each after those that it came from', async () => {
    const others = { 'up.rq': totals('a', TENS), 'each.rq': sumOf('a', 'NOW') };
    const instants = await instantsFrom(recorded('1@1 2@12', sumOf('up', 'NOW'), others));
    expect(instants).toEqual(['each@1', 'up@10', 'q@10', 'each@12', 'up@20', 'q@20']);
  });

  it('runs a query on past its own end for one downstream, without printing that', async () => {
    const up = totals('a', 'RANGE PT30S STEP PT10S');
    const folder = recorded('1@1', sumOf('up', 'RANGE PT60S STEP PT60S CLOSED RIGHT'), { 'up.rq': up });
    expect(await linesFrom(folder)).toEqual(['60: sum=3']);
    expect(await instantsFrom(folder)).toEqual(['up@10', 'q@60']);
  });

  it('starts and stops by the events at its source, not by the output', async () => {
    const up = totals('a', 'RANGE PT100S STEP PT100S');
    const folder = recorded('1@11 1@25', sumOf('up', TWO_TENS), { 'up.rq': up });
    expect(await linesFrom(folder)).toEqual(['20: sum=0', '30: sum=0']);
    expect((await linesFrom(folder, { queries: ['q'], until: second(100) })).at(-1)).toBe('100: sum=2');
  });

  it('ends when a window with no step waits in vain on an output that never ends', async () => {
    const folder = recorded('7@1 1@15', sumOf('up', 'ROWS 1 WHERE { ?o :v 7 }'), { 'up.rq': totals('a', TENS) });
    expect(await linesFrom(folder)).toEqual(['10: sum=7']);
  });

  it('reads a SELECT through a mapping', async () => {
    const mapped = `${PREFIXES}:m rr:logicalTable [ rr:tableName "up" ] ; rr:subject :total ;
      rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "sum" ] ] .`;
    const folder = recorded('1@1 2@12', sumOf('up', TWO_TENS), { 'up.rq': sumOf('a', TENS), 'up.ttl': mapped });
    const file = `${folder}/ontide.yaml`;
    writeFileSync(file, readFileSync(file, 'utf8').replace('[mapping.ttl]', '[mapping.ttl, up.ttl]'));
    expect(await linesFrom(folder)).toEqual(['10: sum=1', '20: sum=3']);

    const { service } = await serviceOf(folder);
    await service.remove('q');
    await expect(service.register('up', totals('a', TENS))).rejects.toThrow(/columns sum, since a mapping reads it/);
  });

  it('refuses a cycle, and says where', async () => {
    const folder = recorded('1@1', totals('up', TWO_TENS), { 'up.rq': totals('q', TWO_TENS) });
    await expect(linesFrom(folder)).rejects.toMatchObject({
      message: 'queries form a cycle: q reads up, which reads q',
      location: { line: 2, column: 52 },
    });
    const project = await loadProject(folder);
    expect(cascadeFaults(compileEach(project, compilerFor(project)).queries)).toHaveLength(1);
  });

  it('refuses to read a query that reads no stream', async () => {
    const folder = recorded('1@1', sumOf('up', TENS), { 'up.rq': `${PREFIXES}CONSTRUCT { :s :v 1 } WHERE { }` });
    await expect(linesFrom(folder)).rejects.toThrow(/query up reads no stream/);
  });
});

describe('a cascade', () => {
  const windows = fc.constantFrom(
    TENS,
    TWO_TENS,
    'RANGE PT3S STEP PT3S CLOSED RIGHT',
    'RANGE PT5S STEP PT25S',
    'RANGE PT7S',
    'NOW',
    'ROWS 2',
    'UNBOUNDED STEP PT10S',
  );
  const stage = fc.tuple(windows, fc.constantFrom('', 'HAVING (SUM(?v) > 3)'));
  const rows = fc
    .array(fc.integer({ min: 1, max: 60 }), { minLength: 1, maxLength: 6 })
    .map((seconds) => seconds.sort((a, b) => a - b).map((time, at) => `${at + 1}@${time}`));
  const beside = fc.tuple(fc.constantFrom('middle', 'first', 'a', 'b', 'side'), windows);
  const cascades = fc.record({ first: stage, middle: stage, side: stage, last: windows, beside, a: rows, b: rows });

  it('gives the same answers live, resumed and replayed', async () => {
    const property = fc.asyncProperty(cascades, async ({ first, middle, side, last, beside, a, b }) => {
      const query = `${PREFIXES}SELECT (SUM(?v) AS ?sum)
        FROM NAMED WINDOW :x ON <middle> [${last}] FROM NAMED WINDOW :y ON <${beside[0]}> [${beside[1]}]
        WHERE { { WINDOW :x { ?o :v ?v } } UNION { WINDOW :y { ?o :v ?v } } }`;
      const folder = liveProject(query, [], {
        'first.rq': totals('a', ...first),
        'middle.rq': totals('first', ...middle),
        'side.rq': totals('b', ...side),
        'a.csv': csvOf(a.join(' ')),
        'b.csv': csvOf(b.join(' ')),
      });
      const options = { queries: ['q'], sources: { a: `${folder}/a.csv`, b: `${folder}/b.csv` } };
      const replayed = await linesFrom(folder, { ...options, until: second(200) });
      const toItsEnd = await linesFrom(folder, options);
      expect(replayed.slice(0, toItsEnd.length)).toEqual(toItsEnd);

      const { service, push, subscribe } = await serviceOf(folder);
      const { lines } = await subscribe();
      for (const stream of ['a', 'b']) await service.announce(stream, second(0.5));
      await service.settled();
      for (const row of a) await push(row);
      for (const row of b) await push(row, 'b');
      for (const stream of ['a', 'b']) await service.announce(stream, second(201));
      await service.settled();
      const resumed = await subscribe({ query: 'q', after: second(20) });
      expect(lines.filter((line) => parseFloat(line) <= 200)).toEqual(replayed);
      expect(resumed.lines).toEqual(lines.filter((line) => parseFloat(line) > 20));
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  }, 60_000);
});
