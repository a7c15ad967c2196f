// Reads numbers and booleans from the text of cells, as `parseValue` does.

import { NUMERALS, type DecimalMark } from '../../sources/dialect.js';
import { quoted } from '../../sql/write/flink/literals.js';
import { matches } from './ddl.js';

/** Of a cell that has a value. Neither fails on other text. */
export interface Parsed {
  readonly value: string;
  readonly isValid: string;
}

export type NumberType = 'integer' | 'decimal' | 'double';

const INTEGER = String.raw`[+-]?\d+`;
const DECIMAL = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)`;
const WORDS = '[+-]?INF|NaN';
const FORMS = { integer: INTEGER, decimal: DECIMAL, double: String.raw`${DECIMAL}(?:[eE][+-]?\d+)?|${WORDS}` };
/** What JavaScript trims. */
const SPACE = String.raw`\s\p{Z}\uFEFF`;

/** In XSD's spelling, if it is a number under that mark. */
export function plainNumber(text: string, mark: DecimalMark | undefined): string {
  if (!mark) return text;
  const ungrouped = `REGEXP_REPLACE(${text}, ${quoted(`[${mark === ',' ? '.' : ','}'’${SPACE}]`)}, '')`;
  return `REPLACE(${mark === ',' ? `REPLACE(${ungrouped}, ',', '.')` : ungrouped}, '−', '-')`;
}

function canonicalDecimal(text: string): string {
  const digits = String.raw`REGEXP_EXTRACT('0' || REGEXP_REPLACE(${text}, '^[+-]', ''), '^0*(\d+(?:\.\d*[1-9])?)', 1)`;
  return `(CASE WHEN REGEXP(${text}, '^-.*[1-9]') THEN '-' ELSE '' END || ${digits})`;
}

function valueOf(type: NumberType, text: string): string {
  if (type === 'decimal') return canonicalDecimal(text);
  return type === 'integer' ? `TRY_CAST(${text} AS BIGINT)` : `TRY_CAST(REPLACE(${text}, 'INF', 'Infinity') AS DOUBLE)`;
}

export function parseNumber(type: NumberType, written: string, mark?: DecimalMark): Parsed {
  const text = plainNumber(written, mark);
  const isValid = matches(text, FORMS[type]);
  if (!mark) return { value: valueOf(type, text), isValid };
  const marked = `[${SPACE}]*${NUMERALS[mark].source.slice(1, -1)}[${SPACE}]*|${WORDS}`;
  return { value: valueOf(type, text), isValid: `${matches(written, marked)} AND ${isValid}` };
}

export function parseBoolean(text: string): Parsed {
  return { value: `(LOWER(${text}) IN ('true', 't', '1'))`, isValid: matches(text, '(?i)true|false|[tf01]') };
}
