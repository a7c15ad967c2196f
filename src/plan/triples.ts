// What a triple pattern is about.

import type { Term } from '../values/term.js';
import { RDF_TYPE } from '../values/term.js';
import { constantTerm } from './expr.js';
import type { TriplePattern } from './plan.js';

/** Its predicate, or after rdf:type its class. Undefined where that is a variable. */
export function classOrPropertyOf({ predicate, object }: TriplePattern): Term | undefined {
  const property = constantTerm(predicate);
  return property === RDF_TYPE ? constantTerm(object) : property;
}
