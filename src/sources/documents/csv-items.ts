// A CSV file as RML reads it: a row is an item, and every value is a string.

import type { LogicalSource } from '../../mapping/read/triples-map.js';
import type { Diagnostic, SourceText } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { headerHint } from '../csv/header.js';
import type { CsvSink } from '../csv/splitter.js';
import { CsvSplitter, endOfCell } from '../csv/splitter.js';
import type { Items } from './items.js';

/** The first row is the header. */
class TextRows implements CsvSink {
  readonly rows: string[][] = [];
  readonly bad: { readonly line: number; readonly problem: string }[] = [];
  readonly #delimiter: number;
  #cells: string[] = [];

  constructor(delimiter: number) {
    this.#delimiter = delimiter;
  }

  beginRow(): void {
    this.#cells = [];
  }

  plainCell(_index: number, bytes: Buffer, from: number): number {
    const end = endOfCell(bytes, from, this.#delimiter);
    this.#cells.push(bytes.toString('utf8', from, end));
    return end;
  }

  quotedCell(_index: number, bytes: Buffer, from: number, to: number): void {
    this.#cells.push(bytes.toString('utf8', from, to).replaceAll('""', '"'));
  }

  endRow(cells: number, line: number): void {
    const width = this.rows.at(0)?.length ?? cells;
    if (cells === width) this.rows.push(this.#cells);
    else this.brokenRow(line, `has ${cells} cells where the header has ${width}`);
  }

  brokenRow(line: number, problem: string): void {
    this.bad.push({ line, problem });
  }
}

export function csvItems(file: SourceText, delimiter: string, { nulls }: LogicalSource, warnings: Diagnostic[]): Items {
  const sink = new TextRows(delimiter.charCodeAt(0));
  const splitter = new CsvSplitter(file.name, delimiter.charCodeAt(0), sink);
  splitter.push(Buffer.from(file.text));
  splitter.end();
  if (sink.bad.length > 0) {
    const [{ line, problem }, ...others] = sink.bad;
    const message = `this row ${problem}, and is left out${others.length > 0 ? ` with ${others.length} more` : ''}`;
    warnings.push({ message, location: { file: file.name, line, column: 1 } });
  }

  const [header = [], ...rows] = sink.rows;
  const missing = new Set(['', ...nulls]);
  return {
    size: rows.length,
    valuesOf({ name, location }) {
      const place = header.indexOf(name);
      if (place < 0) {
        throw new OntideError('unknown', `${file.name} has no column "${name}"`, location, headerHint(name, header));
      }
      if (header.lastIndexOf(name) > place) {
        throw new OntideError('invalid', `${file.name} has two columns named "${name}"`, location);
      }
      return rows.map((row) => (missing.has(row[place]) ? [] : [{ type: 'string', value: row[place] }]));
    },
  };
}
