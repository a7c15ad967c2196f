// A source's files as Flink tables, one for each, since Flink would read those of one table in any order.

import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Chunk } from '../../sources/chunk.js';
import { isCsv, type RowShape } from '../../sources/definition.js';
import { asReadError } from '../../sources/files/bytes.js';
import type { StoredFile } from '../../sources/files/time-order.js';
import type { Location } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import { csvLines, csvRecords } from './csv-layouts.js';
import type { Findings } from './findings.js';
import { clashesIn, jsonRecords } from './json-layout.js';
import { HELPERS, type Part } from './reading.js';
import { lineOf, refuseFindings, refusal } from './refusal.js';
import { readCsvStart, surveyLines, surveyRecords, type CsvStart } from './survey-csv.js';
import { surveyJson } from './survey-json.js';

/** Each is an operator of the job. */
const MOST_FILES = 100;
const COMPRESSED = /\.(deflate|gz|gzip|bz2|xz|zst)$/;
/** A marker of a missing cell that Java may take for a number. */
const LIKE_NUMBER = /\d|NaN|Infinity/;

function stampOf({ name, bytes }: StoredFile): Part['stamp'] {
  try {
    const { size, mtimeMs } = statSync(bytes.path);
    return { size, modified: Math.floor(mtimeMs / 1000) };
  } catch (error) {
    throw asReadError(error, name);
  }
}

function checkFile({ name, format, bytes }: StoredFile, location: Location | undefined): void {
  if (!isCsv(format) && format !== 'ndjson') {
    throw refusal(`the format ${format}, which ${name} has,`, location, 'Flink reads csv, tsv and ndjson.');
  }
  if (/^[._]/.test(basename(bytes.path)) || COMPRESSED.test(bytes.path)) {
    const hint = 'Flink skips a file whose name starts with "." or "_", and unpacks one by its ending. Rename it.';
    throw refusal(`the name of ${name}`, location, hint);
  }
}

export class FileParts {
  readonly #shape: RowShape;
  readonly #location: Location | undefined;
  /** From before any was read. */
  readonly #stamps: ReadonlyMap<StoredFile, Part['stamp']>;
  readonly #starts = new Map<string | undefined, CsvStart>();

  private constructor(shape: RowShape, files: readonly StoredFile[], location: Location | undefined) {
    this.#shape = shape;
    this.#location = location;
    this.#stamps = new Map(files.map((file) => [file, stampOf(file)]));
  }

  /** `location` is where the project names them. */
  static async open(shape: RowShape, files: readonly StoredFile[], location?: Location): Promise<FileParts> {
    if (files.length > MOST_FILES) {
      throw refusal(`a source of more than ${MOST_FILES} files`, location, 'Join them into fewer.');
    }
    for (const file of files) checkFile(file, location);
    const parts = new FileParts(shape, files, location);
    for (const file of files.filter(({ format }) => isCsv(format))) {
      parts.#starts.set(file.name, await readCsvStart(shape, file));
    }
    return parts;
  }

  /** For each chunk of the files. The SQL drops the lines before the rows by their text, and would drop their like. */
  check({ rows, file, lines, notes }: Chunk): void {
    refuseFindings(file, notes, this.#shape.source.time !== undefined);
    const { size = 0, vectors = [] } = this.#starts.get(file)?.lookalikes.rows ?? {};
    for (let like = 0; like < size; like++) {
      const row = lines.findIndex((_, at) =>
        vectors.every((vector, i) => Object.is(vector[like], rows.vectors[i][at])),
      );
      if (row >= 0) throw refusal('a row that repeats the header or a skipped line', lineOf(file, lines[row]));
    }
  }

  /** Once all the rows have been seen. */
  async partOf(file: StoredFile, findings: Findings): Promise<Pick<Part, 'name' | 'lay' | 'stamp'>> {
    const lay = await this.#layoutOf(file, findings);
    const place = { connector: 'filesystem', path: `file://${file.bytes.path}` };
    return {
      name: file.name,
      stamp: this.#stamps.get(file),
      lay(columns) {
        const layout = lay(columns);
        return { ...layout, options: { ...place, ...layout.options } };
      },
    };
  }

  async #layoutOf(file: StoredFile, findings: Findings): Promise<Part['lay']> {
    const shape = this.#shape;
    const start = this.#starts.get(file.name);
    if (!start) {
      const { columns } = shape.source;
      for (const { name } of [...clashesIn(columns), ...columns.filter((column) => HELPERS.test(column.name))]) {
        findings.refusals.set(name, refusal(`the column ${name}, beside the others,`, this.#location, 'Rename it.'));
      }
      await surveyJson(shape, file);
      return (read) => jsonRecords(read.length > 0 ? read : columns.slice(0, 1));
    }
    const records = start.isPlain && !findings.torn.has(file.name) && (await surveyRecords(file, start));
    if (records) {
      const typed = shape.source.columns.filter((column) => this.#isTyped(column, findings));
      return (read) =>
        csvRecords(
          shape,
          records,
          typed.filter((column) => read.includes(column)),
        );
    }
    const lines = await surveyLines(shape, file, start);
    return () => csvLines(shape, lines);
  }

  /** Whether Java makes of each of its cells what we do. A table's header is known by its text. */
  #isTyped({ name, type }: Column, { faulty, infinite }: Findings): boolean {
    const { source, dialect = {}, nulls } = this.#shape;
    if (source.time === undefined || dialect.decimal || name === dialect.clock) return false;
    if (faulty.has(name) || infinite.has(name) || nulls.some((marker) => LIKE_NUMBER.test(marker))) return false;
    return name === source.time ? type === 'integer' && !/\d/.test(name) : type === 'integer' || type === 'double';
  }
}
