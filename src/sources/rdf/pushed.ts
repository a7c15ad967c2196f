// Decodes what is pushed to an RDF stream. Each push stands alone: a graph and its time come in the same one.

import type * as RDF from '@rdfjs/types';
import { isJsonObject } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import { fromRdfjs } from '../../values/rdfjs.js';
import { kindOf } from '../../values/term.js';
import type { Chunk } from '../chunk.js';
import type { Format, RdfShape } from '../definition.js';
import { objectText } from '../original.js';
import { RdfDecoder } from './decoder.js';
import { EventGatherer } from './event-gatherer.js';
import { EventRows } from './event-rows.js';
import { JsonLdEvents } from './json-ld-events.js';
import { inContext } from './json-ld-splitter.js';

/** A syntax error is thrown if no event stands before it. Otherwise those are kept, and it counts as a bad row. */
export async function decodeRdfBody(shape: RdfShape, name: string, format: Format, body: Buffer): Promise<Chunk> {
  const { fault, ...chunk } = await new RdfDecoder(shape, name, format, 'body').end(body);
  if (!fault) return chunk;
  if (chunk.rows.size === 0 || !fault.location) throw fault;
  const { line, column } = fault.location;
  const message = `the body is not read beyond column ${column} of this line: ${fault.message}`;
  return { ...chunk, rejected: [...chunk.rejected, { line, message }] };
}

function isQuad(object: object): object is RDF.Quad {
  const { subject, predicate, object: value, graph } = object as Record<string, unknown>;
  return [subject, predicate, value, graph].every(
    (term) => isJsonObject(term) && typeof term.termType === 'string' && typeof term.value === 'string',
  );
}

function takeQuad(events: EventGatherer, quad: RDF.Quad, line: number): void {
  const terms = [quad.subject, quad.predicate, quad.object, quad.graph];
  if (!terms.every(isWellFormed)) throw new OntideError('invalid', 'the quad has a term that RDF/JS does not know');
  const [subject, predicate, object] = terms.slice(0, 3).map(fromRdfjs);
  const graph = quad.graph.termType === 'DefaultGraph' ? undefined : fromRdfjs(quad.graph);
  if (kindOf(predicate) !== 'iri' || [subject, graph].some((term) => term && kindOf(term) === 'literal')) {
    throw new OntideError('invalid', 'a predicate must be an IRI, and only an object can be a literal');
  }
  events.quad(subject, predicate, object, graph, line);
}

function isWellFormed(term: RDF.Term): boolean {
  if (term.termType !== 'Literal') return /^(NamedNode|BlankNode|DefaultGraph|Variable|Quad)$/.test(term.termType);
  const { language, datatype } = term as Partial<RDF.Literal>;
  return typeof language === 'string' && typeof datatype?.value === 'string';
}

/** The members of a list of graphs are read one by one, as they are from a file. */
function documentsIn(object: Readonly<Record<string, unknown>>): unknown[] {
  const { '@context': context, '@graph': members, ...rest } = object;
  if (!Array.isArray(members) || Object.keys(rest).length > 0) return [object];
  return members.map((member) => inContext(context, member));
}

/** JSON-LD objects or RDF/JS quads, which are numbered by their place. */
export async function decodeRdfObjects(shape: RdfShape, name: string, objects: readonly unknown[]): Promise<Chunk> {
  const rows = new EventRows(shape, undefined);
  const events = new EventGatherer(rows, shape.rdf.timeProperty, false);
  const jsonLd = new JsonLdEvents(name, events, rows);
  for (const [index, object] of objects.entries()) {
    const line = index + 1;
    try {
      if (!isJsonObject(object)) rows.reject(line, 'the row is not an object');
      else if (isQuad(object)) takeQuad(events, object, line);
      else for (const value of documentsIn(object)) await jsonLd.read({ value, line, column: 1 });
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      rows.reject(line, error.message, undefined, () => objectText(object));
    }
  }
  events.end();
  return rows.take();
}
