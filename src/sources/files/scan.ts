// Looks through an input before it is decoded: a file for as far as is wanted, and a pipe for what it has at first.

import type { InputFile, Pipe } from '../definition.js';
import type { Encoding } from '../dialect.js';
import { LineGauge } from '../line-gauge.js';
import { Transcoder } from '../transcoder.js';
import { BLOCK_SIZE, readBlocks } from './bytes.js';

/** It is given UTF-8. */
export interface Scan {
  push(bytes: Buffer): void;
  end(): void;
  /** Whether it has learnt all that it needs from this many bytes. */
  satisfied(bytesRead: number): boolean;
  hasRow(): boolean;
  /** Whether more of a pipe is worth waiting for. */
  isInDoubt?(): boolean;
}

/** The first chunk of a pipe is what comes within this time of its first row. */
const FIRST_CHUNK_MS = 100;
/** In doubt, a pipe is read on for so long, and so far. */
const DOUBT_MS = 2000;
const DOUBT_BYTES = 64 * 2 ** 20;

async function scanPipe(
  scan: Scan,
  pipe: Pipe,
  transcoder: Transcoder,
  gauge: LineGauge,
  patience?: number,
): Promise<void> {
  const enough = new AbortController();
  const stop = (): void => enough.abort();
  let timer = patience === undefined ? undefined : setTimeout(stop, patience);
  let isGathering = false;
  let bytesRead = 0;
  try {
    for await (const bytes of pipe.peek(enough.signal)) {
      scan.push(gauge.pass(transcoder.push(bytes)));
      bytesRead += bytes.length;
      if (scan.satisfied(bytesRead)) return;
      if (scan.hasRow() && bytesRead >= (scan.isInDoubt?.() ? DOUBT_BYTES : BLOCK_SIZE)) return;
      if (isGathering || !scan.hasRow()) continue;
      isGathering = true;
      clearTimeout(timer);
      timer = setTimeout(() => (scan.isInDoubt?.() ? (timer = setTimeout(stop, DOUBT_MS)) : stop()), FIRST_CHUNK_MS);
    }
    if (enough.signal.aborted) return;
    scan.push(transcoder.end());
    scan.end();
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for the first row of a pipe for at most `patience` milliseconds, if that is given. */
export async function scanInput(input: InputFile, scan: Scan, encoding?: Encoding, patience?: number): Promise<void> {
  const { name, bytes } = input;
  const [transcoder, gauge] = [new Transcoder(encoding), new LineGauge(input)];
  if (bytes.kind === 'pipe') return scanPipe(scan, bytes, transcoder, gauge, patience);
  let bytesRead = 0;
  for await (const block of readBlocks(bytes.path, name)) {
    scan.push(gauge.pass(transcoder.push(block)));
    if (scan.satisfied((bytesRead += block.length))) return;
  }
  scan.push(transcoder.end());
  scan.end();
}
