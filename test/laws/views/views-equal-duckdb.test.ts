import type { DuckDBConnection } from '@duckdb/node-api';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OntideError } from '../../../src/index.js';
import { resumeFromEach } from '../checkpoints.js';
import { lawOverProjects } from '../law.js';
import { connect, expectedOf } from './duckdb.js';
import { viewCases } from './generate.js';
import { checkLive, checkReplay } from './runs.js';
import { filesOf } from './world.js';

const RUNS = 100;

/** Each must be in some case whose answers change with time. */
const FORMS = [
  /\[NOW]/,
  /\[RANGE \d]/,
  /SLIDE/,
  /\[ROWS/,
  /\[PARTITION/,
  /RSTREAM/,
  /ISTREAM/,
  /DSTREAM/,
  /VIEW q[^]*\bv\d \[/,
  /VIEW q[^]*\bv\d t/,
  /names/,
  /INNER JOIN/,
  /(LEFT|RIGHT) JOIN/,
  /FULL JOIN/,
  /IN \(+SELECT/,
  /EXISTS/,
  /(ALL|ANY) \(+SELECT/,
  /UNION/,
  /EXCEPT/,
  /INTERSECT/,
  /CASE/,
  /HAVING/,
  /DISTINCT \(t/,
  /_AGG\(/,
  /UNNEST/,
];

describe('random views give what DuckDB does on the content of their windows', () => {
  const answered: string[] = [];
  let [tried, refused] = [0, 0];
  let duckdb: DuckDBConnection;
  beforeAll(async () => void (duckdb = await connect()));
  afterAll(() => duckdb.closeSync());

  lawOverProjects(viewCases, filesOf, 'in a replay, and live in any batches', RUNS, async (world, dice) => {
    const expected = await expectedOf(world, duckdb);
    tried++;
    try {
      await checkReplay(world, expected);
    } catch (error) {
      if (!(error instanceof OntideError && error.message.startsWith('this use of an outer column'))) throw error;
      return void refused++;
    }
    await checkLive(world, expected, dice, dice.pick(['from the start', 'resuming']));
    if (dice.chance(0.2)) await resumeFromEach(filesOf(world));
    if (new Set(expected.map(({ rows }) => JSON.stringify(rows))).size > 1) answered.push(world.script);
  });

  it('in cases that have answers, and are seldom refused', () => {
    expect(answered.length).toBeGreaterThan(0.4 * tried);
    expect(refused).toBeLessThan(0.06 * tried);
    expect(FORMS.filter((form) => !answered.some((script) => form.test(script)))).toEqual([]);
  });
});
