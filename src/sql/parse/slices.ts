// Parses the ways to ask for some of a query's rows: TOP, LIMIT, OFFSET and FETCH.

import type { Cursor } from './tokens.js';
import { parseCount, refuse } from './tokens.js';
import type { Slice } from './tree.js';

export function parseTop(cursor: Cursor): Slice | undefined {
  if (!cursor.sees('TOP', '(') && !(cursor.sees('TOP') && cursor.peek(1).kind === 'number')) return undefined;
  const { offset } = cursor.next();
  const count = cursor.sees('(') ? cursor.bracketed(() => parseCount(cursor)) : parseCount(cursor);
  refuse(cursor, 'PERCENT', 'WITH TIES');
  return { skip: 0, count, offset };
}

export function parseSlice(cursor: Cursor): Slice | undefined {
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
      count = parseFetchCount(cursor);
    } else {
      return (skip ?? count) === undefined ? undefined : { skip: skip ?? 0, count: count ?? Infinity, offset };
    }
  }
}

function parseFetchCount(cursor: Cursor): number {
  if (!cursor.acceptAny('FIRST', 'NEXT')) throw cursor.expected('FIRST');
  const count = cursor.peek().kind === 'number' ? parseCount(cursor) : 1;
  if (!cursor.acceptAny('ROWS', 'ROW')) throw cursor.expected('ROWS');
  refuse(cursor, 'WITH TIES');
  cursor.expect('ONLY');
  return count;
}
