// The terms in which thresholds and temporal axioms are written.

import { nearest } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { iri } from '../../values/term.js';
import { ONTIDE, XSD } from '../../values/vocabulary.js';
import type { TemporalOperator } from '../axiom.js';
import type { Bound } from '../thresholds.js';

export function ontide(name: string): Term {
  return iri(ONTIDE + name);
}

export const THRESHOLDS: ReadonlyMap<Term, Bound['operator']> = new Map([
  [ontide('above'), '>'],
  [ontide('atLeast'), '>='],
  [ontide('below'), '<'],
  [ontide('atMost'), '<='],
]);

/** OWL 2's way to say the same. */
export const FACETS: ReadonlyMap<Term, Bound['operator']> = new Map([
  [iri(`${XSD}minExclusive`), '>'],
  [iri(`${XSD}minInclusive`), '>='],
  [iri(`${XSD}maxExclusive`), '<'],
  [iri(`${XSD}maxInclusive`), '<='],
]);

/** The property that each operator needs beside it. */
export const COMPANIONS: Readonly<Record<TemporalOperator, string>> = { was: 'within', hasBeen: 'for', from: 'until' };

export const FUTURE = ['willBe', 'eventually', 'always'];

export const [RIGID_CLASS, RIGID_PROPERTY] = ['RigidClass', 'RigidProperty'].map(ontide);

export const TEMPORAL_TERMS: ReadonlySet<Term> = new Set([
  ...THRESHOLDS.keys(),
  ...[...Object.entries(COMPANIONS).flat(), ...FUTURE].map(ontide),
  RIGID_CLASS,
  RIGID_PROPERTY,
]);

const NAMESPACE = ontide('');

/** For a term of the namespace that is nearly one of these. */
export function intendedTemporalTerm(term: Term): Term | undefined {
  if (!term.startsWith(NAMESPACE) || TEMPORAL_TERMS.has(term)) return undefined;
  const nameOf = (each: Term): string => each.slice(NAMESPACE.length);
  const name = nearest(nameOf(term), [...TEMPORAL_TERMS].map(nameOf));
  return name === undefined ? undefined : ontide(name);
}
