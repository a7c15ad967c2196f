// Looks through a file for the names of its columns, and for what the undeclared ones hold.

import { isJsonObject, parseJsonAsSpelled } from '../languages/json.js';
import { parseTimestamp } from '../values/time.js';
import { CellCache } from './cell-cache.js';
import { ColumnTally, Kind, kindOfCell, kindOfJson } from './column-tally.js';
import { HeaderSink } from './csv-header.js';
import type { Header } from './csv-header.js';
import { CsvSplitter, delimiterOf, endOfCell } from './csv-splitter.js';
import type { CsvSink } from './csv-splitter.js';
import { isCsv, isRdf } from './definition.js';
import type { InputFile, Pipe } from './definition.js';
import { BLOCK_SIZE, readBlocks } from './file-bytes.js';
import { createJsonSplitter } from './json-splitter.js';
import { MinuteMemo } from './minute-memo.js';

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
/** JSON in which all keys are declared this far is not looked at further. */
const JSON_SAMPLE = 4 * BLOCK_SIZE;
/** Objects with more keys than this are using them as data. Nested ones may take up only half. */
const MOST_JSON_COLUMNS = 1000;
/** So many elements of an array become columns without being declared. */
const INFERRED_ELEMENTS = 16;
/** The first chunk of a pipe is what comes within this time of its first row. */
const FIRST_CHUNK_MS = 100;

function endOfDigits(bytes: Buffer, from: number): number {
  let at = from;
  while ((bytes[at] - ZERO) >>> 0 < 10) at++;
  return at;
}

/** Tells the commonest numbers without decoding them. */
function kindOfPlainNumber(bytes: Buffer, from: number, to: number): Kind | undefined {
  const start = bytes[from] === MINUS ? from + 1 : from;
  const point = endOfDigits(bytes, start);
  if (point === start || (bytes[start] === ZERO && point > start + 1)) return undefined;
  if (point === to) return Kind.integer;
  return bytes[point] === POINT && point + 1 < to && endOfDigits(bytes, point + 1) === to ? Kind.double : undefined;
}

class TallySink implements CsvSink {
  rows = 0;
  /** For each cell of a row. Undefined for one whose type is declared. */
  readonly #tallies: readonly (ColumnTally | undefined)[];
  readonly #delimiter: number;
  readonly #nulls: ReadonlySet<string>;
  readonly #markersHaveDigits: boolean;
  readonly #cache = new CellCache<Kind>();
  /** Of the row that is being read, which counts only if it is whole. */
  readonly #kinds: Kind[];
  readonly #minutes: readonly MinuteMemo[];

  constructor(tallies: readonly (ColumnTally | undefined)[], delimiter: number, nulls: readonly string[]) {
    this.#tallies = tallies;
    this.#delimiter = delimiter;
    this.#nulls = new Set(['', ...nulls]);
    this.#markersHaveDigits = nulls.some((marker) => /^-?\d/.test(marker));
    this.#kinds = tallies.map(() => Kind.missing);
    this.#minutes = tallies.map(() => new MinuteMemo());
  }

  beginRow(): void {}

  plainCell(index: number, bytes: Buffer, from: number): number {
    const to = endOfCell(bytes, from, this.#delimiter);
    this.quotedCell(index, bytes, from, to);
    return to;
  }

  quotedCell(index: number, bytes: Buffer, from: number, to: number): void {
    if (this.#tallies[index] === undefined) return;
    let kind = this.#markersHaveDigits ? undefined : kindOfPlainNumber(bytes, from, to);
    if (kind === undefined && this.#minutes[index].covers(bytes, from, to)) kind = Kind.timestamp;
    kind ??= this.#cache.get(bytes, from, to);
    if (kind === undefined) {
      const text = bytes.toString('utf8', from, to);
      kind = this.#nulls.has(text) ? Kind.missing : kindOfCell(text);
      this.#cache.add(bytes, from, to, kind);
      if (kind === Kind.timestamp && !this.#markersHaveDigits)
        this.#minutes[index].remember(text, Number(parseTimestamp(text)));
    }
    this.#kinds[index] = kind;
  }

  endRow(cells: number): void {
    if (cells !== this.#tallies.length) return;
    for (let i = 0; i < cells; i++) this.#tallies[i]?.add(this.#kinds[i]);
    this.rows++;
  }

  brokenRow(): void {}
}

interface Scan {
  push(bytes: Buffer): void;
  end(): void;
  /** Whether it has learnt all that it needs from this many bytes. */
  satisfied(bytesRead: number): boolean;
  hasRow(): boolean;
}

/** Gathers what the files of one stream or table hold. */
export class Survey {
  /** In the order in which they were met. A declared column has no tally. */
  readonly columns = new Map<string, ColumnTally | undefined>();
  /** Of the CSV files that have one. */
  readonly headers = new Map<InputFile, Header>();
  readonly #declared: ReadonlySet<string>;
  /** How far into each array the declared columns reach. */
  readonly #declaredElements = new Map<string, number>();
  readonly #nulls: readonly string[];
  #hasUndeclared = false;

  constructor(declared: ReadonlySet<string>, nulls: readonly string[]) {
    this.#declared = declared;
    this.#nulls = nulls;
    for (const name of declared) {
      for (const { 1: element, index } of name.matchAll(/\[(\d+)\]/g)) {
        const array = name.slice(0, index);
        this.#declaredElements.set(array, Math.max(Number(element) + 1, this.#declaredElements.get(array) ?? 0));
      }
    }
  }

  /** Waits for the first row of a pipe for at most `patience` milliseconds, if that is given. */
  async read(file: InputFile, patience?: number): Promise<void> {
    const { format, bytes } = file;
    if (isRdf(format)) throw new Error(`${file.name} is RDF, which has no columns`);
    const scan = isCsv(format) ? this.#scanCsv(file, format) : this.#scanJson(file, format);
    if (bytes.kind === 'pipe') return scanFirstChunk(scan, bytes, patience);
    let bytesRead = 0;
    for await (const block of readBlocks(bytes.path, file.name)) {
      scan.push(block);
      if (scan.satisfied((bytesRead += block.length))) return;
    }
    scan.end();
  }

  #meet(name: string): ColumnTally | undefined {
    if (!this.columns.has(name)) {
      const declared = this.#declared.has(name);
      this.columns.set(name, declared ? undefined : new ColumnTally());
      this.#hasUndeclared ||= !declared;
    }
    return this.columns.get(name);
  }

  #scanCsv(file: InputFile, format: 'csv' | 'tsv'): Scan {
    const delimiter = delimiterOf(format);
    let sink: TallySink | undefined;
    const onHeader = (header: Header): void => {
      const tallies = header.names.map((name) => (name === '' ? undefined : this.#meet(name)));
      this.headers.set(file, header);
      splitter.sink = sink = new TallySink(tallies, delimiter, this.#nulls);
    };
    const splitter = new CsvSplitter(file.name, delimiter, new HeaderSink(file.name, delimiter, onHeader));
    return {
      push: (bytes) => splitter.push(bytes),
      end: () => splitter.end(),
      satisfied: () => sink !== undefined && !this.#hasUndeclared,
      hasRow: () => sink !== undefined && sink.rows > 0,
    };
  }

  /** What an object or array holds is named by its path. */
  #tallyJson(name: string, value: unknown, depth: number): void {
    const declared = this.#declared.has(name);
    if (Array.isArray(value) && !declared) {
      const count = Math.min(value.length, Math.max(INFERRED_ELEMENTS, this.#declaredElements.get(name) ?? 0));
      for (let i = 0; i < count; i++) this.#tallyJson(`${name}[${i}]`, value[i], depth + 1);
    } else if (isJsonObject(value) && !declared) {
      for (const key of Object.keys(value)) this.#tallyJson(`${name}.${key}`, value[key], depth + 1);
    } else {
      const hasRoom = declared || this.columns.size < (depth === 0 ? MOST_JSON_COLUMNS : MOST_JSON_COLUMNS / 2);
      const tally = hasRoom ? this.#meet(name) : this.columns.get(name);
      if (!tally) return;
      tally.fromJson = true;
      tally.add(kindOfJson(value));
    }
  }

  #scanJson(file: InputFile, format: 'json' | 'ndjson'): Scan {
    let rows = 0;
    const splitter = createJsonSplitter(format, file.name, {
      parse: parseJsonAsSpelled,
      row: (value) => {
        if (!isJsonObject(value)) return;
        rows++;
        for (const name of Object.keys(value)) this.#tallyJson(name, value[name], 0);
      },
      brokenRow: () => undefined,
    });
    return {
      push: (bytes) => splitter.push(bytes),
      end: () => splitter.end(),
      satisfied: (bytesRead) => bytesRead >= JSON_SAMPLE && rows > 0 && !this.#hasUndeclared,
      hasRow: () => rows > 0,
    };
  }
}

async function scanFirstChunk(scan: Scan, pipe: Pipe, patience: number | undefined): Promise<void> {
  const enough = new AbortController();
  const stopAfter = (ms: number): NodeJS.Timeout => setTimeout(() => enough.abort(), ms);
  const waiting = patience === undefined ? undefined : stopAfter(patience);
  let gathering: NodeJS.Timeout | undefined;
  let bytesRead = 0;
  try {
    for await (const bytes of pipe.peek(enough.signal)) {
      scan.push(bytes);
      bytesRead += bytes.length;
      if (scan.satisfied(bytesRead) || (scan.hasRow() && bytesRead >= BLOCK_SIZE)) return;
      if (scan.hasRow()) gathering ??= stopAfter(FIRST_CHUNK_MS);
    }
    if (!enough.signal.aborted) scan.end();
  } finally {
    clearTimeout(waiting);
    clearTimeout(gathering);
  }
}
