// A stream from Parquet files. They do not grow, so a server reads each of them once.

import { stat } from 'node:fs/promises';
import type { Chunk } from '../chunk.js';
import type { FollowOptions, SourceEvent } from '../connector.js';
import type { InputFile, StreamDefinition } from '../definition.js';
import { ParquetFiles } from './files.js';
import { ParquetRelation } from './relation.js';

type Options = Pick<FollowOptions, 'clock' | 'offset'> & { readonly signal?: AbortSignal };

/** Files are known by name and size. */
interface Offset {
  readonly done: readonly string[];
  /** Those that are read together, and how many of their rows, bad ones first, have been given. */
  readonly reading: readonly string[];
  readonly rows: number;
}

/** In time order, with watermarks, unless the stream sets `lateness` or has no time column. */
export async function* readParquet(
  stream: StreamDefinition,
  { clock, signal }: Options,
  skipped = 0,
): AsyncGenerator<Chunk> {
  const relation = new ParquetRelation(await ParquetFiles.open(stream.files), stream);
  const hasTime = stream.source.time !== undefined;
  const isSorted = hasTime && stream.lateness === undefined;
  let skip = skipped;
  try {
    for await (const chunk of relation.rejected(signal)) {
      if (skip < chunk.rejected.length) yield { ...chunk, rejected: chunk.rejected.slice(skip) };
      skip = Math.max(0, skip - chunk.rejected.length);
    }
    const text = `FROM ${relation.good()}${isSorted ? ' ORDER BY ticks, file, line' : ''}${skip > 0 ? ` OFFSET ${skip}` : ''}`;
    for await (const batch of relation.select(text, signal)) {
      for (const chunk of relation.chunksOf(batch)) {
        const { times, size } = chunk.rows;
        if (!hasTime) times.fill(clock(), 0, size);
        yield isSorted ? { ...chunk, watermark: times[size - 1] } : chunk;
      }
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    await relation.files.close();
  }
}

function parseOffset(text: string | undefined): Offset {
  const start = { done: [], reading: [], rows: 0 };
  try {
    return (JSON.parse(text ?? '{}') as { parquet?: Offset }).parquet ?? start;
  } catch {
    // It is that of a source of another kind.
    return start;
  }
}

async function markOf({ name, bytes }: InputFile): Promise<string> {
  return `${name} ${bytes.kind === 'file' ? (await stat(bytes.path)).size : 0}`;
}

export async function* followParquet(stream: StreamDefinition, options: Options): AsyncGenerator<SourceEvent> {
  const marks = await Promise.all(stream.files.map(markOf));
  const last = parseOffset(options.offset);
  const done = last.done.filter((mark) => marks.includes(mark));
  const begun = last.reading.every((mark) => marks.includes(mark)) ? last.reading : [];
  const others = marks.filter((mark) => !done.includes(mark) && !begun.includes(mark));
  for (const reading of [begun, others].filter((group) => group.length > 0)) {
    const files = reading.map((mark) => stream.files[marks.indexOf(mark)]);
    const offsetAt = (offset: Offset): string => JSON.stringify({ parquet: offset });
    let rows = reading === begun ? last.rows : 0;
    for await (const chunk of readParquet({ ...stream, files }, options, rows)) {
      rows += chunk.rows.size + chunk.rejected.length;
      yield { kind: 'chunk', chunk, offset: offsetAt({ done, reading, rows }) };
    }
    if (options.signal?.aborted) return;
    done.push(...reading);
    const none = new Float64Array(0);
    const empty = { size: 0, times: none, vectors: stream.source.columns.map(() => none) };
    yield {
      kind: 'chunk',
      chunk: { rows: empty, lines: none, rejected: [] },
      offset: offsetAt({ done, reading: [], rows: 0 }),
    };
  }
  yield { kind: 'caught-up' };
}
