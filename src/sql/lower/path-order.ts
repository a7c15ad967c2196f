// ST_MakeLine with no ORDER BY. A database takes the points as they were inserted, which for a stream is by time.

import { TIME_COLUMN } from '../../plan/catalog.js';
import { namesIn } from '../../plan/expr.js';
import type { Application } from '../parse/tree.js';
import type { Context, Operand } from './context.js';
import type { OrderedOperand } from './signature.js';

/** The event time of the one stream that the points come from, if FROM has it. */
export function pathOrder({ scopes, continuous }: Context, node: Application, point: Operand): OrderedOperand[] {
  const read = new Set(namesIn(point.expr));
  const times = scopes[0].tables
    .filter(({ fields }) => fields.some(({ expr }) => expr.kind === 'column' && read.has(expr.name)))
    .flatMap(({ fields }) => fields.filter(({ name }) => name === TIME_COLUMN.name));
  if (times.length === 1 && !node.distinct) return [{ ...times[0], descending: false, nullsFirst: false }];
  const message = 'nothing gives the points of this ST_MakeLine an order, so they are sorted by their text';
  const hint = 'Write ST_MakeLine(point ORDER BY time).';
  continuous?.warnings.add(node, message, hint);
  return [];
}
