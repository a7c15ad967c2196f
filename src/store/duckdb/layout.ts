// How a stream's rows lie in two tables of one shape. Late rows have their own, so that the other stays nearly in
// time order, and DuckDB can skip most of it. Tables and columns go by number, so users' names never reach SQL.

import { TIME_COLUMN } from '../../plan/catalog.js';
import type { Source } from '../../plan/catalog.js';
import type { Residence, ResidentColumn } from '../../plan/database.js';
import { OntideError } from '../../values/errors.js';
import type { Column } from '../../values/value.js';
import { SQL_TYPES, sidedSql } from './cells.js';
import type { StreamShape } from './protocol.js';

export interface StoredColumn extends Column {
  /** The latest time of a row that has its value in the side column, while there is one. */
  readonly unfitUntil?: number;
}

/** It is stored as JSON, and is part of the format. */
export interface Layout {
  readonly id: number;
  readonly time?: string;
  readonly rdf: boolean;
  /** All that the stream has ever had. That at place 3 is `c3` in SQL, and its side column is `s3`. */
  readonly columns: readonly StoredColumn[];
  /** The places of those that it has now, in the order of a batch's vectors. */
  readonly current: readonly number[];
  /** The places of its key's. */
  readonly key: readonly number[];
  /** The tables' columns after `time` and `arrival`, in their order. */
  readonly fields: readonly string[];
}

export function tableOf({ id }: Layout, isLate: boolean): string {
  return `${isLate ? 'late' : 'rows'}_${id}`;
}

export function tablesOf(layout: Layout): string[] {
  return [tableOf(layout, false), tableOf(layout, true)];
}

function checkShape(stored: Layout, { name, columns, time, rdf = false }: StreamShape): void {
  const refusal = (change: string, remedy: string): OntideError => {
    const hint = `${remedy}, or start afresh with another name for the stream or another --data-dir.`;
    return new OntideError('invalid', `stream ${name}: ${change}`, undefined, hint);
  };
  if (rdf !== stored.rdf) {
    const [was, is] = rdf ? ['rows', 'RDF'] : ['RDF', 'rows'];
    throw refusal(`it is stored as ${was}, and is now declared as ${is}`, 'Declare it as before');
  }
  if (time !== stored.time) {
    const [was, is] = [stored.time, time].map((column) => (column === undefined ? 'no column' : `column ${column}`));
    throw refusal(
      `its stored rows have their time from ${was}, and it is now taken from ${is}`,
      'Set `time` as before',
    );
  }
  for (const { name: column, type } of columns) {
    const was = stored.columns.find((each) => each.name === column)?.type ?? type;
    if (was === type) continue;
    const remedy = `Declare it as ${was} under \`columns\`, give the column another name`;
    throw refusal(`column ${column} is stored as ${was}, and its type is now ${type}`, remedy);
  }
}

/** With the columns of `shape`, and all that it had. */
export function reshaped(stored: Layout | undefined, shape: StreamShape, freeId: number): Layout {
  if (stored) checkShape(stored, shape);
  const columns = [...(stored?.columns ?? [])];
  const fields = [...(stored?.fields ?? [])];
  const current = shape.columns.map((column) => {
    const place = columns.findIndex(({ name }) => name === column.name);
    if (place >= 0) return place;
    fields.push(`c${columns.length}`);
    return columns.push(column) - 1;
  });
  const key = current.filter((place) => shape.key?.includes(columns[place].name));
  return { id: stored?.id ?? freeId, time: shape.time, rdf: shape.rdf ?? false, columns, current, key, fields };
}

/** The statements that give the tables of `before` the shape of `after`. */
export function alterations(before: Layout | undefined, after: Layout): string[] {
  const added = after.fields.slice(before?.fields.length ?? 0).map((field) => {
    return `${field} ${field.startsWith('s') ? 'VARCHAR' : SQL_TYPES[after.columns[Number(field.slice(1))].type]}`;
  });
  return tablesOf(after).flatMap((table) =>
    before
      ? added.map((field) => `ALTER TABLE ${table} ADD COLUMN ${field}`)
      : [`CREATE TABLE ${table} (${['time BIGINT', 'arrival BIGINT', ...added].join(', ')})`],
  );
}

/** What reads the column at a place exactly. */
export function columnSql({ columns }: Layout, place: number): string {
  return columns[place].unfitUntil === undefined ? `c${place}` : sidedSql(`c${place}`, `s${place}`);
}

export function keyFields({ fields, key }: Layout): string[] {
  return fields.filter((field) => key.includes(Number(field.slice(1))));
}

/** Leaves out a late row that repeats the key of a row that was on time, or of an earlier late one. */
function firstOfEachKey(layout: Layout): string {
  const parts = ['time', ...keyFields(layout)];
  const [onTime, late] = tablesOf(layout);
  const same = parts.map(
    (part) => `${onTime}.${part} ${part === 'time' ? '=' : 'IS NOT DISTINCT FROM'} ${late}.${part}`,
  );
  const first = `row_number() OVER (PARTITION BY ${parts.join(', ')} ORDER BY arrival) = 1`;
  return `WHERE NOT EXISTS (SELECT 1 FROM ${onTime} WHERE ${same.join(' AND ')}) QUALIFY ${first}`;
}

export function residenceIn(layout: Layout, kind: Source['kind']): Pick<Residence, 'from' | 'columns'> {
  const selected = ['time AS event_time', ...layout.current.map((place) => `${columnSql(layout, place)} AS c${place}`)];
  const columns = new Map<string, ResidentColumn>();
  for (const place of layout.current) {
    const { name, type, unfitUntil } = layout.columns[place];
    columns.set(name, { sql: `c${place}`, isOpaque: unfitUntil !== undefined || type === 'term' });
  }
  const [onTime, late] = tablesOf(layout).map((table) => `SELECT ${selected.join(', ')} FROM ${table}`);
  if (kind === 'table') return { from: `(${onTime})`, columns };
  // A time column may have this name itself, and holds microseconds.
  columns.set(TIME_COLUMN.name, { sql: 'event_time' });
  return { from: `(${onTime} UNION ALL ${late} ${layout.key.length > 0 ? firstOfEachKey(layout) : ''})`, columns };
}
