// The functions on dates and timestamps, whose clock is UTC.

import type { Expr } from '../../plan/expr.js';
import { call, constant, isNull } from '../../plan/expr.js';
import { simplify } from '../../plan/simplify.js';
import { patternFault } from '../../values/time-pattern.js';
import { MICROS_PER_DAY, MICROS_PER_SECOND } from '../../values/time.js';
import { XSD } from '../../values/vocabulary.js';
import { cast, coerce, isStringLiteral, unifyNumbers } from './coercion.js';
import type { Operand } from './context.js';
import { fault, isView } from './context.js';
import type { Unit } from './intervals.js';
import { fixedLength, lookUp, timestampArithmetic, UNITS } from './intervals.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';
import { typed } from './signature.js';

function integer(value: number): Expr {
  return constant('integer', value);
}

function daysBetween(end: Expr, start: Expr): Expr {
  return call('sql:divide', call('-', call('sql:micros', end), call('sql:micros', start)), integer(MICROS_PER_DAY));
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

/** A date plus or minus days, or the days between two dates. Undefined for a sum or difference with no time in it. */
export function dateArithmetic(invocation: Invocation): Expr | undefined {
  const { context, name, args } = invocation;
  if (args.some(({ expr }) => expr.type === 'timestamp')) return timestampArithmetic(invocation);
  if (args.length < 2 || args.every(({ expr }) => expr.type !== 'date')) return undefined;
  const [first, second] = name === '+' && args[1].expr.type === 'date' ? [args[1], args[0]] : args;
  const date = coerce(context, first, 'timestamp', name);
  if (name === '-' && (second.expr.type === 'date' || isStringLiteral(second.expr))) {
    return daysBetween(date, cast(context, second, 'timestamp'));
  }
  const micros = call('*', call(name, coerce(context, second, 'integer', name)), integer(MICROS_PER_DAY));
  return call('sql:to_date', call('sql:add_micros', date, micros));
}

function part(name: string): SqlFunction {
  return typed(['timestamp'], PARTS.get(name) as (time: Expr) => Expr);
}

/** In a view it cuts a time down to the unit, as in PipelineDB. In a mapping it gives that part, as in MySQL. */
function unit(name: string, inMapping = part(name)): SqlFunction {
  const { size, of } = UNITS.get(name) as Unit;
  const inView = typed(['timestamp'], (time) => call(`sql:trunc_${of}`, time, integer(size)));
  return { arity: [1, 1], lower: (invocation) => (isView(invocation.context) ? inView : inMapping).lower(invocation) };
}

/** PipelineDB counts its bins from here. */
const YEAR_2000 = constant('timestamp', 946_684_800 * MICROS_PER_SECOND);

function binned({ context, name }: Invocation, width: Operand, ...times: Operand[]): Expr {
  const [time, origin = YEAR_2000] = times.map((each) => coerce(context, each, 'timestamp', name));
  const micros = simplify(fixedLength(context, width, name), new Set());
  if (micros.kind === 'constant' && !(Number(micros.value) > 0)) {
    throw fault(context, 'invalid', `the interval of ${name} must be longer than zero`, width);
  }
  return call('sql:date_bin', micros, time, origin);
}

function patterned(target: string, type: 'string' | 'timestamp'): SqlFunction['lower'] {
  return ({ context, name, args }) => {
    const pattern = coerce(context, args[1], 'string', name);
    const wrong = pattern.kind === 'constant' && !isNull(pattern) && patternFault(String(pattern.value));
    if (wrong) throw fault(context, 'unsupported', `${wrong} is not supported in the pattern of ${name}`, args[1]);
    return call(target, coerce(context, args[0], type, name), pattern);
  };
}

const parsed = patterned('sql:parse_timestamp', 'string');

function makeTimestamp(year: Expr, month: Expr, day: Expr, ...clock: Expr[]): Expr {
  return call('sql:at_clock', call('sql:make_date', year, month, day), ...clock);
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
  YEAR: unit('year'),
  QUARTER: part('quarter'),
  MONTH: unit('month'),
  DAY: unit('day'),
  DAYOFMONTH: part('day'),
  DAYOFYEAR: part('doy'),
  HOUR: unit('hour'),
  MINUTE: unit('minute'),
  SECOND: unit(
    'second',
    typed(['timestamp'], (time) => call(`${XSD}integer`, call('seconds', time))),
  ),
  UNIX_TIMESTAMP: part('epoch'),
  FROM_UNIXTIME: { arity: [1, 1], lower: fromEpoch },
  TO_TIMESTAMP: { arity: [1, 2], lower: (invocation) => (invocation.args.length > 1 ? parsed : fromEpoch)(invocation) },
  TO_DATE: { arity: [2, 2], lower: (invocation) => call('sql:to_date', parsed(invocation)) },
  TO_CHAR: { arity: [2, 2], lower: patterned('sql:format_timestamp', 'timestamp') },
  DATE_BIN: {
    arity: [2, 3],
    intervals: true,
    lower: (invocation) => binned(invocation, invocation.args[0], ...invocation.args.slice(1)),
  },
  'DATE_ROUND, DATE_FLOOR': {
    arity: [2, 2],
    intervals: true,
    lower: (invocation) => binned(invocation, invocation.args[1], invocation.args[0]),
  },
  MAKE_TIMESTAMP: typed(['integer', 'integer', 'integer', 'integer', 'integer', 'double'], makeTimestamp),
  DATE: { arity: [1, 1], lower: ({ context, args }) => cast(context, args[0], 'date') },
  MAKE_DATE: typed(['integer', 'integer', 'integer'], 'sql:make_date'),
};
