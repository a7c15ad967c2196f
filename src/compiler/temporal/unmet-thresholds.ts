// A threshold over a column of text, or on xsd:decimal over one of doubles, would be met by nothing, without a word.

import type { SaturatedMappings } from '../../mapping/saturate.js';
import type { Axiom, Statement } from '../../ontology/axiom.js';
import { ofKind } from '../../ontology/implied.js';
import type { Usage } from '../../ontology/read/usage.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { knownHead } from '../../plan/same-term.js';
import { datatypeOf, kindOf } from '../../values/term.js';
import { XSD } from '../../values/vocabulary.js';

function isFloating(datatype: string): boolean {
  return datatype === `${XSD}double` || datatype === `${XSD}float`;
}

function cannotMeet(given: string | undefined, wanted: string | undefined): boolean {
  if (given === `${XSD}string`) return true;
  return given !== undefined && wanted !== undefined && given !== wanted && [given, wanted].some(isFloating);
}

export function withUnmetThresholds(
  usages: readonly Usage[],
  axioms: readonly Axiom[],
  mappings: SaturatedMappings,
): readonly Usage[] {
  const parts = new Map<Statement, string>();
  for (const { property, datatype, bounds, statement } of ofKind(axioms, 'typedDomain')) {
    const given = (bounds ? mappings.matching(property, undefined) : [])
      // The output of a CONSTRUCT may hold anything.
      .filter(({ body }) => !streamScans(body).some(({ source }) => source.derived && source.rdf))
      .map(({ object }) => knownHead(object))
      .filter((head) => head === undefined || kindOf(head) === 'literal')
      .map((head) => head && datatypeOf(head));
    if (given.length === 0 || !given.every((own) => cannotMeet(own, datatype))) continue;
    const type = given[0]?.replace(XSD, 'xsd:');
    parts.set(statement, `a threshold that the mapped values cannot meet (they are ${type}: change one of the types)`);
  }
  if (parts.size === 0) return usages;
  return usages.map((usage) => {
    const part = parts.get(usage.statement);
    return part ? { ...usage, omissions: [...usage.omissions, { part, terms: usage.terms }] } : usage;
  });
}
