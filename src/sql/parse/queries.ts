// Parses queries: WITH, set operations and SELECT.

import type { Locate } from '../../languages/syntax/scanner.js';
import type { StreamOperator } from '../../plan/plan.js';
import { STREAM_OPERATORS } from '../../plan/plan.js';
import type { Limited } from '../../values/limits.js';
import { parseOrderKey } from './calls.js';
import { ExpressionParser, seesSubquery } from './expressions.js';
import { FromParser } from './from.js';
import type { Parts } from './parts.js';
import { selectAll } from './parts.js';
import { fieldsOf } from './rows.js';
import { parseSlice, parseTop } from './slices.js';
import type { Cursor } from './tokens.js';
import { isName, openCursor, parseAliasName, parseName, parseNames, parsePath, refuse } from './tokens.js';
import type { Definition, OrderKey, Query, Select, SelectItem, SetOperation, Slice } from './tree.js';

/** The levels of a plan that an EXCEPT or an INTERSECT takes. */
const SET_LEVELS = 5;
/** Beside names and literals. `NOT` and signs are not among them, since they can follow a column too. */
const LIST_OPENERS = new Set(['(', '*', 'DISTINCT', 'ALL', 'CASE', 'NULL']);

const IN_A_VIEW = 'Write it in a view, in a .sql file under "queries", and map that view.';

class QueryParser {
  readonly #text: string;
  readonly #cursor: Cursor;
  readonly #expressions: ExpressionParser;
  readonly #from: FromParser;
  /** SQL Server's TOP is written inside a SELECT, but applies after the ORDER BY that follows it. */
  readonly #tops = new Map<Query, Slice>();
  /** So is a stream operator in the select list. */
  readonly #operators = new Map<Query, StreamOperator>();
  /** Set in a view, which alone has windows and stream operators. */
  readonly #parts: Parts | undefined;
  #setOperations = 0;

  constructor(text: string, cursor: Cursor, parts?: Parts) {
    this.#parts = parts;
    this.#text = text;
    this.#cursor = cursor;
    this.#expressions = new ExpressionParser(cursor, () => this.query());
    this.#from = new FromParser(cursor, this.#expressions, () => this.#derived(), parts);
  }

  query(): Query {
    const cursor = this.#cursor;
    const { offset } = cursor.peek();
    refuse(cursor, 'WITH RECURSIVE');
    const definitions = cursor.accept('WITH') ? cursor.list(() => this.#definition()) : [];
    const body = this.#union();
    const order = cursor.accept('ORDER', 'BY') ? cursor.list(() => parseOrderKey(cursor, this.#expressions)) : [];
    const query = this.#ordered(body, order, parseSlice(cursor));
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
    const opensList = isName(after) || ['number', 'string'].includes(after.kind) || LIST_OPENERS.has(after.key);
    if (!operator || !opensList) return undefined;
    if (this.#parts) cursor.next();
    else if (after.key === '(') throw cursor.unsupported(`${cursor.peek().key} in a mapping`, cursor.peek(), IN_A_VIEW);
    return this.#parts && operator;
  }

  /** `ISTREAM(query)`, or `ISTREAM(s [ROWS 5])` for all columns of that. */
  #streamed(): Query | undefined {
    const cursor = this.#cursor;
    const start = cursor.peek();
    const operator = cursor.peek(1).key === '(' ? this.#operator() : undefined;
    if (!operator) return undefined;
    const isQuery = seesSubquery(cursor);
    const query = cursor.bracketed(() => (isQuery ? this.query() : selectAll(this.#from.parse(), start)));
    return this.#parts?.add(query, operator, start);
  }

  /** A query that stands for a table, if one comes next. */
  #derived(): Query | undefined {
    return seesSubquery(this.#cursor) ? this.#cursor.bracketed(() => this.query()) : this.#streamed();
  }

  #union(): Query {
    const cursor = this.#cursor;
    let query = this.#intersection();
    for (;;) {
      if (cursor.sees('MINUS')) throw cursor.unsupported('MINUS', cursor.peek(), 'Write EXCEPT.');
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
    const top = parseTop(cursor);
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
    const from = cursor.accept('FROM') ? this.#from.parse() : undefined;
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
