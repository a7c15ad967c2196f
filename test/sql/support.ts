// A small project, and its SQL run through the real optimiser and engine.

import { evaluate } from '../../src/engine/dataflow.js';
import type { Catalog, Source } from '../../src/plan/catalog.js';
import { columnsOf } from '../../src/plan/columns.js';
import { optimise } from '../../src/plan/optimise.js';
import type { SqlTable } from '../../src/sql/index.js';
import { lowerSql } from '../../src/sql/index.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import { locate, OntideError } from '../../src/values/errors.js';
import { lexical } from '../../src/values/lexical.js';
import { DEFAULT_TICK } from '../../src/values/time.js';
import type { Value, ValueType } from '../../src/values/value.js';

export interface Data {
  readonly source: Source;
  readonly rows: readonly (readonly Value[])[];
}

export function table(
  name: string,
  types: Record<string, ValueType>,
  rows: Data['rows'],
  more?: Partial<Source>,
): Data {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }));
  return { source: { kind: 'table', name, columns, ...more }, rows };
}

const PROJECT = [
  table(
    'Emp',
    { id: 'integer', Name: 'string', dept: 'integer', pay: 'decimal' },
    [
      [1, 'Ann', 10, 10.5],
      [2, 'Bob', 10, 20],
      [3, 'Cy', 20, null],
      [4, null, null, 5],
    ],
    { key: ['id'] },
  ),
  table(
    'depts',
    { dept: 'integer', title: 'string' },
    [
      [10, 'Sales'],
      [20, 'Lab'],
      [30, 'Yard'],
    ],
    { key: ['dept'] },
  ),
  table('readings', { sensor: 'integer', value: 'double' }, [], { kind: 'stream', key: ['sensor', '_time'] }),
  table('alarms', { sensor: 'integer' }, [], { kind: 'stream' }),
];

export function lower(text: string, project = PROJECT): SqlTable[] {
  const catalog: Catalog = { tick: DEFAULT_TICK, sources: project.map(({ source }) => source) };
  return lowerSql(text, catalog, (offset) => locate({ name: 'query', text }, offset));
}

export interface Cell {
  readonly type: ValueType;
  readonly value: Value;
}

export function cellsOf(text: string, project = PROJECT): Cell[][] {
  const tables = new Map(project.map(({ source, rows }) => [source.name, batchOf(rows, source.columns.length)]));
  return lower(text, project).flatMap(({ plan, columns }) => {
    const names = columnsOf(plan).map(({ name }) => name);
    return rowsOf(evaluate(optimise(plan), tables, DEFAULT_TICK)).map((row) =>
      columns.map(({ column }) => ({ type: column.type, value: row[names.indexOf(column.name)] })),
    );
  });
}

/** Each row as its values with commas between them, sorted. */
export function run(text: string, project = PROJECT): string[] {
  const spell = ({ type, value }: Cell): string => (value === null ? 'null' : lexical(type, value));
  return cellsOf(text, project)
    .map((row) => row.map(spell).join())
    .sort();
}

/** The error for a text in which `§` marks where it must point, as `code: message | hint`. */
export function faultOf(marked: string): string {
  try {
    lower(marked.replace('§', ''));
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    const isPlaced = !marked.includes('§') || error.location?.column === marked.indexOf('§') + 1;
    return isPlaced ? `${error.code}: ${error.message} | ${error.hint}` : `misplaced at ${error.location?.column}`;
  }
  return 'no error';
}
