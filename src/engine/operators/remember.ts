// A projection that calls RAND, UUID or BNODE. It cannot be worked out again for a retraction, so what it gave for
// each row is kept until that row goes.

import type { Batch } from '../../values/batch.js';
import { batchOf, rowsOf } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import type { Holding } from '../../values/weight.js';
import type { Sink } from '../operator.js';
import { added, retracted } from '../operator.js';
import { keyTable } from '../state/key-table.js';

/** `project` gives one row for each that it is given, in order. */
export function remember(
  inputWidth: number,
  project: (rows: Batch) => Batch,
  sink: Sink,
): Holding & { readonly push: Sink } {
  const inputs = keyTable(inputWidth);
  const given = new Map<number, Value[][]>();

  function takeBack(id: number): Value[] {
    const rows = given.get(id) as Value[][];
    if (rows.length === 1) {
      given.delete(id);
      inputs.remove(id);
    }
    return rows.pop() as Value[];
  }

  const push: Sink = (change) => {
    const ids = inputs.intern(change.vectors, change.size);
    if (change.sign < 0) {
      const rows = Array.from(ids, takeBack);
      return sink(retracted(batchOf(rows, rows[0].length)));
    }
    const outputs = project(change);
    rowsOf(outputs).forEach((row, i) => given.get(ids[i])?.push(row) ?? given.set(ids[i], [row]));
    sink(added(outputs));
  };
  return { push, held: () => [inputs, given] };
}
