// Queries that are each within their limit may together fill the heap. The one that holds most of it is stopped.

import { pastHeap } from '../../../engine/meter.js';
import { HEAP_BYTES, heapInUse } from '../../../values/heap.js';
import type { Evaluation } from '../evaluation/evaluation.js';

const SHARE = HEAP_BYTES / 2;

export function shareHeap(running: Iterable<Evaluation>): void {
  let total = 0;
  let largest: Evaluation | undefined;
  for (const evaluation of running) {
    total += evaluation.heapBytes;
    if (evaluation.heapBytes > (largest?.heapBytes ?? 0)) largest = evaluation;
  }
  // Rows that several of them hold are counted for each.
  if (!largest || total < SHARE || heapInUse() < SHARE) return;
  largest.fail(pastHeap(`beside the other queries, query ${largest.name}`, largest.query.program.limits));
}
