// Queries and documents of any depth or length, for the project of `live-project.ts`.

import { EX, PREFIXES } from '../support/project.js';

export type Shape = (size: number) => string;

export function times(count: number, part: (i: number) => string, between = ' '): string {
  return Array.from({ length: count }, (_, i) => part(i)).join(between);
}

const nest = (open: string, inner: string, close: string, depth: number) =>
  open.repeat(depth) + inner + close.repeat(depth);
const sparql = (pattern: string) =>
  `${PREFIXES}SELECT ?v FROM NAMED WINDOW :w ON <a> [RANGE PT10S STEP PT10S] { WINDOW :w { ?o :v ?v ${pattern} } }`;
const sql = (value: string, rest = '') => `SELECT ISTREAM ${value} AS x FROM a [RANGE 10 SECONDS] ${rest}`;
const starql = (formula: string) => `${PREFIXES}CREATE STREAM s AS SELECT ?o FROM a [NOW - 10s, NOW] -> 10s
  SEQUENCE BY StdSeq AS seq HAVING EXISTS i IN seq: (GRAPH i { ?o :v ?v } AND ${formula})`;
const tessla = (value: string) => `in v: Events[Int]\ndef x = ${value}\nout x`;
const rtlola = (value: string) => `input v: Int64\noutput x := ${value}`;

/** Each has about `size` levels. */
export const DEEP_QUERIES: Record<string, Shape> = {
  'SPARQL groups': (n) => sparql(nest('{', '?o :v ?v', '}', n)),
  'SPARQL subqueries': (n) => sparql(nest('{ SELECT ?o {', '?o :v ?v', '} }', n / 2)),
  'SPARQL calls': (n) => sparql(`FILTER(${nest('ABS(', '?v', ')', n)} > 0)`),
  'a SPARQL sum': (n) => sparql(`FILTER(?v${' + ?v'.repeat(n)} > 0)`),
  'SPARQL assignments': (n) => sparql(times(n, (i) => `BIND(?v + ${i} AS ?x${i})`)),
  'SPARQL OPTIONALs': (n) => sparql(times(n, (i) => `OPTIONAL { ?o :v ?x${i} }`)),
  'a SPARQL path': (n) => sparql(`; ${nest('(', ':v', ')', n)} ?x`),
  'STARQL negations': (n) => starql(`${'NOT NOT '.repeat(n / 2)}?v > 0`),
  'SQL brackets': (n) => sql(`v + ${nest('(', 'v', ')', n)}`),
  'SQL subqueries': (n) => sql('v', `WHERE v IN ${nest('(SELECT 1 FROM ', '(SELECT 1) s', ') s', n / 2).slice(0, -1)}`),
  'an SQL sum': (n) => sql(`v${' + v'.repeat(n)}`),
  'SQL joins': (n) =>
    sql(
      'v',
      times(n, (i) => `, (SELECT 1 AS c${i}) s${i}`),
    ),
  'SQL differences': (n) => sql('v', `WHERE v IN (SELECT 1 ${times(n / 5, (i) => `EXCEPT SELECT ${i + 2}`)})`),
  'TeSSLa brackets': (n) => tessla(nest('(', 'v', ')', n)),
  'a TeSSLa sum': (n) => tessla(`v${' + v'.repeat(n)}`),
  'RTLola brackets': (n) => rtlola(nest('(', 'v', ')', n)),
  'an RTLola sum': (n) => rtlola(`v${' + v'.repeat(n)}`),
};

/** These are lists, however long. */
export const LONG_QUERIES: Record<string, Shape> = {
  'SPARQL VALUES': (n) => sparql(`VALUES ?v { ${times(n, String)} }`),
  'SPARQL IN': (n) => sparql(`FILTER(?v IN (${times(n, String, ', ')}))`),
  'SPARQL ||': (n) => sparql(`FILTER(${times(n, (i) => `?v = ${i}`, ' || ')})`),
  'SPARQL UNION': (n) => sparql(times(n, (i) => `{ ?o :v ${i} }`, ' UNION ')),
  'SQL VALUES': (n) => sql('v', `WHERE v IN (VALUES ${times(n, (i) => `(${i})`, ', ')})`),
  'SQL IN': (n) => sql('v', `WHERE v IN (${times(n, String, ', ')})`),
  'SQL OR': (n) => sql('v', `WHERE ${times(n, (i) => `v = ${i}`, ' OR ')}`),
  'SQL CASE': (n) => sql(`v + 0 * CASE ${times(n, (i) => `WHEN v = ${i} THEN ${i}`)} END`, 'WHERE v < 99'),
  'SQL UNION': (n) => sql('v', `WHERE v IN (${times(n, (i) => `SELECT ${i}`, ' UNION ')})`),
};

export const DEEP_DOCUMENTS: Record<string, Shape> = {
  Turtle: (n) => `${PREFIXES}:a :p ${nest('[ :p ', '1', ' ]', n)} .`,
  'Turtle lists': (n) => `${PREFIXES}:a :p ${nest('( ', '1', ' )', n)} .`,
  'JSON-LD': (n) => nest(`{"${EX}p":`, '1', '}', n),
  'RDF/XML': (n) => `<?xml version="1.0"?>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${EX}">
    ${nest('<A><p>', '1', '</p></A>', n / 2)}</rdf:RDF>`,
};

export function optionsFor(name: string): { on?: string } {
  return /TeSSLa|RTLola/.test(name) ? { on: 'a' } : {};
}
