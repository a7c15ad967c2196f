// A condition on two rows, each left in its own batch. Nothing is copied, so one pair costs as little as one of many.

import type { Expr } from '../../plan/expr.js';
import type { Vector } from '../../values/batch.js';
import type { Layout } from '../layout.js';
import { StageWriter } from './stages.js';

export interface RowInBatch {
  readonly vectors: readonly Vector[];
  readonly row: number;
}

export type RowsTest = (left: RowInBatch, right: RowInBatch) => boolean;

export function compileRowsTest(layouts: readonly Layout[], condition: Expr): RowsTest {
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
