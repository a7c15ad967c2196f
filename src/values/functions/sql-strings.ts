// SQL's functions on strings, as PostgreSQL has them. Lengths and positions count code points.

import type { Integer } from '../value.js';
import type { Overload } from './overload.js';
import type { FunctionTable } from './table.js';
import { partial, total } from './table.js';

const LONGEST_PADDED = 1_000_000;
const ANY_ONE = -1;
const ANY_RUN = -2;

const TRUTHS = new Map([
  ...['true', 't', 'yes', 'y', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', 'off', '0'].map((word) => [word, false] as const),
]);

/** Code points and wildcards. An escape at the very end stands for itself. */
function compileLike(pattern: string, escape: string): number[] {
  const characters = Array.from(pattern);
  const parts: number[] = [];
  for (let i = 0; i < characters.length; i++) {
    const escaped = characters[i] === escape && i + 1 < characters.length;
    const character = characters[escaped ? ++i : i];
    const wildcard = character === '%' ? ANY_RUN : character === '_' ? ANY_ONE : undefined;
    parts.push((escaped ? undefined : wildcard) ?? (character.codePointAt(0) as number));
  }
  return parts;
}

const MOST_CACHED = 256;

/** Patterns may come from rows, so it is emptied when full. */
const likeCache = new Map<string, { readonly escape: string; readonly parts: number[] }>();

function likeParts(pattern: string, escape: string): number[] {
  let known = likeCache.get(pattern);
  if (known?.escape !== escape) {
    if (likeCache.size >= MOST_CACHED) likeCache.clear();
    likeCache.set(pattern, (known = { escape, parts: compileLike(pattern, escape) }));
  }
  return known.parts;
}

function widthOf(codePoint: number): number {
  return codePoint > 0xffff ? 2 : 1;
}

/** Only the latest `%` is ever tried again, so the time is at most the product of the two lengths. */
function like(text: string, pattern: string, escape: string): boolean {
  const parts = likeParts(pattern, escape);
  let part = 0;
  let afterRun = -1;
  let runEnd = 0;
  for (let at = 0; at < text.length;) {
    const codePoint = text.codePointAt(at) as number;
    if (parts[part] === ANY_RUN) {
      afterRun = ++part;
      runEnd = at;
    } else if (parts[part] === codePoint || parts[part] === ANY_ONE) {
      part++;
      at += widthOf(codePoint);
    } else if (afterRun >= 0) {
      part = afterRun;
      at = runEnd += widthOf(text.codePointAt(runEnd) as number);
    } else {
      return false;
    }
  }
  while (parts[part] === ANY_RUN) part++;
  return part === parts.length;
}

function trimStart(text: string, characters: string): string {
  let from = 0;
  for (const character of text) {
    if (!characters.includes(character)) break;
    from += character.length;
  }
  return text.slice(from);
}

function trimEnd(text: string, characters: string): string {
  let to = text.length;
  while (to > 0) {
    const from = to - widthOf(text.codePointAt(to - 2) ?? 0);
    if (!characters.includes(text.slice(from, to))) break;
    to = from;
  }
  return text.slice(0, to);
}

/** A negative count leaves out that many at the other end. */
function left(text: string, count: Integer): string {
  return count >= text.length ? text : Array.from(text).slice(0, Number(count)).join('');
}

function right(text: string, count: Integer): string {
  return count === 0 ? '' : Array.from(text).slice(-Number(count)).join('');
}

function pad(join: (text: string, padding: string) => string): Overload {
  return partial(['string', 'integer', 'string'], 'string', (text, length, filler) => {
    if (length > LONGEST_PADDED) return null;
    const missing = Number(length) - Array.from(text).length;
    if (missing <= 0 || filler === '') return left(text, length < 0 ? 0 : length);
    return join(text, left(filler.repeat(Math.ceil(missing / Array.from(filler).length)), missing));
  });
}

function splitPart(text: string, separator: string, place: Integer): string | null {
  if (place === 0) return null;
  return (separator === '' ? [text] : text.split(separator)).at(Number(place) - (place > 0 ? 1 : 0)) ?? '';
}

function position(text: string, sought: string): number {
  const at = text.indexOf(sought);
  return at < 0 ? 0 : Array.from(text.slice(0, at)).length + 1;
}

function translate(text: string, from: string, to: string): string {
  const [sought, given] = [Array.from(from), Array.from(to)];
  return Array.from(text, (each) => (sought.includes(each) ? (given.at(sought.indexOf(each)) ?? '') : each)).join('');
}

function repeat(text: string, count: Integer): string | null {
  return text === '' || count <= 0
    ? ''
    : text.length * Number(count) > LONGEST_PADDED
      ? null
      : text.repeat(Number(count));
}

function capitalise(text: string): string {
  return text.replace(
    /([\p{L}\p{N}])([\p{L}\p{N}]*)/gu,
    (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
  );
}

function character(code: Integer): string | null {
  return code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? String.fromCodePoint(Number(code)) : null;
}

export const SQL_STRINGS: FunctionTable = {
  like: [total(['string', 'string', 'string'], 'boolean', like)],
  ltrim: [total(['string', 'string'], 'string', trimStart)],
  rtrim: [total(['string', 'string'], 'string', trimEnd)],
  left: [total(['string', 'integer'], 'string', left)],
  right: [total(['string', 'integer'], 'string', right)],
  lpad: [pad((text, padding) => padding + text)],
  rpad: [pad((text, padding) => text + padding)],
  replace: [
    total(['string', 'string', 'string'], 'string', (text, from, to) =>
      from === '' ? text : text.split(from).join(to),
    ),
  ],
  reverse: [total(['string'], 'string', (text) => Array.from(text).reverse().join(''))],
  split_part: [partial(['string', 'string', 'integer'], 'string', splitPart)],
  translate: [total(['string', 'string', 'string'], 'string', translate)],
  repeat: [partial(['string', 'integer'], 'string', repeat)],
  initcap: [total(['string'], 'string', capitalise)],
  ascii: [total(['string'], 'integer', (text) => text.codePointAt(0) ?? 0)],
  chr: [partial(['integer'], 'string', character)],
  position: [total(['string', 'string'], 'integer', position)],
  to_boolean: [partial(['string'], 'boolean', (text) => TRUTHS.get(text.trim().toLowerCase()) ?? null)],
};
