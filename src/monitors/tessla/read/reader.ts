// A parser's place in a text, with the small pieces that all parts of the grammar share.

import type { Token } from '../../../languages/syntax/scanner.js';
import { TokenCursor } from '../../../languages/syntax/token-cursor.js';
import type { Diagnostic, Location } from '../../../values/errors.js';
import { locate } from '../../../values/errors.js';
import type { Place } from '../place.js';
import type { Member, Name } from './syntax.js';
import type { Kind } from './tokens.js';
import { scan } from './tokens.js';

export class Reader extends TokenCursor<Kind> {
  /** The offset after the last token that was read. */
  end = 0;

  constructor(
    readonly source: Place['source'],
    readonly warnings: Diagnostic[],
    from = 0,
    to = source.text.length,
  ) {
    const where = (offset: number): Location => locate(source, offset);
    super(scan(source.text.slice(from, to), from, where), where, source);
  }

  override next(): Token<Kind> {
    const token = super.next();
    this.end = token.offset + token.text.length;
    return token;
  }

  place({ offset }: { readonly offset: number } = this.peek()): Place {
    return { source: this.source, offset };
  }

  name(kind: Kind = 'name'): Name {
    const token = this.peek();
    if (token.kind === 'keyword') throw this.fault('syntax', `expected a name, but found the keyword ${token.text}`);
    if (token.kind !== kind) throw this.expected('a name');
    return { text: this.next().text, at: this.place(token) };
  }

  path(): Name[] {
    return this.list(() => this.name(), '.');
  }

  skipBreaks(): void {
    while (this.sees(';')) this.next();
  }

  /** Any number of items between brackets. A comma may follow the last, and in braces a line break does for one. */
  enclosed<Item>(open: string, item: () => Item, close: string): Item[] {
    this.expect(open);
    const items: Item[] = [];
    while (!this.accept(close)) {
      items.push(this.nested(item));
      const isSeparated = this.accept(',') || (close === '}' && this.accept(';'));
      if (!isSeparated && !this.sees(close)) throw this.expected(`a comma or ${close}`);
    }
    return items;
  }
}

/** A tuple is a record whose members are `_1`, `_2` and so on. */
export function numbered<Value extends { readonly at: Place }>(values: readonly Value[]): Member<Value>[] {
  return values.map((value, index) => ({ name: { text: `_${index + 1}`, at: value.at }, value }));
}
