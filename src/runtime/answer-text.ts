// Writes answers as CSV and as SPARQL's JSON bindings, straight from their vectors. An answer may have a row for
// each row read, so the way to write a column is chosen once, from its type.

import type { Answer } from '../engine/answer.js';
import type { Batch } from '../values/batch.js';
import { headFor, lexical } from '../values/lexical.js';
import { datatypeOf, headOf, kindOf, languageOf, textOf, type Head, type Term } from '../values/term.js';
import { formatTime, type Tick } from '../values/time.js';
import type { Column, Value, ValueType } from '../values/value.js';
import { XSD } from '../values/vocabulary.js';

/** Of the ontology and static data, which cannot yet change while a project runs. */
export const VERSION = 1;

type Cell = (value: Value) => string;

/** A mapping may make a blank node of any text. Distinct texts get distinct labels that Turtle allows. */
export function blankLabel(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`) || '_';
}

const NEEDS_QUOTES = /[",\r\n]/;

function csvField(text: string): string {
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** As in SPARQL's CSV results, before quoting. */
export function plainText(type: ValueType, value: Value): string {
  if (value === null) return '';
  if (type !== 'term') return lexical(type, value);
  const term = value as Term;
  return kindOf(term) === 'blank' ? `_:${blankLabel(textOf(term))}` : textOf(term);
}

/** Whether a value's lexical form may hold characters that have to be escaped. */
function isFreeText(type: ValueType): boolean {
  return type === 'string' || type === 'geometry' || type === 'term';
}

const MOST_REMEMBERED = 16_384;

/** The same names come at instant after instant, and looking one up costs less than escaping it. */
function remembering(cell: Cell): Cell {
  const texts = new Map<Value, string>();
  return (value) => {
    let text = texts.get(value);
    if (text === undefined) {
      if (texts.size === MOST_REMEMBERED) texts.clear();
      texts.set(value, (text = cell(value)));
    }
    return text;
  };
}

function csvCell(type: ValueType): Cell {
  if (!isFreeText(type)) return (value) => `,${plainText(type, value)}`;
  return remembering((value) => `,${csvField(plainText(type, value))}`);
}

export function csvHeader(columns: readonly Column[], timed: boolean): string {
  return `${[...(timed ? ['_time'] : []), ...columns.map(({ name }) => csvField(name))].join(',')}\n`;
}

export function csvWriter(columns: readonly Column[], tick: Tick): (answer: Answer) => string {
  const cells = columns.map(({ type }) => csvCell(type));
  return ({ time, rows: { size, vectors } }) => {
    const start = time === undefined ? '' : formatTime(time, tick);
    let text = '';
    for (let row = 0; row < size; row++) {
      let line = start;
      for (let column = 0; column < cells.length; column++) line += cells[column](vectors[column][row]);
      text += `${time === undefined ? line.slice(1) : line}\n`;
    }
    return text;
  };
}

/** What follows a literal's value in its JSON object. */
function literalEnding(head: Head): string {
  const language = languageOf(head);
  if (language) return `,"xml:lang":${JSON.stringify(language)}}`;
  const datatype = datatypeOf(head);
  return datatype === `${XSD}string` ? '}' : `,"datatype":${JSON.stringify(datatype)}}`;
}

function termJson(term: Term): string {
  const kind = kindOf(term);
  if (kind === 'iri') return `{"type":"uri","value":${JSON.stringify(textOf(term))}}`;
  if (kind === 'blank') return `{"type":"bnode","value":"${blankLabel(textOf(term))}"}`;
  return `{"type":"literal","value":${JSON.stringify(textOf(term))}${literalEnding(headOf(term))}`;
}

function jsonMember({ name, type }: Column): Cell {
  const key = `${JSON.stringify(name)}:`;
  if (type === 'term') return remembering((value) => key + termJson(value as Term));
  const start = `${key}{"type":"literal","value":`;
  const ending = literalEnding(headFor(type));
  if (isFreeText(type)) return remembering((value) => start + JSON.stringify(value) + ending);
  const [before, after] = [`${start}"`, `"${ending}`];
  return (value) => before + lexical(type, value) + after;
}

/** Gives a JSON array with an object for each row. */
export function bindingsWriter(columns: readonly Column[]): (rows: Batch) => string {
  const members = columns.map(jsonMember);
  return ({ size, vectors }) => {
    let text = '[';
    for (let row = 0; row < size; row++) {
      let object = '';
      for (let column = 0; column < members.length; column++) {
        const value = vectors[column][row];
        if (value !== null) object += object === '' ? members[column](value) : `,${members[column](value)}`;
      }
      text += row === 0 ? `{${object}}` : `,{${object}}`;
    }
    return `${text}]`;
  };
}

/** The `results` message. `bindings` is JSON already, and `id` is that of a subscription on a socket. */
export function resultsMessage(
  query: string,
  time: string | undefined,
  bindings: string,
  id?: string | number,
): string {
  const head = JSON.stringify({ type: 'results', id, query, time, version: VERSION });
  return `${head.slice(0, -1)},"bindings":${bindings}}`;
}
