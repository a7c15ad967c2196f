// The tested Flink has no Kafka or JDBC connector. So a file of what the connector would hand over takes its place, and
// the rest of each script runs as it is: the computed columns, the watermark and the views.

import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import type { ScriptStatement } from '../../../src/flink/script.js';
import { sourcesFor } from '../../../src/runtime/cluster/sources.js';
import { Intake } from '../../../src/runtime/intake/intake.js';
import { loadProject, type Project } from '../../../src/runtime/project/project.js';
import { MessageDecoder, type MessageLayout } from '../../../src/sources/brokers/messages.js';
import * as databases from '../../support/databases.js';
import { IS_SHORT, LACKS_FLINK } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { lacks } from '../../support/servers.js';
import { batchRows, flinkRows, intakeRows, type View } from './rows.js';

function overFile([table, ...views]: readonly ScriptStatement[], lines: readonly string[]): ScriptStatement[] {
  const path = join(writeProject({ 'records.json': lines.join('\n') }), 'records.json');
  const columns = table.sql.slice(0, table.sql.lastIndexOf(') WITH (')).replace(/ METADATA FROM '\w+' VIRTUAL/g, '');
  const options = `'connector' = 'filesystem', 'path' = '${path}', 'format' = 'json', 'json.ignore-parse-errors' = 'true'`;
  return [{ sql: `${columns}) WITH (${options})` }, ...views];
}

async function wholeView(project: Project, name: string): Promise<View> {
  const { source, write } = await sourcesFor(project)(name);
  const request = { name, columns: source.columns.map((column) => column.name) };
  return { source, request, statements: write(request) };
}

const SENT = Date.UTC(2024, 0, 1, 12, 0, 0, 250);

interface Topic extends Pick<MessageLayout, 'format' | 'metadata'> {
  readonly settings: object;
  readonly payloads: readonly string[];
}

const CSV: Topic = {
  format: 'csv',
  metadata: { key: 'device' },
  settings: {
    columns: { t: 'integer', id: 'string', value: 'double', topic: 'string' },
    time: { column: 't', unit: 's' },
    key: ['id'],
    nulls: ['', 'n.a.'],
  },
  payloads: [
    ...['1,a,1.5,', '1,a,2.5,', '2,"b,""c""",n.a.,own\r\n', '3,"n.a.",-1e3,n.a.', '4,x""y,,""', '\n5,"a\nb",1,nxax'],
    ...['6,a,1', '6,b,1,x,y', '6,c,one,', '6,,1,', ',d,1,', '6,"e" ,1,', '6,f,"",', 'junk\njunk', '', ' '],
    ...['99999999999,future,1,', '7,Århus,INF,'],
  ],
};

const JSON_TOPIC: Topic = {
  format: 'json',
  metadata: { time: 'sent', topic: 'origin' },
  settings: { columns: { t: 'timestamp', n: 'integer', 'a.b': 'decimal', on: 'boolean' }, time: 't', zone: '+02:00' },
  payloads: [
    '{"t": "2024-01-01T10:00:00Z", "n": 9007199254740993, "a": {"b": 0.10000000000000000000001}, "on": true}',
    '{"t": "2024-01-01 12:00:01.5", "n": 2.0, "a.b": "7.50", "on": null}',
    '{"t": "2024-01-01T09:00:02-01:00", "more": [1]}',
    ...['{"t": "2024-02-30T10:00:00Z"}', '{"t": "2024-01-01T10:00:03Z", "n": 1.5}', '{"n": 1}', '{"t": ', 'junk'],
  ],
};

async function topicViews({ format, metadata, settings, payloads }: Topic): Promise<[View, string[]]> {
  const stream = { from: 'kafka://127.0.0.1:1/plant', format, metadata, lateness: 'PT1M', ...settings };
  const project = await loadProject(
    writeProject({ 'ontide.yaml': JSON.stringify({ streams: { [format!]: stream } }) }),
  );
  const view = await wholeView(project, format!);
  const around = { _topic: 'plant', _key: 'k', _sent: new Date(SENT).toISOString().replace('T', ' ') };
  const lines = payloads.map((payload) =>
    format === 'csv'
      ? JSON.stringify({ ...around, _line: payload })
      : payload.replace(/^\{/, `${JSON.stringify(around).slice(0, -1)},`),
  );
  const messages = payloads.map((payload, number) => {
    return { topic: 'plant', payload: Buffer.from(payload), number, time: SENT, key: Buffer.from('k') };
  });
  const [definition] = project.streams;
  const clock = () => Math.floor((Date.now() * 1e6) / definition.tick);
  const chunk = await new MessageDecoder(definition, { patterns: [], metadata, format }, 'plant', clock).decode(
    messages,
  );
  const intake = new Intake(definition, clock, { countUnmapped: () => 0, findInvalid: () => [] });
  const expected = batchRows(view, definition.tick, [intake.admit(chunk, 'live').accepted]);
  return [{ ...view, statements: overFile(view.statements, lines) }, expected];
}

describe.skipIf(LACKS_FLINK)('the view of a topic', () => {
  it('has the rows that the intake accepts', async () => {
    const pairs = await Promise.all([CSV, JSON_TOPIC].map(topicViews));
    const expected = pairs.map(([, rows]) => rows);
    expect(expected.map(({ length }) => length)).toEqual([7, 3]);
    const views = pairs.map(([view]) => view);
    expect(await flinkRows(views, 1)).toEqual(expected);
  });

  it.skipIf(IS_SHORT).each([
    [CSV, '1,a,1,\n2,b,2,', /several rows/],
    [JSON_TOPIC, '{"t": "2024-01-01", "n": 9223372036854775808}', /beyond 64 bits/],
    [JSON_TOPIC, '{"t": "2024-01-01", "n": 1e3}', /with an exponent/],
  ])('fails the job at a message that it would read otherwise: %#', async (topic, payload, reason) => {
    const [view] = await topicViews({ ...topic, payloads: [payload] });
    await expect(flinkRows([view], 1)).rejects.toThrow(reason);
  });
});

const ROWS = `(1, 'it''s "Århus"', 0.1, 12.500, true, '2024-02-29', '2024-03-31 02:30:00.000001'),
  (9007199254740993, '', -1e300, -0.001, false, '1969-12-31', '1969-12-31 23:59:59.5'),
  (-3, NULL, NULL, NULL, NULL, NULL, '2024-01-01 00:00:00')`;

const LACKS_DATABASES = LACKS_FLINK || IS_SHORT || lacks(...databases.POSTGRES_PROGRAMS, ...databases.MARIADB_PROGRAMS);

describe.skipIf(LACKS_DATABASES)("the view of a database's table", () => {
  const ends: (() => Promise<void>)[] = [];
  afterAll(async () => {
    for (const end of ends.reverse()) await end();
  });

  it('has the rows that Ontide reads', async () => {
    const [postgres, mariadb] = await Promise.all([databases.startPostgres(), databases.startMariadb()]);
    ends.push(postgres.remove, mariadb.remove);
    const columns = 'id bigint PRIMARY KEY, name text, v double precision, d decimal(12, 3), ok boolean, day date';
    await postgres.sql(`CREATE TABLE "Odd name" (${columns}, t timestamp); INSERT INTO "Odd name" VALUES ${ROWS}`);
    await postgres.sql(`ALTER TABLE "Odd name" ADD span interval DEFAULT '90 min', ADD raw bytea DEFAULT 'ab'`);
    await mariadb.sql(`CREATE TABLE own (${columns}, t datetime(6)); INSERT INTO own VALUES ${ROWS}`);
    const inPostgres = { from: postgres.url, table: 'Odd name', zone: 'Europe/Berlin' };
    const settings = {
      streams: { events: { ...inPostgres, time: 't' } },
      tables: { things: inPostgres, own: { from: mariadb.url, zone: '-03:30' } },
    };
    const project = await loadProject(writeProject({ 'ontide.yaml': JSON.stringify(settings) }));
    ends.push(project.close);

    const views: View[] = [];
    for (const name of ['events', 'things', 'own']) {
      const view = await wholeView(project, name);
      const table = /'table-name' = '((?:[^']|'')*)'/.exec(view.statements[0].sql)![1].replaceAll("''", "'");
      const object = `JSON_OBJECT('id', id, 'name', name, 'v', v, 'd', d, 'ok', ok IS TRUE, 'day', day, 't', t)`;
      const lines = await (name === 'own'
        ? mariadb.sql(`SELECT CONCAT(IF(ok IS NULL, JSON_REMOVE(${object}, '$.ok'), ${object})) FROM ${table}`)
        : postgres.sql(`SELECT row_to_json(cells)::text FROM ${table}`));
      // After a failure, the connector gives the rows once more.
      views.push({ ...view, statements: overFile(view.statements, [...lines, ...lines]) });
    }
    const expected = await Promise.all(views.map((view) => intakeRows(project, view)));
    expect(expected.map(({ length }) => length)).toEqual([3, 3, 3]);
    expect(await flinkRows(views, 2)).toEqual(expected);
    expect((await sourcesFor(project)('events')).whyNotAgain).toMatch(/rows may have changed/);
  });
});
