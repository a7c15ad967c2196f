// Parses queries and their clauses.

import type { Locate } from '../../languages/syntax/scanner.js';
import { ExpressionParser, seesSubquery } from './expressions.js';
import type { Cursor } from './tokens.js';
import { isName, openCursor, parseAliasName, parseCount, parseName, parsePath, refuse, unsupported } from './tokens.js';
import type {
  Alias,
  Definition,
  From,
  JoinedTables,
  Name,
  OrderKey,
  Query,
  Select,
  SelectItem,
  Slice,
} from './tree.js';

/** Joins nest to the left, and are lowered by recursion. */
const MOST_JOINS = 500;

class QueryParser {
  readonly #text: string;
  readonly #cursor: Cursor;
  readonly #expressions: ExpressionParser;
  /** SQL Server's TOP is written inside a SELECT, but applies after the ORDER BY that follows it. */
  readonly #tops = new Map<Query, Slice>();
  #tables = 0;

  constructor(text: string, cursor: Cursor) {
    this.#text = text;
    this.#cursor = cursor;
    this.#expressions = new ExpressionParser(cursor, () => this.query());
  }

  query(): Query {
    const cursor = this.#cursor;
    const { offset } = cursor.peek();
    refuse(cursor, 'WITH RECURSIVE');
    const definitions = cursor.accept('WITH') ? cursor.list(() => this.#definition()) : [];
    const body = this.#union();
    const order = cursor.accept('ORDER', 'BY') ? cursor.list(() => this.#orderKey()) : [];
    const query = this.#ordered(body, order, this.#slice());
    return definitions.length > 0 ? { kind: 'with', definitions, query, offset } : query;
  }

  #ordered(query: Query, order: readonly OrderKey[] = [], written?: Slice): Query {
    const top = this.#tops.get(query);
    if (top && written) throw this.#cursor.fault('syntax', 'a query with TOP cannot have another limit', written);
    const slice = top ?? written;
    return slice || order.length > 0 ? { kind: 'ordered', query, order, slice, offset: query.offset } : query;
  }

  #definition(): Definition {
    const cursor = this.#cursor;
    const name = parseName(cursor);
    const columns = this.#names();
    cursor.expect('AS');
    return { name, columns, query: cursor.bracketed(() => this.query()) };
  }

  #names(): Name[] {
    const cursor = this.#cursor;
    return cursor.sees('(') ? cursor.bracketed(() => cursor.list(() => parseName(cursor))) : [];
  }

  #union(): Query {
    const cursor = this.#cursor;
    let query = this.#arm();
    for (;;) {
      refuse(cursor, 'EXCEPT', 'INTERSECT', 'MINUS');
      const { offset } = cursor.peek();
      if (!cursor.accept('UNION')) return query;
      const distinct = cursor.acceptAny('ALL', 'DISTINCT') !== 'ALL';
      const earlier = query.kind === 'union' && (distinct || !query.distinct) ? query.arms : [this.#ordered(query)];
      query = { kind: 'union', distinct, arms: [...earlier, this.#ordered(this.#arm())], offset };
    }
  }

  #arm(): Query {
    const cursor = this.#cursor;
    if (cursor.sees('(')) return cursor.bracketed(() => this.query());
    const { offset } = cursor.peek();
    if (!cursor.accept('VALUES')) return this.#select();
    return { kind: 'union', distinct: false, arms: cursor.list(() => this.#valuesRow()), offset };
  }

  #valuesRow(): Select {
    const { offset } = this.#cursor.peek();
    const values = this.#cursor.bracketed(() => this.#expressions.list());
    const items = values.map((value, i): SelectItem => {
      const name = { text: `column${i + 1}`, quoted: false, offset: value.offset };
      return { kind: 'value', value, name, aliased: true };
    });
    return { kind: 'select', distinct: false, items, groupBy: [], offset };
  }

  #select(): Select {
    const cursor = this.#cursor;
    const expressions = this.#expressions;
    const { offset } = cursor.peek();
    cursor.expect('SELECT');
    refuse(cursor, 'DISTINCT ON');
    const distinct = cursor.acceptAny('DISTINCT', 'ALL') === 'DISTINCT';
    const top = this.#top();
    const items = cursor.list(() => this.#item());
    refuse(cursor, 'INTO');
    const from = cursor.accept('FROM') ? this.#from() : undefined;
    const where = cursor.accept('WHERE') ? expressions.parse() : undefined;
    refuse(cursor, 'GROUP BY GROUPING SETS', 'GROUP BY ALL');
    const groupBy = cursor.accept('GROUP', 'BY') ? expressions.list() : [];
    const having = cursor.accept('HAVING') ? expressions.parse() : undefined;
    refuse(cursor, 'WITH ROLLUP', 'WINDOW', 'QUALIFY');
    const select: Select = { kind: 'select', distinct, items, from, where, groupBy, having, offset };
    if (top) this.#tops.set(select, top);
    return select;
  }

  #top(): Slice | undefined {
    const cursor = this.#cursor;
    if (!cursor.sees('TOP', '(') && !(cursor.sees('TOP') && cursor.peek(1).kind === 'number')) return undefined;
    const { offset } = cursor.next();
    const count = cursor.sees('(') ? cursor.bracketed(() => parseCount(cursor)) : parseCount(cursor);
    refuse(cursor, 'PERCENT', 'WITH TIES');
    return { skip: 0, count, offset };
  }

  #item(): SelectItem {
    const cursor = this.#cursor;
    const { offset } = cursor.peek();
    if (cursor.accept('*')) return { kind: 'star', offset };
    let ahead = 0;
    while (isName(cursor.peek(ahead)) && cursor.peek(ahead + 1).key === '.') ahead += 2;
    if (cursor.peek(ahead).key === '*') {
      const table = parsePath(cursor).at(-1);
      cursor.expect('.', '*');
      return { kind: 'star', table, offset };
    }
    const value = this.#expressions.parse();
    const text = this.#text.slice(offset, cursor.peek().offset).trim();
    const alias = parseAliasName(cursor);
    return { kind: 'value', value, name: alias ?? { text, quoted: true, offset }, aliased: alias !== undefined };
  }

  #from(): From {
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

  #join(left: From): JoinedTables | undefined {
    const cursor = this.#cursor;
    const { offset } = cursor.peek();
    const natural = cursor.accept('NATURAL');
    if (cursor.sees('FULL')) throw unsupported(cursor, 'FULL JOIN');
    refuse(cursor, 'CROSS APPLY', 'OUTER APPLY', 'TABLESAMPLE');
    const word = cursor.acceptAny('INNER', 'CROSS', 'LEFT', 'RIGHT');
    const type = word === 'LEFT' ? 'left' : word === 'RIGHT' ? 'right' : 'inner';
    if (type !== 'inner') cursor.accept('OUTER');
    if (natural || word) cursor.expect('JOIN');
    else if (!cursor.accept('JOIN')) return undefined;
    const joined: JoinedTables = { kind: 'join', type, left, right: this.#table(), offset };
    if (natural) return { ...joined, using: 'natural' };
    if (word === 'CROSS') return joined;
    if (cursor.accept('ON')) return { ...joined, on: this.#expressions.parse() };
    if (!cursor.sees('USING', '(')) throw cursor.expected('ON or USING');
    cursor.next();
    return { ...joined, using: this.#names() };
  }

  #table(): From {
    const cursor = this.#cursor;
    if (++this.#tables > MOST_JOINS) throw cursor.fault('limit', `this joins over ${MOST_JOINS} tables`);
    refuse(cursor, 'LATERAL');
    if (seesSubquery(cursor))
      return { kind: 'derived', query: cursor.bracketed(() => this.query()), alias: this.#alias() };
    if (cursor.sees('(')) return cursor.bracketed(() => this.#from());
    const path = parsePath(cursor);
    if (cursor.sees('(')) throw unsupported(cursor, `the table function ${path[path.length - 1].text}`, path[0]);
    return { kind: 'named', path, alias: this.#alias() };
  }

  #alias(): Alias | undefined {
    const name = parseAliasName(this.#cursor);
    return name && { name, columns: this.#names() };
  }

  #orderKey(): OrderKey {
    const cursor = this.#cursor;
    const value = this.#expressions.parse();
    const descending = cursor.acceptAny('ASC', 'DESC') === 'DESC';
    const nullsFirst = cursor.accept('NULLS', 'FIRST') || (!cursor.accept('NULLS', 'LAST') && descending);
    return { value, descending, nullsFirst };
  }

  #slice(): Slice | undefined {
    const cursor = this.#cursor;
    const { offset } = cursor.peek();
    let skip: number | undefined;
    let count: number | undefined;
    for (;;) {
      if (skip === undefined && cursor.accept('OFFSET')) {
        skip = parseCount(cursor);
        cursor.acceptAny('ROWS', 'ROW');
      } else if (count === undefined && cursor.accept('LIMIT')) {
        count = cursor.accept('ALL') ? Infinity : parseCount(cursor);
        if (cursor.accept(',')) [skip, count] = [count, parseCount(cursor)];
      } else if (count === undefined && cursor.accept('FETCH')) {
        count = this.#fetchCount();
      } else {
        return (skip ?? count) === undefined ? undefined : { skip: skip ?? 0, count: count ?? Infinity, offset };
      }
    }
  }

  #fetchCount(): number {
    const cursor = this.#cursor;
    if (!cursor.acceptAny('FIRST', 'NEXT')) throw cursor.expected('FIRST');
    const count = cursor.peek().kind === 'number' ? parseCount(cursor) : 1;
    if (!cursor.acceptAny('ROWS', 'ROW')) throw cursor.expected('ROWS');
    refuse(cursor, 'WITH TIES');
    cursor.expect('ONLY');
    return count;
  }
}

export function parseSql(text: string, locate: Locate): Query {
  const cursor = openCursor(text, locate);
  const query = new QueryParser(text, cursor).query();
  cursor.accept(';');
  if (cursor.peek().kind !== 'end') throw cursor.expected('the end of the query');
  return query;
}
