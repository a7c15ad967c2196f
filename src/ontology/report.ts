// The report on an ontology: which axioms are used, partly used and unused, and which queries they touch.

import { groupBy } from '../values/collections.js';
import type { Statement } from './axiom.js';
import { bearsOn } from './dependencies.js';
import { SAME_AS } from './equality.js';
import { SHACL_RULE } from './read/owl-axioms.js';
import type { Reach, Status, Usage } from './read/usage.js';
import { leftOut, statusOf, touches } from './read/usage.js';

export type Counts = Record<Status, number>;

export interface KindReport {
  readonly kind: string;
  readonly counts: Counts;
  /** Those that any axiom of the kind touches, used or not. */
  readonly queries: readonly string[];
}

/** An axiom that is not used in full. */
export interface Lacking {
  readonly statement: Statement;
  readonly status: Status;
  readonly leftOut: string;
  /** Those that could have had more answers. */
  readonly queries: readonly string[];
}

export interface OntologyReport {
  readonly counts: Counts;
  /** The commonest first. */
  readonly kinds: readonly KindReport[];
  /** Those that touch a query first, and otherwise as written. SHACL rules come in thousands, and are only counted. */
  readonly lacking: readonly Lacking[];
}

interface ReadingQuery extends Reach {
  readonly name: string;
}

export function total(counts: Counts): number {
  return counts.used + counts['partly used'] + counts.unused;
}

function countsOf(usages: readonly Usage[]): Counts {
  const counts = { used: 0, 'partly used': 0, unused: 0 };
  for (const usage of usages) counts[statusOf(usage)]++;
  return counts;
}

export function reportOn(usages: readonly Usage[], queries: readonly ReadingQuery[]): OntologyReport {
  const namesOf = (test: (query: ReadingQuery) => boolean): string[] => queries.filter(test).map(({ name }) => name);

  const byKind = groupBy(usages, ({ statement }) => statement.kind);
  const kinds = [...byKind].map(([kind, group]) => {
    const used = new Set(group.flatMap(({ terms }) => terms));
    const named = new Set([...used, ...group.flatMap(({ omissions }) => omissions.flatMap(({ terms }) => terms))]);
    // Another name for an individual can change any answer.
    const touched = namesOf(({ vocabulary }) => used.has(SAME_AS) || bearsOn(named, vocabulary));
    return { kind, counts: countsOf(group), queries: touched };
  });
  const lacking = usages
    .filter(({ statement, omissions }) => omissions.length > 0 && statement.kind !== SHACL_RULE)
    .map((usage) => ({
      statement: usage.statement,
      status: statusOf(usage),
      leftOut: leftOut(usage.omissions),
      queries: namesOf((query) => usage.omissions.some((omission) => touches(omission, query))),
    }));
  return {
    counts: countsOf(usages),
    kinds: kinds.sort((a, b) => total(b.counts) - total(a.counts)),
    lacking: lacking.sort((a, b) => Math.sign(b.queries.length) - Math.sign(a.queries.length)),
  };
}
