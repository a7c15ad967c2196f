// A value as a cell of text in a job's sink, and the same value again in process.

import { JAVA_DOUBLE_HEAD, sqlTypeOf } from '../sql/write/flink/held.js';
import { parseDecimal } from '../values/decimal.js';
import { parseInteger } from '../values/integer.js';
import { toTerm } from '../values/lexical.js';
import type { Value, ValueType } from '../values/value.js';

export { sqlTypeOf };

const JAVA_DOUBLE = /^(?:-?\d+\.\d+(?:E-?\d+)?|-?Infinity|NaN)$/;

/** SQL of type STRING, which is null where the column is. */
export function writeCell(type: ValueType, column: string): string {
  return sqlTypeOf(type) === 'STRING' ? column : `CAST(${column} AS STRING)`;
}

/** Java may spell a double with more digits than it needs, but never with too few. */
function readDouble(text: string): number | undefined {
  return JAVA_DOUBLE.test(text) ? Number(text) + 0 : undefined;
}

/** Undefined for a text that `writeCell` does not give. */
export function readCell(type: ValueType, text: string | null): Value | undefined {
  if (text === null) return null;
  switch (type) {
    case 'integer':
    case 'timestamp':
      return parseInteger(text);
    case 'decimal':
      return parseDecimal(text);
    case 'double':
      return readDouble(text);
    case 'boolean':
      return text === 'TRUE' ? true : text === 'FALSE' ? false : undefined;
    case 'term': {
      if (!text.startsWith(JAVA_DOUBLE_HEAD)) return text || undefined;
      const number = readDouble(text.slice(JAVA_DOUBLE_HEAD.length));
      return number === undefined ? undefined : toTerm('double', number);
    }
    default:
      return text;
  }
}
