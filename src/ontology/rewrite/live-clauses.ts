// Which clauses can ever apply in a scope. The rest must cost a query nothing: published ontologies have many.

import { constantTerm, exprKey } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { Clause, Conclusion } from '../clauses.js';
import { namedBy, typed } from '../clauses.js';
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
    const live = all.filter((conclusion) => this.#isLive.get(conclusion.clause) && this.#isNews(conclusion));
    if (this.#scope.windows.length > 0) return live;
    // A fixed value that an axiom gives is a static fact like any other.
    const { equality } = this.#context;
    return live.flatMap(({ clause, head }) => equality.underEachName(head).map((named) => ({ clause, head: named })));
  }

  mayMatch(triple: TriplePattern): boolean {
    return this.#mapped(triple) || this.concluding(triple).length > 0;
  }

  /** A definition adds nothing where its parts hold only of what is said to be in the class that it defines. */
  #isNews({ clause, head }: Conclusion): boolean {
    const { clauses, hierarchy } = this.#context.reasoner;
    const isTypeOf = (triple: TriplePattern): boolean =>
      constantTerm(triple.predicate) === RDF_TYPE && triple.subject === head.subject;
    if (!isTypeOf(head)) return true;
    return clause.body
      .filter(isTypeOf)
      .every(
        (triple) =>
          clauses.concluding(triple).some((giver) => this.#isLive.get(giver.clause)) ||
          this.#mapped(typed(triple.subject, hierarchy.apartFrom(namedBy(triple) as Term, namedBy(head) as Term))),
      );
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
      const givers = clause.body.map((triple) => clauses.concluding(triple).map((giver) => giver.clause));
      this.#isLive.set(clause, false);
      waits.set(
        clause,
        givers.filter((_, i) => !this.#mapped(clause.body[i])),
      );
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
