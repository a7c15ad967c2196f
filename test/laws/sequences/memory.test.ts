// Law 3 for sequence patterns with no window. Every row has a fresh IRI of over 300 characters.

import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startProgram } from '../../support/command.js';
import { PREFIXES, writeProject } from '../../support/project.js';

const ROWS = 20_000;
/** Compiled code and other costs that do not go on growing come to less than this. */
const NOISE_PER_ROW = 30;

it('a sequence pattern keeps nothing of the events beyond its bound', async () => {
  const reading = (name: string): string => `{ ?${name} :by ?sensor }`;
  const project = writeProject({
    'ontide.yaml': 'streams: { s: { format: trig } }\nqueries: [q.rq]',
    'q.rq': `${PREFIXES} SELECT (COUNT(?a) AS ?n) {
      ${reading('a')} NEXT ${reading('b')} WITHIN PT2S NOT FOLLOWED BY { ?a :by [] } WITHIN PT1S }`,
  });
  const probe = [join(import.meta.dirname, '../memory-probe.js'), project, 'graphs', String(ROWS)];
  const flags = ['--expose-gc', '--max-old-space-size=64'];
  const { status, stdout, stderr } = await startProgram(process.execPath, [...flags, ...probe]).ended;
  expect(status, stderr).toBe(0);
  const { answers, bytesPerRow } = JSON.parse(stdout) as { answers: number; bytesPerRow: number };
  expect(answers).toBeGreaterThan(0);
  expect(bytesPerRow).toBeLessThan(NOISE_PER_ROW);
});
