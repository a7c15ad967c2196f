// Rewrites a query against the ontology. The hierarchies are in the saturated mappings already, so what is left is
// to drop each triple pattern that another one entails: it would cost a join and change no answer.

import { filter } from '../plan/build.js';
import type { Expr } from '../plan/expr.js';
import { call, constantTerm, exprKey } from '../plan/expr.js';
import type { Pattern, Plan, TriplePattern } from '../plan/plan.js';
import { transform } from '../plan/walk.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import type { Hierarchy } from './hierarchy.js';

function same(a: Expr, b: Expr): boolean {
  return exprKey(a) === exprKey(b);
}

/** Whether `given` entails `wanted`: outright, or only if its object is no literal, which cannot be a subject. */
function entailment(given: TriplePattern, wanted: TriplePattern, hierarchy: Hierarchy): 'sure' | 'object' | undefined {
  const [from, to] = [constantTerm(given.predicate), constantTerm(wanted.predicate)];
  if (from === undefined || to === undefined) return undefined;
  const isClass = to === RDF_TYPE;
  const wantedClass = constantTerm(wanted.object);
  if (isClass && wantedClass === undefined) return undefined;
  const { classes, forward, backward } = isClass
    ? hierarchy.belowClass(wantedClass as Term)
    : hierarchy.belowProperty(to);

  if (same(given.subject, wanted.subject) && (isClass || same(given.object, wanted.object))) {
    if (from === RDF_TYPE ? classes.has(constantTerm(given.object) as Term) : forward.has(from)) return 'sure';
  }
  const isReversed = same(given.object, wanted.subject) && (isClass || same(given.subject, wanted.object));
  return isReversed && from !== RDF_TYPE && backward.has(from) ? 'object' : undefined;
}

function withoutEntailed(pattern: Pattern, hierarchy: Hierarchy): Plan {
  const triples = [...pattern.triples];
  const conditions: Expr[] = [];
  for (let i = triples.length - 1; i >= 0; i--) {
    const wanted = triples[i];
    const ways = triples.map((given, j) => (j === i ? undefined : entailment(given, wanted, hierarchy)));
    if (ways.every((way) => way === undefined)) continue;
    triples.splice(i, 1);
    if (!ways.includes('sure')) conditions.push(call('!', call('isliteral', wanted.subject)));
  }
  return filter({ ...pattern, triples }, ...conditions);
}

export function rewrite(plan: Plan, hierarchy: Hierarchy): Plan {
  return transform(plan, (node) => (node.kind === 'pattern' ? withoutEntailed(node, hierarchy) : node));
}
