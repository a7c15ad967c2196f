// Turns a graph into an RDF stream, which spreads its triples over several events and times.

import type * as RDF from '@rdfjs/types';
import { DataFactory, Writer } from 'n3';
import { XSD } from '../../src/values/vocabulary.js';

const { literal, namedNode, quad } = DataFactory;

const GENERATED_AT = namedNode('http://www.w3.org/ns/prov#generatedAtTime');

export interface Event {
  readonly second: number;
  readonly triples: readonly RDF.Quad[];
}

function blanksOf({ subject, object }: RDF.Quad): string[] {
  return [subject, object].filter(({ termType }) => termType === 'BlankNode').map(({ value }) => value);
}

/** The smallest groups that keep together the triples that share a blank node. */
function groupsOf(triples: readonly RDF.Quad[]): RDF.Quad[][] {
  let groups: RDF.Quad[][] = [];
  for (const triple of triples) {
    const blanks = blanksOf(triple);
    const linked = groups.filter((group) => group.flatMap(blanksOf).some((label) => blanks.includes(label)));
    groups = [...groups.filter((group) => !linked.includes(group)), [...linked.flat(), triple]];
  }
  return groups;
}

/**
 * Deals the triples out to one event for each of `seconds`. The last event also repeats a triple of another, since
 * a window must hold that once. Events that get nothing are left out.
 */
export function spread(triples: readonly RDF.Quad[], seconds: readonly number[]): Event[] {
  const events = seconds.map((second) => ({ second, triples: [] as RDF.Quad[] }));
  groupsOf(triples).forEach((group, index) => events[index % events.length].triples.push(...group));
  const ground = events
    .slice(0, -1)
    .flatMap((event) => event.triples)
    .find((triple) => blanksOf(triple).length === 0);
  if (ground) events[events.length - 1].triples.push(ground);
  return events.filter((event) => event.triples.length > 0);
}

/** In N-Quads. */
export function streamText(events: readonly Event[]): string {
  const quads = events.flatMap(({ second, triples }, index) => {
    const graph = namedNode(`urn:example:event:${index}`);
    const time = literal(new Date(1000 * second).toISOString(), namedNode(`${XSD}dateTime`));
    const content = triples.map(({ subject, predicate, object }) => quad(subject, predicate, object, graph));
    return [quad(graph, GENERATED_AT, time), ...content];
  });
  return new Writer({ format: 'N-Quads' }).quadsToString(quads);
}

/** The union of the events, in N-Triples. */
export function graphText(events: readonly Event[]): string {
  return new Writer({ format: 'N-Triples' }).quadsToString(events.flatMap(({ triples }) => triples));
}
