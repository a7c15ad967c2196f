// The text of a row that was rejected, in a form that can be mended and read again by itself.

import { jsonText } from '../languages/json.js';
import type { TimedBatch } from '../values/batch.js';
import { unpackGraph } from '../values/event-graph.js';
import { lexical } from '../values/lexical.js';
import { spellTerm } from '../values/spell.js';
import type { Term } from '../values/term.js';
import { formatTime } from '../values/time.js';
import type { RowShape } from './definition.js';
import type { Dialect } from './dialect.js';

export interface Original {
  /** A row of CSV if there is a `header`. Otherwise JSON, RDF, or a line of a trace. */
  readonly text: string;
  readonly header?: string;
  readonly isTrace?: boolean;
  /** How its input was read. Null for a text that Ontide has spelled, which the stream's own dialect would misread. */
  readonly dialect?: Dialect | null;
  /** The columns that its message gave from outside the payload. */
  readonly around?: object;
}

export function headerLine(names: readonly string[], separator: string): string {
  const isPlain = (name: string): boolean => !/["\r\n]/.test(name) && !name.includes(separator[0]);
  return names.map((name) => (isPlain(name) ? name : `"${name.replaceAll('"', '""')}"`)).join(separator);
}

/** Undefined for an object from a library call that JSON cannot hold. */
export function objectText(object: unknown): string | undefined {
  try {
    return jsonText(object);
  } catch {
    return undefined;
  }
}

/** In TriG. `terms` has the subject, predicate and object of each triple in turn. */
export function eventText(name: string, terms: readonly Term[], stamp?: { property: Term; time: string }): string {
  const triples = terms.map((term, at) => spellTerm(term) + (at % 3 === 2 ? ' .' : ''));
  return `${name} { ${triples.join(' ')} }${stamp ? ` ${name} ${spellTerm(stamp.property)} ${stamp.time} .` : ''}`;
}

/** For a row that was decoded, and only then found at fault. */
export function originalOf({ source, rdf, tick }: RowShape, rows: TimedBatch, row: number): Original {
  if (rdf) {
    const stamp = { property: rdf.timeProperty, time: `"${formatTime(rows.times[row], tick)}"` };
    return { text: eventText('_:event', unpackGraph(rows.vectors[0][row] as string), stamp) };
  }
  const cells = source.columns.flatMap(({ name, type }, at) => {
    const value = rows.vectors[at][row];
    return value === null ? [] : [[name, lexical(type, value)] as const];
  });
  return { text: JSON.stringify(Object.fromEntries(cells)), dialect: null };
}
