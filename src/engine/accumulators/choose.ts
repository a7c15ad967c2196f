// The accumulator for each aggregate of an unfolded plan, in which AVG and SAMPLE have become others.

import type { AggregateCall } from '../../plan/plan.js';
import { DIVISIBLE } from '../../plan/plan.js';
import { keep, spend } from '../../values/effort.js';
import { lexical } from '../../values/lexical.js';
import { comparatorFor } from '../../values/order.js';
import type { Value } from '../../values/value.js';
import type { SortedBag } from '../state/sorted-bag.js';
import type { Accumulator, Divisible } from './accumulator.js';
import { Collect } from './collect.js';
import { Count } from './count.js';
import { DistinctValues } from './distinct-values.js';
import { DoubleSum } from './double-sum.js';
import { DecimalSum, IntegerSum } from './exact-sum.js';
import { Extreme, Ordered, SlidingExtreme } from './ordered.js';
import { DISTINCT_COUNT } from './sketches/distinct-count.js';
import { frequentValues } from './sketches/frequent-values.js';
import { histogram } from './sketches/histogram.js';
import { PerGroup } from './sketches/per-group.js';
import { statisticFor } from './statistics/index.js';
import { percentileReader } from './statistics/percentile.js';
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

/** How the rows of an aggregate's input are retracted. */
export type Leaving = 'never' | 'in order' | 'anyhow';

function overAllValues(call: AggregateCall, leaving: Leaving): Accumulator {
  if (call.fn === 'groupConcat') {
    const [{ type }, separator] = [call.args[0], call.separator ?? ' '];
    const spell = (value: Value): string => lexical(type, value);
    const read = (values: SortedBag<Value>): string => {
      const texts = values.slice().map(spell);
      keep(texts.reduce((sum, { length }) => sum + length + separator.length, 0));
      spend(texts.length);
      return texts.join(separator);
    };
    return new Ordered(comparatorFor(type), read, '');
  }
  if (call.fn === 'collect')
    return new Collect(
      call.args.slice(1).map(({ type }) => type),
      call.order ?? [],
    );
  if (!DIVISIBLE.has(call.fn)) return statisticFor(call, leaving !== 'never');
  if (leaving === 'never' || call.fn === 'count' || call.fn === 'sum') return divisibleFor(call);
  const compare = comparatorFor(call.type);
  if (leaving === 'in order') return new SlidingExtreme(compare, call.fn === 'max' ? 1 : -1);
  return new Ordered(compare, (values) => (call.fn === 'max' ? values.last : values.first));
}

export function accumulatorFor(call: AggregateCall, leaving: Leaving): Accumulator {
  const { fn, args, top, sketch = false } = call;
  if (fn === 'topk') return new PerGroup(frequentValues(args[0].type, top as number, sketch));
  if (sketch) return fn === 'count' ? new PerGroup(DISTINCT_COUNT) : new PerGroup(histogram(percentileReader(call)));
  const accumulator = overAllValues(call, leaving);
  return call.distinct ? new DistinctValues(accumulator, call.args.length) : accumulator;
}
