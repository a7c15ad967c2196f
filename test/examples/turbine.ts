// Runs queries on the turbine example.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { replay } from '../../src/index.js';
import { ROOT } from '../support/command.js';
import { writeProject } from '../support/project.js';

export const TURBINE = join(ROOT, 'examples/turbine');

/** Lines like `10:15:00 south t2`, and any warnings. */
export async function answersOf(query, project = TURBINE) {
  const lines = [];
  const onWarning = ({ message }) => lines.push(message);
  for await (const { time, bindings } of replay(project, { queries: [query], onWarning })) {
    const cellsOf = (binding) => Object.values(binding).map(({ value }) => value.replace(/^.*\//, ''));
    lines.push(...bindings.map((binding) => [time.slice(11, 19), ...cellsOf(binding)].join(' ')));
  }
  return lines;
}

/** A copy of the project with one query in place of its own. */
export function withQuery(file, text) {
  const read = (name) => readFileSync(join(TURBINE, name), 'utf8');
  const settings = {
    ...parse(read('ontide.yaml')),
    ontologies: [join(ROOT, 'ontologies/turbine.ttl')],
    queries: [file],
  };
  const names = ['readings.csv', 'last-year.csv', 'events.csv', 'sensors.csv', 'mapping.ttl'];
  const files = Object.fromEntries(names.map((name) => [name, read(name)]));
  return writeProject({ ...files, [file]: text, 'ontide.yaml': JSON.stringify(settings) });
}
