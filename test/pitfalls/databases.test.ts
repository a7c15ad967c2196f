// Faults of database sources that neighbouring systems are known for.

import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Ontide } from '../../src/index.js';
import { PATIENTLY } from '../databases/support.js';
import { runOntide } from '../support/command.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres } from '../support/databases.js';
import type { TestDatabase } from '../support/databases.js';
import { writeProject } from '../support/project.js';
import { linesOf } from '../support/readings.js';
import { lacks } from '../support/servers.js';
import { column, map, project, select } from './support.js';

describe.skipIf(lacks(...POSTGRES_PROGRAMS))('with PostgreSQL', () => {
  let db: TestDatabase;
  beforeAll(async () => void (db = await startPostgres()));
  afterAll(() => db.remove());

  describe('10: invalid or ambiguous dateTimes', () => {
    it.each(['always', 'never'])("reads them in the source's zone and not the host's, with load: %s", async (load) => {
      await db.sql(`CREATE TABLE ${load} AS SELECT 1 AS id, timestamptz '2026-06-01 08:00:00+02' AS zoned,
        timestamp '2026-10-25 02:30' AS local, true AS flag`);
      const files = project({
        tables: `${load}: { from: "${db.url}", zone: Europe/Berlin, load: ${load} }`,
        mapping: map(load, '{id}', { ':zoned': column('zoned'), ':local': column('local'), ':flag': column('flag') }),
        query: `SELECT ?zoned ?local ?flag { ?x :zoned ?zoned ; :local ?local ; :flag ?flag
          FILTER (?flag && ?zoned = "2026-06-01T06:00:00Z"^^xsd:dateTime && ?local < "2026-10-25T01:00:00Z"^^xsd:dateTime) }`,
      });
      const { stdout } = await runOntide(['run', writeProject(files), '--format', 'csv'], {
        env: { TZ: 'Asia/Tokyo' },
      });
      expect(stdout.trim().split(/\s+/)[1]).toBe('2026-06-01T06:00:00Z,2026-10-25T00:30:00Z,true');
    });
  });

  describe('22: polling skips a row that commits late', () => {
    it('gives each row once, whatever the order of its id, and though they share a time', async () => {
      await db.sql('CREATE TABLE s (id int GENERATED ALWAYS AS IDENTITY (START 7) PRIMARY KEY, t int)');
      const files = project({
        stream: `from: "${db.url}"`,
        mapping: map('s', 'o/{id}', { ':v': column('id') }),
        query: select('?v'),
      });
      const ontide = await Ontide.open(writeProject(files));
      onTestFinished(() => ontide.close());
      const subscription = await ontide.subscribe({ query: 'q' });
      await expect.poll(() => db.sql('SELECT state FROM pg_stat_replication'), PATIENTLY).toEqual(['streaming']);

      const slow = await connectPostgres(db.port);
      onTestFinished(() => slow.end());
      await slow.query('BEGIN; INSERT INTO s (t) VALUES (1)');
      await db.sql('INSERT INTO s (t) VALUES (1)');
      const [lsn] = await db.sql('SELECT pg_current_wal_lsn()');
      const isTaken = `SELECT confirmed_flush_lsn >= '${lsn}' FROM pg_replication_slots`;
      await expect.poll(() => db.sql(isTaken), PATIENTLY).toEqual(['true']);
      await slow.query('COMMIT');
      await db.sql('INSERT INTO s (t) VALUES (11)');

      for await (const answer of subscription) return expect(linesOf(answer)).toEqual(['10: v=7', '10: v=8']);
      expect.unreachable();
    });
  });
});
