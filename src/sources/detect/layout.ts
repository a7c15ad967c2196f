// Tells from the start of a text which format it is in, and of CSV its separator and where its rows begin.

import { SEPARATORS } from '../csv/opening.js';
import { textRows } from '../csv/text-rows.js';
import type { TextRow } from '../csv/text-rows.js';
import { isUnit, UnitLines } from '../csv/units.js';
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

/** Whether this row has only words, and one of them stands above a column of values. */
export function heads(rows: readonly TextRow[], at: number): boolean {
  const { cells } = rows[at];
  const units = new UnitLines();
  const below = rows
    .slice(at + 1, at + TELLING_ROWS)
    .filter((row) => row.cells.length === cells.length && !units.includes(row.cells));
  const isAboveValues = (cell: string, place: number): boolean =>
    !isNullWord(cell) && below.filter((row) => isValue(row.cells[place])).length > below.length / 2;
  return !cells.some(isValue) && cells.some(isAboveValues);
}

/** Loggers write such lines as `Serial,12345`, then a blank one, and then the header, which may be no wider. */
export function headerBelowDetails(rows: readonly TextRow[]): TextRow | undefined {
  const pattern = ({ cells }: TextRow): string => cells.map(isValue).join();
  const isNameless = rows.at(0)?.cells.some(isValue);
  return rows.slice(0, LONGEST_TITLE).find((row, i) => {
    if (i < (isNameless ? 1 : 2) || row.line === rows[i - 1].line + 1 || rows.at(i + 1)?.line !== row.line + 1)
      return false;
    const units = new UnitLines();
    const first = rows.slice(i + 1, i + TELLING_ROWS).find(({ cells }) => !units.includes(cells));
    if (row.cells.length !== first?.cells.length || filledCells(row) < 2 || row.cells.every(isUnit)) return false;
    return heads(rows, i) && (isNameless || !rows.slice(0, i).some((above) => pattern(above) === pattern(first)));
  });
}

/** Whether the first line is a name as programs write them, and nothing in the second suggests a header below a title. */
export function isOneColumn(rows: readonly TextRow[]): boolean {
  const [first, second] = [rows.at(0), rows.at(1)];
  if (first?.cells.length !== 1 || second?.line !== first.line + 1) return false;
  return /^[a-z_]\w*$/.test(first.cells[0]) && !heads(rows, 1);
}

/** A spreadsheet saves a single column with no separator at all, so its decimal commas have no quotes. */
function hasBareDecimals(rows: readonly TextRow[]): boolean {
  const lines = rows.map(({ cells }) => cells.join(';'));
  const start = lines.findIndex(isValue);
  const values = lines.slice(start).filter((line) => !isNullWord(line));
  return (
    start > 0 && !/[\t;|,]/.test(lines[start - 1]) && values.some((line) => /\d,\d/.test(line)) && values.every(isValue)
  );
}

export function detectSeparator(start: Buffer): Detected<string> {
  const all = SEPARATORS.map((separator) => {
    const cut = splitRows(start.subarray(0, START_BYTES), separator);
    const rows = start.length > START_BYTES && cut.length > 1 ? cut.slice(0, -1) : cut;
    return { separator, rows, ...usualWidth(rows) };
  });
  if (all.some(({ separator, rows }) => separator === ';' && hasBareDecimals(rows))) {
    return { value: ';', doubt: 'The commas are taken for decimal marks in one column, but could stand between two.' };
  }
  const fits = all.filter(({ separator, rows, width }) => width > 1 && (separator === ',' || !isOneColumn(rows)));
  // Its cells may hold lists, whose signs the header does not have.
  const isPlain = ({ separator, rows, count }: (typeof fits)[number]): boolean =>
    separator === ',' && count === rows.length && !/[\t;|]/.test(rows[0].cells.join());
  if (fits.some(isPlain)) return { value: ',' };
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
export function detectLayout(whole: readonly TextRow[]): Layout {
  const below = headerBelowDetails(whole);
  const all = below ? whole.slice(whole.indexOf(below)) : whole;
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
  const isUnits = ({ cells }: TextRow): boolean =>
    valued.filter((place) => isUnit(cells[place] ?? '')).length >= Math.max(1, valued.length / 2);
  const isFull = (row: TextRow): boolean => filledCells(row) >= 0.75 * width;
  // One more line may follow the units, to say how each value was taken.
  const units =
    above.slice(-2, -1).find((row) => isUnits(row) && isFull(row) && above.slice(-3, -2).some(isFull)) ??
    above.slice(-1).find((row) => isUnits(row) && above.slice(0, -1).some(isFull));
  const named = units ? above.slice(0, above.indexOf(units)) : above;
  const fullest = Math.max(...named.map(filledCells));
  const header = named.findLast((row) => filledCells(row) >= Math.min(fullest, 0.75 * width));
  const from = (units ? above.at(-1) : header)?.line ?? (first?.line ?? Infinity) - 1;
  return { header, units, rows: usual.filter(({ line }) => line > from) };
}
