// The sensor workload's project and rows, and how Ontide is run on them.

import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { measure } from './measure.js';

export const SENSORS = 1000;
export const WORKLOAD = join(import.meta.dirname, 'workload');
export const COMMAND = join(import.meta.dirname, '../dist/bin/ontide.js');

export const workloadFile = (name) => readFileSync(join(WORKLOAD, name), 'utf8');

/** The project's settings, and its files but for the queries, to make a variant of. */
export function workloadParts() {
  const files = ['sensors.csv', 'mapping.ttl', 'ontology.ttl'].map((name) => [name, workloadFile(name)]);
  return { settings: parse(workloadFile('ontide.yaml')), files: Object.fromEntries(files) };
}

/** The path of a file in `folder` with that many rows. */
export function readings(folder, rows) {
  const file = join(folder, `readings-${rows}.csv`);
  if (!existsSync(file)) execFileSync(process.execPath, [join(WORKLOAD, 'generate.mjs'), `${rows / SENSORS}`, file]);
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
