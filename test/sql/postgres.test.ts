import fc from 'fast-check';
import type pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lexical, parseValue } from '../../src/values/lexical.js';
import type { LiteralType, Value } from '../../src/values/value.js';
import { connectPostgres, POSTGRES_PROGRAMS, startPostgres, type TestDatabase } from '../support/databases.js';
import { lacks } from '../support/servers.js';
import { SEED } from '../values/arbitraries.js';
import { SHARED_QUERIES } from './postgres-queries.js';
import { cellsOf, table, type Cell } from './support.js';

const TYPES = {
  id: 'integer',
  a: 'integer',
  b: 'integer',
  x: 'double',
  s: 'string',
  list: 'string',
  ts: 'timestamp',
} as const;
const DECLARED = 'id int, a int, b int, x float8, s text, list text, ts timestamp';

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { freq: 6 });
const small = maybe(fc.integer({ min: 0, max: 3 }));
const row = fc.tuple(
  small,
  small,
  maybe(fc.integer({ min: -20, max: 20 }).map((quarters) => quarters / 4)),
  maybe(fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'B', ',', ' ', '"', '\\', '{', '😀'), maxLength: 3 })),
  maybe(fc.array(small, { maxLength: 3 }).map((list) => `{${list.map(String).join(', ')}}`)),
  maybe(fc.integer({ min: -1e9, max: 1e9 }).map((steps) => Date.UTC(2026, 5, 1) * 1000 + steps * 31_002)),
);
const SETS = Number(process.env.LAW_RUNS ?? 3);
const tables = fc.sample(fc.noBias(fc.array(row, { minLength: 8, maxLength: 20, size: 'max' })), {
  seed: SEED,
  numRuns: 2 * SETS,
});
const dataSets = Array.from({ length: SETS }, (_, set) =>
  ['t', 'u'].map((name, i) =>
    table(
      name,
      TYPES,
      tables[2 * set + i].map((values, id) => [id, ...values]),
    ),
  ),
);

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
