// Rewrites a query against the ontology. The hierarchies are in the saturated mappings already, so what is left is
// to match implied individuals, and what inference axioms conclude.

import { filter } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { call, exprKey } from '../../plan/expr.js';
import type { Pattern, Plan } from '../../plan/plan.js';
import { transform } from '../../plan/walk.js';
import { spend } from '../../values/effort.js';
import { outgrown, roomFor } from '../../values/growth.js';
import type { Limited } from '../../values/limits.js';
import { entailment } from '../entailment.js';
import type { Equality } from '../equality.js';
import type { Hierarchy } from '../hierarchy.js';
import type { Reasoner } from '../reasoner.js';
import type { IsMapped } from './context.js';
import { RewriteContext } from './context.js';
import type { ImpliedMatches } from './implied-matches.js';
import { withImpliedMatches } from './implied-matches.js';
import { withInferredMatches } from './inferred-matches.js';
import { withTimes } from './timed-matches.js';
import { mapPatterns } from './uses.js';

/** A triple pattern that another one entails would cost a join and change no answer. */
function withoutEntailed(pattern: Pattern, hierarchy: Hierarchy): Plan {
  const all = pattern.triples;
  // Only one that has the same subject, as its subject or its object, can entail it.
  const mentions = new Map<string, number[]>();
  all.forEach(({ subject, object }, i) => {
    for (const key of [subject, object].map(exprKey)) if (!mentions.get(key)?.push(i)) mentions.set(key, [i]);
  });
  const dropped = new Set<number>();
  const conditions: Expr[] = [];
  for (let i = all.length - 1; i >= 0; i--) {
    const wanted = all[i];
    const others = (mentions.get(exprKey(wanted.subject)) ?? []).filter((j) => j !== i && !dropped.has(j));
    spend(others.length);
    const ways = others.map((j) => entailment(all[j], wanted, hierarchy));
    if (ways.every((way) => way === undefined)) continue;
    dropped.add(i);
    if (!ways.includes('sure')) conditions.push(call('!', call('isliteral', wanted.subject)));
  }
  return filter({ ...pattern, triples: all.filter((_, i) => !dropped.has(i)) }, ...conditions);
}

/** `variables` are those that are read from the plan's rows. */
export function rewrite(
  plan: Plan,
  variables: readonly string[],
  reasoner: Reasoner,
  isMapped: IsMapped,
  equality: Equality,
  within: Limited = {},
): ImpliedMatches {
  const context = new RewriteContext(reasoner, isMapped, equality, within);
  let goesOnward = false;
  const implied = mapPatterns(plan, { variables: new Set(variables), isSet: false }, (pattern, use) => {
    if (pattern.triples.length > roomFor(within, 'written triple patterns')) {
      const remedy = 'A collection makes two for each member, so follow a long one with the path rdf:rest*/rdf:first';
      throw outgrown(within, 'written triple patterns', 'a basic graph pattern has', remedy);
    }
    const matches = withImpliedMatches(pattern, use, context);
    goesOnward ||= matches.goesOnward;
    return withTimes(matches.plan, pattern, context);
  });
  const eachPattern = (input: Plan, change: (pattern: Pattern) => Plan): Plan =>
    transform(input, (node) => (node.kind === 'pattern' ? change(node) : node));
  const lean = eachPattern(implied, (pattern) => withoutEntailed(pattern, reasoner.hierarchy));
  return { plan: eachPattern(lean, (pattern) => withInferredMatches(pattern, context)), goesOnward };
}
