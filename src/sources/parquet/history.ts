// A stream's `history` in Parquet files. A range is read in stretches of time, so that no long one is sorted at once.

import type { StreamHistory, TimeRange } from '../../plan/history.js';
import type { TimedBatch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import type { Chunk } from '../chunk.js';
import type { InputFile, RowShape } from '../definition.js';
import { ParquetFiles } from './files.js';
import { ParquetRelation } from './relation.js';

const STRETCH_ROWS = 500_000;

async function* rowsIn(relation: ParquetRelation, range: TimeRange, firstWidth: number): AsyncGenerator<TimedBatch> {
  let { from } = range;
  if (from <= range.to && range.last !== undefined && Number.isFinite(range.last)) {
    const newest = `SELECT ticks FROM ${relation.good(range)} ORDER BY ticks DESC LIMIT ${range.last}`;
    from =
      ((await relation.files.rows(`SELECT min(ticks) FROM (${newest})`, 'integer'))[0][0] as number | null) ?? Infinity;
  }
  for (let width = firstWidth; from <= range.to;) {
    const to = Math.min(range.to, from + width - 1);
    let count = 0;
    for await (const { size, vectors } of relation.select(
      `FROM ${relation.good({ from, to })} ORDER BY ticks, file, line`,
    )) {
      count += size;
      yield { size, times: vectors[2] as Float64Array, vectors: vectors.slice(3) };
    }
    width = Math.ceil(width * Math.min(4, STRETCH_ROWS / count));
    from = to + 1;
  }
}

export async function openParquetHistory(
  shape: RowShape,
  inputs: readonly InputFile[],
  onRejected?: (chunk: Chunk) => void,
): Promise<StreamHistory> {
  const files = await ParquetFiles.open(inputs);
  try {
    const { time, key: parts = [] } = shape.source;
    const lacking = [time ?? '', ...parts].find((name) => !files.columns.has(name));
    if (lacking !== undefined) {
      const message = `${inputs[0].name}, the history of ${shape.source.name}, has no column ${lacking}`;
      throw new OntideError('unknown', message, undefined, choices('It has', lacking, [...files.columns.keys()]));
    }
    const relation = new ParquetRelation(files, shape);
    for await (const chunk of relation.rejected()) onRejected?.(chunk);
    const [good, key] = [relation.good(), relation.key];
    const [summary] = await files.rows(
      `SELECT count(*), min(ticks), max(ticks) FROM ${good}`,
      'integer',
      'integer',
      'integer',
    );
    const [count, earliest, latest] = [summary[0], summary[1] ?? Infinity, summary[2] ?? -Infinity] as number[];
    const repeats = key
      ? await files.rows(`SELECT 1 FROM ${good} GROUP BY ${key} HAVING count(*) > 1 LIMIT 1`, 'integer')
      : [];
    const firsts = `(FROM ${good} QUALIFY row_number() OVER (PARTITION BY ${key} ORDER BY file, line) = 1)`;
    const width = Math.ceil((latest - earliest + 1) * Math.min(1, STRETCH_ROWS / count));
    return {
      earliest,
      latest,
      rows: ({ from, to, last }) =>
        rowsIn(
          relation,
          { from: Math.ceil(Math.max(from, earliest)), to: Math.floor(Math.min(to, latest)), last },
          width,
        ),
      residence: relation.residence(repeats.length > 0 ? firsts : good),
      close: () => files.close(),
    };
  } catch (error) {
    await files.close();
    throw error;
  }
}
