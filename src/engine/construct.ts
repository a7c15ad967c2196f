// CONSTRUCT: the set of triples that a template makes of some solutions.

import type { TriplePattern } from '../plan/plan.js';
import type { Batch } from '../values/batch.js';
import { newValues } from '../values/batch.js';
import type { Term } from '../values/term.js';
import { blank, kindOf, textOf } from '../values/term.js';
import type { Column } from '../values/value.js';
import { keyTable } from './key-table.js';

export const TRIPLE_COLUMNS: readonly Column[] = ['subject', 'predicate', 'object'].map((name) => ({
  name,
  type: 'term',
}));

/** The solutions hold terms. `salt` keeps these blank nodes apart from those of other calls. */
export function construct(
  template: readonly TriplePattern[],
  variables: readonly string[],
  solutions: Batch,
  salt: string,
): Batch {
  function reader(part: TriplePattern['subject']): (row: number) => Term | null {
    if (part.kind === 'column') {
      const vector = solutions.vectors[variables.indexOf(part.name)];
      return (row) => vector[row] as Term | null;
    }
    const term = part.value as Term;
    return kindOf(term) === 'blank' ? (row) => blank(`${textOf(term)}_${salt}_${row}`) : () => term;
  }

  const readers = template.map(({ subject, predicate, object }) => [subject, predicate, object].map(reader));
  const [subjects, predicates, objects] = TRIPLE_COLUMNS.map(() => newValues(solutions.size * template.length));
  let size = 0;
  for (let row = 0; row < solutions.size; row++) {
    for (const [subjectOf, predicateOf, objectOf] of readers) {
      const subject = (subjects[size] = subjectOf(row));
      const predicate = (predicates[size] = predicateOf(row));
      const object = (objects[size] = objectOf(row));
      if (subject === null || predicate === null || object === null) continue;
      if (kindOf(subject) !== 'literal' && kindOf(predicate) === 'iri') size++;
    }
  }
  const triples = keyTable(TRIPLE_COLUMNS.length);
  triples.intern([subjects, predicates, objects], size);
  return { size: triples.limit, vectors: triples.keys };
}
