// Between typed values and their lexical forms, as `values/lexical.ts` has them.

import { lexical } from '../../../values/lexical.js';
import { withoutZeros } from './decimals.js';
import type { Operand } from './held.js';
import { constantOf } from './literals.js';
import { INFINITY, withOneZero } from './numbers.js';
import { asText, cases, cast, extracted, failure, joined, matches, otherwise, replaced, stringOf } from './phrases.js';
import { spellTime } from './times.js';

const NUMERAL = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)`;

function unsureDigits(double: string): string {
  return failure('Java may not give this double its shortest digits', double, 'string');
}

/** The test that a double is one that JavaScript writes with no exponent and Java with the same digits, and its text. */
function plainDouble(double: Operand): [string, string] {
  const size = `ABS(${double.text})`;
  const numeral = withoutZeros(asText(cast(asText(double.text), 'DECIMAL(38, 22)')));
  return [`${size} < 1e16 AND (${size} >= 1e-6 OR ${size} = 0e0)`, numeral];
}

/** Before Java 19, some very large and very small doubles get a digit too many. Up to 15 digits leave no choice. */
function spellDouble(double: Operand): string {
  const java = asText(withOneZero(double));
  const exponential = replaced(replaced(java, '(?:\\.0)?E', 'e'), 'e(?!-)', 'e+');
  return cases(
    plainDouble(double),
    [matches(java, '^-?\\d\\.\\d{1,14}E(?:1[6-9]|20)$'), asText(cast(java, 'DECIMAL(38, 0)'))],
    [matches(java, 'E-[7-9]$|^-?\\d\\.\\d{1,14}E(?!-3\\d\\d)|^-?[IN]'), `REPLACE(${exponential}, 'Infinity', 'INF')`],
    otherwise(unsureDigits(double.text)),
  );
}

/** The decimal that a finite double is spelled as. */
export function decimalOfDouble(double: Operand): Operand {
  const other = failure('a double below 1e-6 or from 1e16 cannot become a decimal', double.text, 'decimal');
  return { text: cases(plainDouble(double), [`ABS(${double.text}) < ${INFINITY}`, other]), type: 'decimal' };
}

/** Of any type but `term`. */
export function spelled(operand: Operand): Operand {
  const { text, type, value } = operand;
  if (value !== undefined) return constantOf('string', value === null ? null : lexical(type, value));
  switch (type) {
    case 'integer':
      return stringOf(asText(text));
    case 'boolean':
      return stringOf(`LOWER(${asText(text)})`);
    case 'double':
      return stringOf(spellDouble(operand));
    case 'timestamp':
      return stringOf(joined(spellTime(text), "'Z'"));
    default:
      return stringOf(text);
  }
}

export type Scalar = 'integer' | 'decimal' | 'double' | 'boolean';

/** Null for an ill-formed text. A cast allows white space around it. */
export function parsed(type: Scalar, text: string, isCast = false): Operand {
  const space = isCast ? '[ \\t\\r\\n]*' : '';
  const only = (pattern: string): string => extracted(text, `^${space}(${pattern})${space}\\z`);
  switch (type) {
    case 'integer':
      return { text: cast(only('[+-]?\\d+'), 'BIGINT'), type };
    case 'boolean':
      return { text: cast(only('true|false|1|0'), 'BOOLEAN'), type };
    case 'double': {
      const numeral = only(`${NUMERAL}(?:[eE][+-]?\\d+)?|[+-]?INF|NaN`);
      return { text: cast(`REPLACE(${numeral}, 'INF', 'Infinity')`, 'DOUBLE'), type };
    }
    case 'decimal': {
      const led = replaced(only(NUMERAL), '^\\+?(?!-)|(?<=-)', '0');
      const short = replaced(led, String.raw`(?<![\d.])0+(?=\d)|\.0*$`);
      // Zeros at the end go only if a point comes before them.
      const trimmed = `REVERSE(${replaced(`REVERSE(${short})`, '^0+(?=\\d*\\.)')})`;
      return { text: replaced(trimmed, '^-(?=0$)'), type };
    }
  }
}
