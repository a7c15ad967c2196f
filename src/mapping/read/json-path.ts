// Reads JSONPath: RFC 9535 without its functions, and with the looser spellings that RML mappings have.

import { CONTROL_ESCAPES } from '../../languages/syntax/lexemes.js';
import { TextCursor } from '../../languages/syntax/text-cursor.js';
import { OntideError } from '../../values/errors.js';
import type { Reference } from './triples-map.js';

export type Selector =
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'index'; readonly index: number }
  | { readonly kind: 'slice'; readonly start?: number; readonly end?: number; readonly step: number }
  | { readonly kind: 'all' }
  | { readonly kind: 'filter'; readonly test: Test };

export interface Segment {
  readonly selectors: readonly Selector[];
  /** It selects at every depth. */
  readonly deep: boolean;
}

export type JsonPath = readonly Segment[];

interface PathOperand {
  readonly kind: 'path';
  readonly fromRoot: boolean;
  readonly path: JsonPath;
}

export type Operand = PathOperand | { readonly kind: 'value'; readonly value: string | number | boolean | null };

export type Test =
  | { readonly kind: 'or' | 'and'; readonly tests: readonly Test[] }
  | { readonly kind: 'not'; readonly test: Test }
  | { readonly kind: 'exists'; readonly operand: PathOperand }
  | { readonly kind: 'compare'; readonly operator: string; readonly left: Operand; readonly right: Operand };

/** Outside a filter nothing else can follow a name, so it may have spaces and signs. */
const LOOSE_NAME = /[^.[\]]+/y;
const NAME = /[\w\u{80}-\u{10FFFF}-]+/uy;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/y;
const SLICE = /(-?\d+)?\s*:\s*(-?\d+)?(?:\s*:\s*(-?\d+)?)?/y;
const SCALAR = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const DEEPEST_NESTING = 100;

function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, code: string | undefined, char: string) => {
    return code ? String.fromCharCode(parseInt(code, 16)) : (CONTROL_ESCAPES.get(char) ?? char);
  });
}

class Parser extends TextCursor {
  readonly #reference: Reference;
  #depth = 0;

  constructor(reference: Reference) {
    super(reference.name.trim(), /\s+/y);
    this.#reference = reference;
  }

  /** The `$.` at the start may be left out. */
  path(): JsonPath {
    const isRooted = this.match(/[$@](?=$|[.[])/y) !== undefined || /^[.[]|^$/.test(this.text);
    const first = isRooted ? [] : [{ selectors: [this.#member(LOOSE_NAME)], deep: false }];
    const path = [...first, ...this.#segments(LOOSE_NAME)];
    if (this.at < this.text.length) this.#expected('"." or "["');
    return path;
  }

  #segments(name: RegExp): Segment[] {
    const segments: Segment[] = [];
    for (;;) {
      const dots = this.match(/\.\.?/y)?.[0];
      const deep = dots === '..';
      if (this.match(/\[/y)) segments.push({ selectors: this.#bracket(), deep });
      else if (dots) segments.push({ selectors: [this.#member(name)], deep });
      else return segments;
    }
  }

  #member(pattern: RegExp): Selector {
    if (this.match(/\*/y)) return { kind: 'all' };
    const quoted = this.match(QUOTED);
    if (quoted) return { kind: 'name', name: unquote(quoted[0]) };
    const name = this.match(pattern)?.[0] ?? this.#expected('a name');
    if (name.endsWith('()')) this.#unsupported(`the function ${name}`);
    return { kind: 'name', name };
  }

  #bracket(): Selector[] {
    const selectors = [this.#selector()];
    while (this.take(/,/y)) selectors.push(this.#selector());
    if (!this.take(/]/y)) this.#expected('"," or "]"');
    return selectors;
  }

  #selector(): Selector {
    if (this.take(/\*/y)) return { kind: 'all' };
    if (this.take(/\?/y)) return { kind: 'filter', test: this.#either() };
    if (this.take(/\(/y)) this.#unsupported('a script');
    const quoted = this.take(QUOTED);
    if (quoted) return { kind: 'name', name: unquote(quoted[0]) };
    const slice = this.take(SLICE);
    if (slice) {
      const [start, end, step] = [1, 2, 3].map((i) => (slice.at(i) === undefined ? undefined : Number(slice[i])));
      return { kind: 'slice', start, end, step: step ?? 1 };
    }
    const index = this.take(/-?\d+/y) ?? this.#expected('a name in quotes, an index, "*" or a filter');
    return { kind: 'index', index: Number(index[0]) };
  }

  #either(): Test {
    if (++this.#depth > DEEPEST_NESTING) this.#unsupported('a filter that is nested so deep');
    const tests = [this.#both()];
    while (this.take(/\|\|/y)) tests.push(this.#both());
    this.#depth--;
    return { kind: 'or', tests };
  }

  #both(): Test {
    const tests = [this.#negation()];
    while (this.take(/&&/y)) tests.push(this.#negation());
    return { kind: 'and', tests };
  }

  #negation(): Test {
    return this.take(/!/y) ? { kind: 'not', test: this.#comparison() } : this.#comparison();
  }

  #comparison(): Test {
    if (this.take(/\(/y)) {
      const test = this.#either();
      return this.take(/\)/y) ? test : this.#expected('")"');
    }
    const left = this.#operand();
    const other = this.take(/=~|(?:in|nin|contains|size|empty|subsetof|anyof|noneof)\b/y);
    if (other) this.#unsupported(`the operator ${other[0]}`);
    const operator = this.take(/[=!]==?|[<>]=?/y)?.[0].slice(0, 2);
    if (operator) return { kind: 'compare', operator, left, right: this.#operand() };
    return left.kind === 'path' ? { kind: 'exists', operand: left } : this.#expected('a comparison');
  }

  #operand(): Operand {
    const start = this.take(/[@$]/y);
    if (start) return { kind: 'path', fromRoot: start[0] === '$', path: this.#segments(NAME) };
    const call = this.take(/(\w+)\s*\(/y);
    if (call) this.#unsupported(`the function ${call[1]}()`);
    const quoted = this.take(QUOTED);
    if (quoted) return { kind: 'value', value: unquote(quoted[0]) };
    const scalar = this.take(SCALAR)?.[0] ?? this.#expected('a path or a value');
    if (scalar === 'null') return { kind: 'value', value: null };
    return { kind: 'value', value: /\d/.test(scalar) ? Number(scalar) : scalar === 'true' };
  }

  #expected(what: string): never {
    const rest = this.text.slice(this.at);
    const message = `${this.text} is not valid JSONPath: expected ${what} ${rest ? `at ${rest}` : 'at its end'}`;
    throw new OntideError('syntax', message, this.#reference.location, "An unusual key is written as in $['a key'].");
  }

  #unsupported(what: string): never {
    throw new OntideError('unsupported', `${what} in JSONPath is not supported`, this.#reference.location);
  }
}

export function parseJsonPath(reference: Reference): JsonPath {
  return new Parser(reference).path();
}
