// The functions on dates and timestamps, whose clock is UTC. An interval is no value: it can only shift a time.

import type { Expr } from '../../plan/expr.js';
import { call, constant } from '../../plan/expr.js';
import { choices } from '../../values/suggest.js';
import { MICROS_PER_SECOND } from '../../values/time.js';
import { XSD } from '../../values/vocabulary.js';
import { cast, coerce, isStringLiteral, unifyNumbers } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';
import { typed } from './signature.js';

const DAY = 86_400 * MICROS_PER_SECOND;

/** The length of each unit, in months or else in microseconds. */
const UNITS = new Map<string, { readonly size: number; readonly of: 'months' | 'micros' }>([
  ['year', { size: 12, of: 'months' }],
  ['quarter', { size: 3, of: 'months' }],
  ['month', { size: 1, of: 'months' }],
  ['week', { size: 7 * DAY, of: 'micros' }],
  ['day', { size: DAY, of: 'micros' }],
  ['hour', { size: 3600 * MICROS_PER_SECOND, of: 'micros' }],
  ['minute', { size: 60 * MICROS_PER_SECOND, of: 'micros' }],
  ['second', { size: MICROS_PER_SECOND, of: 'micros' }],
  ['millisecond', { size: 1000, of: 'micros' }],
  ['microsecond', { size: 1, of: 'micros' }],
]);

function integer(value: number): Expr {
  return constant('integer', value);
}

function daysBetween(end: Expr, start: Expr): Expr {
  return call('sql:divide', call('-', call('sql:micros', end), call('sql:micros', start)), integer(DAY));
}

function dayOfYear(time: Expr): Expr {
  return call('+', daysBetween(time, call('sql:trunc_months', time, integer(12))), integer(1));
}

const PARTS = new Map<string, (time: Expr) => Expr>([
  ['year', (time) => call('year', time)],
  ['quarter', (time) => call('sql:divide', call('+', call('month', time), integer(2)), integer(3))],
  ['month', (time) => call('month', time)],
  ['week', (time) => call('sql:week', time)],
  ['day', (time) => call('day', time)],
  ['dow', (time) => call('sql:remainder', call('sql:weekday', time), integer(7))],
  ['isodow', (time) => call('sql:weekday', time)],
  ['doy', dayOfYear],
  ['hour', (time) => call('hours', time)],
  ['minute', (time) => call('minutes', time)],
  ['second', (time) => call('seconds', time)],
  ['epoch', (time) => call('/', call('sql:micros', time), integer(MICROS_PER_SECOND))],
]);

/** What a literal such as 'day' or 'Days' names. */
function lookUp<Item>(context: Context, operand: Operand, items: ReadonlyMap<string, Item>): Item {
  const { expr } = operand;
  if (expr.kind !== 'constant')
    throw fault(context, 'invalid', "this must be a unit in quotes, such as 'day'", operand);
  const word = String(expr.value).toLowerCase();
  const item = items.get(word.replace(/s$/, ''));
  if (item) return item;
  throw fault(
    context,
    'unsupported',
    `the unit ${word} is not supported`,
    operand,
    choices('There are', word, [...items.keys()]),
  );
}

/** `parts` are each amount of an interval with its unit. */
export function shift(context: Context, time: Operand, operator: string, parts: readonly Operand[]): Expr {
  const totals = new Map<string, Expr>();
  for (let i = 0; i < parts.length; i += 2) {
    const { size, of } = lookUp(context, parts[i + 1], UNITS);
    const [amount] =
      of === 'months'
        ? [coerce(context, parts[i], 'integer', 'a number of months')]
        : unifyNumbers(context, [parts[i]], 'INTERVAL');
    const whole = cast(context, { ...parts[i], expr: call('*', amount, integer(size)) }, 'integer');
    totals.set(of, call(operator, totals.get(of) ?? integer(0), whole));
  }
  let result = coerce(context, time, 'timestamp', 'an interval');
  for (const of of ['months', 'micros']) {
    const total = totals.get(of);
    if (total) result = call(`sql:add_${of}`, result, total);
  }
  return result;
}

/** A date plus or minus days, or the days between two dates. Undefined for a sum or difference with no time in it. */
export function dateArithmetic(invocation: Invocation): Expr | undefined {
  const { context, name, args } = invocation;
  if (args.some(({ expr }) => expr.type === 'timestamp')) {
    const hint = "Add an interval, as in t + INTERVAL '1 hour', or work with EXTRACT(EPOCH FROM t).";
    throw fault(context, 'unsupported', `${name} on a timestamp is supported only with an interval`, invocation, hint);
  }
  if (args.length < 2 || args.every(({ expr }) => expr.type !== 'date')) return undefined;
  const [first, second] = name === '+' && args[1].expr.type === 'date' ? [args[1], args[0]] : args;
  const date = coerce(context, first, 'timestamp', name);
  if (name === '-' && (second.expr.type === 'date' || isStringLiteral(second.expr))) {
    return daysBetween(date, cast(context, second, 'timestamp'));
  }
  const micros = call('*', call(name, coerce(context, second, 'integer', name)), integer(DAY));
  return call('sql:to_date', call('sql:add_micros', date, micros));
}

function part(name: string): SqlFunction {
  return typed(['timestamp'], PARTS.get(name) as (time: Expr) => Expr);
}

function fromEpoch({ context, name, args }: Invocation): Expr {
  const micros = call('*', ...unifyNumbers(context, args, name), integer(MICROS_PER_SECOND));
  return call('sql:add_micros', constant('timestamp', 0), cast(context, { ...args[0], expr: micros }, 'integer'));
}

export const TIME_FUNCTIONS: SqlFunctions = {
  DATE_PART: {
    arity: [2, 2],
    lower: ({ context, args }) => lookUp(context, args[0], PARTS)(coerce(context, args[1], 'timestamp', 'EXTRACT')),
  },
  DATE_TRUNC: {
    arity: [2, 2],
    lower({ context, name, args }) {
      const { size, of } = lookUp(context, args[0], UNITS);
      return call(`sql:trunc_${of}`, coerce(context, args[1], 'timestamp', name), integer(size));
    },
  },
  YEAR: part('year'),
  QUARTER: part('quarter'),
  MONTH: part('month'),
  'DAY, DAYOFMONTH': part('day'),
  DAYOFYEAR: part('doy'),
  HOUR: part('hour'),
  MINUTE: part('minute'),
  SECOND: typed(['timestamp'], (time) => call(`${XSD}integer`, call('seconds', time))),
  UNIX_TIMESTAMP: part('epoch'),
  'TO_TIMESTAMP, FROM_UNIXTIME': { arity: [1, 1], lower: fromEpoch },
  DATE: { arity: [1, 1], lower: ({ context, args }) => cast(context, args[0], 'date') },
  MAKE_DATE: typed(['integer', 'integer', 'integer'], 'sql:make_date'),
};
