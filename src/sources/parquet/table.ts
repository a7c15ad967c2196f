// A table in Parquet files. A small one is loaded, and a large one stays where it is.

import type { Chunk, RejectedRow } from '../chunk.js';
import type { InputFile, RowShape } from '../definition.js';
import { hasAscendingKeys } from '../lookups/ascending-keys.js';
import type { ResidentTable } from '../table.js';
import { duplicateRow } from '../table.js';
import { ParquetFiles } from './files.js';
import { ParquetRelation } from './relation.js';

const MOST_LOADED_ROWS = 100_000;

export async function* readParquetTable(shape: RowShape, files: readonly InputFile[]): AsyncGenerator<Chunk> {
  const relation = new ParquetRelation(await ParquetFiles.open(files), shape);
  try {
    yield* relation.rejected();
    for await (const batch of relation.select(`FROM ${relation.good()}`)) yield* relation.chunksOf(batch);
  } finally {
    await relation.files.close();
  }
}

/** Those that repeat the key of an earlier row. */
async function duplicatesIn(relation: ParquetRelation): Promise<RejectedRow[]> {
  const { key, files, shape } = relation;
  const good = relation.good();
  if (!key || (await hasAscendingKeys(files, good, shape.source))) return [];
  const repeated = `SELECT ${key} FROM ${good} GROUP BY ALL HAVING count(*) > 1`;
  const text = `SELECT a.* FROM ${good} a SEMI JOIN (${repeated}) b USING (${key})
    QUALIFY row_number() OVER (PARTITION BY ${key} ORDER BY file, line) > 1 ORDER BY file, line`;
  const duplicates: RejectedRow[] = [];
  if ((await files.rows(`SELECT 1 FROM (${repeated}) LIMIT 1`, 'integer')).length === 0) return duplicates;
  for await (const batch of relation.select(text)) {
    for (const { rows, file, lines } of relation.chunksOf(batch)) {
      for (let row = 0; row < rows.size; row++)
        duplicates.push(duplicateRow(shape.source, rows, row, { file, line: lines[row] }));
    }
  }
  return duplicates;
}

/** `good` without the rows that repeat a key. Unlike a test of row numbers, this lets DuckDB filter the files first. */
function firstOfEachKey(relation: ParquetRelation, duplicates: readonly RejectedRow[]): string {
  const places = new Map(relation.files.files.map(({ name }, place) => [name, place]));
  const numbers = duplicates.map(({ file = '', line }) => BigInt(places.get(file) ?? 0) * 2n ** 40n + BigInt(line));
  const listed = `SELECT unnest(CAST('[${numbers.join(',')}]' AS BIGINT[]))`;
  return `(FROM ${relation.good()} WHERE CAST(file AS BIGINT) * ${2 ** 40} + line NOT IN (${listed}))`;
}

/** Undefined for a table that is small enough to load. */
export async function openLargeParquetTable(
  shape: RowShape,
  inputs: readonly InputFile[],
): Promise<ResidentTable | undefined> {
  const files = await ParquetFiles.open(inputs);
  let table: ResidentTable | undefined;
  try {
    const count = Number((await files.rows(`SELECT count(*) FROM ${files.from}`, 'integer'))[0][0]);
    if (count <= MOST_LOADED_ROWS) return undefined;
    const relation = new ParquetRelation(files, shape);
    const rejected: RejectedRow[] = [];
    for await (const chunk of relation.rejected()) for (const row of chunk.rejected) rejected.push(row);
    const duplicates = await duplicatesIn(relation);
    const residence = relation.residence(
      duplicates.length > 0 ? firstOfEachKey(relation, duplicates) : relation.good(),
    );
    return (table = { residence, size: count - rejected.length - duplicates.length, rejected, duplicates });
  } finally {
    if (!table) await files.close();
  }
}
