// A table of a real PostgreSQL server as a live stream, as a history, and replayed.

import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Ontide } from '../../src/index.js';
import type { TimeRange } from '../../src/plan/history.js';
import type { FollowOptions, SourceEvent } from '../../src/sources/connector.js';
import { selectFrom } from '../../src/sql/write/index.js';
import { scan } from '../../src/plan/build.js';
import { column, map, select } from '../pitfalls/support.js';
import { runOntide, startOntide } from '../support/command.js';
import type { Started } from '../support/command.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres } from '../support/databases.js';
import type { TestDatabase } from '../support/databases.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { linesOf } from '../support/readings.js';
import { lacks } from '../support/servers.js';
import { expectedOf, faultOf, open, PATIENTLY, sourceOf, tableFor, textsOf } from './support.js';
import { POSTGRES_PRELUDE, POSTGRES_TYPES } from './types.js';

type ChunkEvent = Extract<SourceEvent, { kind: 'chunk' }>;

describe.skipIf(lacks(...POSTGRES_PROGRAMS))('PostgreSQL', () => {
  let db: TestDatabase;
  let walLevel = 'logical';
  let tables = 0;

  beforeAll(async () => {
    db = await startPostgres(() => ({ wal_level: walLevel, max_replication_slots: '40' }));
    await db.sql(POSTGRES_PRELUDE);
  });
  afterAll(() => db.remove());

  /** Each row's time is a hundredth of a second for each of its id. */
  async function newTable(rest = '', key = ', PRIMARY KEY (id)'): Promise<string> {
    const name = `readings${++tables}`;
    await db.sql(`CREATE TABLE ${name} (id int, ts timestamptz ${key}) ${rest}`);
    return name;
  }
  const rows = (table: string, from: number, to = from): string =>
    `INSERT INTO ${table} SELECT id, to_timestamp(id / 100.0) FROM generate_series(${from}, ${to}) id`;
  const range = (from: number, to: number): number[] => Array.from({ length: to - from + 1 }, (_, i) => from + i);
  const yaml = (table: string, settings = 'time: ts'): string =>
    `streams: { s: { from: "${db.url}?table=${table}", ${settings} } }`;
  const slots = (what: string, where = 'active'): Promise<string[]> =>
    db.sql(`SELECT ${what} FROM pg_replication_slots WHERE ${where}`);

  /** Stands in for the service, so that a test chooses what is read and acknowledged. */
  async function follow(text: string, options: Partial<FollowOptions> = {}) {
    const [stream] = (await open(text)).streams;
    const abort = new AbortController();
    const source = stream.connector?.(stream, { clock: () => Date.now() * 1000, signal: abort.signal, ...options });
    const iterator = (source as AsyncIterable<SourceEvent>)[Symbol.asyncIterator]();
    const events: SourceEvent[] = [];
    const chunks = (): ChunkEvent[] => events.filter((event) => event.kind === 'chunk');
    const given: number[] = [];
    const ids = (): number[] => given;
    const until = async (holds: () => boolean, acknowledges = true): Promise<SourceEvent> => {
      do {
        const event = (await iterator.next()).value as SourceEvent;
        events.push(event);
        if (event.kind !== 'chunk') continue;
        given.push(...Array.from(event.chunk.rows.vectors[0], Number));
        if (acknowledges) event.acknowledge?.();
      } while (!holds());
      return events[events.length - 1];
    };
    const stop = async (): Promise<void> => {
      abort.abort();
      await iterator.return?.();
    };
    onTestFinished(stop);
    return {
      events,
      chunks,
      ids,
      until,
      stop,
      next: (kind: SourceEvent['kind']) => until(() => events.at(-1)?.kind === kind),
      upTo: (id: number, acknowledges = true) => until(() => ids().at(-1) === id, acknowledges),
      texts: () => chunks().flatMap(({ chunk }) => textsOf(stream.source, chunk.rows)),
      warnings: () => events.flatMap((event) => (event.kind === 'warning' ? event.warning.message : [])),
    };
  }

  async function started(text: string, options?: Partial<FollowOptions>): ReturnType<typeof follow> {
    const follower = await follow(text, options);
    await follower.next('caught-up');
    return follower;
  }

  describe('as a live stream', () => {
    it('gives the values that it gives as a table', async () => {
      for (const [i, each] of POSTGRES_TYPES.entries()) {
        const [create, insert] = tableFor(`type${i}`, each).split('; ');
        await db.sql(create);
        const follower = await started(yaml(`type${i}`, 'zone: Europe/Berlin'));
        await db.sql(insert);
        await follower.upTo(each.length - 2);
        expect(follower.texts(), each[0]).toEqual(expectedOf(each));
        await follower.stop();
      }
      await expect.poll(() => slots('slot_name', 'true'), PATIENTLY).toEqual([]);
    });

    it('counts updates, deletes and truncates, and warns once', async () => {
      const table = await newTable();
      const follower = await started(yaml(table));
      for (const sql of [
        rows(table, 1, 3),
        `UPDATE ${table} SET ts = now() WHERE id < 3`,
        `DELETE FROM ${table} WHERE id = 3`,
      ]) {
        await db.sql(sql);
      }
      await db.sql(`TRUNCATE ${table}; ${rows(table, 4)}`);
      await follower.upTo(4);
      expect(follower.ids()).toEqual([1, 2, 3, 4]);
      expect(follower.events.reduce((sum, event) => sum + (event.kind === 'ignored' ? event.count : 0), 0)).toBe(4);
      expect(follower.warnings()).toEqual([expect.stringContaining('are ignored')]);
    });

    it('leaves a table with no key open to updates, and names a column that is not sent', async () => {
      const table = await newTable('', ', twice int GENERATED ALWAYS AS (2 * id) STORED');
      const follower = await started(yaml(table));
      await db.sql(`${rows(table, 1)}; UPDATE ${table} SET id = 2`);
      await follower.upTo(1);
      expect(follower.warnings().join()).toMatch(/go unnoticed.*without column twice/);
    });

    it('follows partitions, also new ones, and no other table of the publication', async () => {
      const [table, other] = [await newTable('PARTITION BY RANGE (id)'), await newTable()];
      await db.sql(`CREATE TABLE low PARTITION OF ${table} FOR VALUES FROM (0) TO (5);
        CREATE PUBLICATION "Both" FOR TABLE ${table}, ${other} WITH (publish_via_partition_root)`);
      const followers = [await started(yaml(table)), await started(yaml(table, 'time: ts, publication: Both'))];
      await db.sql(`${rows(table, 4)}; ${rows(other, 1)};
        CREATE TABLE high PARTITION OF ${table} FOR VALUES FROM (5) TO (9); ${rows('high', 5)}`);
      for (const follower of followers) await follower.upTo(5);
      expect(followers.map(({ ids }) => ids())).toEqual([
        [4, 5],
        [4, 5],
      ]);
    });

    it('confirms only what is acknowledged, and then the changes of other tables too', async () => {
      const [table, other] = [await newTable(), await newTable()];
      const follower = await started(yaml(table), { identity: table });
      await db.sql(rows(table, 1));
      const first = (await follower.upTo(1, false)) as ChunkEvent;
      const [, lsn] = (first.offset as string).split(' ');
      await db.sql(rows(other, 1));
      const [end] = await db.sql('SELECT pg_current_wal_lsn()');
      const waiting = follower.upTo(2);
      const [now] = await db.sql('SELECT now()::text');
      const replies = `SELECT sent_lsn >= '${end}' AND reply_time > '${now}' FROM pg_stat_replication`;
      await expect.poll(() => db.sql(replies), PATIENTLY).toEqual(['true']);
      expect(await slots(`confirmed_flush_lsn < '${lsn}'`)).toEqual(['true']);
      first.acknowledge?.();
      await expect.poll(() => slots(`confirmed_flush_lsn >= '${end}'`), PATIENTLY).toEqual(['true']);
      await db.sql(rows(table, 2));
      await waiting;
    });

    it('holds the server back in a large transaction, and resumes in its middle', async () => {
      const table = await newTable('', ", wide text DEFAULT repeat('x', 500)");
      const before = await started(yaml(table), { identity: table });
      await db.sql(rows(table, 1, 60_000));
      const { offset } = (await before.until(() => before.ids().length > 0)) as ChunkEvent;
      const blocked = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'WalSenderWriteData'";
      await expect.poll(() => db.sql(blocked), PATIENTLY).toEqual(['1']);
      await before.stop();
      const after = await follow(yaml(table), { identity: table, offset });
      await after.upTo(60_000);
      expect(before.ids().length).toBeLessThan(10_000);
      expect([...before.ids(), ...after.ids()]).toEqual(range(1, 60_000));
    });

    it.each([
      ['a lasting slot', 'kept', 'SIGINT'],
      ['a lasting slot and a crash', 'crashed', 'SIGQUIT'],
      ['a temporary slot', undefined, 'SIGINT'],
    ] as const)('shows an outage, and goes on with no gap or repeat, with %s', async (_, identity, signal) => {
      const table = await newTable('', '');
      await db.sql(rows(table, 1, 2));
      const follower = await started(yaml(table, 'time: ts, lateness: 1s'), { identity });
      await db.sql(rows(table, 3, 5));
      await follower.upTo(5);
      const [outage] = await Promise.all([follower.next('outage'), db.stop(signal)]);
      expect(outage).toMatchObject({ reason: expect.stringContaining('cannot reach') as string });
      await db.start();
      await db.sql(rows(table, 5, 7));
      await follower.next('caught-up');
      await db.sql(rows(table, 8));
      await follower.upTo(8);
      expect(follower.ids()).toEqual([3, 4, 5, 5, 6, 7, 8]);
    });

    it('says when its slot is in use or gone, and goes on once that is put right', async () => {
      const table = await newTable();
      const text = yaml(table, 'time: ts, slot: mine');
      const first = await started(text);
      const second = await follow(text, { offset: first.chunks()[0].offset });
      expect(await second.next('outage')).toMatchObject({
        reason: expect.stringContaining('mine is in use') as string,
      });
      await first.stop();
      await expect.poll(() => slots('slot_name'), PATIENTLY).toEqual([]);
      await db.sql("SELECT pg_drop_replication_slot('mine')");
      const { reason } = (await second.next('outage')) as { reason: string };
      expect(reason).toContain('is gone');
      await db.sql(reason.replace(/.*run: /, ''));
      await db.sql(rows(table, 1));
      await second.upTo(1);
      expect(second.ids()).toEqual([1]);
    });

    it('says what a role or a table lacks', async () => {
      const table = await newTable();
      await db.sql(`CREATE USER guest PASSWORD 'word' IN ROLE pg_read_all_data; CREATE VIEW seen AS TABLE ${table}`);
      const asGuest = yaml(table, 'time: ts, user: guest, password: word');
      expect(await faultOf(yaml('seen'), { following: 'required' })).toContain('it is not a table');
      expect(await faultOf(asGuest, { following: 'required' })).toContain('ALTER ROLE "guest" REPLICATION');
      await db.sql('ALTER ROLE guest REPLICATION');
      const follower = await follow(asGuest);
      const { reason } = (await follower.next('outage')) as { reason: string };
      await db.sql(/CREATE PUBLICATION .*\)/.exec(reason)?.[0] ?? reason);
      await follower.next('caught-up');
    });
  });

  describe('as a history', () => {
    async function idsIn(text: string, ...ranges: TimeRange[]): Promise<unknown[]> {
      const [stream] = (await open(text)).streams;
      const history = await stream.history?.();
      const found: unknown[] = [history?.earliest, history?.latest];
      for (const each of ranges) {
        const ids = [];
        for await (const batch of history?.rows(each) ?? []) ids.push(...Array.from(batch.vectors[0], Number));
        found.push(ids);
      }
      return found;
    }

    it.each([
      ['timestamptz', 'to_timestamp(86400 * id)', 'time: t'],
      ['timestamp', "timestamp '1970-01-01 01:00' + id * interval '1 day'", 'time: { column: t, zone: Europe/Berlin }'],
      ['timestamp', "timestamp '1970-01-01 02:00' + id * interval '1 day'", 'time: t, zone: "+02:00"'],
      ['date', "date '1970-01-01' + id", 'time: t'],
      [
        'text',
        "to_char(date '1970-01-01' + id, 'YYYY-MM-DD') || 'T00:00:00Z'",
        'time: t, columns: { id: integer, t: timestamp }',
      ],
      ['bigint', '86400e9 * id + 999', 'time: { column: t, unit: ns }'],
      ['float8', '86400 * id', 'time: { column: t, unit: s }'],
    ])('reads ranges of a %s in order: %s', async (type, value, settings) => {
      const table = `old${++tables}`;
      await db.sql(`CREATE TABLE ${table} (id int, t ${type});
        INSERT INTO ${table} SELECT id, ${value} FROM unnest('{3, -2, 1, 0, 2, NULL}'::int[]) id`);
      const day = 86_400e6;
      const ranges = [
        { from: -Infinity, to: Infinity },
        { from: -2 * day, to: day },
        { from: 1, to: 3 * day - 1 },
        { from: -Infinity, to: 2 * day, last: 2 },
      ];
      expect(await idsIn(`streams: { ${table}: { history: "${db.url}", ${settings} } }`, ...ranges)).toEqual([
        ...[-2 * day, 3 * day],
        ...[
          [-2, 0, 1, 2, 3],
          [-2, 0, 1],
          [1, 2],
          [1, 2],
        ],
      ]);
    });

    const counting = (table: string, settings: string): string =>
      writeProject({
        'ontide.yaml': `${yaml(table, settings)}\nmappings: m.ttl\nqueries: q.rq`,
        'm.ttl': PREFIXES + map('s', 'o/{id}', { ':v': column('id') }),
        'q.rq': PREFIXES + select('(COUNT(*) AS ?n)', { window: 'RANGE PT1S STEP PT1S' }),
      });

    it('is replayed in time order by `ontide run`', async () => {
      const table = await newTable();
      await db.sql(`${rows(table, 150, 170)}; ${rows(table, 0, 149)}`);
      const { stdout, stderr } = await runOntide(['run', counting(table, 'time: ts'), '--format', 'csv']);
      expect(stdout.match(/Z,\d+/g)).toEqual(['Z,100', 'Z,71']);
      expect(stderr).toContain('171 rows read, 0 late');
    });

    it('meets the live stream of the same table with no gap or repeat, while rows pour in', async () => {
      const table = await newTable();
      await db.sql(rows(table, 0, 249));
      const client = await connectPostgres(db.port);
      onTestFinished(() => client.end());
      const opening = Ontide.open(counting(table, `time: ts, lateness: 50ms, history: "${db.url}"`));
      onTestFinished(async () => (await opening).close());
      for (let id = 250; id <= 1000; id++) await client.query(rows(table, id));
      await expect.poll(() => slots('count(*)'), PATIENTLY).toEqual(['1']);
      await client.query(rows(table, 1001, 1010));
      const lines = [];
      for await (const answer of await (await opening).subscribe({ query: 'q', after: new Date(0) })) {
        if (lines.push(...linesOf(answer)) === 10) break;
      }
      expect(lines).toEqual(range(1, 10).map((second) => `${second}: n=100`));
    });

    it('loses and doubles no row when the service is killed, with --data-dir', async () => {
      const table = await newTable('', '');
      const folder = counting(table, 'time: ts, password: hunter2');
      type Status = { accepted: number; late: number; ready: boolean };
      const serve = async (): Promise<{ service: Started; url: string; status: () => Promise<Status> }> => {
        const service = startOntide(['serve', folder, '--port', '0', '--data-dir', `${folder}/data`]);
        onTestFinished(async () => void (await service.stop('SIGKILL')));
        const [url] = await service.printed(/^http:\/\/127\.0\.0\.1:\d+/);
        const status = async (): Promise<Status> => {
          const body = (await (await fetch(`${url}/streams`)).json()) as { streams: Status[] } | Status[];
          return ('streams' in body ? body.streams : body)[0];
        };
        return { service, url, status };
      };
      let { service, url, status } = await serve();
      await expect.poll(status, PATIENTLY).toMatchObject({ ready: true });
      for (let round = 0; round < 3; round++) {
        const { accepted } = await status();
        await db.sql(rows(table, 15_000 * round, 15_000 * round + 14_989));
        await expect
          .poll(async () => (await status()).accepted, { ...PATIENTLY, interval: 1 })
          .toBeGreaterThan(accepted);
        await service.stop('SIGKILL');
        await db.sql(rows(table, 15_000 * round + 14_990, 15_000 * round + 14_999));
        ({ service, url, status } = await serve());
      }
      await expect.poll(status, PATIENTLY).toMatchObject({ ready: true, accepted: 45_000, late: 0 });
      const query = `${PREFIXES} SELECT (COUNT(*) AS ?n) { GRAPH <s> { ?o :v ?v } }`;
      const reply = await fetch(`${url}/sparql?query=${encodeURIComponent(query)}`, {
        headers: { accept: 'text/csv' },
      });
      expect(await reply.text()).toBe('n\r\n45000\r\n');
      const { stderr } = await service.stop();
      const files = readdirSync(`${folder}/data`, { withFileTypes: true }).filter((entry) => entry.isFile());
      const stored = files.map(({ name }) => readFileSync(`${folder}/data/${name}`, 'latin1'));
      expect([stderr, ...stored].some((text) => text.includes('hunter2'))).toBe(false);
    });
  });

  it('looks a uuid up by its index, and passes over text that is none', async () => {
    await db.sql(`CREATE TABLE things (id uuid PRIMARY KEY); 
      INSERT INTO things SELECT md5(n::text)::uuid FROM generate_series(1, 20000) n; ANALYZE things`);
    const source = sourceOf(await open(`tables: { things: { from: "${db.url}", load: never } }`), 'things');
    const [id] = await db.sql('SELECT id FROM things LIMIT 1');
    const plan = scan(source, 't');
    const statement = selectFrom(plan, [{ name: plan.columns[0].name, values: [id, 'no uuid', id.toUpperCase()] }]);
    const run = async (text: string): Promise<unknown[]> => {
      const found = [];
      for await (const batch of source.residence?.database.query({ ...statement, text }) ?? [])
        found.push(...batch.vectors[0]);
      return found;
    };
    expect(await run(statement.text)).toEqual([id]);
    expect((await run(`EXPLAIN ${statement.text}`)).join()).toContain('things_pkey');
  });

  it('tells a service, and `check`, that wal_level must be logical', async () => {
    const folder = writeProject({ 'ontide.yaml': yaml(await newTable()) });
    await expect.poll(() => slots('slot_name'), PATIENTLY).toEqual([]);
    await slots('pg_drop_replication_slot(slot_name)', 'true');
    walLevel = 'replica';
    await db.restart();
    const remedy = expect.stringContaining('SET wal_level = logical') as string;
    expect(await runOntide(['serve', folder, '--port', '0'])).toMatchObject({ status: 1, stderr: remedy });
    expect(await runOntide(['check', folder])).toMatchObject({ status: 0, stderr: remedy });
  });
});
