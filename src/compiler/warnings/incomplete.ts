// An axiom that reasoning leaves out, in whole or in part, may cost a query some answers. Its author has to be told.

import type { Vocabulary } from '../../ontology/dependencies.js';
import type { Reach, Usage } from '../../ontology/read/usage.js';
import { leftOut, touches } from '../../ontology/read/usage.js';
import type { Query } from '../../plan/plan.js';
import { addTo } from '../../values/collections.js';
import type { Diagnostic, Location, SourceText } from '../../values/errors.js';
import type { Term } from '../../values/term.js';

const MOST_NAMED = 3;

/** The axioms that are not used in full, by the classes and properties about which the rest could say something. */
export class Omissions {
  readonly #byTerm = new Map<Term, Usage[]>();

  constructor(usages: readonly Usage[]) {
    for (const usage of usages) {
      for (const { terms } of usage.omissions) {
        for (const term of terms) addTo(this.#byTerm, term, usage);
      }
    }
  }

  /** With just the parts that touch the query. A vocabulary starts with a query's own terms, so theirs lead. */
  bearingOn(reach: Reach): Usage[] {
    const terms = [...(reach.vocabulary === 'all' ? this.#byTerm.keys() : reach.vocabulary)];
    return [...new Set(terms.flatMap((term) => this.#byTerm.get(term) ?? []))]
      .map((usage) => ({ ...usage, omissions: usage.omissions.filter((omission) => touches(omission, reach)) }))
      .filter(({ omissions }) => omissions.length > 0);
  }
}

/** Where the query has a term that the axiom is about, or else the first of its terms. */
function placeIn(query: Query, { omissions }: Usage, vocabulary: Vocabulary): Location | undefined {
  for (const term of [...omissions.flatMap(({ terms }) => terms), ...(vocabulary === 'all' ? [] : vocabulary)]) {
    const location = query.locate(term);
    if (location) return location;
  }
  return undefined;
}

export function incompleteAnswers(
  query: Reach & { readonly source: SourceText; readonly stages: { readonly parsed: Query } },
  omissions: Omissions,
): Diagnostic[] {
  const { source, vocabulary, stages } = query;
  const usages = omissions.bearingOn(query);
  if (usages.length === 0) return [];
  const lines = usages
    .slice(0, MOST_NAMED)
    .flatMap(({ statement: { location, text }, omissions: parts }) => [
      `  ${location.file}:${location.line}: ${text}`,
      `    not used: ${leftOut(parts)}`,
    ]);
  if (usages.length > MOST_NAMED) lines.push(`  and ${usages.length - MOST_NAMED} more`);
  const axioms = usages.length === 1 ? '1 axiom that bears' : `${usages.length} axioms that bear`;
  return [
    {
      message: `answers may be incomplete: reasoning does not fully use ${axioms} on this query`,
      location: placeIn(stages.parsed, usages[0], vocabulary) ?? { file: source.name, line: 1, column: 1 },
      hint: [...lines, 'State the facts that would follow, in the data or in a mapping.'].join('\n'),
    },
  ];
}
