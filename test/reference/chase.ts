// The Skolem chase: applies the rules until nothing new follows, and makes a new individual for each existential that
// an individual is in. That may never end, so it is cut off at a depth.

import type { Names } from './names.js';
import { type Rule, inverseOf, isDatatype, isQlTest } from './rules.js';
import type { ClassExpression, Role, TemporalClass, Term, Threshold, Triple } from './scenario.js';
import { LITERAL, SAME_AS, THING, TYPE, isLiteral, isNumber, textOf } from './terms.js';
import { compares } from './values.js';

/** An implied individual is like `_!7`, and an implied literal like `"!7`. */
export const isImplied = (term: Term): boolean => /^["_]!\d+$/.test(term);

/** A class that stands for the members which the past gives a temporal one. It shows in no graph. */
export const heldClass = (expression: TemporalClass): Term => `<!${JSON.stringify(expression)}>`;

const LIMITS = { above: '>', below: '<', atLeast: '>=', atMost: '<=' } as const;

function isWithin(value: Term, { limits, isOfIntegers }: Threshold): boolean {
  if (!isNumber(value) || (isOfIntegers && (value.endsWith('#double>') || textOf(value).includes('.')))) return false;
  return limits.every(([limit, bound]) => compares(LIMITS[limit], value, bound));
}

const NONE: ReadonlySet<Term> = new Set();

export interface ChaseSettings {
  /** How many generations of implied individuals follow a named one, and the first made for each existential. */
  readonly depth: number;
  readonly infersAmongNamed?: boolean;
  readonly names: Names;
  /** Each fact then holds under all names. Elsewhere they only let a constant match. */
  readonly isStatic?: boolean;
  /** Any value meets a threshold, and the operands of a temporal class are in it. */
  readonly isRelaxed?: boolean;
}

export class Chase {
  /** Subjects, and objects that are neither literals nor classes. */
  readonly individuals = new Set<Term>();
  readonly #settings: ChaseSettings;
  /** The values of each role, inverses too, by their subject. */
  readonly #values = new Map<Role, Map<Term, Set<Term>>>();
  readonly #generations = new Map<Term, number>();
  /** The individuals that have been given their value for each existential. */
  readonly #served = new Map<ClassExpression, Set<Term>>();
  #facts = 0;

  constructor(triples: readonly Triple[], rules: readonly Rule[], settings: ChaseSettings) {
    this.#settings = settings;
    for (const triple of triples) this.#add(...triple);
    for (let before = -1; before < this.#facts;) {
      before = this.#facts;
      for (const rule of rules) this.#apply(rule);
    }
  }

  /** A literal may be a subject on the way to a fact, but never in the graph that results. */
  triples(): Triple[] {
    const triples: Triple[] = [];
    for (const [role, bySubject] of this.#values) {
      if (role.startsWith('^')) continue;
      for (const [subject, values] of bySubject) {
        if (isLiteral(subject)) continue;
        for (const value of values) if (role !== SAME_AS || value !== subject) triples.push([subject, role, value]);
      }
    }
    return triples.filter(([, , value]) => !value.startsWith('<!'));
  }

  namedMembers(expression: ClassExpression): Term[] {
    return [...this.individuals].filter((term) => !isImplied(term) && this.#isIn(term, expression));
  }

  #valuesOf(subject: Term, role: Role): ReadonlySet<Term> {
    return this.#values.get(role)?.get(subject) ?? NONE;
  }

  #add(subject: Term, role: Role, value: Term): void {
    if (this.#valuesOf(subject, role).has(value)) return;
    this.#facts++;
    const renamed: Triple[] = [];
    for (const [from, by, to] of [
      [subject, role, value],
      [value, inverseOf(role), subject],
    ]) {
      const bySubject = this.#values.get(by) ?? new Map<Term, Set<Term>>();
      this.#values.set(by, bySubject.set(from, (bySubject.get(from) ?? new Set<Term>()).add(to)));
      if (!isLiteral(from) && by !== `^${TYPE}`) this.individuals.add(from);
      for (const name of this.#settings.isStatic ? this.#settings.names(from) : [])
        if (name !== from) renamed.push([name, by, to]);
    }
    for (const fact of renamed) this.#add(...fact);
  }

  #mayInferWith(term: Term): boolean {
    return !this.#settings.infersAmongNamed || !isImplied(term);
  }

  #apply(rule: Rule): void {
    if (rule.kind === 'class') {
      for (const member of [...this.individuals]) if (this.#isIn(member, rule.from)) this.#put(member, rule.to);
      return;
    }
    const { from, to } = rule;
    const usable = (terms: Iterable<Term>): Term[] =>
      [...new Set(terms)].filter((term) => from.length < 2 || this.#mayInferWith(term));
    for (const start of usable(from.length === 0 ? this.individuals : (this.#values.get(from[0])?.keys() ?? []))) {
      let reached = [start];
      for (const role of from) reached = usable(reached.flatMap((term) => [...this.#valuesOf(term, role)]));
      for (const end of reached) this.#add(start, to, end);
    }
  }

  #isIn(term: Term, expression: ClassExpression): boolean {
    // A domain is written with owl:Thing, whatever the property's values are.
    if (expression === THING || expression === LITERAL) return true;
    if (isLiteral(term)) return false;
    if (typeof expression === 'string') return this.#valuesOf(term, TYPE).has(expression);
    const isUsable = (other: Term): boolean => isQlTest(expression) || this.#mayInferWith(other);
    if (!isUsable(term)) return false;
    switch (expression.kind) {
      case 'some':
        return [...this.#valuesOf(term, expression.role)].some(
          (it) => isUsable(it) && this.#isIn(it, expression.filler),
        );
      case 'value':
        return this.#settings.names(expression.value).some((name) => this.#valuesOf(term, expression.role).has(name));
      case 'and':
        return expression.parts.every((part) => this.#isIn(term, part));
      case 'or':
        return expression.parts.some((part) => this.#isIn(term, part));
      case 'threshold':
        return [...this.#valuesOf(term, expression.role)].some((it) =>
          this.#settings.isRelaxed ? !isImplied(it) : isWithin(it, expression),
        );
      default:
        if (this.#settings.isRelaxed && expression.parts.some((part) => this.#isIn(term, part))) return true;
        return this.#isIn(term, heldClass(expression));
    }
  }

  /** A union on the right says nothing for certain. */
  #put(member: Term, expression: ClassExpression): void {
    if (typeof expression === 'string') {
      if (expression !== THING) this.#add(member, TYPE, expression);
    } else if (expression.kind === 'and') {
      for (const part of expression.parts) this.#put(member, part);
    } else if (expression.kind === 'value') {
      if (this.#mayInferWith(member)) this.#add(member, expression.role, expression.value);
    } else if (expression.kind === 'some') {
      this.#imply(member, expression);
    }
  }

  /**
   * In OWL 2 QL, all the individuals made for one existential have the same descendants. The first of them starts
   * the count afresh, so whatever matches deep in the endless chase also matches below one of those.
   */
  #imply(parent: Term, existential: Extract<ClassExpression, { kind: 'some' }>): void {
    const served = this.#served.get(existential) ?? new Set();
    const generation = served.size === 0 ? 0 : (this.#generations.get(parent) ?? 0) + 1;
    if (served.has(parent) || generation > this.#settings.depth) return;
    this.#served.set(existential, served.add(parent));
    const { role, filler } = existential;
    const child = `${isDatatype(filler) ? '"' : '_'}!${this.#generations.size}`;
    this.#generations.set(child, generation);
    this.#add(parent, role, child);
    if (!isDatatype(filler)) this.#put(child, filler);
  }
}
