// How much of Node's heap is left. When that runs out the process ends, and no handler is asked.

import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { OntideError } from './errors.js';
import { formatLimit, MIB } from './limits.js';

/** V8 counts its young generation in, where nothing can stay. */
const YOUNG_BYTES = 48 * MIB;
export const HEAP_BYTES = Math.max(16 * MIB, getHeapStatistics().heap_size_limit - YOUNG_BYTES);
/** Beyond this, collections free little. */
export const FULL_HEAP = 0.8 * HEAP_BYTES;
/** Less, or a heap that is just short of full would be collected again and again. */
const STILL_FULL = 0.7 * HEAP_BYTES;

/** What has outlived a collection. */
export function heapInUse(): number {
  const spaces = getHeapSpaceStatistics().filter(({ space_name: name }) => name !== 'new_space');
  return spaces.reduce((sum, { space_used_size: size }) => sum + size, 0);
}

let collect: (() => void) | undefined;

/** Nothing is refused for the sake of garbage, so a heap that seems full is collected first. */
export function isHeapFull(): boolean {
  if (heapInUse() < FULL_HEAP) return false;
  if (!collect) setFlagsFromString('--expose-gc');
  (collect ??= runInNewContext('gc') as () => void)();
  return heapInUse() > STILL_FULL;
}

export function heapName(): string {
  return `a heap of ${formatLimit('state', Math.round(HEAP_BYTES / MIB) * MIB)}`;
}

/** Input that is within its limit may take many times its size once it is read. `bytes` is an estimate of that. */
export function checkHeap(what: string, bytes: number): void {
  if (bytes < HEAP_BYTES / 8 || (bytes < HEAP_BYTES / 2 && !isHeapFull())) return;
  const hint = "Split it into smaller parts, or raise Node's --max-old-space-size.";
  throw new OntideError('limit', `${what} would take more memory than ${heapName()} has room for`, undefined, hint);
}
