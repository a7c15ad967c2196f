// A parser's place among the tokens, and the errors that point there.

import type { ErrorCode } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { outgrown, roomFor } from '../../values/growth.js';
import { limitOf, type Limited } from '../../values/limits.js';
import { tooDeep } from '../../values/nesting.js';
import { didYouMean } from '../../values/suggest.js';
import type { Locate, Token } from './scanner.js';

export class TokenCursor<Kind extends string> {
  readonly #tokens: readonly Token<Kind>[];
  readonly #locate: Locate;
  readonly #within: Limited;
  #at = 0;
  #depth = 0;
  /** The keys that were tried in vain on the next token. */
  #tried: string[] = [];

  constructor(tokens: readonly Token<Kind>[], locate: Locate, within: Limited) {
    this.#tokens = tokens;
    this.#locate = locate;
    this.#within = within;
  }

  peek(ahead = 0): Token<Kind> {
    return this.#tokens[Math.min(this.#at + ahead, this.#tokens.length - 1)];
  }

  next(): Token<Kind> {
    const token = this.peek();
    this.#at++;
    this.#tried = [];
    return token;
  }

  /** Whether these come next, in order. */
  sees(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key);
  }

  /** Moves past all of these, or none. */
  accept(...keys: string[]): boolean {
    const seen = this.sees(...keys);
    if (seen) keys.forEach(() => this.next());
    else this.#tried.push(keys[0]);
    return seen;
  }

  /** Moves past one of these. */
  acceptAny<Key extends string>(...keys: Key[]): Key | undefined {
    return keys.find((key) => this.accept(key));
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) throw this.expected(key);
  }

  /** One or more items. */
  list<Item>(item: () => Item, separator = ','): Item[] {
    const items = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  bracketed<Item>(item: () => Item): Item {
    this.expect('(');
    const inner = this.nested(item);
    this.expect(')');
    return inner;
  }

  /** Parses a part that lies `levels` further down in the tree. */
  nested<Item>(item: () => Item, levels = 1): Item {
    this.checkDepth(levels);
    this.#depth += levels;
    const inner = item();
    this.#depth -= levels;
    return inner;
  }

  /** Refuses a part that lies `levels` further down, such as a link of a chain, if that is too deep. */
  checkDepth(levels: number, what?: string): void {
    if (this.#depth + levels <= limitOf(this.#within, 'nesting')) return;
    throw tooDeep(this.#within, this.#locate(this.peek().offset), what);
  }

  /** Refuses an expression that has too many operations, once those that it repeats are written out. */
  checkSize(operations: number, at: { readonly offset: number }): void {
    if (operations <= roomFor(this.#within, 'operations')) return;
    const remedy = 'Give its inner parts names of their own';
    throw outgrown(this.#within, 'operations', 'this expression expands to', remedy, this.#locate(at.offset));
  }

  expected(what: string): OntideError {
    const { kind, text, key } = this.peek();
    const keywords = this.#tried.filter((tried) => /^\w\w/.test(tried));
    const hint = /^\w\w/.test(key) ? didYouMean(key, keywords) : undefined;
    return this.fault('syntax', `expected ${what}, but found ${kind === 'end' ? 'the end' : text}`, this.peek(), hint);
  }

  unsupported(feature: string, at?: { readonly offset: number }, hint?: string): OntideError {
    return this.fault('unsupported', `${feature} is not supported`, at, hint);
  }

  fault(code: ErrorCode, message: string, at: { readonly offset: number } = this.peek(), hint?: string): OntideError {
    return new OntideError(code, message, this.#locate(at.offset), hint);
  }
}
