// The benchmark command's choice of parts, on made-up suites.

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readGroups } from '../../bench/reasoning/requiem-queries.js';
import { ROOT, startProgram, type Outcome } from '../support/command.js';
import { writeProject } from '../support/project.js';

const bench = (...args: string[]): Promise<Outcome> =>
  startProgram(process.execPath, [join(ROOT, 'bench/main.js'), ...args]).ended;

it('says which parts it skips without the suites, and claims no target', async () => {
  const { status, stdout } = await bench(writeProject({}), 'reasoning');
  const skipped = Array.from(stdout.matchAll(/^Skipped (\S+):/gm), ([, part]) => part);
  expect([status, skipped]).toEqual([0, ['requiem', 'brick-load', 'brick-speed', 'live-change']]);
  expect(stdout).not.toContain('target');
});

it.each([[['reasonnig']], [['memory', '--rows', '1500']], [['--query', 'room']], [['--fast']]])(
  'refuses the arguments %j',
  async (args) => {
    expect(await bench(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage: ') });
  },
);

it('selects only the head of a Datalog rule, for each ontology above it', async () => {
  const ontology = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
    <owl:Class rdf:about="urn:x#Heat-Pump"/> <owl:ObjectProperty rdf:about="urn:x#feeds"/> </rdf:RDF>`;
  const folder = writeProject({
    'queries.txt': '// X/Y\n//Q(?0) <- feeds(?0,?1), Heat-Pump(?1)\n',
    'X.owl': ontology,
    'Y.owl': ontology,
    'ontop-sparql/LICENSE': '',
  });
  const groups = [];
  for await (const { name, queries } of readGroups(folder)) groups.push({ name, queries });
  const queries = [{ name: 'Q1', head: 'SELECT ?0', pattern: '?0 <urn:x#feeds> ?1 . ?1 a <urn:x#Heat-Pump>' }];
  expect(groups).toEqual([
    { name: 'X', queries },
    { name: 'Y', queries },
  ]);
});

it('skips the peers that are not installed, and says how to install them', async () => {
  const empty = writeProject({});
  const { status, stdout } = await bench(
    'peers',
    '--peer',
    'flink',
    '--peer',
    'rsp-js',
    '--flink',
    empty,
    '--rsp-js',
    empty,
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Skipped flink: .*micromamba create.*\nSkipped rsp-js: .*npm install/m);
  expect(stdout).not.toContain('target');
});
