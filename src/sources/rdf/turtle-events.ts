// Reads the quads of TriG or N-Quads from bytes that may be cut anywhere.

import type { TurtleSyntax } from '../../languages/rdf/n3.js';
import { TurtleParser } from '../../languages/rdf/turtle-parser.js';
import { OntideError } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import type { Mark } from '../chunk.js';
import { decodeText, LF, PendingBytes } from '../pending-bytes.js';
import type { QuadReader } from './decoder.js';
import type { EventGatherer } from './event-gatherer.js';

interface TurtleState {
  /** The prefixes and the base in force, on one line. */
  readonly directives: string;
  readonly blanks: number;
}

export class TurtleEvents implements QuadReader {
  readonly #name: string;
  readonly #pending: PendingBytes;
  readonly #parser: TurtleParser;
  /** How many more lines the input has had than the parser. */
  #skipped = 0;

  constructor(name: string, syntax: TurtleSyntax, events: EventGatherer, limits?: Limits) {
    this.#name = name;
    this.#pending = new PendingBytes(name);
    this.#parser = new TurtleParser(
      { name, syntax, blankPrefix: 'b', limits },
      {
        quad: (subject, predicate, object, graph) =>
          events.quad(subject.term, predicate.term, object.term, graph, object.at.line + this.#skipped),
        openGraph: (graph, line) => events.openGraph(graph, line + this.#skipped),
        closeGraph: () => events.closeGraph(),
      },
    );
  }

  get unfinishedLine(): number | undefined {
    return this.#pending.length > 0 ? this.#parser.nextLine + this.#skipped : undefined;
  }

  get mark(): Mark<TurtleState> | undefined {
    if (!this.#parser.isBetweenStatements) return undefined;
    const { prefixes, base, blanks, nextLine } = this.#parser;
    const declared = Object.entries(prefixes).map(([prefix, namespace]) => `@prefix ${prefix}: <${namespace}> .`);
    const directives = [...declared, ...(base === undefined ? [] : [`@base <${base}> .`])].join(' ');
    return { held: this.#pending.length, line: nextLine + this.#skipped, state: { directives, blanks } };
  }

  resume({ line, state }: Mark<TurtleState>): void {
    this.#parser.push(`${state.directives}\n`);
    this.#parser.blanks = state.blanks;
    this.#skipped = line - this.#parser.nextLine;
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
    try {
      this.#parser.push(decodeText(bytes, 0, limit) ?? this.#failAtBadLine(bytes));
    } catch (error) {
      if (!(error instanceof OntideError) || !error.location) throw error;
      const location = { ...error.location, line: error.location.line + this.#skipped };
      throw new OntideError(error.code, error.message, location, error.hint);
    }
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
