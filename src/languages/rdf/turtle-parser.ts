// Parses Turtle, TriG or N-Quads as its lines come, and holds only the latest of them.

import type { EventEmitter } from 'node:events';
import type { Location } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { resolveIri } from '../../values/iri.js';
import { limitOf, type Limited } from '../../values/limits.js';
import { tooDeep } from '../../values/nesting.js';
import type { Term } from '../../values/term.js';
import { blank, iri, languageLiteral, literal, textOf } from '../../values/term.js';
import { explainFailure, UNSUPPORTED_TOKENS } from './faults.js';
import type { Factory, Failure, Node, Position, Token, TurtleSyntax } from './n3.js';
import { startParser } from './n3.js';

export interface Placed {
  readonly term: Term;
  readonly at: Position;
}

export interface QuadSink {
  quad(subject: Placed, predicate: Placed, object: Placed, graph: Term | undefined): void;
  /** The braces around a named graph. */
  openGraph?(name: Term, line: number): void;
  closeGraph?(): void;
}

interface TurtleOptions extends Limited {
  readonly name: string;
  readonly syntax: TurtleSyntax;
  /** Relative IRIs stay as written where there is none. */
  readonly base?: string;
  /** Starts the label of every blank node. */
  readonly blankPrefix: string;
}

const START: Position = { line: 1, start: 0 };
const NO_GRAPH: Node = { term: iri(''), value: '' };
const LINE_BREAK = /\r\n?|\n/g;
const ENDS_OF_NAMES = ['IRI', 'prefixed', 'blank', ']'];

/** Takes n3's tokens and terms as they come. */
class Builder implements Factory {
  base: string | undefined;
  token: Token | undefined;
  readonly #sink: QuadSink;
  readonly #blankPrefix: string;
  #lastLiteral: Token | undefined;
  #lastA: Token | undefined;
  #lastNode: Node | undefined;
  blanks = 0;

  constructor(sink: QuadSink, { base, blankPrefix }: TurtleOptions) {
    this.base = base;
    this.#sink = sink;
    this.#blankPrefix = blankPrefix;
  }

  see(token: Token): void {
    const previous = this.token?.type ?? '';
    if (token.type === 'literal') this.#lastLiteral = token;
    else if (token.type === 'abbreviation') this.#lastA = token;
    else if (token.type === 'IRI' && (previous === '@base' || previous === 'BASE')) {
      this.base = this.base === undefined ? token.value : resolveIri(token.value, this.base);
    } else if (token.type === '{' && this.#lastNode && ENDS_OF_NAMES.includes(previous)) {
      this.#sink.openGraph?.(this.#lastNode.term, (this.#lastNode.at ?? token).line);
    }
    this.token = token;
  }

  /** The IRI of a declaration names no graph, though a brace may follow it. */
  declared(): void {
    this.#lastNode = undefined;
  }

  namedNode(value: string): Node {
    return (this.#lastNode = { term: iri(value), value, at: this.token });
  }

  blankNode(label = `${this.#blankPrefix}-${++this.blanks}`): Node {
    return (this.#lastNode = { term: blank(label), value: label, at: this.token });
  }

  literal(value: string, tag?: string | Node): Node {
    const term = typeof tag === 'string' ? languageLiteral(value, tag) : literal(value, tag && textOf(tag.term));
    return { term, value, at: this.#lastLiteral };
  }

  defaultGraph(): Node {
    return NO_GRAPH;
  }

  /** n3 makes the terms for `a` and for lists in advance, so those have no position of their own. */
  quad(subject: Node, predicate: Node, object: Node, graph: Node): undefined {
    const near = object.at ?? this.token ?? START;
    const verb = predicate.at ?? (predicate.value.endsWith('#type') ? this.#lastA : undefined) ?? near;
    const name = graph === NO_GRAPH ? undefined : graph.term;
    this.#sink.quad(placed(subject, near), placed(predicate, verb), placed(object, near), name);
    this.#lastNode = undefined;
  }
}

function placed(node: Node, near: Position): Placed {
  return node.at ? (node as Placed) : { term: node.term, at: near };
}

/** `push` and `end` throw an OntideError at the first fault, after which the parser is of no further use. */
export class TurtleParser {
  readonly prefixes = Object.create(null) as Record<string, string>;
  readonly #options: TurtleOptions;
  readonly #builder: Builder;
  readonly #input: EventEmitter;
  /** The lines from that of the last token on, for messages. */
  #text = '';
  #firstLine = 1;
  #nextLine = 1;
  #failed = false;
  #inBraces = false;
  #depth = 0;

  constructor(options: TurtleOptions, sink: QuadSink) {
    const builder = new Builder(sink, options);
    this.#options = options;
    this.#builder = builder;
    this.#input = startParser({
      syntax: options.syntax,
      base: options.base,
      blankPrefix: `${options.blankPrefix}_`,
      factory: builder,
      onPrefix: (prefix, namespace) => {
        this.prefixes[prefix] = namespace.value;
        builder.declared();
      },
      onToken: (token) => this.#see(token),
      onTokenEnd: (token) => {
        if (token.type === '}' && !this.#failed) sink.closeGraph?.();
      },
      onQuad: (failure) => {
        if (failure) throw this.#explain(failure);
      },
    });
  }

  /** The base IRI in force. */
  get base(): string | undefined {
    return this.#builder.base;
  }

  /** The line after those that have been pushed. */
  get nextLine(): number {
    return this.#nextLine;
  }

  /** How many blank nodes with no label there have been. */
  get blanks(): number {
    return this.#builder.blanks;
  }

  set blanks(count: number) {
    this.#builder.blanks = count;
  }

  get isBetweenStatements(): boolean {
    const type = this.#builder.token?.type ?? '.';
    return type === '}' || (type === '.' && !this.#inBraces);
  }

  /** Whole lines, unless they are the last. */
  push(lines: string): void {
    this.#forgetBefore(this.#builder.token?.line ?? 1);
    this.#text += lines;
    for (LINE_BREAK.lastIndex = 0; LINE_BREAK.test(lines);) this.#nextLine++;
    this.#input.emit('data', lines);
  }

  end(): void {
    this.#input.emit('end');
  }

  #forgetBefore(line: number): void {
    let offset = 0;
    for (LINE_BREAK.lastIndex = 0; this.#firstLine < line && LINE_BREAK.test(this.#text); this.#firstLine++) {
      offset = LINE_BREAK.lastIndex;
    }
    if (offset > 0) this.#text = this.#text.slice(offset);
  }

  #see(token: Token): void {
    const feature = UNSUPPORTED_TOKENS.get(token.type);
    if (feature) throw new OntideError('unsupported', `${feature} are not supported`, this.#locate(token));
    if (token.type === '{' && this.#options.syntax === 'turtle') {
      const hint = 'A file with named graphs is TriG, and its name ends in .trig.';
      throw new OntideError('unsupported', 'named graphs are not supported in Turtle', this.#locate(token), hint);
    }
    if (token.type === '{' || token.type === '}') this.#inBraces = token.type === '{';
    else if (token.type === ']' || token.type === ')') this.#depth--;
    else if ((token.type === '[' || token.type === '(') && ++this.#depth > limitOf(this.#options, 'nesting')) {
      throw tooDeep(this.#options, this.#locate(token), 'brackets are nested deeper than');
    }
    this.#builder.see(token);
  }

  #locate({ line, start }: Position): Location {
    const excerpt = this.#text.split(LINE_BREAK)[line - this.#firstLine];
    return { file: this.#options.name, line, column: start + 1, excerpt };
  }

  #explain({ message, context }: Failure): OntideError {
    this.#failed = true;
    const skipped = this.#firstLine - 1;
    const within = (token: Token | undefined): Token | undefined =>
      token && { ...token, line: token.line - skipped, endLine: token.endLine && token.endLine - skipped };
    const failure = { message, token: within(context?.token), previous: within(context?.previousToken) };
    const fault = explainFailure(failure, { name: this.#options.name, text: this.#text }, this.prefixes);
    const location = fault.location && { ...fault.location, line: fault.location.line + skipped };
    return new OntideError(fault.code, fault.message, location, fault.hint);
  }
}
