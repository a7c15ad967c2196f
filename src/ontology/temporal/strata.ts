// Puts the temporal axioms in an order in which each reads only what earlier ones give, and finds those that fit none.
// It goes by what rewriting reads, and not by names: `Sensor ⊑ ∃observes` names a property, but gives no fact of it.

import { constantTerm, variable } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import { reachedFrom } from '../../values/collections.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { Axiom, Implication, Statement, Temporal } from '../axiom.js';
import { forward } from '../axiom.js';
import type { Clause, Clauses } from '../clauses.js';
import { linked, namedBy, relationOf, typed } from '../clauses.js';
import type { Vocabulary } from '../dependencies.js';
import { bearsOn, termsOf } from '../dependencies.js';
import type { Hierarchy } from '../hierarchy.js';
import type { Guard } from './guards.js';
import { guardsOf } from './guards.js';

export type TemporalAxiom = Extract<Axiom, Temporal>;

export const [SUBJECT, OBJECT] = ['?.subject', '?.object'].map(variable);

export function isTemporal<Own extends Implication>(axiom: Own): axiom is Extract<Own, Temporal> {
  return axiom.kind === 'temporal' || axiom.kind === 'rigid';
}

/** The facts that last. */
export function headOf(axiom: Temporal): TriplePattern {
  if (axiom.kind === 'temporal') return typed(SUBJECT, axiom.sup);
  return axiom.isProperty ? linked(SUBJECT, forward(axiom.term), OBJECT) : typed(SUBJECT, axiom.term);
}

/** The facts that start them, and those that end them. */
export function operandsOf(axiom: Temporal): TriplePattern[] {
  return axiom.kind === 'temporal' ? axiom.operands.map((term) => typed(SUBJECT, term)) : [headOf(axiom)];
}

/** What some patterns are matched from, within one state. */
interface Grounds {
  readonly axioms: ReadonlySet<TemporalAxiom>;
  readonly clauses: ReadonlySet<Clause>;
  readonly hasThreshold: boolean;
  readonly echoes: readonly Echo[];
}

/** A temporal fact that is not read, since each of these guards gives the same. One that is static loses nothing. */
export type Echo = readonly Guard[];

export interface Definition {
  readonly axiom: TemporalAxiom;
  /** The earlier ones whose facts it reads. */
  readonly needs: readonly TemporalAxiom[];
  /** Those by which its operands can follow. */
  readonly clauses: readonly Clause[];
  /** Itself, or through other temporal axioms. */
  readonly restsOnThreshold: boolean;
  readonly echoes: readonly Echo[];
}

export class Strata {
  /** Each after those that it needs. */
  readonly definitions: Definition[] = [];
  /** Their operands can follow from what they give. They are not used. */
  readonly recursive: ReadonlySet<TemporalAxiom>;
  /** Rigid ones that could give more of themselves by a join with later facts. */
  readonly feeding = new Set<TemporalAxiom>();
  readonly #all: readonly TemporalAxiom[];
  readonly #hierarchy: Hierarchy;
  readonly #clauses: Clauses;
  readonly #grounds: Map<TemporalAxiom, Grounds>;
  readonly #placed = new Map<TemporalAxiom, Definition>();

  constructor(axioms: readonly Axiom[], hierarchy: Hierarchy, clauses: Clauses) {
    this.#all = axioms.filter(isTemporal);
    this.#hierarchy = hierarchy;
    this.#clauses = clauses;
    this.#grounds = new Map(this.#all.map((axiom) => [axiom, this.#groundsOf(operandsOf(axiom))]));
    const guards = new Map(this.#inCycles().map((axiom) => [axiom, guardsOf(axiom, axioms, hierarchy)]));
    for (const axiom of guards.keys()) this.#grounds.set(axiom, this.#groundsOf(operandsOf(axiom), guards));
    this.recursive = new Set(this.#inCycles());
    for (const axiom of this.#all) if (!this.recursive.has(axiom)) this.#place(axiom);
  }

  #of(axiom: TemporalAxiom): Grounds {
    return this.#grounds.get(axiom) as Grounds;
  }

  #inCycles(): TemporalAxiom[] {
    return this.#all.filter((own) => own.kind !== 'rigid' && this.#behind(own, new Set()).has(own));
  }

  /** With `guards`, the echoes of those axioms are left out, but for echoes of a whole goal. */
  #groundsOf(goals: readonly TriplePattern[], guards?: ReadonlyMap<TemporalAxiom, readonly Guard[]>): Grounds {
    const hierarchy = this.#hierarchy;
    const [axioms, clauses] = [new Set<TemporalAxiom>(), new Set<Clause>()];
    const echoes: Echo[] = [];
    let hasThreshold = false;
    const open = new Map(goals.map((goal) => [relationOf(goal), goal]));
    for (const goal of open.values()) {
      const term = namedBy(goal) as Term;
      const below =
        constantTerm(goal.predicate) === RDF_TYPE ? hierarchy.belowClass(term) : hierarchy.belowProperty(term);
      for (const axiom of this.#all) {
        const given = axiom.kind === 'rigid' ? axiom.term : axiom.sup;
        const sorts = axiom.kind === 'rigid' && axiom.isProperty ? [below.forward, below.backward] : [below.classes];
        if (!sorts.some((terms) => terms.has(given))) continue;
        const isPart = goals.every((whole) => relationOf(whole) !== relationOf(goal));
        const echo = (isPart && guards?.get(axiom)?.filter(({ type }) => below.classes.has(type))) || [];
        if (echo.length > 0) echoes.push(echo);
        else axioms.add(axiom);
      }
      const tests = hierarchy.typedDomains.filter(({ sup }) => below.classes.has(sup));
      hasThreshold ||= tests.some(({ bounds }) => bounds);
      const own = this.#clauses.concluding(goal).map(({ clause }) => clause);
      for (const clause of own) clauses.add(clause);
      const values = tests.map(({ property }) => linked(SUBJECT, forward(property), OBJECT));
      for (const next of [...values, ...own.flatMap(({ body }) => body)]) open.set(relationOf(next), next);
    }
    return { axioms, clauses, hasThreshold, echoes };
  }

  #behind(axiom: TemporalAxiom, unused = this.recursive): Set<TemporalAxiom> {
    const read = (reader: TemporalAxiom): TemporalAxiom[] => [...this.#of(reader).axioms].filter((a) => !unused.has(a));
    return reachedFrom(read(axiom), read);
  }

  /** Rigid axioms in a cycle do not read each other. What follows from one fact that lasts, lasts without that. */
  #place(axiom: TemporalAxiom): Definition {
    let definition = this.#placed.get(axiom);
    if (definition) return definition;
    const grounds = this.#of(axiom);
    const read = [...grounds.axioms].filter((other) => !this.recursive.has(other));
    const cycle = read.filter((other) => this.#behind(other).has(axiom));
    const needs = read.filter((other) => !cycle.includes(other));
    const earlier = needs.map((other) => this.#place(other));
    const clauses = [...grounds.clauses];
    if (cycle.length > 0 && clauses.some((clause) => this.#feeds(clause, cycle))) this.feeding.add(axiom);
    const restsOnThreshold = grounds.hasThreshold || earlier.some((other) => other.restsOnThreshold);
    this.#placed.set(axiom, (definition = { axiom, needs, clauses, restsOnThreshold, echoes: grounds.echoes }));
    this.definitions.push(definition);
    return definition;
  }

  /** Whether the clause joins a fact of the cycle with one that passes, and so concludes something new. */
  #feeds({ body }: Clause, cycle: readonly TemporalAxiom[]): boolean {
    const isRigid = (triple: TriplePattern): boolean =>
      this.#all.some((axiom) => axiom.kind === 'rigid' && relationOf(headOf(axiom)) === relationOf(triple));
    if (body.length < 2 || body.every(isRigid)) return false;
    const isOfClasses = (triples: readonly TriplePattern[]): boolean =>
      triples.every(({ predicate }) => constantTerm(predicate) === RDF_TYPE);
    if (cycle.length === 1 && isOfClasses([headOf(cycle[0]), ...body])) return false;
    const { axioms } = this.#groundsOf(body);
    return cycle.some((axiom) => axioms.has(axiom));
  }
}

/** The temporal axioms in use that give facts of these terms, as they were written. */
export function statementsBehind(vocabulary: Vocabulary, { definitions }: Strata): Statement[] {
  const bearing = definitions.filter(({ axiom }) => bearsOn(termsOf(axiom).conclusions, vocabulary));
  return [...new Set(bearing.map(({ axiom }) => axiom.statement))];
}
