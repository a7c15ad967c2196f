// What is known of a query's streams around the instant in question, whether from a replay or from the row log.
// Each row has three vectors after its columns, which the engine does not read: its file, its line and a remark.

import type { Origins, RowPlace } from '../../compiler/why/probe.js';
import type { Place, SourceRow } from '../../compiler/why/report.js';
import { shortTerm } from '../../compiler/why/wording.js';
import type { HeldRows } from '../../engine/snapshot.js';
import type { Triple } from '../../languages/rdf/document.js';
import type { Source } from '../../plan/catalog.js';
import { mergeInTimeOrder } from '../../values/time-order.js';
import type { Batch, TimedBatch } from '../../values/batch.js';
import { batchOf, newValues } from '../../values/batch.js';
import { formatTime, type Tick } from '../../values/time.js';
import type { Value } from '../../values/value.js';
import { plainText } from '../answers/answer-text.js';
import type { AsideRow, SetAside } from '../intake/set-aside.js';
import type { Project } from '../project/project.js';

export interface RecordedStream {
  readonly source: Source;
  /** In time order, with their origins. */
  readonly rows: TimedBatch;
  readonly watermark: number;
  /** The time from which all its rows are known. */
  readonly wholeFrom: number;
  readonly setAside?: SetAside;
}

/** One of the project's streams that the query reads, itself or through other queries. */
export interface SourceProgress {
  readonly name: string;
  readonly earliest: number;
  readonly latest: number;
  readonly watermark: number;
}

export interface Recording {
  readonly streams: readonly RecordedStream[];
  readonly sources: readonly SourceProgress[];
  /** No more rows will come, as in a replay. */
  readonly hasEnded: boolean;
  /** What NOW() is in a query that reads no stream. */
  readonly now: number;
  /** The times after which the query has had a new plan, since the ontology or the static data changed. */
  readonly changes?: readonly number[];
}

export function withOrigins(rows: TimedBatch, file?: string, lines?: Float64Array): TimedBatch {
  const none = newValues(rows.size);
  return { ...rows, vectors: [...rows.vectors, file ? newValues(rows.size).fill(file) : none, lines ?? none, none] };
}

export function inOrder({ columns }: Source, batches: readonly TimedBatch[]): TimedBatch {
  if (batches.length > 0) return mergeInTimeOrder(batches);
  return withOrigins({ ...batchOf([], columns.length), times: new Float64Array(0) });
}

function remarkOn({ kind, watermark }: AsideRow, tick: Tick): string {
  return kind === 'late'
    ? `late: behind the watermark ${formatTime(watermark ?? 0, tick)}`
    : 'a duplicate of an earlier row';
}

export function asideBatch(rows: readonly AsideRow[], { columns }: Source, tick: Tick): TimedBatch {
  const values = rows.map((row): Value[] => [...row.values, row.file ?? null, row.line, remarkOn(row, tick)]);
  return { ...batchOf(values, columns.length + 3), times: Float64Array.from(rows, ({ time }) => time) };
}

function valuesOf({ columns, rdf }: Source, { vectors }: Batch, row: number): SourceRow['values'] {
  const cells = (rdf ? [] : columns).map(({ name, type }, i) => {
    const value = vectors[i][row];
    return [name, value === null ? null : shortTerm(plainText(type, value))] as const;
  });
  return Object.fromEntries(cells);
}

export function streamRow(source: Source, rows: TimedBatch, row: number, tick: Tick): SourceRow {
  const [file, line, note] = rows.vectors.slice(-3).map((vector) => vector[row] ?? undefined);
  return {
    kind: 'stream',
    source: source.name,
    ...(file === undefined ? {} : { file: String(file), line: Number(line) }),
    time: formatTime(rows.times[row], tick),
    values: valuesOf(source, rows, row),
    note: note === undefined ? undefined : String(note),
  };
}

export class ProjectOrigins implements Origins {
  readonly #project: Project;

  constructor(project: Project) {
    this.#project = project;
  }

  row({ source, row, fetched }: RowPlace, held: HeldRows): SourceRow {
    const { tables, tableReports, catalog } = this.#project;
    const rows = held.get(source.name);
    if (source.kind === 'stream' && rows) return streamRow(source, rows, row, catalog.tick);
    const place = tableReports.find(({ name }) => name === source.name)?.placeOf(row);
    return {
      kind: 'table',
      source: source.name,
      ...place,
      values: valuesOf(source, fetched ?? (tables.get(source.name) as Batch), row),
    };
  }

  triple({ subject, predicate, object }: Triple): Place | undefined {
    for (const { rdf } of this.#project.documents) {
      const found = rdf.triples.find((t) => t.subject === subject && t.object === object && t.predicate === predicate);
      if (!found) continue;
      const { file, line, column } = rdf.locate(found, 'object');
      return { file, line, column };
    }
    return undefined;
  }
}
