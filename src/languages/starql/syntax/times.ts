// Lengths of time, times, windows and pulses, as they are written.

import type { WrittenSpan } from '../../sparql/clauses/duration.js';
import { readSpan } from '../../sparql/clauses/duration.js';
import { Cursor } from '../../sparql/syntax/cursor.js';
import { stringOf } from '../../sparql/syntax/names.js';
import type { Token } from '../../sparql/syntax/scanner.js';
import { tokenAt } from '../../sparql/syntax/scanner.js';

export interface WrittenWindow {
  readonly start: Token;
  readonly lag?: WrittenSpan;
  /** How long before NOW each edge is. */
  readonly from?: WrittenSpan;
  readonly to?: WrittenSpan;
  readonly slide?: WrittenSpan;
}

/** A string, or a length of time since the epoch. */
export type WrittenTime = Token | WrittenSpan;

export interface WrittenPulse {
  readonly token: Token;
  readonly start?: WrittenTime;
  readonly end?: WrittenTime;
  readonly frequency?: WrittenSpan;
}

/** Its datatype says nothing that its place does not, and real files misspell it. */
function readString(cursor: Cursor): Token {
  const token = cursor.next();
  if (cursor.accept('^^')) cursor.expectIri('a datatype');
  return token;
}

/** `10s`, `PT10S`, or either in quotes. */
export function readLength(cursor: Cursor): WrittenSpan {
  if (cursor.peek().kind !== 'string') return readSpan(cursor);
  const token = readString(cursor);
  const text = stringOf(cursor.source, token).trim();
  return readSpan(new Cursor(cursor.source, [tokenAt('word', text, token), tokenAt('end', '', token)]));
}

function readEdge(cursor: Cursor): WrittenSpan | undefined {
  cursor.expect('NOW');
  const token = cursor.peek();
  if (token.text.startsWith('+')) throw cursor.fault('invalid', 'a window cannot reach past NOW', token);
  if (token.kind === 'number' && token.text.startsWith('-')) return readSpan(cursor, true);
  return cursor.accept('-') ? readLength(cursor) : undefined;
}

function acceptArrow(cursor: Cursor, arrow: '<-' | '->'): boolean {
  if (cursor.accept(arrow === '<-' ? '←' : '→')) return true;
  return cursor.accept(arrow[0], arrow[1]);
}

/** Whether a window starts so many tokens ahead. */
export function isWindowAt(cursor: Cursor, ahead: number): boolean {
  const { kind, text } = cursor.peek(ahead);
  return text === '[' || kind === 'number' || kind === 'string' || (kind === 'word' && /^PT?\d/.test(text));
}

export function readWindow(cursor: Cursor): WrittenWindow {
  if (!isWindowAt(cursor, 0)) throw cursor.expected('a window such as [NOW-10s, NOW]->1s');
  const lag = cursor.sees('[') ? undefined : readLength(cursor);
  if (lag && !acceptArrow(cursor, '<-')) throw cursor.expected("'<-'");
  const start = cursor.peek();
  cursor.expect('[');
  const from = readEdge(cursor);
  cursor.expect(',');
  const to = readEdge(cursor);
  cursor.expect(']');
  return { start, lag, from, to, slide: acceptArrow(cursor, '->') ? readLength(cursor) : undefined };
}

function readTime(cursor: Cursor): WrittenTime {
  const { kind } = cursor.peek();
  if (kind === 'string') return readString(cursor);
  if (kind === 'number' && !/^-\d/.test(cursor.peek(1).text)) return readSpan(cursor);
  throw cursor.expected('a time in quotes, such as "2026-03-01T06:00:00Z",');
}

/** From WITH on. */
export function readPulse(cursor: Cursor): WrittenPulse {
  const settings = ['START', 'END', 'FREQUENCY'];
  const seen = new Set<string>();
  let pulse: WrittenPulse = { token: cursor.peek() };
  cursor.expect('WITH');
  do {
    const token = cursor.peek();
    const setting = cursor.expectAny(...settings);
    if (seen.has(setting)) throw cursor.fault('invalid', `this pulse has ${setting} twice`, token);
    seen.add(setting);
    cursor.expect('=');
    if (setting === 'FREQUENCY') pulse = { ...pulse, frequency: readLength(cursor) };
    else if (setting === 'END') pulse = { ...pulse, end: readTime(cursor) };
    // With no START, a query begins with the present anyway.
    else if (!cursor.accept('NOW')) pulse = { ...pulse, start: readTime(cursor) };
  } while (cursor.accept(',') || settings.some((setting) => cursor.sees(setting)));
  return pulse;
}
