// Reads the target of an Ontop mapping: triples as in Turtle, with {column} placeholders in their terms.

import { CONTROL_ESCAPES, numeralType } from '../../languages/syntax/lexemes.js';
import { TextCursor } from '../../languages/syntax/text-cursor.js';
import type { ErrorCode, Location, SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { isAbsoluteIri } from '../../values/iri.js';
import { choices } from '../../values/suggest.js';
import type { TermKind } from '../../values/term.js';
import { datatypeHead, iri, languageHead, literal, RDF_TYPE, textOf } from '../../values/term.js';
import { OWL, RDF, RDFS, XSD } from '../../values/vocabulary.js';
import { parseTemplate } from './template.js';
import { constantMap, isLanguageTag } from './term-map.js';
import type { TermMap, TripleMap, ValueMap } from './triples-map.js';

export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface Target {
  readonly source: SourceText;
  /** The file's text without its comments. */
  readonly code: string;
  readonly span: Span;
  readonly prefixes: ReadonlyMap<string, string>;
}

/** Those that need no declaration. */
export const STANDARD_PREFIXES = Object.entries({ rdf: RDF, rdfs: RDFS, owl: OWL, xsd: XSD });

const PLACEHOLDER = String.raw`\{[^{}\r\n]*\}`;
/** It cannot end with a dot, which would be the end of the triple. */
const LOCAL = String.raw`(?:\.*(?:${PLACEHOLDER}|\\.|[^\s.,;{}<>"\\^]))*`;

const SPACE = /(?:\s|#[^\r\n]*)+/y;
const IRI = /<([^<>\r\n]*)>/y;
const BLANK = new RegExp(`_:(${LOCAL})`, 'y');
const PREFIXED = new RegExp(String.raw`([\p{L}\d_.-]*):(${LOCAL})`, 'uy');
const COLUMN = new RegExp(PLACEHOLDER, 'y');
const STRING = /"((?:\{"[^"{}]*"\}|[^"\\\r\n]|\\.)*)"/y;
const NUMBER = /[+-]?(?:\d*\.\d+|\d+)(?:[eE][+-]?\d+)?/y;
const ESCAPED = new Map([...CONTROL_ESCAPES, ['"', '"'], ["'", "'"]]);

/** Leaves the escapes that a template has of its own. */
function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (escape, code: string | undefined, char: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPED.get(char) ?? escape),
  );
}

/** A placeholder that stands alone gives its column's value as it is, with nothing encoded. */
function readValue(text: string, location: Location): ValueMap {
  const value = parseTemplate(text, location);
  const isAlone = value.kind === 'template' && value.names.length === 1 && value.texts.join('') === '';
  return isAlone ? { kind: 'reference', name: value.names[0], location } : value;
}

class TargetReader extends TextCursor {
  readonly #target: Target;
  readonly #triples: TripleMap[] = [];

  constructor(target: Target) {
    super(target.code.slice(0, target.span.to), SPACE, target.span.from);
    this.#target = target;
  }

  read(): TripleMap[] {
    do {
      if (this.take(/GRAPH(?=[\s<])/iy)) this.#graph();
      else this.#description([]);
    } while (!this.take(/$/y));
    return this.#triples;
  }

  #graph(): void {
    const graphs = [this.#term('a graph', ['iri', 'blank'])];
    if (!this.take(/\{/y)) this.#expected('"{"');
    while (!this.take(/\}/y)) this.#description(graphs);
    this.take(/\./y);
  }

  #description(graphs: readonly TermMap[]): void {
    const subject = this.#term('a subject', ['iri', 'blank']);
    const { location } = subject.value;
    do {
      const isType = this.take(/a(?=[\s<{])/y) !== undefined;
      const predicate = isType ? constantMap(RDF_TYPE, location) : this.#term('a predicate', ['iri']);
      do {
        const object = this.#term('an object', ['iri', 'blank', 'literal']);
        this.#triples.push({ subject, predicate, object, graphs, location });
      } while (this.take(/,/y));
    } while (this.take(/;[\s;]*/y) && !this.take(/(?=[.}]|$)/y));
    if (!this.take(/\.|(?=\})|$/y)) this.#expected('".", ";" or ","');
  }

  #term(role: string, kinds: readonly TermKind[]): TermMap {
    this.match(SPACE);
    const start = this.at;
    const location = locate(this.#target.source, start);
    const term = this.#blank(location) ?? this.#iri(location) ?? this.#literal(location);
    if (!term && /[[(]/.test(this.text.charAt(start))) {
      const hint = 'Name a blank node with its columns, as in _:address{id}.';
      throw this.#fault('unsupported', start, 'a blank node or list in brackets is not supported', hint);
    }
    if (!term) this.#expected(role);
    if (kinds.includes(term.kind)) return term;
    const hint = term.value.kind === 'reference' ? `For an IRI, write <{${term.value.name}}>.` : undefined;
    const given = term.kind === 'blank' ? 'a blank node' : 'a literal';
    throw this.#fault('invalid', start, `${role} cannot be ${given}`, hint);
  }

  #blank(location: Location): TermMap | undefined {
    const label = this.match(BLANK)?.[1];
    return label === undefined ? undefined : { kind: 'blank', value: readValue(label, location) };
  }

  #iri(location: Location): TermMap | undefined {
    const text = this.match(IRI)?.[1] ?? this.#prefixed();
    if (text === undefined) return undefined;
    const value = readValue(text, location);
    if (value.kind === 'reference') return { kind: 'iri', value };
    const texts = value.kind === 'template' ? value.texts : [];
    if (!isAbsoluteIri(texts.join('x'))) {
      const hint = 'An IRI starts with a scheme such as http://, and has no spaces.';
      throw new OntideError('invalid', `<${text}> is not an absolute IRI`, location, hint);
    }
    return texts.length === 1 ? constantMap(iri(texts[0]), location) : { kind: 'iri', value };
  }

  #prefixed(): string | undefined {
    const match = this.match(PREFIXED);
    if (!match) return undefined;
    const [, prefix, local] = match;
    const { prefixes } = this.#target;
    const namespace = prefixes.get(prefix);
    if (namespace !== undefined) return namespace + local.replace(/\\([^{}\\])/g, '$1');
    const known = Array.from(prefixes.keys(), (each) => `${each}:`);
    throw this.#fault(
      'unknown',
      match.index,
      `unknown prefix ${prefix}:`,
      choices('This file has', `${prefix}:`, known),
    );
  }

  #literal(location: Location): TermMap | undefined {
    const column = this.match(COLUMN)?.[0];
    if (column) return this.#tagged(readValue(column, location), location);
    const string = this.match(STRING)?.[1];
    if (string !== undefined) return this.#tagged(parseTemplate(unescape(string), location), location);
    const truth = this.match(/(?:true|false)\b/iy)?.[0];
    if (truth) return constantMap(literal(truth.toLowerCase(), `${XSD}boolean`), location);
    const number = this.match(NUMBER)?.[0];
    return number ? constantMap(literal(number, XSD + numeralType(number)), location) : undefined;
  }

  #tagged(value: ValueMap, location: Location): TermMap {
    const kind = 'literal';
    if (this.match(/\^\^/y)) {
      const datatype = this.#iri(location) ?? this.#expected('a datatype');
      if (datatype.value.kind !== 'constant') return { kind, value, datatype };
      const name = textOf(datatype.value.term);
      if (name === `${RDF}langString`) throw new OntideError('invalid', 'rdf:langString needs a language', location);
      return { kind, value, head: name === `${RDFS}Literal` ? undefined : datatypeHead(name) };
    }
    if (!this.match(/@/y)) return { kind, value, keepsTerms: true };
    const column = this.match(COLUMN)?.[0];
    if (column) return { kind, value, language: readValue(column, location) };
    const start = this.at;
    const language = this.match(/[\w-]*/y)?.[0] ?? '';
    if (isLanguageTag(language)) return { kind, value, head: languageHead(language) };
    throw this.#fault('invalid', start, `"${language}" is not a language tag`, 'Tags are as in BCP 47: en, de-CH.');
  }

  #expected(what: string): never {
    const found = /^\S+/.exec(this.text.slice(this.at))?.[0] ?? 'the end of the target';
    throw this.#fault('syntax', this.at, `expected ${what} but found ${found}`);
  }

  #fault(code: ErrorCode, at: number, message: string, hint?: string): OntideError {
    return new OntideError(code, message, locate(this.#target.source, at), hint);
  }
}

export function readTarget(target: Target): TripleMap[] {
  return new TargetReader(target).read();
}
