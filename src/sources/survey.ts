// Looks through a file for the names of its columns, and for what the undeclared ones hold.

import { isJsonObject, parseJsonAsSpelled } from '../languages/json.js';
import { OntideError } from '../values/errors.js';
import { ColumnTally, kindOfJson } from './column-tally.js';
import { notAmong, noValueIn } from './csv/header.js';
import type { Header } from './csv/header.js';
import { CsvReader } from './csv/reader.js';
import { TallySink } from './csv/tally.js';
import { isCsv, isRdf } from './definition.js';
import type { InputFile } from './definition.js';
import type { Dialect } from './dialect.js';
import { BLOCK_SIZE } from './files/bytes.js';
import { scanInput } from './files/scan.js';
import type { Scan } from './files/scan.js';
import { isGeoJsonGeometry } from './json/features.js';
import { Keys } from './json/keys.js';
import { createJsonSplitter } from './json/splitter.js';
import { Spelling } from './spelling.js';
import { TraceSplitter } from './trace/splitter.js';
import { TraceTally } from './trace/tally.js';

/** JSON in which all keys are declared this far is not looked at further. */
const SAMPLE = 4 * BLOCK_SIZE;
/** Objects with more keys than this are using them as data. Nested ones may take up only half. */
const MOST_COLUMNS = 1000;
/** So many elements of an array become columns without being declared. */
const INFERRED_ELEMENTS = 16;

/** Gathers what the files of one stream or table hold. */
export class Survey {
  /** In the order in which they were met. A column whose type is known has no tally. */
  readonly columns = new Map<string, ColumnTally | undefined>();
  /** Of the CSV files that have one. */
  readonly headers = new Map<InputFile, Header>();
  /** What traces say of their times: the unit that a header names, and whether some are no whole numbers. */
  readonly traceTimes: { unit?: number; hasFractions: boolean } = { hasFractions: false };
  readonly #declared: ReadonlySet<string>;
  /** The declared columns, and those whose types an earlier run has settled. */
  readonly #known: ReadonlySet<string>;
  /** The objects and arrays that the settled columns lie in. */
  readonly #parents = new Set<string>();
  /** The objects that any known column lies in. */
  readonly #wholes = new Set<string>();
  /** How far into each array the declared columns reach. */
  readonly #declaredElements = new Map<string, number>();
  readonly #nulls: readonly string[];
  readonly #dialect: Dialect;
  /** The greatest length of each array that is longer than its columns reach. */
  readonly #cutArrays = new Map<string, number>();
  /** The first paths for which there was no room. */
  readonly #crowdedOut = new Set<string>();
  readonly #isSettled: boolean;
  #hasUnknown = false;

  constructor(
    kind: 'stream' | 'table',
    declared: ReadonlySet<string>,
    nulls: readonly string[],
    settled: readonly string[] = [],
    dialect: Dialect = {},
  ) {
    this.#dialect = dialect;
    this.#declared = declared;
    this.#known = new Set([...declared, ...settled]);
    for (const name of settled) for (const { index } of name.matchAll(/[.[]/g)) this.#parents.add(name.slice(0, index));
    for (const name of this.#known)
      for (const { index } of name.matchAll(/\./g)) this.#wholes.add(name.slice(0, index));
    this.#nulls = [...noValueIn(kind), ...nulls];
    this.#isSettled = settled.length > 0;
    for (const name of declared) {
      for (const { 1: element, index } of name.matchAll(/\[(\d+)\]/g)) {
        const array = name.slice(0, index);
        this.#declaredElements.set(array, Math.max(Number(element) + 1, this.#declaredElements.get(array) ?? 0));
      }
    }
  }

  /** Paths that have values and no column. Of an array that is cut short, its last member stands for the others. */
  get unreadPaths(): string[] {
    return [...Array.from(this.#cutArrays, ([name, length]) => `${name}[${length - 1}]`), ...this.#crowdedOut];
  }

  /**
   * A header is found by the `named` columns, and the `hoped` ones keep their spelling if it has them. It waits for the
   * first row of a pipe for at most `patience` milliseconds.
   */
  async read(file: InputFile, named: readonly string[], hoped: readonly string[], patience?: number): Promise<void> {
    const columns = [...new Set([...this.#known, ...this.columns.keys(), ...named, ...hoped])];
    const { format } = file;
    if (isRdf(format) || format === 'parquet') throw new Error(`${file.name} is no text with columns`);
    const spelling = new Spelling(this.#dialect, file.found);
    let scan: Scan;
    if (format === 'trace') scan = this.#scanTrace(file);
    else
      scan = isCsv(format)
        ? this.#scanCsv(file, format, columns, named, spelling)
        : this.#scanJson(file, format, columns, spelling);
    await scanInput(file, scan, this.#dialect.encoding, patience);
  }

  #meet(name: string): ColumnTally | undefined {
    if (!this.columns.has(name)) {
      const isKnown = this.#known.has(name);
      this.columns.set(name, isKnown ? undefined : new ColumnTally());
      this.#hasUnknown ||= !isKnown;
    }
    return this.columns.get(name);
  }

  #scanCsv(
    file: InputFile,
    format: 'csv' | 'tsv',
    columns: readonly string[],
    named: readonly string[],
    spelling: Spelling,
  ): Scan {
    let sink: TallySink | undefined;
    const lacks = notAmong(columns, named);
    const wanted = { name: file.name, format, dialect: this.#dialect, header: true, columns, lacks };
    const reader = new CsvReader(wanted, (header) => {
      const { names, separator, location, hint } = header;
      if (hint && names.length === 1 && this.#declared.size === 0) {
        throw new OntideError('invalid', `the header has one column, ${JSON.stringify(names[0])}`, location, hint);
      }
      const tallies = names.map((name) => (name === '' ? undefined : this.#meet(name)));
      this.headers.set(file, header);
      spelling.follow(header);
      return (sink = new TallySink(tallies, separator.charCodeAt(0), this.#nulls, spelling));
    });
    return {
      push: (bytes) => reader.push(bytes),
      end: () => {
        reader.end();
        const header = this.headers.get(file);
        if (!sink || header?.names.length !== 1 || sink.wideRows <= sink.rows) return;
        const hint =
          'The first line must name the columns. Leave out a title or comment above it with "skip". If the commas are decimal marks, set decimal: ",".';
        throw new OntideError('invalid', 'the header has one cell, but most rows have more', header.location, hint);
      },
      satisfied: () => sink !== undefined && !this.#hasUnknown,
      hasRow: () => sink !== undefined && sink.rows > 0,
    };
  }

  /** A name may have its first event anywhere, so all of a file is looked at unless an earlier run has done so. */
  #scanTrace({ name }: InputFile): Scan {
    const tally = new TraceTally((column) =>
      this.columns.size < MOST_COLUMNS || this.#known.has(column) ? this.#meet(column) : this.columns.get(column),
    );
    const splitter = new TraceSplitter(name, 'any', tally);
    const noteTimes = (): void => {
      this.traceTimes.unit ??= splitter.unit;
      this.traceTimes.hasFractions ||= tally.hasFractions;
    };
    return {
      push: (bytes) => {
        splitter.push(bytes);
        noteTimes();
      },
      end: () => {
        splitter.end();
        noteTimes();
        if (!tally.firstFault || this.columns.size + this.#declared.size > 0) return;
        const { message, ...place } = tally.firstFault;
        throw new OntideError('syntax', `no event can be read: ${message}`, { file: name, ...place });
      },
      satisfied: (bytesRead) => this.#isSettled && bytesRead >= SAMPLE && !this.#hasUnknown,
      hasRow: () => tally.hasEvent,
    };
  }

  /** What an object or array holds is named by its path. */
  #tallyJson(name: string, value: unknown, depth: number, spelling: Spelling): void {
    const declared = this.#declared.has(name);
    if (Array.isArray(value) && !declared) {
      const count = Math.min(value.length, Math.max(INFERRED_ELEMENTS, this.#declaredElements.get(name) ?? 0));
      if (value.length > Math.max(count, this.#cutArrays.get(name) ?? 0) && this.#cutArrays.size < MOST_COLUMNS) {
        this.#cutArrays.set(name, value.length);
      }
      for (let i = 0; i < count; i++) this.#tallyJson(`${name}[${i}]`, value[i], depth + 1, spelling);
      return;
    }
    if (isJsonObject(value) && !declared) {
      // A geometry is a column itself. So are a point's few parts, and those that are asked for.
      const isGeometry = isGeoJsonGeometry(value);
      const hasParts = !isGeometry || value.type === 'Point' || this.#wholes.has(name);
      for (const key of hasParts ? Object.keys(value) : [])
        this.#tallyJson(`${name}.${key}`, value[key], depth + 1, spelling);
      if (!isGeometry) return;
    }
    if (value !== null || !this.#parents.has(name)) {
      const hasRoom = declared || this.columns.size < (depth === 0 ? MOST_COLUMNS : MOST_COLUMNS / 2);
      const tally = hasRoom ? this.#meet(name) : this.columns.get(name);
      if (!this.columns.has(name) && this.#crowdedOut.size < MOST_COLUMNS) this.#crowdedOut.add(name);
      if (!tally) return;
      tally.fromJson = true;
      tally.add(kindOfJson(value, spelling));
    }
  }

  #scanJson(file: InputFile, format: 'json' | 'ndjson', columns: readonly string[], spelling: Spelling): Scan {
    const keys = new Keys(columns);
    let rows = 0;
    let firstFault: OntideError | undefined;
    const refuse = (line: number, problem: string): void => {
      const hint =
        format === 'ndjson' ? 'NDJSON has one object a line. For an array of objects, the format is json.' : undefined;
      firstFault ??= new OntideError(
        'syntax',
        `no row can be read, and the first ${problem}`,
        { file: file.name, line, column: 1 },
        hint,
      );
    };
    const splitter = createJsonSplitter(format, file.name, {
      parse: (source) => parseJsonAsSpelled({ ...source, limits: file.limits }),
      row: (value, line) => {
        if (!isJsonObject(value)) return refuse(line, 'is not an object');
        rows++;
        const row = keys.matched(value);
        for (const name of Object.keys(row)) this.#tallyJson(name, row[name], 0, spelling);
      },
      brokenRow: refuse,
    });
    return {
      push: (bytes) => splitter.push(bytes),
      end: () => {
        splitter.end();
        if (firstFault && this.columns.size + this.#declared.size === 0) throw firstFault;
      },
      satisfied: (bytesRead) => bytesRead >= SAMPLE && rows > 0 && !this.#hasUnknown,
      hasRow: () => rows > 0,
    };
  }
}
