// CONSTRUCT: the triples that a template makes of solutions.

import type { TriplePattern } from '../../plan/plan.js';
import type { Batch } from '../../values/batch.js';
import { batchOf, newValues } from '../../values/batch.js';
import { packGraph } from '../../values/event-graph.js';
import type { Term } from '../../values/term.js';
import { blank, kindOf, textOf } from '../../values/term.js';
import { keyTable } from '../state/key-table.js';

type TermReader = (solutions: Batch, row: number, instant: number) => Term | null;

/** `terms` has the subject, predicate and object of each triple in turn. */
export function distinctTriples(terms: readonly Term[]): Batch {
  const size = terms.length / 3;
  const vectors = [0, 1, 2].map((place) => newValues(size).map((_, row) => terms[row * 3 + place]));
  const set = keyTable(vectors.length);
  set.intern(vectors, size);
  return { size: set.limit, vectors: set.keys };
}

export class Construct {
  readonly #template: readonly (readonly TermReader[])[];

  /** The solutions will hold a term for each of `variables`. */
  constructor(template: readonly TriplePattern[], variables: readonly string[], query: string) {
    function reader(part: TriplePattern['subject']): TermReader {
      if (part.kind === 'column') {
        const place = variables.indexOf(part.name);
        return ({ vectors }, row) => vectors[place][row] as Term | null;
      }
      const term = part.value as Term;
      if (kindOf(term) !== 'blank') return () => term;
      return (_, row, instant) => blank(`${query}N${textOf(term)}T${instant}R${row}`);
    }
    this.#template = template.map(({ subject, predicate, object }) => [subject, predicate, object].map(reader));
  }

  /** The set of all their triples. */
  triples(solutions: Batch, instant: number): Batch {
    const terms: Term[] = [];
    for (let row = 0; row < solutions.size; row++) this.#fill(solutions, row, instant, terms);
    return distinctTriples(terms);
  }

  /** An event for each solution that makes a triple. */
  events(solutions: Batch, instant: number): Batch {
    const rows: string[][] = [];
    for (let row = 0; row < solutions.size; row++) {
      const terms: Term[] = [];
      this.#fill(solutions, row, instant, terms);
      if (terms.length > 0) rows.push([packGraph(terms)]);
    }
    return batchOf(rows, 1);
  }

  /** A triple that is incomplete, or that RDF does not allow, is left out. */
  #fill(solutions: Batch, row: number, instant: number, terms: Term[]): void {
    for (const readers of this.#template) {
      const [subject, predicate, object] = readers.map((read) => read(solutions, row, instant));
      if (subject === null || predicate === null || object === null) continue;
      if (kindOf(subject) !== 'literal' && kindOf(predicate) === 'iri') terms.push(subject, predicate, object);
    }
  }
}
