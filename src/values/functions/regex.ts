// REGEX and REPLACE. They run on RE2, whose time is linear in the text, so no pattern can stall a stream.

import { createRequire } from 'node:module';
import type * as Re2 from 're2js';
import { need, ROWS_A_LOOK, spend } from '../effort.js';
import type { Term } from '../term.js';
import { headOf, textOf, withHead } from '../term.js';
import { translateRegex } from './regex-syntax.js';
import { isSimple, isText } from './strings.js';
import type { FunctionTable } from './table.js';
import { partial } from './table.js';

/** A pattern, or what is wrong with it. */
type Compiled = Re2.RE2JS | string;

const MOST_CACHED = 256;

let re2: typeof Re2 | undefined;

/** With no flags, not even empty ones, the pattern is in RE2's own syntax. */
function compile(pattern: string, flags: string | undefined): Compiled {
  // Loaded on first use, since most runs have no pattern.
  re2 ??= createRequire(import.meta.url)('re2js') as typeof Re2;
  try {
    return re2.RE2JS.compile(flags === undefined ? pattern : translateRegex(pattern, flags));
  } catch (error) {
    return error instanceof re2.RE2JSSyntaxException ? error.getDescription() : (error as Error).message;
  }
}

/** By flags, then by pattern. Patterns may come from rows, so it is emptied when full. */
const cache = new Map<string | undefined, Map<string, Compiled>>();
let cached = 0;

function compiled(pattern: string, flags: string | undefined): Compiled {
  const known = cache.get(flags)?.get(pattern);
  if (known !== undefined) return known;
  if (++cached > MOST_CACHED) {
    cache.clear();
    cached = 1;
  }
  const result = compile(pattern, flags);
  cache.set(flags, (cache.get(flags) ?? new Map<string, Compiled>()).set(pattern, result));
  return result;
}

/** Why the pattern or its flags are invalid or unsupported, as a phrase; undefined if they are fine. */
export function regexFault(pattern: string, flags: string): string | undefined {
  const regex = compiled(pattern, flags);
  return typeof regex === 'string' ? regex : undefined;
}

/** A pattern in RE2's own syntax, or what is wrong with it. */
export function nativeRegex(pattern: string): Compiled {
  return compiled(pattern, undefined);
}

/** A search takes up to the product of their lengths, and nothing else tells a query's meter of that time. */
function counted(text: string, pattern: string): string {
  spend(Math.min(ROWS_A_LOOK, (text.length * pattern.length) >>> 4));
  return text;
}

/** Undefined for a pattern that cannot be used. */
export function matcherFor(text: string, pattern: string, flags: string): Re2.Matcher | undefined {
  const regex = compiled(pattern, flags);
  return typeof regex === 'string' ? undefined : regex.matcher(counted(text, pattern));
}

function matches(text: string, pattern: string, flags = ''): boolean | null {
  const regex = compiled(pattern, flags);
  return typeof regex === 'string' ? null : regex.test(counted(text, pattern));
}

/** Fixed texts and the numbers of groups. Undefined for a stray `$` or backslash. */
export function parseReplacement(replacement: string, groups: number): (string | number)[] | undefined {
  const parts: (string | number)[] = [];
  for (const [token] of replacement.matchAll(/\$\d*|\\[\\$]?|[^$\\]+/g)) {
    if (token === '$' || token === '\\') return undefined;
    if (token[0] !== '$') {
      parts.push(token[0] === '\\' ? token[1] : token);
      continue;
    }
    // The digits that would make the number too large for a group are plain text.
    let end = 2;
    while (end < token.length && Number(token.slice(1, end + 1)) <= Math.max(groups, 9)) end++;
    const group = Number(token.slice(1, end));
    parts.push(group <= groups ? group : '', token.slice(end));
  }
  return parts;
}

function replace(text: string, pattern: string, replacement: string, flags = ''): string | null {
  const regex = compiled(pattern, flags);
  // XPath makes it an error to replace a pattern that matches the empty string.
  if (typeof regex === 'string' || regex.test('')) return null;
  const parts = flags.includes('q') ? [replacement] : parseReplacement(replacement, regex.groupCount());
  if (!parts) return null;
  const matcher = regex.matcher(counted(text, pattern));
  let result = '';
  let at = 0;
  while (matcher.find()) {
    result += text.slice(at, matcher.start());
    for (const part of parts) result += typeof part === 'string' ? part : (matcher.group(part) ?? '');
    at = matcher.end();
    spend(parts.length);
  }
  need(result.length);
  return result + text.slice(at);
}

function matchesTerm(term: Term, pattern: Term, flags?: Term): boolean | null {
  if (!isText(term) || !isSimple(pattern) || (flags && !isSimple(flags))) return null;
  return matches(textOf(term), textOf(pattern), flags && textOf(flags));
}

function replaceInTerm(term: Term, pattern: Term, replacement: Term, flags?: Term): Term | null {
  if (!isText(term) || !isSimple(pattern) || !isSimple(replacement) || (flags && !isSimple(flags))) return null;
  const text = replace(textOf(term), textOf(pattern), textOf(replacement), flags && textOf(flags));
  return text === null ? null : withHead(headOf(term), text);
}

export const REGEXES: FunctionTable = {
  regex: [
    partial(['string', 'string'], 'boolean', matches),
    partial(['string', 'string', 'string'], 'boolean', matches),
    partial(['term', 'term'], 'boolean', matchesTerm),
    partial(['term', 'term', 'term'], 'boolean', matchesTerm),
  ],
  replace: [
    partial(['string', 'string', 'string'], 'string', replace),
    partial(['string', 'string', 'string', 'string'], 'string', replace),
    partial(['term', 'term', 'term'], 'term', replaceInTerm),
    partial(['term', 'term', 'term', 'term'], 'term', replaceInTerm),
  ],
};
