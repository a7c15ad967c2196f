// Tells from the start of a text which format it is in, and of CSV its separator and where its rows begin.

import { SEPARATORS } from '../csv/opening.js';
import { textRows } from '../csv/text-rows.js';
import type { TextRow } from '../csv/text-rows.js';
import type { Format } from '../definition.js';
import { isNullWord } from '../spelling.js';
import { TraceSplitter } from '../trace/splitter.js';
import { Transcoder } from '../transcoder.js';
import { isValue } from './spelling.js';
import type { Detected } from './spelling.js';

export interface Layout {
  /** Absent if the rows have nothing above them that names their cells. */
  readonly header?: TextRow;
  /** The line between the header and the rows that has their units, if there is one. */
  readonly units?: TextRow;
  /** Those after them that have the usual number of cells. */
  readonly rows: readonly TextRow[];
}

const START_BYTES = 64 * 1024;
const TELLING_ROWS = 200;
const LONGEST_TITLE = 20;
const UNIT = /^(|[[(].*[\])]|\S{0,4}[°%²³µ]\S{0,4}|\w{1,3}\/\w{1,3}|-|[mk]?[mgsVAW]|hPa|mbar|bar|ppm|kWh|lux)$/;

function startsWithEvent(text: string): boolean {
  let isEvent: boolean | undefined;
  const sink = { slotFor: () => ({}), event: () => (isEvent ??= true), brokenLine: () => (isEvent ??= false) };
  const splitter = new TraceSplitter('the sample', 'any', sink);
  splitter.push(Buffer.from(text));
  splitter.end();
  return isEvent ?? false;
}

/** For a file whose name does not tell. */
export function detectFormat(start: Buffer): Format {
  if (start.toString('latin1', 0, 4) === 'PAR1') return 'parquet';
  const text = new Transcoder().end(start.subarray(0, START_BYTES)).toString().trimStart();
  if (/^\{.*\}\s*\{/.test(text)) return 'ndjson';
  if (/^(\{\s*["}]|\[\s*[{\]])/.test(text)) return 'json';
  return startsWithEvent(text) ? 'trace' : 'csv';
}

/** Without the rows that are empty. */
export function splitRows(bytes: Buffer, separator: string): TextRow[] {
  return textRows('the sample', bytes, separator).rows.filter(({ cells }) => cells.some((cell) => cell.trim() !== ''));
}

/** The commonest number of cells, and how many rows have it. */
export function usualWidth(rows: readonly TextRow[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows.toReversed()) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  // Above a few rows there may be as many lines of title.
  const [width, count] = [...counts].sort((a, b) => Number(b[0] > 1) - Number(a[0] > 1) || b[1] - a[1]).at(0) ?? [0, 0];
  const single = counts.get(1) ?? 0;
  return single > Math.max(LONGEST_TITLE, count) ? { width: 1, count: single } : { width, count };
}

export function detectSeparator(start: Buffer): Detected<string> {
  const fits = SEPARATORS.map((separator) => {
    const rows = splitRows(start.subarray(0, START_BYTES), separator);
    return { separator, ...usualWidth(start.length > START_BYTES && rows.length > 1 ? rows.slice(0, -1) : rows) };
  }).filter(({ width }) => width > 1);
  const most = Math.max(...fits.map(({ count }) => count));
  const best = fits.find(({ count, width }) => count === most || (count >= 0.9 * most && width > 2));
  if (!best) return { value: ',' };
  const rival = fits.find((other) => other.count >= best.count && other.width > best.width + 1);
  return { value: best.separator, doubt: rival && `${JSON.stringify(rival.separator)} would fit the lines too.` };
}

function filledCells({ cells }: TextRow): number {
  return new Set(cells.map((cell) => cell.trim()).filter(Boolean)).size;
}

/** A title may stand above the header, and units below it. They are told from rows by having no values where rows do. */
export function detectLayout(all: readonly TextRow[]): Layout {
  const { width } = usualWidth(all);
  const usual = all.filter(({ cells }) => cells.length === width);
  const telling = usual.slice(-TELLING_ROWS);
  const isMissing = (cell: string): boolean => cell === '' || isNullWord(cell);
  const valued = [...Array(width).keys()].filter((place) => {
    const cells = telling.map((row) => row.cells[place]).filter((cell) => !isMissing(cell));
    return cells.length > 0 && cells.filter(isValue).length >= cells.length / 2;
  });
  const values = ({ cells }: TextRow): number => valued.filter((place) => isValue(cells[place] ?? '')).length;
  const fewest = Math.max(1, Math.min(...telling.slice(telling.length >> 1).map(values)));
  // Among words alone, a first line is a row if one of its cells comes again below.
  const recurs = usual
    .at(0)
    ?.cells.some((cell, place) => cell !== '' && usual.slice(1).some((row) => row.cells[place] === cell));
  const first = valued.length > 0 ? usual.find((row) => values(row) >= fewest) : usual.at(recurs ? 0 : 1);
  // The header may lack the separator that ends each row, or have one that they lack.
  const above = all.filter(
    (row) =>
      row.line < (first?.line ?? Infinity) &&
      (row.cells.length === width || (Math.abs(row.cells.length - width) === 1 && row.cells.length > 1)) &&
      values(row) < Math.max(1, valued.length / 2),
  );
  const last = above.at(-1);
  const unitCount = valued.filter((place) => UNIT.test(last?.cells[place] ?? '')).length;
  const isUnits = above.length > 1 && unitCount > 0 && unitCount >= valued.length / 2;
  const named =
    isUnits && above.slice(0, -1).some((row) => filledCells(row) >= 0.75 * width) ? above.slice(0, -1) : above;
  const fullest = Math.max(...named.map(filledCells));
  const header = named.findLast((row) => filledCells(row) >= Math.min(fullest, 0.75 * width));
  const units = named === above ? undefined : last;
  const from = (units ?? header)?.line ?? (first?.line ?? Infinity) - 1;
  return { header, units, rows: usual.filter(({ line }) => line > from) };
}
