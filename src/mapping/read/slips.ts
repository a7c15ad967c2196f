// Warns of what a mapping may say, but hardly means. Each of these would make a query find nothing.

import type { Expr } from '../../plan/expr.js';
import type { Diagnostic } from '../../values/errors.js';
import { INTEGER_RANGES } from '../../values/numeric.js';
import { didYouMean } from '../../values/suggest.js';
import { datatypeOf, headOf, RDF_TYPE } from '../../values/term.js';
import { XSD } from '../../values/vocabulary.js';
import type { TermMap } from './triples-map.js';

const XSD_DATATYPES = [
  ...INTEGER_RANGES.keys(),
  ...(
    'string boolean integer decimal double float date time dateTime dateTimeStamp gYear gMonth gDay gYearMonth ' +
    'gMonthDay duration yearMonthDuration dayTimeDuration hexBinary base64Binary anyURI language normalizedString ' +
    'token NMTOKEN Name NCName'
  ).split(' '),
];

function unknownDatatype({ head, value }: TermMap): Diagnostic[] {
  const stated = value.kind === 'constant' ? headOf(value.term) : head;
  const datatype = stated && datatypeOf(stated);
  if (!datatype?.startsWith(XSD)) return [];
  const name = datatype.slice(XSD.length);
  if (XSD_DATATYPES.includes(name)) return [];
  const message = `xsd:${name} is not a datatype of RDF, so these literals cannot be compared by value`;
  return [{ message, location: value.location, hint: didYouMean(name, XSD_DATATYPES, (near) => `xsd:${near}`) }];
}

/** `object` is what `map` has become. */
export function slipsInObject(predicate: TermMap, map: TermMap, object: Expr): Diagnostic[] {
  // The column of a query's output may hold IRIs.
  if (map.kind !== 'literal' || (object.kind === 'column' && object.type === 'term')) return [];
  if (predicate.value.kind !== 'constant' || predicate.value.term !== RDF_TYPE) return unknownDatatype(map);
  const message = 'this gives rdf:type a literal, which is no class';
  const hint = 'A class is an IRI. For one from a column, use a template such as "http://example.org/{kind}".';
  return [{ message, location: map.value.location, hint }];
}
