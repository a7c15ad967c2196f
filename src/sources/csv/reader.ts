// Reads CSV in UTF-8 from its start: holds the bytes until it has found the header, and then splits the rows.

import type { Notes } from '../notes.js';
import { PendingBytes } from '../pending-bytes.js';
import { columnsIn } from './header.js';
import type { Header } from './header.js';
import { findOpening } from './opening.js';
import type { Wanted } from './opening.js';
import { CsvSplitter } from './splitter.js';
import type { CsvSink } from './splitter.js';

export class CsvReader {
  /** Without a header of its own, an input has one that names the columns. */
  header: Header | undefined;
  readonly #wanted: Wanted;
  readonly #sinkFor: (header: Header) => CsvSink;
  readonly #notes: Notes | undefined;
  readonly #start: PendingBytes;
  #splitter: CsvSplitter | undefined;

  /** `sinkFor` must check that the header has the columns. */
  constructor(wanted: Wanted, sinkFor: (header: Header) => CsvSink, notes?: Notes) {
    this.#wanted = wanted;
    this.#sinkFor = sinkFor;
    this.#notes = notes;
    this.#start = new PendingBytes(wanted.name);
  }

  get unfinishedLine(): number | undefined {
    const { held, line } = this.place;
    return held > 0 ? line : undefined;
  }

  /** Where the first row that is not complete begins. */
  get place(): { held: number; line: number } {
    return this.#splitter?.place ?? { held: this.#start.length, line: 1 };
  }

  /** Goes on below a header that was found before. */
  resume(found: Header, line: number): CsvSplitter {
    const { name, header: hasHeader, columns } = this.#wanted;
    // The project may have changed since.
    const names = hasHeader ? columnsIn(found.names, columns) : columns;
    const header = { ...found, names };
    const splitter = new CsvSplitter(name, header.separator.charCodeAt(0), this.#sinkFor(header), line);
    splitter.trims = header.isPadded ?? false;
    if (header.names.length > 1) {
      const bare = header.separator.repeat(names.length - 1);
      splitter.onEmptyRow = (text) => {
        // One with too few or too many cells is a row to no reader.
        const kind = text === bare ? 'blank rows' : text.replaceAll(' ', '') === bare ? 'spaces' : undefined;
        if (kind) this.#notes?.add({ kind, what: `the row ${JSON.stringify(text)} left out`, isObvious: true });
      };
    }
    this.header = header;
    return (this.#splitter = splitter);
  }

  push(bytes: Buffer): void {
    if (this.#splitter) return this.#splitter.push(bytes);
    this.#start.append(bytes);
    const limit = this.#start.endOfNewLines(bytes.length);
    if (limit > 0) this.#open(limit, false);
  }

  end(): void {
    if (!this.#splitter) {
      this.#start.endLine();
      this.#open(this.#start.length, true);
    }
    this.#splitter?.end();
  }

  #open(limit: number, isAll: boolean): void {
    const { bytes, length } = this.#start;
    const opening = findOpening(bytes.subarray(0, limit), isAll, this.#wanted);
    if (!opening) return;
    for (const note of opening.notes) this.#notes?.add(note);
    this.resume(opening.header, opening.header.nextLine).push(bytes.subarray(opening.end, length));
  }
}
