// What the commands say of violations, and that the manual's section on them does what it shows.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Answer } from '../../src/index.js';
import { ROOT, runOntide, startOntide } from '../support/command.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';
import { answersOf, projectOf } from './support.js';

const DISJOINT = ':A owl:disjointWith :B .';
const BROKEN = { ontology: DISJOINT, data: ':y a :A, :B .', rows: ['1 x a A', '2 x a B'] };
const WARNING =
  /ontology\.ttl:2:\d+: warning: violation \(disjoint classes\) in static data: <http:\/\/example\.org\/y>/;

test('the manual shows what is given', async () => {
  const section = readFileSync(join(ROOT, 'docs/reasoning.md'), 'utf8').split('\n## Violations')[1].split('\n## ')[0];
  const block = (language: string): string => section.split(`\`\`\`${language}\n`)[1].split('```')[0];
  const cwd = writeProject({
    'ontide.yaml':
      '{ streams: { s: { from: s.csv, time: ts } }, mappings: [m.ttl], ontologies: [plant.ttl], queries: ["*.rq"] }',
    's.csv': 'ts,room\n2026-03-01T10:00:01Z,hall\n2026-03-01T10:00:05Z,lab\n',
    'm.ttl': `${PREFIXES} [] rr:logicalTable [ rr:tableName "s" ] ; rr:subject :t1 ;
      rr:predicateObjectMap [ rr:predicate :installedIn ; rr:objectMap [ rr:template "${EX}{room}" ] ] .`,
    'plant.ttl': PREFIXES + block('turtle'),
    'q.rq': `${PREFIXES} ASK FROM NAMED WINDOW :w ON <s> [RANGE PT1M] { WINDOW :w { ?s ?p ?o } }`,
    'reader.rq': PREFIXES + block('sparql'),
  });
  const { stdout } = await runOntide(block('console').trim().split(' ').slice(2), { cwd });
  const { time, bindings } = JSON.parse(stdout) as Answer;
  const shown = Array.from(section.split('\n###')[0].matchAll(/^\| `(\w+)` \| `(.*?)` \|/gm), (row) => row.slice(1));
  expect(time).toBe('2026-03-01T10:00:05Z');
  expect(bindings.map((row) => Object.entries(row).map(([name, { value }]) => [name, value]))).toEqual([shown]);
  expect(await answersOf(cwd, ['reader'])).toMatchObject([{ bindings: [{ n: { value: '1' } }] }]);
});

test('check warns of the first ten in static data, and counts the rest', async () => {
  const data = `${Array.from({ length: 12 }, (_, i) => `:z${i} a :A, :B .`).join('\n')} ${BROKEN.data}`;
  const { status, stderr } = await runOntide(['check', projectOf({ ...BROKEN, data })]);
  expect([status, stderr.match(/warning: violation/g)?.length]).toEqual([0, 10]);
  expect(stderr).toMatch(WARNING);
  expect(stderr).toContain('static data has 3 more violations');
});

test('serve warns of them as it starts', async () => {
  const server = startOntide(['serve', projectOf(BROKEN), '--port', '0']);
  await server.printed(WARNING);
  expect((await server.stop()).status).toBe(0);
});

test('CSV has an empty time for static data, and by default is for the query of the project', async () => {
  const folder = projectOf(BROKEN);
  const starts = async (...args: string[]): Promise<string[]> => {
    const { stdout, stderr } = await runOntide(['run', folder, '--format', 'csv', ...args]);
    expect(stderr).toMatch(WARNING);
    return stdout.split('\n', 3).map((line) => line.split(',', 3).join());
  };
  expect(await starts('--query', 'violations')).toEqual([
    '_time,kind,individual',
    `,disjoint classes,${EX}y`,
    `1970-01-01T00:00:02Z,disjoint classes,${EX}x`,
  ]);
  expect((await starts())[0]).toBe('_time,x');
});

test('a table has both kinds, and explain shows the windows', async () => {
  const folder = projectOf(BROKEN);
  const { stdout } = await runOntide(['run', folder, '--format', 'table']);
  expect(stdout.match(/^violations.*/gm)).toEqual(['violations', 'violations at 1970-01-01T00:00:02Z']);
  expect((await runOntide(['explain', folder, '--query', 'violations'])).stdout).toContain('s [RANGE PT10S]');
});

test("a project's own violations brings a warning only beside constraints", async () => {
  const files = { 'violations.rq': 'ASK {}' };
  const warns = async (ontology: string): Promise<boolean> =>
    (await runOntide(['check', projectOf({ ontology, files })])).stderr.includes('has its own violations');
  expect([await warns(DISJOINT), await warns('')]).toEqual([true, false]);
});
