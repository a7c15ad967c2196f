// How one answer differs from another, as bags of rows. The two may come from different plans of a query.

import type { Batch, Vector } from '../../values/batch.js';
import { gather, newValues } from '../../values/batch.js';
import { toTerm } from '../../values/lexical.js';
import type { Column, ValueType } from '../../values/value.js';
import type { Answer } from '../answer.js';
import { keyTable } from '../state/key-table.js';

/** Fewer rows are converted faster than a getter is made. */
const DEFERRED_FROM = 128;

function termsOf(vector: Vector, size: number, type: ValueType): Vector {
  const terms = newValues(size);
  for (let row = 0; row < size; row++) if (vector[row] !== null) terms[row] = toTerm(type, vector[row]);
  return terms;
}

/** A long vector is converted when it is first read, since the readers of an output may want only some columns. */
export function asTerms(
  { size, vectors }: Batch,
  columns: readonly Column[],
  isWanted?: (place: number) => boolean,
): Batch {
  const terms = [...vectors];
  columns.forEach(({ type }, i) => {
    if (type === 'term' || isWanted?.(i) === false) return;
    let built: Vector | undefined;
    const get = (): Vector => (built ??= termsOf(vectors[i], size, type));
    if (size < DEFERRED_FROM) terms[i] = get();
    else Object.defineProperty(terms, i, { get });
  });
  return { size, vectors: terms };
}

/** The rows of `of`, in their order, less one copy for each in `others`. */
function without(of: Answer, ids: Int32Array, others: Int32Array, limit: number): Answer {
  const counts = new Int32Array(limit);
  for (const id of others) counts[id]++;
  const kept: number[] = [];
  ids.forEach((id, row) => counts[id]-- > 0 || kept.push(row));
  return { columns: of.columns, rows: gather(of.rows, kept) };
}

/** `added` has the columns of `after`, and `removed` those of `before`. */
export function difference(before: Answer, after: Answer): { added: Answer; removed: Answer } {
  const areAlike = before.columns.every(({ type }, i) => type === after.columns[i].type);
  const table = keyTable(after.columns.length);
  const [old, next] = [before, after].map(({ rows, columns }) =>
    table.intern((areAlike ? rows : asTerms(rows, columns)).vectors, rows.size).slice(0, rows.size),
  );
  return { added: without(after, next, old, table.limit), removed: without(before, old, next, table.limit) };
}
