// The two inputs of a `nearest`, with a column for each key that its equalities give.

import { columnsOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { keyedBy, splitJoin } from '../../plan/join-keys.js';
import type { Plan } from '../../plan/plan.js';
import type { Nearest } from '../../plan/temporal.js';
import type { Batch } from '../../values/batch.js';
import type { RowsTest } from '../codegen/pair-test.js';
import { compileRowsTest } from '../codegen/pair-test.js';
import { layoutOf, placesIn } from '../layout.js';
import type { JoinInput } from './join-side.js';
import type { Placed } from './row-line.js';
import { columnsOfPlaced } from './row-line.js';

export interface Side extends JoinInput {
  readonly plan: Plan;
  readonly position: number;
  /** How many of its columns are passed on. The others are keys that were worked out. */
  readonly given: number;
}

export type Pairs = readonly [lefts: Placed[], rights: Placed[]];

/** `rest` is what must also hold of a pair with equal keys. */
export function sidesOf(plan: Nearest): { sides: Side[]; rest: Expr } {
  const { left, right, leftKeys, rightKeys, rest } = splitJoin(plan);
  const sides = [keyedBy(left, leftKeys, true), keyedBy(right, rightKeys, true)].map((keyed, side) => ({
    ...keyed,
    width: columnsOf(keyed.plan).length,
    given: columnsOf(plan.inputs[side]).length,
    position: placesIn(keyed.plan, [plan.positions[side]])[0],
  }));
  return { sides, rest };
}

/** Undefined if every pair meets the condition. */
export function testOf(sides: readonly Side[], condition: Expr): RowsTest | undefined {
  const layouts = sides.map(({ plan }) => layoutOf(plan));
  return compileRowsTest(layouts, condition);
}

export function batchOfPairs([lefts, rights]: Pairs, sides: readonly Side[]): Batch {
  const vectors = columnsOfPlaced(lefts, sides[0].given);
  vectors.push(...columnsOfPlaced(rights, sides[1].given));
  return { size: lefts.length, vectors };
}
