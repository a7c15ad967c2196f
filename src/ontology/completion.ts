// Inference axioms are applied to named individuals only. What they would conclude by way of an implied one is
// worked out here, as further axioms, along with the cases in which that falls short.

import { groupBy } from '../values/collections.js';
import type { Term } from '../values/term.js';
import type { Axiom, Role, Statement } from './axiom.js';
import { forward, inverted, sameRole } from './axiom.js';
import { helper } from './helper-terms.js';
import { Hierarchy } from './hierarchy.js';
import type { Existential, Implied } from './implied.js';
import { impliedBy, ofKind } from './implied.js';

type Chain = Extract<Axiom, { kind: 'chain' }>;

/** Past these, loading would take minutes, so the axioms are reported as partly used instead. */
const MOST_THROUGH_CHAINS = 20_000;
const MOST_ROUNDS = 64;

export interface Completion {
  /** Those given, and those that follow. */
  readonly axioms: readonly Axiom[];
  readonly hierarchy: Hierarchy;
  readonly implied: readonly Implied[];
  /** More would follow than is worth working out. */
  readonly isCut: boolean;
}

/** Why an axiom may miss answers. */
export interface Shortfall {
  readonly reason: string;
  /** Only a pattern that goes on from an implied individual can miss one. */
  readonly isOnlyOnward: boolean;
}

export function isTransitivity({ first, second, sup }: Chain): boolean {
  return sameRole(first, sup) && sameRole(second, sup);
}

function bothWays(chain: Chain): Chain[] {
  return [chain, { ...chain, first: inverted(chain.second), second: inverted(chain.first), sup: inverted(chain.sup) }];
}

/** A ⊑ ∃R.B and ∃R.B ⊑ C give A ⊑ C. */
function fromChildren({ axioms, hierarchy, implied }: Completion): Axiom[] {
  const byFiller = groupBy(ofKind(axioms, 'qualified'), ({ filler }) => filler);
  return implied.flatMap(({ axiom: { sub, role }, classes }) =>
    [...classes]
      .flatMap((term) => byFiller.get(term) ?? [])
      .filter((axiom) => hierarchy.isSubrole(role, axiom.role) && !hierarchy.aboveClass(sub).classes.has(axiom.sup))
      .map(({ sup, statement }): Axiom => ({ kind: 'subclass', sub, sup, statement })),
  );
}

/** A ⊑ ∃S.B and R∘S ⊑ T give ∃R.A ⊑ ∃T.B. The helpers are named after B and T alone, so there are finitely many. */
function throughChains(axioms: readonly Axiom[], hierarchy: Hierarchy): Axiom[] {
  const chains = ofKind(axioms, 'chain').flatMap(bothWays);
  if (chains.length === 0) return [];
  const added: Axiom[] = [];
  const parents = new Set<Term>();
  const follow = (existential: Existential, filler: Existential['filler']): void => {
    for (const { first, second, sup, statement } of chains) {
      if (!hierarchy.isSubrole(existential.role, second)) continue;
      const sub = helper(sup, 'some', filler === 'literal' ? filler : { term: filler });
      added.push({ kind: 'qualified', role: first, filler: existential.sub, sup: sub, statement });
      if (parents.has(sub) || added.length > MOST_THROUGH_CHAINS) continue;
      parents.add(sub);
      const longer: Existential = { kind: 'existential', sub, role: sup, filler, statement };
      added.push(longer);
      follow(longer, filler);
    }
  };
  for (const existential of ofKind(axioms, 'existential')) {
    const { role, filler, statement } = existential;
    if (!chains.some(({ second }) => hierarchy.isSubrole(role, second))) continue;
    if (filler === 'literal') {
      follow(existential, filler);
      continue;
    }
    // The individual at the end of the longer way is the same one, so it keeps the role's range.
    const end = helper({ term: filler }, 'as a value of', role);
    const classes = [filler, ...hierarchy.aboveHolder(inverted(role)).classes];
    added.push(...classes.map((sup): Axiom => ({ kind: 'subclass', sub: end, sup, statement })));
    follow(existential, end);
  }
  return added;
}

/** A mapping's own values are tested as they are read. R∘S ⊑ T and ∃T.range ⊑ C give ∃R.(∃S.range) ⊑ C. */
function testsThroughChains(axioms: readonly Axiom[], hierarchy: Hierarchy): Axiom[] {
  const chains = ofKind(axioms, 'chain').flatMap(bothWays);
  const tests = chains.length === 0 ? [] : ofKind(axioms, 'typedDomain');
  const added: Axiom[] = [];
  const fillers = new Set<Term>();
  for (const test of tests) {
    for (const { first, second, sup, statement } of chains) {
      if (second.inverse || !hierarchy.isSubrole(sup, forward(test.property))) continue;
      const filler = helper(second, 'some', JSON.stringify([test.datatype, test.bounds]));
      added.push({ kind: 'qualified', role: first, filler, sup: test.sup, statement });
      if (fillers.has(filler)) continue;
      fillers.add(filler);
      const last = { ...test, property: second.property, sup: filler };
      tests.push(last);
      added.push(last);
    }
  }
  return added;
}

export function complete(given: readonly Axiom[]): Completion {
  let hierarchy = new Hierarchy(given);
  let axioms = given;
  const longer = throughChains(given, hierarchy);
  const isCut = longer.length > MOST_THROUGH_CHAINS;
  for (let more = [...(isCut ? [] : longer), ...testsThroughChains(given, hierarchy)], round = 1; ; round++) {
    if (more.length > 0) hierarchy = new Hierarchy((axioms = [...axioms, ...more]));
    const completion = { axioms, hierarchy, implied: impliedBy(axioms, hierarchy), isCut };
    more = fromChildren(completion);
    if (more.length === 0) return completion;
    if (round === MOST_ROUNDS) return { ...completion, isCut: true };
  }
}

/** The implied individuals that their parents have as values for a role. */
type Below = (role: Role) => readonly Implied[];

function belowIn({ hierarchy, implied }: Completion): Below {
  const keyOf = ({ property, inverse }: Role): string => `${inverse}${property}`;
  const alike = [...groupBy(implied, ({ axiom }) => keyOf(axiom.role)).values()];
  const known = new Map<string, Implied[]>();
  return (role) => {
    const found = known.get(keyOf(role)) ?? alike.filter(([{ axiom }]) => hierarchy.isSubrole(axiom.role, role)).flat();
    known.set(keyOf(role), found);
    return found;
  };
}

/** Undefined if the chain never meets an implied individual. Else whether only a pattern that goes on can miss it. */
function chainIsOnlyOnward(chain: Chain, { axioms, hierarchy }: Completion, below: Below): boolean | undefined {
  const isMet = (role: Role): boolean =>
    hierarchy.reflexive.has(role.property) || below(role).length + below(inverted(role)).length > 0;
  if (isTransitivity(chain)) {
    const returns = below(chain.sup).some(({ axiom }) => hierarchy.isSubrole(axiom.role, inverted(chain.sup)));
    return isMet(chain.sup) ? !returns : undefined;
  }
  const lastStep = bothWays(chain).find(({ first }) => !isMet(first));
  if (!lastStep) return false;
  const ends = below(lastStep.second);
  if (ends.length === 0) return undefined;
  // The longer way leads to a copy of the individual, so what it adds to the copy is lost to the original.
  const back = inverted(lastStep.sup);
  const gained = [...hierarchy.aboveHolder(back).classes];
  if (ofKind(axioms, 'qualified').some(({ role }) => hierarchy.isSubrole(back, role))) return false;
  return ends.every(({ classes }) => gained.every((term) => classes.has(term)));
}

function shortfallOf(axiom: Axiom, completion: Completion, below: Below): Shortfall | undefined {
  switch (axiom.kind) {
    case 'qualified':
    case 'ifValue':
      return below(inverted(axiom.role)).some(({ classes }) => classes.size > 0 && !classes.has(axiom.sup))
        ? { reason: 'it does not classify an implied individual by the one that implies it', isOnlyOnward: false }
        : undefined;
    case 'thenValue':
      return completion.implied.some(({ classes }) => classes.has(axiom.sub))
        ? { reason: 'it gives no value to an implied individual', isOnlyOnward: false }
        : undefined;
    case 'chain': {
      const reason = 'it is followed down to an implied individual, but not onward from one';
      const isOnlyOnward = chainIsOnlyOnward(axiom, completion, below);
      return isOnlyOnward === undefined ? undefined : { reason, isOnlyOnward };
    }
    default:
      return undefined;
  }
}

export function shortfallsOf(given: readonly Axiom[], completion: Completion): Map<Statement, Shortfall> {
  const shortfalls = new Map<Statement, Shortfall>();
  if (completion.implied.length === 0) return shortfalls;
  const below = belowIn(completion);
  for (const axiom of given) {
    const isCut = completion.isCut && (axiom.kind === 'chain' || axiom.kind === 'qualified');
    const reason = 'there are too many ways to follow it through implied individuals';
    const shortfall = isCut ? { reason, isOnlyOnward: false } : shortfallOf(axiom, completion, below);
    if (shortfall && shortfalls.get(axiom.statement)?.isOnlyOnward !== false)
      shortfalls.set(axiom.statement, shortfall);
  }
  return shortfalls;
}
