// The last of the solution modifiers: ORDER BY, the projection, DISTINCT, OFFSET and LIMIT.

import { distinct, keep, project } from '../../../plan/build.js';
import type { ColumnRef } from '../../../plan/expr.js';
import { columnsIn, variable } from '../../../plan/expr.js';
import type { Output, Plan, SortKey } from '../../../plan/plan.js';

interface Sequence {
  readonly outputs: readonly Output[];
  readonly threads: readonly ColumnRef[];
  /** Each key is a column. */
  readonly order: readonly SortKey[];
  readonly isDistinct: boolean;
  readonly offset: number;
  readonly count: number;
  /** The order shows in the answer, so the plan keeps the columns of its keys. */
  readonly showsOrder: boolean;
}

export function lowerSequence(input: Plan, sequence: Sequence): Plan {
  const { outputs, threads, isDistinct, offset, count, showsOrder } = sequence;
  const isSliced = offset > 0 || count < Infinity;
  const order = isSliced || showsOrder ? sequence.order : [];
  const selected = outputs.map(({ name }) => variable(name));
  const hidden = columnsIn(...order.map(({ expr }) => expr)).filter(
    (key) => !outputs.some(({ name }) => name === key.name),
  );

  let plan = project(input, [...outputs, ...keep([...threads, ...hidden])]);
  if (isDistinct && hidden.length > 0) {
    // Of the rows that look alike, the first in order stays.
    plan = { kind: 'limit', input: plan, partition: [...threads, ...selected], order, offset: 0, count: 1 };
  } else if (isDistinct) {
    plan = distinct(plan);
  }
  if (isSliced) {
    const ties = selected.map((expr) => ({ expr, descending: false }));
    plan = { kind: 'limit', input: plan, partition: threads, order: [...order, ...ties], offset, count };
  }
  return showsOrder ? plan : project(plan, keep([...selected, ...threads]));
}
