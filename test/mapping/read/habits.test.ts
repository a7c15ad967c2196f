// Mappings as generators and people write them, slips included.

import { describe, expect, it } from 'vitest';
import { ALL_EVENTS, prefixes, refusalOf, rowsOf, run } from './support.js';

const RDF_TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';

const project = (
  objectMap: string,
  { cell = 'x', type = 'string', table = 't', predicate = 'rr:predicate :p' } = {},
) => ({
  'ontide.yaml': `tables: { t: { from: t.csv, columns: { v: ${type} } } }\nmappings: [m.ttl]`,
  't.csv': `v\n${cell}\n`,
  'm.ttl': `${prefixes()} PREFIX ex: <http://example.org/>
    <#M> rr:logicalTable [ rr:tableName '${table}' ] ; rr:subject :s ;
      rr:predicateObjectMap [ ${predicate} ; rr:objectMap [ ${objectMap} ] ] .`,
});

describe('a constant that is written as a string, as YARRRML does', () => {
  it('takes its term type', async () => {
    expect(await rowsOf(project('rr:constant "http://e/A" ; rr:termType rr:IRI'))).toEqual([':s :p :A']);
  });

  it('is an IRI where no literal can stand', async () => {
    const predicate = 'rr:predicateMap [ rr:constant "http://e/q" ]';
    expect(await rowsOf(project('rr:constant "http://e/A"', { predicate }))).toEqual([':s :q "http://e/A"']);
  });

  it('is refused if it makes no IRI', async () => {
    const { text } = await refusalOf(project('rr:constant "a b" ; rr:termType rr:IRI'));
    expect(text).toContain('"a b" is not an absolute IRI');
  });
});

it.each(['public.t', '"public"."t"', 'db.[dbo].[t]'])('the table name %s loses its schema', async (table) => {
  expect(await rowsOf(project('rr:column "v"', { table }))).toEqual([':s :p "x"']);
});

describe('pitfall 10: a stated datatype gives a valid literal', () => {
  it.each([
    ['string', '2026-06-01 08:00:00+02', 'dateTime', '2026-06-01T06:00:00Z'],
    ['string', '2026-06-01T08:00:00+02:00', 'dateTime', '2026-06-01T08:00:00+02:00'],
    ['string', 't', 'boolean', 'true'],
    ['date', '2026-06-01', 'dateTime', '2026-06-01T00:00:00Z'],
    ['timestamp', '2026-06-01T08:00:00Z', 'date', '2026-06-01'],
  ])('the %s %s as xsd:%s', async (type, cell, datatype, text) => {
    const files = project(`rr:column "v" ; rr:datatype xsd:${datatype}`, { type, cell });
    const query = `SELECT (STR(?o) AS ?text) { ?s :p ?o FILTER(?o = "${text}"^^xsd:${datatype}) }`;
    expect(await run(files, query)).toEqual({ rows: [`"${text}"`], warnings: [] });
  });
});

it.each([
  [project('rr:column "v"', { predicate: `rr:predicate ${RDF_TYPE}` }), 'gives rdf:type a literal'],
  [project('rr:column "v" ; rr:datatype xsd:datetime'), 'Did you mean xsd:dateTime?'],
  [project('rr:column "v" ; rr:datatype xsd:integer'), 'no valid term of v = "x"'],
  [project('rr:column "v" ; rr:datatype xsd:int', { type: 'double', cell: '2.5' }), 'no valid term of v = "2.5"'],
  [project('rr:template "ex:{v}"'), 'the prefix ex: is not expanded'],
])('a slip that would make queries find nothing gives a warning (%#)', async (files, warning) => {
  expect((await run(files)).warnings).toEqual([expect.stringContaining(warning)]);
});

describe('an array with more members than are inferred', () => {
  const members = Array.from({ length: 20 }, (_, v) => ({ v }));
  const stream = (iterator: string, reference: string, columns = '') => ({
    'ontide.yaml': `streams: { r: { from: r.ndjson, time: ts, columns: { ${columns} } } }\nmappings: [m.ttl]`,
    'r.ndjson': JSON.stringify({ ts: '2026-01-01T00:00:00Z', all: members }),
    'm.ttl': `${prefixes()} <#M> rml:logicalSource [ rml:source "r" ; rml:iterator "${iterator}" ] ; rml:subject :s ;
      rml:predicateObjectMap [ rml:predicate :p ; rml:objectMap [ rml:reference "${reference}" ] ] .`,
  });

  it.each([
    ['$', 'all[*].v'],
    ['$.all[*]', 'v'],
  ])('is refused under %s and %s, until its last member is declared', async (iterator, reference) => {
    expect((await refusalOf(stream(iterator, reference))).text).toContain('r has all[19] in its file');
    expect(await rowsOf(stream(iterator, reference, '"all[19].v": integer'), ALL_EVENTS)).toHaveLength(20);
  });

  it('is no fault where no wildcard reads it', async () => {
    expect(await rowsOf(stream('$', 'all[1].v'), ALL_EVENTS)).toEqual([':s :p 1']);
  });
});
