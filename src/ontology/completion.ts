// Inference axioms are applied to named individuals only. What they would conclude by way of an implied one is
// worked out here, as further axioms, along with the cases in which that falls short.

import type { Term } from '../values/term.js';
import type { Axiom, Role, Statement } from './axiom.js';
import { inverted, sameRole } from './axiom.js';
import { helper } from './helper-terms.js';
import { Hierarchy } from './hierarchy.js';
import type { Existential, Implied } from './implied.js';
import { impliedBy, ofKind } from './implied.js';

type Chain = Extract<Axiom, { kind: 'chain' }>;

export interface Completion {
  /** Those given, and those that follow. */
  readonly axioms: readonly Axiom[];
  readonly hierarchy: Hierarchy;
  readonly implied: readonly Implied[];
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
  return ofKind(axioms, 'qualified').flatMap(({ role, filler, sup, statement }) =>
    implied
      .filter(({ axiom, classes }) => classes.has(filler) && hierarchy.isSubrole(axiom.role, role))
      .filter(({ axiom }) => !hierarchy.aboveClass(axiom.sub).classes.has(sup))
      .map(({ axiom }): Axiom => ({ kind: 'subclass', sub: axiom.sub, sup, statement })),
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
      if (parents.has(sub)) continue;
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

export function complete(given: readonly Axiom[]): Completion {
  let hierarchy = new Hierarchy(given);
  let axioms = given;
  for (let more = throughChains(given, hierarchy); ;) {
    if (more.length > 0) hierarchy = new Hierarchy((axioms = [...axioms, ...more]));
    const completion = { axioms, hierarchy, implied: impliedBy(axioms, hierarchy) };
    more = fromChildren(completion);
    if (more.length === 0) return completion;
  }
}

function leadsDown(role: Role, { axiom }: Implied, hierarchy: Hierarchy): boolean {
  return hierarchy.isSubrole(axiom.role, role);
}

/** Undefined if the chain never meets an implied individual. Else whether only a pattern that goes on can miss it. */
function chainIsOnlyOnward(chain: Chain, { axioms, hierarchy, implied }: Completion): boolean | undefined {
  const below = (role: Role): Implied[] => implied.filter((each) => leadsDown(role, each, hierarchy));
  const isMet = (role: Role): boolean =>
    hierarchy.reflexive.has(role.property) || below(role).length + below(inverted(role)).length > 0;
  if (isTransitivity(chain)) {
    const returns = below(chain.sup).some((each) => leadsDown(inverted(chain.sup), each, hierarchy));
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

function shortfallOf(axiom: Axiom, completion: Completion): Shortfall | undefined {
  const always = (reason: string, test: (each: Implied) => boolean): Shortfall | undefined =>
    completion.implied.some(test) ? { reason, isOnlyOnward: false } : undefined;
  switch (axiom.kind) {
    case 'qualified':
    case 'ifValue':
      return always(
        'it does not classify an implied individual by the one that implies it',
        (each) =>
          leadsDown(inverted(axiom.role), each, completion.hierarchy) &&
          each.classes.size > 0 &&
          !each.classes.has(axiom.sup),
      );
    case 'thenValue':
      return always('it gives no value to an implied individual', ({ classes }) => classes.has(axiom.sub));
    case 'chain': {
      const reason = 'it is followed down to an implied individual, but not onward from one';
      const isOnlyOnward = chainIsOnlyOnward(axiom, completion);
      return isOnlyOnward === undefined ? undefined : { reason, isOnlyOnward };
    }
    default:
      return undefined;
  }
}

export function shortfallsOf(given: readonly Axiom[], completion: Completion): Map<Statement, Shortfall> {
  const shortfalls = new Map<Statement, Shortfall>();
  if (completion.implied.length === 0) return shortfalls;
  for (const axiom of given) {
    const shortfall = shortfallOf(axiom, completion);
    if (shortfall && shortfalls.get(axiom.statement)?.isOnlyOnward !== false)
      shortfalls.set(axiom.statement, shortfall);
  }
  return shortfalls;
}
