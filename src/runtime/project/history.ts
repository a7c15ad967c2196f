// A stream's `history` in files. Their rows may be in any order, so they are sorted when they are opened.

import type { StreamHistory } from '../../plan/history.js';
import type { Chunk } from '../../sources/chunk.js';
import { isParquet } from '../../sources/definition.js';
import type { InputFile, StreamDefinition } from '../../sources/definition.js';
import { withSpellings } from '../../sources/detect/look-ahead.js';
import { replayStream } from '../../sources/files/stream-files.js';
import { joinRows, rowOf, type OpenRow } from '../../sources/trace/joiner.js';
import { SortedRows } from '../../store/spill.js';

export function historyInFiles(stream: StreamDefinition, files: readonly InputFile[]): StreamDefinition['history'] {
  return async (onRejected?: (chunk: Chunk) => void): Promise<StreamHistory> => {
    if (isParquet(files)) {
      return (await import('../../sources/parquet/history.js')).openParquetHistory(stream, files, onRejected);
    }
    // With a lateness, files are read once and as they are.
    const recorded = { ...stream, files: await withSpellings(stream, files), lateness: 0, replay: undefined };
    const rows = new SortedRows();
    try {
      let open: OpenRow | undefined;
      for await (const chunk of replayStream(recorded, { clock: () => 0 })) {
        const joined = joinRows(stream.source, open, chunk, chunk.isTrace);
        const rejected = [...chunk.rejected, ...joined.rejected];
        if (rejected.length > 0 || chunk.notes) onRejected?.({ ...chunk, rejected });
        rows.add(joined.rows);
        open = joined.open;
      }
      if (open) rows.add(rowOf(stream.source, open).rows);
      rows.seal();
      return rows;
    } catch (error) {
      await rows.close();
      throw error;
    }
  };
}
