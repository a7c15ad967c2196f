// Shapes, scratch folders and small readers for the tests of sources and projects.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { GRAPH_COLUMNS } from '../../src/plan/catalog.js';
import type { Chunk } from '../../src/sources/chunk.js';
import { createDecoder } from '../../src/sources/decode.js';
import type { Format, RdfShape, RowShape } from '../../src/sources/definition.js';
import { rowsOf } from '../../src/values/batch.js';
import { iri } from '../../src/values/term.js';
import { UTC } from '../../src/values/time.js';
import type { ColumnType, Value } from '../../src/values/value.js';

export const clock = (): number => 42;

export function shapeOf(
  columns: Record<string, ColumnType>,
  { time, key, ...rest }: Partial<RowShape> & { time?: string; key?: string[] } = {},
): RowShape {
  const list = Object.entries(columns).map(([name, type]) => ({ name, type }));
  const source = { kind: 'stream', name: 's', columns: list, time, key } as const;
  return { source, tick: 1000, zone: UTC, nulls: [''], header: true, ...rest };
}

/** An RDF stream whose times are given by <e:at>, as timestamps or in ticks. */
export function rdfShape(): RdfShape {
  const source = { kind: 'stream', name: 's', columns: GRAPH_COLUMNS, time: '_time', rdf: true } as const;
  return { ...shapeOf({}), source, timeUnit: 1000, rdf: { timeProperty: iri('e:at'), labelled: { events: 0 } } };
}

export interface Decoded {
  rows: Value[][];
  times: number[];
  lines: number[];
  rejected: string[];
}

export function gathered(chunks: readonly Chunk[]): Decoded {
  return {
    rows: chunks.flatMap((chunk) => rowsOf(chunk.rows)),
    times: chunks.flatMap((chunk) => [...chunk.rows.times]),
    lines: chunks.flatMap((chunk) => [...chunk.lines]),
    rejected: chunks.flatMap((chunk) => chunk.rejected.map(({ line, message }) => `${line}: ${message}`)),
  };
}

/** Feeds a decoder `step` bytes at a time. */
export function decode(shape: RowShape, format: Format, input: string | Buffer, step = Infinity): Decoded {
  const bytes = Buffer.from(input);
  const decoder = createDecoder(shape, { name: 'rows', format }, clock);
  const chunks: Chunk[] = [];
  for (let at = 0; at < bytes.length; at += step) chunks.push(decoder.push(bytes.subarray(at, at + step)));
  return gathered([...chunks, decoder.end()]);
}

/** A folder with these files, which is removed after the test. */
export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'ontide-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
