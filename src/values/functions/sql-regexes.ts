// PostgreSQL's functions that take a text apart by a regular expression. Flags are those of SPARQL's REGEX.

import type { Matcher } from 're2js';
import { joinArray } from '../array-text.js';
import { keepingLast } from './last-call.js';
import { matcherFor } from './regex.js';
import type { FunctionTable } from './table.js';
import { partial } from './table.js';

/** Those in brackets, or else the whole match. */
function groupsOf(matcher: Matcher): (string | null)[] {
  const count = matcher.groupCount();
  return count === 0 ? [matcher.group()] : Array.from({ length: count }, (_, i) => matcher.group(i + 1));
}

function firstMatch(text: string, pattern: string, flags: string): string | null {
  const matcher = matcherFor(text, pattern, flags);
  return matcher?.find() ? joinArray(groupsOf(matcher)) : null;
}

/** A pattern that stands for just its own text. */
const PLAIN = /^[\w ,;:/=#@&-]+$/;

/** An empty match splits nothing at either end of the text, or right after another match. */
function split(text: string, pattern: string, flags: string): string | null {
  if (flags === 's' && PLAIN.test(pattern)) return joinArray(text.split(pattern));
  const matcher = matcherFor(text, pattern, flags);
  if (!matcher) return null;
  const parts: string[] = [];
  let at = 0;
  while (matcher.find()) {
    if (matcher.start() >= text.length || matcher.end() <= at) continue;
    parts.push(text.slice(at, matcher.start()));
    at = matcher.end();
  }
  return joinArray([...parts, text.slice(at)]);
}

function replace(text: string, pattern: string, flags: string, replacement: string, all: boolean): string | null {
  const matcher = matcherFor(text, pattern, flags);
  if (!matcher) return null;
  const filled = (_: string, mark: string): string => {
    const group = mark === '&' ? 0 : Number(mark);
    return mark === '\\' ? mark : group <= matcher.groupCount() ? (matcher.group(group) ?? '') : '';
  };
  let result = '';
  let at = 0;
  while (matcher.find()) {
    result += text.slice(at, matcher.start()) + replacement.replace(/\\([1-9&\\])/g, filled);
    at = matcher.end();
    if (!all) break;
  }
  return result + text.slice(at);
}

export const SQL_REGEXES: FunctionTable = {
  regexp_match: [partial(['string', 'string', 'string'], 'string[]', keepingLast(firstMatch))],
  regexp_split: [partial(['string', 'string', 'string'], 'string[]', keepingLast(split))],
  regexp_replace: [partial(['string', 'string', 'string', 'string', 'boolean'], 'string', replace)],
};
