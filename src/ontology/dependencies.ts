// Which classes and properties can bear on which, going by the names in axioms alone.

import { reachedFrom } from '../values/collections.js';
import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import { unreachable } from '../values/errors.js';
import type { Implication } from './axiom.js';
import { THING } from './axiom.js';

/** The classes and properties of the facts that an axiom reads, and of those that it gives. */
export function termsOf(axiom: Implication): { premises: readonly Term[]; conclusions: readonly Term[] } {
  switch (axiom.kind) {
    case 'subclass':
      return { premises: [axiom.sub], conclusions: [axiom.sup] };
    case 'subrole':
      return { premises: [axiom.sub.property], conclusions: [axiom.sup.property] };
    case 'domain':
    case 'ifValue':
      return { premises: [axiom.role.property], conclusions: [axiom.sup] };
    case 'typedDomain':
      return { premises: [axiom.property], conclusions: [axiom.sup] };
    case 'existential': {
      const { sub, role, filler } = axiom;
      return { premises: [sub], conclusions: filler === 'literal' ? [role.property] : [role.property, filler] };
    }
    case 'reflexive':
      return { premises: [THING], conclusions: [axiom.property] };
    case 'conjunction':
      return { premises: axiom.classes, conclusions: [axiom.sup] };
    case 'qualified':
      return { premises: [axiom.role.property, axiom.filler], conclusions: [axiom.sup] };
    case 'thenValue':
      return { premises: [axiom.sub], conclusions: [axiom.role.property] };
    case 'chain':
      return { premises: [axiom.first.property, axiom.second.property], conclusions: [axiom.sup.property] };
    case 'temporal':
      return { premises: axiom.operands, conclusions: [axiom.sup] };
    case 'rigid':
      return { premises: [axiom.term], conclusions: [axiom.term] };
    default:
      return unreachable(axiom);
  }
}

/** The classes and properties whose facts, or axioms that give such facts, can change some answers. */
export type Vocabulary = ReadonlySet<Term> | 'all';

/** What gives rdf:type itself can put anything in any class. */
export function bearsOn(terms: Iterable<Term>, vocabulary: Vocabulary): boolean {
  return [...terms].some((term) => vocabulary === 'all' || term === RDF_TYPE || vocabulary.has(term));
}

export class Dependencies {
  readonly #premises = new Map<Term, Term[]>();

  constructor(axioms: readonly Implication[]) {
    for (const { premises, conclusions } of axioms.map(termsOf)) {
      for (const term of conclusions) {
        if (!this.#premises.get(term)?.push(...premises)) this.#premises.set(term, [...premises]);
      }
    }
  }

  /** These terms and all that they can follow from. Any fact makes something an owl:Thing. */
  behind(terms: Iterable<Term>): Vocabulary {
    const roots = [...terms, ...(this.#premises.get(RDF_TYPE) ?? [])];
    const found = reachedFrom(roots, (term) => this.#premises.get(term) ?? []);
    return found.has(THING) ? 'all' : found;
  }
}
