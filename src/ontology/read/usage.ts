// What reasoning makes of each written axiom: all of it, a part, or nothing.

import type { Term } from '../../values/term.js';
import type { Axiom, Implication, Statement } from '../axiom.js';
import type { Vocabulary } from '../dependencies.js';
import { bearsOn, termsOf } from '../dependencies.js';
import type { Reasoner } from '../reasoner.js';
import type { Omission } from './expression.js';

export interface Usage {
  readonly statement: Statement;
  /** The classes and properties that the part in use gives facts of, or checks. None if no part is in use. */
  readonly terms: readonly Term[];
  readonly omissions: readonly Omission[];
  /** Its normal form, if that is about time. Whether it can be used then depends on the other axioms. */
  readonly temporal?: readonly Implication[];
}

export type Status = 'used' | 'partly used' | 'unused';

export function statusOf({ terms, omissions }: Usage): Status {
  if (omissions.length === 0) return 'used';
  return terms.length > 0 ? 'partly used' : 'unused';
}

/** In words, each kind of part once. */
export function leftOut(omissions: readonly Omission[]): string {
  return [...new Set(omissions.map(({ part }) => part))].join('; ');
}

/** What decides the axioms that can change a query's answers. */
export interface Reach {
  readonly vocabulary: Vocabulary;
  /** Whether one of its patterns goes on from an implied individual. */
  readonly goesOnward: boolean;
}

/** Whether the query could have had more answers with this part. */
export function touches({ terms, isOnlyOnward }: Omission, { vocabulary, goesOnward }: Reach): boolean {
  return (goesOnward || !isOnlyOnward) && bearsOn(terms, vocabulary);
}

const INFERENCES: ReadonlySet<Axiom['kind']> = new Set(['conjunction', 'qualified', 'ifValue', 'thenValue', 'chain']);

/** Adds what the reasoner cannot conclude by way of implied individuals, from axioms that were read in full. */
export function withShortfalls(usages: readonly Usage[], { axioms, partial }: Reasoner): readonly Usage[] {
  if (partial.size === 0) return usages;
  const concluded = new Map([...partial.keys()].map((statement) => [statement, new Set<Term>()]));
  for (const axiom of axioms.filter(({ kind }) => INFERENCES.has(kind))) {
    for (const term of termsOf(axiom).conclusions) concluded.get(axiom.statement)?.add(term);
  }
  return usages.map((usage) => {
    const shortfall = partial.get(usage.statement);
    if (!shortfall) return usage;
    const part = `some of its effect on implied individuals (${shortfall.reason})`;
    const terms = [...(concluded.get(usage.statement) ?? [])];
    return { ...usage, omissions: [...usage.omissions, { part, terms, isOnlyOnward: shortfall.isOnlyOnward }] };
  });
}
