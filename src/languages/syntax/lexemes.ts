// Spellings that several languages have in common.

import type { SourceText } from '../../values/errors.js';

/** What a backslash makes of these letters. */
export const CONTROL_ESCAPES: ReadonlyMap<string, string> = new Map(
  Object.entries({ b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' }),
);

/** The type of a number that is written with none, in Turtle, SPARQL and SQL alike. */
export function numeralType(text: string): 'integer' | 'decimal' | 'double' {
  return /e/i.test(text) ? 'double' : text.includes('.') ? 'decimal' : 'integer';
}

export function withoutByteOrderMark(source: SourceText): SourceText {
  return { ...source, text: source.text.replace(/^\uFEFF/, '') };
}
