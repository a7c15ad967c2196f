// Gives the rows of CSV as texts.

import { CsvSplitter, endOfCell } from './splitter.js';
import type { CsvSink } from './splitter.js';

export interface TextRow {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface TextRows {
  readonly rows: readonly TextRow[];
  /** Those that cannot be split. */
  readonly broken: readonly { readonly line: number; readonly problem: string }[];
}

export function textSink(separator: string, onRow: (row: TextRow) => void, onBroken?: CsvSink['brokenRow']): CsvSink {
  const delimiter = separator.charCodeAt(0);
  let cells: string[] = [];
  return {
    beginRow: () => (cells = []),
    plainCell(_index, bytes, from) {
      const end = endOfCell(bytes, from, delimiter);
      cells.push(bytes.toString('utf8', from, end));
      return end;
    },
    quotedCell: (_index, bytes, from, to) => cells.push(bytes.toString('utf8', from, to).replaceAll('""', '"')),
    endRow: (_cells, line) => onRow({ line, cells }),
    brokenRow: (line, problem, text) => onBroken?.(line, problem, text),
  };
}

/** Of UTF-8 that is all at hand. */
export function textRows(name: string, text: Buffer, separator: string, trims = false): TextRows {
  const rows: TextRow[] = [];
  const broken: TextRows['broken'][number][] = [];
  const sink = textSink(
    separator,
    (row) => rows.push(row),
    (line, problem) => broken.push({ line, problem }),
  );
  const splitter = new CsvSplitter(name, separator.charCodeAt(0), sink);
  splitter.trims = trims;
  splitter.push(text);
  splitter.end();
  return { rows, broken };
}
