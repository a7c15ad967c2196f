// The individuals that existential axioms imply. Each such axiom gives every member of its subclass one child, whose
// classes give it children in turn. So the unnamed part of a graph is a forest, and this is its grammar.

import { addTo, groupBy } from '../values/collections.js';
import type { Term } from '../values/term.js';
import type { Axiom, Role } from './axiom.js';
import { inverted, THING } from './axiom.js';
import type { Hierarchy } from './hierarchy.js';

export type Existential = Extract<Axiom, { kind: 'existential' }>;

export interface Implied {
  /** Its parent is a `sub`, and has it as a value for the `role`. */
  readonly axiom: Existential;
  /** All that it is in, helpers and owl:Thing too. A literal is in none. */
  readonly classes: ReadonlySet<Term>;
  readonly children: readonly Implied[];
  /** Those that have it as a child. */
  readonly parents: readonly Implied[];
}

export function ofKind<Kind extends Axiom['kind']>(
  axioms: readonly Axiom[],
  kind: Kind,
): Extract<Axiom, { kind: Kind }>[] {
  return axioms.filter((axiom): axiom is Extract<Axiom, { kind: Kind }> => axiom.kind === kind);
}

/** Works out the classes of an individual from some of them. */
class Classifier {
  readonly #hierarchy: Hierarchy;
  /** By each of the classes that they need. */
  readonly #conjunctions = new Map<Term, { readonly classes: readonly Term[]; readonly sup: Term }[]>();

  constructor(axioms: readonly Axiom[], hierarchy: Hierarchy) {
    this.#hierarchy = hierarchy;
    // Under a reflexive role, an individual is its own filler.
    const loops = ofKind(axioms, 'qualified').filter(({ role }) => hierarchy.reflexive.has(role.property));
    for (const rule of [
      ...ofKind(axioms, 'conjunction'),
      ...loops.map(({ filler, sup }) => ({ classes: [filler], sup })),
    ]) {
      for (const term of rule.classes) addTo(this.#conjunctions, term, rule);
    }
  }

  ofValue(role: Role, filler: Term): Set<Term> {
    return this.of([filler, ...this.#hierarchy.aboveHolder(inverted(role)).classes]);
  }

  of(known: readonly Term[]): Set<Term> {
    const classes = new Set<Term>();
    const add = (term: Term): void => {
      if (!classes.has(term)) for (const above of this.#hierarchy.aboveClass(term).classes) classes.add(above);
    };
    [THING, ...known].forEach(add);
    for (const term of classes) {
      for (const rule of this.#conjunctions.get(term) ?? [])
        if (rule.classes.every((part) => classes.has(part))) add(rule.sup);
    }
    return classes;
  }
}

export function impliedBy(axioms: readonly Axiom[], hierarchy: Hierarchy): Implied[] {
  const existentials = ofKind(axioms, 'existential');
  if (existentials.length === 0) return [];
  const classifier = new Classifier(axioms, hierarchy);
  const qualified = groupBy(ofKind(axioms, 'qualified'), ({ filler }) => filler);
  const classesOf = ({ sub, role, filler }: Existential): Set<Term> => {
    if (filler === 'literal') return new Set();
    const own = classifier.ofValue(role, filler);
    // What every such parent is may put the child in more classes.
    const upward = [...(qualified.size > 0 ? classifier.of([sub]) : [])]
      .flatMap((term) => qualified.get(term) ?? [])
      .filter((axiom) => hierarchy.isSubrole(inverted(role), axiom.role));
    return upward.length === 0 ? own : classifier.of([...own, ...upward.map(({ sup }) => sup)]);
  };

  const all = existentials.map((axiom) => ({
    axiom,
    classes: classesOf(axiom),
    children: [] as Implied[],
    parents: [] as Implied[],
  }));
  const bySub = groupBy(all, ({ axiom }) => axiom.sub);
  for (const each of all) {
    for (const child of [...each.classes].flatMap((term) => bySub.get(term) ?? [])) {
      each.children.push(child);
      child.parents.push(each);
    }
  }
  return all;
}
