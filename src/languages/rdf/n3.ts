// The part of n3 that Ontide uses, typed as it is used: with a factory of our own, and a look at each token.

import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { Term } from '../../values/term.js';

/** Lines count from 1, and `start` counts from 0 within the line. */
export interface Position {
  readonly line: number;
  readonly start: number;
}

export interface Token extends Position {
  readonly type: string;
  readonly value: string;
  readonly prefix: string;
  readonly end: number;
  /** Only for a token that spans lines. */
  readonly endLine?: number;
}

export interface Node {
  readonly term: Term;
  readonly value: string;
  readonly at?: Position;
}

export interface Factory {
  namedNode(value: string): Node;
  blankNode(label?: string): Node;
  literal(value: string, tag?: string | Node): Node;
  defaultGraph(): Node;
  quad(subject: Node, predicate: Node, object: Node, graph: Node): undefined;
}

/** What n3 reports. A fault that its lexer finds has no token. */
export interface Failure extends Error {
  readonly context?: { readonly token?: Token; readonly previousToken?: Token };
}

export type TurtleSyntax = 'turtle' | 'trig' | 'nquads';

interface Listeners {
  readonly onToken: (token: Token) => void;
  readonly onTokenEnd: (token: Token) => void;
  readonly onPrefix: (prefix: string, namespace: Node) => void;
  readonly onQuad: (error: Failure | null) => void;
}

interface ParserOptions extends Listeners {
  readonly syntax: TurtleSyntax;
  readonly base: string | undefined;
  readonly blankPrefix: string;
  readonly factory: Factory;
}

type ParserClass = new (options: object) => { parse(input: EventEmitter, listeners: Listeners): unknown };

// The package's index also loads its store, writer and streams, which would slow every start.
const { default: Parser } = createRequire(import.meta.url)('n3/lib/N3Parser.js') as { default: ParserClass };

/** Emit `data` with text on the result, and then `end`. The listeners are called before `emit` returns. */
export function startParser({ syntax, base, blankPrefix, factory, ...listeners }: ParserOptions): EventEmitter {
  const input = new EventEmitter();
  new Parser({ format: syntax, baseIRI: base, blankNodePrefix: blankPrefix, factory }).parse(input, listeners);
  return input;
}
