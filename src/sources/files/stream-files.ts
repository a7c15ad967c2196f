// Reads the files of a stream: once for a replay, or on and on as they grow.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Chunk, Clock } from '../chunk.js';
import { createStreamDecoder } from '../decode.js';
import { afresh } from '../definition.js';
import type { StreamDefinition } from '../definition.js';
import { readBlocks, readInput } from './bytes.js';
import { GrowingFile, warningOf } from './growing-file.js';
import type { FileEvent } from './growing-file.js';
import { findTimeOrder, isStored } from './time-order.js';

export interface ReadOptions {
  readonly clock: Clock;
  /** Ends the iteration, without an error. */
  readonly signal?: AbortSignal;
}

export type FollowEvent =
  | FileEvent
  /** Comes once, when all that was there at the start has been given. Later chunks are live, with no watermark. */
  | { readonly kind: 'caught-up' };

const POLL_MS = 100;

function saysSomething(chunk: Chunk): boolean {
  return chunk.rows.size > 0 || chunk.rejected.length > 0;
}

/** A fault is thrown once the rows before it have been given. */
function* untilFault(chunk: Chunk): Generator<Chunk> {
  if (saysSomething(chunk)) yield chunk;
  if (chunk.fault) throw chunk.fault;
}

async function* readFiles(stream: StreamDefinition, { clock, signal }: ReadOptions): AsyncGenerator<Chunk> {
  const order = await findTimeOrder(stream, signal);
  for (const [index, file] of stream.files.entries()) {
    const decoder = createStreamDecoder(stream, file, false, clock);
    const blocks =
      order && isStored(file) ? readBlocks(file.bytes.path, file.name, 0, order.sizes[index]) : readInput(file, signal);
    let block = 0;
    const marked = (chunk: Chunk): Iterable<Chunk> => untilFault(order?.mark(chunk, index, block++) ?? chunk);
    for await (const bytes of blocks) {
      if (signal?.aborted) return;
      yield* marked(await decoder.push(bytes));
    }
    if (signal?.aborted) return;
    yield* marked(await decoder.end());
  }
}

/** Chunks in file order. They carry watermarks unless the stream sets `lateness`, has no time column or is a pipe. */
export function replayStream(stream: StreamDefinition, options: ReadOptions): AsyncGenerator<Chunk> {
  return readFiles(afresh(stream), options);
}

/** As `replayStream`, then follows the files until the signal. A pipe is live from the start, and ends when it closes. */
export async function* followStream(stream: StreamDefinition, options: ReadOptions): AsyncGenerator<FollowEvent> {
  const { clock, signal } = options;
  if (stream.files.length === 0 || !stream.files.every(isStored)) {
    yield { kind: 'caught-up' };
    for await (const chunk of readFiles(stream, options)) yield { kind: 'chunk', chunk };
    return;
  }
  const files = stream.files.map((file) => new GrowingFile(stream, file, clock));
  const order = await findTimeOrder(stream, signal, await Promise.all(files.map((file) => file.isSettled())));
  for (const [index, file] of files.entries()) {
    let block = 0;
    for await (const decoded of file.catchUp(order?.sizes[index])) {
      if (signal?.aborted) return;
      const chunk = order?.mark(decoded, index, block++) ?? decoded;
      if (saysSomething(chunk)) yield { kind: 'chunk', chunk };
      if (chunk.fault) yield warningOf(chunk.fault);
    }
  }
  yield { kind: 'caught-up' };
  while (!signal?.aborted) {
    for (const file of files) {
      for await (const event of file.poll()) {
        if (signal?.aborted) return;
        if (event.kind === 'warning' || saysSomething(event.chunk)) yield event;
      }
    }
    // The sleep fails only when the signal ends it.
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
  }
}
