// How much of Node's heap is left. When that runs out the process ends, and no handler is asked.

import { getHeapSpaceStatistics, getHeapStatistics } from 'node:v8';
import { OntideError } from './errors.js';
import { formatLimit, MIB } from './limits.js';

/** V8 counts its young generation in, where nothing can stay. */
const YOUNG_BYTES = 48 * MIB;
export const HEAP_BYTES = Math.max(16 * MIB, getHeapStatistics().heap_size_limit - YOUNG_BYTES);
/** Beyond this, collections free little. */
export const FULL_HEAP = 0.8 * HEAP_BYTES;

/** What has outlived a collection. */
export function heapInUse(): number {
  const spaces = getHeapSpaceStatistics().filter(({ space_name: name }) => name !== 'new_space');
  return spaces.reduce((sum, { space_used_size: size }) => sum + size, 0);
}

export function heapName(): string {
  return `a heap of ${formatLimit('state', Math.round(HEAP_BYTES / MIB) * MIB)}`;
}

/** Input that is within its limit may take many times its size once it is read. `bytes` is an estimate of that. */
export function checkHeap(what: string, bytes: number): void {
  if (bytes < HEAP_BYTES / 8 || (bytes < HEAP_BYTES / 2 && heapInUse() < FULL_HEAP)) return;
  const hint = "Split it into smaller parts, or raise Node's --max-old-space-size.";
  throw new OntideError('limit', `${what} would take more memory than ${heapName()} has room for`, undefined, hint);
}
