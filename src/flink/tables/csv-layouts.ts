// CSV as a Flink table: by Flink's format where that cuts a file as we do, and otherwise as lines that SQL cuts.

import { noValueIn } from '../../sources/csv/header.js';
import type { RowShape } from '../../sources/definition.js';
import { sqlTypeOf } from '../../sql/write/flink/held.js';
import { quoted, quotedName } from '../../sql/write/flink/literals.js';
import type { Column } from '../../values/value.js';
import { failure, isAmong, matches } from './ddl.js';
import { HELPERS, type Cell, type Layout } from './reading.js';

interface CsvText {
  readonly separator: string;
  /** Of a row's cells, in order. */
  readonly names: readonly string[];
}

export interface CsvRecords extends CsvText {
  readonly hasQuotes: boolean;
}

export interface CsvLines extends CsvText {
  /** The header and the lines that are skipped, as they are written. */
  readonly prelude: readonly string[];
  readonly isPadded: boolean;
  readonly hasByteOrderMark: boolean;
  /** Some bytes are not UTF-8, and no U+FFFD is meant. */
  readonly hasBadBytes: boolean;
}

const ABSENT: Cell = { sql: 'CAST(NULL AS STRING)' };
/** What stands between a cell's quotes. */
const QUOTED = '[^"]*+(?:""[^"]*+)*+';

function missingIn({ source, nulls }: RowShape, { type }: Column): string[] {
  return [...new Set(type === 'string' ? nulls : [...noValueIn(source.kind), ...nulls])];
}

function fieldsOf(names: readonly string[]): string[] {
  return names.map((name, i) => (/^\w+$/.test(name) && !HELPERS.test(name) ? quotedName(name) : `_cell${i + 1}`));
}

/** The text as a pattern of Java's. */
function escaped(text: string): string {
  return text.replace(/[^\w\x80-\uFFFF]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Flink reads the `typed` columns itself, and gives null for a cell that is no number, as the header's are. */
export function csvRecords(
  shape: RowShape,
  { separator, names, hasQuotes }: CsvRecords,
  typed: readonly Column[],
): Layout {
  const { source, header } = shape;
  const fields = fieldsOf(names);
  const typeOf = (name: string): string => sqlTypeOf(typed.find((column) => column.name === name)?.type ?? 'string');
  const isHeader = names.flatMap((name, i) =>
    source.time === undefined || (name === source.time && typeOf(name) === 'STRING') ? isAmong(fields[i], [name]) : [],
  );
  return {
    definitions: fields.map((field, i) => `${field} ${typeOf(names[i])}`),
    options: {
      format: 'csv',
      'csv.field-delimiter': separator === ',' ? undefined : JSON.stringify(separator).slice(1, -1),
      'csv.disable-quote-character': hasQuotes ? undefined : 'true',
      'csv.ignore-parse-errors': 'true',
    },
    cellOf(column) {
      const sql = fields[names.indexOf(column.name)];
      if (!names.includes(column.name)) return ABSENT;
      return typed.includes(column) ? { sql, isTyped: true } : { sql, missing: missingIn(shape, column) };
    },
    isRow: [
      // A blank line is a record with one cell.
      ...(source.time === undefined ? [`${fields.at(-1)} IS NOT NULL`] : []),
      ...(header && isHeader.length > 0 ? [`NOT (${isHeader.join(' AND ')})`] : []),
    ],
  };
}

export function csvLines(shape: RowShape, lines: CsvLines): Layout {
  const { separator, names, prelude, isPadded, hasByteOrderMark, hasBadBytes } = lines;
  const line = hasByteOrderMark ? String.raw`REGEXP_REPLACE(_line, '^\uFEFF', '')` : '_line';
  const sign = escaped(separator);
  const padding = isPadded ? ' *+' : '';
  const cell = `${padding}(?:"${QUOTED}"${padding}|(?!")[^${sign}]*+)`;
  const plain = isPadded ? String.raw`[^${sign}]*?(?= *(?:${sign}|\z))` : `[^${sign}]*`;
  const cellAt = (place: number): string => {
    const pattern = `^${place > 0 ? `(?:${cell}${sign}){${place}}` : ''}${padding}"?+((?<=")${QUOTED}|${plain})`;
    return `REGEXP_EXTRACT(${line}, ${quoted(pattern)}, 1)`;
  };
  return {
    definitions: ['_line STRING'],
    options: { format: 'raw', 'raw.charset': shape.dialect?.encoding },
    cellOf(column) {
      if (!names.includes(column.name)) return ABSENT;
      const written = cellAt(names.indexOf(column.name));
      const mayHoldQuotes = column.type === 'string' || shape.nulls.some((marker) => marker.includes('"'));
      const sql = mayHoldQuotes ? `REPLACE(${written}, '""', '"')` : written;
      const isSound = hasBadBytes ? String.raw`NOT REGEXP(${written}, '\uFFFD')` : undefined;
      return { sql, missing: missingIn(shape, column), isSound };
    },
    isRow: [
      matches(line, `(?!\\z)${cell}(?:${sign}${cell}){${names.length - 1}}`),
      ...(prelude.length > 0 ? [`NOT (${isAmong(line, prelude)})`] : []),
    ],
  };
}

/** A message is cut whole, since Flink's format would drop its lines after the first with no word. */
export function csvMessages({ source, nulls }: RowShape, separator: string, columns: readonly Column[]): Layout {
  const sign = escaped(separator);
  const plain = String.raw`[^${sign}\r\n]*+`;
  const cell = `(?:"${QUOTED}"|(?!")${plain})`;
  const row = `${cell}(?:${sign}${cell}){${Math.max(columns.length - 1, 0)}}`;
  // In a message, a marker in quotes is a string.
  const isMarker = String.raw`(?:${nulls.map(escaped).join('|')})(?:[${sign}\r\n]|\z)`;
  const isOneRow = matches('_line', String.raw`(?!\s*\z)[\r\n]*+${row}[\r\n]*`);
  const hasRow = `REGEXP(_line, ${quoted(String.raw`(?:^|[\r\n])(?=[^\r\n])${row}(?:[\r\n]|\z)`)})`;
  const several = failure(`a message of ${source.name} has several rows: `, '_line');
  return {
    definitions: ['_line STRING'],
    options: { 'value.format': 'raw' },
    cellOf(column) {
      const before = String.raw`^[\r\n]*+(?:${cell}${sign}){${columns.indexOf(column)}}`;
      const pattern = `${before}${nulls.length > 0 ? `(?!${isMarker})` : ''}"?+((?<=")${QUOTED}|${plain})`;
      const sql = `REGEXP_EXTRACT(_line, ${quoted(pattern)}, 1)`;
      if (column.type !== 'string') return { sql, missing: [...new Set(['', ...nulls])] };
      return {
        sql: `CASE WHEN REGEXP(_line, ${quoted(`${before}"`)}) THEN REPLACE(${sql}, '""', '"') ELSE ${sql} END`,
      };
    },
    isRow: [`CASE WHEN ${isOneRow} THEN 1 WHEN ${hasRow} AND REGEXP(_line, '\\S') THEN ${several} ELSE 0 END = 1`],
  };
}
