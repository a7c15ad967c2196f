// Intervals. No column holds one: it shifts a time, or is compared or measured within the expression that makes it.
// One of fixed length, such as the difference of two timestamps, is a marked number of microseconds until then.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isCall } from '../../plan/expr.js';
import { choices } from '../../values/suggest.js';
import { MICROS_PER_DAY, MICROS_PER_SECOND } from '../../values/time.js';
import { isNumeric } from '../../values/value.js';
import { INTERVAL_HINT, intervalParts } from '../parse/intervals.js';
import type { Placed } from '../parse/tree.js';
import { cast, coerce, describeType, isStringLiteral, unifyNumbers } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { compare } from './logic.js';
import type { Invocation } from './signature.js';

export interface Unit {
  readonly size: number;
  readonly of: 'months' | 'micros';
}

export const UNITS = new Map<string, Unit>([
  ['year', { size: 12, of: 'months' }],
  ['quarter', { size: 3, of: 'months' }],
  ['month', { size: 1, of: 'months' }],
  ['week', { size: 7 * MICROS_PER_DAY, of: 'micros' }],
  ['day', { size: MICROS_PER_DAY, of: 'micros' }],
  ['hour', { size: 3600 * MICROS_PER_SECOND, of: 'micros' }],
  ['minute', { size: 60 * MICROS_PER_SECOND, of: 'micros' }],
  ['second', { size: MICROS_PER_SECOND, of: 'micros' }],
  ['millisecond', { size: 1000, of: 'micros' }],
  ['microsecond', { size: 1, of: 'micros' }],
]);

const SHORT_UNITS = new Map(
  Object.entries({
    year: 'y yr yrs',
    month: 'mon mons',
    week: 'w',
    day: 'd',
    hour: 'h hr hrs',
    minute: 'm min mins',
    second: 's sec secs',
    millisecond: 'ms msec msecs',
    microsecond: 'us usec usecs',
  }).flatMap(([unit, words]) => words.split(' ').map((word) => [word, unit] as const)),
);

const COMPARISONS = new Set(['=', '<>', '<', '<=', '>', '>=']);

/** What a literal such as 'day' or 'Days' names. */
export function lookUp<Item>(context: Context, operand: Operand, items: ReadonlyMap<string, Item>): Item {
  const { expr } = operand;
  if (expr.kind !== 'constant')
    throw fault(context, 'invalid', "this must be a unit in quotes, such as 'day'", operand);
  const word = String(expr.value).toLowerCase();
  const item = items.get(SHORT_UNITS.get(word) ?? word.replace(/s$/, ''));
  if (item) return item;
  const hint = choices('There are', word, [...items.keys()]);
  throw fault(context, 'unsupported', `the unit ${word} is not supported`, operand, hint);
}

/** `parts` are each amount of an interval with its unit. */
function totalsOf(context: Context, parts: readonly Operand[], operator = '+'): Map<Unit['of'], Expr> {
  const totals = new Map<Unit['of'], Expr>();
  for (let i = 0; i < parts.length; i += 2) {
    const { size, of } = lookUp(context, parts[i + 1], UNITS);
    const [amount] =
      of === 'months'
        ? [coerce(context, parts[i], 'integer', 'a number of months')]
        : unifyNumbers(context, [parts[i]], 'INTERVAL');
    const whole = cast(context, { ...parts[i], expr: call('*', amount, constant('integer', size)) }, 'integer');
    totals.set(of, call(operator, totals.get(of) ?? constant('integer', 0), whole));
  }
  return totals;
}

export function shift(context: Context, time: Expr, operator: string, parts: readonly Operand[]): Expr {
  const totals = totalsOf(context, parts, operator);
  return (['months', 'micros'] as const).reduce((result, of) => {
    const total = totals.get(of);
    return total ? call(`sql:add_${of}`, result, total) : result;
  }, time);
}

export function interval(micros: Expr): Expr {
  return call('sql:interval', micros);
}

export function microsOf(expr: Expr): Expr | undefined {
  return isCall(expr, 'sql:interval') ? expr.args[0] : undefined;
}

export function fixedInterval(context: Context, parts: readonly Operand[], at: Placed): Expr {
  const totals = totalsOf(context, parts);
  if (!totals.has('months')) return interval(totals.get('micros') as Expr);
  const hint = 'It has no fixed length, so it can only be added to a time or taken from it.';
  throw fault(context, 'unsupported', 'an interval of months or years is not supported here', at, hint);
}

function writtenParts({ expr, offset }: Operand): Operand[] | undefined {
  const parts = expr.kind === 'constant' && expr.type === 'string' ? intervalParts(String(expr.value)) : undefined;
  return parts?.map((part) => ({ expr: constant('string', part), offset }));
}

/** The microseconds in an interval, which may be written as a plain string. */
export function fixedLength(context: Context, operand: Operand, user: string): Expr {
  const parts = writtenParts(operand);
  const micros = microsOf(parts ? fixedInterval(context, parts, operand) : operand.expr);
  if (micros) return micros;
  const message = `${user} needs an interval, but this is ${describeType(operand.expr.type)}`;
  throw fault(context, 'invalid', message, operand, INTERVAL_HINT);
}

export function refuseInterval(context: Context, operand: Operand): Operand {
  if (!microsOf(operand.expr)) return operand;
  const hint = 'Compare it with an interval, add it to a time, or take its seconds with EXTRACT(EPOCH FROM …).';
  throw fault(context, 'unsupported', 'an interval is not supported as a value here', operand, hint);
}

/** A sum or a difference with a timestamp in it, and no interval but perhaps one in a string. */
export function timestampArithmetic(invocation: Invocation): Expr {
  const { context, name, args } = invocation;
  const [first, second] = name === '+' && isStringLiteral(args[0].expr) ? args.toReversed() : args;
  const parts = args.length === 2 && writtenParts(second);
  if (parts) return shift(context, coerce(context, first, 'timestamp', name), name, parts);
  if (name === '+' || args.length < 2 || args.some(({ expr }) => isNumeric(expr.type))) {
    const hint = "Add an interval, as in t + INTERVAL '1 hour', or work with EXTRACT(EPOCH FROM t).";
    throw fault(context, 'unsupported', `${name} on a timestamp is supported only with an interval`, invocation, hint);
  }
  return interval(call('-', ...args.map((arg) => call('sql:micros', coerce(context, arg, 'timestamp', name)))));
}

function scaled({ context, name, args }: Invocation): Expr | undefined {
  const [span, factor] = name === '*' && !microsOf(args[0].expr) ? args.toReversed() : args;
  const micros = microsOf(span.expr);
  if (!micros || microsOf(factor.expr)) return undefined;
  const expr = call(name, micros, ...unifyNumbers(context, [factor], name));
  return interval(cast(context, { ...span, expr }, 'integer'));
}

function summed({ context, name, args }: Invocation): Expr {
  const [first, second] =
    name === '+' ? args.toSorted((a, b) => Number(!microsOf(b.expr)) - Number(!microsOf(a.expr))) : args;
  if (first.expr.type !== 'timestamp' && first.expr.type !== 'date') {
    return interval(call(name, ...args.map((arg) => fixedLength(context, arg, name))));
  }
  return call(
    'sql:add_micros',
    coerce(context, first, 'timestamp', name),
    call(name, fixedLength(context, second, name)),
  );
}

/** A call with an interval among its arguments. Undefined if the function takes none. */
export function withIntervals(invocation: Invocation): Expr | undefined {
  const { context, name, args } = invocation;
  const lengths = (): Expr[] => args.map((arg) => fixedLength(context, arg, name));
  if (COMPARISONS.has(name)) return compare(name, ...(lengths() as [Expr, Expr]));
  if (name === '+' || name === '-') return summed(invocation);
  if (name === '*' || name === '/') return scaled(invocation);
  if (name === 'ABS') return interval(call('abs', ...lengths()));
  const isEpoch =
    name === 'DATE_PART' && args[0].expr.kind === 'constant' && /^epoch$/i.test(String(args[0].expr.value));
  return isEpoch ? call('/', fixedLength(context, args[1], name), constant('integer', MICROS_PER_SECOND)) : undefined;
}
