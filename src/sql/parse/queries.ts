// Parses queries and their clauses.

import type { Locate } from '../../languages/syntax/scanner.js';
import type { StreamOperator } from '../../plan/plan.js';
import { STREAM_OPERATORS } from '../../plan/plan.js';
import type { Limited } from '../../values/limits.js';
import { parseCall, parseOrderKey } from './calls.js';
import { changesOf } from './changes.js';
import { ExpressionParser, seesSubquery } from './expressions.js';
import { refuseForeignClause } from './foreign.js';
import type { Parts } from './parts.js';
import { selectAll } from './parts.js';
import { fieldsOf } from './rows.js';
import { parseSequence } from './sequences.js';
import type { Cursor } from './tokens.js';
import {
  isName,
  openCursor,
  parseAliasName,
  parseCount,
  parseName,
  parsePath,
  refuse,
  unquoted,
  unsupported,
} from './tokens.js';
import type {
  Alias,
  Definition,
  From,
  JoinedTables,
  Name,
  NamedTable,
  OrderKey,
  Query,
  Select,
  SelectItem,
  SetOperation,
  Slice,
} from './tree.js';
import { parseWindow } from './windows.js';

/** The levels of a plan that an EXCEPT or an INTERSECT takes. */
const SET_LEVELS = 5;

const IN_A_VIEW = 'Write it in a view, in a .sql file under "queries", and map that view.';

export function parseNames(cursor: Cursor): Name[] {
  return cursor.sees('(') ? cursor.bracketed(() => cursor.list(() => parseName(cursor))) : [];
}

class QueryParser {
  readonly #text: string;
  readonly #cursor: Cursor;
  readonly #expressions: ExpressionParser;
  /** SQL Server's TOP is written inside a SELECT, but applies after the ORDER BY that follows it. */
  readonly #tops = new Map<Query, Slice>();
  /** So is a stream operator in the select list. */
  readonly #operators = new Map<Query, StreamOperator>();
  /** Set in a view, which alone has windows and stream operators. */
  readonly #parts: Parts | undefined;
  #tables = 0;
  #setOperations = 0;

  constructor(text: string, cursor: Cursor, parts?: Parts) {
    this.#parts = parts;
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
    const order = cursor.accept('ORDER', 'BY') ? cursor.list(() => parseOrderKey(cursor, this.#expressions)) : [];
    const query = this.#ordered(body, order, this.#slice());
    this.#parts?.definitions.splice(this.#parts.definitions.length - definitions.length);
    return definitions.length > 0 ? { kind: 'with', definitions, query, offset } : query;
  }

  #ordered(query: Query, order: readonly OrderKey[] = [], written?: Slice): Query {
    const top = this.#tops.get(query);
    if (top && written) throw this.#cursor.fault('syntax', 'a query with TOP cannot have another limit', written);
    const slice = top ?? written;
    const ordered: Query =
      slice || order.length > 0 ? { kind: 'ordered', query, order, slice, offset: query.offset } : query;
    const operator = this.#operators.get(query);
    return operator && this.#parts ? this.#parts.add(ordered, operator, query) : ordered;
  }

  #definition(): Definition {
    const cursor = this.#cursor;
    const name = parseName(cursor);
    const columns = parseNames(this.#cursor);
    cursor.expect('AS');
    const definition = { name, columns, query: cursor.bracketed(() => this.query()) };
    this.#parts?.definitions.push(definition);
    return definition;
  }

  /** Takes a stream operator, unless the word is the name of a column or a table. */
  #operator(): StreamOperator | undefined {
    const cursor = this.#cursor;
    const operator = STREAM_OPERATORS.get(cursor.peek().key);
    const after = cursor.peek(1);
    if (!operator || !(isName(after) || ['(', '*', 'DISTINCT'].includes(after.key))) return undefined;
    if (this.#parts) cursor.next();
    else if (after.key === '(')
      throw unsupported(cursor, `${cursor.peek().key} in a mapping`, cursor.peek(), IN_A_VIEW);
    return this.#parts && operator;
  }

  /** `ISTREAM(query)`, or `ISTREAM(s [ROWS 5])` for all columns of that. */
  #streamed(): Query | undefined {
    const cursor = this.#cursor;
    const start = cursor.peek();
    const operator = cursor.peek(1).key === '(' ? this.#operator() : undefined;
    if (!operator) return undefined;
    const isQuery = seesSubquery(cursor);
    const query = cursor.bracketed(() => (isQuery ? this.query() : selectAll(this.#from(), start)));
    return this.#parts?.add(query, operator, start);
  }

  #union(): Query {
    const cursor = this.#cursor;
    let query = this.#intersection();
    for (;;) {
      if (cursor.sees('MINUS')) throw unsupported(cursor, 'MINUS', cursor.peek(), 'Write EXCEPT.');
      const { offset } = cursor.peek();
      const word = cursor.acceptAny('UNION', 'EXCEPT');
      if (!word) return query;
      if (word === 'EXCEPT') {
        query = this.#setOperation(word, query, () => this.#intersection(), offset);
        continue;
      }
      const distinct = cursor.acceptAny('ALL', 'DISTINCT') !== 'ALL';
      const earlier = query.kind === 'union' && (distinct || !query.distinct) ? query.arms : [this.#ordered(query)];
      query = { kind: 'union', distinct, arms: [...earlier, this.#ordered(this.#intersection())], offset };
    }
  }

  #intersection(): Query {
    const cursor = this.#cursor;
    let query = this.#arm();
    for (let { offset } = cursor.peek(); cursor.accept('INTERSECT'); { offset } = cursor.peek()) {
      query = this.#setOperation('INTERSECT', query, () => this.#arm(), offset);
    }
    return query;
  }

  #setOperation(operator: SetOperation['operator'], left: Query, right: () => Query, offset: number): SetOperation {
    const cursor = this.#cursor;
    cursor.checkDepth(SET_LEVELS * ++this.#setOperations, 'this chain of EXCEPT and INTERSECT nests deeper than');
    const distinct = cursor.acceptAny('ALL', 'DISTINCT') !== 'ALL';
    return { kind: 'set operation', operator, distinct, arms: [this.#ordered(left), this.#ordered(right())], offset };
  }

  #arm(): Query {
    const cursor = this.#cursor;
    if (cursor.sees('(')) return cursor.bracketed(() => this.query());
    const { offset } = cursor.peek();
    if (!cursor.accept('VALUES')) return this.#streamed() ?? this.#select();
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
    let distinct = this.#distinct();
    const top = this.#top();
    const operator = this.#operator();
    const list = (): SelectItem[] => {
      if (operator) distinct = this.#distinct() || distinct;
      return cursor.list(() => this.#item());
    };
    const items = operator && cursor.sees('(') ? cursor.bracketed(list) : list();
    if (operator && (cursor.sees(',') || cursor.sees('AS'))) {
      const word = operator.toUpperCase();
      const message = `the brackets of ${word} must enclose the whole select list`;
      throw cursor.fault('syntax', message, cursor.peek(), `Write SELECT ${word}(a, b AS c).`);
    }
    refuse(cursor, 'INTO');
    const from = cursor.accept('FROM') ? this.#from() : undefined;
    const where = cursor.accept('WHERE') ? expressions.parse() : undefined;
    refuse(cursor, 'GROUP BY GROUPING SETS', 'GROUP BY ALL');
    const groupBy = cursor.accept('GROUP', 'BY') ? expressions.list().flatMap(fieldsOf) : [];
    const having = cursor.accept('HAVING') ? expressions.parse() : undefined;
    refuse(cursor, 'WITH ROLLUP', 'WINDOW', 'QUALIFY');
    const select: Select = { kind: 'select', distinct, items, from, where, groupBy, having, offset };
    if (top) this.#tops.set(select, top);
    if (operator) this.#operators.set(select, operator);
    return select;
  }

  #distinct(): boolean {
    refuse(this.#cursor, 'DISTINCT ON');
    return this.#cursor.acceptAny('DISTINCT', 'ALL') === 'DISTINCT';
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
      throw unsupported(
        cursor,
        'LATERAL before anything but a function',
        start,
        'Use a join, or a subquery in the select list.',
      );
    }
    const query = seesSubquery(cursor) ? cursor.bracketed(() => this.query()) : this.#streamed();
    if (query) return this.#windowed({ kind: 'derived', query });
    if (cursor.sees('(')) return cursor.bracketed(() => this.#from());
    if (this.#parts && cursor.sees('OUTPUT_OF', '(')) return this.#windowed(this.#outputOf(this.#parts));
    if (isName(cursor.peek()) && cursor.peek(1).key === '(') return this.#function();
    if (cursor.peek(1).key === '{') refuseForeignClause(cursor);
    const path = parsePath(cursor);
    if (cursor.sees('(')) throw unsupported(cursor, `the table function ${path[path.length - 1].text}`, path[0]);
    return this.#windowed({ kind: 'named', path });
  }

  #function(): From {
    const cursor = this.#cursor;
    const call = parseCall(cursor, this.#expressions);
    if (call.kind !== 'apply') throw unsupported(cursor, 'a cast in FROM', call);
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

export function parseViewQuery(cursor: Cursor, parts: Parts): Query {
  return new QueryParser(parts.source.text, cursor, parts).query();
}

export function parseSql(text: string, locate: Locate, within: Limited): Query {
  const cursor = openCursor(text, locate, within);
  const query = new QueryParser(text, cursor).query();
  cursor.accept(';');
  if (cursor.peek().kind !== 'end') throw cursor.expected('the end of the query');
  return query;
}
