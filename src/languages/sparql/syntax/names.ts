// What the tokens for IRIs and strings stand for, under a query's BASE and prefixes.

import type { SourceText } from '../../../values/errors.js';
import { locate, OntideError } from '../../../values/errors.js';
import { resolveIri } from '../../../values/iri.js';
import { undefinedPrefix } from '../../prefixes.js';
import { CONTROL_ESCAPES } from '../../syntax/lexemes.js';
import type { Cursor } from './cursor.js';
import { fault } from './cursor.js';
import { ONTIDE } from '../../../values/vocabulary.js';
import type { Token } from './scanner.js';

const ESCAPES = new Map([...CONTROL_ESCAPES, ['"', '"'], ["'", "'"], ['\\', '\\']]);
const ESCAPE = /\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|[^])/g;
const LAST_CODE_POINT = 0x10ffff;

/** The text between a token's delimiters, each `margin` characters long. */
function unescape(source: SourceText, token: Token, margin: number): string {
  const text = token.text.slice(margin, -margin).replace(ESCAPE, (written, code: string, at: number) => {
    const point = code.length > 1 ? parseInt(code.slice(1), 16) : Infinity;
    const char = point <= LAST_CODE_POINT ? String.fromCodePoint(point) : ESCAPES.get(code);
    if (char !== undefined) return char;
    const location = locate(source, token.offset + margin + at);
    throw new OntideError('syntax', `unknown escape ${written}`, location, 'A backslash itself is written \\\\.');
  });
  if (/\p{Surrogate}/u.test(text)) throw fault(source, token, 'syntax', 'an escape here is half of a surrogate pair');
  return text;
}

export function stringOf(source: SourceText, token: Token): string {
  return unescape(source, token, /^("""|''')/.test(token.text) ? 3 : 1);
}

export class Names {
  readonly prefixes = Object.create(null) as Record<string, string>;
  readonly #source: SourceText;
  readonly #labels = new Set<string>();
  #base: string | undefined;

  constructor(source: SourceText) {
    this.#source = source;
    this.prefixes.ontide = ONTIDE;
  }

  get base(): string | undefined {
    return this.#base;
  }

  /** Reads any BASE and PREFIX declarations that come next. */
  declare(cursor: Cursor): void {
    const namespace = (): string => {
      if (cursor.peek().kind !== 'iri') throw cursor.expected('an IRI between < and >');
      return this.iri(cursor.next());
    };
    for (;;) {
      if (cursor.accept('BASE')) {
        this.#base = namespace();
      } else if (cursor.accept('PREFIX')) {
        const { kind, text } = cursor.peek();
        if (kind !== 'prefixed' || text.indexOf(':') < text.length - 1) {
          throw cursor.expected("a prefix that ends in ':'");
        }
        this.prefixes[cursor.next().text.slice(0, -1)] = namespace();
      } else {
        return;
      }
    }
  }

  /** A window or the output may be called `:name` where `:` is not declared, as the W3C community group does. */
  allowAsLabel({ text }: Token): void {
    if (text.startsWith(':')) this.#labels.add(text);
  }

  /** An `iri` token's text, before it is resolved. */
  written(token: Token): string {
    const text = unescape(this.#source, token, 1);
    if (/[<>"{}|^`\\\0- ]/.test(text)) {
      throw fault(this.#source, token, 'syntax', 'an escape here gives a character that an IRI cannot have');
    }
    return text;
  }

  /** Of an `iri` or `prefixed` token. With no BASE, a relative IRI stays as written. */
  iri(token: Token): string {
    if (token.kind === 'iri') {
      const written = this.written(token);
      return this.#base === undefined ? written : resolveIri(written, this.#base);
    }
    const colon = token.text.indexOf(':');
    const prefix = token.text.slice(0, colon);
    if (!(prefix in this.prefixes)) {
      if (this.#labels.has(token.text)) return token.text;
      throw undefinedPrefix(prefix, this.prefixes, locate(this.#source, token.offset), 'sparql');
    }
    return this.prefixes[prefix] + token.text.slice(colon + 1).replaceAll('\\', '');
  }
}
