// The readers of a topic and of a table, fed with what Flink's connectors are documented to write.

import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { prepareSink, readSink, removeAnswers } from '../../../src/flink/answers/access.js';
import type { JdbcSink, KafkaSink } from '../../../src/flink/answers/sink.js';
import { parseAddress } from '../../../src/sources/address.js';
import { MARIADB_PROGRAMS, POSTGRES_PROGRAMS, startMariadb, startPostgres } from '../../support/databases.js';
import type { TestDatabase } from '../../support/databases.js';
import { startKafka, type TestKafka } from '../../support/kafka.js';
import { freePort, HOST, lacks } from '../../support/servers.js';
import { ALL, expected, FINISHED, forSeeds, given, randomInstants, randomWanted } from './support.js';
import { recordsOf, shuffled, stepwise, type Written } from './support.js';

const SMALL_BATCHES = ['-X', 'batch.num.messages=200'];

function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

describe.skipIf(lacks('kcat'))('a topic of answers', () => {
  let kafka: TestKafka;
  let jobs = 0;
  const sinkOf = (topic: string, at = kafka.brokers): KafkaSink => {
    const broker = { address: parseAddress(`kafka://${at}/${topic}`)!, mechanism: 'plain' } as const;
    return { kind: 'kafka', broker, topic, job: `job${jobs++}` };
  };
  const jsonOf = (_job: string, record: Written): string =>
    JSON.stringify(
      'cells' in record
        ? { _job, _instant: record.instant, a: record.cells[0], b: record.cells[1] }
        : { _job, _instant: record.instant, _size: record.size, _previous: record.previous },
    );

  beforeAll(async () => void (kafka = await startKafka()));
  afterAll(() => kafka.stop());

  it("gives its job's instants among the messages of others, from any partitions in any order", () =>
    forSeeds(4, async (dice) => {
      const [instants, wanted, sink] = [randomInstants(dice), randomWanted(dice), sinkOf('shared')];
      const lines = recordsOf(instants).flatMap((record) => [jsonOf(sink.job, record), jsonOf(`${sink.job}x`, record)]);
      const steps = chunks(shuffled(dice, [...lines, 'no JSON']), 20).map(
        (some) => () => kafka.produce('shared', dice.between(0, 3), some),
      );
      await prepareSink(sink, ALL);
      const following = { ...stepwise(steps), limits: { pauseMs: 0, bytes: dice.pick([600, 1e6]) } };
      expect(await given(readSink(sink, wanted, following))).toEqual(expected(instants, wanted));
    }));

  it('resumes without reading the past, but finds a row that was written early', async () => {
    const instants = Array.from({ length: 3000 }, (_, instant) => ({ instant, rows: [['a', `${instant}`]] }));
    const [sink, wanted] = [sinkOf('long'), { ...ALL, after: 2990 }];
    const lines = recordsOf(instants).map((record) => jsonOf(sink.job, record));
    await kafka.produce('long', 0, [`{"_job":"${sink.job}"`, ...lines], ...SMALL_BATCHES);
    expect(await given(readSink(sink, { ...wanted, last: 2999 }, {}))).toEqual(expected(instants, wanted));
    await expect(given(readSink(sink, ALL, FINISHED))).rejects.toThrow(
      'long/0, offset 0: a record of the answers is not JSON',
    );
    await kafka.produce('early', 0, [...lines.splice(-2, 1), ...lines], ...SMALL_BATCHES);
    expect(await given(readSink({ ...sink, topic: 'early' }, wanted, FINISHED))).toEqual(expected(instants, wanted));
  });

  it('shows a broker that is down', async () => {
    const sink = sinkOf('a', `${HOST}:${await freePort()}`);
    await expect(prepareSink(sink, ALL)).rejects.toThrow(/cannot read kafka:.*ECONNREFUSED/);
  });
});

const SYSTEMS = [
  {
    name: 'PostgreSQL',
    programs: POSTGRES_PROGRAMS,
    start: () => startPostgres(),
    text: (hex: string) => `convert_from('\\x${hex}', 'UTF8')`,
    upsert: 'ON CONFLICT (instant, id) DO UPDATE SET size = EXCLUDED.size',
  },
  {
    name: 'MariaDB',
    programs: MARIADB_PROGRAMS,
    start: startMariadb,
    text: (hex: string) => `_utf8mb4 X'${hex}'`,
    upsert: 'ON DUPLICATE KEY UPDATE size = VALUES(size)',
  },
];

// Starting MariaDB takes seconds, so it is left to the long form.
for (const { name, programs, start, text, upsert } of SYSTEMS.slice(0, process.env.LAW_RUNS ? 2 : 1)) {
  describe.skipIf(lacks(...programs))(`a table of answers in ${name}`, () => {
    let database: TestDatabase;
    const sinkOf = (table: string): JdbcSink => ({
      kind: 'jdbc',
      address: parseAddress(database.url)!,
      table,
      folder: '.',
    });

    /** A row's size counts its copies so far. */
    function upsertsOf(table: string, records: readonly Written[]): string[] {
      const counts = new Map<string, number>();
      return records.map((record) => {
        const { instant } = record;
        const into = (columns: string, values: unknown[]) =>
          `INSERT INTO ${table} (instant, id, size, ${columns}) VALUES (${instant}, ${values.join()}) ${upsert}`;
        if (!('cells' in record)) return into('previous', ["'mark'", record.size, record.previous ?? 'NULL']);
        const id = createHash('sha256').update(JSON.stringify(record.cells)).digest('hex');
        counts.set(instant + id, (counts.get(instant + id) ?? 0) + 1);
        const cells = record.cells.map((cell) => (cell === null ? 'NULL' : text(Buffer.from(cell).toString('hex'))));
        return into('c1, c2', [`'${id}'`, counts.get(instant + id), ...cells]);
      });
    }

    beforeAll(async () => void (database = await start()));
    afterAll(() => database.remove());

    it('gives each instant once, though recoveries write records again', () =>
      forSeeds(6, async (dice) => {
        const [instants, wanted, sink] = [randomInstants(dice), randomWanted(dice), sinkOf('answers_1')];
        const upserts = upsertsOf(sink.table, shuffled(dice, recordsOf(instants)));
        const failure = dice.between(0, upserts.length);
        const written = [...upserts.slice(0, failure), ...upserts.slice(dice.between(0, failure))];
        await prepareSink(sink, ALL);
        await prepareSink(sink, ALL);
        const steps = chunks(written, 5).map((some) => () => database.sql(some.join(';')));
        const following = { ...stepwise(steps), limits: { pauseMs: 0, bytes: dice.pick([1, 1e6]) } };
        expect(await given(readSink(sink, wanted, following))).toEqual(expected(instants, wanted));
        await removeAnswers(sink);
      }));

    it('names what a finished job has not written, a table that is gone, and a name that Flink would misread', async () => {
      const sink = sinkOf('answers_2');
      const [row, mark] = upsertsOf(sink.table, recordsOf([{ instant: 1, rows: [['a', 'b']] }]));
      await prepareSink(sink, ALL);
      await database.sql(row);
      await expect(given(readSink(sink, ALL, FINISHED))).rejects.toThrow(/mark of instant 1 is missing/);
      await database.sql(`DELETE FROM answers_2; ${mark}`);
      await expect(given(readSink(sink, ALL, FINISHED))).rejects.toThrow(/only 0 of its 1 rows/);
      await removeAnswers(sink);
      await expect(given(readSink(sink, ALL, FINISHED))).rejects.toThrow(/answers_2.* exist/);
      await expect(prepareSink(sinkOf('My answers'), ALL)).rejects.toThrow(/not supported as the name/);
    });
  });
}
