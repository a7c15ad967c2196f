// What owl:sameAs asks of one triple pattern, beyond the static rules that hold under each name.

import type { Equality } from '../../ontology/equality.js';
import { SAME_AS } from '../../ontology/equality.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { and, call, constantTerm, termConstant } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Derivation } from '../saturate.js';

/** A subproperty of owl:sameAs, once it holds under each name, would make each name the same as itself. */
function withoutSelfSameAs(derivation: Derivation): Derivation {
  const { subject, predicate, object, conditions } = derivation;
  const isSelf = and([call('sameTerm', predicate, termConstant(SAME_AS)), call('sameTerm', subject, object)]);
  return { ...derivation, conditions: [...conditions, call('!', isSelf)] };
}

/** A stream's triples keep the names that they came with, so a constant stands for all of its names there. */
function underNameIn(
  triple: TriplePattern,
  place: 'subject' | 'object',
  derivation: Derivation,
  equality: Equality,
): Derivation {
  const wanted = constantTerm(triple[place]);
  if (wanted === undefined || !equality.names.has(wanted)) return derivation;
  const isNamed = equality.isAt(derivation, place, triple[place]);
  return { ...derivation, [place]: triple[place], conditions: [...derivation.conditions, isNamed] };
}

export function underEquality(triple: TriplePattern, derivation: Derivation, equality: Equality): Derivation {
  if (equality.names.size === 0) return derivation;
  if (streamScans(derivation.body).length === 0) return withoutSelfSameAs(derivation);
  return underNameIn(triple, 'object', underNameIn(triple, 'subject', derivation, equality), equality);
}
