// Whether one triple pattern entails another under the hierarchy.

import type { Expr } from '../plan/expr.js';
import { constantTerm, exprKey } from '../plan/expr.js';
import type { TriplePattern } from '../plan/plan.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import type { Hierarchy } from './hierarchy.js';

function same(a: Expr, b: Expr): boolean {
  return exprKey(a) === exprKey(b);
}

/** Whether `given` entails `wanted`: outright, or only if its object is no literal, which cannot be a subject. */
export function entailment(
  given: TriplePattern,
  wanted: TriplePattern,
  hierarchy: Hierarchy,
): 'sure' | 'object' | undefined {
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
