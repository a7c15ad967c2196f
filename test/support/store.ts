// Folders, rows and reads for the store's tests.

import { join } from 'node:path';
import type { Source } from '../../src/plan/catalog.js';
import type { RowRange, Store, Write } from '../../src/store/store.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';
import type { Value, ValueType } from '../../src/values/value.js';
import { writeProject } from './project.js';

/** A time, then a value for each column. */
export type Row = readonly [number, ...Value[]];

export const newFolder = (): string => join(writeProject({}), 'data');

export function streamOf(name: string, columns: Record<string, ValueType>, more: Partial<Source> = {}): Source {
  return { kind: 'stream', name, columns: Object.entries(columns).map(([name, type]) => ({ name, type })), ...more };
}

export function rowsWrite(stream: string, rows: readonly Row[], isLate = false): Write {
  const { size, vectors } = batchOf(rows, rows[0]?.length ?? 1);
  const [times, ...rest] = vectors.map((vector) =>
    vector.every((value) => typeof value === 'number') ? Float64Array.from(vector as number[]) : vector,
  );
  return { kind: 'rows', stream, isLate, rows: { size, times: times as Float64Array, vectors: rest } };
}

export async function readRows(store: Store, stream: string, range: Partial<RowRange> = {}): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const batch of store.rows(stream, { from: -Infinity, to: Infinity, ...range })) {
    rowsOf(batch).forEach((row, place) => rows.push([batch.times[place], ...row]));
  }
  return rows;
}
