// SQL's aggregates, as expressions over those of the algebra.

import type { Expr } from '../../plan/expr.js';
import { and, call, constant, isNull } from '../../plan/expr.js';
import type { AggregateFunction } from '../../plan/plan.js';
import { simplify } from '../../plan/simplify.js';
import { elementsOf } from '../../values/array.js';
import type { Value } from '../../values/value.js';
import { arrayType, isArray, rankingType } from '../../values/value.js';
import { asElement, cast, coerce, settled, unifyNumbers } from './coercion.js';
import type { Context, Operand } from './context.js';
import { fault } from './context.js';
import { GEOMETRY_AGGREGATES } from './geometry.js';
import { choose } from './logic.js';
import type { Aggregation, SqlAggregate, SqlAggregates } from './signature.js';
import { byName } from './signature.js';

const MOST_TOP = 10_000;

function count(aggregation: Aggregation): Expr {
  const { context, args, distinct, of } = aggregation;
  if (args.length > 1 && !distinct)
    throw fault(context, 'invalid', `COUNT takes 1 argument, not ${args.length}`, aggregation);
  return of(
    'count',
    'integer',
    args.map(({ expr }) => settled(expr)),
    { distinct },
  );
}

/** The algebra's sum of no values is zero, and SQL's is null. */
function summed(result: (sum: Expr, count: Expr) => Expr): SqlAggregate {
  return {
    arity: [1, 1],
    lower({ context, name, args, distinct, of }) {
      const values = unifyNumbers(context, args, name);
      const sum = of('sum', values[0].type, values, { distinct });
      const size = of('count', 'integer', values, { distinct, sketch: false });
      return choose(call('>', size, constant('integer', 0)), result(sum, size));
    },
  };
}

function extreme(fn: 'min' | 'max', type?: 'boolean'): SqlAggregate {
  return {
    arity: [1, 1],
    lower({ context, name, args, of }) {
      const value = type ? coerce(context, args[0], type, name) : settled(args[0].expr);
      return of(fn, value.type, [value]);
    },
  };
}

/** The value in the row with the least or the greatest key. */
function keyed(fn: 'first' | 'last'): SqlAggregate {
  return {
    arity: [2, 2],
    lower({ args, of }) {
      const [key, value] = args.map(({ expr }) => settled(expr));
      return of(fn, value.type, [value, key]);
    },
  };
}

function doubles({ context, name, args }: Aggregation): Expr[] {
  return args.map((arg) => coerce(context, arg, 'double', name));
}

function statistic(fn: AggregateFunction, arity: number): SqlAggregate {
  return {
    arity: [arity, arity],
    lower: (aggregation) => aggregation.of(fn, 'double', doubles(aggregation), { distinct: aggregation.distinct }),
  };
}

/** The line passes through the means. */
function intercept(aggregation: Aggregation): Expr {
  const { context, name, distinct, of } = aggregation;
  if (distinct) throw fault(context, 'unsupported', `DISTINCT in ${name} is not supported`, aggregation);
  const pair = doubles(aggregation);
  const isWhole = and(pair.map((value) => call('bound', value)));
  const [y, x] = pair.map((value) => of('sum', 'double', [choose(isWhole, value)]));
  return call('/', call('-', y, call('*', of('regression', 'double', pair), x)), of('count', 'integer', pair));
}

function constantValue(context: Context, at: Operand, expr: Expr, what: string): Value {
  const folded = simplify(expr, new Set());
  if (folded.kind !== 'constant') throw fault(context, 'unsupported', `${what} must be a constant`, at);
  return folded.value;
}

function percentile(fn: 'percentile' | 'percentileDisc'): SqlAggregate {
  return {
    arity: [1, 1],
    within: true,
    lower({ context, name, args: [arg], order: [key], of }) {
      const isList = isArray(arg.expr.type) || (arg.expr.kind === 'constant' && String(arg.expr.value).includes('{'));
      const given = constantValue(
        context,
        arg,
        coerce(context, arg, isList ? 'double[]' : 'double', name),
        `the fraction of ${name}`,
      );
      const fractions = isList && given !== null ? elementsOf('double', given as string) : [given as number | null];
      if (given === null || fractions.some((fraction) => fraction !== null && !(fraction >= 0 && fraction <= 1))) {
        throw fault(context, 'invalid', `a fraction of ${name} must be from 0 to 1`, arg);
      }
      const value = fn === 'percentile' ? coerce(context, key, 'double', name) : settled(key.expr);
      const order = key.descending ? [{ descending: true, nullsFirst: true }] : undefined;
      if (!isList) return of(fn, value.type, [value], { fraction: given as number, order });
      return of(fn, arrayType(asElement(context, { ...key, expr: value }, 'an array').type), [value], {
        fractions,
        order,
      });
    },
  };
}

function topK({ context, name, args, distinct, of, offset }: Aggregation): Expr {
  if (distinct) throw fault(context, 'unsupported', `DISTINCT in ${name} is not supported`, { offset });
  const value = asElement(context, args[0], name);
  const top = constantValue(context, args[1], coerce(context, args[1], 'integer', name), `the k of ${name}`);
  if (typeof top !== 'number' || top < 1 || top > MOST_TOP) {
    throw fault(context, 'invalid', `the k of ${name} must be from 1 to ${MOST_TOP}`, args[1]);
  }
  const weights = args.slice(2).map((weight) => coerce(context, weight, 'integer', name));
  return of('topk', rankingType(value.type), [value, ...weights], { top });
}

function stringAgg({ context, name, args, collect, shared }: Aggregation): Expr {
  const separator = coerce(context, shared(args[1]), 'string', name);
  const values = collect(
    args[0].expr.type === 'term' ? cast(context, args[0], 'string') : asElement(context, args[0], name),
  );
  const texts = cast(context, { ...args[0], expr: values }, 'string[]');
  return call('sql:array_to_string', texts, isNull(separator) ? constant('string', '') : separator);
}

const ARRAY_AGG: SqlAggregate = {
  arity: [1, 1],
  lower: ({ context, name, args, collect }) => collect(asElement(context, args[0], name), 'kept'),
};

const STANDARD: SqlAggregates = {
  COUNT: { arity: [0, Infinity], lower: count },
  APPROX_COUNT_DISTINCT: { arity: [1, 1], distinct: true, lower: count },
  EXACT_COUNT_DISTINCT: {
    arity: [1, 1],
    lower: ({ args, of }) => of('count', 'integer', [settled(args[0].expr)], { distinct: true, sketch: false }),
  },
  SUM: summed((sum) => sum),
  AVG: summed((sum, size) => call('/', sum, size)),
  'MIN, ANY_VALUE': extreme('min'),
  MAX: extreme('max'),
  'BOOL_AND, EVERY': extreme('min', 'boolean'),
  BOOL_OR: extreme('max', 'boolean'),
  KEYED_MIN: keyed('first'),
  KEYED_MAX: keyed('last'),
  'STDDEV, STDDEV_SAMP': statistic('stddev', 1),
  STDDEV_POP: statistic('stddevPop', 1),
  'VARIANCE, VAR_SAMP': statistic('variance', 1),
  VAR_POP: statistic('variancePop', 1),
  CORR: statistic('correlation', 2),
  COVAR_SAMP: statistic('covariance', 2),
  COVAR_POP: statistic('covariancePop', 2),
  REGR_SLOPE: statistic('regression', 2),
  REGR_INTERCEPT: { arity: [2, 2], lower: intercept },
  PERCENTILE_CONT: percentile('percentile'),
  PERCENTILE_DISC: percentile('percentileDisc'),
  MEDIAN: {
    arity: [1, 1],
    lower: (aggregation) =>
      aggregation.of('percentile', 'double', doubles(aggregation), { fraction: 0.5, distinct: aggregation.distinct }),
  },
  ARRAY_AGG,
  SET_AGG: { ...ARRAY_AGG, distinct: true },
  STRING_AGG: { arity: [2, 2], lower: stringAgg },
  TOPK_AGG: { arity: [2, 3], lower: topK },
};

export const AGGREGATES = byName(STANDARD, GEOMETRY_AGGREGATES);
