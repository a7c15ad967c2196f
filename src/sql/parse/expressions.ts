// Parses expressions, with PostgreSQL's precedence. Forms with keywords become plain applications.

import { numeralType } from '../../languages/syntax/lexemes.js';
import type { Infix, Operators, Prefix } from '../../languages/syntax/precedence.js';
import { parseOperators } from '../../languages/syntax/precedence.js';
import type { Token } from '../../languages/syntax/scanner.js';
import { UNBOUND } from '../../plan/expr.js';
import { parseValue } from '../../values/lexical.js';
import { parseCall, parseCast, PREDICATE_POWER } from './calls.js';
import { writtenInterval } from './intervals.js';
import { compareRows, fieldsOf, isRow } from './rows.js';
import type { Cursor, Kind } from './tokens.js';
import { isName, parsePath, refuse, unquoted } from './tokens.js';
import type { Expression, Literal, Placed, Query, Subquery } from './tree.js';
import { apply, isApplication, literal, sizeOf } from './tree.js';
import { parseType, TYPE_NAMES } from './types.js';

const POWER = {
  or: 1,
  and: 2,
  not: 3,
  is: 4,
  compare: 5,
  like: PREDICATE_POWER,
  other: 7,
  sum: 8,
  product: 9,
  raise: 10,
  sign: 11,
};
const TIGHTEST = 12;

const PREDICATES = ['IN', 'BETWEEN', 'LIKE', 'ILIKE', 'REGEXP', 'RLIKE'];
const NILADIC = ['CURRENT_DATE', 'CURRENT_TIME', 'CURRENT_TIMESTAMP', 'LOCALTIME', 'LOCALTIMESTAMP'];
const INTERVAL_UNIT = /^(?:YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(?:MILLI|MICRO)?SECOND)S?$/;

type Build = Infix<Kind, Expression>['build'];

function numberLiteral(token: Token<Kind>): Literal {
  const type = numeralType(token.text);
  return literal(type, parseValue(type, token.text) ?? null, token);
}

/** Whether a query starts here, perhaps in brackets, and not an expression or a join that starts with a subquery. */
function startsQuery(cursor: Cursor, ahead: number): boolean {
  const { key } = cursor.peek(ahead);
  const isStreamed = /^[RID]STREAM$/.test(key) && cursor.peek(ahead + 1).key === '(';
  if (key !== '(' && !isStreamed)
    return key === 'SELECT' || key === 'WITH' || (key === 'VALUES' && cursor.peek(ahead + 1).key === '(');
  if (!isStreamed && !cursor.nested(() => startsQuery(cursor, ahead + 1))) return false;
  let after = ahead + (isStreamed ? 2 : 1);
  for (let depth = 1; depth > 0 && cursor.peek(after).kind !== 'end'; after++) {
    depth += Number(cursor.peek(after).key === '(') - Number(cursor.peek(after).key === ')');
  }
  return [')', 'UNION', 'EXCEPT', 'INTERSECT', 'ORDER', 'LIMIT'].includes(cursor.peek(after).key);
}

export function seesSubquery(cursor: Cursor): boolean {
  return cursor.sees('(') && startsQuery(cursor, 1);
}

export class ExpressionParser {
  readonly #cursor: Cursor;
  readonly #query: () => Query;
  readonly #operators: Operators<Kind, Expression>;

  constructor(cursor: Cursor, query: () => Query) {
    this.#cursor = cursor;
    this.#query = query;
    const unary: Prefix<Kind, Expression>['build'] = (operand, token) => apply(token.key, token, operand);
    const prefix = new Map([
      ['NOT', { power: POWER.not, build: unary }],
      ['-', { power: POWER.sign, build: unary }],
      ['+', { power: POWER.sign, build: unary }],
    ]);
    this.#operators = { prefix, infix: this.#infixOperators(), primary: () => this.#primary() };
  }

  parse(above?: number): Expression {
    const node = parseOperators(this.#cursor, this.#operators, above);
    this.#cursor.checkSize(sizeOf(node), node);
    return node;
  }

  list(): Expression[] {
    return this.#cursor.list(() => this.parse());
  }

  #infixOperators(): Map<string, Infix<Kind, Expression>> {
    const cursor = this.#cursor;
    const binary: Build = (left, token, operand) => apply(token.key, token, left, operand());
    const chain: Build = (left, token, operand) => apply(token.key, token, left, ...cursor.list(operand, token.key));
    const refused: Build = (_, token) => {
      throw cursor.unsupported(token.key === 'AT' ? 'AT TIME ZONE' : `the operator ${token.key}`, token);
    };
    const levels: [number, string[], Build][] = [
      [POWER.or, ['OR'], chain],
      [POWER.and, ['AND'], chain],
      [POWER.is, ['IS'], (left, token, operand) => this.#is(left, token, operand)],
      [
        POWER.compare,
        ['=', '<>', '!=', '<', '<=', '>', '>='],
        (left, token, operand) => this.#comparison(left, token, operand),
      ],
      [POWER.like, ['NOT', ...PREDICATES], (left, token, operand) => this.#predicate(left, token, operand)],
      [POWER.other, ['||', '~', '~*', '!~', '!~*', '@>', '<@', '&&', '<->'], binary],
      [POWER.other, ['&', '|', '->', '->>', 'SIMILAR', 'COLLATE', 'AT'], refused],
      [POWER.sum, ['+', '-'], binary],
      [POWER.product, ['*', '/', '%', 'DIV', 'MOD'], binary],
      [POWER.raise, ['^'], binary],
      [TIGHTEST, ['::'], (left, token) => parseCast(cursor, left, token)],
      [TIGHTEST, ['['], (left, token) => this.#subscript(left, token)],
    ];
    return new Map(levels.flatMap(([power, keys, build]) => keys.map((key) => [key, { power, build }] as const)));
  }

  #comparison(left: Expression, token: Token<Kind>, operand: () => Expression): Expression {
    const cursor = this.#cursor;
    const operator = token.key === '!=' ? '<>' : token.key;
    const word = cursor.peek(1).key === '(' ? cursor.acceptAny('ANY', 'SOME', 'ALL') : undefined;
    if (!word) return compareRows(cursor, operator, token, left, operand());
    const form = word === 'ALL' ? 'all' : 'any';
    if (seesSubquery(cursor)) return { ...this.#subquery(form, token, ...fieldsOf(left)), operator };
    const array = cursor.bracketed(() => this.parse());
    return apply(`${operator} ${form.toUpperCase()}`, token, left, array);
  }

  #is(left: Expression, token: Token<Kind>, operand: () => Expression): Expression {
    const cursor = this.#cursor;
    const negated = cursor.accept('NOT');
    const word = cursor.acceptAny('NULL', 'UNKNOWN', 'TRUE', 'FALSE');
    if (!word && !cursor.accept('DISTINCT', 'FROM')) throw cursor.expected('NULL, TRUE, FALSE or DISTINCT FROM');
    const test = word ? apply(`IS ${word}`, token, left) : apply('IS DISTINCT FROM', token, left, operand());
    return negated ? apply('NOT', token, test) : test;
  }

  #predicate(left: Expression, token: Token<Kind>, operand: () => Expression): Expression {
    const cursor = this.#cursor;
    switch (token.key) {
      case 'NOT':
        refuse(cursor, 'SIMILAR TO');
        if (!PREDICATES.includes(cursor.peek().key)) throw cursor.expected('IN, BETWEEN or LIKE');
        return apply('NOT', token, this.#predicate(left, cursor.next(), operand));
      case 'IN': {
        if (seesSubquery(cursor)) return { ...this.#subquery('any', token, ...fieldsOf(left)), operator: '=' };
        const items = cursor.bracketed(() => this.list());
        if (!isRow(left)) return { ...apply('IN', token), args: [left, ...items] };
        const tests = items.map((item) => compareRows(cursor, '=', token, left, item));
        return tests.length > 1 ? { ...apply('OR', token), args: tests } : tests[0];
      }
      case 'BETWEEN': {
        refuse(cursor, 'SYMMETRIC');
        const low = operand();
        cursor.expect('AND');
        return apply('AND', token, apply('>=', token, left, low), apply('<=', token, left, operand()));
      }
      case 'LIKE':
      case 'ILIKE':
        return apply(
          token.key,
          token,
          left,
          operand(),
          cursor.accept('ESCAPE') ? operand() : literal('string', '\\', token),
        );
      default:
        return apply('~', token, left, operand());
    }
  }

  #subquery(form: Subquery['form'], { offset }: Placed, ...args: Expression[]): Subquery {
    return { kind: 'subquery', form, args, query: this.#cursor.bracketed(this.#query), offset };
  }

  #primary(): Expression {
    const cursor = this.#cursor;
    const token = cursor.peek();
    const after = cursor.peek(1);
    if (token.kind === 'number') return numberLiteral(cursor.next());
    if (token.kind === 'string') return literal('string', unquoted(cursor.next()), token);
    if (seesSubquery(cursor)) return this.#subquery('scalar', token);
    if (cursor.sees('(')) {
      const values = cursor.bracketed(() => this.list());
      if (values.length > 1) return apply('ROW', token, ...values);
      // PostGIS's ST_Dump gives records, of which ours has the one field.
      if (cursor.sees('.') && !(isApplication(values[0], 'ST_DUMP') && cursor.accept('.', 'GEOM'))) {
        throw cursor.unsupported('a field of a record, other than (ST_Dump(…)).geom,');
      }
      return values[0];
    }
    if (cursor.accept('NULL')) return { kind: 'literal', constant: UNBOUND, offset: token.offset };
    if (cursor.acceptAny('TRUE', 'FALSE')) return literal('boolean', token.key === 'TRUE', token);
    if (cursor.accept('CASE')) return cursor.nested(() => this.#case(token));
    if (cursor.sees('ARRAY', '[')) return this.#array();
    if (cursor.sees('EXISTS', '(')) return this.#subquery('exists', cursor.next());
    if (cursor.acceptAny(...NILADIC)) return apply(token.key, token);
    if (token.key === 'INTERVAL' && this.#seesInterval()) return this.#interval();
    if (TYPE_NAMES.has(token.key) && (after.kind === 'string' || /^WITH(OUT)?$/.test(after.key))) {
      const type = parseType(cursor);
      return { kind: 'cast', args: [cursor.nested(() => this.#primary())], ...type, offset: token.offset };
    }
    if (after.key === '(' && (isName(token) || /^(LEFT|RIGHT|ALL)$/.test(token.key))) return parseCall(cursor, this);
    if (!isName(token)) throw cursor.expected('an expression');
    if (/^(TIME|X|B)$/.test(token.key) && after.kind === 'string') {
      throw cursor.unsupported(`a literal of the form ${token.key}'…'`);
    }
    const path = parsePath(cursor);
    if (cursor.sees('(')) throw cursor.unsupported(`the function ${path.map(({ text }) => text).join('.')}`, token);
    return { kind: 'column', table: path.at(-2), name: path[path.length - 1], offset: token.offset };
  }

  /** Its arguments are each condition with its result, and then the result for no match. */
  #case(token: Token<Kind>): Expression {
    const cursor = this.#cursor;
    const subject = cursor.sees('WHEN') ? undefined : this.parse();
    cursor.expect('WHEN');
    const branches = cursor.list(() => {
      const test = this.parse();
      cursor.expect('THEN');
      return [subject ? apply('=', test, subject, test) : test, this.parse()];
    }, 'WHEN');
    const otherwise = cursor.accept('ELSE') ? this.parse() : literal('term', null, token);
    cursor.expect('END');
    return apply('CASE', token, ...branches.flat(), otherwise);
  }

  /** `interval` may also name a column. */
  #seesInterval(): boolean {
    const [first, second, third] = [1, 2, 3].map((ahead) => this.#cursor.peek(ahead));
    if (first.kind === 'string' || first.key === '(') return true;
    return first.key === '-'
      ? INTERVAL_UNIT.test(third.key)
      : INTERVAL_UNIT.test(second.key) && (first.kind === 'number' || isName(first));
  }

  /** Its arguments are each amount with its unit. */
  #interval(): Expression {
    const cursor = this.#cursor;
    const token = cursor.next();
    const amount = cursor.nested(() => this.parse(POWER.sign));
    if (INTERVAL_UNIT.test(cursor.peek().key)) {
      const unit = cursor.next();
      if (cursor.sees('TO')) throw cursor.unsupported('an interval with TO');
      return apply('INTERVAL', token, amount, literal('string', unit.key, unit));
    }
    return writtenInterval(cursor, amount);
  }

  #array(): Expression {
    const cursor = this.#cursor;
    const token = cursor.next();
    cursor.expect('[');
    if (cursor.sees('[')) throw cursor.unsupported('an array of arrays');
    const args = cursor.sees(']') ? [] : cursor.nested(() => this.list());
    cursor.expect(']');
    return { ...apply('ARRAY', token), args };
  }

  #subscript(array: Expression, token: Placed): Expression {
    const cursor = this.#cursor;
    const first = cursor.sees(':') ? literal('integer', 1, token) : this.parse();
    const last = !cursor.accept(':')
      ? undefined
      : cursor.sees(']')
        ? literal('integer', Number.MAX_SAFE_INTEGER, token)
        : this.parse();
    cursor.expect(']');
    return last ? apply('a slice', token, array, first, last) : apply('a subscript', token, array, first);
  }
}
