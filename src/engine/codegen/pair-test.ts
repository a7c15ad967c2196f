// What a join asks of a pair of rows beyond equal keys. There is no test for a condition that every pair meets.

import type { Expr } from '../../plan/expr.js';
import { conjuncts } from '../../plan/expr.js';
import type { Batch, Vector } from '../../values/batch.js';
import type { Layout } from '../layout.js';
import { sideBySide } from '../layout.js';
import { compileFunction } from './pipeline.js';
import { StageWriter } from './stages.js';

export interface RowInBatch {
  readonly vectors: readonly Vector[];
  readonly row: number;
}

export type RowsTest = (left: RowInBatch, right: RowInBatch) => boolean;

/** Each row is left in its own batch. Nothing is copied, so one pair costs as little as one of many. */
export function compileRowsTest(layouts: readonly Layout[], condition: Expr): RowsTest | undefined {
  if (conjuncts(condition).length === 0) return undefined;
  const writer = new StageWriter();
  const { code } = writer;
  ['left', 'right'].forEach((side, i) => {
    const [vectors, row] = [code.define(`${side}.vectors`), code.define(`${side}.row`)];
    const columns = layouts[i].columns.map((_, place) => `${vectors}[${place}]`);
    writer.load(layouts[i], columns, row);
  });
  code.line('do {');
  writer.write({ kind: 'filter', condition });
  code.line('return true; } while (false); return false;');
  return code.compile('left, right');
}

/** Gives the places of the pairs that meet the condition. A pair has the left columns, then the right. */
export type PairsTest = (pairs: Batch) => number[];

const PLACE: Layout = { columns: [{ name: 'place of the row', type: 'double' }], notNull: new Set() };

export function compilePairsTest(left: Layout, right: Layout, condition: Expr): PairsTest | undefined {
  if (conjuncts(condition).length === 0) return undefined;
  const filtered = compileFunction(sideBySide(sideBySide(left, right), PLACE), [{ kind: 'filter', condition }], PLACE);
  return ({ size, vectors }) => {
    const passed = filtered({ size, vectors: [...vectors, new Float64Array(size).map((_, row) => row)] });
    return Array.from(passed.vectors[0].slice(0, passed.size) as ArrayLike<number>);
  };
}
