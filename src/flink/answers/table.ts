// A job's table in PostgreSQL or MySQL.
//
// Flink's JDBC sink writes again what it wrote since the last checkpoint, so each record has a key: its instant, and an
// `id` that is `mark` or a digest of a row's cells. A row's `size` is how many copies of it there are, which may still
// grow. So an instant that is not whole is read afresh each time.

import type { Cells, Driver } from '../../sources/databases/driver.js';
import { Pool } from '../../sources/databases/pool.js';
import type { Complete, Mark, Origin, Wanted } from './assembler.js';
import { Assembler, faultAt, markOf, rowOf, wholeNumber } from './assembler.js';
import type { JdbcSink } from './sink.js';
import { cellColumn, isPostgres, MARK_ID, tableName } from './sink.js';
import type { Following } from './vigil.js';
import { Vigil } from './vigil.js';

const MOST_MARKS = 1024;
/** About the bytes of a cell in memory. */
const CELL_BYTES = 128;

async function driverOf(sink: JdbcSink): Promise<Driver> {
  if (isPostgres(sink)) return (await import('../../sources/databases/postgres/driver.js')).POSTGRES;
  return (await import('../../sources/databases/mysql/driver.js')).MYSQL;
}

/** Sessions are read-only unless they are told otherwise. */
async function change(sink: JdbcSink, sql: string): Promise<void> {
  const { address, folder } = sink;
  const session = isPostgres(sink)
    ? await (await import('../../sources/databases/postgres/session.js')).PostgresSession.open(address, folder)
    : await (await import('../../sources/databases/mysql/session.js')).MysqlSession.open(address, folder);
  try {
    await session.run(`SET SESSION ${isPostgres(sink) ? 'CHARACTERISTICS AS ' : ''}TRANSACTION READ WRITE`);
    await session.run(sql);
  } finally {
    await session.close();
  }
}

export async function createTable(sink: JdbcSink, cells: Wanted['cells']): Promise<void> {
  const columns = [
    'instant BIGINT NOT NULL',
    'id VARCHAR(64) NOT NULL',
    'size BIGINT NOT NULL',
    'previous BIGINT',
    ...cells.map((_, place) => `${cellColumn(place)} ${isPostgres(sink) ? 'TEXT' : 'LONGTEXT'}`),
    'PRIMARY KEY (instant, id)',
  ];
  const characters = isPostgres(sink) ? '' : ' CHARACTER SET utf8mb4 COLLATE utf8mb4_bin';
  await change(sink, `CREATE TABLE IF NOT EXISTS ${tableName(sink)} (${columns.join(', ')})${characters}`);
}

export async function dropTable(sink: JdbcSink): Promise<void> {
  await change(sink, `DROP TABLE IF EXISTS ${tableName(sink)}`);
}

/** The first, and those that follow on from it while their rows are few enough. */
function firstOf(marks: readonly Mark[], mostRows: number): Mark[] {
  let rows = 0;
  const end = marks.findIndex((mark, i) => {
    rows += mark.size;
    return i > 0 && (rows > mostRows || mark.previous !== marks[i - 1].instant);
  });
  return marks.slice(0, end < 0 ? undefined : end);
}

export async function* readTable(sink: JdbcSink, wanted: Wanted, following: Following): AsyncGenerator<Complete> {
  const table = tableName(sink);
  const origin: Origin = { name: `${sink.address.name} ${table}` };
  const vigil = new Vigil(following);
  const pool = new Pool(await driverOf(sink), sink.address, sink.folder);
  const rowColumns = ['instant', 'size', ...wanted.cells.map((_, place) => cellColumn(place))].join(', ');

  async function select(
    columns: string,
    conditions: readonly string[],
    after: number,
    most?: number,
  ): Promise<Cells[]> {
    const where = [...conditions, ...(after > -Infinity ? [`instant > ${after}`] : [])].join(' AND ');
    const sql = `SELECT ${columns} FROM ${table} WHERE ${where}${most ? ` ORDER BY instant LIMIT ${most}` : ''}`;
    const pages = [];
    for await (const page of pool.pages(sql, [], following.signal)) pages.push(page);
    return pages.flat();
  }

  async function look(after: number): Promise<Assembler> {
    const assembler = new Assembler({ ...wanted, after });
    const written = await select('instant, size, previous', [`id = '${MARK_ID}'`], after, MOST_MARKS);
    const mostRows = vigil.limits.bytes / CELL_BYTES / (1 + wanted.cells.length);
    const marks = firstOf(
      written.map((fields) => markOf(fields, origin, 0)),
      mostRows,
    );
    for (const mark of marks) assembler.add(mark);
    const last = marks.at(-1);
    if (!last && !vigil.isOver) return assembler;
    // Once the job is over, one row shows that a mark is missing.
    const conditions = [`id <> '${MARK_ID}'`, ...(last ? [`instant <= ${last.instant}`] : [])];
    for (const [instant, size, ...cells] of await select(rowColumns, conditions, after, last ? undefined : 1)) {
      const row = rowOf(instant, cells, origin, 0);
      const copies = wholeNumber(size) ?? 0;
      if (copies < 1) throw faultAt(row, `a row of instant ${row.instant} of the answers has no number of copies`);
      for (let copy = 0; copy < copies; copy++) assembler.add(row);
    }
    return assembler;
  }

  try {
    for (let done = wanted.after; done < wanted.last;) {
      vigil.check();
      const assembler = await vigil.timed(() => look(done));
      for (const complete of assembler.complete()) {
        yield complete;
        vigil.check();
      }
      if (assembler.done === done && !(await vigil.wait(assembler))) return;
      done = assembler.done;
    }
  } catch (error) {
    vigil.check();
    throw error;
  } finally {
    await pool.close();
  }
}
