// Checks that a database gives, for what is pushed down to it, the rows that the engine does.

import fc from 'fast-check';
import { expect } from 'vitest';
import { Dataflow, evaluate } from '../../../src/engine/dataflow.js';
import { residentScans } from '../../../src/plan/analyses/resident.js';
import { scan } from '../../../src/plan/build.js';
import type { Source } from '../../../src/plan/catalog.js';
import type { Residence } from '../../../src/plan/database.js';
import type { Plan } from '../../../src/plan/plan.js';
import { nodesOf, transform } from '../../../src/plan/walk.js';
import { describeSql, pushDown, selectFrom } from '../../../src/sql/write/index.js';
import { batchOf, rowsOf, type Batch } from '../../../src/values/batch.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import { sameValue, type Value } from '../../../src/values/value.js';
import { Dice } from '../../laws/generate/dice.js';
import { COLUMNS, RandomPlans, randomRows } from './random-plans.js';

const SEED = Number(process.env.LAW_SEED ?? 1);
const RUNS = Number(process.env.LAW_RUNS ?? 250);

export function diceFor(seed: number): Dice {
  let random: fc.Random | undefined;
  const catcher = new (class extends fc.Arbitrary<null> {
    generate(given: fc.Random): fc.Value<null> {
      random = given;
      return new fc.Value(null, undefined);
    }
    canShrinkWithoutContext = (value: unknown): value is null => value === undefined;
    shrink = (): fc.Stream<fc.Value<null>> => fc.Stream.nil();
  })();
  fc.sample(catcher, { seed, numRuns: 1 });
  return new Dice(random as fc.Random);
}

export interface ResidentTable {
  readonly rows: readonly Value[][];
  readonly residence: Residence;
}

function spelled(rows: readonly (readonly Value[])[]): string[] {
  const spell = (value: Value): string => `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
  return rows.map((row) => JSON.stringify(row.map(spell))).sort();
}

async function fetched(plan: Plan, tables: ReadonlyMap<string, Batch>): Promise<Value[][]> {
  const dataflow = new Dataflow(tables, DEFAULT_TICK, undefined, {});
  const batches: Batch[] = [];
  dataflow.connect(plan, (rows) => batches.push(rows));
  for (dataflow.open(0); !dataflow.close(0); dataflow.resume()) await dataflow.waiting;
  return batches.flatMap(rowsOf);
}

/** One more table is in memory. Gives the share of the plans with resident tables that became a single statement. */
export async function checkPlans(
  resident: readonly ResidentTable[],
  only?: (sources: readonly Source[]) => Plan,
): Promise<number> {
  const all = [...resident.map(({ rows }) => rows), randomRows(diceFor(SEED), 8, [])];
  const sources = all.map((_, i): Source => ({ kind: 'table', name: `t${i}`, columns: COLUMNS }));
  const tables = new Map(sources.map(({ name }, i) => [name, batchOf(all[i], COLUMNS.length)]));
  const rowsIn = (plan: Plan): Batch => evaluate(plan, tables, DEFAULT_TICK);
  let [tried, whole] = [0, 0];
  for (let run = 0; run < (only ? 1 : RUNS); run++) {
    const dice = diceFor(SEED * 1_000_000 + run);
    const plan = only?.(sources) ?? new RandomPlans(dice, sources).plan(dice.between(1, 3));
    const moved = transform(plan, (node) => {
      if (node.kind !== 'scan') return node;
      return { ...node, source: { ...node.source, residence: resident[sources.indexOf(node.source)]?.residence } };
    });
    if (residentScans(moved).length === 0) continue;
    const pushed = pushDown(moved, rowsIn);
    const about = `run ${run} of seed ${SEED}\n${describeSql(pushed).join('\n')}`;
    const actual = await fetched(pushed, tables).catch((error: Error) => expect.fail(`${error.message}\n${about}`));
    expect(spelled(actual), about).toEqual(spelled(rowsOf(rowsIn(plan))));
    tried++;
    if (nodesOf(pushed).length === 1) whole++;
  }
  return whole / tried;
}

/** A look-up gives every row with one of its keys, and no other unless a key cannot be written. */
export async function checkLookups({ rows, residence }: ResidentTable): Promise<void> {
  const table = scan({ kind: 'table', name: 't', columns: COLUMNS, residence }, 't');
  for (let run = 0; run < RUNS / 5; run++) {
    const dice = diceFor(SEED * 1_000_000 + run);
    const places = dice.some(1, 2, [...COLUMNS.keys()]);
    const keys = [...dice.some(0, 3, rows), ...randomRows(dice, dice.pick([0, 2, 60]), [])];
    const parts = places.map((place) => ({ name: table.columns[place].name, values: keys.map((key) => key[place]) }));
    const statement = selectFrom(table, parts);
    const found: Value[][] = [];
    for await (const batch of residence.database.query(statement)) found.push(...rowsOf(batch));
    const isWanted = (row: readonly Value[]): boolean =>
      keys.some((key) => places.every((place) => key[place] !== null && sameValue(key[place], row[place])));
    const isExact = places.every((place) => COLUMNS[place].type === 'integer');
    expect(spelled(isExact ? found : found.filter(isWanted)), statement.text).toEqual(spelled(rows.filter(isWanted)));
  }
}
