// The part of n3 that Ontide uses, typed as it is used: with a factory of our own, and a look at each token.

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
  quad(subject: Node, predicate: Node, object: Node): undefined;
}

/** What n3 throws. A fault that its lexer finds has no token. */
export interface Failure extends Error {
  readonly context?: { readonly token?: Token; readonly previousToken?: Token };
}

interface Listeners {
  readonly onToken: (token: Token) => void;
  readonly onPrefix: (prefix: string, namespace: Node) => void;
}

interface TurtleOptions extends Listeners {
  readonly base: string | undefined;
  readonly blankPrefix: string;
  readonly factory: Factory;
}

type ParserClass = new (options: object) => { parse(text: string, listeners: Listeners): unknown };

// The package's index also loads its store, writer and streams, which would slow every start.
const { default: Parser } = createRequire(import.meta.url)('n3/lib/N3Parser.js') as { default: ParserClass };

export function parseTurtle(text: string, { base, blankPrefix, factory, onToken, onPrefix }: TurtleOptions): void {
  const parser = new Parser({ format: 'text/turtle', baseIRI: base, blankNodePrefix: blankPrefix, factory });
  parser.parse(text, { onToken, onPrefix });
}
