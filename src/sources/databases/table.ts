// A table or view in a database: how it is found, read whole, and left where it is.

import type { Residence, ResidentColumn } from '../../plan/database.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { UTC } from '../../values/time.js';
import type { Zone } from '../../values/time.js';
import type { ValueType } from '../../values/value.js';
import type { Chunk, Clock } from '../chunk.js';
import type { RowShape } from '../definition.js';
import { resultValue, RowReader } from './cells.js';
import type { FoundColumn, FoundTable, ListedTable, TableName } from './driver.js';
import type { Pool } from './pool.js';

const NAME_PART = '"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^.]+';
const QUALIFIED = new RegExp(`^(?:(${NAME_PART})\\.)?(${NAME_PART})$`);

function unquote(part: string): string {
  return /^(["`]).*\1$/s.test(part) ? part.slice(1, -1).replaceAll(part[0] + part[0], part[0]) : part;
}

/** The exact spelling wins, but case need not match. */
function choose(tables: readonly ListedTable[], written: string, usualSchema?: string): ListedTable | undefined {
  const [, schema, name = written] = QUALIFIED.exec(written) ?? [];
  const readings: TableName[] = [
    { schema: schema ? unquote(schema) : usualSchema, name: unquote(name) },
    { schema: usualSchema, name: written },
  ];
  for (const fold of [(text: string) => text, (text: string) => text.toLowerCase()]) {
    for (const wanted of readings) {
      const named = tables.filter((table) => fold(table.name) === fold(wanted.name));
      const found = named.find((table) =>
        wanted.schema ? fold(table.schema) === fold(wanted.schema) : table.isVisible,
      );
      if (found) return found;
    }
  }
  return undefined;
}

/** For SQL that cannot apply the zone as we do, which is then left to the reader of its result. */
export function withZone(text: string, zone: Zone): ResidentColumn {
  return { sql: zone.name === UTC.name ? text : `CONCAT(${text}, '[${zone.name}]')`, isOpaque: true };
}

export class DatabaseTable {
  readonly pool: Pool;
  readonly found: FoundTable;

  private constructor(pool: Pool, found: FoundTable) {
    this.pool = pool;
    this.found = found;
  }

  static async find(pool: Pool, written: string, usualSchema?: string): Promise<DatabaseTable> {
    const tables = await pool.driver.list(pool.ask);
    const table = choose(tables, written, usualSchema);
    if (table) return new DatabaseTable(pool, await pool.driver.describe(pool.ask, table));
    const names = tables.map(({ schema, name, isVisible }) => (isVisible ? name : `${schema}.${name}`));
    const hint = `${choices('It has', written, names)} Name one with "table".`;
    throw new OntideError('unknown', `${pool.address.name} has no table ${written}`, undefined, hint);
  }

  /** How messages call it. */
  get name(): string {
    return `${this.pool.address.name} ${this.found.name}`;
  }

  /** In the order of the source's, each of which is known to be there. */
  columnsOf({ source }: RowShape): FoundColumn[] {
    return source.columns.flatMap(({ name }) => this.found.columns.find((column) => column.name === name) ?? []);
  }

  readerFor(shape: RowShape, clock?: Clock): RowReader {
    return new RowReader(shape, this.columnsOf(shape), this.name, clock);
  }

  /** The statement whose rows a RowReader takes. */
  select(shape: RowShape, clauses = ''): string {
    const columns = this.columnsOf(shape).map(({ sql, read = sql }) => read);
    return `SELECT ${columns.join(', ')} FROM ${this.found.sql} ${clauses}`;
  }

  async hasMoreThan(rows: number): Promise<boolean> {
    return (await this.pool.ask(`SELECT 1 FROM ${this.found.sql} LIMIT 1 OFFSET ${rows}`)).length > 0;
  }

  async *chunks(
    shape: RowShape,
    clauses?: string,
    options?: { clock?: Clock; signal?: AbortSignal },
  ): AsyncGenerator<Chunk> {
    const reader = this.readerFor(shape, options?.clock);
    for await (const page of this.pool.pages(this.select(shape, clauses), [], options?.signal)) yield reader.read(page);
  }

  async residence(shape: RowShape): Promise<Residence> {
    const { source, zone } = shape;
    const columns = new Map<string, ResidentColumn>();
    for (const [place, found] of this.columnsOf(shape).entries()) {
      columns.set(found.name, await this.#resident(found, source.columns[place].type, zone));
    }
    // As in a file, a row that lacks part of its key is no row.
    const doubtful = source.key?.filter((name) => !this.found.key?.includes(name)) ?? [];
    const present = doubtful.map((name) => `${columns.get(name)?.sql} IS NOT NULL`).join(' AND ');
    const from = present ? `(SELECT * FROM ${this.found.sql} WHERE ${present})` : this.found.sql;
    return { database: this.pool, dialect: this.pool.driver.dialect, from, columns };
  }

  async #resident(found: FoundColumn, type: ValueType, zone: Zone): Promise<ResidentColumn> {
    if (type === found.type) {
      const column = found.resident(zone);
      if (column.isOpaque || !found.isOrdinary || (await this.#hasOrdinaryEnds(found))) return column;
      return { ...column, sql: `CASE WHEN ${found.isOrdinary} THEN ${column.sql} END` };
    }
    if (type === 'decimal' && found.type === 'integer')
      return { sql: `CAST(${found.resident(zone).sql} AS DECIMAL(20, 0))` };
    if (type === 'timestamp') return withZone(found.text, zone);
    return { sql: found.text, isOpaque: type !== 'string' };
  }

  /** A test of each value would hide the index. It tells at no cost whether there are any such values. */
  async #hasOrdinaryEnds({ sql, type, isIndexed }: FoundColumn): Promise<boolean> {
    if (!isIndexed) return false;
    const [ends] = await this.pool.ask(`SELECT MIN(${sql}), MAX(${sql}) FROM ${this.found.sql}`);
    return ends.every((end) => end === null || resultValue(type, end) !== null);
  }
}
