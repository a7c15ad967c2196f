// Parses calls of functions and aggregates, with the keywords that some have among their arguments.

import { writtenInterval } from './intervals.js';
import type { Cursor } from './tokens.js';
import { parseLabel, unquoted } from './tokens.js';
import type { Expression, OrderKey, Placed } from './tree.js';
import { apply, literal } from './tree.js';
import { parseType } from './types.js';

interface Operands {
  parse(above?: number): Expression;
  list(): Expression[];
}

/** That of IN, which ends the first argument of POSITION. */
export const PREDICATE_POWER = 6;

const TRIMS = { LEADING: 'LTRIM', TRAILING: 'RTRIM', BOTH: 'TRIM' };

const REFUSED = new Map([
  ['CONVERT', 'Use CAST.'],
  ['GROUP_CONCAT', 'Use STRING_AGG.'],
  ['LISTAGG', 'Use STRING_AGG.'],
  ['ROLLUP', 'Group once for each level, and combine them with UNION ALL.'],
  ['CUBE', 'Group once for each level, and combine them with UNION ALL.'],
]);

const INSTEAD_OF_OVER =
  "Give the stream a window, such as [RANGE 1 MINUTE] or [PARTITION BY id ROWS 5], in a view, and use GROUP BY. For a row's successor, use NEXT.";

export function parseOrderKey(cursor: Cursor, operands: Operands): OrderKey {
  const value = operands.parse();
  const descending = cursor.acceptAny('ASC', 'DESC') === 'DESC';
  const nullsFirst = cursor.accept('NULLS', 'FIRST') || (!cursor.accept('NULLS', 'LAST') && descending);
  return { value, descending, nullsFirst };
}

function parseOrder(cursor: Cursor, operands: Operands): OrderKey[] {
  cursor.expect('ORDER', 'BY');
  return cursor.list(() => parseOrderKey(cursor, operands));
}

/** Reads the type that a value is cast to. */
export function parseCast(cursor: Cursor, value: Expression, { offset }: Placed): Expression {
  if (cursor.accept('INTERVAL')) return writtenInterval(cursor, value);
  return { kind: 'cast', args: [value], ...parseType(cursor), offset };
}

function plainArguments(cursor: Cursor, operands: Operands, name: string, token: Placed): Expression {
  if (name === 'COUNT' ? cursor.accept('*') : cursor.sees(')')) return apply(name, token);
  const distinct = cursor.acceptAny('DISTINCT', 'ALL') === 'DISTINCT';
  const args = operands.list();
  return {
    ...apply(name, token),
    args,
    distinct,
    order: cursor.sees('ORDER') ? parseOrder(cursor, operands) : undefined,
  };
}

function keywordArguments(cursor: Cursor, operands: Operands, name: string, token: Placed): Expression | undefined {
  const after = (keyword: string): Expression => {
    cursor.expect(keyword);
    return operands.parse();
  };
  switch (name) {
    case 'CAST':
    case 'TRY_CAST': {
      const value = operands.parse();
      cursor.expect('AS');
      return parseCast(cursor, value, token);
    }
    case 'EXTRACT': {
      const start = cursor.peek();
      const field = start.kind === 'string' ? unquoted(cursor.next()) : parseLabel(cursor).text;
      return apply('DATE_PART', token, literal('string', field, start), after('FROM'));
    }
    case 'POSITION': {
      const sought = operands.parse(PREDICATE_POWER);
      return apply('STRPOS', token, after('IN'), sought);
    }
    case 'SUBSTRING':
    case 'SUBSTR': {
      const args = operands.list();
      if (cursor.accept('FROM')) args.push(operands.parse());
      if (cursor.accept('FOR'))
        args.push(...(args.length === 1 ? [literal('integer', 1, token)] : []), operands.parse());
      return apply(name, token, ...args);
    }
    case 'TRIM': {
      const trim = TRIMS[cursor.acceptAny('LEADING', 'TRAILING', 'BOTH') ?? 'BOTH'];
      const args = cursor.sees('FROM') ? [] : operands.list();
      return apply(trim, token, ...(cursor.accept('FROM') ? [operands.parse()] : []), ...args);
    }
    default:
      return undefined;
  }
}

export function parseCall(cursor: Cursor, operands: Operands): Expression {
  const token = cursor.next();
  const name = token.key || token.text;
  if (/^(ANY|SOME|ALL)$/.test(name)) {
    throw cursor.unsupported(`${name} here`, token, 'It can follow one of =, <>, <, <=, > and >=.');
  }
  if (name === 'ARRAY') throw cursor.unsupported('ARRAY(…)', token, 'Write ARRAY[…], or use ARRAY_AGG in a subquery.');
  if (REFUSED.has(name)) throw cursor.unsupported(name, token, REFUSED.get(name));
  let result = cursor.bracketed(
    () => keywordArguments(cursor, operands, name, token) ?? plainArguments(cursor, operands, name, token),
  );
  if (result.kind === 'apply' && !result.order && cursor.accept('WITHIN', 'GROUP')) {
    result = { ...result, order: cursor.bracketed(() => parseOrder(cursor, operands)), within: true };
  }
  if (result.kind === 'apply' && cursor.accept('FILTER', '(', 'WHERE')) {
    result = { ...result, filter: cursor.nested(() => operands.parse()) };
    cursor.expect(')');
  }
  if (cursor.sees('OVER')) throw cursor.unsupported('a window function (OVER)', undefined, INSTEAD_OF_OVER);
  return result;
}
