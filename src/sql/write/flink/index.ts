// Flink as a dialect of the SQL writer. What it would not do as we do is `Unsupported`, or else fails the job.

import type { OwnDialect } from '../dialect.js';
import { nodeOf } from './expressions.js';
import { settled } from './held.js';
import { constantOf } from './literals.js';
import { factsOfAll } from './terms.js';

export { aggregateOf } from './aggregates.js';
export { sqlTypeOf, Unsupported } from './held.js';
export { constantOf, factsOf } from './literals.js';
export { keyOf, sortKeysOf } from './order.js';

export const FLINK: OwnDialect = {
  constant: constantOf,
  node: nodeOf,
  settled,
  mixed: (values) => values.map(({ text, type }) => ({ text, type, ...factsOfAll(values) })),
};
