// Reads the quads of JSON-LD events, an object at a time. All the quads of an object have its first line.

import type { JsonLdReader, Quad } from '../../languages/rdf/json-ld.js';
import { OntideError } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import type { Term } from '../../values/term.js';
import type { Mark } from '../chunk.js';
import { objectText } from '../original.js';
import type { QuadReader } from './decoder.js';
import type { EventGatherer } from './event-gatherer.js';
import type { EventSink } from './event-rows.js';
import { JsonLdSplitter } from './json-ld-splitter.js';
import type { Part, SplitterState } from './json-ld-splitter.js';

export class JsonLdEvents implements QuadReader {
  readonly #name: string;
  readonly #events: EventGatherer;
  readonly #rows: EventSink;
  readonly #parts: Part[] = [];
  readonly #splitter: JsonLdSplitter;
  #reader: JsonLdReader | undefined;

  constructor(name: string, events: EventGatherer, rows: EventSink, limits?: Limits) {
    this.#name = name;
    this.#events = events;
    this.#rows = rows;
    this.#splitter = new JsonLdSplitter(name, this.#parts, limits);
  }

  get unfinishedLine(): number | undefined {
    return this.#splitter.unfinishedLine;
  }

  get mark(): Mark<SplitterState> {
    return this.#splitter.mark;
  }

  resume(mark: Mark<SplitterState>): void {
    this.#splitter.resume(mark);
  }

  async push(bytes: Buffer): Promise<void> {
    try {
      this.#splitter.push(bytes);
    } finally {
      for (const part of this.#parts.splice(0)) await this.#readOrReject(part);
    }
  }

  /** A bad value spoils only its own object. */
  async #readOrReject(part: Part): Promise<void> {
    try {
      await this.read(part);
    } catch (error) {
      if (!(error instanceof OntideError) || error.code !== 'invalid') throw error;
      this.#rows.reject(part.line, error.message, undefined, () => objectText(part.value));
    }
  }

  end(forGood: boolean): void {
    if (forGood) this.#splitter.end();
  }

  /** If it throws, none of the object has been taken. */
  async read({ value, line, column }: Part): Promise<void> {
    this.#reader ??= new (await import('../../languages/rdf/json-ld.js')).JsonLdReader('b');
    const quads = await this.#reader.read(value, () => ({ file: this.#name, line, column }));
    if (quads.length === 0)
      this.#rows.reject(line, 'the object gives no triples as JSON-LD', undefined, () => objectText(value));
    for (const [graph, members] of byGraph(quads)) {
      if (graph !== undefined) this.#events.openGraph(graph, line);
      for (const { subject, predicate, object } of members) this.#events.quad(subject, predicate, object, graph, line);
      this.#events.closeGraph();
    }
  }
}

/** The default graph comes first. */
function byGraph(quads: readonly Quad[]): Map<Term | undefined, Quad[]> {
  const graphs = new Map<Term | undefined, Quad[]>([[undefined, []]]);
  for (const quad of quads) {
    const members = graphs.get(quad.graph);
    if (members) members.push(quad);
    else graphs.set(quad.graph, [quad]);
  }
  return graphs;
}
