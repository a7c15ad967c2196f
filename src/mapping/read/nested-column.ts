// RML over a stream or table of the project. An event is one row, and a path into it is the column of that dotted name.

import type { Source } from '../../plan/catalog.js';
import { readableColumns } from '../../plan/catalog.js';
import { OntideError } from '../../values/errors.js';
import type { JsonPath } from './json-path.js';
import { keysOf, parseJsonPath } from './json-path.js';
import type { LogicalSource, Reference } from './triples-map.js';

/** The members of a file's outer array are its rows already. */
function withinRow(iterator: Reference | undefined): JsonPath {
  const path = iterator ? parseJsonPath(iterator) : [];
  const [first] = path;
  return path.length > 0 && !first.deep && first.selectors.every(({ kind }) => kind === 'all') ? path.slice(1) : path;
}

function refuse(what: string, { name, location }: Reference, source: Source): never {
  const message = `${what} ${name} is not supported on the ${source.kind} ${source.name}: it does not just go down by name`;
  const hint =
    source.kind === 'stream'
      ? 'An event is one row, so its arrays cannot be read. Send each member as an event of its own, or give each value a key.'
      : 'Name its JSON file in place of the table.';
  throw new OntideError('unsupported', message, location, hint);
}

/** Whether the source's own columns are enough, so that its file need not be read as a document. */
export function readsColumnsOnly({ iterator, format }: LogicalSource, references: readonly Reference[]): boolean {
  if (format === 'csv') return true;
  const paths = references.filter(({ name }) => /^\$|\[|\*/.test(name)).map(parseJsonPath);
  return [withinRow(iterator), ...paths].every((path) => keysOf(path) !== undefined);
}

/** The keys that lead from a row to the object that the iterator gives. */
export function rowPrefix({ iterator }: LogicalSource, source: Source): string[] {
  if (!iterator) return [];
  return keysOf(withinRow(iterator)) ?? refuse('the iterator', iterator, source);
}

export function columnName(
  table: LogicalSource,
  source: Source,
  prefix: readonly string[],
  reference: Reference,
): string {
  const asWritten = [...prefix, reference.name].join('.');
  if (table.format === 'csv' || readableColumns(source).some(({ name }) => name === asWritten)) return asWritten;
  const keys = keysOf(parseJsonPath(reference)) ?? refuse('the reference', reference, source);
  return [...prefix, ...keys].join('.');
}
