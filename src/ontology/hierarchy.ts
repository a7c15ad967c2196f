// What the inclusions entail about classes and properties of named things: their transitive closure, found on demand.

import { addTo } from '../values/collections.js';
import type { Term } from '../values/term.js';
import type { Implication, Inclusion, Role } from './axiom.js';
import { forward, inverted, THING } from './axiom.js';
import { helper } from './helper-terms.js';
import { isSubrange } from './thresholds.js';

/** Classes and properties, helpers among them, by the way in which each gives a fact or follows from one. */
export interface Entailing {
  readonly classes: ReadonlySet<Term>;
  /** Properties read forwards. Beside a class: their subjects. */
  readonly forward: ReadonlySet<Term>;
  /** Properties read backwards. Beside a class: their objects. */
  readonly backward: ReadonlySet<Term>;
}

/** A class (c), a role (f, b) or the things with a value for one (F, B), as that letter and a term. */
type Node = string;

function classNode(term: Term): Node {
  return `c${term}`;
}

function roleNode({ property, inverse }: Role): Node {
  return (inverse ? 'b' : 'f') + property;
}

function holderNode({ property, inverse }: Role): Node {
  return (inverse ? 'B' : 'F') + property;
}

class Closure {
  readonly #edges = new Map<Node, Node[]>();
  readonly #reached = new Map<Node, Entailing>();

  add(from: Node, to: Node): void {
    addTo(this.#edges, from, to);
  }

  set(node: Node, reached: Entailing): void {
    this.#reached.set(node, reached);
  }

  /** The terms that edges start from, among nodes with one of these letters. */
  sources(letters: string): Term[] {
    const nodes = [...this.#edges.keys()].filter((node) => letters.includes(node[0]));
    return [...new Set(nodes.map((node) => node.slice(1) as Term))];
  }

  from(start: Node): Entailing {
    let reached = this.#reached.get(start);
    if (!reached) {
      const nodes = new Set([start]);
      const [classes, forward, backward] = [new Set<Term>(), new Set<Term>(), new Set<Term>()];
      for (const node of nodes) {
        (node[0] === 'c' ? classes : 'fF'.includes(node[0]) ? forward : backward).add(node.slice(1) as Term);
        for (const next of this.#edges.get(node) ?? []) nodes.add(next);
      }
      this.#reached.set(start, (reached = { classes, forward, backward }));
    }
    return reached;
  }
}

function hasRole({ forward, backward }: Entailing, { property, inverse }: Role): boolean {
  return (inverse ? backward : forward).has(property);
}

export class Hierarchy {
  /** With the properties that a reflexive one entails. */
  readonly reflexive = new Set<Term>();
  /** These need a test of each value, so they are no edges. */
  readonly typedDomains: Extract<Inclusion, { kind: 'typedDomain' }>[] = [];
  readonly #down = new Closure();
  readonly #up = new Closure();
  readonly #unions = new Map<Term, readonly Term[]>();

  constructor(axioms: readonly Implication[]) {
    for (const axiom of axioms) {
      if (axiom.kind === 'subclass') {
        this.#include(classNode(axiom.sub), classNode(axiom.sup));
      } else if (axiom.kind === 'domain') {
        this.#include(holderNode(axiom.role), classNode(axiom.sup));
      } else if (axiom.kind === 'typedDomain') {
        this.typedDomains.push(axiom);
      } else if (axiom.kind === 'existential') {
        this.#include(classNode(axiom.sub), holderNode(axiom.role));
      } else if (axiom.kind === 'reflexive') {
        const role = forward(axiom.property);
        for (const way of [role, inverted(role)]) this.#include(classNode(THING), holderNode(way));
      } else if (axiom.kind === 'subrole') {
        for (const node of [roleNode, holderNode]) {
          this.#include(node(axiom.sub), node(axiom.sup));
          this.#include(node(inverted(axiom.sub)), node(inverted(axiom.sup)));
        }
      }
    }
    for (const axiom of axioms) {
      if (axiom.kind === 'existential' && (axiom.datatype ?? axiom.bounds)) {
        for (const test of this.typedDomains) {
          const isMet = isSubrange(axiom, test) && this.isSubrole(axiom.role, forward(test.property));
          if (isMet) this.#include(classNode(axiom.sub), classNode(test.sup));
        }
      }
      const above = axiom.kind === 'reflexive' && this.aboveRole(forward(axiom.property));
      if (above) for (const property of [...above.forward, ...above.backward]) this.reflexive.add(property);
    }
  }

  /** What puts something in the class, the class itself included. With owl:Thing among them, everything is in it. */
  belowClass(term: Term): Entailing {
    return this.#down.from(classNode(term));
  }

  /** The properties that entail this one, itself included. */
  belowProperty(property: Term): Entailing {
    return this.#down.from(roleNode(forward(property)));
  }

  /** The classes that a member of this one is in for that reason, and the roles for which it has some value. */
  aboveClass(term: Term): Entailing {
    return this.#up.from(classNode(term));
  }

  /** The same, of whatever has a value for the role. */
  aboveHolder(role: Role): Entailing {
    return this.#up.from(holderNode(role));
  }

  /** The roles that this one entails, itself included. */
  aboveRole(role: Role): Entailing {
    return this.#up.from(roleNode(role));
  }

  isSubrole(sub: Role, sup: Role): boolean {
    return hasRole(this.aboveRole(sub), sup);
  }

  /** One class for the members of any of these, so that a pattern needs one set test and no union. */
  anyOf(classes: readonly Term[]): Term {
    const members = new Set([...classes].sort());
    const isUnder = (term: Term, other: Term): boolean =>
      other !== term && members.has(other) && (other < term || !this.aboveClass(other).classes.has(term));
    const tops = [...members].filter(
      (term) => ![...this.aboveClass(term).classes].some((other) => isUnder(term, other)),
    );
    if (tops.length === 1) return tops[0];
    const union = helper('any of', ...tops.map((term) => ({ term })));
    if (!this.#unions.has(union)) for (const term of tops) this.#down.add(classNode(union), classNode(term));
    this.#unions.set(union, tops);
    return union;
  }

  /** For a class from `anyOf`, those that it unites. */
  partsOf(union: Term): readonly Term[] | undefined {
    return this.#unions.get(union);
  }

  /** A class for what is in one for a reason that does not also put it in the other. */
  apartFrom(term: Term, other: Term): Term {
    const [own, shared] = [this.belowClass(term), this.belowClass(other)];
    const rest = (way: keyof Entailing): Set<Term> => new Set([...own[way]].filter((each) => !shared[way].has(each)));
    const apart = helper({ term }, 'not as', { term: other });
    this.#down.set(classNode(apart), {
      classes: rest('classes'),
      forward: rest('forward'),
      backward: rest('backward'),
    });
    return apart;
  }

  /** The classes that entail something more. */
  get subclasses(): Term[] {
    return this.#up.sources('c');
  }

  /** The properties that entail something more. */
  get subproperties(): Term[] {
    return this.#up.sources('FB');
  }

  /** Every class and property that an inclusion names. */
  get vocabulary(): Term[] {
    return [this.#up, this.#down].flatMap((closure) => closure.sources('cFB'));
  }

  #include(sub: Node, sup: Node): void {
    this.#down.add(sup, sub);
    this.#up.add(sub, sup);
  }
}
