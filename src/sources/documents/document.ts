// Turns a file that an RML mapping names into tables, with just the values that the mapping refers to.

import type { Document } from '../../mapping/read/logical-table.js';
import type { LogicalSource, Reference } from '../../mapping/read/triples-map.js';
import type { Source } from '../../plan/catalog.js';
import type { Batch } from '../../values/batch.js';
import { batchOf } from '../../values/batch.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { toTerm } from '../../values/lexical.js';
import type { Column, Value, ValueType } from '../../values/value.js';
import { encodingWarnings } from '../transcoder.js';
import { csvItems } from './csv-items.js';
import type { Cell, Items } from './items.js';
import { jsonItems } from './json-items.js';

export interface DocumentTables {
  readonly document: Document;
  readonly tables: ReadonlyMap<Source, Batch>;
  readonly warnings: readonly Diagnostic[];
}

/** The columns of references are named in braces, so none can clash with this. */
const ITEM: Column = { name: 'item', type: 'integer' };

function itemsOf(
  file: SourceText,
  source: LogicalSource,
  references: readonly Reference[],
  warnings: Diagnostic[],
): Items {
  const extension = /\.(\w+)$/.exec(file.name)?.[1].toLowerCase() ?? '';
  const byLine = ['ndjson', 'jsonl'].includes(extension);
  const named = ['csv', 'tsv'].includes(extension) ? 'csv' : byLine || extension === 'json' ? 'json' : undefined;
  const format = source.format ?? named;
  if (format === 'json') return jsonItems(file, byLine, source, warnings);
  const referred = [...new Set(references.map(({ name }) => name))];
  if (format === 'csv') return csvItems(file, extension === 'tsv' ? 'tsv' : 'csv', source, referred, warnings);
  const hint = 'Give the logical source an rml:referenceFormulation: CSV or JSONPath.';
  throw new OntideError('invalid', `the name of ${file.name} does not tell its format`, source.location, hint);
}

/** Values of several types are held as terms, so that each keeps its own. */
function typeOf(cells: readonly Cell[]): ValueType {
  const type = cells.at(0)?.type ?? 'string';
  return cells.every((cell) => cell.type === type) ? type : 'term';
}

/** Every table's name begins with `name`. */
export function readDocument(
  name: string,
  file: SourceText,
  source: LogicalSource,
  references: readonly Reference[],
): DocumentTables {
  const warnings = encodingWarnings([file]);
  const { size, valuesOf } = itemsOf(file, source, references, warnings);
  const tables = new Map<Source, Batch>();
  const places = new Map<string, string | Source>();
  const columns = [ITEM];
  const vectors: Value[][] = [Array.from({ length: size }, (_, item) => item)];
  for (const reference of references) {
    if (places.has(reference.name)) continue;
    const values = valuesOf(reference);
    const column = { name: `{${reference.name}}`, type: typeOf(values.flat()) };
    const held = ({ type, value }: Cell): Value => (column.type === 'term' ? toTerm(type, value) : value);
    if (values.every(({ length }) => length <= 1)) {
      columns.push(column);
      vectors.push(values.map((cells) => (cells.length > 0 ? held(cells[0]) : null)));
      places.set(reference.name, column.name);
    } else {
      const key = [ITEM.name, column.name];
      const list: Source = { kind: 'table', name: `${name} ${column.name}`, columns: [ITEM, column], key };
      const rows = values.flatMap((cells, item) => Array.from(new Set(cells.map(held)), (value) => [item, value]));
      tables.set(list, batchOf(rows, list.columns.length));
      places.set(reference.name, list);
    }
  }
  const items: Source = { kind: 'table', name, columns, key: [ITEM.name] };
  tables.set(items, { size, vectors });
  return { document: { kind: 'document', items, references: places }, tables, warnings };
}
