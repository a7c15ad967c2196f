// Reads query results in each of the suite's formats into one table of terms.
// An ASK has the one variable `boolean`, and a graph has `subject`, `predicate` and `object`, as in Ontide's answers.

import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type * as RDF from '@rdfjs/types';
import { parse as parseCsv } from 'csv-parse/sync';
import { Parser } from 'n3';
import { fromRdfjs } from '../../src/values/rdfjs.js';
import { blank, iri, languageLiteral, literal, type Term } from '../../src/values/term.js';
import { XSD } from '../../src/values/vocabulary.js';
import { spellRows, type Row } from '../compare.js';
import { Description, readQuads } from './rdf-file.js';

const RS = 'http://www.w3.org/2001/sw/DataAccess/tests/result-set#';

export interface Results {
  readonly variables: readonly string[];
  readonly rows: readonly Row[];
}

/** A term as SPARQL's JSON results give it. The XML results have the same parts. */
interface SpelledTerm {
  readonly type: string;
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

export type JsonBinding = Readonly<Record<string, SpelledTerm>>;

function termOf({ type, value, datatype, 'xml:lang': language }: SpelledTerm): Term {
  if (type === 'uri') return iri(value);
  if (type === 'bnode') return blank(value);
  return language ? languageLiteral(value, language) : literal(value, datatype);
}

function tabulate(variables: readonly string[], solutions: readonly ReadonlyMap<string, Term>[]): Results {
  const stray = solutions.flatMap((solution) => [...solution.keys()]).find((name) => !variables.includes(name));
  if (stray !== undefined) throw new Error(`the results bind ?${stray}, which they do not declare`);
  return { variables, rows: solutions.map((solution) => variables.map((name) => solution.get(name) ?? null)) };
}

function truth(text: string): Results {
  return { variables: ['boolean'], rows: [[literal(text, `${XSD}boolean`)]] };
}

export function fromBindings(variables: readonly string[], bindings: readonly JsonBinding[]): Results {
  const solutions = bindings.map((binding) =>
    Object.entries(binding).map(([name, term]) => [name, termOf(term)] as const),
  );
  return tabulate(
    variables,
    solutions.map((solution) => new Map(solution)),
  );
}

function fromJson(text: string): Results {
  const json = JSON.parse(text) as
    { head: { vars: string[] }; results: { bindings: JsonBinding[] } } | { boolean: boolean };
  return 'boolean' in json ? truth(String(json.boolean)) : fromBindings(json.head.vars, json.results.bindings);
}

const ENTITIES: Readonly<Record<string, string>> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

function unescapeXml(text: string): string {
  return text.replace(/&(#?)(\w+);/g, (_, numeric: string, name: string) =>
    numeric ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name],
  );
}

interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly content: string;
}

/** Enough XML for the results format, in which no element holds another of its own name. */
function elements(xml: string, names: string): Element[] {
  const element = new RegExp(`<(${names})(\\s[^>]*?)?(?:/>|>([^]*?)</\\1\\s*>)`, 'g');
  return [...xml.matchAll(element)].map(([, name, attributes = '', content = '']) => {
    const pairs = [...attributes.matchAll(/([\w:]+)\s*=\s*(["'])(.*?)\2/g)];
    return {
      name,
      attributes: Object.fromEntries(pairs.map(([, key, , value]) => [key, unescapeXml(value)])),
      content,
    };
  });
}

function fromXml(text: string): Results {
  const xml = text.replace(/<!--[^]*?-->/g, '');
  const [answer] = elements(xml, 'boolean');
  if (answer) return truth(answer.content.trim());
  const bindingOf = ({ attributes, content }: Element): [string, Term] => {
    const [term] = elements(content, 'uri|bnode|literal');
    return [attributes.name, termOf({ ...term.attributes, type: term.name, value: unescapeXml(term.content) })];
  };
  return tabulate(
    elements(xml, 'variable').map(({ attributes }) => attributes.name),
    elements(xml, 'result').map(({ content }) => new Map(elements(content, 'binding').map(bindingOf))),
  );
}

/** CSV keeps only a term's text, so every cell but a blank node is read as a string. */
export function fromCsv(text: string): Results {
  const [variables, ...records] = parseCsv(text);
  const cell = (value: string): Term => (value.startsWith('_:') ? blank(value.slice(2)) : literal(value));
  return { variables, rows: records.map((record) => record.map(cell)) };
}

function fromTsv(text: string): Results {
  const [header, ...records] = text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line) => line.split('\t'));
  const cell = (turtle: string): Term | null =>
    turtle === '' ? null : fromRdfjs(new Parser({ blankNodePrefix: '' }).parse(`<s> <p> ${turtle} .`)[0].object);
  return { variables: header.map((name) => name.slice(1)), rows: records.map((record) => record.map(cell)) };
}

/** Either a result set described in RDF, or the graph that is the result. */
function fromQuads(quads: RDF.Quad[]): Results {
  if (!quads.some(({ object }) => object.value === `${RS}ResultSet`)) {
    const triples = quads.map(({ subject, predicate, object }) => [subject, predicate, object].map(fromRdfjs));
    const distinct = new Map(triples.map((triple) => [JSON.stringify(triple), triple]));
    return { variables: ['subject', 'predicate', 'object'], rows: [...distinct.values()] };
  }
  const set = new Description(quads);
  const [answer] = set.all(null, `${RS}boolean`);
  if (answer) return truth(answer.value);
  const index = (solution: RDF.Term): number => Number(set.all(solution, `${RS}index`).at(0)?.value ?? 0);
  const bindingOf = (binding: RDF.Term): [string, Term] => [
    set.one(binding, `${RS}variable`).value,
    fromRdfjs(set.one(binding, `${RS}value`)),
  ];
  const solutions = set.all(null, `${RS}solution`).sort((a, b) => index(a) - index(b));
  return tabulate(
    set.all(null, `${RS}resultVariable`).map(({ value }) => value),
    solutions.map((solution) => new Map(set.all(solution, `${RS}binding`).map(bindingOf))),
  );
}

const TEXT_READERS = new Map([
  ['.srj', fromJson],
  ['.srx', fromXml],
  ['.csv', fromCsv],
  ['.tsv', fromTsv],
]);

export async function readResults(url: string): Promise<Results> {
  const read = TEXT_READERS.get(extname(url));
  return read ? read(readFileSync(new URL(url), 'utf8')) : fromQuads(await readQuads(url));
}

export function spellResults({ variables, rows }: Results): string {
  return `${variables.map((name) => `?${name}`).join(' ')}\n${spellRows(rows)}`;
}
