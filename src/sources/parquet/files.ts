// The Parquet files of one stream or table, in a DuckDB of their own that can read nothing else.

import type { Database } from '../../plan/database.js';
import { quoteText } from '../../sql/quoting.js';
import { firstLineOf } from '../../store/duckdb/faults.js';
import { Instance } from '../../store/duckdb/instance.js';
import { ScratchFolder } from '../../store/duckdb/scratch.js';
import { rowsOf } from '../../values/batch.js';
import type { Batch } from '../../values/batch.js';
import { OntideError } from '../../values/errors.js';
import { parseGeometry } from '../../values/geometry/read.js';
import type { Column, Value, ValueType } from '../../values/value.js';
import type { InputFile } from '../definition.js';
import type { FileColumn } from './conversions.js';
import { naturalType } from './conversions.js';

const pathOf = ({ bytes }: InputFile): string => (bytes.kind === 'file' ? bytes.path : '');

/** Gives WKT, WKB and GeoJSON their canonical form. Other text stays, for the function that meets it to report. */
function withGeometries({ size, vectors }: Batch, columns: readonly Column[]): Batch {
  const canonical = (text: Value): Value => (text === null ? null : (parseGeometry(text as string) ?? text));
  return {
    size,
    vectors: vectors.map((each, i) => (columns[i].type === 'geometry' ? Array.from(each, canonical) : each)),
  };
}

export class ParquetFiles implements Database {
  readonly files: readonly InputFile[];
  /** By name. The fields of a struct are named by their paths, as in JSON. */
  readonly columns = new Map<string, FileColumn>();
  /** What stands after FROM. It has the columns `file_index` and `file_row_number` too. */
  from = '';
  readonly #instance: Instance;
  readonly #scratch: ScratchFolder;

  private constructor(files: readonly InputFile[], instance: Instance, scratch: ScratchFolder) {
    this.files = files;
    this.#instance = instance;
    this.#scratch = scratch;
  }

  static async open(files: readonly InputFile[]): Promise<ParquetFiles> {
    const scratch = new ScratchFolder();
    // DuckDB takes each name for a pattern.
    const patterns = files.map((file) => pathOf(file).replace(/[[*?]/g, '[$&]'));
    const allowed = [...new Set([...files.map(pathOf), ...patterns])].map(quoteText).join(', ');
    const setUp = `SET allowed_paths = [${allowed}]; SET parquet_metadata_cache = true; SET enable_external_file_cache = false`;
    const opened = new ParquetFiles(files, await Instance.open(':memory:', scratch.path, setUp), scratch);
    try {
      await opened.#describe(`read_parquet([${patterns.map(quoteText).join(', ')}], union_by_name = true)`);
    } catch (error) {
      await opened.close();
      throw error;
    }
    return opened;
  }

  async *query(...[statement, signal]: Parameters<Database['query']>): AsyncGenerator<Batch> {
    try {
      for await (const batch of this.#instance.query(statement, signal)) yield withGeometries(batch, statement.columns);
    } catch (error) {
      if (error instanceof OntideError || signal?.aborted) throw error;
      const reason = this.files.reduce(
        (text, file) => text.replaceAll(pathOf(file), () => file.name),
        firstLineOf(error),
      );
      const names = `${this.files[0].name}${this.files.length > 1 ? ` and ${this.files.length - 1} more` : ''}`;
      throw new OntideError(/^IO Error/.test(reason) ? 'io' : 'invalid', `cannot read ${names} as Parquet: ${reason}`);
    }
  }

  select(text: string, types: readonly ValueType[], signal?: AbortSignal): AsyncGenerator<Batch> {
    return this.query({ text, parameters: [], columns: types.map((type) => ({ name: '', type })) }, signal);
  }

  /** For a small result. */
  async rows(text: string, ...types: ValueType[]): Promise<Value[][]> {
    const batches: Batch[] = [];
    for await (const batch of this.select(text, types)) batches.push(batch);
    return batches.flatMap(rowsOf);
  }

  async close(): Promise<void> {
    await this.#instance.close();
    this.#scratch.remove();
  }

  /** They are renamed by place, so that none hides DuckDB's own columns. */
  async #describe(reader: string): Promise<void> {
    const described = (select: string): Promise<Value[][]> =>
      this.rows(`SELECT column_name, column_type FROM (DESCRIBE ${select})`, 'string', 'string');
    const add = async (name: string, sql: string, sqlType: string): Promise<void> => {
      if (!/^STRUCT.*\)$/s.test(sqlType)) return void this.columns.set(name, { sql, sqlType });
      for (const [field, type] of await described(`SELECT unnest(${sql}) FROM ${this.from}`)) {
        await add(`${name}.${String(field)}`, `struct_extract(${sql}, ${quoteText(String(field))})`, String(type));
      }
    };
    const columns = await described(`SELECT * FROM ${reader}`);
    this.from = `${reader} AS file(${columns.map((_, place) => `p${place}`).join(', ')})`;
    for (const [place, [name, type]] of columns.entries()) await add(String(name), `p${place}`, String(type));
  }
}

export async function parquetColumns(files: readonly InputFile[]): Promise<Column[]> {
  const opened = await ParquetFiles.open(files);
  await opened.close();
  return Array.from(opened.columns, ([name, { sqlType }]) => ({ name, type: naturalType(sqlType) }));
}
