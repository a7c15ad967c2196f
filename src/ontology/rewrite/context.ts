// What the rewriting of one query works with.

import type { ColumnRef } from '../../plan/expr.js';
import { variable } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Limited } from '../../values/limits.js';
import type { Equality } from '../equality.js';
import type { Reasoner } from '../reasoner.js';

/** Whether the mappings and the hierarchy could give a pattern a match in a scope. */
export type IsMapped = (triple: TriplePattern, scope: Scope) => boolean;

export class RewriteContext {
  #variables = 0;

  constructor(
    readonly reasoner: Reasoner,
    readonly isMapped: IsMapped,
    readonly equality: Equality,
    readonly within: Limited = {},
  ) {}

  fresh(): ColumnRef {
    return variable(`?.some${++this.#variables}`);
  }
}
