// Writes answers as CSV and as SPARQL's JSON bindings, straight from their vectors. An answer may have a row for
// each row read, so the way to write a column is chosen once, from its type.

import type { Answer } from '../../engine/answer.js';
import type { Batch } from '../../values/batch.js';
import { headFor, lexical } from '../../values/lexical.js';
import { Recent } from '../../values/recent.js';
import { blankLabel } from '../../values/spell.js';
import { datatypeOf, headOf, kindOf, languageOf, textOf, type Head, type Term } from '../../values/term.js';
import type { Tick } from '../../values/time.js';
import { isNumeric, type Column, type Value, type ValueType } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';
import { instantWriter } from './instant-text.js';
import { plainUnless, type PlainCharacters, type TextBuffer } from './text-buffer.js';

/** That of the ontology and static data as a project's files have them. */
export const FIRST_VERSION = 1;

type Cell = (out: TextBuffer, value: Value) => void;

const NEEDS_QUOTES = /[",\r\n]/;

export function csvField(text: string): string {
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** As in SPARQL's CSV results, before quoting. */
export function plainText(type: ValueType, value: Value): string {
  if (value === null) return '';
  if (type !== 'term') return lexical(type, value);
  const term = value as Term;
  return kindOf(term) === 'blank' ? `_:${blankLabel(textOf(term))}` : textOf(term);
}

const [COMMA, NEWLINE, OPEN_BRACE, CLOSE_BRACE] = Buffer.from(',\n{}');

const PLAIN_IN_CSV = plainUnless(NEEDS_QUOTES);
const PLAIN_IN_JSON = plainUnless(/[\p{Cc}"\\]/u);

function jsonCharacters(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

const LONGEST_REMEMBERED = 256;

function remembering(cell: Cell): Cell {
  const written = new Recent<Uint8Array>();
  return (out, value) => {
    const known = written.get(value);
    if (known) return out.bytes(known);
    const start = out.length;
    cell(out, value);
    if (written.isWorthIt && out.length - start <= LONGEST_REMEMBERED) written.keep(value, out.copyFrom(start));
  };
}

/** Writes the lexical form of a value that is not null. */
function lexicalCell(type: ValueType, plain: PlainCharacters, escape: (text: string) => string): Cell {
  const asText: Cell = (out, value) => out.escaped(plainText(type, value), plain, escape);
  if (!isNumeric(type)) return type === 'term' ? remembering(asText) : asText;
  return (out, value) => {
    if (typeof value !== 'number' || !out.number(value)) asText(out, value);
  };
}

export function csvHeader(columns: readonly Column[], timed: boolean): string {
  return `${[...(timed ? ['_time'] : []), ...columns.map(({ name }) => csvField(name))].join(',')}\n`;
}

/** With `timed`, an answer that has no instant leaves the first column empty. */
export function csvWriter(
  columns: readonly Column[],
  tick: Tick,
  timed = false,
): (out: TextBuffer, answer: Answer) => void {
  const cells = columns.map(({ type }) => lexicalCell(type, PLAIN_IN_CSV, csvField));
  const writeInstant = instantWriter(tick);
  return (out, { time, rows: { size, vectors } }) => {
    const start = out.length;
    let end = start;
    for (let row = 0; row < size; row++) {
      if (row > 0) {
        out.repeat(start, end);
      } else if (time !== undefined) {
        writeInstant(out, time);
        end = out.length;
      }
      for (let column = 0; column < cells.length; column++) {
        if (timed || time !== undefined || column > 0) out.byte(COMMA);
        const value = vectors[column][row];
        if (value !== null) cells[column](out, value);
      }
      out.byte(NEWLINE);
    }
  };
}

/** What stands before and after the text of a term with this head, as the member `name` of a binding. */
function jsonAround(name: string, head: Head): { readonly before: Buffer; readonly after: Buffer } {
  const type = { iri: 'uri', blank: 'bnode', literal: 'literal' }[kindOf(head)];
  const [language, datatype] = [languageOf(head), datatypeOf(head)];
  let rest = '';
  if (language) rest = `,"xml:lang":${JSON.stringify(language)}`;
  else if (datatype !== undefined && datatype !== `${XSD}string`) rest = `,"datatype":${JSON.stringify(datatype)}`;
  return {
    before: Buffer.from(`${JSON.stringify(name)}:{"type":"${type}","value":"`),
    after: Buffer.from(`"${rest}}`),
  };
}

const MOST_HEADS = 256;

function termMember(name: string): Cell {
  const byHead = new Map<Head, ReturnType<typeof jsonAround>>();
  return (out, value) => {
    const term = value as Term;
    const head = headOf(term);
    let around = byHead.get(head);
    if (!around) {
      if (byHead.size === MOST_HEADS) byHead.clear();
      byHead.set(head, (around = jsonAround(name, head)));
    }
    out.bytes(around.before);
    out.escaped(kindOf(head) === 'blank' ? blankLabel(textOf(term)) : textOf(term), PLAIN_IN_JSON, jsonCharacters);
    out.bytes(around.after);
  };
}

function jsonMember({ name, type }: Column): Cell {
  if (type === 'term') return remembering(termMember(name));
  const { before, after } = jsonAround(name, headFor(type));
  const cell = lexicalCell(type, PLAIN_IN_JSON, jsonCharacters);
  return (out, value) => {
    out.bytes(before);
    cell(out, value);
    out.bytes(after);
  };
}

/** Writes a JSON object for each row, with commas between them. It gives up once `out` is longer than `mostBytes`. */
export function bindingsWriter(
  columns: readonly Column[],
  mostBytes = Infinity,
): (out: TextBuffer, rows: Batch) => void {
  const members = columns.map(jsonMember);
  return (out, { size, vectors }) => {
    for (let row = 0; row < size && out.length <= mostBytes; row++) {
      if (row > 0) out.byte(COMMA);
      out.byte(OPEN_BRACE);
      for (let column = 0, written = 0; column < members.length; column++) {
        const value = vectors[column][row];
        if (value === null) continue;
        if (written++ > 0) out.byte(COMMA);
        members[column](out, value);
      }
      out.byte(CLOSE_BRACE);
    }
  };
}

const AFTER_TIME = `,"version":${FIRST_VERSION},"bindings":[`;

/** What a message says of an answer, besides its rows. */
interface Heading {
  readonly query: string;
  readonly time: string | undefined;
  readonly version: number;
}

/** A message up to its time. `id` is that of a subscription on a socket. */
function headOfMessage(type: 'results' | 'changes', query: string, id?: string | number): string {
  return `{"type":"${type}",${id === undefined ? '' : `"id":${JSON.stringify(id)},`}"query":${JSON.stringify(query)}`;
}

function stampOf({ time, version }: Heading): string {
  return `${time === undefined ? '' : `,"time":"${time}"`},"version":${version}`;
}

export function resultsText(heading: Heading, bindings: string, id?: string | number): string {
  return `${headOfMessage('results', heading.query, id)}${stampOf(heading)},"bindings":[${bindings}]}`;
}

export function changesText(heading: Heading, added: string, removed: string, id?: string | number): string {
  return `${headOfMessage('changes', heading.query, id)}${stampOf(heading)},"added":[${added}],"removed":[${removed}]}`;
}

/** Writes each answer as a line with what `resultsText` gives. */
export function resultsWriter(
  query: string,
  columns: readonly Column[],
  tick: Tick,
): (out: TextBuffer, answer: Answer) => void {
  const head = headOfMessage('results', query);
  const texts = [head + AFTER_TIME, `${head},"time":"`, `"${AFTER_TIME}`, ']}\n'];
  const [timeless, beforeTime, afterTime, closing] = texts.map((text) => Buffer.from(text));
  const writeInstant = instantWriter(tick);
  const writeBindings = bindingsWriter(columns);
  return (out, { time, rows }) => {
    if (time === undefined) {
      out.bytes(timeless);
    } else {
      out.bytes(beforeTime);
      writeInstant(out, time);
      out.bytes(afterTime);
    }
    writeBindings(out, rows);
    out.bytes(closing);
  };
}
