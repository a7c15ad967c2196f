// Reads Turtle and N-Triples into triples of terms, and remembers where each term was written.

import { createHash } from 'node:crypto';
import type { Location, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { resolveIri } from '../../values/iri.js';
import type { Term } from '../../values/term.js';
import { blank, iri, languageLiteral, literal, textOf } from '../../values/term.js';
import { explainFailure, refuseOtherFormats, UNSUPPORTED_TOKENS } from './faults.js';
import type { Factory, Node, Position, Token } from './n3.js';
import { parseTurtle } from './n3.js';

export interface Triple {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
}

export interface RdfDocument {
  readonly name: string;
  readonly triples: readonly Triple[];
  readonly prefixes: Readonly<Record<string, string>>;
  /** The base IRI in force at its end. */
  readonly base?: string;
  /** Where a part of one of its own `triples` is written. */
  readonly locate: (triple: Triple, part: keyof Triple) => Location;
}

const START: Position = { line: 1, start: 0 };
const PARTS = ['subject', 'predicate', 'object'] as const;

/** Takes the parser's tokens and terms as they come. */
class Builder implements Factory {
  readonly triples: Triple[] = [];
  /** Three for each triple. */
  readonly positions: Position[] = [];
  readonly prefixes = Object.create(null) as Record<string, string>;
  base: string | undefined;
  token: Token | undefined;
  #lastLiteral: Token | undefined;
  #lastA: Token | undefined;
  #blanks = 0;

  constructor(
    readonly blankPrefix: string,
    base: string | undefined,
  ) {
    this.base = base;
  }

  see(token: Token): void {
    if (token.type === 'literal') this.#lastLiteral = token;
    else if (token.type === 'abbreviation') this.#lastA = token;
    else if (token.type === 'IRI' && (this.token?.type === '@base' || this.token?.type === 'BASE')) {
      this.base = this.base === undefined ? token.value : resolveIri(token.value, this.base);
    }
    this.token = token;
  }

  namedNode(value: string): Node {
    return { term: iri(value), value, at: this.token };
  }

  blankNode(label = `${this.blankPrefix}-${++this.#blanks}`): Node {
    return { term: blank(label), value: label, at: this.token };
  }

  literal(value: string, tag?: string | Node): Node {
    const term = typeof tag === 'string' ? languageLiteral(value, tag) : literal(value, tag && textOf(tag.term));
    return { term, value, at: this.#lastLiteral };
  }

  defaultGraph(): Node {
    return { term: iri(''), value: '' };
  }

  /** The parser makes the terms for `a` and for lists in advance, so those have no position of their own. */
  quad(subject: Node, predicate: Node, object: Node): undefined {
    const near = object.at ?? this.token ?? START;
    const verb = predicate.at ?? (predicate.value.endsWith('#type') ? this.#lastA : undefined);
    this.triples.push({ subject: subject.term, predicate: predicate.term, object: object.term });
    this.positions.push(subject.at ?? near, verb ?? near, near);
  }
}

/** Relative IRIs stay as written where there is no base. */
export function readRdf(source: SourceText, options: { readonly base?: string } = {}): RdfDocument {
  const text = source.text.replace(/^\uFEFF/, '');
  refuseOtherFormats({ name: source.name, text });

  let lines: string[] | undefined;
  const place = ({ line, start }: Position): Location => {
    lines ??= text.split(/\r\n?|\n/);
    return { file: source.name, line, column: start + 1, excerpt: lines[line - 1] };
  };

  const digest = createHash('sha256').update(`${source.name}\n`).update(text).digest('hex');
  const builder = new Builder(`b${digest.slice(0, 10)}`, options.base);
  const { triples, positions, prefixes } = builder;
  try {
    parseTurtle(text, {
      base: options.base,
      blankPrefix: `${builder.blankPrefix}_`,
      factory: builder,
      onPrefix: (prefix, namespace) => (prefixes[prefix] = namespace.value),
      onToken: (token) => {
        const feature = UNSUPPORTED_TOKENS.get(token.type);
        if (feature) throw new OntideError('unsupported', `${feature} are not supported`, place(token));
        builder.see(token);
      },
    });
  } catch (error) {
    if (error instanceof OntideError) throw error;
    throw explainFailure(error, { name: source.name, text }, builder.token, prefixes);
  }

  let indexes: Map<Triple, number> | undefined;
  const locate = (triple: Triple, part: keyof Triple): Location => {
    indexes ??= new Map(triples.map((each, index) => [each, index]));
    const index = indexes.get(triple);
    if (index === undefined) throw new Error(`the triple is not from ${source.name}`);
    return place(positions[index * PARTS.length + PARTS.indexOf(part)]);
  };
  return { name: source.name, triples, prefixes, base: builder.base, locate };
}
