// Tells the header of CSV from its first lines where not all columns are known: by the cells that most rows have.

import { columnsIn, notAmong } from '../csv/header.js';
import { LONGEST_TITLE, SEPARATOR_LINE, SEPARATORS } from '../csv/opening.js';
import type { Wanted } from '../csv/opening.js';
import { delimiterOf } from '../csv/splitter.js';
import type { TextRow } from '../csv/text-rows.js';
import type { InputFile } from '../definition.js';
import { scanInput } from '../files/scan.js';
import { CR, LF } from '../pending-bytes.js';
import { headerBelowDetails, heads, isOneColumn, splitRows, usualWidth } from './layout.js';
import { isValue } from './spelling.js';

/** So much of an input is looked at. */
const START_BYTES = 16 * 1024;

function wholeLines(bytes: Buffer): Buffer {
  return bytes.subarray(0, Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR)) + 1);
}

function filled({ cells }: TextRow): number {
  return cells.filter((cell) => cell.trim() !== '').length;
}

/** Cut at the wrong separator, a row has no cell that is a value, but it still has such pieces. */
function hasValue({ cells }: TextRow): boolean {
  return cells.some((cell) => isValue(cell) || cell.split(/[\t;|,]/).some(isValue));
}

function headerAmong(rows: readonly TextRow[], width: number, needed: readonly string[]): TextRow | undefined {
  const used = Math.max(...rows.filter(({ cells }) => cells.length === width).map(filled));
  const isTitle = (row: TextRow, i: number): boolean => {
    const [{ cells, line }, next] = [row, rows.at(i + 1)];
    // A first column of row numbers often has no name.
    const isSparse = filled(row) + Number(cells[0] === '') <= Math.max(1, used / 2);
    const standsApart = next !== undefined && next.line > line + 1 && filled(row) < used && cells.some(isValue);
    if (isSparse || standsApart) return true;
    if (cells.length === width) return false;
    const isAboveHeader = next?.cells.length === width && filled(next) !== filled(row) && heads(rows, i + 1);
    return isAboveHeader || cells[0].startsWith('#') || cells.length < width - 1;
  };
  const hasNeeded = ({ cells }: TextRow): boolean => notAmong(needed, columnsIn(cells, needed)).length === 0;
  const below = headerBelowDetails(rows);
  if (below && hasNeeded(below)) return below;
  const header = rows.slice(0, LONGEST_TITLE).find((row, i) => !isTitle(row, i) && hasNeeded(row));
  return !header || header.line === rows[0].line || needed.length > 0 || !hasValue(header) ? header : undefined;
}

/** The names that the header has, for a reader to find it by. None if nothing but its first line can be the header. */
export function namesAtStart(text: Buffer, { format, dialect = {}, columns, lacks = [] }: Wanted): string[] {
  const start = text.length > START_BYTES ? wholeLines(text.subarray(0, START_BYTES)) : text;
  const needed = columns.filter((name) => !lacks.includes(name));
  const told = SEPARATOR_LINE.exec(/[^\uFEFF\r\n]*(?=[\r\n])/.exec(start.toString('utf8', 0, 64))?.[0] ?? '')?.[1];
  const stated = (format === 'csv' ? dialect.separator : undefined) ?? told;
  const fits = (stated ? [stated] : SEPARATORS).flatMap((separator) => {
    if (!start.includes(separator)) return [];
    const rows = splitRows(start, separator).filter(({ line }) => line > (dialect.skip ?? (told ? 1 : 0)));
    const { width } = usualWidth(rows);
    const header = width > 1 ? headerAmong(rows, width, needed) : undefined;
    if (!header || (dialect.skip !== undefined && header !== rows[0])) return [];
    const count = rows.filter(({ line, cells }) => line >= header.line && cells.length === header.cells.length).length;
    // In a file of one column, a row with a separator too many must not make a title of all above it.
    const singles = rows.filter(({ line, cells }) => line > header.line && cells.length === 1).length;
    if (header !== rows[0] && needed.length === 0 && count - 1 <= singles) return [];
    const isUsual = separator.charCodeAt(0) === delimiterOf(format, dialect);
    if (!isUsual && !stated && needed.length === 0 && isOneColumn(rows)) return [];
    return { header, count, isPlain: isUsual && header === rows[0] };
  });
  const best = fits.sort((a, b) => b.count - a.count).at(0);
  const plain = fits.find(({ isPlain, header }) => isPlain && header.line < (best?.header.line ?? 0));
  if (!best || best.isPlain || plain?.header.cells.every((cell) => !/\s/.test(cell.trim()))) return [];
  return columnsIn(best.header.cells, columns).flatMap((name) => (columns.includes(name) ? name : name.trim() || []));
}

/** The columns by which to find the header of this input. */
export async function namesToLookFor(file: InputFile, wanted: Wanted, patience?: number): Promise<string[]> {
  let start = Buffer.alloc(0);
  const scan = {
    push: (bytes: Buffer) => (start = Buffer.concat([start, bytes.subarray(0, START_BYTES - start.length)])),
    end: () => (start = Buffer.concat([start, Buffer.of(LF)])),
    satisfied: () => start.length === START_BYTES,
    hasRow: () => /[\r\n].*[^\r\n][\r\n]/s.test(start.toString('latin1')),
  };
  await scanInput(file, scan, wanted.dialect?.encoding, patience);
  const needed = wanted.columns.filter((name) => !wanted.lacks?.includes(name));
  return [...new Set([...needed, ...namesAtStart(wholeLines(start), wanted)])];
}
