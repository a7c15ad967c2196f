// The error for a prefix that was never declared, which Turtle and SPARQL share.

import type { Location } from '../values/errors.js';
import { OntideError } from '../values/errors.js';
import { didYouMean } from '../values/suggest.js';
import { GEO, OWL, RDF, RDFS, XSD } from '../values/vocabulary.js';

const WELL_KNOWN = new Map([
  ['rdf', RDF],
  ['rdfs', RDFS],
  ['owl', OWL],
  ['xsd', XSD],
  ['geo', GEO],
  ['rr', 'http://www.w3.org/ns/r2rml#'],
  ['sosa', 'http://www.w3.org/ns/sosa/'],
  ['ssn', 'http://www.w3.org/ns/ssn/'],
]);

export function undefinedPrefix(
  prefix: string,
  declared: Readonly<Record<string, string>>,
  location: Location,
  language: 'turtle' | 'sparql',
): OntideError {
  const namespace = WELL_KNOWN.get(prefix);
  const binding = `${prefix}: <${namespace ?? '…'}>`;
  const declare = `Declare it first: ${language === 'turtle' ? `@prefix ${binding} .` : `PREFIX ${binding}`}`;
  const near = namespace ? undefined : didYouMean(prefix, Object.keys(declared), (name) => `${name}:`);
  const hint = /^(https?|urn)$/.test(prefix) ? 'A full IRI goes between < and >.' : (near ?? declare);
  return new OntideError('unknown', `undefined prefix ${prefix}:`, location, hint);
}
