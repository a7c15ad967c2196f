// Some state of a match lies before t exactly if its first does. So a time that one inequality alone reads can give
// way to its minimum or maximum, and a key then has one row however long the window is.

import { columnsOf, namesOf } from '../../plan/columns.js';
import { column, columnsIn } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import type { Block } from './block.js';
import { inequalityOf, isColumn, isStateTime } from './block.js';

function reduced(input: Plan, { inputs, conditions, used }: Block): Plan {
  const columns = columnsOf(input).map(column);
  const outside = new Set([...used, ...inputs.flatMap((other) => (other === input ? [] : [...namesOf(other)]))]);
  const isOwn = (name: string): boolean => namesOf(input).has(name) && !outside.has(name);
  for (const time of columns.filter(({ name }) => isOwn(name) && isStateTime(input, name))) {
    const tests = conditions.filter((condition) => columnsIn(condition).some(({ name }) => name === time.name));
    const order = tests.length === 1 && inequalityOf(tests[0]);
    if (!order) continue;
    const [fn, own, other] = isColumn(order.lesser, time)
      ? (['min', order.lesser, order.greater] as const)
      : (['max', order.greater, order.lesser] as const);
    if (!isColumn(own, time) || other.kind !== 'column' || namesOf(input).has(other.name)) continue;
    // Grouped by a reading too, it would have about as many rows as before.
    if (columnsIn(...conditions).some(({ name }) => name !== time.name && isOwn(name))) continue;
    const keys = columns.filter(({ name }) => outside.has(name));
    const calls = [{ name: time.name, type: time.type, fn, args: [time], distinct: false }];
    return { kind: 'aggregate', input, keys, calls, total: false };
  }
  return input;
}

export function withExtremeStates(block: Block): Plan[] {
  return block.inputs.map((input) => reduced(input, block));
}
