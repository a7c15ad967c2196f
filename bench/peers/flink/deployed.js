// The job that `ontide deploy --dry-run` prints for a query of the workload, and its answers.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Answers } from '../../compare.js';
import { COMMAND, workloadFile, workloadParts, writeProject } from '../../workload.js';

const SETTING = /^SET '(.*)' = '(.*)';$/gm;
const ROW = /^(\d+),"?<([^",]*)"?,"?([^",\n]*)/gm;
const MICROS_IN_MILLI = 1000;

/** Paragraphs part the statements, and the workload has no text with a line break. */
export function parseScript(text) {
  const paragraphs = text
    .replace(/^--.*\n/gm, '')
    .replace(SETTING, '')
    .split(/;\n(?:\n|$)/);
  return {
    settings: Object.fromEntries(Array.from(text.matchAll(SETTING), ([, key, value]) => [key, value])),
    statements: paragraphs.map((each) => each.trim()).filter(Boolean),
  };
}

/** Gives the `script`, and the folder `output` that it writes to. */
export function deployedJob(scratch, query, input, parallelism) {
  const { settings, files } = workloadParts();
  settings.streams.readings.from = input;
  const project = writeProject(scratch, settings, { ...files, [`${query}.rq`]: workloadFile(`${query}.rq`) });
  const text = execFileSync(
    process.execPath,
    [COMMAND, 'deploy', project, '--dry-run', '--parallelism', `${parallelism}`],
    { encoding: 'utf8', stdio: 'pipe' },
  );
  return { script: parseScript(text), output: /'file:\/\/(.*)\/rows'/.exec(text)[1] };
}

/** As a reader takes them: only those of instants whose mark is there and has their number. */
export function deployedAnswers(output) {
  const texts = (kind) =>
    readdirSync(join(output, kind)).map((name) => readFileSync(join(output, kind, name), 'latin1'));
  const marks = texts('marks').flatMap((text) => text.split('\n').map((line) => line.split(',', 2)));
  const sizes = new Map(marks.map(([instant, size]) => [instant, Number(size)]));
  const rows = new Map();
  for (const text of texts('rows')) {
    for (const [, instant, ...cells] of text.matchAll(ROW)) {
      if (!rows.has(instant)) rows.set(instant, []);
      rows.get(instant).push(cells);
    }
  }
  const answers = new Answers();
  for (const [instant, own] of rows) {
    if (own.length !== sizes.get(instant)) continue;
    for (const [iri, value] of own) answers.add(instant / MICROS_IN_MILLI, iri, Number(value));
  }
  return answers;
}
