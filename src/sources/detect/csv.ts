// Detects all that has to be known to read a CSV file, from its start and from some stretches further on.

import { stat } from 'node:fs/promises';
import type { DateOrder, DecimalMark, Encoding } from '../dialect.js';
import { BLOCK_SIZE, readBlocks } from '../files/bytes.js';
import { LF } from '../pending-bytes.js';
import { Transcoder } from '../transcoder.js';
import { detectLayout, detectSeparator, splitRows } from './layout.js';
import type { Layout } from './layout.js';
import { detectDates, detectDecimal, detectNulls, thinned } from './spelling.js';
import type { Detected } from './spelling.js';

export interface DetectedCsv extends Layout {
  readonly encoding: Encoding;
  readonly separator: Detected<string>;
  readonly decimal: Detected<DecimalMark | undefined>;
  readonly dates: Detected<DateOrder | undefined>;
  readonly nulls: Detected<string[]>;
}

const STRETCHES = 8;
/** Rows beyond so many cells are thinned out evenly. */
const MOST_CELLS = 40_000;

async function readStretch(path: string, name: string, from: number, to: number): Promise<Buffer> {
  const blocks: Buffer[] = [];
  for await (const block of readBlocks(path, name, from, to)) blocks.push(Buffer.from(block));
  return Buffer.concat(blocks);
}

/** Whole lines: all of a small file, or else stretches from its start to its end. */
export async function readSample(path: string, name: string): Promise<Buffer[]> {
  const { size } = await stat(path);
  if (size <= STRETCHES * BLOCK_SIZE) return [await readStretch(path, name, 0, size)];
  const parts: Buffer[] = [];
  for (let i = 0; i < STRETCHES; i++) {
    const from = Math.floor((i * (size - BLOCK_SIZE)) / (STRETCHES - 1));
    const bytes = await readStretch(path, name, from, from + BLOCK_SIZE);
    parts.push(bytes.subarray(i === 0 ? 0 : bytes.indexOf(LF) + 1, bytes.lastIndexOf(LF) + 1 || bytes.length));
  }
  return parts;
}

/** Of whole lines from one text, of which the first are its start. */
export function detectCsv(written: readonly Buffer[]): DetectedCsv {
  const transcoder = new Transcoder();
  const start = transcoder.end(written[0]);
  // In UTF-16 a stretch may begin within a character.
  const parts = transcoder.encoding?.startsWith('utf-16') ? [] : written.slice(1).map((part) => transcoder.end(part));
  const { encoding = 'utf-8' } = transcoder;
  const separator = detectSeparator(start);
  const layout = detectLayout(splitRows(start, separator.value));
  const width = layout.rows.at(0)?.cells.length ?? 0;
  const later = parts.flatMap((part) => splitRows(part, separator.value));
  const rows = [...layout.rows, ...later.filter(({ cells }) => cells.length === width)];
  const some = thinned(rows, MOST_CELLS / width);
  const cells = Array.from({ length: width }, (_, place) => some.map((row) => row.cells[place]).filter(Boolean));
  // A marker may be too rare to outlast the thinning.
  const withMarkers = cells.map((column, place) => {
    const odd = rows.map((row) => row.cells[place]).filter((cell) => /^(\D+|\s*-999.*)$/.test(cell));
    return some.length < rows.length ? [...column, ...new Set(odd)] : column;
  });
  const decimal = detectDecimal(cells, separator.value);
  return { ...layout, encoding, separator, decimal, dates: detectDates(cells), nulls: detectNulls(withMarkers) };
}
