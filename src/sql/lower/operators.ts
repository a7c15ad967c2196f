// Logic, comparisons and choices.

import type { Expr } from '../../plan/expr.js';
import { and, call, constant, FALSE, isMissing, isNull, member, or, TRUE } from '../../plan/expr.js';
import { coerce, unify, unifyCompared } from './coercion.js';
import { fault } from './context.js';
import { choose, coalesce, compare, UNKNOWN } from './logic.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';
import { typed } from './signature.js';

function unified(arity: SqlFunction['arity'], build: (args: Expr[]) => Expr): SqlFunction {
  return { arity, lower: ({ context, name, args }) => build(unify(context, args, name)) };
}

function comparing(arity: SqlFunction['arity'], build: (args: Expr[]) => Expr): SqlFunction {
  return { arity, lower: ({ context, name, args }) => build(unifyCompared(context, args, name)) };
}

function connective(combine: (conditions: Expr[]) => Expr): SqlFunction {
  return {
    arity: [2, Infinity],
    lower: ({ context, name, args }) => combine(args.map((arg) => coerce(context, arg, 'boolean', name))),
  };
}

function comparison(operator: string): SqlFunction {
  return {
    arity: [2, 2],
    lower({ context, name, args }) {
      const [a, b] = unifyCompared(context, args, name);
      if (a.type === 'geometry' && operator !== '=' && operator !== '<>') {
        throw fault(context, 'unsupported', 'putting geometries in order is not supported', args[0]);
      }
      return compare(operator, a, b);
    },
  };
}

export function isAmong([sought, ...items]: Expr[]): Expr {
  const values = items.flatMap((item) => (item.kind === 'constant' && item.value !== null ? [item.value] : []));
  // A set would take NaN for itself, and one value alone is better known to the optimiser as an equality.
  if (values.length < 2 || sought.type === 'term' || values.some(Number.isNaN)) {
    return or(items.map((item) => compare('=', sought, item)));
  }
  const others = items.filter((item) => item.kind !== 'constant' || isNull(item));
  return or([member(sought, values), ...others.map((item) => (isNull(item) ? UNKNOWN : compare('=', sought, item)))]);
}

/** Each condition is followed by its result, and the last argument is the result if none holds. */
function lowerCase({ context, name, args }: Invocation): Expr {
  const isResult = (i: number): boolean => i % 2 === 1 || i === args.length - 1;
  const conditions = args.filter((_, i) => !isResult(i)).map((arg) => coerce(context, arg, 'boolean', name));
  const results = unify(
    context,
    args.filter((_, i) => isResult(i)),
    name,
  );
  return conditions.reduceRight(
    (rest, condition, i) => choose(condition, results[i], rest),
    results[conditions.length],
  );
}

/** Nulls are skipped, by letting another argument stand in for each. */
function extreme(name: string): SqlFunction {
  return unified([1, Infinity], (args) =>
    args.map((arg) => coalesce(arg, ...args.filter((other) => other !== arg))).reduce((a, b) => call(name, a, b)),
  );
}

export const OPERATORS: SqlFunctions = {
  AND: connective(and),
  OR: connective(or),
  NOT: typed(['boolean'], '!'),
  '=': comparison('='),
  '<>': comparison('<>'),
  '<': comparison('<'),
  '<=': comparison('<='),
  '>': comparison('>'),
  '>=': comparison('>='),
  IN: comparing([2, Infinity], isAmong),
  'IS NULL': unified([1, 1], ([value]) => isMissing(value)),
  'IS UNKNOWN': typed(['boolean'], isMissing),
  'IS TRUE': typed(['boolean'], (test) => coalesce(test, FALSE)),
  'IS FALSE': typed(['boolean'], (test) => call('!', coalesce(test, TRUE))),
  'IS DISTINCT FROM': comparing([2, 2], ([a, b]) =>
    coalesce(compare('<>', a, b), or([call('bound', a), call('bound', b)])),
  ),
  CASE: { arity: [3, Infinity], lower: lowerCase },
  'IF, IIF': { arity: [3, 3], lower: lowerCase },
  COALESCE: unified([1, Infinity], (args) => coalesce(...args)),
  'IFNULL, ISNULL, NVL': unified([2, 2], (args) => coalesce(...args)),
  NULLIF: {
    arity: [2, 2],
    lower({ context, name, args }) {
      const [a, b] = unifyCompared(context, args, name);
      // A term stays one, though it may be compared by its text.
      const kept = args[0].expr.type === 'term' && !isNull(args[0].expr) ? args[0].expr : a;
      return choose(compare('=', a, b), constant(kept.type, null), kept);
    },
  },
  GREATEST: extreme('sql:greatest'),
  LEAST: extreme('sql:least'),
};
