// Lets files be replayed in time order in bounded memory. A first pass notes the least time in each chunk. The second
// cuts the files into the same chunks, and so knows at each of them the least time that is still to come.

import type { Chunk, StreamDecoder } from '../chunk.js';
import type { InputFile, RegularFile, StreamDefinition } from '../definition.js';
import { BLOCK_SIZE, readBlocks } from './bytes.js';

export type StoredFile = InputFile & { readonly bytes: RegularFile };

export function isStored(file: InputFile): file is StoredFile {
  return file.bytes.kind === 'file';
}

function least(times: Float64Array): number {
  let time = Infinity;
  for (let row = 0; row < times.length; row++) if (times[row] < time) time = times[row];
  return time;
}

function greatest(times: Float64Array): number {
  let time = -Infinity;
  for (let row = 0; row < times.length; row++) if (times[row] > time) time = times[row];
  return time;
}

export class TimeOrder {
  /** How many bytes of each file the first pass saw. The second must stop there too. */
  readonly sizes: readonly number[];
  /** For each file, and each of its blocks and then its end: the least time of all that follows. */
  readonly #toCome: readonly (readonly number[])[];
  #latest = -Infinity;

  /** `leastTimes` has an entry for each block of a file, and one for its end. */
  constructor(sizes: readonly number[], leastTimes: readonly (readonly number[])[]) {
    let following = Infinity;
    const step = (time: number): number => {
      const after = following;
      following = Math.min(following, time);
      return after;
    };
    this.sizes = sizes;
    this.#toCome = leastTimes
      .toReversed()
      .map((times) => times.toReversed().map(step).reverse())
      .reverse();
  }

  /** To be called for the chunks in order. */
  mark(chunk: Chunk, file: number, block: number): Chunk {
    // The first pass also saw rows that are rejected for another column. They must not move time on.
    this.#latest = Math.max(this.#latest, greatest(chunk.rows.times));
    const toCome = this.#toCome[file];
    const watermark = Math.min(this.#latest, toCome[Math.min(block, toCome.length - 1)]);
    return watermark === -Infinity ? chunk : { ...chunk, watermark };
  }
}

/** What the first pass reads of one file. */
export interface Stretch {
  readonly path: string;
  readonly name: string;
  readonly from: number;
  /** One for times, which stands at `from`. */
  readonly decoder: StreamDecoder;
  /** Whether the end of the file also ends a row. */
  readonly ends: boolean;
}

export function isReadInTimeOrder({ files, lateness, source }: StreamDefinition): boolean {
  return lateness === undefined && source.time !== undefined && files.every(isStored);
}

/** Undefined after the signal. */
export async function findTimeOrder(
  stretches: Iterable<Stretch> | AsyncIterable<Stretch>,
  signal: AbortSignal | undefined,
): Promise<TimeOrder | undefined> {
  const sizes: number[] = [];
  const leastTimes: number[][] = [];
  for await (const { path, name, from, decoder, ends } of stretches) {
    const times: number[] = [];
    let size = from;
    let broken = false;
    for await (const block of readBlocks(path, name, from)) {
      if (signal?.aborted) return undefined;
      size += block.length;
      const chunk = await decoder.push(block);
      times.push(least(chunk.rows.times));
      broken = chunk.fault !== undefined;
      // What a writer adds after a short block would be cut differently the second time.
      if (broken || block.length < BLOCK_SIZE) break;
    }
    times.push(ends && !broken ? least((await decoder.end()).rows.times) : Infinity);
    sizes.push(size);
    leastTimes.push(times);
  }
  return new TimeOrder(sizes, leastTimes);
}
