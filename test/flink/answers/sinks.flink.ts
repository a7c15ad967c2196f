// One job fills all three sinks. The cluster has no Kafka or JDBC connector, so what Flink gives those tables goes to
// files, and from there to the servers.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { prepareSink, readSink } from '../../../src/flink/answers/access.js';
import type { Shape } from '../../../src/flink/answers/shape.js';
import type { Sink } from '../../../src/flink/answers/sink.js';
import { writeSink } from '../../../src/flink/answers/write-sink.js';
import { parseAddress } from '../../../src/sources/address.js';
import { constantOf } from '../../../src/sql/write/flink/literals.js';
import type { Value } from '../../../src/values/value.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres, type TestDatabase } from '../../support/databases.js';
import { LACKS_FLINK, runScript } from '../../support/flink.js';
import { startKafka, type TestKafka } from '../../support/kafka.js';
import { writeProject } from '../../support/project.js';
import { lacks } from '../../support/servers.js';
import { ALL, expected, FINISHED, given, TEXTS } from './support.js';

const cells = [
  { name: 'text', type: 'string' },
  { name: 'n', type: 'integer' },
  { name: 'x', type: 'double' },
  { name: 'b', type: 'boolean' },
] as const;
const DOUBLES = [0.1, -2.5e-300, 1e21, 5, null];
const ROWS: Value[][] = TEXTS.map((text, i) => [text, i % 3 ? -i : null, DOUBLES[i % 5], i % 4 ? i > 5 : null]);
/** With copies of a row, and an instant that has none. */
const INSTANTS = [
  { instant: -5, rows: [...ROWS, ROWS[3], ROWS[3], ['a', null, null, null], [null, null, null, null]] },
  { instant: 0, rows: [] },
  { instant: 1_700_000_000_000_000, rows: ROWS.slice(0, 4) },
];
const shape = { name: 'q', operator: 'rstream', outputs: cells, cells, isKeyed: false } as unknown as Shape;

function view(name: string, columns: string, rows: string[][]): string {
  const values = rows.map((row) => `(${row.join(', ')})`).join(', ');
  return `CREATE TEMPORARY VIEW ${name} AS SELECT * FROM (VALUES ${values}) AS t (${columns})`;
}

function linesIn(folder: string): string[] {
  return ['rows', 'marks'].flatMap((kind) =>
    readdirSync(join(folder, kind))
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .flatMap((name) =>
        readFileSync(join(folder, kind, name), 'utf8')
          .split('\n')
          .filter(Boolean),
      ),
  );
}

describe.skipIf(LACKS_FLINK || lacks('kcat', ...POSTGRES_PROGRAMS))("a job's sink", () => {
  let kafka: TestKafka;
  let database: TestDatabase;
  let sinks: Record<string, Sink>;
  let folder: string;

  const check = async (name: string) =>
    expect(await given(readSink(sinks[name], { ...ALL, cells }, FINISHED))).toEqual(expected(INSTANTS as never, ALL));

  beforeAll(async () => {
    [kafka, database, folder] = [await startKafka(), await startPostgres(), writeProject({})];
    const broker = { address: parseAddress(`kafka://${kafka.brokers}/a`)!, mechanism: 'plain' } as const;
    const table = { kind: 'jdbc', address: parseAddress(database.url)!, folder } as const;
    sinks = {
      files: { kind: 'folder', path: join(folder, 'files') },
      topic: { kind: 'kafka', broker, topic: 'a', job: 'job' },
      counted: { ...table, table: 'counted' },
      keyed: { ...table, table: 'keyed' },
    };
    const long = (value: number | undefined) => constantOf('integer', value ?? null).text;
    const spelled = (row: Value[]) =>
      row.map((value, i) =>
        i === 0 ? `CAST(${constantOf('string', value).text} AS STRING)` : constantOf(cells[i].type, value).text,
      );
    const tables = [
      view(
        'r',
        '_instant, `text`, n, x, b',
        INSTANTS.flatMap(({ instant, rows }) => rows.map((row) => [long(instant), ...spelled(row)])),
      ),
      view(
        'm',
        '_instant, _size, _previous',
        INSTANTS.map(({ instant, rows }, i) => [instant, rows.length, INSTANTS[i - 1]?.instant].map(long)),
      ),
    ];
    const inserts: string[] = [];
    for (const [name, sink] of Object.entries(sinks)) {
      if (sink.kind !== 'kafka') await prepareSink(sink, shape);
      const where = name === 'keyed' ? ' WHERE _instant >= 0' : '';
      const views = { rows: `(SELECT * FROM r${where})`, marks: 'm' };
      const [rows, marks, set] = writeSink(sink, { ...shape, isKeyed: name === 'keyed' }, views).map(({ sql }) =>
        sql.replaceAll('`_answer_', `\`${name}_`),
      );
      for (const [kind, sql] of Object.entries({ rows, marks })) {
        const format = sink.kind === 'kafka' ? 'json' : 'debezium-json';
        const files = `WITH ('connector' = 'filesystem', 'path' = '${join(folder, name, kind)}', 'format' = '${format}')`;
        tables.push(sink.kind === 'folder' ? sql : sql.replace(/WITH \(.*/s, files));
      }
      inserts.push(...set.split('\n').slice(1, -1));
    }
    const statements = [...tables, ['EXECUTE STATEMENT SET BEGIN', ...inserts, 'END'].join('\n')];
    const settings = { 'parallelism.default': '2', 'execution.checkpointing.interval': '1s' };
    await runScript({ settings, statements: statements.map((sql) => ({ sql })) });
  });
  afterAll(async () => {
    kafka.stop();
    await database.remove();
  });

  it('gives its rows back from a folder', () => check('files'));

  it('gives them back from a topic', async () => {
    await kafka.produce('a', 0, linesIn(join(folder, 'topic')));
    await check('topic');
  });

  it.each(['counted', 'keyed'])('gives them back from a table, %s, though all are written twice', async (name) => {
    const client = await connectPostgres(database.port);
    onTestFinished(() => client.end());
    const changes = linesIn(join(folder, name)).flatMap((line) => JSON.parse(line).after ?? []);
    for (const row of [...changes, ...changes]) {
      const columns = Object.keys(row);
      const [places, updates] = [columns.map((_, i) => `$${i + 1}`), columns.map((each) => `${each}=EXCLUDED.${each}`)];
      const sql = `INSERT INTO ${name}(${columns}) VALUES (${places}) ON CONFLICT (instant, id) DO UPDATE SET ${updates}`;
      await client.query(sql, Object.values(row));
    }
    const wanted = { ...ALL, after: name === 'keyed' ? -5 : -Infinity };
    expect(await given(readSink(sinks[name], { ...wanted, cells }, FINISHED))).toEqual(
      expected(INSTANTS as never, wanted),
    );
  });
});
