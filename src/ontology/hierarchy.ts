// What the axioms entail about classes and properties: the transitive closure of their inclusions, found on demand.

import type { Term } from '../values/term.js';
import type { Axiom, Concept, Role } from './axiom.js';

/** Named classes and properties, by the way in which each gives a fact. */
export interface Entailing {
  readonly classes: ReadonlySet<Term>;
  /** Properties read forwards. For a class: those whose subjects are in it. */
  readonly forward: ReadonlySet<Term>;
  /** Properties read backwards. For a class: those whose objects are in it. */
  readonly backward: ReadonlySet<Term>;
}

/** A class or role, as a letter for the set of `Entailing` that it goes to, and its IRI. */
type Node = string;

function roleNode({ property, inverse }: Role): Node {
  return (inverse ? 'b' : 'f') + property;
}

function conceptNode(concept: Concept): Node {
  return concept.kind === 'class' ? `c${concept.iri}` : roleNode(concept.role);
}

function inverted({ property, inverse }: Role): Role {
  return { property, inverse: !inverse };
}

class Closure {
  readonly #edges = new Map<Node, Node[]>();
  readonly #reached = new Map<Node, Entailing>();

  add(from: Node, to: Node): void {
    const targets = this.#edges.get(from);
    if (targets) targets.push(to);
    else this.#edges.set(from, [to]);
  }

  /** The IRIs that edges start from, among nodes with this letter. */
  sources(letter: string): Term[] {
    return [...this.#edges.keys()].flatMap((node) => (node[0] === letter ? [node.slice(1) as Term] : []));
  }

  from(start: Node): Entailing {
    let reached = this.#reached.get(start);
    if (!reached) {
      const nodes = new Set([start]);
      for (const node of nodes) for (const next of this.#edges.get(node) ?? []) nodes.add(next);
      const [classes, forward, backward] = [...'cfb'].map(
        (letter) => new Set([...nodes].flatMap((node) => (node[0] === letter ? [node.slice(1) as Term] : []))),
      );
      this.#reached.set(start, (reached = { classes, forward, backward }));
    }
    return reached;
  }
}

/**
 * A role and the concept "has some value for it" are one node. That is sound because no axiom has such a concept on
 * its right: only a role leads to a role.
 */
export class Hierarchy {
  readonly #down = new Closure();
  readonly #up = new Closure();

  constructor(axioms: readonly Axiom[]) {
    for (const axiom of axioms) {
      if (axiom.kind === 'subclass') {
        this.#include(conceptNode(axiom.sub), conceptNode({ kind: 'class', iri: axiom.sup }));
      } else {
        this.#include(roleNode(axiom.sub), roleNode(axiom.sup));
        this.#include(roleNode(inverted(axiom.sub)), roleNode(inverted(axiom.sup)));
      }
    }
  }

  /** What puts something in the class, the class itself included. */
  belowClass(iri: Term): Entailing {
    return this.#down.from(conceptNode({ kind: 'class', iri }));
  }

  /** The properties that entail this one, itself included. */
  belowProperty(property: Term): Entailing {
    return this.#down.from(roleNode({ property, inverse: false }));
  }

  /** The classes that a member of the concept is in, and for a role the properties that it entails. */
  above(concept: Concept): Entailing {
    return this.#up.from(conceptNode(concept));
  }

  /** The classes that entail something more. */
  get subclasses(): Term[] {
    return this.#up.sources('c');
  }

  /** The properties that entail something more. */
  get subproperties(): Term[] {
    return [...new Set([...this.#up.sources('f'), ...this.#up.sources('b')])];
  }

  /** Every class and property that an axiom names. */
  get vocabulary(): Term[] {
    return [this.#up, this.#down].flatMap((closure) => [...'cfb'].flatMap((letter) => closure.sources(letter)));
  }

  #include(sub: Node, sup: Node): void {
    this.#down.add(sup, sub);
    this.#up.add(sub, sup);
  }
}
