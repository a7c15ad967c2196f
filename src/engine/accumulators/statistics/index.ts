// The accumulator for each of Ontide's own aggregates. Numbers arrive as doubles, and so do the times of a slope or
// an integral, in microseconds.

import type { AggregateCall } from '../../../plan/plan.js';
import { comparatorFor } from '../../../values/order.js';
import type { Accumulator } from '../accumulator.js';
import { Ordered } from '../ordered.js';
import { EndOfRows, EndSoFar } from './by-time.js';
import { Integral } from './integral.js';
import { CORRELATION, Moments, SLOPE, spread } from './moments.js';
import { percentile } from './percentile.js';

export function statisticFor({ fn, type, args, fraction }: AggregateCall, retracts: boolean): Accumulator {
  switch (fn) {
    case 'stddev':
      return new Moments(spread('sample', 'deviation'));
    case 'stddevPop':
      return new Moments(spread('population', 'deviation'));
    case 'variance':
      return new Moments(spread('sample', 'variance'));
    case 'variancePop':
      return new Moments(spread('population', 'variance'));
    case 'correlation':
      return new Moments(CORRELATION);
    case 'slope':
      return new Moments(SLOPE);
    case 'integral':
      return new Integral();
    case 'percentile':
      return new Ordered(comparatorFor('double'), (values) => percentile(values, fraction as number));
    case 'first':
    case 'last': {
      const order = { times: comparatorFor(args[1].type), values: comparatorFor(type), end: fn };
      return retracts ? new EndOfRows(order) : new EndSoFar(order);
    }
    default:
      throw new Error(`${fn} is no statistic`);
  }
}
