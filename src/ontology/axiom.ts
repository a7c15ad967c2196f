// Axioms in the normal form that reasoning uses. Each class in one is a term: an IRI, owl:Thing, or a helper class
// that stands for an expression. So one statement in a file may become several axioms, or none.

import type { Location } from '../values/errors.js';
import type { Term } from '../values/term.js';
import { iri } from '../values/term.js';
import { OWL } from '../values/vocabulary.js';
import type { ValueRange } from './thresholds.js';

export const THING = iri(`${OWL}Thing`);

/** An axiom as a document has it. */
export interface Statement {
  /** In words, such as "transitive property". */
  readonly kind: string;
  /** In Turtle, with the document's prefixes. */
  readonly text: string;
  readonly location: Location;
}

/** A property, read forwards or backwards. */
export interface Role {
  readonly property: Term;
  readonly inverse: boolean;
}

/** OWL 2 QL, which is compiled into mappings and queries. */
export type Inclusion =
  | { readonly kind: 'subclass'; readonly sub: Term; readonly sup: Term }
  | { readonly kind: 'subrole'; readonly sub: Role; readonly sup: Role }
  /** Whatever has a value for the role is a `sup`. A range is the domain of the inverse. */
  | { readonly kind: 'domain'; readonly role: Role; readonly sup: Term }
  /** Whatever has a value in the range for the property is a `sup`. */
  | ({ readonly kind: 'typedDomain'; readonly property: Term; readonly sup: Term } & ValueRange)
  /** Each `sub` has some value for the role, perhaps an unnamed one: a `filler`, or a literal in the range. */
  | ({
      readonly kind: 'existential';
      readonly sub: Term;
      readonly role: Role;
      readonly filler: Term | 'literal';
    } & ValueRange)
  | { readonly kind: 'reflexive'; readonly property: Term };

/** Beyond OWL 2 QL: each derives a fact from a join of facts, or gives a fixed value. */
export type Inference =
  /** Whatever is in all of the classes is a `sup`. */
  | { readonly kind: 'conjunction'; readonly classes: readonly Term[]; readonly sup: Term }
  /** Whatever has a `filler` as a value for the role is a `sup`. */
  | { readonly kind: 'qualified'; readonly role: Role; readonly filler: Term; readonly sup: Term }
  /** Whatever has this value for the role is a `sup`. */
  | { readonly kind: 'ifValue'; readonly role: Role; readonly value: Term; readonly sup: Term }
  /** Each `sub` has this value for the role. */
  | { readonly kind: 'thenValue'; readonly sub: Term; readonly role: Role; readonly value: Term }
  /** One role and then another lead where `sup` does. A transitive property is all three. */
  | { readonly kind: 'chain'; readonly first: Role; readonly second: Role; readonly sup: Role };

export type TemporalOperator = 'was' | 'hasBeen' | 'from';

/** Each gives facts that outlast the state which they follow from. */
export type Temporal =
  /** `sup` is the helper for the expression. `from` has two operands, and the others have a duration. */
  | {
      readonly kind: 'temporal';
      readonly operator: TemporalOperator;
      readonly operands: readonly Term[];
      readonly duration?: string;
      readonly sup: Term;
    }
  | { readonly kind: 'rigid'; readonly term: Term; readonly isProperty: boolean };

/** An axiom that gives facts. */
export type Implication = Inclusion | Inference | Temporal;

/** What must not happen. It derives nothing, and is reported when it does happen. */
export type Prohibition =
  /** Nothing is in two of the classes. owl:Nothing as a superclass is its subclass and owl:Thing. */
  | { readonly kind: 'disjointClasses'; readonly classes: readonly Term[] }
  /** No pair is in two of the roles. */
  | { readonly kind: 'disjointRoles'; readonly roles: readonly Role[] }
  /** No member of `of`, which may be owl:Thing, has two values for the role. */
  | { readonly kind: 'functional'; readonly role: Role; readonly of: Term }
  | { readonly kind: 'asymmetric'; readonly property: Term }
  | { readonly kind: 'irreflexive'; readonly property: Term };

interface Stated {
  readonly statement: Statement;
}

export type Axiom = Implication & Stated;
export type Constraint = Prohibition & Stated;

export function forward(property: Term): Role {
  return { property, inverse: false };
}

export function inverted({ property, inverse }: Role): Role {
  return { property, inverse: !inverse };
}

export function sameRole(a: Role, b: Role): boolean {
  return a.property === b.property && a.inverse === b.inverse;
}
