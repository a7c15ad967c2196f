// How a row finds its matches among static rows.

import { evaluate } from '../../engine/dataflow.js';
import { identifies } from '../../plan/analyses/keys.js';
import { project } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { and, conjuncts } from '../../plan/expr.js';
import type { Values } from '../../plan/plan.js';
import { groupBy } from '../../values/collections.js';
import { DEFAULT_TICK } from '../../values/time.js';
import type { Value } from '../../values/value.js';
import type { Pairing } from './keys.js';
import { keyedConjuncts, keysOf } from './keys.js';

/** Of rows that are in the script. */
export interface InlineLookup {
  /** Over the left row. Without it, all the rows are one group. */
  readonly key?: Expr;
  readonly groups: ReadonlyMap<Value, Values['rows']>;
  /** What must also hold of a pair. */
  readonly rest: Expr;
  /** The size of the largest group. */
  readonly most: number;
}

function largest(groups: InlineLookup['groups']): number {
  return [...groups.values()].reduce((most, rows) => Math.max(most, rows.length), 0);
}

/** By the one key that leaves the fewest rows to test. */
export function inlineLookup(join: Pairing): InlineLookup {
  const right = join.inputs[1] as Values;
  const all = new Map([[null, right.rows]]);
  let best: InlineLookup = { groups: all, rest: join.condition, most: right.rows.length };
  const parts = keyedConjuncts(join);
  for (const part of parts) {
    const [key] = part.leftKeys as (Expr | undefined)[];
    if (!key || key.type === 'double') continue;
    const [values] = evaluate(
      project(right, [{ name: 'key', expr: part.rightKeys[0] }]),
      new Map(),
      DEFAULT_TICK,
    ).vectors;
    const places = groupBy([...right.rows.keys()], (place) => values[place]);
    places.delete(null);
    const groups = new Map(Array.from(places, ([value, own]) => [value, own.map((place) => right.rows[place])]));
    const rest = and(parts.flatMap((each) => conjuncts(each === part ? each.rest : each.conjunct)));
    if (!best.key || largest(groups) < best.most) best = { key, groups, rest, most: largest(groups) };
  }
  return best;
}

/** Whether at most one static row is a candidate for a left row, and whether a candidate must pass a test. */
export function candidatesOf(join: Pairing): { readonly isSingle: boolean; readonly isTested: boolean } {
  const [, right] = join.inputs;
  if (right.kind === 'values') {
    const { most, rest } = inlineLookup(join);
    return { isSingle: most <= 1, isTested: conjuncts(rest).length > 0 };
  }
  const { rightKeys, rest } = keysOf(join);
  const names = new Set(rightKeys.flatMap((key) => (key.kind === 'column' ? key.name : [])));
  return { isSingle: identifies(names, right), isTested: conjuncts(rest).length > 0 };
}
