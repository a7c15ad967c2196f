import type pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lexical, parseValue } from '../../src/values/lexical.js';
import type { LiteralType, Value } from '../../src/values/value.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres, type TestDatabase } from '../support/databases.js';
import { lacks } from '../support/servers.js';
import { randomTables, SHARED_QUERIES } from './postgres-queries.js';
import { cellsOf, type Cell } from './support.js';

const DECLARED = 'id int, a int, b int, x float8, s text, list text, ts timestamp';

const dataSets = randomTables(Number(process.env.LAW_RUNS ?? 3));

/** PostgreSQL rounds its statistics at each step. */
function spell({ type, value }: Cell): string {
  const text = value === null ? 'null' : lexical(type, value);
  return /^(double|decimal)/.test(type)
    ? text.replace(/-?[\d.]+(e[+-]\d+)?/g, (n) => String(+Number(n).toFixed(9) + 0))
    : text;
}

describe.skipIf(lacks(...POSTGRES_PROGRAMS))('PostgreSQL gives the same rows', { timeout: 120_000 }, () => {
  let server: TestDatabase;
  let client: pg.Client;

  beforeAll(async () => {
    server = await startPostgres(() => ({ timezone: 'UTC', datestyle: 'ISO' }));
    client = await connectPostgres(server.port);
    for (const [set, data] of dataSets.entries()) {
      await client.query(`CREATE SCHEMA s${set}`);
      for (const { source, rows } of data) {
        const name = `s${set}.${source.name}`;
        await client.query(`CREATE TABLE ${name} (${DECLARED})`);
        for (const values of rows) {
          const texts = values.map((value, i) => (value === null ? null : lexical(source.columns[i].type, value)));
          await client.query(`INSERT INTO ${name} VALUES ($1, $2, $3, $4, $5, $6, $7)`, texts);
        }
      }
    }
  }, 120_000);

  afterAll(async () => {
    await client?.end();
    await server?.remove();
  });

  test.each(SHARED_QUERIES)('%s', async (text) => {
    for (const [set, data] of dataSets.entries()) {
      await client.query(`SET search_path = s${set}`);
      const { rows } = await client.query({ text, rowMode: 'array', types: { getTypeParser: () => String } });
      const ours = cellsOf(text, data);
      const read = (cell: string | null, i: number): Cell => {
        const type = (ours.at(0)?.[i].type ?? 'string') as LiteralType;
        return { type, value: cell === null ? null : (parseValue(type, cell) as Value) };
      };
      const sorted = (all: Cell[][]): string[] => all.map((cells) => cells.map(spell).join(' | ')).sort();
      expect(sorted(ours)).toEqual(sorted(rows.map((cells) => cells.map(read))));
    }
  });
});
