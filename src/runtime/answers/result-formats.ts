// The documents in which the SPARQL Protocol gives an answer. Each is written a few rows at a time.

import type { Form } from '../../plan/plan.js';
import type { Batch } from '../../values/batch.js';
import { toTerm } from '../../values/lexical.js';
import { blankLabel, spellTerm } from '../../values/spell.js';
import { BYTE_ORDER_MARK, spreadsheetLine } from '../../values/spreadsheet.js';
import { datatypeOf, iri, kindOf, languageOf, textOf, type Term } from '../../values/term.js';
import type { Column } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';
import { bindingsWriter, csvField, plainText } from './answer-text.js';
import type { TextBuffer } from './text-buffer.js';

export interface ResultWriter {
  readonly head: string;
  /** It is given at least one row each time. */
  rows(out: TextBuffer, rows: Batch): void;
  readonly tail: string;
}

export interface ResultFormat {
  /** What `format=` calls it. */
  readonly name: string;
  /** Its own media type, then others that clients ask for it by. */
  readonly types: readonly string[];
  readonly writer: (columns: readonly Column[]) => ResultWriter;
}

type Row = readonly (Term | null)[];

function byRow(columns: readonly Column[], line: (row: Row) => string): ResultWriter['rows'] {
  return (out, { size, vectors }) => {
    for (let row = 0; row < size; row++) {
      out.text(line(columns.map(({ type }, i) => (vectors[i][row] === null ? null : toTerm(type, vectors[i][row])))));
    }
  };
}

/** As N-Triples has it. */
function inFull(term: Term): string {
  const datatype = datatypeOf(term);
  if (datatype === undefined) return kindOf(term) === 'iri' ? spellTerm(term) : `_:${blankLabel(textOf(term))}`;
  const quoted = JSON.stringify(textOf(term));
  if (languageOf(term)) return `${quoted}@${languageOf(term)}`;
  return datatype === `${XSD}string` ? quoted : `${quoted}^^${spellTerm(iri(datatype))}`;
}

function inTurtle(term: Term | null): string {
  return term === null ? '' : kindOf(term) === 'blank' ? inFull(term) : spellTerm(term);
}

/** What XML 1.0 cannot hold, even as a reference. */
const NOT_IN_XML = /[^\t\n\r\u{20}-\u{D7FF}\u{E000}-\u{FFFD}\u{10000}-\u{10FFFF}]/gu;
const ENTITIES: Readonly<Record<string, string>> = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;' };

function xmlText(text: string): string {
  return text.replace(NOT_IN_XML, '\uFFFD').replace(/[<>&"\r]/g, (char) => ENTITIES[char] ?? '&#13;');
}

function inXml(term: Term): string {
  const [text, language, datatype] = [xmlText(textOf(term)), languageOf(term), datatypeOf(term)];
  if (kindOf(term) === 'blank') return `<bnode>${blankLabel(textOf(term))}</bnode>`;
  if (datatype === undefined) return `<uri>${text}</uri>`;
  if (language) return `<literal xml:lang="${xmlText(language)}">${text}</literal>`;
  return `<literal${datatype === `${XSD}string` ? '' : ` datatype="${xmlText(datatype)}"`}>${text}</literal>`;
}

const XML_START = '<?xml version="1.0" encoding="UTF-8"?>\n<sparql xmlns="http://www.w3.org/2005/sparql-results#">\n';

function jsonTable(columns: readonly Column[]): ResultWriter {
  const write = bindingsWriter(columns);
  let batches = 0;
  return {
    head: `{"head":{"vars":${JSON.stringify(columns.map(({ name }) => name))}},"results":{"bindings":[`,
    rows(out, rows) {
      if (batches++ > 0) out.text(',');
      write(out, rows);
    },
    tail: ']}}\n',
  };
}

function xmlTable(columns: readonly Column[]): ResultWriter {
  const names = columns.map(({ name }) => xmlText(name));
  const binding = (term: Term | null, i: number): string =>
    term === null ? '' : `<binding name="${names[i]}">${inXml(term)}</binding>`;
  return {
    head: `${XML_START}<head>${names.map((name) => `<variable name="${name}"/>`).join('')}</head>\n<results>\n`,
    rows: byRow(columns, (row) => `<result>${row.map(binding).join('')}</result>\n`),
    tail: '</results>\n</sparql>\n',
  };
}

function csvTable(columns: readonly Column[]): ResultWriter {
  return {
    head: `${columns.map(({ name }) => csvField(name)).join(',')}\r\n`,
    rows: byRow(columns, (row) => `${row.map((term) => csvField(plainText('term', term))).join(',')}\r\n`),
    tail: '',
  };
}

function spreadsheetTable(columns: readonly Column[]): ResultWriter {
  return {
    head: BYTE_ORDER_MARK + spreadsheetLine(columns.map(({ name }) => name)),
    rows: byRow(columns, (row) => spreadsheetLine(row.map((term) => plainText('term', term)))),
    tail: '',
  };
}

function tsvTable(columns: readonly Column[]): ResultWriter {
  return {
    head: `${columns.map(({ name }) => `?${name}`).join('\t')}\n`,
    rows: byRow(columns, (row) => `${row.map(inTurtle).join('\t')}\n`),
    tail: '',
  };
}

function truth(head: string, tail: string): ResultFormat['writer'] {
  return (columns) => ({ head, rows: byRow(columns, ([term]) => plainText('term', term)), tail });
}

function triples(spell: (term: Term) => string): ResultFormat['writer'] {
  return (columns) => ({
    head: '',
    rows: byRow(columns, (row) => `${(row as readonly Term[]).map(spell).join(' ')} .\n`),
    tail: '',
  });
}

const AS_JSON = { name: 'json', types: ['application/sparql-results+json', 'application/json'], writer: jsonTable };
const AS_XML = {
  name: 'xml',
  types: ['application/sparql-results+xml', 'application/xml', 'text/xml'],
  writer: xmlTable,
};
const TEXT_TABLES: readonly ResultFormat[] = [
  { name: 'csv', types: ['text/csv'], writer: csvTable },
  { name: 'tsv', types: ['text/tab-separated-values'], writer: tsvTable },
  // It is asked for by name, since text/csv finds the standard's first.
  { name: 'spreadsheet', types: ['text/csv'], writer: spreadsheetTable },
];

/** The first of each is the default. As a table, a graph or a truth has the columns that it has in a subscription. */
export const RESULT_FORMATS: Readonly<Record<Form['kind'], readonly ResultFormat[]>> = {
  select: [AS_JSON, AS_XML, ...TEXT_TABLES],
  ask: [
    { ...AS_JSON, writer: truth('{"head":{},"boolean":', '}\n') },
    { ...AS_XML, writer: truth(`${XML_START}<head/>\n<boolean>`, '</boolean>\n</sparql>\n') },
    ...TEXT_TABLES,
  ],
  construct: [
    { name: 'turtle', types: ['text/turtle', 'application/x-turtle'], writer: triples(inTurtle) },
    {
      name: 'ntriples',
      types: ['application/n-triples', 'application/n-quads', 'text/plain'],
      writer: triples(inFull),
    },
    AS_JSON,
    { ...AS_XML, types: AS_XML.types.slice(0, 1) },
    ...TEXT_TABLES,
  ],
};
