// Projects over a database, and their tables' rows as text.

import { onTestFinished } from 'vitest';
import type { Residence } from '../../src/plan/database.js';
import type { Source } from '../../src/plan/catalog.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Project, ProjectOptions } from '../../src/runtime/project/project.js';
import { rowsOf } from '../../src/values/batch.js';
import type { Batch } from '../../src/values/batch.js';
import { formatDiagnostic, OntideError } from '../../src/values/errors.js';
import { lexical } from '../../src/values/lexical.js';
import { writeProject } from '../support/project.js';

export const PATIENTLY = { timeout: 60_000, interval: 25 };

export async function open(yaml: string, options?: ProjectOptions): Promise<Project> {
  const project = await loadProject(writeProject({ 'ontide.yaml': yaml }), options);
  onTestFinished(project.close);
  return project;
}

export async function faultOf(yaml: string, options?: ProjectOptions): Promise<string> {
  const error: unknown = await open(yaml, options).catch((thrown: unknown) => thrown);
  if (!(error instanceof OntideError)) throw new Error('the project has no fault', { cause: error });
  return formatDiagnostic(error).replace(/^.*ontide\.yaml:/, '');
}

export function sourceOf(project: Project, name = 't'): Source {
  return project.catalog.sources.find((source) => source.name === name) as Source;
}

export function textsOf({ columns }: Source, batch: Batch): (string | null)[][] {
  return rowsOf(batch).map((row) => row.map((value, i) => (value === null ? null : lexical(columns[i].type, value))));
}

/** Wherever they are, in the order of their first column. */
export async function rowsIn(project: Project, name = 't'): Promise<(string | null)[][]> {
  const source = sourceOf(project, name);
  const batches = [];
  if (source.residence) {
    const { database, from, columns } = source.residence;
    const text = `SELECT ${source.columns.map((column) => columns.get(column.name)?.sql).join(', ')} FROM ${from} AS t`;
    for await (const batch of database.query({ text, parameters: [], columns: source.columns })) batches.push(batch);
  } else {
    batches.push(project.tables.get(name) as Batch);
  }
  return batches.flatMap((batch) => textsOf(source, batch)).sort(([a], [b]) => Number(a) - Number(b));
}

export async function residenceOf(url: string, table: string): Promise<Residence> {
  return sourceOf(await open(`tables: { t: { from: "${url}", table: ${table}, load: never } }`)).residence as Residence;
}

/** A column's type in the database and ours, then values as SQL writes them and as we do. */
export type TypeCase = readonly [native: string, type: string, ...values: (readonly [string, string | null])[]];

/** A table with a numbered row for each value of a type, and a null after them. */
export function tableFor(name: string, [native, , ...values]: TypeCase): string {
  const rows = [...values.map(([sql]) => sql), 'NULL'].map((sql, id) => `(${id}, ${sql})`);
  return `CREATE TABLE ${name} (id int PRIMARY KEY, v ${native}); INSERT INTO ${name} VALUES ${rows.join(', ')}`;
}

export function expectedOf([, , ...values]: TypeCase): (string | null)[][] {
  return [...values.map(([, text]) => text), null].map((text, id) => [String(id), text]);
}
