// Reads the quads of TriG or N-Quads from bytes that may be cut anywhere.

import type { TurtleSyntax } from '../../languages/rdf/n3.js';
import { TurtleParser } from '../../languages/rdf/turtle-parser.js';
import { OntideError } from '../../values/errors.js';
import { decodeText, LF, PendingBytes } from '../pending-bytes.js';
import type { QuadReader } from './decoder.js';
import type { EventGatherer } from './event-gatherer.js';

export class TurtleEvents implements QuadReader {
  readonly #name: string;
  readonly #pending: PendingBytes;
  readonly #parser: TurtleParser;

  constructor(name: string, syntax: TurtleSyntax, events: EventGatherer) {
    this.#name = name;
    this.#pending = new PendingBytes(name);
    this.#parser = new TurtleParser(
      { name, syntax, blankPrefix: 'b' },
      {
        quad: (subject, predicate, object, graph) =>
          events.quad(subject.term, predicate.term, object.term, graph, object.at.line),
        openGraph: (graph, line) => events.openGraph(graph, line),
        closeGraph: () => events.closeGraph(),
      },
    );
  }

  get unfinishedLine(): number | undefined {
    return this.#pending.length > 0 ? this.#parser.nextLine : undefined;
  }

  push(bytes: Buffer): void {
    this.#pending.append(bytes);
    if (bytes.includes(LF)) this.#parseLines();
  }

  end(forGood: boolean): void {
    this.#pending.endLine();
    this.#parseLines();
    if (forGood) this.#parser.end();
  }

  #parseLines(): void {
    const bytes = this.#pending.bytes.subarray(0, this.#pending.length);
    const limit = bytes.lastIndexOf(LF) + 1;
    this.#parser.push(decodeText(bytes, 0, limit) ?? this.#failAtBadLine(bytes));
    this.#pending.consume(limit);
  }

  /** The lines before it are parsed first. */
  #failAtBadLine(bytes: Buffer): never {
    let from = 0;
    while (decodeText(bytes, from, bytes.indexOf(LF, from)) !== undefined) from = bytes.indexOf(LF, from) + 1;
    this.#parser.push(bytes.toString('utf8', 0, from));
    const column = bytes.toString('utf8', from).indexOf('\uFFFD') + 1;
    throw new OntideError('syntax', 'this is not UTF-8', { file: this.#name, line: this.#parser.nextLine, column });
  }
}
