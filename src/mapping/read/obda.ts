// Reads Ontop's .obda format: prefixes, then mappings that each have an id, a target and an SQL source.

import type { Location, SourceText } from '../../values/errors.js';
import { locate, OntideError } from '../../values/errors.js';
import { didYouMean } from '../../values/suggest.js';
import type { Span } from './obda-target.js';
import { readTarget, STANDARD_PREFIXES } from './obda-target.js';
import type { TriplesMap } from './triples-map.js';

const KEYS = ['mappingId', 'target', 'source'] as const;
const READ_SECTIONS = ['PrefixDeclaration', 'MappingDeclaration'];
/** Older files have these. A project says for itself where its rows are. */
const SKIPPED_SECTIONS = ['Source', 'Class', 'ObjectProperty', 'DataProperty'].map((name) => `${name}Declaration`);

type Key = (typeof KEYS)[number];

interface Block {
  readonly start: number;
  readonly values: Map<Key, Span>;
}

export function isObda({ name, text }: SourceText): boolean {
  return /\.obda$/i.test(name) || /^\uFEFF?\[(Prefix|Source|Mapping)Declaration\]/m.test(text);
}

class ObdaReader {
  readonly #source: SourceText;
  readonly #prefixes = new Map(STANDARD_PREFIXES);
  readonly #blocks: Block[] = [];
  readonly #comments: Span[] = [];
  #section: string | undefined;
  /** The value that the next line may continue. */
  #open: { readonly key: Key; readonly values: Block['values']; readonly from: number } | undefined;
  /** Where the list of mappings began, until it is closed. */
  #list: number | undefined;

  constructor(source: SourceText) {
    this.#source = source;
  }

  read(): TriplesMap[] {
    const { text } = this.#source;
    for (const { 0: line, index } of text.matchAll(/\S(?:[^\r\n]*\S)?/g)) this.#line(line, index);
    if (this.#list !== undefined) throw this.#fault(this.#list, 'this list of mappings is not closed by ]]');
    if (this.#blocks.length === 0) {
      throw this.#fault(
        0,
        'this file has no mapping',
        'They stand between [MappingDeclaration] @collection [[ and ]].',
      );
    }
    const code = this.#withoutComments();
    const ids = new Set<string>();
    return this.#blocks.map((block) => {
      const [id, target, query] = KEYS.map((key) => this.#value(block, key));
      const name = code.slice(id.from, id.to).trim();
      if (ids.has(name)) throw this.#fault(id.from, `an earlier mapping has the id "${name}" too`);
      ids.add(name);
      const within = (offset: number): Location => locate(this.#source, query.from + offset);
      return {
        name,
        table: { kind: 'query', text: code.slice(query.from, query.to), locate: within },
        triples: readTarget({ source: this.#source, code, span: target, prefixes: this.#prefixes }),
      };
    });
  }

  /** `line` is not blank, and has no white space around it. */
  #line(line: string, at: number): void {
    if (this.#isComment(line, at)) this.#comments.push({ from: at, to: at + line.length });
    else if (this.#list !== undefined) this.#mappingLine(line, at);
    else if (line.startsWith('[')) this.#heading(line, at);
    else if (this.#section === 'PrefixDeclaration') this.#prefix(line, at);
    else if (!SKIPPED_SECTIONS.includes(this.#section ?? '')) {
      throw this.#fault(at, 'expected [PrefixDeclaration] or [MappingDeclaration]');
    }
  }

  /** An indented semicolon may also go on with a target that is not finished. */
  #isComment(line: string, at: number): boolean {
    if (!line.startsWith(';')) return line.startsWith('#');
    const { text } = this.#source;
    const target = this.#open?.key === 'target' ? this.#open.values.get('target') : undefined;
    return !target || /[\r\n]/.test(text[at - 1]) || /[.;]/.test(text[target.to - 1]);
  }

  #heading(line: string, at: number): void {
    const name = /^\[(\w*)/.exec(line)?.[1] ?? '';
    if (![...READ_SECTIONS, ...SKIPPED_SECTIONS].includes(name)) {
      throw this.#fault(at + 1, `unknown section [${name}]`, didYouMean(name, READ_SECTIONS));
    }
    this.#section = name;
    if (name !== 'MappingDeclaration') return;
    if (!/^\[\w+]\s*@collection\s*\[\[$/.test(line)) throw this.#fault(at, `expected [${name}] @collection [[`);
    this.#list = at;
  }

  #prefix(line: string, at: number): void {
    const match = /^([^\s:]*):\s+<?([^\s<>]+)>?$/.exec(line);
    if (!match)
      throw this.#fault(at, 'expected a prefix and its IRI', 'They are written as in ex: http://example.org/');
    this.#prefixes.set(match[1], match[2]);
  }

  #mappingLine(line: string, at: number): void {
    if (line === ']]') {
      this.#list = this.#open = undefined;
      return;
    }
    const [head, word] = /^(\S+)\s*/.exec(line) ?? [line, line];
    const key = KEYS.find((each) => each === word);
    const open = this.#open;
    const to = at + line.length;
    const isIndented = /[ \t]/.test(this.#source.text[at - 1]);
    // An indented line of SQL may well begin with a column named source or target.
    const isColumn = open?.key === 'source' && key !== 'mappingId' && key && open.values.has(key) && isIndented;
    if (key === undefined || isColumn) {
      const isMisspelt = !isIndented && didYouMean(word, KEYS) !== undefined;
      if (open && open.key !== 'mappingId' && !isMisspelt) open.values.set(open.key, { from: open.from, to });
      else throw this.#fault(at, `expected mappingId, target or source, but found ${word}`, didYouMean(word, KEYS));
      return;
    }
    if (key === 'mappingId' || !open) this.#blocks.push({ start: at, values: new Map() });
    const { values } = this.#blocks[this.#blocks.length - 1];
    if (values.has(key)) throw this.#fault(at, `this mapping has a ${key} already`, 'Begin the next with mappingId.');
    const from = at + head.length;
    values.set(key, { from, to });
    this.#open = { key, values, from };
  }

  #value({ start, values }: Block, key: Key): Span {
    const span = values.get(key);
    if (span && span.to > span.from) return span;
    throw this.#fault(start, `this mapping has no ${key}`);
  }

  /** Spaces take their place, so offsets stay true. */
  #withoutComments(): string {
    const { text } = this.#source;
    let code = '';
    for (const { from, to } of this.#comments) code += text.slice(code.length, from) + ' '.repeat(to - from);
    return code + text.slice(code.length);
  }

  #fault(at: number, message: string, hint?: string): OntideError {
    return new OntideError('syntax', message, locate(this.#source, at), hint);
  }
}

export function readObda(source: SourceText): TriplesMap[] {
  return new ObdaReader(source).read();
}
