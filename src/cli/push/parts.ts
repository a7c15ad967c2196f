// Decides when to cut: a file into parts of a good size, and a pipe as its rows come.

import type { Cutter, Part } from './cutter.js';

export interface Pace {
  /** Whether the input may keep its reader waiting. */
  readonly mayPause: boolean;
  /** The largest body that the server takes. */
  readonly body: number;
  /** At this the input ends, without its unfinished row. */
  readonly signal?: AbortSignal;
}

/** Small enough that the server's other work is not held up, and that a part passes a proxy which takes 1 MiB. */
const PART_BYTES = 768 << 10;
/** The bytes for which an RDF event waits for its other half. */
const FARTHEST = 16 << 20;
const SMALLEST_SLICE = 64;
/** Milliseconds for which rows from a pipe wait for others, and for which an RDF event waits for its other half. */
const LINGER = 10;
const PATIENCE = 2000;

async function within<Value>(millis: number, promise: Promise<Value>): Promise<Value | undefined> {
  if (millis === Infinity) return promise;
  let timer: NodeJS.Timeout | undefined;
  const over = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), Math.max(0, millis))));
  return Promise.race([promise, over]).finally(() => clearTimeout(timer));
}

async function* sliced(blocks: AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer> {
  for await (const block of blocks) {
    for (let at = 0; at < block.length; at += size) yield block.subarray(at, at + size);
  }
}

/** At a fault, it gives the rows before that and then throws. */
export async function* partsOf(blocks: AsyncIterable<Buffer>, cutter: Cutter, pace: Pace): AsyncGenerator<Part> {
  const { mayPause, body, signal } = pace;
  // The rest is room for a header, and for the slice and the row that cross the mark.
  const partBytes = Math.min(PART_BYTES, body / 2);
  const iterator = sliced(blocks, Math.max(SMALLEST_SLICE, partBytes >> 3));
  let next: Promise<IteratorResult<Buffer>> | undefined;
  /** Since the last part. */
  let bytes = 0;
  let since = Infinity;
  let due = Infinity;
  let fault: { readonly error: unknown } | undefined;
  try {
    for (;;) {
      const block = await within(due - Date.now(), (next ??= iterator.next()));
      if (signal?.aborted || block?.done) break;
      if (block) {
        next = undefined;
        bytes += block.value.length;
        await cutter.push(block.value);
        if (mayPause) [since, due] = [Math.min(since, Date.now()), Math.min(due, Date.now() + LINGER)];
      }
      if (bytes < partBytes && Date.now() < due) continue;
      const must = bytes > FARTHEST || Date.now() >= since + PATIENCE;
      const part = cutter.take(must);
      if (part) [bytes, since] = [0, mayPause ? Date.now() : Infinity];
      due = must ? Infinity : since + PATIENCE;
      if (part) yield part;
    }
    if (!signal?.aborted) await cutter.end();
  } catch (error) {
    fault = { error };
  }
  const last = cutter.take(true);
  if (last) yield last;
  if (fault) throw fault.error;
}
