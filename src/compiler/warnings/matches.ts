// What can match each triple pattern of a query, as far as the mappings and the axioms tell without any row.

import type { SaturatedMappings } from '../../mapping/saturate.js';
import { derivationsOf } from '../../mapping/unfold/triple.js';
import type { Conclusion } from '../../ontology/clauses.js';
import type { Reasoner } from '../../ontology/reasoner.js';
import { RewriteContext } from '../../ontology/rewrite/context.js';
import { withImpliedMatches } from '../../ontology/rewrite/implied-matches.js';
import { LiveClauses } from '../../ontology/rewrite/live-clauses.js';
import { mapPatterns } from '../../ontology/rewrite/uses.js';
import type { Expr } from '../../plan/expr.js';
import { namesIn, variable } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import { pattern } from '../../plan/patterns.js';
import type { Plan, Query, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Solutions } from '../solutions.js';

export interface Match {
  readonly scope: Scope;
  /** The terms that each way of matching gives the pattern's variables. */
  readonly ways: readonly ReadonlyMap<string, Expr>[];
  /** Where there is no way: a variable that an implied individual could match, if the query did not use it. */
  readonly implied?: string;
}

export type Matches = ReadonlyMap<TriplePattern, Match>;

/** Of what axioms conclude, the template is not known. */
const ANY_TERM = variable('?.any');

export class Matcher {
  readonly #context: RewriteContext;
  readonly #live = new Map<Scope, LiveClauses>();

  constructor(
    readonly mappings: SaturatedMappings,
    readonly reasoner: Reasoner,
  ) {
    const isMapped = (triple: TriplePattern, scope: Scope): boolean => this.mapped(triple, scope).length > 0;
    this.#context = new RewriteContext(reasoner, isMapped, mappings.equality);
  }

  mapped(triple: TriplePattern, scope: Scope): ReturnType<typeof derivationsOf> {
    return derivationsOf(triple, scope, this.mappings, new Names());
  }

  /** By the inference axioms whose bodies can match in the scope. */
  concluding(triple: TriplePattern, scope: Scope): Conclusion[] {
    const live = this.#live.get(scope) ?? new LiveClauses(this.#context, scope);
    this.#live.set(scope, live);
    return live.concluding(triple);
  }

  /** Whether an inference axiom or an implied individual can give a match, with these variables in use. */
  isDerived(triple: TriplePattern, scope: Scope, used: ReadonlySet<string> = new Set()): boolean {
    if (this.concluding(triple, scope).length > 0) return true;
    if (this.reasoner.implied.length === 0) return false;
    const alone = pattern([triple], scope);
    return withImpliedMatches(alone, { variables: used, isSet: true }, this.#context).plan !== alone;
  }

  ofQuery({ windows }: Query, { plan, variables, used = variables, order = [] }: Solutions): Matches {
    const matches = new Map<TriplePattern, Match>();
    const visit = (root: Plan, read: readonly string[]): void => {
      mapPatterns(root, { variables: new Set(read), isSet: false }, (node, use) => {
        for (const triple of node.triples) {
          if (!matches.get(triple)?.ways.length) matches.set(triple, this.#of(triple, node.scope, use.variables));
        }
        return node;
      });
    };
    visit(plan, [...used, ...namesIn(...order.map(({ expr }) => expr))]);
    for (const { window } of windows)
      if (window.selection) visit(window.selection.plan, namesIn(...window.selection.partition));
    return matches;
  }

  #of(triple: TriplePattern, scope: Scope, used: ReadonlySet<string>): Match {
    const names = namesIn(triple.subject, triple.predicate, triple.object);
    const ways = this.mapped(triple, scope).map(({ terms }) => terms);
    if (this.isDerived(triple, scope, used)) ways.push(new Map(names.map((name) => [name, ANY_TERM])));
    if (ways.length > 0 || !this.isDerived(triple, scope)) return { scope, ways };
    const read = names.filter((name) => used.has(name));
    return {
      scope,
      ways,
      implied: read.find((name) => !this.isDerived(triple, scope, new Set([name]))) ?? read.at(-1),
    };
  }
}
