// The rows of a project's sources, once as the intake accepts them and once as Flink's views give them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readCell, writeCell } from '../../../src/flink/cells.js';
import type { ScriptStatement } from '../../../src/flink/script.js';
import type { SourceRequest } from '../../../src/flink/tables/source.js';
import type { Source } from '../../../src/plan/catalog.js';
import { Intake } from '../../../src/runtime/intake/intake.js';
import { openHistory } from '../../../src/runtime/prehistory.js';
import type { Project } from '../../../src/runtime/project/project.js';
import { replayStream } from '../../../src/sources/files/stream-files.js';
import { quotedName } from '../../../src/sql/write/flink/literals.js';
import type { Batch } from '../../../src/values/batch.js';
import type { Value } from '../../../src/values/value.js';
import { runScript } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';

export interface View {
  readonly source: Source;
  readonly request: SourceRequest;
  readonly statements: readonly ScriptStatement[];
}

const rowText = (ticks: number | string, millis: bigint | number, values: readonly (Value | undefined)[]) =>
  JSON.stringify([String(ticks), String(millis), ...values.map((value) => (value === null ? null : String(value)))]);

export function batchRows(
  { source, request }: Omit<View, 'statements'>,
  tick: number,
  batches: readonly (Batch & { times?: Float64Array })[],
): string[] {
  const { columns, shift = 0, from = -Infinity, to = Infinity } = request;
  const places = columns.map((name) => source.columns.findIndex((column) => column.name === name));
  const rows = batches.flatMap(({ size, vectors, times }) =>
    Array.from({ length: size }, (_, row) => {
      const time = times?.[row] ?? 0;
      const nanos = BigInt(time + shift) * BigInt(tick);
      const millis = nanos / 1_000_000n - (nanos % 1_000_000n < 0n ? 1n : 0n);
      const values = places.map((place) => vectors[place][row]);
      return time < from || time > to ? [] : rowText(time, millis, values);
    }).flat(),
  );
  return rows.sort();
}

export async function intakeRows(project: Project, view: Omit<View, 'statements'>): Promise<string[]> {
  const stream = project.streams.find(({ source }) => source.name === view.source.name);
  const batches: Batch[] = stream ? [] : [project.tables.get(view.source.name)!];
  if (stream) {
    const intake = new Intake(stream, () => 0, { countUnmapped: () => 0, findInvalid: () => [] });
    for await (const chunk of (stream.replay ?? replayStream)(stream, { clock: () => 0 })) {
      batches.push(intake.admit(chunk, 'recorded').accepted);
    }
    const history = await openHistory(stream);
    for await (const rows of history?.rows({ from: -Infinity, to: intake.earliest - 1 }) ?? []) batches.push(rows);
    await history?.close();
  }
  return batchRows(view, project.catalog.tick, batches);
}

/** In one job. A row that is behind its view's watermark fails the test. */
export async function flinkRows(views: readonly View[], parallelism: number): Promise<string[][]> {
  const folder = writeProject({});
  const columnsOf = ({ source, request }: View) =>
    request.columns.map((name) => source.columns.find((column) => column.name === name)!);
  const selects = views.map((view, i) => {
    const cells = columnsOf(view).map(({ name, type }) => writeCell(type, quotedName(name)));
    return `SELECT ${i}, _ticks, CAST(_rowtime AS STRING), _rowtime <= CURRENT_WATERMARK(_rowtime),
      ARRAY[${['CAST(NULL AS STRING)', ...cells].join(', ')}] FROM ${quotedName(view.request.name)}`;
  });
  const sink = `CREATE TABLE found (place INT, ticks BIGINT, moment STRING, behind BOOLEAN, cells ARRAY<STRING>)
    WITH ('connector' = 'filesystem', 'path' = 'file://${folder}', 'format' = 'json')`;
  await runScript({
    settings: {
      'parallelism.default': String(parallelism),
      'table.local-time-zone': 'UTC',
      'restart-strategy.type': 'none',
    },
    statements: [
      ...views.flatMap(({ statements }) => statements),
      { sql: sink },
      { sql: `INSERT INTO found ${selects.join(' UNION ALL ')}` },
    ],
  });
  const found = views.map((): string[] => []);
  const lines = readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'));
  for (const line of lines.filter(Boolean)) {
    const { place, ticks, moment, behind, cells } = JSON.parse(line);
    if (behind) throw new Error(`a row of ${views[place].source.name} is behind the watermark: ${line}`);
    const values = columnsOf(views[place]).map(({ type }, i) => readCell(type, cells[i + 1]));
    found[place].push(rowText(ticks, Date.parse(`${moment.replace(' ', 'T')}Z`), values));
  }
  return found.map((rows) => rows.sort());
}
