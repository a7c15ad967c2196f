// The columns and the key of a scanned stream or table, as a mapping names them.

import type { ColumnRef } from '../../plan/expr.js';
import { column } from '../../plan/expr.js';
import type { Scan } from '../../plan/plan.js';
import { OntideError } from '../../values/errors.js';
import { lookUp, nameHint, unquote } from './sql-name.js';
import type { Reference } from './triples-map.js';

export function findColumn({ source, columns }: Scan, reference: Reference): ColumnRef {
  const found = lookUp(columns, ({ from }) => from, reference);
  if (found) return column(found);
  const name = unquote(reference.name) ?? reference.name;
  const names = columns.map(({ from }) => from);
  const mayBePushed = source.kind === 'stream' && !source.derived;
  const declare = mayBePushed ? ' A pushed stream has only the columns declared under `columns`.' : '';
  const message = `the ${source.kind} ${source.name} has no column "${name}"`;
  throw new OntideError('unknown', message, reference.location, nameHint('It has', name, names) + declare);
}

export function keyOf({ source: { key }, columns }: Scan): ColumnRef[] | undefined {
  return key && columns.filter(({ from }) => key.includes(from)).map(column);
}
