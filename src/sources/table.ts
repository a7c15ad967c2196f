// Loads a table whole, and enforces its key.

import { concat, gather } from '../values/batch.js';
import type { Batch, Vector } from '../values/batch.js';
import { lexical } from '../values/lexical.js';
import type { Value } from '../values/value.js';
import type { Chunk, RejectedRow } from './chunk.js';
import { createDecoder } from './decode.js';
import type { InputFile, RowShape } from './definition.js';
import { readInput } from './files/bytes.js';

export interface TableReport {
  readonly name: string;
  /** How many rows the table holds. */
  readonly size: number;
  readonly rejected: readonly RejectedRow[];
  readonly duplicates: readonly RejectedRow[];
  /** Where one of its rows was read from. */
  readonly placeOf: (row: number) => { file?: string; line: number };
}

type KeyTree = Map<Value, KeyTree | null>;

/** False if the key was there already. */
function addKey(keys: KeyTree, vectors: readonly Vector[], row: number): boolean {
  let level = keys;
  for (let i = 0; i < vectors.length - 1; i++) {
    const next: KeyTree = level.get(vectors[i][row]) ?? new Map<Value, null>();
    level.set(vectors[i][row], next);
    level = next;
  }
  const { size } = level;
  return level.set(vectors[vectors.length - 1][row], null).size > size;
}

async function* decodeFiles(shape: RowShape, files: readonly InputFile[]): AsyncGenerator<Chunk> {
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
  const keys: KeyTree = new Map();
  const batches: Batch[] = [];
  const rejected: RejectedRow[] = [];
  const duplicates: RejectedRow[] = [];
  const lines: number[] = [];
  const starts: { row: number; file?: string }[] = [];
  for await (const chunk of chunks) {
    const { size, vectors } = chunk.rows;
    const keyVectors = places.map((place) => vectors[place]);
    const kept: number[] = [];
    for (let row = 0; row < size; row++) {
      if (key.length === 0 || addKey(keys, keyVectors, row)) {
        kept.push(row);
      } else {
        const parts = places.map((place, i) => `${key[i]} = ${lexical(columns[place].type, vectors[place][row])}`);
        const message = `an earlier row has the same key (${parts.join(', ')})`;
        duplicates.push({ file: chunk.file, line: chunk.lines[row], message });
      }
    }
    starts.push({ row: lines.length, file: chunk.file });
    for (const row of kept) lines.push(chunk.lines[row]);
    if (kept.length > 0) batches.push(kept.length === size ? { size, vectors } : gather(chunk.rows, kept));
    for (const row of chunk.rejected) rejected.push(row);
  }
  const rows = concat(batches, columns.length);
  const placeOf: TableReport['placeOf'] = (row) => ({
    file: starts.findLast((start) => start.row <= row)?.file,
    line: lines[row],
  });
  return { rows, report: { name, size: rows.size, rejected, duplicates, placeOf } };
}
