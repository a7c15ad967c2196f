// Puts a stream's past rows in time order. Nearly all are in order already, so it reads them twice and keeps only the
// others, such as the late ones.

import type { TimedBatch } from '../../values/batch.js';
import { firstRowFrom, gatherTimed, sliceTimed } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { mergeInTimeOrder } from '../../values/time-order.js';

const MOST_STRAYS = 2_000_000;

/** Parts each batch into the rows that no later time has come before, and the strays. */
function sifter(): (rows: TimedBatch) => [inOrder: TimedBatch, strays: TimedBatch] {
  let latest = -Infinity;
  return (rows) => {
    const [inOrder, strays]: number[][] = [[], []];
    for (let row = 0; row < rows.size; row++) {
      (rows.times[row] < latest ? strays : inOrder).push(row);
      latest = Math.max(latest, rows.times[row]);
    }
    return [strays.length === 0 ? rows : gatherTimed(rows, inOrder), gatherTimed(rows, strays)];
  };
}

/** `read` gives the rows up to a time. Some batches that come of it are empty. */
export async function* withStraysInPlace(
  read: (upTo: number) => AsyncIterable<TimedBatch>,
  stream: string,
): AsyncGenerator<TimedBatch, void> {
  const found: TimedBatch[] = [];
  let [sift, count, latest] = [sifter(), 0, -Infinity];
  for await (const rows of read(Infinity)) {
    const [inOrder, strays] = sift(rows);
    if (inOrder.size > 0) latest = inOrder.times[inOrder.size - 1];
    if (strays.size > 0) found.push(strays);
    if ((count += strays.size) > MOST_STRAYS) {
      const message = `lasting facts over history need ${stream} in time order, and over ${MOST_STRAYS} rows are not`;
      throw new OntideError('limit', message, undefined, 'Register the query with a window, and read its results.');
    }
    yield sliceTimed(rows, 0, 0);
  }
  if (latest === -Infinity) return;
  const strays = found.length > 0 ? mergeInTimeOrder(found) : undefined;
  let given = 0;
  sift = sifter();
  // Rows that have come meanwhile must not make strays of others.
  for await (const batch of read(latest)) {
    const [rows] = sift(batch);
    if (rows.size === 0) continue;
    const due = strays ? firstRowFrom(strays, rows.times[rows.size - 1], given) : 0;
    yield strays && due > given ? mergeInTimeOrder([rows, sliceTimed(strays, given, due)]) : rows;
    given = due;
  }
}
