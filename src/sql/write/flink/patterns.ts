// Regular expressions. Ours run on RE2 and Flink's on Java's, so each piece is written in a way that both read alike.

import { nativeRegex, parseReplacement, regexFault } from '../../../values/functions/regex.js';
import { translateRegex } from '../../../values/functions/regex-syntax.js';
import type { ValueType } from '../../../values/value.js';
import type { Operand } from './held.js';
import { decline } from './held.js';
import { constantOf, quoted } from './literals.js';
import type { Writers } from './phrases.js';
import { cases, extracted, failure, joined, matches, otherwise, replaced } from './phrases.js';

/** The pieces of what `translateRegex` gives. */
const PIECE = /\(\?s:\.\)|\(\?:|\[[^\]]*\]|\\x\{\w+\}|\\[bB]|(?:[*+?]|\{[\d,]+\})\??|./gsu;
const QUANTIFIER = /^[*+?{]/;
const ASSERTIONS = new Set(['^', '$', '\\b']);
const WORD = '[0-9A-Z_a-z]';
const BOUNDARY = `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
const LAST_CASED = 0x1e943;

/** A pattern in Java's syntax for just this text. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}&-]|[^ -~]/gu, (char) =>
    char >= ' ' && char <= '~' ? `\\${char}` : `\\x{${char.codePointAt(0)?.toString(16)}}`,
  );
}

function finds(pattern: string, text: string): boolean {
  const regex = nativeRegex(pattern);
  return typeof regex !== 'string' && regex.test(text);
}

let casedLetters: string[] | undefined;

/** Java's idea of ignoring case is not RE2's, so the letters for which that makes a difference are listed. */
function inAnyCase(atom: string, java: string): string {
  casedLetters ??= Array.from({ length: LAST_CASED + 1 }, (_, point) => String.fromCodePoint(point)).filter((char) =>
    /\p{Changes_When_Casemapped}/u.test(char),
  );
  const changed = casedLetters.filter((char) => finds(`(?i)${atom}`, char) !== finds(atom, char));
  const gained = escaped(changed.filter((char) => !finds(atom, char)).join(''));
  const lost = escaped(changed.filter((char) => finds(atom, char)).join(''));
  const kept = lost ? `[${java}&&[^${lost}]]` : java;
  return gained ? `[${kept}${gained}]` : kept;
}

function atomOf(piece: string): string {
  if (piece.length <= 2) return escaped(piece);
  const readable = (_: string, hex: string): string => escaped(String.fromCodePoint(parseInt(hex, 16)));
  return piece.replace(/(\\x\{\w+\})-\1/g, '$1').replace(/\\x\{(\w+)\}/g, readable);
}

interface Pattern {
  readonly java: string;
  readonly groups: number;
  /** It or a repeated part of it can match no characters, after which the two go on in different ways. */
  readonly mayBeEmpty: boolean;
  /** It cannot match twice in a text. */
  readonly isAnchored: boolean;
}

function hasEmptyPart(pieces: readonly string[]): boolean {
  const isEmpty = (part: readonly string[]): boolean =>
    finds(`^(?:${part.map((piece) => (ASSERTIONS.has(piece) ? '(?:)' : piece)).join('')})$`, '');
  const opened: number[] = [];
  return (
    isEmpty(pieces) ||
    pieces.some((piece, at) => {
      if (piece === '(' || piece === '(?:') opened.push(at);
      const start = piece === ')' ? opened.pop() : undefined;
      return start !== undefined && QUANTIFIER.test(pieces[at + 1] ?? '') && isEmpty(pieces.slice(start, at + 1));
    })
  );
}

/** Undefined for a pattern that is an error in process too. */
function patternOf(source: Operand, flags: Operand = constantOf('string', '')): Pattern | undefined {
  if (typeof source.value !== 'string' || typeof flags.value !== 'string') {
    return decline('with a pattern or flags that are not constant');
  }
  if (regexFault(source.value, flags.value)) return undefined;
  const [ignoresCase, byLines] = [flags.value.includes('i'), flags.value.includes('m')];
  const pieces =
    translateRegex(source.value, flags.value)
      .replace(/^(?:\(\?[im]\))*/, '')
      .match(PIECE) ?? [];
  const java = pieces.map((piece, at) => {
    if (piece === '\\B') return decline('with \\B');
    if (QUANTIFIER.test(piece) && QUANTIFIER.test(pieces[at - 1] ?? ''))
      return decline('with one quantifier on another');
    if (piece === '\\b') return BOUNDARY;
    if (piece === '^') return byLines ? '(?:\\A|(?<=\\n))' : '\\A';
    if (piece === '$') return byLines ? '(?=\\n|\\z)' : '\\z';
    if (QUANTIFIER.test(piece) || /^[()|]/.test(piece)) return piece;
    return ignoresCase ? inAnyCase(piece, atomOf(piece)) : atomOf(piece);
  });
  const isAtEnd = (pieces[0] === '^' && !QUANTIFIER.test(pieces[1] ?? '')) || pieces.at(-1) === '$';
  let depth = 0;
  const hasChoice = pieces.some(
    (piece) => (depth += /^\((?:\?:)?$/.test(piece) ? 1 : piece === ')' ? -1 : 0) === 0 && piece === '|',
  );
  return {
    java: java.join(''),
    groups: pieces.filter((piece) => piece === '(').length,
    mayBeEmpty: hasEmptyPart(pieces),
    isAnchored: isAtEnd && !byLines && !hasChoice,
  };
}

/** Java may know an older Unicode. */
function ifKnown({ java }: Pattern, text: string, result: string, type: ValueType): string {
  if (!/\\[pP]\{/.test(java)) return result;
  return cases(
    [matches(text, '\\p{Cn}'), failure('Java does not know a character of this text', text, type)],
    otherwise(result),
  );
}

/** Flink's REGEXP_REPLACE knows no groups, so they can be put in for one match only. */
function replacing(text: string, pattern: Pattern, parts: readonly (string | number)[], all: boolean): string {
  const { java, mayBeEmpty, isAnchored } = pattern;
  if (mayBeEmpty) decline('with a pattern that can match, or repeat, an empty text');
  const isFixed = parts.every((part) => typeof part === 'string');
  if (isFixed && (all || isAnchored)) return ifKnown(pattern, text, replaced(text, java, parts.join('')), 'string');
  if (all && !isAnchored) decline('with a group in its replacement and a pattern that can match twice');
  const filled = parts.map((part) =>
    typeof part === 'string' ? quoted(part) : `COALESCE(${extracted(text, java, part)}, '')`,
  );
  const upToMatch = `\\A((?s:.*?))(?:${java})`;
  const changed = joined(extracted(text, upToMatch), ...filled, replaced(text, upToMatch));
  return ifKnown(pattern, text, cases([matches(text, java), changed], otherwise(text)), 'string');
}

function fixed({ value }: Operand, what: string): string {
  return typeof value === 'string' ? value : decline(`with ${what} that is not constant`);
}

function likePattern(pattern: string, escape: string): string {
  const chars = Array.from(pattern);
  let java = '';
  for (let i = 0; i < chars.length; i++) {
    if (chars[i] === escape && i + 1 < chars.length) java += escaped(chars[++i]);
    else java += chars[i] === '%' ? '.*' : chars[i] === '_' ? '.' : escaped(chars[i]);
  }
  return `(?s)\\A${java}\\z`;
}

export const PATTERNS: Writers = {
  regex: ([{ text }, source, flags], type) => {
    const pattern = patternOf(source, flags);
    return pattern ? ifKnown(pattern, text, matches(text, pattern.java), type) : constantOf(type, null);
  },
  replace: ([{ text }, source, replacement, flags = constantOf('string', '')], type) => {
    const pattern = patternOf(source, flags);
    const [written, letters] = [fixed(replacement, 'a replacement'), flags.value as string];
    const parts = pattern && (letters.includes('q') ? [written] : parseReplacement(written, pattern.groups));
    if (!pattern || !parts || finds(translateRegex(source.value as string, letters), '')) return constantOf(type, null);
    return replacing(text, pattern, parts, true);
  },
  'sql:regexp_replace': ([{ text }, source, flags, replacement, all], type) => {
    const pattern = patternOf(source, flags);
    if (!pattern) return constantOf(type, null);
    const parts = fixed(replacement, 'a replacement')
      .split(/\\([1-9&\\])/)
      .map((part, i) =>
        i % 2 === 0 || part === '\\' ? part : part === '&' ? 0 : Number(part) <= pattern.groups ? Number(part) : '',
      );
    return replacing(text, pattern, parts, all.value === true);
  },
  'sql:like': ([{ text }, pattern, escape]) =>
    matches(text, likePattern(fixed(pattern, 'a pattern'), fixed(escape, 'an escape'))),
};
