// A table in text files that is too large for the heap. Its rows are decoded as any others, and written to a temporary
// DuckDB file as a store holds a stream's, with a row's place in the files for its time.

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Database } from '../../plan/database.js';
import { failure } from '../../store/duckdb/faults.js';
import { DATABASE } from '../../store/duckdb/folder.js';
import type { Layout } from '../../store/duckdb/layout.js';
import { keyFields, residenceIn, tableOf } from '../../store/duckdb/layout.js';
import { RowPages } from '../../store/duckdb/row-pages.js';
import { ScratchFolder } from '../../store/duckdb/scratch.js';
import { StoreFile } from '../../store/duckdb/store-file.js';
import type { Write } from '../../store/store.js';
import type { Chunk, RejectedRow } from '../chunk.js';
import type { InputFile, RowShape } from '../definition.js';
import { hasAscendingKeys } from '../lookups/ascending-keys.js';
import type { ResidentTable } from '../table.js';
import { decodeFiles, duplicateRow } from '../table.js';

const LINES_PER_FILE = 2 ** 36;
const ROWS_AT_ONCE = 250_000;

async function importRows(
  store: StoreFile,
  shape: RowShape,
  files: readonly InputFile[],
): Promise<{ count: number } & Pick<ResidentTable, 'rejected' | 'notes'>> {
  const notes: Pick<Chunk, 'file' | 'notes'>[] = [];
  const rejected: RejectedRow[] = [];
  let writes: Write[] = [];
  let [count, written] = [0, 0];
  const flush = async (): Promise<void> => {
    await store.transact((transaction) => transaction.write(writes));
    if (store.isUpkeepDue) await store.upkeep();
    [writes, written] = [[], count];
  };
  for (const [index, file] of files.entries()) {
    for await (const chunk of decodeFiles(shape, [file])) {
      const times = chunk.lines.map((line) => index * LINES_PER_FILE + line);
      writes.push({ kind: 'rows', stream: shape.source.name, rows: { ...chunk.rows, times }, isLate: false });
      for (const row of chunk.rejected) rejected.push(row);
      if (chunk.notes) notes.push({ file: chunk.file, notes: chunk.notes });
      if ((count += chunk.rows.size) - written >= ROWS_AT_ONCE) await flush();
    }
  }
  await flush();
  return { count, rejected, notes };
}

/** They pass through the table for late rows, to be read from there. */
async function removeDuplicates(
  { instance, state }: StoreFile,
  layout: Layout,
  { source }: RowShape,
  files: readonly InputFile[],
): Promise<RejectedRow[]> {
  const [table, aside, key] = [tableOf(layout, false), tableOf(layout, true), keyFields(layout)];
  const same = key.map((field) => `${table}.${field} IS NOT DISTINCT FROM firsts.${field}`).join(' AND ');
  const firsts = `SELECT ${key.join(', ')}, min(arrival) AS first FROM ${table} GROUP BY ALL HAVING count(*) > 1`;
  const duplicates: RejectedRow[] = [];
  await instance.use(async (session) => {
    await session.run(
      `INSERT INTO ${aside} SELECT ${table}.* FROM ${table} JOIN (${firsts}) firsts ON ${same} AND arrival > first`,
    );
    const pages = new RowPages(layout, { from: 0, to: Infinity, isLate: true }, state.arrival);
    while (!pages.isDone) {
      const rows = await pages.next(session);
      for (let row = 0; row < rows.size; row++) {
        const place = rows.times[row];
        const file = files[Math.floor(place / LINES_PER_FILE)].name;
        duplicates.push(duplicateRow(source, rows, row, { file, line: place % LINES_PER_FILE }));
      }
    }
    await session.run(`DELETE FROM ${table} WHERE arrival IN (SELECT arrival FROM ${aside}); DELETE FROM ${aside}`);
  });
  return duplicates;
}

export async function importLargeTable(shape: RowShape, files: readonly InputFile[]): Promise<ResidentTable> {
  const { source } = shape;
  const scratch = new ScratchFolder();
  let opened: StoreFile | undefined;
  const close = async (): Promise<void> => {
    await opened?.close();
    opened = undefined;
    scratch.remove();
  };
  try {
    const store = (opened = await StoreFile.open(scratch.path, true));
    await store.transact((transaction) => transaction.declare(source));
    const { count, rejected, notes } = await importRows(store, shape, files);
    const [layout] = store.state.streams.values();
    const database: Database = {
      close,
      async *query(statement, signal) {
        try {
          yield* store.instance.query(statement, signal);
        } catch (error) {
          throw signal?.aborted ? error : failure(`read table ${source.name}`, error);
        }
      },
    };
    const mayRepeat = source.key && !(await hasAscendingKeys(database, tableOf(layout, false), source));
    const duplicates = mayRepeat ? await removeDuplicates(store, layout, shape, files) : [];
    await store.upkeep();
    // Where an open file can be removed, not even a process that is killed leaves it behind.
    await rm(join(scratch.path, DATABASE)).catch(() => undefined);
    const residence = { database, dialect: 'duckdb', ...residenceIn(layout, 'table') } as const;
    return { residence, size: count - duplicates.length, rejected, duplicates, notes };
  } catch (error) {
    await close();
    throw failure(`keep table ${source.name} in ${scratch.path}`, error);
  }
}
