// A JSON parser that loses no digit of a number, and says where a text is broken.

import { locate, OntideError } from '../values/errors.js';
import type { SourceText } from '../values/errors.js';
import { checkHeap } from '../values/heap.js';
import { limitOf } from '../values/limits.js';
import { tooDeep } from '../values/nesting.js';

/** A JSON number as it was spelled, where a double would be spelled otherwise. */
export class Numeral {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

/** Numbers of up to 15 digits, with a small exponent, are the shortest spelling of their double. */
const LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const WORDS = [true, false, null];
const [QUOTE, BACKSLASH, COMMA, OPEN, CLOSE] = [0x22, 0x5c, 0x2c, 0x7b, 0x7d];
/** With this bit, a square bracket is a brace. */
const BRACE_BIT = 0x20;
const [OBJECT_BYTES, MEMBER_BYTES] = [64, 24];

class Parser {
  readonly #source: SourceText;
  readonly #text: string;
  #at = 0;

  constructor(source: SourceText) {
    this.#source = source;
    this.#text = source.text;
  }

  document(): unknown {
    if (this.#text.startsWith('\uFEFF')) this.#at++;
    const value = this.#value(0);
    if (this.#peek() !== undefined) this.#expected('nothing more');
    return value;
  }

  #value(depth: number): unknown {
    const first = this.#peek();
    if (depth >= limitOf(this.#source, 'nesting') && (first === '{' || first === '[')) {
      throw tooDeep(this.#source, locate(this.#source, this.#at), 'values are nested deeper than');
    }
    if (first === '"') return this.#string();
    if (first === '{') return this.#object(depth);
    if (first === '[') return this.#array(depth);
    const start = this.#at;
    if (this.#skip(NUMBER)) {
      const text = this.#text.slice(start, this.#at);
      const number = Number(text);
      return String(number) === text ? number : new Numeral(text);
    }
    const word = WORDS.find((value) => this.#text.startsWith(String(value), start));
    if (word === undefined) this.#expected('a value');
    this.#at += String(word).length;
    return word;
  }

  #object(depth: number): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    this.#at++;
    if (this.#take('}')) return object;
    do {
      if (this.#peek() !== '"') this.#expected('a key in double quotes');
      const key = this.#string();
      if (!this.#take(':')) this.#expected('":"');
      const value = this.#value(depth + 1);
      if (key !== '__proto__') object[key] = value;
      else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
    } while (this.#take(','));
    if (!this.#take('}')) this.#expected('"," or "}"');
    return object;
  }

  #array(depth: number): unknown[] {
    const array: unknown[] = [];
    this.#at++;
    if (this.#take(']')) return array;
    do array.push(this.#value(depth + 1));
    while (this.#take(','));
    if (!this.#take(']')) this.#expected('"," or "]"');
    return array;
  }

  #string(): string {
    const start = this.#at++;
    for (let char = this.#text[this.#at]; char !== '"'; char = this.#text[this.#at]) {
      if (char === undefined || char < ' ') this.#expected('a closing quote');
      if (char !== '\\') this.#at++;
      else if (!this.#skip(ESCAPE)) this.#fail('this escape is not valid');
    }
    // Unlike a slice, the string that this gives does not keep the whole text alive.
    return JSON.parse(this.#text.slice(start, ++this.#at)) as string;
  }

  /** The next character that is not white space. */
  #peek(): string | undefined {
    let char = this.#text[this.#at];
    while (char === ' ' || char === '\n' || char === '\r' || char === '\t') char = this.#text[++this.#at];
    return char;
  }

  #take(char: string): boolean {
    const found = this.#peek() === char;
    if (found) this.#at++;
    return found;
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    const found = pattern.test(this.#text);
    if (found) this.#at = pattern.lastIndex;
    return found;
  }

  #expected(what: string): never {
    const found = this.#at < this.#text.length ? JSON.stringify(this.#text[this.#at]) : 'the end';
    this.#fail(`expected ${what} but found ${found}`);
  }

  #fail(problem: string): never {
    throw new OntideError('syntax', `not valid JSON: ${problem}`, locate(this.#source, this.#at));
  }
}

/** Slower than `parseJson`, but it also tells `20.0` from `20`. */
export function parseJsonAsSpelled(source: SourceText): unknown {
  return new Parser(source).document();
}

/** JSON.parse takes any depth, and fills any heap. Only the slow parser can say where a text is too deep. */
function isTooDeep(source: SourceText): boolean {
  const { name, text } = source;
  const deepest = limitOf(source, 'nesting');
  if (text.length <= 2 * deepest) return false;
  let [bytes, depth] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      while (++at < text.length && text.charCodeAt(at) !== QUOTE) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === COMMA) bytes += MEMBER_BYTES;
    else if ((code | BRACE_BIT) === CLOSE) depth--;
    else if ((code | BRACE_BIT) === OPEN) {
      bytes += OBJECT_BYTES;
      if (++depth > deepest) break;
    }
  }
  checkHeap(`the JSON of ${name}`, bytes);
  return depth > deepest;
}

/** As JSON.parse, but a number that a double cannot hold becomes an object that `decodeObjects` reads exactly. */
export function parseJson(source: SourceText): unknown {
  const { text } = source;
  if (isTooDeep(source) || LONG_NUMBER.test(text)) return parseJsonAsSpelled(source);
  try {
    return JSON.parse(text);
  } catch {
    return parseJsonAsSpelled(source);
  }
}

/** What a fault of `parseJson` says of a row, as in "the row is not valid JSON". */
export function rowProblem({ code, message }: OntideError): string {
  return code === 'syntax' ? `is ${message}` : `cannot be read: ${message}`;
}

/** The same text for a number whichever of the two parsers has read it. */
export function numberText(number: number | Numeral): string {
  return number instanceof Numeral && LONG_NUMBER.test(number.text) ? number.text : String(Number(number));
}

export function isJsonObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Numeral);
}

/** Of what `parseJson` gives, with every digit of its numbers. */
export function jsonText(value: unknown): string {
  if (value instanceof Numeral) return value.text;
  if (Array.isArray(value)) return `[${value.map((each) => jsonText(each)).join(',')}]`;
  if (!isJsonObject(value) || value instanceof Date) return Object.is(value, -0) ? '-0' : JSON.stringify(value);
  const members = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{${members.map(([key, each]) => `${JSON.stringify(key)}:${jsonText(each)}`).join(',')}}`;
}
