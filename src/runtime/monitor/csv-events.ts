// Gives a monitor the rows of CSV as RTLola writes it: a header that names the inputs and a time, `#` or nothing where
// an input has no event, and any spaces around a cell. The first row at fault ends the run.

import { UnreadableValue } from '../../monitors/data/read.js';
import type { MonitorValue } from '../../monitors/data/value.js';
import { CellCache } from '../../sources/cell-cache.js';
import { headerHint, NO_EVENT, timeColumnIn, type Header } from '../../sources/csv/header.js';
import { CsvReader } from '../../sources/csv/reader.js';
import { endOfCell, type CsvSink } from '../../sources/csv/splitter.js';
import { decodeText, LF } from '../../sources/pending-bytes.js';
import type { Spelling } from '../../sources/spelling.js';
import { secondEvent } from '../../sources/trace/splitter.js';
import { POWERS_OF_TEN } from '../../values/digits.js';
import { OntideError } from '../../values/errors.js';
import { NANO_DIGITS } from '../../values/time.js';
import type { Integer } from '../../values/value.js';
import { cellValue, outOfRange } from './input-values.js';
import type { Steps } from './steps.js';
import { TraceTimes } from './times.js';

const [HASH, MINUS, ZERO] = Buffer.from(`${NO_EVENT}-0`);
/** So many are exact in a double. */
const MOST_DIGITS = 15;

interface Fault {
  readonly message: string;
  readonly column: number;
}

export class CsvEvents implements CsvSink {
  readonly splitter: CsvReader;
  readonly #spelling: Spelling;
  #delimiter = 0;
  /** The byte of the decimal mark, if that is known from the start. */
  #point = -1;
  readonly #steps: Steps;
  readonly #file: string;
  readonly #times: TraceTimes;
  readonly #inSeconds: boolean;
  /** For each cell of a row, its input or -1. */
  #inputAt: readonly number[] = [];
  #timeCell = -1;
  /** For each input. */
  readonly #caches: readonly CellCache<MonitorValue>[];
  readonly #values: (MonitorValue | undefined)[];
  #time: Integer = 0;
  #fault: Fault | undefined;
  /** The parts of the numeral that was scanned last. */
  #whole = 0;
  #fraction = 0;
  #places = 0;

  constructor(steps: Steps, file: string, spelling: Spelling) {
    this.#spelling = spelling;
    this.#steps = steps;
    this.#file = file;
    this.#times = new TraceTimes(steps.specification);
    this.#inSeconds = steps.specification.language === 'rtlola';
    this.#caches = steps.inputs.map(() => new CellCache());
    this.#values = steps.inputs.map(() => undefined);
    const columns = steps.inputs.map(({ name }) => name);
    const format = /\.tsv$/i.test(file) ? 'tsv' : 'csv';
    const wanted = { name: file, format, header: true, columns, trims: true } as const;
    this.splitter = new CsvReader(wanted, (header) => this.#takeHeader(header), spelling.notes);
  }

  beginRow(): void {
    this.#fault = undefined;
  }

  plainCell(index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    this.#readCell(index, bytes, from, to, false);
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    this.#readCell(index, bytes, from, to, true);
  }

  endRow(cells: number, line: number): void {
    const steps = this.#steps;
    const time = this.#time;
    const values = this.#values;
    if (steps.isOver) return;
    if (cells !== this.#inputAt.length) {
      this.brokenRow(line, `has ${cells} ${cells === 1 ? 'cell' : 'cells'} instead of ${this.#inputAt.length}`);
    }
    if (this.#fault) throw this.#error(line, this.#fault);
    if (time < steps.time) throw this.#error(line, { message: this.#times.decrease(time, steps.time), column: 1 });
    const byRow = steps.specification.stepping === 'row';
    const again = byRow ? -1 : values.findIndex((value, input) => value !== undefined && steps.has(input, time));
    if (again >= 0) throw this.#error(line, { message: secondEvent(steps.inputs[again].name, time), column: 1 });
    if (!steps.moveTo(time)) return;
    for (let input = 0; input < values.length; input++) {
      const value = values[input];
      if (value !== undefined) steps.set(input, value);
    }
    if (byRow) steps.take();
  }

  brokenRow(line: number, problem: string): void {
    if (!this.#steps.isOver) throw this.#error(line, { message: `the row ${problem}`, column: 1 });
  }

  #takeHeader(header: Header): CsvSink {
    const { names, location, separator } = header;
    const { inputs } = this.#steps;
    const absent = inputs.find(({ name }) => !names.includes(name))?.name;
    if (absent !== undefined) {
      const looksLikeTrace = /^\d+\s*:/.test(names[0]);
      const hint = looksLikeTrace
        ? 'Only a file whose name ends in .trace is read as a trace.'
        : headerHint(absent, header);
      throw new OntideError('invalid', `the header has no column for the input ${absent}`, location, hint);
    }
    const time = timeColumnIn(names);
    if (time === undefined) {
      throw new OntideError('invalid', 'the header has no time column', location, 'Name it time, ts or timestamp.');
    }
    this.#timeCell = names.indexOf(time);
    this.#inputAt = names.map((name) => inputs.findIndex((input) => input.name === name));
    this.#spelling.follow(header);
    this.#delimiter = separator.charCodeAt(0);
    this.#point = this.#spelling.point?.charCodeAt(0) ?? -1;
    return this;
  }

  #readCell(index: number, bytes: Buffer, from: number, to: number, quoted: boolean): void {
    if (index === this.#timeCell && !(this.#inSeconds && this.#readSeconds(bytes, from, to))) {
      const text = bytes.toString('utf8', from, to);
      const plain = this.#spelling.number(text);
      const time = plain === undefined ? { problem: this.#problemWith(text) } : this.#times.ofText(plain);
      if (typeof time === 'object') this.#blame(bytes, from, time.problem);
      else this.#time = time;
    }
    const place = index < this.#inputAt.length ? this.#inputAt[index] : -1;
    if (place < 0) return;
    const { kind } = this.#steps.inputs[place].type;
    if (to === from ? kind !== 'string' : to === from + 1 && bytes[from] === HASH) this.#values[place] = undefined;
    else {
      const number = kind === 'int' || kind === 'float' ? this.#readNumber(place, bytes, from, to) : undefined;
      this.#values[place] =
        number ?? this.#caches[place].get(bytes, from, to) ?? this.#parse(place, bytes, from, to, quoted);
    }
  }

  #parse(place: number, bytes: Buffer, from: number, to: number, quoted: boolean): MonitorValue | undefined {
    const input = this.#steps.inputs[place];
    const text = decodeText(bytes, from, to);
    if (text === undefined) return this.#blame(bytes, from, 'this is not UTF-8');
    const { kind } = input.type;
    const plain = kind === 'int' || kind === 'float' ? this.#spelling.number(text) : text;
    if (plain === undefined) return this.#blame(bytes, from, `input ${input.name}: ${this.#problemWith(text)}`);
    const value = cellValue(quoted ? plain.replaceAll('""', '"') : plain, input.type);
    if (value instanceof UnreadableValue && this.#spelling.isMissing(text)) return undefined;
    if (value instanceof UnreadableValue) return this.#blame(bytes, from, `input ${input.name}: ${value.message}`);
    const problem = outOfRange(input, value);
    if (problem) return this.#blame(bytes, from, problem);
    // Between quotes, the same bytes stand for another text if they hold one.
    if (!text.includes('"')) this.#caches[place].add(bytes, from, to, value);
    return value;
  }

  #problemWith(text: string): string {
    // There is no project in which to set a key.
    const problem = this.#spelling.problemWith('double', text)?.replace(/\. [A-Z].*/, '');
    return `${JSON.stringify(text)} ${problem}. Write the numbers as in 1234.5, with commas between cells`;
  }

  /** False unless the bytes are digits, perhaps with a point among them. */
  #scanNumeral(bytes: Buffer, from: number, to: number): boolean {
    let at = from;
    let whole = 0;
    let fraction = 0;
    for (; (bytes[at] - ZERO) >>> 0 < 10; at++) whole = whole * 10 + (bytes[at] - ZERO);
    const point = at;
    if (bytes[at] === this.#point)
      for (at++; (bytes[at] - ZERO) >>> 0 < 10; at++) fraction = fraction * 10 + (bytes[at] - ZERO);
    this.#whole = whole;
    this.#fraction = fraction;
    this.#places = Math.max(0, at - point - 1);
    return at === to && point > from && point - from <= MOST_DIGITS;
  }

  #readSeconds(bytes: Buffer, from: number, to: number): boolean {
    if (!this.#scanNumeral(bytes, from, to) || this.#places > NANO_DIGITS) return false;
    this.#time = this.#times.ofSeconds(this.#whole, this.#fraction * POWERS_OF_TEN[NANO_DIGITS - this.#places]);
    return true;
  }

  /** Undefined for any but a short number that the input takes, which is then read by its text. */
  #readNumber(place: number, bytes: Buffer, from: number, to: number): number | undefined {
    const start = bytes[from] === MINUS ? from + 1 : from;
    if (to - start > MOST_DIGITS || !this.#scanNumeral(bytes, start, to)) return undefined;
    const input = this.#steps.inputs[place];
    const scale = POWERS_OF_TEN[this.#places];
    // Both operands are exact, so the quotient is correctly rounded.
    const size = (this.#whole * scale + this.#fraction) / scale;
    if (input.type.kind === 'float') return start > from ? -size : size;
    const value = start > from ? 0 - size : size;
    return this.#fraction === 0 && outOfRange(input, value) === undefined ? value : undefined;
  }

  #blame(bytes: Buffer, at: number, message: string): undefined {
    const lineFrom = at === 0 ? 0 : bytes.lastIndexOf(LF, at - 1) + 1;
    this.#fault ??= { message, column: bytes.toString('utf8', lineFrom, at).length + 1 };
  }

  #error(line: number, { message, column }: Fault): OntideError {
    return new OntideError('invalid', message, { file: this.#file, line, column });
  }
}
