// HOLDS [ON <stream>] { start } [UNTIL [ON <stream>] { end }] [FOR duration]. The grammar reads it as a block with a
// name and two groups, and the rest is set aside here.

import { ONTIDE } from '../../../values/vocabulary.js';
import type { Cursor } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import { nesting, tokenAt } from '../syntax/scanner.js';
import { Copier } from './copier.js';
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

class Reader extends Copier {
  readonly clauses = new Map<Token, LastingClause>();

  protected copyNext(): number {
    const { cursor } = this;
    if (cursor.sees('UNTIL'))
      throw cursor.fault('syntax', 'UNTIL has no HOLDS before it', cursor.peek(), LASTING_SHAPE);
    const isClause = cursor.sees('HOLDS', '{') || cursor.sees('HOLDS', 'ON');
    const token = cursor.next();
    this.tokens.push(token);
    if (isClause) this.#clause(token);
    return nesting(token);
  }

  #clause(keyword: Token): void {
    const { cursor, tokens } = this;
    const [open, close] = ['{', '}'].map((text) => tokenAt('symbol', text, keyword));
    tokens.push(tokenAt('iri', `<${ONTIDE}holds>`, keyword), open);
    const startsOn = this.#pattern();
    const until = cursor.sees('UNTIL') ? cursor.next() : undefined;
    const endsOn = until && this.#pattern();
    if (!until) tokens.push(tokenAt('symbol', '{', keyword), tokenAt('symbol', '}', keyword));
    tokens.push(close);
    const expiry = cursor.accept('FOR') ? readSpan(cursor) : undefined;
    this.clauses.set(keyword, { startsOn, endsOn, until, expiry });
  }

  /** Copies a group, and gives the stream that is named before it. */
  #pattern(): Token | undefined {
    const { cursor } = this;
    const isNamed = cursor.accept('ON');
    if (isNamed) cursor.accept('STREAM');
    const stream = isNamed ? cursor.expectIri("a stream's name between < and >") : undefined;
    this.copyGroup(LASTING_SHAPE);
    return stream;
  }
}

export function readLastingClauses(cursor: Cursor): { tokens: Token[]; clauses: LastingClauses } {
  const reader = new Reader(cursor);
  return { tokens: reader.copyAll(), clauses: reader.clauses };
}
