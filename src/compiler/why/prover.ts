// Finds the axioms by which a fact follows, by a search backwards from it to stated triples. Each goal is expanded
// once and its answers are shared, so cycles end. Work is taken in turn, so a short proof is found before a long one.
// It only ever explains a match that the engine has found.

import type { Axiom, Role } from '../../ontology/axiom.js';
import { forward, inverted, sameRole, THING } from '../../ontology/axiom.js';
import { termsOf } from '../../ontology/dependencies.js';
import { SAME_AS } from '../../ontology/equality.js';
import type { TemporalAxiom } from '../../ontology/temporal/strata.js';
import { isTemporal } from '../../ontology/temporal/strata.js';
import { isInRange, isSubrange } from '../../ontology/thresholds.js';
import { groupBy } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { blank, kindOf, RDF_TYPE } from '../../values/term.js';
import type { Step } from './report.js';
import type { Graph, Stated, StatedTriple } from './stated.js';
import { ALL_DATA } from './stated.js';

export interface Proof {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
  /** With neither of these, it holds under another name, or since everything is an owl:Thing. */
  readonly axiom?: Axiom;
  readonly stated?: StatedTriple;
  readonly premises: readonly Proof[];
  /** For a fact that lasts, how it came about in an earlier state. */
  readonly earlier?: Step;
}

export type Existential = Axiom & { readonly kind: 'existential' };

/** An individual that exists only because its parent is in some class. */
export interface Implied {
  readonly parent: Term;
  readonly axiom: Existential;
  readonly membership: Proof;
  readonly depth: number;
}

/** Takes a term that a goal has reached, and the proof of that. */
export type Take = (term: Term, proof: Proof) => void;

/** Which values of a role are wanted: one that is given, any one, or all. */
type Target = Term | 'any' | 'all';

const MOST_STEPS = 300_000;
const MOST_VALUES = 5000;
const DEEPEST_IMPLIED = 8;

const indexes = new WeakMap<readonly Axiom[], Map<Term, Axiom[]>>();

/** By the class or property of the facts that they give. */
function indexOf(axioms: readonly Axiom[]): ReadonlyMap<Term, readonly Axiom[]> {
  let index = indexes.get(axioms);
  if (index) return index;
  indexes.set(axioms, (index = groupBy(axioms, (axiom) => termsOf(axiom).conclusions[0])));
  return index;
}

function link(from: Term, { property, inverse }: Role, to: Term, premises: readonly Proof[], axiom?: Axiom): Proof {
  return { subject: inverse ? to : from, predicate: property, object: inverse ? from : to, axiom, premises };
}

interface Goal {
  readonly answers: Map<Term, Proof>;
  readonly takers: Take[];
}

export interface World {
  readonly axioms: readonly Axiom[];
  readonly stated: Pick<Stated, 'find'>;
  readonly graph: Graph;
  /** Some named members of a class. */
  readonly members: (of: Term) => Promise<Term[]>;
  /** The facts that a temporal axiom gives, with these ends. */
  readonly lasting: (axiom: TemporalAxiom, subject?: Term, object?: Term) => Promise<Proof[]>;
  readonly pause: () => Promise<void>;
}

export class Prover {
  readonly implied = new Map<Term, Implied>();
  readonly #world: World;
  readonly #index: ReadonlyMap<Term, readonly Axiom[]>;
  readonly #goals = new Map<string, Goal>();
  readonly #children = new Map<Existential, Map<Term, Term>>();
  readonly #agenda: (() => void | Promise<void>)[] = [];
  /** A look into the past costs a query over all of it, so it waits until there is nothing else to try. */
  readonly #lastResorts: (() => Promise<void>)[] = [];

  constructor(world: World) {
    this.#world = world;
    this.#index = indexOf(world.axioms);
  }

  /** Works until `start`, or a goal that it has set, gives a result. To be called once. */
  async search<T>(start: (give: (result: T) => void) => void): Promise<T | undefined> {
    const results: T[] = [];
    start((result) => results.push(result));
    for (let step = 0; results.length === 0 && step < Math.min(this.#agenda.length, MOST_STEPS); step++) {
      const work = this.#agenda[step]();
      if (work) await work;
      if (step === this.#agenda.length - 1) this.#agenda.push(...this.#lastResorts.splice(0, 1));
      if (step % 1024 === 0) await this.#world.pause();
    }
    return results.at(0);
  }

  isA(term: Term, type: Term, take: Take): void {
    if (kindOf(term) === 'literal' || this.implied.get(term)?.axiom.filler === 'literal') return;
    this.#goal(`${term} a ${type}`, take, (give) => {
      const by = (axiom: Axiom | undefined, ...premises: Proof[]): void =>
        give(term, link(term, forward(RDF_TYPE), type, premises, axiom));
      if (type === THING) return by(undefined);
      const implied = this.implied.get(term);
      if (implied?.axiom.filler === type) return by(implied.axiom, implied.membership);
      this.values(term, forward(RDF_TYPE), 'all', (stated, proof) => stated === type && give(term, proof));
      for (const axiom of this.#index.get(type) ?? []) {
        if (!isTemporal(axiom)) this.#typeBy(axiom, term, (...premises) => by(axiom, ...premises));
        else if (!implied) this.#lasting(axiom, [term], (proof) => give(term, proof));
      }
    });
  }

  /** `skipped` is a transitivity whose first step this is, so that each path is put together in just one way. */
  values(term: Term, role: Role, target: Target, take: Take, skipped?: Axiom): void {
    const key = JSON.stringify([term, role.property, role.inverse, target, skipped !== undefined]);
    this.#goal(key, take, async (giveAny) => {
      const give: Take = (value, proof) => {
        if (target === 'any' || target === 'all' || value === target) giveAny(value, proof);
      };
      const implied = this.implied.get(term);
      if (implied && sameRole(inverted(implied.axiom.role), role)) {
        give(implied.parent, link(term, role, implied.parent, [implied.membership], implied.axiom));
      }
      if (!implied && !this.implied.has(target as Term))
        await this.#stated(this.#world.graph, term, role, target, give);
      for (const axiom of this.#index.get(role.property) ?? []) {
        if (axiom === skipped) continue;
        if (axiom.kind === 'rigid' && !implied) {
          const ends = [term, target === 'any' || target === 'all' ? undefined : target];
          const take = (proof: Proof): void => give(role.inverse ? proof.subject : proof.object, proof);
          this.#lasting(axiom, role.inverse ? ends.toReversed() : ends, take);
        }
        const by = (value: Term, ...premises: Proof[]): void => give(value, link(term, role, value, premises, axiom));
        await this.#valueBy(axiom, term, role, target, by);
      }
      if (this.#world.graph.graphs.length > 0) this.#underOtherNames(term, role, target, give);
    });
  }

  /** A constant matches under any of its names, in a window too. `links` are the owl:sameAs that lead to each. */
  eachName(term: Term, take: (name: Term, links: readonly Proof[]) => void): void {
    const seen = new Set<Term>();
    const visit = (name: Term, links: readonly Proof[]): void => {
      if (seen.has(name)) return;
      seen.add(name);
      take(name, links);
      this.#otherNames(name, (other, same) => visit(other, [...links, same]));
    };
    visit(term, []);
  }

  /** The terms that one stated owl:sameAs links with this one. */
  #otherNames(term: Term, take: Take): void {
    if (this.implied.has(term) || kindOf(term) === 'literal') return;
    this.#goal(`names ${term}`, take, async (give) => {
      const role = forward(SAME_AS);
      for (const way of [role, inverted(role)]) await this.#stated(ALL_DATA, term, way, 'all', give);
    });
  }

  /** The individual that an axiom gives to a member of its class. */
  child(parent: Term, axiom: Existential, take: (child: Term, membership: Proof) => void): void {
    const depth = (this.implied.get(parent)?.depth ?? 0) + 1;
    if (depth > DEEPEST_IMPLIED) return;
    this.isA(parent, axiom.sub, (_, membership) => {
      const children = this.#children.get(axiom) ?? new Map<Term, Term>();
      const child = children.get(parent) ?? blank(`\u{3}${this.implied.size}`);
      this.#children.set(axiom, children.set(parent, child));
      if (!this.implied.has(child)) this.implied.set(child, { parent, axiom, membership, depth });
      take(child, membership);
    });
  }

  #goal(key: string, take: Take, expand: (give: Take) => void | Promise<void>): void {
    const known = this.#goals.get(key);
    const goal = known ?? { answers: new Map<Term, Proof>(), takers: [] };
    goal.takers.push(take);
    for (const [term, proof] of goal.answers) this.#agenda.push(() => take(term, proof));
    if (known) return;
    this.#goals.set(key, goal);
    this.#agenda.push(() =>
      expand((term, proof) => {
        if (goal.answers.has(term)) return;
        goal.answers.set(term, proof);
        for (const taker of goal.takers) this.#agenda.push(() => taker(term, proof));
      }),
    );
  }

  async #stated(graph: Graph, term: Term, { property, inverse }: Role, target: Target, give: Take): Promise<void> {
    const other = target === 'any' || target === 'all' ? undefined : target;
    const lookup = { subject: inverse ? other : term, predicate: property, object: inverse ? term : other };
    for (const stated of await this.#world.stated.find(graph, lookup, target === 'all' ? MOST_VALUES : 1)) {
      const { subject, predicate, object } = stated;
      give(other ?? (inverse ? subject : object), { subject, predicate, object, stated, premises: [] });
    }
  }

  #lasting(axiom: TemporalAxiom, [subject, object]: readonly (Term | undefined)[], take: (proof: Proof) => void): void {
    this.#lastResorts.push(async () => (await this.#world.lasting(axiom, subject, object)).forEach(take));
  }

  #typeBy(axiom: Axiom, term: Term, by: (...premises: Proof[]) => void): void {
    const only: Take = (_, proof) => by(proof);
    if (axiom.kind === 'subclass') this.isA(term, axiom.sub, only);
    if (axiom.kind === 'domain') this.values(term, axiom.role, 'any', only);
    if (axiom.kind === 'ifValue') {
      this.eachName(axiom.value, (name, links) => this.values(term, axiom.role, name, (_, edge) => by(...links, edge)));
    }
    if (axiom.kind === 'typedDomain') {
      this.values(term, forward(axiom.property), 'all', (value, edge) => {
        const known = this.implied.get(value)?.axiom;
        if (known ? isSubrange(known, axiom) : isInRange(value, axiom)) by(edge);
      });
    }
    if (axiom.kind === 'qualified') {
      this.values(term, axiom.role, 'all', (value, edge) => this.isA(value, axiom.filler, (_, type) => by(edge, type)));
    }
    if (axiom.kind !== 'conjunction') return;
    const rest = (...proofs: Proof[]): void => {
      if (proofs.length === axiom.classes.length) by(...proofs);
      else this.isA(term, axiom.classes[proofs.length], (_, proof) => rest(...proofs, proof));
    };
    rest();
  }

  async #valueBy(
    axiom: Axiom,
    term: Term,
    role: Role,
    target: Target,
    by: (value: Term, ...premises: Proof[]) => void,
  ): Promise<void> {
    if (axiom.kind === 'subrole') {
      this.values(term, sameRole(axiom.sup, role) ? axiom.sub : inverted(axiom.sub), target, by);
    } else if (axiom.kind === 'existential') {
      if (sameRole(axiom.role, role)) this.child(term, axiom, by);
    } else if (axiom.kind === 'reflexive') {
      if (kindOf(term) !== 'literal') by(term);
    } else if (axiom.kind === 'thenValue' && sameRole(axiom.role, role)) {
      this.isA(term, axiom.sub, (_, proof) => by(axiom.value, proof));
    } else if (axiom.kind === 'thenValue' && term === axiom.value) {
      const members = target === 'any' || target === 'all' ? await this.#world.members(axiom.sub) : [target];
      for (const member of members) this.isA(member, axiom.sub, by);
    } else if (axiom.kind === 'chain') {
      const isForward = sameRole(axiom.sup, role);
      const [first, second] = isForward ? [axiom.first, axiom.second] : [inverted(axiom.second), inverted(axiom.first)];
      const onward: Take = (middle, near) =>
        this.values(middle, second, target, (value, far) => by(value, ...(isForward ? [near, far] : [far, near])));
      this.values(term, first, 'all', onward, sameRole(first, role) && sameRole(second, role) ? axiom : undefined);
    }
  }

  #underOtherNames(term: Term, role: Role, target: Target, give: Take): void {
    const by = (value: Term, ...premises: Proof[]): void => give(value, link(term, role, value, premises));
    this.#otherNames(term, (name, same) => {
      if (role.property === SAME_AS) by(name, same);
      this.values(name, role, target, (value, proof) => by(value, same, proof));
    });
    if (target === 'any' || role.property === RDF_TYPE) return;
    if (target === 'all') {
      this.values(term, role, target, (value, proof) => this.#otherNames(value, (name, same) => by(name, same, proof)));
    } else {
      this.#otherNames(target, (name, same) => this.values(term, role, name, (_, proof) => by(target, same, proof)));
    }
  }
}
