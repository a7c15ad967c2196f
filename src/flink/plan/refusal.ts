// What a job cannot do with our meaning, and how to find it in the query's text.

import type { Expr } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { exprsOf } from '../../plan/walk.js';
import { Unwritable } from '../../sql/write/draft.js';
import { Unsupported } from '../../sql/write/flink/held.js';

export interface Traces {
  /** What `Query.locate` knows it by. */
  readonly mention?: string;
  /** How the languages write it: keywords, names of functions, IRIs or operators. */
  readonly words?: readonly string[];
  /** Their constants tell one use of a word from another. */
  readonly exprs?: readonly Expr[];
  readonly hint?: string;
}

export class Refusal extends Unwritable {
  constructor(
    readonly construct: string,
    readonly traces: Traces = {},
  ) {
    super(construct);
  }
}

type Construct = readonly [name: string, ...words: string[]];

const CONSTRUCTS: Partial<Record<Plan['kind'], Construct>> = {
  closure: ['a path of any length, or a transitive property, over a stream or a large table', 'RECURSIVE', '+', '*'],
  fixpoint: ['reasoning by recursive rules over a stream or a large table'],
  lasting: ['a lasting fact (HOLDS, or a temporal axiom)', 'HOLDS'],
  monitor: ['a monitor', 'out', 'output', 'trigger'],
  nearest: ['a sequence of events with no window (NEXT, FOLD or SEQ)', 'NEXT', 'FOLD', 'SEQ'],
  unnest: ['UNNEST', 'UNNEST'],
  limit: ['this ORDER BY with LIMIT', 'LIMIT', 'ORDER'],
  union: ['this UNION', 'UNION'],
  aggregate: ['this aggregate', 'GROUP'],
  filter: ['this condition', 'FILTER', 'HAVING', 'WHERE'],
};

export function refusalOfNode(plan: Plan): Refusal {
  const [construct, ...words] = CONSTRUCTS[plan.kind] ?? ['this expression', 'BIND', 'SELECT'];
  return new Refusal(construct, { words, exprs: exprsOf(plan) });
}

/** For whatever was thrown while a node was written. */
export function asRefusal(error: unknown, plan: Plan): unknown {
  if (error instanceof Refusal || !(error instanceof Unwritable)) return error;
  if (!(error instanceof Unsupported)) return refusalOfNode(plan);
  const { construct, word, hint } = error;
  return new Refusal(construct, { words: word ? [word] : [], exprs: exprsOf(plan), hint });
}
