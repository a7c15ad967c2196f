// A place in a query's tokens, for the clauses that are parsed without the grammar.

import type { ErrorCode, SourceText } from '../../../values/errors.js';
import { locate, OntideError } from '../../../values/errors.js';
import { oneOf } from '../../../values/phrases.js';
import { didYouMean } from '../../../values/suggest.js';
import type { Token } from './scanner.js';
import { describeToken, isIri, keywordOf } from './scanner.js';

export function fault(source: SourceText, token: Token, code: ErrorCode, message: string, hint?: string): OntideError {
  return new OntideError(code, message, locate(source, token.offset), hint);
}

export function unsupported(source: SourceText, token: Token, feature: string, hint?: string): OntideError {
  return fault(source, token, 'unsupported', `${feature} is not supported`, hint);
}

export class Cursor {
  readonly #tokens: readonly Token[];
  #index = 0;

  constructor(
    readonly source: SourceText,
    tokens: readonly Token[],
  ) {
    this.#tokens = tokens;
  }

  peek(ahead = 0): Token {
    return this.#tokens[Math.min(this.#index + ahead, this.#tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    this.#index++;
    return token;
  }

  /** Whether these keywords or symbols come next. */
  at(...keywords: string[]): boolean {
    return keywords.every((keyword, ahead) => keywordOf(this.peek(ahead)) === keyword);
  }

  accept(keyword: string): boolean {
    const found = this.at(keyword);
    if (found) this.#index++;
    return found;
  }

  /** Takes one of these keywords or symbols, and tells which. */
  expect<Keyword extends string>(...keywords: Keyword[]): Keyword {
    const found = keywords.find((keyword) => this.accept(keyword));
    if (found !== undefined) return found;
    throw this.unexpected(oneOf(keywords.map((keyword) => (/^\w/.test(keyword) ? keyword : `'${keyword}'`))), keywords);
  }

  /** `expected` says what the IRI is for. */
  expectIri(expected: string, keywords: readonly string[] = []): Token {
    if (!isIri(this.peek())) throw this.unexpected(expected, keywords);
    return this.next();
  }

  /** The text of the next token and those that touch it: `PT0.5S` and `query-1` are several. */
  nextRun(): string {
    const first = this.next();
    let { text } = first;
    const continues = (token: Token): boolean =>
      token.offset === first.offset + text.length && /^[\p{L}\p{N}_.+-]/u.test(token.text);
    while (continues(this.peek())) text += this.next().text;
    return text;
  }

  unexpected(expected: string, keywords: readonly string[] = [], hint?: string): OntideError {
    const token = this.peek();
    const words = keywords.filter((keyword) => /^\w/.test(keyword));
    const near = token.kind === 'word' ? didYouMean(token.text, words) : undefined;
    return fault(this.source, token, 'syntax', `expected ${expected} but found ${describeToken(token)}`, near ?? hint);
  }
}
