// The accumulator for each aggregate of an unfolded plan, in which AVG and SAMPLE have become others.

import type { AggregateCall } from '../../plan/plan.js';
import { DIVISIBLE } from '../../plan/plan.js';
import { lexical } from '../../values/lexical.js';
import { comparatorFor } from '../../values/order.js';
import type { Value } from '../../values/value.js';
import type { SortedBag } from '../sorted-bag.js';
import type { Accumulator, Divisible } from './accumulator.js';
import { Count } from './count.js';
import { DistinctValues } from './distinct-values.js';
import { DoubleSum } from './double-sum.js';
import { DecimalSum, IntegerSum } from './exact-sum.js';
import { Extreme, Ordered } from './ordered.js';
import { statisticFor } from './statistics/index.js';
import { TermSum } from './term-sum.js';

/** For rows that are never retracted. */
export function divisibleFor({ fn, type }: AggregateCall): Divisible {
  switch (fn) {
    case 'count':
      return new Count();
    case 'sum':
      if (type === 'term') return new TermSum();
      return type === 'double' ? new DoubleSum() : type === 'integer' ? new IntegerSum() : new DecimalSum();
    case 'min':
    case 'max':
      return new Extreme(comparatorFor(type), fn === 'max' ? 1 : -1);
    default:
      throw new Error(`${fn} has no partial form`);
  }
}

function overAllValues(call: AggregateCall, retracts: boolean): Accumulator {
  if (call.fn === 'groupConcat') {
    const { type } = call.args[0];
    const spell = (value: Value): string => lexical(type, value);
    const read = (values: SortedBag<Value>): string =>
      values
        .slice()
        .map(spell)
        .join(call.separator ?? ' ');
    return new Ordered(comparatorFor(type), read, '');
  }
  if (!DIVISIBLE.has(call.fn)) return statisticFor(call, retracts);
  if (retracts && call.fn === 'min') return new Ordered(comparatorFor(call.type), (values) => values.first);
  if (retracts && call.fn === 'max') return new Ordered(comparatorFor(call.type), (values) => values.last);
  return divisibleFor(call);
}

export function accumulatorFor(call: AggregateCall, retracts: boolean): Accumulator {
  const accumulator = overAllValues(call, retracts);
  return call.distinct ? new DistinctValues(accumulator, call.args.length) : accumulator;
}
