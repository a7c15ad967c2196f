// Reads a string literal: its escapes, its `$name` and `${expression}`, and in `f"…"` their formats.

import { Reader } from './reader.js';
import type { Expression } from './syntax.js';
import { BRACES, NAME } from './tokens.js';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', a: '\x07' };
const VARIABLE = new RegExp(NAME, 'uy');
const FORMAT = /%[-+ #0,(]*\d*(?:\.\d+)?[a-zA-Z]?/y;

/** The library's function for each conversion, whose type says what the conversion takes. */
function formatterFor(format: string): string | undefined {
  if (/^%[-+ #0,(]*(?:[1-9]\d*)?[doxX]$/.test(format)) return 'String.formatInt';
  if (/[eEfgGaA]$/.test(format)) return 'String.formatFloat';
  return /^%-?\d*(?:\.\d+)?[sS]$/.test(format) ? 'String.format' : undefined;
}

export function readString(reader: Reader, readExpression: (reader: Reader) => Expression): Expression {
  const token = reader.next();
  const { text } = reader.source;
  const at = reader.place(token);
  const isFormatted = token.text.startsWith('f');
  const parts: Expression[] = [];
  let offset = token.offset + (isFormatted ? 2 : 1);
  let plain = '';

  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text)?.[0];
    offset += match?.length ?? 0;
    return match;
  };
  const flush = (): void => {
    if (plain) parts.push({ kind: 'literal', at, value: plain });
    plain = '';
  };
  const inserted = (): Expression => {
    const start = reader.place({ offset });
    const name = take(VARIABLE);
    if (name) return { kind: 'name', at: start, name };
    if (!take(BRACES)) {
      throw reader.fault('syntax', 'expected a name or { after $', start, 'A dollar sign is written \\$.');
    }
    const inner = new Reader(reader.source, reader.warnings, start.offset + 1, offset - 1);
    const value = readExpression(inner);
    if (inner.peek().kind !== 'end') throw inner.expected('}');
    return value;
  };
  const shown = (value: Expression): Expression => {
    const start = reader.place({ offset });
    const format = isFormatted && !/^%[%n]/.test(text.slice(offset, offset + 2)) ? take(FORMAT) : undefined;
    if (!format) return { kind: 'operator', at: value.at, sign: '$', path: 'toString', args: [value] };
    const path = formatterFor(format);
    if (!path) throw reader.fault('syntax', `${format} is not a format`, start, 'Formats are like %5d, %.2f or %-8s.');
    const args: Expression[] = [{ kind: 'literal', at: start, value: format }, value];
    return { kind: 'operator', at: value.at, sign: format, path, args };
  };

  while (offset < reader.end - 1) {
    const start = { offset };
    const character = text[offset++];
    if (character === '$') {
      flush();
      parts.push(shown(inserted()));
    } else if (character === '\\') {
      const next = text[offset++];
      if (!/[nrta\\"$%]/.test(next)) {
        throw reader.fault('syntax', `unknown escape \\${next}`, start, 'A backslash is written \\\\.');
      }
      plain += ESCAPES[next] ?? next;
    } else if (character === '%' && isFormatted) {
      const next = text[offset++];
      if (next !== '%' && next !== 'n') {
        throw reader.fault('syntax', 'a format must follow $name or ${…}', start, 'A percent sign is written %%.');
      }
      plain += next === 'n' ? '\n' : '%';
    } else plain += character;
  }
  flush();
  if (parts.length === 0) return { kind: 'literal', at, value: '' };
  return parts.reduce((left, right) => ({
    kind: 'operator',
    at,
    sign: '$',
    path: 'String.concat',
    args: [left, right],
  }));
}
