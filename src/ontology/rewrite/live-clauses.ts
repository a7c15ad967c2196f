// Which clauses can ever apply in a scope. The rest must cost a query nothing: published ontologies have many.

import { exprKey } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Clause, Conclusion } from '../clauses.js';
import type { RewriteContext } from './context.js';

export class LiveClauses {
  readonly #context: RewriteContext;
  readonly #scope: Scope;
  readonly #isLive = new Map<Clause, boolean>();
  readonly #isMapped = new Map<string, boolean>();

  constructor(context: RewriteContext, scope: Scope) {
    this.#context = context;
    this.#scope = scope;
  }

  concluding(triple: TriplePattern): Conclusion[] {
    const all = this.#context.reasoner.clauses.concluding(triple);
    this.#settle(all);
    return all.filter(({ clause }) => this.#isLive.get(clause));
  }

  mayMatch(triple: TriplePattern): boolean {
    return this.#mapped(triple) || this.concluding(triple).length > 0;
  }

  #mapped(triple: TriplePattern): boolean {
    const key = [triple.subject, triple.predicate, triple.object].map(exprKey).join(' ');
    if (!this.#isMapped.has(key)) this.#isMapped.set(key, this.#context.isMapped(triple, this.#scope));
    return this.#isMapped.get(key) === true;
  }

  /** The least fixpoint, over these clauses and those that their bodies wait for. */
  #settle(conclusions: readonly Conclusion[]): void {
    const { clauses } = this.#context.reasoner;
    const waits = new Map<Clause, Clause[][]>();
    const open = new Set(conclusions.map(({ clause }) => clause));
    for (const clause of open) {
      if (this.#isLive.has(clause)) continue;
      const unmapped = clause.body.filter((triple) => !this.#mapped(triple));
      const givers = unmapped.map((triple) => clauses.concluding(triple).map((giver) => giver.clause));
      this.#isLive.set(clause, false);
      waits.set(clause, givers);
      for (const giver of givers.flat()) open.add(giver);
    }
    for (let before = -1; waits.size !== before;) {
      before = waits.size;
      for (const [clause, givers] of waits) {
        if (!givers.every((some) => some.some((giver) => this.#isLive.get(giver)))) continue;
        this.#isLive.set(clause, true);
        waits.delete(clause);
      }
    }
  }
}
