// What the report says of a temporal axiom that was read in full, and still cannot be used in full.

import type { Term } from '../../values/term.js';
import type { Implication } from '../axiom.js';
import { forward, inverted } from '../axiom.js';
import { relationOf } from '../clauses.js';
import { termsOf } from '../dependencies.js';
import { isHelper } from '../helper-terms.js';
import type { Usage } from '../read/usage.js';
import type { Reasoner } from '../reasoner.js';
import type { TemporalAxiom } from './strata.js';
import { headOf, isTemporal } from './strata.js';

export interface Gap {
  readonly axiom: TemporalAxiom;
  /** What is left out, in words. */
  readonly part: string;
  /** It gives no fact at all. */
  readonly isWhole?: boolean;
}

function meetsImplied(axiom: TemporalAxiom, { implied, hierarchy }: Reasoner): boolean {
  const [term] = termsOf(axiom).premises;
  if (axiom.kind === 'temporal' || !axiom.isProperty) return implied.some(({ classes }) => classes.has(term));
  const ways = [forward(term), inverted(forward(term))];
  return implied.some(({ axiom: { role } }) => ways.some((way) => hierarchy.isSubrole(role, way)));
}

/** Those that the axioms alone tell of. */
export function gapsIn(reasoner: Reasoner): Gap[] {
  const { recursive, feeding, definitions } = reasoner.strata;
  const recursion = 'recursion through time';
  return [
    ...[...recursive].map((axiom) => ({
      axiom,
      part: `${recursion} (what it reads can follow from what it gives)`,
      isWhole: true,
    })),
    ...[...feeding].map((axiom) => ({
      axiom,
      part: `${recursion} (a fact that follows from a rigid one and a later event does not last in turn)`,
    })),
    ...definitions
      .filter(({ axiom }) => meetsImplied(axiom, reasoner))
      .map(({ axiom }) => ({ axiom, part: 'its effect on implied individuals (only facts about named ones last)' })),
  ];
}

/** Whether a normal form still gives facts of a named class or property, if these have no member. */
function givesAny(axioms: readonly Implication[], unused: readonly Term[]): boolean {
  const made = new Set(axioms.flatMap((axiom) => termsOf(axiom).conclusions));
  const given = new Set<Term>();
  const isGiven = (term: Term): boolean => !isHelper(term) || !made.has(term) || given.has(term);
  for (let before = -1; given.size > before;) {
    before = given.size;
    for (const { premises, conclusions } of axioms.map(termsOf)) {
      if (premises.every(isGiven)) for (const term of conclusions) if (!unused.includes(term)) given.add(term);
    }
  }
  return [...given].some((term) => !isHelper(term));
}

export function withGaps(usages: readonly Usage[], gaps: readonly Gap[]): readonly Usage[] {
  if (gaps.length === 0) return usages;
  return usages.map((usage) => {
    const { temporal = [], terms } = usage;
    const heads = temporal.filter(isTemporal).map((axiom) => relationOf(headOf(axiom)));
    const own = gaps.filter(({ axiom }) => heads.includes(relationOf(headOf(axiom))));
    if (own.length === 0) return usage;
    const unused = own.flatMap(({ axiom, isWhole }) => (isWhole ? termsOf(axiom).conclusions : []));
    const omissions = [...usage.omissions, ...own.map(({ part }) => ({ part, terms }))];
    return { ...usage, omissions, terms: unused.length === 0 || givesAny(temporal, unused) ? terms : [] };
  });
}
