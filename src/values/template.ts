// Templates make terms of column values: fixed texts, with a value's lexical form between each two.

import { lexical } from './lexical.js';
import type { Head, Term } from './term.js';
import { withHead } from './term.js';
import type { Value, ValueType } from './value.js';

export interface Template {
  readonly head: Head;
  /** One more than there are arguments. */
  readonly texts: readonly string[];
  readonly types: readonly ValueType[];
  /** Arguments are percent-encoded, as in an IRI template. */
  readonly escaped: boolean;
}

/** RFC 3987's `iunreserved`, as the inside of a character class. */
export const UNRESERVED =
  String.raw`A-Za-z0-9\-._~\u{A0}-\u{D7FF}\u{F900}-\u{FDCF}\u{FDF0}-\u{FFEF}\u{E1000}-\u{EFFFD}` +
  Array.from({ length: 13 }, (_, i) => (i + 1).toString(16))
    .map((plane) => String.raw`\u{${plane}0000}-\u{${plane}FFFD}`)
    .join('');

const PLAIN = /^[\w.~-]*$/;
const RESERVED = new RegExp(`[^${UNRESERVED}]`, 'gu');
const utf8 = new TextEncoder();

function percentEncode(char: string): string {
  return Array.from(utf8.encode(char), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`).join('');
}

/** R2RML's IRI-safe form. `encodeURIComponent` will not do: it escapes `ü` and leaves `(`. */
export function iriSafe(text: string): string {
  return PLAIN.test(text) ? text : text.replace(RESERVED, percentEncode);
}

/** No argument may be null. */
export function fillTemplate({ head, texts, types, escaped }: Template, args: readonly Value[]): Term {
  let text = texts[0];
  for (let i = 0; i < args.length; i++) {
    const part = lexical(types[i], args[i]);
    text += (escaped ? iriSafe(part) : part) + texts[i + 1];
  }
  return withHead(head, text);
}

export function templateKey({ head, texts, types, escaped }: Template): string {
  return JSON.stringify([head, texts, types, escaped]);
}
