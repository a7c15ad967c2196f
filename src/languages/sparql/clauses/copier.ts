// Copies a query's tokens, while a subclass respells its own clauses as blocks that SPARQL's grammar can read.

import type { Cursor } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';

export abstract class Copier {
  protected readonly tokens: Token[] = [];

  constructor(protected readonly cursor: Cursor) {}

  /** With the token that ends them. */
  copyAll(): Token[] {
    while (this.cursor.peek().kind !== 'end') this.copyNext();
    return [...this.tokens, this.cursor.peek()];
  }

  /** Gives how the depth of brackets has changed. */
  protected abstract copyNext(): number;

  /** `hint` is for when no brace opens it. */
  protected copyGroup(hint: string): void {
    const { cursor } = this;
    if (!cursor.sees('{')) throw cursor.expected("'{'", [], hint);
    for (let depth = this.copyNext(); depth > 0; depth += this.copyNext()) {
      if (cursor.peek().kind === 'end') throw cursor.expected("'}'");
    }
  }
}
