// Reads the files of a stream: once for a replay, or on and on as they grow.

import { statSync } from 'node:fs';
import { pause } from '../../waiting/pause.js';
import type { Chunk, Clock } from '../chunk.js';
import type { FollowOptions, SourceEvent } from '../connector.js';
import { createStreamDecoder, createTimeDecoder } from '../decode.js';
import { afresh, isParquet } from '../definition.js';
import type { StreamDefinition } from '../definition.js';
import { readBlocks, readInput } from './bytes.js';
import { FollowedFiles } from './followed-files.js';
import type { FileEvent } from './growing-file.js';
import { findTimeOrder, isReadInTimeOrder, isStored } from './time-order.js';
import type { Stretch } from './time-order.js';

export interface ReadOptions {
  readonly clock: Clock;
  /** Ends the iteration, without an error. */
  readonly signal?: AbortSignal;
  /** Told how many more bytes of the files are being decoded. */
  readonly onBytes?: (count: number) => void;
}

const POLL_MS = 100;

function saysSomething(chunk: Chunk): boolean {
  return chunk.rows.size > 0 || chunk.rejected.length > 0;
}

/** A fault is thrown once the rows before it have been given. */
function* untilFault(chunk: Chunk): Generator<Chunk> {
  if (saysSomething(chunk)) yield chunk;
  if (chunk.fault) throw chunk.fault;
}

function* wholeFiles(stream: StreamDefinition): Generator<Stretch> {
  for (const file of stream.files.filter(isStored)) {
    const decoder = createTimeDecoder(stream, file, false);
    yield { path: file.bytes.path, name: file.name, from: 0, decoder, ends: true };
  }
}

async function* readFiles(stream: StreamDefinition, { clock, signal, onBytes }: ReadOptions): AsyncGenerator<Chunk> {
  if (isParquet(stream.files)) {
    yield* (await import('../parquet/stream.js')).readParquet(stream, { clock, signal });
    return;
  }
  const order = isReadInTimeOrder(stream) ? await findTimeOrder(wholeFiles(stream), signal) : undefined;
  for (const [index, file] of stream.files.entries()) {
    const decoder = createStreamDecoder(stream, file, false, clock);
    const blocks =
      order && isStored(file) ? readBlocks(file.bytes.path, file.name, 0, order.sizes[index]) : readInput(file, signal);
    let block = 0;
    const marked = (chunk: Chunk): Iterable<Chunk> => untilFault(order?.mark(chunk, index, block++) ?? chunk);
    for await (const bytes of blocks) {
      if (signal?.aborted) return;
      onBytes?.(bytes.length);
      yield* marked(await decoder.push(bytes));
    }
    if (signal?.aborted) return;
    yield* marked(await decoder.end());
  }
}

/** What `onBytes` will add up to. NaN if that cannot be told. */
export function bytesToReplay({ files, replay }: StreamDefinition): number {
  if (replay !== undefined || isParquet(files) || !files.every(isStored)) return NaN;
  return files.reduce((sum, { bytes }) => sum + (statSync(bytes.path, { throwIfNoEntry: false })?.size ?? NaN), 0);
}

/** Chunks in file order. They carry watermarks unless the stream sets `lateness`, has no time column or is a pipe. */
export function replayStream(stream: StreamDefinition, options: ReadOptions): AsyncIterable<Chunk> {
  return stream.replay?.(stream, options) ?? readFiles(afresh(stream), options);
}

/** As `replayStream`, then follows the files until the signal. A pipe is live from the start, and ends when it closes. */
export async function* followStream(
  stream: StreamDefinition,
  options: ReadOptions & Pick<FollowOptions, 'offset'>,
): AsyncGenerator<SourceEvent> {
  const { clock, signal, offset } = options;
  if (isParquet(stream.files)) {
    yield* (await import('../parquet/stream.js')).followParquet(stream, options);
    return;
  }
  if (stream.files.length === 0 || !stream.files.every(isStored)) {
    yield { kind: 'caught-up' };
    for await (const chunk of readFiles(stream, options)) yield { kind: 'chunk', chunk };
    return;
  }
  const files = new FollowedFiles(stream, stream.files, clock, offset);
  function* passOn(event: FileEvent): Generator<SourceEvent> {
    if (event.kind === 'warning') yield event;
    else if (saysSomething(event.chunk)) yield { ...event, offset: files.offset };
  }
  for await (const event of files.catchUp(signal)) {
    if (signal?.aborted) return;
    yield* passOn(event);
  }
  if (!signal?.aborted) yield { kind: 'caught-up' };
  let reason: string | undefined;
  while (!signal?.aborted) {
    for await (const event of files.poll()) {
      if (signal?.aborted) return;
      yield* passOn(event);
    }
    if (files.halt !== reason) yield { kind: 'halted', reason: (reason = files.halt) };
    await pause(POLL_MS, signal);
  }
}
