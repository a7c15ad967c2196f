// Arithmetic, and the functions on numbers.

import type { Expr } from '../../plan/expr.js';
import { call, constant } from '../../plan/expr.js';
import { XSD } from '../../values/vocabulary.js';
import { coerce, unifyNumbers } from './coercion.js';
import type { Invocation, SqlFunction, SqlFunctions } from './signature.js';
import { typed } from './signature.js';
import { dateArithmetic } from './times.js';

function numeric(count: number, target: string | ((...args: Expr[]) => Expr)): SqlFunction {
  return {
    arity: [count, count],
    lower({ context, name, args }) {
      const numbers = unifyNumbers(context, args, name);
      return typeof target === 'string' ? call(target, ...numbers) : target(...numbers);
    },
  };
}

function additive(invocation: Invocation): Expr {
  const { context, name, args } = invocation;
  const exprs = args.map(({ expr }) => expr);
  // SQL Server's concatenation.
  if (name === '+' && args.length === 2 && exprs.every(({ type }) => type === 'string'))
    return call('concat', ...exprs);
  return dateArithmetic(invocation) ?? call(name, ...unifyNumbers(context, args, name));
}

function rounding(target: string): SqlFunction {
  return {
    arity: [1, 2],
    lower({ context, name, args }) {
      const places = args.slice(1).map((arg) => coerce(context, arg, 'integer', name));
      return call(target, ...unifyNumbers(context, [args[0]], name), ...places);
    },
  };
}

const REAL_FUNCTIONS = ['sqrt', 'exp', 'ln', 'log10', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan'];

export const NUMBER_FUNCTIONS: SqlFunctions = {
  '+, -': { arity: [1, 2], lower: additive },
  '*': numeric(2, '*'),
  '/': numeric(2, 'sql:divide'),
  DIV: numeric(2, (a, b) => call(`${XSD}integer`, call('sql:divide', a, b))),
  '%, MOD': numeric(2, 'sql:remainder'),
  ABS: numeric(1, 'abs'),
  SIGN: numeric(1, (value) => call('sql:sign', call(`${XSD}double`, value))),
  FLOOR: numeric(1, 'floor'),
  'CEIL, CEILING': numeric(1, 'ceil'),
  ROUND: rounding('sql:round'),
  'TRUNC, TRUNCATE': rounding('sql:trunc'),
  '^, POWER, POW': typed(['double', 'double'], 'sql:power'),
  ATAN2: typed(['double', 'double'], 'sql:atan2'),
  LOG: typed(
    ['double', 'double'],
    (first, second?: Expr) =>
      second ? call('sql:divide', call('sql:ln', second), call('sql:ln', first)) : call('sql:log10', first),
    1,
  ),
  PI: typed([], () => constant('double', Math.PI)),
  DEGREES: typed(['double'], (angle) => call('/', angle, constant('double', Math.PI / 180))),
  RADIANS: typed(['double'], (angle) => call('*', angle, constant('double', Math.PI / 180))),
  ...Object.fromEntries(REAL_FUNCTIONS.map((name) => [name.toUpperCase(), typed(['double'], `sql:${name}`)])),
};
