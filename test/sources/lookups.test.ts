// Finding the rows of a large table by key: the test of its order, its ordered copy, and when that takes over.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import type { Database, Statement } from '../../src/plan/database.js';
import type { KeyReading } from '../../src/plan/key-reading.js';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Project } from '../../src/runtime/project/project.js';
import { Replay } from '../../src/runtime/replay/replay.js';
import { hasAscendingKeys } from '../../src/sources/lookups/ascending-keys.js';
import { CopyingDatabase } from '../../src/sources/lookups/copying-database.js';
import { OrderedCopy } from '../../src/sources/lookups/ordered-copy.js';
import { Instance } from '../../src/store/duckdb/instance.js';
import { rowsOf } from '../../src/values/batch.js';
import type { Batch } from '../../src/values/batch.js';
import type { Value, ValueType } from '../../src/values/value.js';
import { writeParquet } from '../support/parquet.js';
import { PREFIXES, writeProject } from '../support/project.js';

let instance: Instance;
let statements: string[] = [];
const { signal } = new AbortController();
const database: Database = {
  query: (statement, stop) => (statements.push(statement.text), instance.query(statement, stop)),
  close: () => Promise.resolve(),
};
beforeAll(async () => void (instance = await Instance.open(':memory:', writeProject({}), 'SELECT 1')));
afterAll(() => instance.close());
afterEach(() => {
  statements = [];
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function rowsIn(batches: AsyncIterable<Batch>): Promise<Value[][]> {
  const all: Batch[] = [];
  for await (const batch of batches) all.push(batch);
  return all.flatMap(rowsOf);
}

/** Each column is its type, and SQL over the row's number `i`. */
type Columns = readonly (readonly [ValueType, string])[];

function tableOf(size: number, columns: Columns): Statement {
  const text = `SELECT ${columns.map(([, sql], place) => `${sql} AS c${place}`).join(', ')} FROM range(${size}) r(i)`;
  return { text, parameters: [], columns: columns.map(([type], place) => ({ name: `c${place}`, type })) };
}

function readingOf(all: Statement, places: readonly number[], keys: readonly (readonly Value[])[]): KeyReading {
  return { all, narrowed: () => all, places, values: places.map((_, part) => keys.map((key) => key[part])) };
}

const spelled = (row: readonly Value[]): string => row.map((value) => `${typeof value} ${String(value)}`).join();

describe('keys that only rise', () => {
  it.each([
    ['in the declared order', 'i // 7', 'i % 7', ['c0', 'c1'], true],
    ['in the order of the columns', 'i // 7', 'i % 7', ['c1', 'c0'], true],
    ['with the second row repeating the first', 'i // 7', 'if(i = 1, 0, i % 7)', ['c0', 'c1'], false],
    ['with a repeat between two chunks', '0', 'if(i = 2048, 2047, i)', ['c0', 'c1'], false],
    ['with the last row repeating the first', '0', 'i % 4999', ['c0', 'c1'], false],
    ['with a null between two that are the same', '0', 'if(i = 9, NULL, if(i = 10, 8, i))', ['c0', 'c1'], false],
  ])('are judged %s', async (_, first, second, key, rises) => {
    const { text, columns } = tableOf(5000, [
      ['integer', first],
      ['integer', second],
    ]);
    expect(await hasAscendingKeys(database, `(${text})`, { kind: 'table', name: 't', columns, key })).toBe(rises);
  });

  it.each([
    ['two files', 'i', 'i + 129999', 'b.parquet', 1],
    ['two row groups', 'if(i = 122880, i - 1, i)', 'i + 130000', 'a.parquet', 122_881],
  ])('do not hide a repeat between %s', async (_, first, second, file, line) => {
    const folder = writeProject({ 'ontide.yaml': 'tables: { t: { from: "*.parquet", key: id } }' });
    await writeParquet(join(folder, 'a.parquet'), `SELECT ${first} AS id FROM range(130000) r(i)`);
    await writeParquet(join(folder, 'b.parquet'), `SELECT ${second} AS id FROM range(130000) r(i)`);
    const project = await loadProject(folder);
    await project.close();
    expect(project.tableReports[0].duplicates).toMatchObject([{ file: expect.stringContaining(file), line }]);
  });
});

describe('an ordered copy', () => {
  const SCATTERED = '(i * 7919 % 20000)';
  const payload: Columns = [
    ['integer', 'i % 256 - 300'],
    ['integer', 'i % 2 * 256'],
    ['integer', 'i % 2 * 65536'],
    ['integer', 'i % 2 * 4294967296'],
    ['integer', '9007199254740991 - i'],
    ['double', `if(i % 5000 = 0, 'NaN'::DOUBLE, i / 4)`],
    ['double', `if(i < 9000, 'Infinity'::DOUBLE, 1e300)`],
    ['integer', 'if(i > 17000, i::HUGEINT << 70, nullif(i, 16500))'],
  ];
  const sorts = (): number => statements.filter((text) => text.includes('ORDER BY')).length;
  const one = (type: ValueType, sql: string): Columns => [[type, sql]];
  const integers = (...sqls: string[]): Columns => sqls.map((sql) => ['integer', sql]);

  it.each<[string, Columns, number]>([
    ['rising integers', integers('i * 2'), 0],
    ['three integers, the least significant first', integers('i * 31 % 7', 'i % 69', 'i // 69'), 0],
    ['keys whose rows fill several blocks', integers('i // 3000'), 0],
    ['integers that fall once, between two batches', integers('i % 16384'), 1],
    ['scattered integers and nulls', integers(`nullif(${SCATTERED} // 2, 0)`, 'i % 3'), 1],
    ['wide integers', integers('(i - 50)::HUGEINT * 35184372088832'), 0],
    ['texts beyond 16 bits', one('string', `['a', chr(65500), chr(128512), ''][i % 4 + 1] || ${SCATTERED}`), 1],
    ['doubles and NaN', one('double', `if(i % 997 = 0, 'NaN'::DOUBLE, ${SCATTERED} / 8)`), 1],
    ['long decimals', one('decimal', `${SCATTERED}::DECIMAL(30, 20) + i % 2 * 0.00000000000000000001`), 1],
    ['timestamps', one('timestamp', `TIMESTAMP '2024-01-01' + to_seconds(i)`), 0],
    ['dates and booleans', [...one('date', `DATE '2000-01-01' + (i // 4)::INT`), ['boolean', 'i % 3 = 0']], 1],
  ])('finds just the rows of %s', async (_, key, sorted) => {
    const all = tableOf(20_000, [...key, ...payload]);
    const places = key.map((_, place) => place);
    const rows = await rowsIn(database.query(all));
    const atEdge = (at: number): boolean => at % 128 === 0 || at % 1024 === 1023 || at === rows.length - 1;
    const keys = rows.filter((_, at) => atEdge(at)).map((row) => row.slice(0, key.length));
    const absent = key[0][0] === 'integer' ? [-(2 ** 60), 1.5, 10n ** 30n].map((part) => places.map(() => part)) : [];
    const wanted = new Set(keys.filter((each) => !each.includes(null)).map(spelled));

    const copy = await OrderedCopy.of(database, { all, places }, signal);
    const found = await rowsIn(copy.lookUp(readingOf(all, places, [...keys, ...absent, ...keys]))).finally(() =>
      copy.close(),
    );
    const expected = rows.filter((row) => wanted.has(spelled(row.slice(0, key.length))));
    expect(found.map(spelled).sort()).toEqual(expected.map(spelled).sort());
    expect(sorts()).toBe(sorted);
  });

  it('may have no rows', async () => {
    const all = tableOf(0, integers('i'));
    const copy = await OrderedCopy.of(database, { all, places: [0] }, signal);
    expect(await rowsIn(copy.lookUp(readingOf(all, [0], [[1]])))).toEqual([]);
    await copy.close();
  });
});

describe('look-ups in a table in files', () => {
  const table = { name: 't', size: 10 };
  const readingBy = (sql: string): KeyReading => readingOf(tableOf(10, [['integer', sql]]), [0], [[4]]);
  const untilCopied = (copying: CopyingDatabase, reading: KeyReading): Promise<void> =>
    vi.waitFor(async () => expect(await rowsIn(copying.lookUp(reading))).toEqual([[4]]), {
      interval: 1,
      timeout: 20_000,
    });

  it('go from statements to a copy for each join, which leaves no file behind', async () => {
    const temporary = writeProject({});
    vi.stubEnv('TMPDIR', temporary);
    const copying = new CopyingDatabase(database, table, 0);
    expect(await rowsIn(copying.lookUp(readingBy('i')))).toHaveLength(10);
    await untilCopied(copying, readingBy('i'));
    statements = [];
    await untilCopied(copying, readingBy('i'));
    expect(statements).toEqual([]);
    expect(await rowsIn(copying.lookUp(readingBy('i + 1')))).toHaveLength(10);
    await copying.close();
    expect(readdirSync(temporary)).toEqual([]);
  });

  it('stay statements while those are cheap', async () => {
    const copying = new CopyingDatabase(database, table, Infinity);
    for (let i = 0; i < 8; i++) await rowsIn(copying.lookUp(readingBy('i')));
    await copying.close();
    expect(statements).toHaveLength(8);
  });

  it('stay statements where no copy can be made', async () => {
    vi.stubEnv('TMPDIR', join(writeProject({}), 'absent'));
    const copying = new CopyingDatabase(database, table, 0);
    for (let i = 0; i < 8; i++) expect(await rowsIn(copying.lookUp(readingBy('i')))).toHaveLength(10);
    await copying.close();
  });

  it('give up a copy that is under way when the table is closed', async () => {
    const copying = new CopyingDatabase(database, table, 0);
    const endless = { ...readingBy('i'), all: tableOf(1e15, [['integer', 'i']]) };
    for (let i = 0; i < 5; i++) expect(await rowsIn(copying.lookUp(endless))).toHaveLength(10);
    await copying.close();
  });

  async function answersOf(project: Project): Promise<Value[][]> {
    const compiler = compilerFor(project);
    const rows: Value[][] = [];
    for await (const spell of new Replay(project, compiler, compileChosen(project, compiler, ['q']), {}).spells()) {
      for (const { answer } of spell) rows.push(...rowsOf(answer.rows));
    }
    return rows;
  }

  it('give a query the answers of the loaded table, with its bad and repeated rows left out', async () => {
    const lines = (count: number, line: (i: number) => string): string =>
      Array.from({ length: count }, (_, i) => line(i)).join('\n');
    const map = (name: string, property: string, column: string): string =>
      `[] rr:logicalTable [ rr:tableName "${name}" ] ; rr:subjectMap [ rr:template "http://example.org/{day}/{car}" ] ;
       rr:predicateObjectMap [ rr:predicate ${property} ; rr:objectMap [ rr:column "${column}" ] ] .`;
    const folder = writeProject({
      'ontide.yaml': `
streams: { s: { from: s.csv, time: { column: t, unit: s } } }
tables: { bills: { from: bills.csv, key: [car, day], columns: { toll: integer } } }
mappings: [m.ttl]
queries: [q.rq]`,
      's.csv': `t,car,day\n${lines(300, (i) => `${i},${(i * 37) % 320},${i % 11}`)}`,
      'bills.csv': `car,day,toll\n${lines(3100, (i) => `${Math.floor(i / 10) % 300},${i % 10},${i % 7 ? i : 'x'}`)}`,
      'm.ttl': PREFIXES + map('s', ':at', 't') + map('bills', ':toll', 'toll'),
      'q.rq': `${PREFIXES} SELECT ?t ?toll FROM NAMED WINDOW :w ON <s> [NOW]
        { WINDOW :w { ?bill :at ?t } OPTIONAL { ?bill :toll ?toll } }`,
    });
    const expected = await answersOf(await loadProject(folder));
    vi.stubEnv('ONTIDE_TABLE_MEGABYTES', '0');
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    const fromCopy = vi.spyOn(OrderedCopy.prototype, 'lookUp');
    const project = await loadProject(folder);
    do expect(await answersOf(project)).toEqual(expected);
    while (fromCopy.mock.calls.length < 3);
    await project.close();
  });
});
