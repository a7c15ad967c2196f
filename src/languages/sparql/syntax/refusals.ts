// What a query may start to say, and Ontide refuses by name.

import type { Cursor } from './cursor.js';

/** `%` in the feature stands for the keyword. */
function refusing(keywords: string, feature = '%'): [string, string][] {
  return keywords.split(' ').map((word) => [word.toUpperCase(), feature.replace('%', word)]);
}

const UNSUPPORTED = new Map([
  ...refusing('SERVICE'),
  ...refusing('INSERT DELETE LOAD CLEAR DROP CREATE ADD MOVE COPY WITH', 'SPARQL Update (%)'),
  ...refusing('<< {| TRIPLE isTRIPLE', 'SPARQL-star (%)'),
]);

const UNSUPPORTED_PAIRS = new Map([
  ['UNDER ENTAILMENT', 'UNDER ENTAILMENT REGIME'],
  ['WITH DURATION', 'WITH DURATION'],
  ['BEGIN AT', 'BEGIN AT'],
  ['AGGREGATE {', "early C-SPARQL's AGGREGATE clause"],
  ['CREATE STREAM', 'STARQL inside a SPARQL query'],
  ['CREATE PULSE', 'STARQL inside a SPARQL query'],
  ['CREATE VIEW', 'SQL inside a SPARQL query'],
]);

/** Throws if the next token starts something that Ontide does not have. */
export function refuseUnsupported(cursor: Cursor): void {
  const token = cursor.peek();
  const keyword = token.key;
  const following = cursor.peek(1).key;
  const pair = UNSUPPORTED_PAIRS.get(`${keyword} ${following}`);
  if (pair) throw cursor.unsupported(pair, token);
  const feature = UNSUPPORTED.get(keyword);
  if (feature) throw cursor.unsupported(feature, token);
}
