// Finds the rows of a logical table: a stream or table of the project, an SQL query over those, or a file.

import { scan } from '../../plan/build.js';
import type { Catalog, Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import type { ColumnRef } from '../../plan/expr.js';
import { call, column } from '../../plan/expr.js';
import type { Scan } from '../../plan/plan.js';
import type { SqlTable } from '../../sql/index.js';
import { lowerSql } from '../../sql/index.js';
import type { Diagnostic } from '../../values/errors.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { NestedRows } from './nested-rows.js';
import type { Rows } from './rows.js';
import { findColumn, keyOf } from './scan-rows.js';
import { lookUp, unqualified, unquote } from './sql-name.js';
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

/** By the name of a stream or table, the paths at which its files have values and it has no columns. */
export type UnreadPaths = ReadonlyMap<string, readonly string[]>;

/** Ontop lets a placeholder name the table too, as in {s.id}. */
function findOutput({ columns }: SqlTable, reference: Reference): ColumnRef {
  const { location } = reference;
  const name = unquote(reference.name) ?? reference.name;
  const found =
    lookUp(columns, (output) => output.name, reference) ??
    columns.find((output) => !output.quoted && output.name.toLowerCase() === name.toLowerCase()) ??
    lookUp(columns, (output) => output.name, { name: unqualified(reference.name), location });
  if (found) return column(found.column);
  const names = columns.map((output) => output.name);
  throw new OntideError('unknown', `the SQL query has no column "${name}"`, location, choices('It has', name, names));
}

export class LogicalTables {
  readonly #catalog: Catalog;
  readonly #origins: Origins;
  readonly #unread: UnreadPaths;
  readonly #warn: (warning: Diagnostic) => void;
  readonly #scans = new Map<Source, Scan>();
  readonly #iterated = new Map<string, Rows>();
  readonly #queries = new Map<string, Rows[]>();

  constructor(catalog: Catalog, origins: Origins, unread: UnreadPaths, warn: (warning: Diagnostic) => void) {
    this.#catalog = catalog;
    this.#origins = origins;
    this.#unread = unread;
    this.#warn = warn;
  }

  /** Several for a UNION ALL. The same source, or the same query text, always gives the same plans. */
  rowsOf(table: LogicalTable): readonly Rows[] {
    if (table.kind === 'query') return this.#query(table);
    const origin = (table.kind === 'source' ? this.#origins.get(table) : undefined) ?? this.#named(table);
    if (origin.kind === 'document') return [this.#document(origin)];
    if (origin.view?.fault) throw origin.view.fault;
    if (origin.rdf) {
      const message = `${origin.name} is an RDF stream, which cannot be mapped`;
      const hint = 'Its events are triples already. To reshape them, write a CONSTRUCT query.';
      throw new OntideError('invalid', message, table.location, hint);
    }
    const plan = this.#scan(origin);
    if (table.kind === 'source') return [this.#nested(plan, table)];
    return [{ name: origin.name, plan, key: keyOf(plan), find: (reference) => findColumn(plan, reference) }];
  }

  #nested(plan: Scan, table: LogicalSource): Rows {
    const key = JSON.stringify([plan.source.name, table.iterator?.name, table.format, table.legacy]);
    const unread = this.#unread.get(plan.source.name) ?? [];
    const rows = this.#iterated.get(key) ?? new NestedRows(plan, table, unread, this.#warn);
    this.#iterated.set(key, rows);
    return rows;
  }

  #named(reference: Reference): Source {
    const sources = this.#catalog.sources.filter(({ name }) => name !== STATIC_TRIPLES.name);
    const named = (name: string): Source | undefined => lookUp(sources, (each) => each.name, { ...reference, name });
    const source = named(reference.name) ?? named(unqualified(reference.name));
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
    const item = column(plan.columns[0]);
    const find: Rows['find'] = ({ name, location }) => {
      const found = references.get(name) ?? name;
      if (typeof found === 'string') return findColumn(plan, { name: found, location });
      return (alias) => {
        const list = scan(found, `${alias} ${found.name}`);
        const [owner, value] = list.columns.map(column);
        return { plan: list, value, condition: call('sameTerm', owner, item) };
      };
    };
    return { name: items.name, plan, key: [item], find };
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
