// Reads the header of CSV, and finds the columns in it.

import { nameHint } from '../../mapping/read/sql-name.js';
import { OntideError } from '../../values/errors.js';
import type { Location } from '../../values/errors.js';
import { endOfCell } from './splitter.js';
import type { CsvSink } from './splitter.js';

export interface Header {
  /** A column with an empty name is never read. */
  readonly names: readonly string[];
  readonly location: Location;
}

export class HeaderSink implements CsvSink {
  readonly #file: string;
  readonly #delimiter: number;
  readonly #onHeader: (header: Header) => void;
  #names: string[] = [];

  constructor(file: string, delimiter: number, onHeader: (header: Header) => void) {
    this.#file = file;
    this.#delimiter = delimiter;
    this.#onHeader = onHeader;
  }

  beginRow(): void {
    this.#names = [];
  }

  plainCell(index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    this.#names[index] = bytes.toString('utf8', from, to);
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    this.#names[index] = bytes.toString('utf8', from, to).replaceAll('""', '"');
  }

  endRow(_cells: number, line: number): void {
    const location = { file: this.#file, line, column: 1 };
    const seen = new Set<string>();
    for (const name of this.#names) {
      if (seen.has(name)) throw new OntideError('invalid', `the header names column ${name} twice`, location);
      if (name !== '') seen.add(name);
    }
    this.#onHeader({ names: this.#names, location });
  }

  brokenRow(line: number, problem: string): void {
    throw new OntideError('syntax', `the header ${problem}`, { file: this.#file, line, column: 1 });
  }
}

/** What to say of a header that is one cell because the file has another separator. */
export function separatorHint(names: readonly string[]): string | undefined {
  if (names.length !== 1 || !/[,;|\t]/.test(names[0])) return undefined;
  return 'The header reads as one cell. Cells are separated by commas in the format csv, and by tabs in tsv.';
}

/** What to do about a column that is not among the `names` of a header. */
export function headerHint(column: string, names: readonly string[]): string {
  return separatorHint(names) ?? nameHint('The header has', column, names);
}
