import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openStore } from '../../../src/store/open.js';
import type { Store } from '../../../src/store/store.js';
import { batchOf } from '../../../src/values/batch.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import type { Value } from '../../../src/values/value.js';
import { writeProject } from '../../support/project.js';
import { checkLookups, checkPlans, diceFor, type ResidentTable } from './agreement.js';
import { COLUMNS, randomRows, UNUSUAL_DOUBLES } from './random-plans.js';

describe('SQL for DuckDB', { timeout: 600_000 }, () => {
  let store: Store;
  beforeAll(async () => void (store = await openStore(writeProject({}), { tick: DEFAULT_TICK })));
  afterAll(() => store.close());

  async function stored(name: string, rows: Value[][]): Promise<ResidentTable> {
    await store.declare({ kind: 'stream', name, columns: COLUMNS });
    const batch = { ...batchOf(rows, COLUMNS.length), times: new Float64Array(rows.length) };
    await store.commit([{ kind: 'rows', stream: name, rows: batch, isLate: false }]);
    return { rows, residence: await store.residenceOf(name) };
  }

  /** The store keeps NaN away from SQL, where a file does not. Here it is made of the sevens. */
  function withNaN({ rows, residence }: ResidentTable): ResidentTable {
    const { name } = COLUMNS[3];
    const sql = residence.columns.get(name)?.sql;
    const columns = new Map(residence.columns).set(name, { sql: `IF(${sql} = 7, CAST('NaN' AS DOUBLE), ${sql})` });
    return { rows: rows.map((row) => (row[3] === 7 ? row.with(3, NaN) : row)), residence: { ...residence, columns } };
  }

  test('random plans give the rows that the engine does', async () => {
    const dice = diceFor(1);
    const tables = [
      withNaN(await stored('a', randomRows(dice, 25, [Infinity, -Infinity]))),
      await stored('b', randomRows(dice, 12, [])),
      await stored('opaque', randomRows(dice, 12, UNUSUAL_DOUBLES).with(0, ['\uD83D', 1, 1, NaN, true, 0, null])),
    ];
    expect(await checkPlans(tables)).toBeGreaterThan(0.4);
  });

  test('a look-up finds the rows with its keys', async () => {
    await checkLookups(withNaN(await stored('c', randomRows(diceFor(2), 40, []))));
  });
});
