// The operations that `call` terms name.

import type { MonitorType } from '../../plan/monitor/types.js';
import { groupBy } from '../../values/collections.js';
import { COLLECTIONS } from './collections.js';
import { FLOATS } from './floats.js';
import { INTEGERS } from './integers.js';
import { LOGIC } from './logic.js';
import type { Operation } from './operation.js';
import { STRINGS } from './strings.js';

export type { Operation } from './operation.js';

const BY_NAME = groupBy([...LOGIC, ...INTEGERS, ...FLOATS, ...STRINGS, ...COLLECTIONS], ([name]) => name);

/** Undefined if there is none of that name for these types. Only their kinds are checked: the rest is a front end's job. */
export function operationFor(
  name: string,
  argumentTypes: readonly MonitorType[],
  resultType: MonitorType,
): Operation | undefined {
  for (const [, resolve] of BY_NAME.get(name) ?? []) {
    const operation = resolve(argumentTypes, resultType);
    if (operation) return operation;
  }
  return undefined;
}
