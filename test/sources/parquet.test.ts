// Parquet as a table, a stream and a history, and text tables that are too large to load.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import type { Residence } from '../../src/plan/database.js';
import { loadProject } from '../../src/runtime/project/project.js';
import type { Project } from '../../src/runtime/project/project.js';
import type { SourceEvent } from '../../src/sources/connector.js';
import { followStream, replayStream } from '../../src/sources/files/stream-files.js';
import { openParquetHistory } from '../../src/sources/parquet/history.js';
import { rowsOf } from '../../src/values/batch.js';
import type { Batch, TimedBatch } from '../../src/values/batch.js';
import { parseTimestamp, parseZone } from '../../src/values/time.js';
import type { Column, Value } from '../../src/values/value.js';
import { runOntide } from '../support/command.js';
import { writeParquet } from '../support/parquet.js';
import { PREFIXES, writeProject } from '../support/project.js';
import type { Files } from '../support/project.js';

const opened: Project[] = [];
afterEach(async () => {
  vi.unstubAllEnvs();
  for (const project of opened.splice(0)) await project.close();
});

async function folderWith(yaml: string, parquet: Record<string, string>, others: Files = {}): Promise<string> {
  const folder = writeProject({ 'ontide.yaml': yaml, ...others });
  for (const [name, select] of Object.entries(parquet)) await writeParquet(join(folder, name), select);
  return folder;
}

async function load(folder: string | Promise<string>): Promise<Project> {
  return opened[opened.push(await loadProject(await folder)) - 1];
}

async function all<Item>(items: AsyncIterable<Item> | Iterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const sourceOf = (project: Project) => project.catalog.sources.find(({ name }) => name === 't')!;
const loadedRows = (project: Project): Value[][] => rowsOf(project.tables.get('t') as Batch);
const timesOf = (batches: readonly TimedBatch[]): number[] =>
  batches.flatMap(({ times, size }) => [...times.subarray(0, size)]);
const clock = (): number => 7;

async function residentRows({ database, from, columns: sql }: Residence, columns: readonly Column[], rest = '') {
  const text = `SELECT ${columns.map(({ name }) => sql.get(name)?.sql).join(', ')} FROM ${from} AS t ${rest}`;
  return (await all(database.query({ text, parameters: [], columns }))).flatMap(rowsOf);
}

describe('a table in Parquet', () => {
  it('has the types and microseconds of its file', async () => {
    const select = `SELECT 1::TINYINT AS "a b", 18446744073709551615::UBIGINT AS big, 0.1::FLOAT AS f, 'NaN'::DOUBLE AS d,
      12.50::DECIMAL(6, 2) AS price, true AS ok, DATE '2024-02-29' AS day, TIMESTAMP '2024-01-01 00:00:00.000001' AS ts,
      TIMESTAMPTZ '2024-01-01 02:00:00.5+02' AS tz, '1969-12-31 23:59:59.9999999'::TIMESTAMP_NS AS ns, 'é' AS filename,
      3 AS file_row_number, {'x': 1, 'in': {'y': 'z'}} AS s, [1, 2] AS list, '\\xAB'::BLOB AS bytes, NULL::INTEGER AS none`;
    const project = await load(folderWith('tables: { t: { from: t.parquet } }', { 't.parquet': select }));
    const [row] = loadedRows(project);
    expect(sourceOf(project).columns.map(({ name, type }, place) => [name, type, row[place]])).toEqual([
      ['a b', 'integer', 1],
      ['big', 'integer', 18446744073709551615n],
      ['f', 'double', 0.1],
      ['d', 'double', NaN],
      ['price', 'decimal', 12.5],
      ['ok', 'boolean', true],
      ['day', 'date', '2024-02-29'],
      ['ts', 'timestamp', 1704067200000001],
      ['tz', 'timestamp', 1704067200500000],
      ['ns', 'timestamp', -1],
      ['filename', 'string', 'é'],
      ['file_row_number', 'integer', 3],
      ['s.x', 'integer', 1],
      ['s.in.y', 'string', 'z'],
      ['list', 'string', '[1,2]'],
      ['bytes', 'string', 'AB'],
      ['none', 'integer', null],
    ]);
  });

  it('takes declared types, and sets aside what is not of them', async () => {
    const yaml = `tables: { t: { from: "it's [a]/*.data", format: parquet, key: [id],
      columns: { id: integer, n: string, x: decimal, at: timestamp } } }`;
    const project = await load(
      folderWith(yaml, {
        "it's [a]/1.data": `FROM (VALUES ('1', 5, 0.1::DOUBLE, '2024-01-01T01:00:00+01:00'), ('1.5', 6, 1, NULL)) v(id, n, x, "at")`,
        "it's [a]/2.data": `FROM (VALUES (NULL, 7), ('1', 8), ('2', 9)) v(id, n)`,
      }),
    );
    expect(loadedRows(project)).toEqual([
      [1, '5', 0.1, 1704067200000000],
      [2, '9', null, null],
    ]);
    const [{ rejected, duplicates }] = project.tableReports;
    expect(
      [...rejected, ...duplicates].map(({ file, line, message }) => `${file?.slice(-6)}:${line}: ${message}`),
    ).toEqual([
      '1.data:2: "1.5" in column id is not an integer',
      '2.data:1: the row has no value in its key column id',
      '2.data:2: an earlier row has the same key (id = 1)',
    ]);
  });

  it.each(['Europe/Berlin', 'America/New_York', '-03:30'])('reads local times in %s as text files do', async (zone) => {
    const hours = (day: string): string =>
      `SELECT TIMESTAMP '${day}' + INTERVAL (i * 30) MINUTE AS a FROM range(60) r(i)`;
    const days = ['2024-03-10', '2024-03-31', '2024-10-27', '2024-11-03'].map(hours).join(' UNION ALL ');
    const yaml = `tables: { t: { from: t.parquet, zone: "${zone}", columns: { text: string, b: timestamp } } }`;
    const project = await load(
      folderWith(yaml, { 't.parquet': `SELECT a::VARCHAR AS text, text AS b, a FROM (${days})` }),
    );
    for (const [text, b, a] of loadedRows(project)) {
      const expected = parseTimestamp(text as string, parseZone(zone));
      expect([text, a, b]).toEqual([text, expected, expected]);
    }
  });

  it.each([
    ['{ from: t.parquet, columns: { idd: integer } }', /has no column idd/],
    ['{ from: text.parquet }', /cannot read .*text.parquet as Parquet/],
    ['{ from: [t.parquet, t.csv] }', /Parquet together with other formats is not supported/],
    ['{ from: "-", format: parquet }', /Parquet from a pipe is not supported/],
  ])('refuses %s', async (table, message) => {
    const others = { 'text.parquet': 'id\n1\n', 't.csv': 'id\n1\n' };
    const folder = await folderWith(`tables: { t: ${table} }`, { 't.parquet': 'SELECT 1 AS id' }, others);
    await expect(loadProject(folder)).rejects.toMatchObject({
      message: expect.stringMatching(message),
      location: { line: 1 },
    });
  });
});

describe('a large table', () => {
  const rows = `SELECT CASE i WHEN 7 THEN NULL WHEN 9 THEN 8 ELSE i END AS id, 'n' || i AS name FROM range(100001) r(i)`;

  it('stays in its Parquet file with its key holding, and SQL can read no other file', async () => {
    const folder = await folderWith('tables: { t: { from: t.parquet, key: id } }', {
      't.parquet': rows,
      'o.parquet': rows,
    });
    const project = await load(folder);
    const { residence, columns } = sourceOf(project);
    expect(project.tables.has('t')).toBe(false);
    expect(project.tableReports).toMatchObject([{ size: 99_999, rejected: [{ line: 8 }], duplicates: [{ line: 10 }] }]);
    const found = await residentRows(residence!, columns, 'WHERE c0 BETWEEN 6 AND 10 OR c0 IS NULL ORDER BY c0');
    expect(found).toEqual([6, 8, 10].map((id) => [id, `n${id}`]));
    const other = { ...residence!, from: `(SELECT id AS c0, name AS c1 FROM '${join(folder, 'o.parquet')}')` };
    await expect(residentRows(other, columns)).rejects.toThrow(/disabled by configuration/);
  });

  it('in CSV has the rows and the report that loading it gives', async () => {
    const lines = Array.from({ length: 3000 }, (_, i) => `${i % 2990},${i % 500 === 3 ? 'x' : `${i}.5`},n${i}`);
    const csv = `id,price,name\n${lines.join('\n')}\n${'9'.repeat(30)},1,wide\n${'9'.repeat(30)},2,again\n1,2\n`;
    const yaml = 'tables: { t: { from: [a.csv, b.csv], key: id, columns: { id: integer, price: decimal } } }';
    const folder = writeProject({ 'ontide.yaml': yaml, 'a.csv': csv, 'b.csv': 'price,id\n1,5\n1,-5\n' });
    const loaded = await load(folder);
    vi.stubEnv('ONTIDE_TABLE_MEGABYTES', '0.01');
    const large = await load(folder);
    const { residence, columns } = sourceOf(large);
    expect(await residentRows(residence!, columns)).toEqual(loadedRows(loaded));
    expect(large.tableReports).toEqual([{ ...loaded.tableReports[0], placeOf: expect.anything() }]);
    expect(large.tableReports[0].duplicates).toHaveLength(11);
  });

  it('is joined with a stream in Parquet by the command', async () => {
    const folder = await folderWith(
      `streams: { s: { from: s.parquet, time: ts } }\ntables: { t: { from: t.parquet, key: id } }\nmappings: m.ttl\nqueries: q.rq`,
      {
        't.parquet': rows,
        's.parquet': `FROM (VALUES (TIMESTAMP '2024-01-01 00:00:02', 8), ('2024-01-01 00:00:01', 99999)) v(ts, id)`,
      },
      {
        'm.ttl': `${PREFIXES}
          [] rr:logicalTable [ rr:tableName "s" ]; rr:subjectMap [ rr:template "http://example.org/{id}"; rr:class :Seen ] .
          [] rr:logicalTable [ rr:tableName "t" ]; rr:subjectMap [ rr:template "http://example.org/{id}" ];
            rr:predicateObjectMap [ rr:predicate :name; rr:objectMap [ rr:column "name" ] ] .`,
        'q.rq': `${PREFIXES} SELECT ?name FROM NAMED WINDOW :w ON <s> [RANGE PT1S STEP PT1S]
          WHERE { WINDOW :w { ?x a :Seen } ?x :name ?name }`,
      },
    );
    const { status, stdout, stderr } = await runOntide(['run', folder]);
    expect({ status, names: stdout.match(/n\d+/g) }, stderr).toEqual({ status: 0, names: ['n99999', 'n8'] });
  });
});

describe('a stream in Parquet', () => {
  const shuffled = (from: number, count: number): string =>
    `SELECT ${from} + (i * 7919) % ${count} // 2 AS ts, i FROM range(${count}) r(i)`;
  const yaml = (more = ''): string => `tick: 1s\nstreams: { t: { from: "*.parquet", time: ts${more} } }`;

  it.each([
    ['-1500::BIGINT', '{ column: ts, unit: ms }', '1s', -2],
    ['1700000000.123::DOUBLE', '{ column: ts, unit: s }', '1ms', 1700000000123],
    ['-0.0015::DECIMAL(9, 4)', '{ column: ts, unit: s }', '1ms', -2],
    ['3::TINYINT', '{ column: ts, unit: s }', '1us', 3e6],
    [`'1970-01-01 00:00:01.000000123'::TIMESTAMP_NS`, 'ts', '1ns', 1000000123],
    [`DATE '1970-01-02'`, '{ column: ts, zone: "+01:00" }', '1s', 82_800],
  ])('has %s under %s and a tick of %s as its time', async (value, time, tick, ticks) => {
    const text = `tick: ${tick}\nstreams: { t: { from: t.parquet, time: ${time} } }`;
    const [stream] = (await load(folderWith(text, { 't.parquet': `SELECT ${value} AS ts` }))).streams;
    expect(timesOf((await all(replayStream(stream, { clock }))).map(({ rows }) => rows))).toEqual([ticks]);
    const history = await openParquetHistory(stream, stream.files);
    expect(timesOf(await all(history.rows({ from: ticks, to: ticks })))).toEqual([ticks]);
    await history.close();
  });

  it('is the history of a stream that takes its columns from it', async () => {
    const files = {
      'old.parquet': 'FROM (VALUES (2, 0.5::DOUBLE), (1, 1.5)) v(ts, value)',
      'other.parquet': 'SELECT 1 AS at_',
    };
    const project = (more: string) => load(folderWith(`tick: 1s\nstreams: { t: { time: ts, ${more} } }`, files));
    const [stream] = (await project('history: old.parquet')).streams;
    const history = await stream.history!();
    expect(history.residence).toBeDefined();
    expect((await all(history.rows({ from: 0, to: 9 }))).flatMap(rowsOf)).toEqual([
      [1, 1.5],
      [2, 0.5],
    ]);
    await history.close();
    const [mistaken] = (await project('history: other.parquet, columns: { ts: integer }')).streams;
    await expect(mistaken.history!()).rejects.toThrow(/the history of t, has no column ts/);
  });

  it('is replayed in time order, or with a lateness in file order', async () => {
    const files = {
      'a.parquet': shuffled(0, 40_000),
      'b.parquet': `${shuffled(5, 10)} UNION ALL VALUES (NULL, 0), (1e17::BIGINT, 0)`,
    };
    const read = async (more: string) => {
      const [stream] = (await load(folderWith(yaml(more), files))).streams;
      return all(replayStream(stream, { clock }));
    };
    const [sorted, unsorted] = [await read(''), await read(', lateness: 0s')];
    const inFileOrder = unsorted.flatMap(({ rows }) => rowsOf(rows));
    expect(inFileOrder.slice(0, 40_000).every(([, i], place) => i === place)).toBe(true);
    expect(sorted.flatMap(({ rows }) => rowsOf(rows))).toEqual(
      inFileOrder.toSorted(([a], [b]) => Number(a) - Number(b)),
    );
    expect(sorted.at(-1)?.watermark).toBe(19_999);
    expect(sorted.flatMap(({ rejected }) => rejected.map(({ message }) => message))).toEqual([
      'the row has no value in its time column ts',
      '"100000000000000000" in column ts is out of range for an event time',
    ]);
  });

  it('goes on from any offset, and then reads only new files', async () => {
    const folder = await folderWith(yaml(), { 'a.parquet': shuffled(0, 40_000) });
    const follow = async (offset?: string) => {
      const events: SourceEvent[] = await all(followStream((await load(folder)).streams[0], { clock, offset }));
      expect(events.at(-1)).toEqual({ kind: 'caught-up' });
      return events.filter((event) => event.kind === 'chunk');
    };
    const rowsIn = (events: Awaited<ReturnType<typeof follow>>) => events.flatMap(({ chunk }) => rowsOf(chunk.rows));
    const whole = await follow();
    expect(rowsIn([whole[0], ...(await follow(whole[0].offset))])).toEqual(rowsIn(whole));
    await writeParquet(join(folder, 'b.parquet'), 'SELECT 30000 AS ts, 1 AS i');
    expect(rowsIn(await follow(whole.at(-1)?.offset))).toEqual([[30_000, 1]]);
  });

  it('gives any range as a history, and says so when its file has been spoilt', async () => {
    const folder = await folderWith(yaml(', key: i'), {
      'a.parquet': `${shuffled(100, 1_200_000)} UNION ALL VALUES (100, 0)`,
    });
    const [stream] = (await load(folder)).streams;
    const history = await openParquetHistory(stream, stream.files);
    const times = async (from: number, to: number, last?: number) =>
      timesOf(await all(history.rows({ from, to, last })));
    expect([history.earliest, history.latest]).toEqual([100, 600_099]);
    const whole = await times(-Infinity, Infinity);
    expect([whole.length, whole.every((time, place) => place === 0 || whole[place - 1] <= time)]).toEqual([
      1_200_001,
      true,
    ]);
    expect(await times(200, 201)).toEqual([200, 200, 201, 201]);
    expect(await times(0, 300, 3)).toEqual([299, 299, 300, 300]);
    expect(await times(0, 99, 3)).toEqual([]);
    expect(await residentRows(history.residence!, [{ name: '_time', type: 'integer' }], 'WHERE ticks = 100')).toEqual([
      [100],
      [100],
    ]);
    writeFileSync(join(folder, 'a.parquet'), 'no');
    await expect(times(200, 201)).rejects.toThrow(/cannot read .*a.parquet as Parquet/);
    await history.close();
  });
});
