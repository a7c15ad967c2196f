// Parses FROM: tables, their aliases and windows, and joins.

import { parseCall } from './calls.js';
import { changesOf } from './changes.js';
import type { ExpressionParser } from './expressions.js';
import { refuseForeignClause } from './foreign.js';
import type { Parts } from './parts.js';
import { selectAll } from './parts.js';
import { parseSequence } from './sequences.js';
import type { Cursor } from './tokens.js';
import { isName, parseAliasName, parseName, parseNames, parsePath, refuse, unquoted } from './tokens.js';
import type { Alias, From, JoinedTables, Name, NamedTable, Query } from './tree.js';
import { parseWindow } from './windows.js';

export class FromParser {
  readonly #cursor: Cursor;
  readonly #expressions: ExpressionParser;
  readonly #derived: () => Query | undefined;
  readonly #parts: Parts | undefined;
  #tables = 0;

  /** `derived` reads a query that stands for a table, if one comes next. Only a view has `parts`. */
  constructor(cursor: Cursor, expressions: ExpressionParser, derived: () => Query | undefined, parts?: Parts) {
    this.#cursor = cursor;
    this.#expressions = expressions;
    this.#derived = derived;
    this.#parts = parts;
  }

  parse(): From {
    const cursor = this.#cursor;
    const outer = this.#tables;
    let left = this.#joins();
    for (let { offset } = cursor.peek(); cursor.accept(','); { offset } = cursor.peek()) {
      left = { kind: 'join', type: 'inner', left, right: this.#joins(), offset };
    }
    this.#tables = outer;
    return left;
  }

  #joins(): From {
    let left = this.#table();
    for (let joined = this.#join(left); joined; joined = this.#join(left)) left = joined;
    return left;
  }

  #join(left: From): From | undefined {
    const cursor = this.#cursor;
    const sequence = this.#parts && parseSequence(cursor, this.#expressions, this.#parts.source);
    if (sequence) return { ...sequence, left, right: this.#table() };
    const { offset } = cursor.peek();
    const natural = cursor.accept('NATURAL');
    refuse(cursor, 'CROSS APPLY', 'OUTER APPLY', 'TABLESAMPLE');
    const word = cursor.acceptAny('INNER', 'CROSS', 'LEFT', 'RIGHT', 'FULL');
    const type = word === 'LEFT' ? 'left' : word === 'RIGHT' ? 'right' : word === 'FULL' ? 'full' : 'inner';
    if (type !== 'inner') cursor.accept('OUTER');
    if (natural || word) cursor.expect('JOIN');
    else if (!cursor.accept('JOIN')) return undefined;
    const joined: JoinedTables = { kind: 'join', type, left, right: this.#table(), offset };
    if (natural) return { ...joined, using: 'natural' };
    if (word === 'CROSS') return joined;
    if (cursor.accept('ON')) return { ...joined, on: this.#expressions.parse() };
    if (!cursor.sees('USING', '(')) throw cursor.expected('ON or USING');
    cursor.next();
    return { ...joined, using: parseNames(this.#cursor) };
  }

  #table(): From {
    const cursor = this.#cursor;
    cursor.checkDepth(++this.#tables, 'this chain of joins is longer than');
    const start = cursor.peek();
    if (cursor.accept('LATERAL') && !(isName(cursor.peek()) && cursor.peek(1).key === '(')) {
      throw cursor.unsupported(
        'LATERAL before anything but a function',
        start,
        'Use a join, or a subquery in the select list.',
      );
    }
    const query = this.#derived();
    if (query) return this.#windowed({ kind: 'derived', query });
    if (cursor.sees('(')) return cursor.bracketed(() => this.parse());
    if (this.#parts && cursor.sees('OUTPUT_OF', '(')) return this.#windowed(this.#outputOf(this.#parts));
    if (isName(cursor.peek()) && cursor.peek(1).key === '(') return this.#function();
    if (cursor.peek(1).key === '{') refuseForeignClause(cursor);
    const path = parsePath(cursor);
    if (cursor.sees('(')) throw cursor.unsupported(`the table function ${path[path.length - 1].text}`, path[0]);
    return this.#windowed({ kind: 'named', path });
  }

  #function(): From {
    const cursor = this.#cursor;
    const call = parseCall(cursor, this.#expressions);
    if (call.kind !== 'apply') throw cursor.unsupported('a cast in FROM', call);
    return { kind: 'function', call, ordinality: cursor.accept('WITH', 'ORDINALITY'), alias: this.#alias() };
  }

  #outputOf(parts: Parts): NamedTable {
    const cursor = this.#cursor;
    cursor.next();
    const name = cursor.bracketed((): Name => {
      if (cursor.peek().kind !== 'string') return parseName(cursor);
      const token = cursor.next();
      return { text: unquoted(token), quoted: false, offset: token.offset };
    });
    return parts.readsChanges ? changesOf(name, parts) : { kind: 'named', path: [name], isOutput: true };
  }

  /** Adds the alias and the window, which come in either order. */
  #windowed(table: Extract<From, { kind: 'named' | 'derived' }>): From {
    const [cursor, parts] = [this.#cursor, this.#parts];
    const early = this.#alias();
    const window = parts && cursor.sees('[') ? parseWindow(cursor, parts.source) : undefined;
    const alias = early ?? this.#alias();
    if (!parts || !window) return { ...table, alias };
    if (table.kind === 'derived') return { kind: 'named', path: [parts.nameFor(table.query)], alias, window };
    const [name] = table.path;
    const isDefined = parts.definitions.some((each) => each.name.text.toLowerCase() === name.text.toLowerCase());
    if (!isDefined || table.path.length > 1 || table.isOutput) return { ...table, alias, window };
    const path = [parts.nameFor(selectAll(table, name))];
    return { kind: 'named', path, alias: alias ?? { name, columns: [] }, window };
  }

  #alias(): Alias | undefined {
    refuseForeignClause(this.#cursor);
    const name = parseAliasName(this.#cursor);
    return name && { name, columns: parseNames(this.#cursor) };
  }
}
