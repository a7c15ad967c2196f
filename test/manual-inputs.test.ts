// The examples on the pages about project files, mappings and their SQL do what the pages say.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { loadProject } from '../src/runtime/project/project.js';
import { ALL_EVENTS, prefixes, rowsOf, run } from './mapping/read/support.js';
import { ROOT } from './support/command.js';
import { writeProject } from './support/project.js';

function blocks(page: string, language: string): string[] {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return Array.from(text.matchAll(/^```(\w*)\n([^]*?)^```/gm)).flatMap((match) =>
    match[1] === language ? match[2] : [],
  );
}

const [wholeProject, times, rdfStreams, declaredOutput, monitors, staticData] = blocks('project-file.md', 'yaml');
const [spreadsheet, nestedColumns] = blocks('files.md', 'yaml');
const [r2rml, parentJoin, rml] = blocks('mappings.md', 'turtle');
const SOSA = 'PREFIX sosa: <http://www.w3.org/ns/sosa/> PREFIX prov: <http://www.w3.org/ns/prov#> ';
const AT = '2026-03-01T10:00:00Z';
const resultsOf = (stream: string) =>
  `${SOSA} SELECT ?v FROM NAMED WINDOW :w ON <${stream}> [NOW] { WINDOW :w { ?o sosa:hasSimpleResult ?v } }`;
const indented = (text: string) => text.replace(/^/gm, '    ');

async function answersOf(folder: string, query: string) {
  const rows = [];
  for await (const { time, bindings } of replay(folder, { queries: [query] })) {
    rows.push(...bindings.map((binding) => [time, ...Object.values(binding).map(({ value }) => Number(value))]));
  }
  return rows;
}

const PLANT = {
  'ontide.yaml': wholeProject.replace(/^queries.*/m, ''),
  'readings.csv': `ts,sensor,value,fahrenheit,status\n${AT},s1,21.5,212,on\n${AT},s2,,50,off\n`,
  'sensors.csv': 'id,room\ns1,hall\n',
  'plant.ttl': '',
  'site.ttl': '',
};

test.each([
  ['R2RML', r2rml],
  ["Ontop's format", blocks('mappings.md', '')[0]],
])('the first project runs with the mapping in %s', async (_, mapping) => {
  const { rows, warnings } = await run({ ...PLANT, 'mapping.ttl': mapping }, resultsOf('readings'));
  expect([rows, warnings]).toEqual([[expect.stringContaining('21.5')], []]);
});

test('a join to a parent map', async () => {
  const mapping = `${prefixes()} <#Sensors> rr:logicalTable [ rr:tableName "sensors" ] ; rr:subjectMap [ rr:template "http://e/{room}" ] .
    <#R> rr:logicalTable [ rr:tableName "readings" ] ; rr:subject :s ; rr:predicateObjectMap [ rr:predicate :p ; ${parentJoin} ] .`;
  expect(await rowsOf({ ...PLANT, 'mapping.ttl': mapping }, ALL_EVENTS.replace('<r>', '<readings>'))).toEqual([
    ':s :p :hall',
  ]);
});

test('SQL over a stream and a table', async () => {
  const mapping = `${prefixes()} <#R> rr:logicalTable [ rr:sqlQuery """${blocks('sql.md', 'sql')[0]}""" ] ;
    rr:subjectMap [ rr:template "http://e/{room}" ] ; rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ rr:template "http://e/{celsius}" ] ] .`;
  const rows = await rowsOf({ ...PLANT, 'mapping.ttl': mapping }, ALL_EVENTS.replace('<r>', '<readings>'));
  expect(rows).toEqual([':hall :p :100']);
});

test('RML over a nested file', async () => {
  const site = JSON.stringify({ floors: [{ rooms: [{ id: 1, tags: ['a', 'b'] }] }] });
  expect(await rowsOf({ 'm.ttl': rml, 'site.json': site }, 'SELECT ?o { ?s ?p ?o }')).toEqual(['"a"', '"b"']);
});

test('an event in TriG', async () => {
  const trig = prefixes() + SOSA + blocks('project-file.md', 'trig')[0];
  const files = { 'ontide.yaml': rdfStreams, 'weather.trig': trig, 'traffic.nq': '' };
  expect(await rowsOf(files, resultsOf('weather'))).toEqual([expect.stringContaining('21.5')]);
});

test("a query's output with columns and a key", async () => {
  const files = {
    'ontide.yaml': declaredOutput,
    'queries/entries.rq': 'SELECT ?vid ?seg { VALUES (?vid ?seg) { (1 2) } }',
  };
  const { catalog } = await loadProject(writeProject(files));
  const { columns, key } = catalog.sources.find(({ name }) => name === 'entries');
  expect([columns.map(({ type }) => type), key]).toEqual([
    ['integer', 'integer'],
    ['vid', '_time'],
  ]);
});

test.each([
  [spreadsheet, 'messwerte', 'Kühlhaus\r\n\r\nDatum;Uhrzeit;Wert\r\n01.03.2026;11:00;1.021,5\r\n'],
  [
    `streams:\n  s:\n${indented(`from: export.csv\n${times.match(/^.*clock.*$/m)[0]}`)}`,
    's',
    'day,hour,Wert\n2026-03-01,10:00,1021.5\n',
  ],
])('a file with its time in two columns: %s', async (settings, stream, text) => {
  const folder = writeProject({
    'ontide.yaml': `${settings.trimEnd()}\nqueries: [q.sql]`,
    'export.csv': Buffer.from(text, 'latin1'),
    'q.sql': `SELECT "Wert" FROM ${stream}`,
  });
  expect(await answersOf(folder, 'q')).toEqual([[AT, 1021.5]]);
});

test('a monitor on the output of another', async () => {
  const folder = writeProject({
    'ontide.yaml': `streams:\n  calls: { from: calls.trace, time: { column: time, unit: s } }\n${monitors}`,
    'calls.trace': `${Date.parse(AT) / 1000}: open\n`,
    'handles.tessla': 'in open: Events[Unit]\nout count(open) as leak',
    'limits.lola': 'input value: Int64\noutput twice := 2 * value',
  });
  expect(await answersOf(folder, 'twice')).toEqual([[AT, 2]]);
});

test('static data in a named graph', async () => {
  const places = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e/"><Town rdf:about="http://e/t"/></rdf:RDF>`;
  const files = { 'ontide.yaml': staticData, 'site.ttl': '', 'places.rdf': places };
  expect(await rowsOf(files, 'SELECT ?s { GRAPH <http://example.org/places> { ?s a :Town } }')).toEqual([':t']);
});

test.each([
  ...times
    .trim()
    .split('\n')
    .filter((time) => !time.includes('clock'))
    .map((time) => `columns: { ts: ${time.includes('unit') ? 'integer' : 'timestamp'} }\n${time}`),
  nestedColumns,
  `${blocks('mappings.md', 'yaml')[0]}time: ts`,
])('a stream can have %s', async (settings) => {
  const { streams } = await loadProject(writeProject({ 'ontide.yaml': `streams:\n  s:\n${indented(settings)}` }));
  expect(streams[0].source.time).toMatch(/ts$/);
});
