// Finds the rows of a logical table: a stream or table of the project, an SQL query over those, or a file.

import { scan } from '../../plan/build.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { ColumnRef } from '../../plan/expr.js';
import { column } from '../../plan/expr.js';
import type { Scan } from '../../plan/plan.js';
import type { SqlTable } from '../../sql/index.js';
import { lowerSql } from '../../sql/index.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { columnName, rowPrefix } from './nested-column.js';
import type { Rows } from './rows.js';
import { lookUp, unquote } from './sql-name.js';
import type { LogicalSource, LogicalTable, Reference, SqlQuery } from './triples-map.js';

/** A file, as tables. */
export interface Document {
  readonly kind: 'document';
  /** A row for each item that the iterator gives. Its first column numbers them, and is its key. */
  readonly items: Source;
  /** For each reference, its column of `items`, or a table of item numbers and values if an item has several. */
  readonly references: ReadonlyMap<string, string | Source>;
}

/** What each logical source names. One that is absent is looked up by its name. */
export type Origins = ReadonlyMap<LogicalSource, Source | Document>;

function findColumn({ source, columns }: Scan, reference: Reference): ColumnRef {
  const found = lookUp(columns, ({ from }) => from, reference);
  if (found) return column(found);
  const name = unquote(reference.name) ?? reference.name;
  const names = columns.map(({ from }) => from);
  const mayBePushed = source.kind === 'stream' && !source.derived;
  const declare = mayBePushed ? ' A pushed stream has only the columns declared under `columns`.' : '';
  const message = `the ${source.kind} ${source.name} has no column "${name}"`;
  throw new OntideError('unknown', message, reference.location, choices('It has', name, names) + declare);
}

/** Ontop lets a placeholder name the table too, as in {s.id}. */
function findOutput({ columns }: SqlTable, reference: Reference): ColumnRef {
  const { location } = reference;
  const name = unquote(reference.name) ?? reference.name;
  const found =
    lookUp(columns, (output) => output.name, reference) ??
    columns.find((output) => !output.quoted && output.name.toLowerCase() === name.toLowerCase()) ??
    lookUp(columns, (output) => output.name, { name: reference.name.replace(/^.*\./, ''), location });
  if (found) return column(found.column);
  const names = columns.map((output) => output.name);
  throw new OntideError('unknown', `the SQL query has no column "${name}"`, location, choices('It has', name, names));
}

function rowsOfScan(plan: Scan, find: Rows['find']): Rows {
  const { name, key } = plan.source;
  return { name, plan, find, key: key && plan.columns.filter(({ from }) => key.includes(from)).map(column) };
}

export class LogicalTables {
  readonly #catalog: Catalog;
  readonly #origins: Origins;
  readonly #scans = new Map<Source, Scan>();
  readonly #queries = new Map<string, Rows[]>();

  constructor(catalog: Catalog, origins: Origins) {
    this.#catalog = catalog;
    this.#origins = origins;
  }

  /** Several for a UNION ALL. The same source, or the same query text, always gives the same plans. */
  rowsOf(table: LogicalTable): readonly Rows[] {
    if (table.kind === 'query') return this.#query(table);
    const origin = (table.kind === 'source' ? this.#origins.get(table) : undefined) ?? this.#named(table);
    if (origin.kind === 'document') return [this.#document(origin)];
    if (origin.rdf) {
      const message = `${origin.name} is an RDF stream, which cannot be mapped`;
      const hint = 'Its events are triples already. To reshape them, write a CONSTRUCT query.';
      throw new OntideError('invalid', message, table.location, hint);
    }
    const plan = this.#scan(origin);
    if (table.kind === 'name') return [rowsOfScan(plan, (reference) => findColumn(plan, reference))];
    const prefix = rowPrefix(table, origin);
    const find = (reference: Reference): ColumnRef =>
      findColumn(plan, { ...reference, name: columnName(table, origin, prefix, reference) });
    return [rowsOfScan(plan, find)];
  }

  #named(reference: Reference): Source {
    const sources = this.#catalog.sources.filter(({ name }) => name !== STATIC_TRIPLES.name);
    const source = lookUp(sources, ({ name }) => name, reference);
    if (source) return source;
    const name = unquote(reference.name) ?? reference.name;
    const names = sources.map((each) => each.name);
    const hint = choices('This project has', name, names);
    throw new OntideError('unknown', `unknown stream or table "${name}"`, reference.location, hint);
  }

  #scan(source: Source): Scan {
    const plan = this.#scans.get(source) ?? scan(source, source.name);
    this.#scans.set(source, plan);
    return plan;
  }

  #document({ items, references }: Document): Rows {
    const plan = this.#scan(items);
    return rowsOfScan(plan, ({ name, location }) => {
      const found = references.get(name) ?? name;
      return typeof found === 'string' ? findColumn(plan, { name: found, location }) : found;
    });
  }

  #query(query: SqlQuery): Rows[] {
    const text = query.text.trim();
    const rows =
      this.#queries.get(text) ??
      lowerSql(query.text, this.#catalog, query.locate).map((branch): Rows => {
        return { name: 'an SQL query', plan: branch.plan, find: (reference) => findOutput(branch, reference) };
      });
    this.#queries.set(text, rows);
    return rows;
  }
}
