// Takes a source's rows through the intake once, to learn what a job's SQL must allow for.

import type { SourceSummary } from '../../flink/tables/source.js';
import { keyTable } from '../../engine/state/key-table.js';
import type { Chunk } from '../../sources/chunk.js';
import type { RowShape, StreamDefinition } from '../../sources/definition.js';
import { Intake } from '../intake/intake.js';

/** Of one file of a stream. */
export interface Order {
  /** The greatest time in the files before it. */
  readonly seen: number;
  /** How far a row that is on time is behind an earlier one of the file, at most. */
  disorder: number;
  greatest: number;
}

const NO_CHECKS = { countUnmapped: () => 0, findInvalid: () => [] };

function measure(order: Order, times: Float64Array, late: readonly number[]): void {
  let { greatest, disorder } = order;
  for (let row = 0, next = 0; row < times.length; row++) {
    if (times[row] > greatest) greatest = times[row];
    if (next < late.length && late[next] === row) next++;
    else if (greatest - times[row] > disorder) disorder = greatest - times[row];
  }
  Object.assign(order, { greatest, disorder });
}

export async function surveyStream(
  stream: StreamDefinition,
  chunks: AsyncIterable<Chunk>,
  onChunk: (chunk: Chunk) => void,
): Promise<{ summary: SourceSummary; orders: ReadonlyMap<string | undefined, Order> }> {
  const intake = new Intake(stream, () => 0, NO_CHECKS);
  const orders = new Map<string | undefined, Order>();
  for await (const chunk of chunks) {
    onChunk(chunk);
    const order = orders.get(chunk.file) ?? { seen: intake.latest, disorder: 0, greatest: -Infinity };
    orders.set(chunk.file, order);
    measure(order, chunk.rows.times, intake.admit(chunk, 'recorded').late);
    intake.release();
  }
  const { accepted, late, duplicates, rejected } = intake.counts;
  return { summary: { first: intake.earliest, last: intake.latest, accepted, late, duplicates, rejected }, orders };
}

/** With a key, it holds the keys, but no rows. */
export async function surveyTable(
  { source: { columns, key = [] } }: RowShape,
  chunks: AsyncIterable<Chunk>,
  onChunk: (chunk: Chunk) => void,
): Promise<SourceSummary> {
  const places = key.map((part) => columns.findIndex(({ name }) => name === part));
  const keys = key.length > 0 ? keyTable(key.length) : undefined;
  let [read, accepted, rejected] = [0, 0, 0];
  for await (const chunk of chunks) {
    onChunk(chunk);
    const { size, vectors } = chunk.rows;
    const keyVectors = places.map((place) => vectors[place]);
    const ids = keys?.intern(keyVectors, size);
    // Ids count the distinct keys.
    for (let row = 0; row < size; row++) if (!ids || ids[row] === accepted) accepted++;
    read += size;
    rejected += chunk.rejected.length;
  }
  const [first, last] = accepted > 0 ? [0, 0] : [Infinity, -Infinity];
  return { first, last, accepted, late: 0, duplicates: read - accepted, rejected };
}
