// The equalities of a join that Flink can hash on.

import type { Expr } from '../../plan/expr.js';
import { and, columnsIn, conjuncts } from '../../plan/expr.js';
import type { SplitJoin } from '../../plan/join-keys.js';
import { splitJoin } from '../../plan/join-keys.js';
import type { Join } from '../../plan/plan.js';
import { attempt, Draft } from '../../sql/write/draft.js';
import { ExpressionWriter } from '../../sql/write/expressions.js';
import { FLINK } from '../../sql/write/flink/index.js';

export type Pairing = Pick<Join, 'inputs' | 'condition'>;

function isWritable(expr: Expr): boolean {
  const columns = new Map(columnsIn(expr).map(({ name, type }) => [name, { text: 'c', type }]));
  return attempt(() => new ExpressionWriter(new Draft(FLINK), columns).write(expr)) !== undefined;
}

/** Each conjunct by itself, with one pair of keys or none. */
export function keyedConjuncts({ inputs, condition }: Pairing): (SplitJoin & { readonly conjunct: Expr })[] {
  return conjuncts(condition).map((conjunct) => {
    const split = splitJoin({ inputs, condition: conjunct });
    const isKey = [...split.leftKeys, ...split.rightKeys].every(isWritable);
    return isKey ? { ...split, conjunct } : { ...split, leftKeys: [], rightKeys: [], rest: conjunct, conjunct };
  });
}

/** As `splitJoin`. An equality whose keys cannot be written stays among the rest. */
export function keysOf(join: Pairing): Omit<SplitJoin, 'left' | 'right'> {
  const parts = keyedConjuncts(join);
  return {
    leftKeys: parts.flatMap(({ leftKeys }) => leftKeys),
    rightKeys: parts.flatMap(({ rightKeys }) => rightKeys),
    rest: and(parts.flatMap(({ rest }) => conjuncts(rest))),
  };
}
