// The toll history as Parquet files, in order of vehicle. At full size it is a tenth as large as its CSV.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import duckdb from '@duckdb/node-bindings';
import { history } from './history.js';
import { HISTORY_WIDTH } from './rows.js';
import { vehicleCount } from './shape.js';

const ROWS_A_CHUNK = 2048;
const ROWS_A_FILE = 10_000_000;
const TABLE = 'CREATE OR REPLACE TABLE part (vid INTEGER, day INTEGER, xway INTEGER, tolls INTEGER)';

/** Appends batches until there are enough for a file, and gives the number of rows. */
function fillTable(connection, batches) {
  const appender = duckdb.appender_create(connection, null, 'part');
  const types = Array.from({ length: HISTORY_WIDTH }, (_, column) => duckdb.appender_column_type(appender, column));
  const chunk = duckdb.create_data_chunk(types);
  const cells = new Int32Array(ROWS_A_CHUNK);
  let count = 0;
  for (let next; count < ROWS_A_FILE && !(next = batches.next()).done;) {
    const rows = next.value;
    for (let from = 0; from < rows.length; from += HISTORY_WIDTH * ROWS_A_CHUNK) {
      const size = Math.min(ROWS_A_CHUNK, (rows.length - from) / HISTORY_WIDTH);
      duckdb.data_chunk_set_size(chunk, size);
      for (let column = 0; column < HISTORY_WIDTH; column++) {
        for (let row = 0; row < size; row++) cells[row] = rows[from + HISTORY_WIDTH * row + column];
        const vector = duckdb.data_chunk_get_vector(chunk, column);
        duckdb.copy_data_to_vector(vector, 0, cells.buffer, 0, size * cells.BYTES_PER_ELEMENT);
      }
      duckdb.append_data_chunk(appender, chunk);
      count += size;
    }
  }
  duckdb.appender_close_sync(appender);
  return count;
}

async function writeFiles(folder, batches) {
  const database = await duckdb.open(':memory:');
  const connection = await duckdb.connect(database);
  try {
    for (let file = 0, total = 0; ; file++) {
      await duckdb.query(connection, TABLE);
      const count = fillTable(connection, batches);
      if (count === 0) return total;
      total += count;
      const path = join(folder, `${String(file).padStart(4, '0')}.parquet`);
      await duckdb.query(connection, `COPY part TO '${path.replaceAll("'", "''")}'`);
    }
  } finally {
    duckdb.disconnect_sync(connection);
    duckdb.close_sync(database);
  }
}

/** Writes the files under `parent`, unless they are there from an earlier run. Gives their pattern and their rows. */
export async function historyFiles(parent, shape) {
  const folder = resolve(parent, `toll-history-${shape.expressways}-${vehicleCount(shape)}-${shape.seed}`);
  // It is written last, so a folder that has it is whole.
  const countFile = join(folder, 'rows.txt');
  if (!existsSync(countFile)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(countFile, String(await writeFiles(folder, history(shape))));
  }
  return { pattern: join(folder, '*.parquet'), rows: Number(readFileSync(countFile, 'utf8')) };
}
