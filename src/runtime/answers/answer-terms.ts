// Answers with RDF/JS terms, as the library gives them.

import type * as RDF from '@rdfjs/types';
import type { Answer as EngineAnswer } from '../../engine/answer.js';
import { toTerm } from '../../values/lexical.js';
import { toRdfjs } from '../../values/rdfjs.js';
import { blank, kindOf, textOf } from '../../values/term.js';
import { formatTime, type Tick } from '../../values/time.js';
import { blankLabel } from '../../values/spell.js';

/** What a query gives at one instant. */
export interface Answer {
  readonly query: string;
  /** The instant, in UTC. Absent for a query that reads no stream. */
  readonly time?: string;
  /** In a subscription: that of the ontology and static data under which it was computed. */
  readonly version?: number;
  /** One for each solution. An unbound variable is left out. */
  readonly bindings: Record<string, RDF.Term>[];
}

export function withTerms(query: string, { time, columns, rows }: EngineAnswer, tick: Tick): Answer {
  const bindings = Array.from({ length: rows.size }, (_, row) => {
    const entries: [string, RDF.Term][] = [];
    columns.forEach(({ name, type }, column) => {
      const value = rows.vectors[column][row];
      if (value === null) return;
      const term = toTerm(type, value);
      entries.push([name, toRdfjs(kindOf(term) === 'blank' ? blank(blankLabel(textOf(term))) : term)]);
    });
    // Unlike assignment, this makes an ordinary property of `__proto__`.
    return Object.fromEntries(entries);
  });
  return time === undefined ? { query, bindings } : { query, time: formatTime(time, tick), bindings };
}
