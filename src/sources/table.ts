// Loads a table whole, and enforces its key.

import { keyTable } from '../engine/state/key-table.js';
import type { Source } from '../plan/catalog.js';
import type { Residence } from '../plan/database.js';
import { concat, gather } from '../values/batch.js';
import type { Batch } from '../values/batch.js';
import { lexical } from '../values/lexical.js';
import type { Chunk, RejectedRow } from './chunk.js';
import { isUnit, UnitLines } from './csv/units.js';
import { createDecoder } from './decode.js';
import { isParquet } from './definition.js';
import type { InputFile, RowShape } from './definition.js';
import { readInput } from './files/bytes.js';

export interface TableReport {
  readonly name: string;
  /** How many rows the table holds. */
  readonly size: number;
  readonly rejected: readonly RejectedRow[];
  readonly duplicates: readonly RejectedRow[];
  /** What was found out about how its files are written. */
  readonly notes?: readonly Pick<Chunk, 'file' | 'notes'>[];
  /** Where one of its rows was read from. */
  readonly placeOf: (row: number) => { file?: string; line: number };
}

/** One that is too large to load. Its key holds, and its bad rows are left out. */
export interface ResidentTable extends Pick<TableReport, 'size' | 'rejected' | 'duplicates' | 'notes'> {
  readonly residence: Residence;
}

const TOTALS = /^((grand )?totals?|sum|summe|gesamt):?$/i;

export function duplicateRow(
  { columns, key = [] }: Source,
  { vectors }: Batch,
  row: number,
  place: Pick<RejectedRow, 'file' | 'line'>,
): RejectedRow {
  const parts = key.map((part) => {
    const at = columns.findIndex(({ name }) => name === part);
    return `${part} = ${lexical(columns[at].type, vectors[at][row])}`;
  });
  return { ...place, message: `an earlier row has the same key (${parts.join(', ')})` };
}

export async function* decodeFiles(shape: RowShape, files: readonly InputFile[]): AsyncGenerator<Chunk> {
  if (isParquet(files)) {
    yield* (await import('./parquet/table.js')).readParquetTable(shape, files);
    return;
  }
  for (const file of files) {
    const decoder = createDecoder(shape, file);
    for await (const bytes of readInput(file)) yield decoder.push(bytes);
    yield decoder.end();
  }
}

export async function loadTable(
  shape: RowShape,
  files: readonly InputFile[],
  chunks: AsyncIterable<Chunk> = decodeFiles(shape, files),
): Promise<{ rows: Batch; report: TableReport }> {
  const { name, columns, key = [] } = shape.source;
  const places = key.map((part) => columns.findIndex((column) => column.name === part));
  const keys = key.length > 0 ? keyTable(key.length) : undefined;
  const batches: Batch[] = [];
  const rejected: RejectedRow[] = [];
  const duplicates: RejectedRow[] = [];
  const notes: Pick<Chunk, 'file' | 'notes'>[] = [];
  const lines: number[] = [];
  const starts: { row: number; file?: string }[] = [];
  for await (const chunk of chunks) {
    const { size, vectors } = chunk.rows;
    const keyVectors = places.map((place) => vectors[place]);
    const ids = keys?.intern(keyVectors, size);
    const kept: number[] = [];
    for (let row = 0; row < size; row++) {
      // Ids count the distinct keys, as `lines` and `kept` do.
      if (!ids || ids[row] === lines.length + kept.length) {
        kept.push(row);
      } else {
        duplicates.push(duplicateRow(shape.source, chunk.rows, row, { file: chunk.file, line: chunk.lines[row] }));
      }
    }
    starts.push({ row: lines.length, file: chunk.file });
    for (const row of kept) lines.push(chunk.lines[row]);
    if (kept.length > 0) batches.push(kept.length === size ? { size, vectors } : gather(chunk.rows, kept));
    for (const row of chunk.rejected) rejected.push(row);
    if (chunk.notes) notes.push({ file: chunk.file, notes: chunk.notes });
  }
  const rows = concat(batches, columns.length);
  const placeOf: TableReport['placeOf'] = (row) => ({
    file: starts.findLast((start) => start.row <= row)?.file,
    line: lines[row],
  });
  const first = rows.vectors.map((vector) => vector[rows.size - 1]).find((value) => value !== null);
  if (files.length > 0 && typeof first === 'string' && TOTALS.test(first)) {
    const { file, line } = placeOf(rows.size - 1);
    notes.push({ file, notes: [{ kind: 'totals', what: `"${first}" on line ${line} as a row like any other` }] });
  }
  const top = rows.size > 0 ? rows.vectors.map(([value]) => value ?? '') : [];
  if (
    files.length > 0 &&
    top.every((value) => typeof value === 'string') &&
    top.every(isUnit) &&
    new UnitLines().includes(top)
  ) {
    const { file, line } = placeOf(0);
    notes.push({ file, notes: [{ kind: 'units', what: `the units on line ${line} as a row like any other` }] });
  }
  return { rows, report: { name, size: rows.size, rejected, duplicates, notes, placeOf } };
}
