// CSV as a Flink table: by Flink's format where that cuts a file as we do, and otherwise as lines that SQL cuts.

import { noValueIn } from '../../sources/csv/header.js';
import type { RowShape } from '../../sources/definition.js';
import { sqlTypeOf } from '../../sql/write/flink/held.js';
import { quoted, quotedName } from '../../sql/write/flink/literals.js';
import type { Column } from '../../values/value.js';
import { isAmong, matches, type Options } from './ddl.js';
import { HELPERS, type Cell, type Layout } from './reading.js';

export interface CsvText {
  readonly separator: string;
  /** Of a row's cells, in order. */
  readonly names: readonly string[];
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

export function missingIn({ source, nulls }: RowShape, { type }: Column): string[] {
  return [...new Set(type === 'string' ? nulls : [...noValueIn(source.kind), ...nulls])];
}

export function fieldsOf(names: readonly string[]): string[] {
  return names.map((name, i) => (/^\w+$/.test(name) && !HELPERS.test(name) ? quotedName(name) : `_cell${i + 1}`));
}

export function csvOptions(separator: string, prefix = ''): Options {
  return {
    [`${prefix}format`]: 'csv',
    [`${prefix}csv.field-delimiter`]: separator === ',' ? undefined : JSON.stringify(separator).slice(1, -1),
    [`${prefix}csv.ignore-parse-errors`]: 'true',
  };
}

/** Flink reads the `typed` columns itself, and gives null for a cell that is no number, as the header's are. */
export function csvRecords(shape: RowShape, { separator, names }: CsvText, typed: readonly Column[]): Layout {
  const { source, header } = shape;
  const fields = fieldsOf(names);
  const typeOf = (name: string): string => sqlTypeOf(typed.find((column) => column.name === name)?.type ?? 'string');
  const isHeader = names.flatMap((name, i) =>
    source.time === undefined || (name === source.time && typeOf(name) === 'STRING') ? isAmong(fields[i], [name]) : [],
  );
  return {
    definitions: fields.map((field, i) => `${field} ${typeOf(names[i])}`),
    options: csvOptions(separator),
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
  const sign = `\\x${separator.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const [padding, inner] = [isPadded ? ' *+' : '', '[^"]*+(?:""[^"]*+)*+'];
  const cell = `${padding}(?:"${inner}"${padding}|(?!")[^${sign}]*+)`;
  const plain = isPadded ? String.raw`[^${sign}]*?(?= *(?:${sign}|\z))` : `[^${sign}]*`;
  const cellAt = (place: number): string => {
    const pattern = `^${place > 0 ? `(?:${cell}${sign}){${place}}` : ''}${padding}"?+((?<=")${inner}|${plain})`;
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
