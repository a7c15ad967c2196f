// Turns a script of CREATE TABLE and INSERT statements into the tables of a project.

import type { ColumnType } from '../../src/values/value.js';

export interface Database {
  /** The `tables` section of a project file. */
  readonly tables: Record<string, object>;
  readonly files: Record<string, string>;
}

interface SqlColumn {
  readonly name: string;
  readonly type: ColumnType;
  /** That of a CHAR column, whose values are padded to it. */
  readonly width: number;
}

interface Table {
  readonly columns: SqlColumn[];
  readonly rows: Record<string, string | null>[];
  key?: string[];
}

/** A token, or the comma-separated parts between brackets. */
type Item = string | Item[][];

const TOKEN = /--.*|\/\*[^]*?\*\/|X?'(?:[^']|'')*'|"[^"]*"|`[^`]*`|[\w.+-]+|\S/g;
const CONSTRAINT = /^(PRIMARY|FOREIGN|UNIQUE|CONSTRAINT|KEY)$/i;

/** Binary values are held as their hexadecimal digits, as R2RML spells them. */
const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^((TINY|SMALL|BIG)?INT|INTEGER)$/i, 'integer'],
  [/^(FLOAT|REAL|DOUBLE)$/i, 'double'],
  [/^(CHAR|VARCHAR|TEXT|VARBINARY)$/i, 'string'],
  [/^BOOLEAN$/i, 'boolean'],
  [/^DATE$/i, 'date'],
  [/^TIMESTAMP$/i, 'timestamp'],
];

/** Reads up to the closing bracket. */
function split(tokens: Iterator<string, undefined>, separator: string): Item[][] {
  const parts: Item[][] = [[]];
  for (let token = tokens.next().value; token !== undefined && token !== ')'; token = tokens.next().value) {
    if (token === separator) parts.push([]);
    else parts[parts.length - 1].push(token === '(' ? split(tokens, ',') : token);
  }
  return parts;
}

const isList = (item: Item): item is Item[][] => typeof item !== 'string';
const nameOf = (item: Item): string => String(item).replace(/^["`](.*)["`]$/, '$1');
const namesIn = (list: Item[][]): string[] => list.map(([name]) => nameOf(name));

function readColumn([name, typeName, size]: readonly Item[]): SqlColumn {
  const type = TYPES.find(([pattern]) => pattern.test(String(typeName)))?.[1];
  if (!type) throw new Error(`the SQL type ${String(typeName)} is not known here`);
  return { name: nameOf(name), type, width: /^CHAR$/i.test(String(typeName)) ? Number(size) : 0 };
}

function createTable(definitions: readonly Item[][]): Table {
  const table: Table = { columns: [], rows: [] };
  for (const definition of definitions) {
    const isColumn = !CONSTRAINT.test(String(definition[0]));
    if (isColumn) table.columns.push(readColumn(definition));
    if (!definition.includes('PRIMARY')) continue;
    table.key = isColumn ? [nameOf(definition[0])] : definition.filter(isList).flatMap(namesIn);
  }
  return table;
}

function readValue(text: string, { width }: SqlColumn): string | null {
  if (text === 'NULL') return null;
  return (/^X?'(.*)'$/s.exec(text)?.[1].replaceAll("''", "'") ?? text).padEnd(width);
}

function insert(table: Table, rest: readonly Item[]): void {
  const names = isList(rest[0]) ? namesIn(rest[0]) : table.columns.map(({ name }) => name);
  for (const values of rest.slice(1).filter(isList)) {
    const given = table.columns.filter(({ name }) => names.includes(name));
    const cells = given.map((each) => [each.name, readValue(String(values[names.indexOf(each.name)]), each)] as const);
    table.rows.push(Object.fromEntries(cells));
  }
}

export function readDatabase(script: string): Database {
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));
  const created = new Map<string, Table>();
  for (const [verb, noun, name, ...rest] of split(tokens.values(), ';')) {
    if (verb === 'CREATE' && noun === 'TABLE') created.set(nameOf(name), createTable(rest.filter(isList)[0]));
    if (verb !== 'INSERT') continue;
    const table = created.get(nameOf(name));
    if (!table) throw new Error(`the script has no table ${String(name)}`);
    insert(table, rest);
  }
  const database: Database = { tables: {}, files: {} };
  for (const [name, { columns, rows, key }] of created) {
    const from = `${name}.json`;
    database.tables[name] = { from, key, columns: Object.fromEntries(columns.map((each) => [each.name, each.type])) };
    database.files[from] = JSON.stringify(rows);
  }
  return database;
}
