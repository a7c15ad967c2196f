// The sensor workload's project and rows, and how Ontide is run on them.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { measure } from './measure.js';

export const QUERIES = ['filter', 'average', 'rooms'];
export const SENSORS = 1000;
/** The time of the first row, in seconds. */
export const START = 1_700_000_400;
export const WORKLOAD = join(import.meta.dirname, 'workload');
export const COMMAND = join(import.meta.dirname, '../dist/bin/ontide.js');

export const workloadFile = (name) => readFileSync(join(WORKLOAD, name), 'utf8');

/** The project's settings, and its files but for the queries, to make a variant of. */
export function workloadParts() {
  const files = ['sensors.csv', 'mapping.ttl', 'ontology.ttl'].map((name) => [name, workloadFile(name)]);
  return { settings: parse(workloadFile('ontide.yaml')), files: Object.fromEntries(files) };
}

/** The cells of a CSV text that has no quotes, less its header. */
export function csvRows(text) {
  const [, ...lines] = text.trimEnd().split('\n');
  return lines.map((line) => line.split(','));
}

/** The path of a file in `folder` with that many rows. `form` is `numbers` or `text`. */
export function readings(folder, rows, { sensors = SENSORS, form = 'numbers' } = {}) {
  const file = join(folder, `readings-${rows}-${sensors}-${form}.csv`);
  const args = [join(WORKLOAD, 'generate.mjs'), `${rows / sensors}`, file, `${sensors}`, form];
  if (!existsSync(file)) execFileSync(process.execPath, args);
  return file;
}

export function runOntide(project, query, input, output) {
  const options = ['--source', `readings=${input}`, '--query', query, '--format', 'csv'];
  return measure([COMMAND, 'run', project, ...options], output);
}

/** Writes a project file and other files, by name, to a new folder in `parent`. Gives its path. */
export function writeProject(parent, settings, files) {
  const folder = mkdtempSync(join(parent, 'project-'));
  for (const [name, text] of Object.entries({ ...files, 'ontide.yaml': JSON.stringify(settings) })) {
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
