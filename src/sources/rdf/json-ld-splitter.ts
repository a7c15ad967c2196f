// Splits JSON-LD into objects that can be read one at a time, so that a long stream is never held whole.
//
// The input is objects one after another, or arrays of them. An object with only a context and a `@graph` that lists
// named graphs is split further, into the members of that list.

import { isJsonObject, parseJson } from '../../languages/json.js';
import { OntideError } from '../../values/errors.js';
import type { Limits } from '../../values/limits.js';
import type { Mark } from '../chunk.js';
import { parseJsonAt } from '../json/splitter.js';
import { CLOSE_ARRAY, CLOSE_OBJECT, COMMA, isSpace, JsonCursor, OPEN_ARRAY, OPEN_OBJECT } from '../json/cursor.js';
import type { Start } from '../json/cursor.js';
import { decodeText, LF } from '../pending-bytes.js';

export interface Part {
  readonly value: unknown;
  readonly line: number;
  readonly column: number;
}

/** The `@graph` of an object that has had no other key but `@context`. */
interface List {
  readonly context: unknown;
  /** Members that are held until one is a named graph. Till then the object may itself be one. */
  readonly held: Part[];
  member?: Start;
}

/** Outside any object, in a top-level array, in a list that is being split, or after such a list. */
type Place = 'top' | 'array' | 'list' | 'after list';

export interface SplitterState {
  readonly column: number;
  readonly places: readonly Place[];
  readonly context: unknown;
}

export class JsonLdSplitter {
  readonly #name: string;
  readonly #cursor: JsonCursor;
  readonly #parts: Part[];
  readonly #parseJson: typeof parseJson;
  /** From the outermost in. */
  readonly #places: Place[] = ['top'];
  /** Of the list that is being split. */
  #context: unknown;
  #object: Start | undefined;
  #list: List | undefined;
  #depth = 0;

  /** It adds to `parts`, also before it throws for a fault that follows them. */
  constructor(name: string, parts: Part[], limits?: Limits) {
    this.#parseJson = (source) => parseJson({ ...source, limits });
    this.#name = name;
    this.#cursor = new JsonCursor(name);
    this.#parts = parts;
  }

  get unfinishedLine(): number | undefined {
    return this.#object?.line;
  }

  get mark(): Mark<SplitterState> {
    const { line, column } = this.#object ?? this.#cursor;
    const state = { column, places: [...this.#places], context: this.#context };
    return { held: this.#cursor.pending.length, line, state };
  }

  resume({ line, state }: Mark<SplitterState>): void {
    this.#cursor.line = line;
    this.#cursor.column = state.column;
    this.#places.splice(0, Infinity, ...state.places);
    this.#context = state.context;
  }

  push(bytes: Buffer): void {
    this.#cursor.walk(bytes, (byte) => (this.#object ? this.#scanObject(this.#object, byte) : this.#scanBetween(byte)));
    this.#cursor.release(this.#object, this.#list?.member);
  }

  end(): void {
    if (this.#object) this.#parse(this.#object, this.#cursor.at);
    if (this.#places.length > 1) this.#unexpected('the end');
  }

  #scanBetween(byte: number): void {
    if (isSpace(byte)) return;
    const places = this.#places;
    const place = places.at(-1);
    if (place === 'after list') return this.#scanAfterList(byte);
    if (byte === OPEN_OBJECT) this.#beginObject();
    else if (byte === OPEN_ARRAY && place === 'top') places.push('array');
    else if (byte === CLOSE_ARRAY && place === 'array') places.pop();
    else if (byte === CLOSE_ARRAY && place === 'list') places.splice(-1, 1, 'after list');
    else if (byte !== COMMA || place === 'top') this.#unexpected();
  }

  #scanAfterList(byte: number): void {
    if (byte === CLOSE_OBJECT) {
      this.#places.pop();
    } else if (byte === COMMA) {
      // The keys that follow the list are read as an object of their own.
      this.#cursor.pending.bytes[this.#cursor.at] = OPEN_OBJECT;
      this.#beginObject();
    } else {
      this.#unexpected();
    }
  }

  #beginObject(): void {
    this.#object = this.#cursor.here;
    this.#depth = 1;
  }

  #scanObject(object: Start, byte: number): void {
    // No string holds a line end. Parsing now reports that, before the rest is taken for a string.
    if (byte === LF && this.#cursor.inString) this.#parse(object, this.#cursor.at + 1);
    if (this.#cursor.takesAsString(byte)) return;
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (this.#depth === 1 && byte === OPEN_ARRAY) this.#list = this.#listAfter(object);
      if (this.#depth === 2 && byte === OPEN_OBJECT && this.#list) this.#list.member = this.#cursor.here;
      this.#depth++;
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      this.#depth--;
      if (this.#depth === 0) this.#endObject(object);
      else if (this.#depth === 1) this.#list = undefined;
      else if (this.#depth === 2 && this.#list?.member) this.#endMember(this.#list, this.#list.member);
    }
  }

  #isInList(): boolean {
    const place = this.#places.at(-1);
    return place === 'list' || place === 'after list';
  }

  #listAfter({ from }: Start): List | undefined {
    const opening = this.#cursor.pending.bytes.toString('utf8', from, this.#cursor.at);
    if (this.#isInList() || !/"@graph"\s*:\s*$/.test(opening)) return undefined;
    try {
      const head = this.#parseJson({ name: this.#name, text: `${opening}[]}` }) as Record<string, unknown>;
      return Object.keys(head).join() === '@context,@graph' ? { context: head['@context'], held: [] } : undefined;
    } catch {
      // The fault is reported, with its place, when the whole object is parsed.
      return undefined;
    }
  }

  #endMember(list: List, member: Start): void {
    const part = this.#parse(member, this.#cursor.at + 1);
    list.member = undefined;
    list.held.push(part);
    if (!isJsonObject(part.value) || !('@graph' in part.value)) return;
    this.#places.push('list');
    this.#context = list.context;
    this.#object = this.#list = undefined;
    for (const held of list.held) this.#give(held);
  }

  #endObject(object: Start): void {
    this.#give(this.#parse(object, this.#cursor.at + 1));
    this.#object = undefined;
    if (this.#places.at(-1) === 'after list') this.#places.pop();
  }

  #give(part: Part): void {
    this.#parts.push(this.#isInList() ? { ...part, value: inContext(this.#context, part.value) } : part);
  }

  #parse({ from, line, column }: Start, to: number): Part {
    const place = { file: this.#name, line, column };
    const text = decodeText(this.#cursor.pending.bytes, from, to);
    if (text === undefined) throw new OntideError('syntax', 'this object is not UTF-8', place);
    return { value: parseJsonAt(this.#parseJson, text, place), line, column };
  }

  #unexpected(found = this.#cursor.quoted): never {
    const place = { file: this.#name, line: this.#cursor.line, column: this.#cursor.column };
    throw new OntideError('syntax', `not valid JSON-LD events: did not expect ${found} here`, place);
  }
}

/** A member of the `@graph` of an object with this context, as a document of its own. */
export function inContext(context: unknown, member: unknown): unknown {
  return { '@context': context, '@graph': [member] };
}
