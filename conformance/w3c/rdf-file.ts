// Reads the suite's RDF files with stock parsers, so that what is expected does not depend on Ontide's readers.

import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import type * as RDF from '@rdfjs/types';
import { Parser, Store } from 'n3';
import { RdfXmlParser } from 'rdfxml-streaming-parser';

const NIL = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#nil';

/** The file's URL is its base. */
export async function readQuads(url: string): Promise<RDF.Quad[]> {
  const text = readFileSync(new URL(url), 'utf8');
  if (!url.endsWith('.rdf')) return new Parser({ baseIRI: url }).parse(text);
  const parser = new RdfXmlParser({ baseIRI: url });
  return (await Readable.from(parser.end(text)).toArray()) as RDF.Quad[];
}

/** Follows properties through a file's triples. */
export class Description {
  readonly #store: Store;
  #lists?: Record<string, RDF.Term[]>;

  constructor(quads: RDF.Quad[]) {
    this.#store = new Store(quads);
  }

  /** With a null subject, of any subject. */
  all(subject: RDF.Term | null, property: string): RDF.Term[] {
    return this.#store.getObjects(subject, property, null);
  }

  one(subject: RDF.Term | null, property: string): RDF.Term {
    const objects = this.all(subject, property);
    if (objects.length !== 1) throw new Error(`${subject?.value} has ${objects.length} values of ${property}`);
    return objects[0];
  }

  /** The property's values, with each list's members in its place. */
  members(subject: RDF.Term | null, property: string): RDF.Term[] {
    return this.all(subject, property).flatMap((value) => {
      this.#lists ??= this.#store.extractLists();
      return value.value === NIL ? [] : (this.#lists[value.value] ?? [value]);
    });
  }
}
