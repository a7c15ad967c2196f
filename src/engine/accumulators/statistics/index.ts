// The accumulator for each statistic. Numbers arrive as doubles, and so do the times of a slope or
// an integral, in microseconds.

import type { AggregateCall } from '../../../plan/plan.js';
import { comparatorFor } from '../../../values/order.js';
import { MICROS_PER_SECOND } from '../../../values/time.js';
import type { Accumulator } from '../accumulator.js';
import { Ordered } from '../ordered.js';
import { EndOfRows, EndSoFar } from './by-time.js';
import { Integral } from './integral.js';
import { CORRELATION, covariance, Moments, slope, spread } from './moments.js';
import { percentileReader } from './percentile.js';

export function statisticFor(call: AggregateCall, retracts: boolean): Accumulator {
  const { fn, type, args } = call;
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
      return new Moments(slope(MICROS_PER_SECOND));
    case 'regression':
      return new Moments(slope(1));
    case 'covariance':
      return new Moments(covariance('sample'));
    case 'covariancePop':
      return new Moments(covariance('population'));
    case 'integral':
      return new Integral();
    case 'percentile':
    case 'percentileDisc':
      return new Ordered(comparatorFor(args[0].type), percentileReader(call));
    case 'first':
    case 'last': {
      const order = { times: comparatorFor(args[1].type), values: comparatorFor(type), end: fn };
      return retracts ? new EndOfRows(order) : new EndSoFar(order);
    }
    default:
      throw new Error(`${fn} is no statistic`);
  }
}
