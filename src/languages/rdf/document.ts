// RDF documents: their triples, and where each term was written. Turtle and its kin are read here.

import { createHash } from 'node:crypto';
import type { Location, SourceText } from '../../values/errors.js';
import { checkHeap } from '../../values/heap.js';
import type { Term } from '../../values/term.js';
import { withoutByteOrderMark } from '../syntax/lexemes.js';
import type { Position } from './n3.js';
import { syntaxOf, unsupportedSyntax, type Syntax } from './syntax.js';
import type { Placed, QuadSink } from './turtle-parser.js';
import { TurtleParser } from './turtle-parser.js';

export interface Triple {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
}

export interface RdfDocument {
  readonly name: string;
  /** Those of all its graphs. */
  readonly triples: readonly Triple[];
  /** The graph of each of its `triples` that is not in the default graph. */
  readonly graphs: ReadonlyMap<Triple, Term>;
  readonly prefixes: Readonly<Record<string, string>>;
  /** The base IRI in force at its end. */
  readonly base?: string;
  /** Where a part of one of its own `triples` is written. */
  readonly locate: (triple: Triple, part: keyof Triple) => Location;
}

export interface RdfOptions {
  /** For relative IRIs, unless the document states its own. With neither they stay as written. */
  readonly base?: string;
  /** By default it is told from the name and the text. */
  readonly syntax?: Syntax;
  /** Starts the label of each blank node. By default, `blankPrefixOf` the document. */
  readonly blankPrefix?: string;
  /** `loadRdf` awaits it between the pieces of a long text in Turtle or its kin. */
  readonly pause?: () => Promise<void>;
}

/** Keeps a document's blank nodes apart from those of others, and the same from run to run. */
export function blankPrefixOf({ name, text }: SourceText, base: string | undefined): string {
  const hash = createHash('sha256').update(`${name}\n${base ?? ''}`);
  return `b${hash.update(text).digest('hex').slice(0, 10)}`;
}

/** With its terms and their places. */
const TRIPLE_BYTES = 500;
const PARTS = ['subject', 'predicate', 'object'] as const;

export class DocumentBuilder implements QuadSink {
  readonly source: SourceText;
  readonly blankPrefix: string;
  readonly #triples: Triple[] = [];
  readonly #graphs = new Map<Triple, Term>();
  /** Three for each triple. */
  readonly #positions: Position[] = [];

  constructor(source: SourceText, { base, blankPrefix }: RdfOptions) {
    this.source = withoutByteOrderMark(source);
    this.blankPrefix = blankPrefix ?? blankPrefixOf(this.source, base);
  }

  quad(subject: Placed, predicate: Placed, object: Placed, graph: Term | undefined): void {
    const triple = { subject: subject.term, predicate: predicate.term, object: object.term };
    if (this.#triples.push(triple) % 1024 === 0) checkHeap(this.source.name, this.#triples.length * TRIPLE_BYTES);
    this.#positions.push(subject.at, predicate.at, object.at);
    if (graph !== undefined) this.#graphs.set(triple, graph);
  }

  finish(prefixes: RdfDocument['prefixes'], base: string | undefined): RdfDocument {
    const { name, text } = this.source;
    const triples = this.#triples;
    let lines: string[] | undefined;
    let indexes: Map<Triple, number> | undefined;
    const locate = (triple: Triple, part: keyof Triple): Location => {
      lines ??= text.split(/\r\n?|\n/);
      indexes ??= new Map(triples.map((each, index) => [each, index]));
      const index = indexes.get(triple);
      if (index === undefined) throw new Error(`the triple is not from ${name}`);
      const { line, start } = this.#positions[index * PARTS.length + PARTS.indexOf(part)];
      return { file: name, line, column: start + 1, excerpt: lines[line - 1] };
    };
    return { name, triples, graphs: this.#graphs, prefixes, base, locate };
  }
}

/** In characters. A piece goes on to the end of its line. */
const PIECE = 1 << 16;

function startReading(source: SourceText, options: RdfOptions): { builder: DocumentBuilder; parser: TurtleParser } {
  const builder = new DocumentBuilder(source, options);
  const syntax = options.syntax ?? syntaxOf(builder.source);
  if (syntax === 'RDF/XML' || syntax === 'JSON-LD') throw unsupportedSyntax(builder.source, syntax);
  const { blankPrefix } = builder;
  const { name, limits } = source;
  return { builder, parser: new TurtleParser({ name, limits, syntax, base: options.base, blankPrefix }, builder) };
}

/** Turtle, N-Triples, TriG or N-Quads. `loadRdf` reads the other syntaxes too. */
export function readRdf(source: SourceText, options: RdfOptions = {}): RdfDocument {
  const { builder, parser } = startReading(source, options);
  parser.push(builder.source.text);
  parser.end();
  return builder.finish(parser.prefixes, parser.base);
}

export async function readRdfInPieces(source: SourceText, options: RdfOptions): Promise<RdfDocument> {
  const { builder, parser } = startReading(source, options);
  const { text } = builder.source;
  for (let start = 0, end; start < text.length; start = end) {
    end = text.indexOf('\n', start + PIECE) + 1 || text.length;
    parser.push(text.slice(start, end));
    await options.pause?.();
  }
  parser.end();
  return builder.finish(parser.prefixes, parser.base);
}
