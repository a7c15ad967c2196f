// Queries that are each within their limit may together fill the heap. The one that holds most of it is stopped.

import { pastHeap } from '../../../engine/meter.js';
import { HEAP_BYTES, isHeapFull } from '../../../values/heap.js';
import type { Evaluation } from '../evaluation/evaluation.js';

/** With less than this between them, the queries are not what fills it. */
const SHARE = HEAP_BYTES / 8;

export function shareHeap(running: Iterable<Evaluation>): void {
  let total = 0;
  let largest: Evaluation | undefined;
  for (const evaluation of running) {
    total += evaluation.heapBytes;
    if (evaluation.heapBytes > (largest?.heapBytes ?? 0)) largest = evaluation;
  }
  // Their estimates count shared rows many times, and wide characters as narrow ones, so the heap itself decides.
  if (!largest || total < SHARE || !isHeapFull()) return;
  largest.fail(pastHeap(`beside the other queries, query ${largest.name}`, largest.query.program.limits));
}
