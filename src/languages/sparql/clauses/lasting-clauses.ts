// HOLDS [ON <stream>] { start } [UNTIL [ON <stream>] { end }] [FOR duration]. The grammar reads it as a block with a
// name and two groups, and the rest is set aside here.

import { ONTIDE } from '../../../values/vocabulary.js';
import type { Cursor } from '../syntax/cursor.js';
import { fault } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import { nesting } from '../syntax/scanner.js';
import type { WrittenSpan } from './duration.js';
import { readSpan } from './duration.js';

export interface LastingClause {
  readonly startsOn?: Token;
  readonly endsOn?: Token;
  /** The keyword, if there is one. */
  readonly until?: Token;
  readonly expiry?: WrittenSpan;
}

/** By their HOLDS. */
export type LastingClauses = ReadonlyMap<Token, LastingClause>;

export const LASTING_SHAPE = 'Write HOLDS { what starts it } UNTIL { what ends it }.';

class Reader {
  readonly tokens: Token[] = [];
  readonly clauses = new Map<Token, LastingClause>();

  constructor(readonly cursor: Cursor) {}

  /** Gives how the depth of brackets has changed. */
  copyNext(): number {
    const { cursor } = this;
    if (cursor.at('UNTIL'))
      throw fault(cursor.source, cursor.peek(), 'syntax', 'UNTIL has no HOLDS before it', LASTING_SHAPE);
    const isClause = cursor.at('HOLDS', '{') || cursor.at('HOLDS', 'ON');
    const token = cursor.next();
    this.tokens.push(token);
    if (isClause) this.#clause(token);
    return nesting(token);
  }

  #clause(keyword: Token): void {
    const { cursor, tokens } = this;
    const symbol = (text: string): Token => ({ kind: 'symbol', text, offset: keyword.offset });
    tokens.push({ kind: 'iri', text: `<${ONTIDE}holds>`, offset: keyword.offset }, symbol('{'));
    const startsOn = this.#pattern();
    const until = cursor.at('UNTIL') ? cursor.next() : undefined;
    const endsOn = until && this.#pattern();
    if (!until) tokens.push(symbol('{'), symbol('}'));
    tokens.push(symbol('}'));
    const expiry = cursor.accept('FOR') ? readSpan(cursor) : undefined;
    this.clauses.set(keyword, { startsOn, endsOn, until, expiry });
  }

  /** Copies a group, and gives the stream that is named before it. */
  #pattern(): Token | undefined {
    const { cursor } = this;
    const isNamed = cursor.accept('ON');
    if (isNamed) cursor.accept('STREAM');
    const stream = isNamed ? cursor.expectIri("a stream's name between < and >") : undefined;
    if (!cursor.at('{')) throw cursor.unexpected("'{'", [], LASTING_SHAPE);
    for (let depth = this.copyNext(); depth > 0; depth += this.copyNext()) {
      if (cursor.peek().kind === 'end') throw cursor.unexpected("'}'");
    }
    return stream;
  }
}

export function readLastingClauses(cursor: Cursor): { tokens: Token[]; clauses: LastingClauses } {
  const reader = new Reader(cursor);
  while (cursor.peek().kind !== 'end') reader.copyNext();
  return { tokens: [...reader.tokens, cursor.peek()], clauses: reader.clauses };
}
