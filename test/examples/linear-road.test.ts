// The Linear Road example on its own sample. test/bench runs it on generated traffic.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, runOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

const EXAMPLE = join(ROOT, 'examples/linear-road');
const OUTPUTS = ['tolls', 'accidents', 'balances', 'expenditures'].flatMap((query) => ['--query', query]);

it("gives the validator's answers, with no warning", async () => {
  const { stdout, stderr } = await runOntide(['run', EXAMPLE, ...OUTPUTS]);
  const files = ['events.csv', 'toll-history.csv'].map((name) => join(EXAMPLE, name));
  const validate = [join(ROOT, 'bench/linear-road/validate.js'), ...files, '-'];
  const verdict = await startProgram(process.execPath, validate, { input: stdout }).ended;
  expect([verdict.status, stderr.includes('warning')], verdict.stdout).toEqual([0, false]);
  expect(stdout).toMatch(/"balance":\{[^}]*"value":"[1-9]/);
});

it('quotes no toll and finds no accident without the ontology', async () => {
  const copy = writeProject({});
  for (const folder of ['examples/linear-road', 'queries/linear-road', 'ontologies']) {
    cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
  }
  writeFileSync(join(copy, 'ontologies/linear-road.ttl'), '');
  const outcome = await runOntide(['run', join(copy, 'examples/linear-road'), ...OUTPUTS.slice(0, 4)]);
  expect(outcome).toMatchObject({ status: 0, stdout: '' });
});
