// Rewrites a regular expression from XPath's syntax to RE2's. Brackets and quantifiers pass through for RE2 to check.

import { OntideError } from '../errors.js';
import type { CharacterClass, Member } from './character-class.js';
import { CLASS_ESCAPES, isCategory, writeClass, writeCodePoint } from './character-class.js';

const CONTROL_ESCAPES = new Map([
  ['n', 10],
  ['r', 13],
  ['t', 9],
]);
const DEEPEST_SUBTRACTION = 16;
/** Of a translation, in which one subtraction may take thousands of characters. Compiling cannot be interrupted. */
const LONGEST_SOURCE = 1 << 20;
/** What a Unicode category counts as. */
const CATEGORY_SIZE = 100;

function invalid(message: string): never {
  throw new OntideError('syntax', message);
}

function unsupported(feature: string): never {
  throw new OntideError('unsupported', `${feature} are not supported`);
}

/** The `x` flag drops white space, except within a character class. */
function dropWhitespace(pattern: string): string {
  let kept = '';
  let depth = 0;
  let escaped = false;
  for (const char of pattern) {
    if (depth === 0 && ' \t\r\n'.includes(char)) continue;
    kept += char;
    if (!escaped && char === '[') depth++;
    if (!escaped && char === ']' && depth > 0) depth--;
    escaped = !escaped && char === '\\';
  }
  return kept;
}

class Translator {
  readonly #chars: readonly string[];
  readonly #dot: string;
  #at = 0;

  constructor(pattern: string, dotAll: boolean) {
    this.#chars = Array.from(pattern);
    this.#dot = dotAll ? '(?s:.)' : '[^\\n\\r]';
  }

  translate(): string {
    let source = '';
    for (let size = 0; this.#at < this.#chars.length;) {
      const piece = this.#piece();
      source += piece;
      size += piece.length + CATEGORY_SIZE * (piece.match(/\\p\{/gi)?.length ?? 0);
      if (size > LONGEST_SOURCE) unsupported(`patterns that expand to over ${LONGEST_SOURCE} characters`);
    }
    return source;
  }

  #sees(text: string): boolean {
    return Array.from(text).every((char, i) => this.#chars[this.#at + i] === char);
  }

  #takes(text: string): boolean {
    const seen = this.#sees(text);
    if (seen) this.#at += text.length;
    return seen;
  }

  #next(missing: string): string {
    return this.#chars[this.#at++] ?? invalid(`the pattern ends where ${missing} should follow`);
  }

  #upToBrace(): string {
    let text = '';
    while (!this.#takes('}')) text += this.#next('}');
    return text;
  }

  #piece(): string {
    if (this.#takes('.')) return this.#dot;
    if (this.#takes('[')) return writeClass(this.#characterClass(0));
    if (this.#takes('(?:')) return '(?:';
    if (['(?=', '(?!', '(?<=', '(?<!'].some((start) => this.#sees(start))) unsupported('lookahead and lookbehind');
    if (this.#sees('(?')) unsupported('inline flags and named groups');
    if (this.#takes('{')) {
      const counts = this.#upToBrace();
      return /^\d+(?:,\d*)?$/.test(counts)
        ? `{${counts.replace(/\b0+\B/g, '')}}`
        : invalid(`{${counts}} is not a quantifier`);
    }
    // Word boundaries are not XPath's, but other SPARQL engines have them.
    if (this.#takes('\\b')) return '\\b';
    if (this.#takes('\\B')) return '\\B';
    if (!this.#takes('\\')) return this.#next('a character');
    const escape = this.#escape();
    return typeof escape === 'number' ? writeCodePoint(escape) : writeClass({ members: escape, negated: false });
  }

  /** What follows a backslash: one code point, or a set. */
  #escape(): number | readonly Member[] {
    const char = this.#next('an escaped character');
    if (char === 'p' || char === 'P') {
      const category = this.#takes('{') ? this.#upToBrace() : invalid(`\\${char} needs a category in braces`);
      if (category.startsWith('Is')) unsupported(`Unicode blocks such as \\${char}{${category}}`);
      return isCategory(category)
        ? [{ category, negated: char === 'P' }]
        : invalid(`${category} is not a Unicode category`);
    }
    if (/[1-9]/.test(char)) unsupported(`backreferences such as \\${char}`);
    if (!/[A-Za-z0]/.test(char)) return char.codePointAt(0)!;
    return CONTROL_ESCAPES.get(char) ?? CLASS_ESCAPES.get(char) ?? invalid(`\\${char} is not an escape`);
  }

  #classAtom(): number | readonly Member[] {
    if (this.#sees('[')) invalid('a [ inside a character class must be escaped');
    return this.#takes('\\') ? this.#escape() : this.#next(']').codePointAt(0)!;
  }

  #classMembers(): readonly Member[] {
    const first = this.#classAtom();
    if (typeof first !== 'number') return first;
    if (this.#sees('-]') || this.#sees('-[') || !this.#takes('-')) return [[first, first]];
    const last = this.#classAtom();
    return typeof last === 'number' && last >= first
      ? [[first, last]]
      : invalid('a range of characters must go from one to a later one');
  }

  /** Reads from after the opening bracket. */
  #characterClass(depth: number): CharacterClass {
    if (depth > DEEPEST_SUBTRACTION) unsupported(`subtractions nested more than ${DEEPEST_SUBTRACTION} deep`);
    const negated = this.#takes('^');
    const members: Member[] = [];
    while (!this.#sees(']') && !this.#sees('-[')) members.push(...this.#classMembers());
    if (members.length === 0) invalid('a character class may not be empty');
    const without = this.#takes('-[') ? this.#characterClass(depth + 1) : undefined;
    return this.#takes(']') ? { members, negated, without } : invalid('a subtraction must end its character class');
  }
}

/** The flags become part of the result. Throws an OntideError for what is invalid or has no translation. */
export function translateRegex(pattern: string, flags: string): string {
  const unknown = /[^smixq]/u.exec(flags);
  if (unknown) invalid(`"${unknown[0]}" is not a flag; the flags are s, m, i, x and q`);
  const modes = (flags.includes('i') ? '(?i)' : '') + (flags.includes('m') ? '(?m)' : '');
  if (flags.includes('q')) return modes + Array.from(pattern, (char) => writeCodePoint(char.codePointAt(0)!)).join('');
  return (
    modes + new Translator(flags.includes('x') ? dropWhitespace(pattern) : pattern, flags.includes('s')).translate()
  );
}
