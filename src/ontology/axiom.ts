// The DL-Lite axioms that reasoning uses. Equivalences, inverses, domains and ranges are all read as inclusions.

import type { Term } from '../values/term.js';

/** A property, read forwards or backwards. */
export interface Role {
  readonly property: Term;
  readonly inverse: boolean;
}

/** A named class, or the things that have some value for a role. */
export type Concept = { readonly kind: 'class'; readonly iri: Term } | { readonly kind: 'exists'; readonly role: Role };

export type Axiom =
  | { readonly kind: 'subclass'; readonly sub: Concept; readonly sup: Term }
  | { readonly kind: 'subrole'; readonly sub: Role; readonly sup: Role };
