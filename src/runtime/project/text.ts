// The text of a project file: its YAML, the environment variables in it, and the place of each of its parts.

import { isAlias, isMap, isNode, isScalar, isSeq, Lexer, parseDocument, Parser, visit } from 'yaml';
import type { Document, Scalar, YAMLMap } from 'yaml';
import { locate, OntideError } from '../../values/errors.js';
import type { Diagnostic, ErrorCode, Location, SourceText } from '../../values/errors.js';
import { USUAL_LIMITS } from '../../values/limits.js';
import { tooDeep } from '../../values/nesting.js';
import { didYouMean } from '../../values/suggest.js';

/** The keys and list positions that lead to a part of the file. */
export type Path = readonly PropertyKey[];

// Braces would end a value inside `{ from: ${FILE} }`, so others of the same length stand in while YAML is parsed.
const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const MASKED_VARIABLE = /\$\uE000(\w+)\uE001/g;
const YAML_NULL = /^(|~|null)$/;
const MAY_HOLD_SECRET = /:\/\/.*[@?=;]|(pas+w\w*|pass|pwd|tokens?|secret|admin|push|\bread)["']?\s*:/i;
/** The key `access` or `tokens`, and the lines that are indented below it. */
const SECRET_BLOCK = /^( *)["']?(?:acces+|tokens?)["']?\s*:.*(?:[\r\n]+(?:\1[ \t-].*|\s*#.*))*/gim;

/** A password may hold any characters, so one that goes into a URL is escaped. */
function fitInto(before: string, value: string, after: string): string {
  const isPassword = /:\/\/[^/@:]*:[^/@]*$/.test(before) && /^[^/]*@/.test(after);
  return isPassword || /:\/\/.*[?&]\w*(password|token)=$/.test(before) ? encodeURIComponent(value) : value;
}

/** Where it first nests too deeply. Its own limits are not known yet, so it has the usual ones. */
function tooDeepIn(text: string): number | undefined {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > USUAL_LIMITS.nesting) return parser.offset - lexeme.length;
  }
  return undefined;
}

export class ProjectText {
  readonly name: string;
  /** Maps, lists, nulls and strings. Nothing is taken for a number or a boolean, so `007` and `no` stay as written. */
  readonly content: unknown;
  readonly #source: SourceText;
  readonly #document: Document;

  constructor(source: SourceText) {
    const masked = source.text.replace(VARIABLE, '$$\uE000$1\uE001');
    this.name = source.name;
    this.#source = source;
    const deep = tooDeepIn(masked);
    if (deep !== undefined)
      throw tooDeep({}, this.#locateOffset(deep), 'the project file is nested deeper than the usual');
    // The library's own search for repeated keys takes quadratic time.
    this.#document = parseDocument(masked, { schema: 'failsafe', merge: true, prettyErrors: false, uniqueKeys: false });
    const [fault] = this.#document.errors;
    if (fault) throw this.#syntaxError(fault.code, fault.message, fault.pos[0]);
    visit(this.#document, {
      Map: (_, map) => this.#checkKeys(map),
      Scalar: (place, scalar) => this.#readScalar(scalar, place === 'value'),
      Alias: (_, alias) => {
        if (alias.resolve(this.#document)) return;
        throw this.#syntaxError('BAD_ALIAS', `there is no anchor &${alias.source}`, alias.range?.[0] ?? 0);
      },
    });
    try {
      this.content = this.#document.toJS({ mapAsMap: true });
    } catch (error) {
      throw this.#syntaxError('', (error as Error).message, 0);
    }
  }

  /** The value at `path`, or its key. Where the path leads nowhere, the key of the last part that it reached. */
  locate(path: Path, part: 'key' | 'value' = 'value'): Location {
    let key: unknown;
    let value: unknown = this.#document.contents;
    for (const step of path) {
      if (isAlias(value)) value = value.resolve(this.#document);
      if (isMap(value)) {
        const pair = value.items.find((item) => isScalar(item.key) && item.key.value === step);
        // A list of one may be written without its brackets.
        if (!pair && step === 0) continue;
        if (!pair) return this.#locateNode(key ?? value);
        ({ key, value } = pair);
      } else if (isSeq(value) && typeof step === 'number') {
        key = value = value.items[step];
      }
    }
    return this.#locateNode(part === 'key' ? (key ?? value) : (value ?? key));
  }

  error(code: ErrorCode, path: Path, message: string, hint?: string): OntideError {
    return new OntideError(code, message, this.locate(path), hint);
  }

  keyError(code: ErrorCode, path: Path, message: string, hint?: string): OntideError {
    return new OntideError(code, message, this.locate(path, 'key'), hint);
  }

  warning(path: Path, message: string, hint?: string): Diagnostic {
    return { message, location: this.locate(path), hint };
  }

  #checkKeys({ items }: YAMLMap): void {
    const seen = new Set<unknown>();
    for (const { key } of items) {
      if (!isScalar(key)) continue;
      if (seen.has(key.value)) throw this.#syntaxError('', 'Map keys must be unique', key.range?.[0] ?? 0);
      seen.add(key.value);
    }
  }

  #readScalar(scalar: Scalar, isValueOfKey: boolean): void {
    if (typeof scalar.value !== 'string') return;
    // No path, URL or header can hold one.
    if (scalar.value.includes('\0'))
      throw this.#syntaxError('', 'a value has a zero character', scalar.range?.[0] ?? 0);
    if (isValueOfKey && scalar.type === 'PLAIN' && YAML_NULL.test(scalar.value)) {
      scalar.value = null;
      return;
    }
    scalar.value = scalar.value.replace(MASKED_VARIABLE, (masked, name: string, at: number, whole: string) => {
      const value = Object.hasOwn(process.env, name) ? process.env[name] : undefined;
      if (value !== undefined) return fitInto(whole.slice(0, at), value, whole.slice(at + masked.length));
      const location = this.#locateOffset(this.#source.text.indexOf(`\${${name}}`, scalar.range?.[0]));
      const hint = didYouMean(name, Object.keys(process.env));
      throw new OntideError('unknown', `the environment variable ${name} is not set`, location, hint);
    });
  }

  #syntaxError(code: string, problem: string, offset: number): OntideError {
    if (this.#isAmongTokens(offset)) {
      // The parser's message may quote a token.
      const hint = 'Indent with spaces, and put a token in quotes or give it as ${NAME}.';
      return new OntideError('syntax', 'not valid YAML', this.#locateOffset(offset), hint);
    }
    const message = code === 'MULTIPLE_DOCS' ? 'a project file holds one document' : problem;
    const hint = code === 'BAD_ALIAS' ? 'A pattern that starts with * needs quotes, as in "*.rq".' : undefined;
    return new OntideError('syntax', `not valid YAML: ${message}`, this.#locateOffset(offset), hint);
  }

  #locateNode(node: unknown): Location {
    return this.#locateOffset((isNode(node) ? node.range?.[0] : undefined) ?? 0);
  }

  #isAmongTokens(offset: number): boolean {
    const blocks = [...this.#source.text.matchAll(SECRET_BLOCK)];
    return blocks.some(({ index, 0: block }) => index <= offset && offset <= index + block.length);
  }

  /** A line that may hold credentials, in a URL or under a key such as `password`, is never shown. */
  #locateOffset(offset: number): Location {
    const { excerpt = '', ...place } = locate(this.#source, Math.max(0, offset));
    return MAY_HOLD_SECRET.test(excerpt) || this.#isAmongTokens(offset) ? place : { ...place, excerpt };
  }
}
