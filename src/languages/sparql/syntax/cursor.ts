// A place in a query's tokens, for the clauses that are parsed without the grammar.

import type { ErrorCode, SourceText } from '../../../values/errors.js';
import { locate, OntideError } from '../../../values/errors.js';
import { oneOf } from '../../../values/phrases.js';
import { didYouMean } from '../../../values/suggest.js';
import { TokenCursor } from '../../syntax/token-cursor.js';
import type { Kind, Token } from './scanner.js';
import { describeToken, isIri } from './scanner.js';

export function fault(source: SourceText, token: Token, code: ErrorCode, message: string, hint?: string): OntideError {
  return new OntideError(code, message, locate(source, token.offset), hint);
}

export function unsupported(source: SourceText, token: Token, feature: string, hint?: string): OntideError {
  return fault(source, token, 'unsupported', `${feature} is not supported`, hint);
}

export class Cursor extends TokenCursor<Kind> {
  constructor(
    readonly source: SourceText,
    tokens: readonly Token[],
  ) {
    super(tokens, (offset) => locate(source, offset), source);
  }

  override expect(...keywords: string[]): void {
    for (const keyword of keywords) this.expectAny(keyword);
  }

  /** Takes one of these keywords or symbols, and tells which. */
  expectAny<Keyword extends string>(...keywords: Keyword[]): Keyword {
    const found = this.acceptAny(...keywords);
    if (found !== undefined) return found;
    throw this.expected(oneOf(keywords.map((keyword) => (/^\w/.test(keyword) ? keyword : `'${keyword}'`))), keywords);
  }

  /** `expected` says what the IRI is for. */
  expectIri(expected: string, keywords: readonly string[] = []): Token {
    if (!isIri(this.peek())) throw this.expected(expected, keywords);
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

  /** `keywords` are those that a misspelt word may be meant for. */
  override expected(expected: string, keywords: readonly string[] = [], hint?: string): OntideError {
    const token = this.peek();
    const words = keywords.filter((keyword) => /^\w/.test(keyword));
    const near = token.kind === 'word' ? didYouMean(token.text, words) : undefined;
    return this.fault('syntax', `expected ${expected} but found ${describeToken(token)}`, token, near ?? hint);
  }
}
