// Finds the header and the separator of CSV: the first line that, cut at some separator, names the columns that are
// wanted. Lines are judged one by one, so it makes no difference how many have come.

import { OntideError } from '../../values/errors.js';
import type { Dialect } from '../dialect.js';
import type { Note } from '../notes.js';
import { columnsIn, notAmong, refuseRepeats, separatorSetting } from './header.js';
import type { Header } from './header.js';
import { afterLineEnd, delimiterOf, endOfCell } from './splitter.js';
import { textRows } from './text-rows.js';
import { LF } from '../pending-bytes.js';

export interface Wanted {
  /** How messages call the input. */
  readonly name: string;
  readonly format: 'csv' | 'tsv';
  readonly dialect?: Dialect;
  /** Without one, the cells are the `columns` in order. */
  readonly header: boolean;
  readonly columns: readonly string[];
  /** Those of them that the header need not have. */
  readonly lacks?: readonly string[];
  /** Spaces around cells are dropped whatever the header looks like. */
  readonly trims?: boolean;
  readonly allowsRepeats?: boolean;
  /** Its sender may not write as the stream's files do, so a header counts that `separator` or `skip` would miss. */
  readonly isPushed?: boolean;
}

export interface Opening {
  readonly header: Header;
  /** The place of its `nextLine`. */
  readonly end: number;
  readonly notes: readonly Note[];
}

/** A line, or several if it has a quoted line break. */
interface Record {
  readonly text: string;
  readonly line: number;
  readonly nextLine: number;
  readonly end: number;
}

interface Candidate {
  readonly record: Record;
  readonly separator: string;
  readonly cells: readonly string[];
  readonly names: readonly string[];
  readonly isPadded: boolean;
  readonly hits: number;
}

/** Of two that fit equally well the first wins, since the commas may be decimal marks. */
export const SEPARATORS = ['\t', ';', '|', ','];
export const SEPARATOR_LINE = /^"?sep=([\t !#-/:-@[-`{-~])"?[,;\t]*$/i;
/** So many lines may stand above the header, and so many may it have itself. */
export const LONGEST_TITLE = 50;
/** As many as a spreadsheet has columns. */
const MOST_CELLS = 16_384;
const BLANK = /^[\s,;|]*$/;
const OPEN_QUOTE = /(?:^|[,;|\t] *)"[^"]*(?:""[^"]*)*$/;

function isOpen(text: string): boolean {
  return text.split('"').length % 2 === 0 && OPEN_QUOTE.test(text);
}

function quoted(separator: string): string {
  return separator === '\t' ? 'tabs' : `"${separator}"`;
}

/** For a row that is to have so many cells. In `a;1,5` the comma is a decimal mark. */
export function separatorFor(row: string, cells: number, usual: string): string {
  const others = SEPARATORS.filter((each) => each !== usual && row.includes(each));
  if (others.length === 0) return usual;
  const fits = (each: string): boolean => textRows('', Buffer.from(row), each).rows.at(0)?.cells.length === cells;
  const mayBeMarks = usual === ',' && !/(?<!\d),|,(?!\d)/.test(row);
  return (mayBeMarks ? [...others, usual] : [usual, ...others]).find(fits) ?? usual;
}

class Search {
  readonly #wanted: Wanted;
  readonly #needed: readonly string[];
  readonly #usual: string;
  /** By the project, or by a `sep=` line. */
  #stated: string | undefined;
  #best: Candidate | undefined;
  /** The lines that were passed over, but for blank ones. */
  readonly #above: Record[] = [];

  constructor(wanted: Wanted) {
    const { columns, lacks = [], format, dialect } = wanted;
    this.#wanted = wanted;
    this.#needed = columns.filter((name) => !lacks.includes(name));
    this.#usual = String.fromCharCode(delimiterOf(format, dialect));
    this.#stated = format === 'csv' ? dialect?.separator : undefined;
  }

  /** `bytes` are whole lines. */
  run(bytes: Buffer, isAll: boolean): Opening | undefined {
    const { header, isPushed, dialect: { skip } = {} } = this.#wanted;
    let skipped: Record | undefined;
    for (let [from, line] = [0, 1]; from < bytes.length; line++) {
      const to = endOfCell(bytes, from, LF);
      let record = { text: bytes.toString('utf8', from, to), line, nextLine: line + 1, end: afterLineEnd(bytes, to) };
      const [start, stated] = [from, line === 1 ? SEPARATOR_LINE.exec(record.text)?.[1] : undefined];
      from = record.end;
      if (stated) {
        this.#stated ??= stated;
        if (!skip) this.#above.push(record);
      }
      if (stated || (header ? BLANK.test(record.text) : record.text === '')) continue;
      if (line <= (skip ?? 0)) {
        if (!header || !isPushed) continue;
        if (this.#judge(record)?.hits === this.#needed.length) return this.#conclude(record);
        [this.#best, skipped] = [undefined, record];
        continue;
      }
      if (!header) return this.#byPlace(record, start);
      const first = record;
      while (isOpen(record.text) && record.end < bytes.length && record.nextLine - line < LONGEST_TITLE) {
        const next = endOfCell(bytes, record.end, LF);
        const text = bytes.toString('utf8', start, next);
        record = { text, line, nextLine: record.nextLine + 1, end: afterLineEnd(bytes, next) };
      }
      if (isOpen(record.text) && !isAll && record.nextLine - line < LONGEST_TITLE) return undefined;
      const best = this.#judge(isOpen(record.text) ? first : record);
      const isOver = skip !== undefined || this.#above.length >= LONGEST_TITLE;
      if (isOver || (best && (best.hits === this.#needed.length || best.hits > Math.max(1, this.#needed.length / 2)))) {
        return this.#conclude(first);
      }
      this.#above.push(first);
    }
    if (isAll && skipped && !this.#best && this.#judge(skipped)) return this.#conclude(skipped);
    const last = this.#above.findLast(({ text }) => !SEPARATOR_LINE.test(text));
    return isAll && last ? this.#conclude(last) : undefined;
  }

  #separatorsIn(text: string): string[] {
    const first = this.#stated ?? this.#usual;
    if (this.#stated !== undefined && !(this.#wanted.isPushed && this.#wanted.header)) return [first];
    return [first, ...SEPARATORS.filter((each) => each !== first && text.includes(each))];
  }

  #cut(record: Record, separator: string): Candidate | undefined {
    const { name, columns, trims = false } = this.#wanted;
    const split = (isTrimmed: boolean): readonly string[] | undefined =>
      record.text.includes('"') || isTrimmed
        ? textRows(name, Buffer.from(record.text), separator, isTrimmed).rows.at(0)?.cells
        : record.text.split(separator);
    const plain = split(trims);
    if (!plain) return undefined;
    if (plain.length > MOST_CELLS) {
      const location = { file: name, line: record.line, column: 1 };
      throw new OntideError('limit', `a header may have ${MOST_CELLS} cells, and this has ${plain.length}`, location);
    }
    const isSpaced = plain.length > 1 && plain.every((cell, place) => place === 0 || cell.startsWith(' '));
    const isMeant = record.text.includes(`${separator}" `) || columns.some((column) => column.startsWith(' '));
    const isPadded = trims || (isSpaced && !isMeant);
    const cells = (isPadded ? split(true) : undefined) ?? plain;
    const names = columnsIn(cells, columns);
    const hits = this.#needed.length - notAmong(this.#needed, names).length;
    return { record, separator, cells, names, isPadded, hits };
  }

  /** The best so far. Among equals the first line wins, and in it the usual separator if that cuts it at all. */
  #judge(record: Record): Candidate | undefined {
    for (const separator of this.#separatorsIn(record.text)) {
      const [candidate, best] = [this.#cut(record, separator), this.#best];
      const isUncut = best?.record === record && best.cells.length === 1;
      if (candidate && (!best || candidate.hits > best.hits || (isUncut && candidate.hits === best.hits))) {
        this.#best = candidate;
      }
    }
    return this.#best;
  }

  #conclude(last: Record): Opening {
    const { name: file, format, dialect, trims } = this.#wanted;
    if (!this.#best) {
      const message = 'the header has a quote that is not closed at the end of its cell';
      throw new OntideError('syntax', message, { file, line: last.line, column: 1 });
    }
    const { record, cells, names, isPadded, hits } = this.#best;
    // A single column is saved with no separator at all, so its decimal commas have no quotes.
    const hasBareCommas = cells.length === 1 && dialect?.decimal === ',' && this.#stated === undefined;
    const separator = hasBareCommas && this.#best.separator === ',' ? ';' : this.#best.separator;
    const { line, nextLine, end } = record;
    const hint = hits < this.#needed.length || names.length === 1 ? this.#otherSeparator(this.#best) : undefined;
    const isForeign = (format === 'csv' && separator !== (dialect?.separator ?? separator)) || undefined;
    const header = { names, location: { file, line, column: 1 }, separator, isForeign, isPadded, nextLine, hint };
    if (hits === this.#needed.length && !this.#wanted.allowsRepeats) refuseRepeats(header);
    const notes = this.#notesOn(this.#best.separator, line);
    const renamed = names.findIndex((name, place) => name !== cells[place].trim() && name !== cells[place]);
    if (renamed >= 0)
      notes.push({ kind: 'names', what: `${JSON.stringify(cells[renamed])} as the column ${names[renamed]}` });
    if (hits === this.#needed.length && !trims) this.#refuseRowAbove(this.#best);
    return { header, end, notes };
  }

  /** A title is passed over, but a row must not be. */
  #refuseRowAbove({ record, separator, cells: { length } }: Candidate): void {
    const above = this.#above.find(({ line }) => line === record.line - 1);
    const cells = (above && !above.text.startsWith('#') && this.#cut(above, separator)?.cells) || [];
    if (!above || length < 3 || cells.length !== length || cells.includes('') || !/\d/.test(above.text)) return;
    const location = { file: this.#wanted.name, line: above.line, column: 1, excerpt: above.text };
    const hint = `Put the header first. If the lines above it are a title, set skip: ${above.line}.`;
    throw new OntideError('invalid', `this looks like a row, but the header is on line ${record.line}`, location, hint);
  }

  #otherSeparator({ record, separator, hits, cells }: Candidate): string | undefined {
    const other = SEPARATORS.find((each) => {
      const rival = each === separator ? undefined : this.#cut(record, each);
      return rival && (rival.hits > hits || (rival.hits === hits && rival.cells.length > cells.length));
    });
    if (other === undefined || this.#stated === undefined) return undefined;
    const remedy = `Write it with ${quoted(separator)}, or leave out the key.`;
    return `The header has ${quoted(other)} between its cells, but ${separatorSetting(separator)} is set. ${remedy}`;
  }

  #byPlace({ text, line }: Record, start: number): Opening {
    const { name: file, columns: names } = this.#wanted;
    const separator = this.#stated ?? separatorFor(text, names.length, this.#usual);
    const header = { names, location: { file, line, column: 1 }, separator, nextLine: line };
    return { header, end: start, notes: this.#notesOn(separator, line) };
  }

  #notesOn(separator: string, line: number): Note[] {
    const notes: Note[] = [];
    if (separator !== this.#usual) {
      notes.push({
        kind: 'separator',
        what: `${quoted(separator)} between cells`,
        setting: separatorSetting(separator),
      });
    }
    if (this.#above.some((above) => above.line < line)) {
      const what = `${line === 2 ? 'its first line' : `its first ${line - 1} lines`} left out`;
      notes.push({ kind: 'skip', what, setting: `skip: ${line - 1}` });
    }
    return notes;
  }
}

/**
 * Undefined if it takes more than these whole lines to tell, or if `isAll` and there are none. If no line names all the
 * columns, the header is the one that comes nearest.
 */
export function findOpening(lines: Buffer, isAll: boolean, wanted: Wanted): Opening | undefined {
  return new Search(wanted).run(lines, isAll);
}
