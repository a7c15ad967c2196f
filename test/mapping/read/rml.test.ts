import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadProject } from '../../../src/runtime/project/project.js';
import { unmark } from '../../languages/support.js';
import { writeProject } from '../../support/project.js';
import { ALL_EVENTS, prefixes, refusalOf, rowsOf, run } from './support.js';

const OLD = `${prefixes('http://semweb.mmlab.be/ns/rml#').trim()} PREFIX ql: <http://semweb.mmlab.be/ns/ql#>\n`;

const json = (path: string, iterator: string) =>
  `rml:source [ rml:root rml:MappingDirectory ; rml:path "${path}" ] ; rml:referenceFormulation rml:JSONPath ; rml:iterator "${iterator}"`;
const map = (source: string, objectMap: string, subjectMap = 'rml:template "http://e/{$.id}"', name = 'M') =>
  `<#${name}> rml:logicalSource [ ${source} ] ; rml:subjectMap [ ${subjectMap} ] ;
    rml:predicateObjectMap [ rml:predicate :p ; rml:objectMap [ ${objectMap} ] ] .\n`;
const oldMap = (source: string, objectMap: string) =>
  `${OLD}<#M> rml:logicalSource [ ${source} ] ; rr:subjectMap [ rr:template "http://e/{id}" ] ;
    rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ ${objectMap} ] ] .`;

const ROOMS = `{ "rooms": [
  { "id": "a", "size": 12, "big": 9007199254740993, "lang": "de", "at": { "floor": 1.5 }, "tags": ["x", "y"], "next": ["b", "z"] },
  { "id": "b", "size": "n/a", "open": true, "lang": "en", "at": null, "tags": [], "odd key": "k" } ] }`;
const rooms = (...maps: string[]) => ({ 'rooms.json': ROOMS, 'm.ttl': prefixes() + maps.join('') });
const EACH_ROOM = json('rooms.json', '$.rooms[*]');

describe('RML over a JSON file', () => {
  it.each([
    ['rml:reference "$.size"', [':a :p 12', ':b :p "n/a"']],
    ['rml:reference "$.big"', [':a :p 9007199254740993']],
    ['rml:reference "$.open"', [':b :p true']],
    ['rml:reference "at.floor" ; rml:datatype xsd:float', [':a :p "1.5"^^xsd:float']],
    ['rml:reference "odd key"', [':b :p "k"']],
    ['rml:reference "$.tags[*]"', [':a :p "x"', ':a :p "y"']],
    ['rml:template "http://e/{$.tags[*]}{$.next[*]}"', [':a :p :xb', ':a :p :xz', ':a :p :yb', ':a :p :yz']],
    ['rml:reference "$.id" ; rml:languageMap [ rml:reference "$.lang" ]', [':a :p "a"@de', ':b :p "b"@en']],
    [
      'rml:reference "$.id" ; rml:datatypeMap [ rml:template "http://e/{$.lang}" ]',
      [':a :p "a"^^:de', ':b :p "b"^^:en'],
    ],
    ['rml:template "http://e/é{$.size}" ; rml:termType rml:UnsafeIRI', [':a :p :é12', ':b :p <http://e/én/a>']],
  ])('reads %s', async (objectMap, triples) => {
    expect(await run(rooms(map(EACH_ROOM, objectMap)))).toEqual({ rows: triples, warnings: [] });
  });

  it('pairs every value of the subject with every value of the object', async () => {
    const both = 'rml:template "http://e/{$.tags[*]}"';
    expect(await rowsOf(rooms(map(EACH_ROOM, both, both)))).toEqual([':x :p :x', ':x :p :y', ':y :p :x', ':y :p :y']);
  });

  it('joins on any value of a reference', async () => {
    const parent = 'rml:parentTriplesMap <#M> ; rml:joinCondition [ rml:child "$.next[*]" ; rml:parent "$.id" ]';
    expect(await rowsOf(rooms(map(EACH_ROOM, parent)))).toEqual([':a :p :b']);
  });

  it('makes a blank node for each item and each term map', async () => {
    const files = rooms(map(EACH_ROOM, 'rml:termType rml:BlankNode', 'rml:termType rml:BlankNode'));
    const query = 'SELECT (COUNT(DISTINCT ?node) AS ?n) { { ?node :p [] } UNION { [] :p ?node } }';
    expect(await rowsOf(files, query)).toEqual(['4']);
  });

  it('takes values as strings and arrays as their members in the old vocabulary', async () => {
    const source = 'rml:source "rooms.json" ; rml:referenceFormulation ql:JSONPath ; rml:iterator "$.rooms.[*]"';
    const read = (name: string) => rowsOf({ ...rooms(), 'm.ttl': oldMap(source, `rml:reference "${name}"`) });
    expect(await read('size')).toEqual([':a :p "12"', ':b :p "n/a"']);
    expect(await read('tags')).toEqual([':a :p "x"', ':a :p "y"']);
  });

  it('reads each line of NDJSON as a document', async () => {
    const mapping = prefixes() + map(json('a.ndjson', '$'), 'rml:reference "$.v[*]"');
    const files = { 'a.ndjson': '{"id":"a","v":[1,2]}\r\n\r\n{"id":"b","v":[3]}', 'm.ttl': mapping };
    expect(await rowsOf(files)).toEqual([':a :p 1', ':a :p 2', ':b :p 3']);
  });

  it.each([
    [map(EACH_ROOM, 'rml:reference "$.at.flor"'), 'Did you mean floor?'],
    [map(json('rooms.json', '$.room[*]'), 'rml:constant 1'), 'Did you mean rooms?'],
    [map(EACH_ROOM, 'rml:reference "$.tags.name"'), 'There is an array before "name"'],
  ])('warns of a key that is nowhere (%#)', async (mapping, words) => {
    expect(await run(rooms(mapping))).toEqual({ rows: [], warnings: [expect.stringContaining(words)] });
  });
});

describe('RML over a CSV file', () => {
  it('holds strings, and leaves out empty cells and bad rows', async () => {
    const mapping = oldMap('rml:source "v.csv" ; rml:referenceFormulation ql:CSV', 'rml:reference "v"');
    expect(await run({ 'v.csv': '\uFEFFid,v\r\na,010\r\nb,\r\nc,1,2\r\nd,"x, ""y"""', 'm.ttl': mapping })).toEqual({
      rows: [':a :p "010"', String.raw`:d :p "x, \"y\""`],
      warnings: [expect.stringContaining('has 3 cells where the header has 2')],
    });
  });

  it('takes a delimiter and a null from CSVW', async () => {
    const csvw = (name: string) => `<http://www.w3.org/ns/csvw#${name}>`;
    const source = `rml:source [ ${csvw('url')} "v.csv" ; ${csvw('null')} "NA" ; ${csvw('dialect')} [ ${csvw('delimiter')} ";" ] ]`;
    expect(await rowsOf({ 'v.csv': 'id;v\na;1,5\nb;NA\n', 'm.ttl': oldMap(source, 'rml:reference "v"') })).toEqual([
      ':a :p "1,5"',
    ]);
  });
});

describe('RML over a stream', () => {
  const live = (mapping: string) => ({
    ...rooms(mapping),
    'ontide.yaml': 'streams: { r: { from: r.ndjson, time: ts, key: [ts] } }\nmappings: [m.ttl]',
    'r.ndjson':
      '{"ts":"2026-01-01T00:00:00Z","id":"s","room":"b","data":{"id":"t","v":7},"all":[1,2,3],"parts":[{"id":"x","v":[4,5]},{"id":"y"}]}\n' +
      '{"ts":"2026-01-01T00:00:01Z","all":[9]}\n',
  });

  it.each([
    [map('rml:source "r"', 'rml:reference "data.v"'), ':s :p 7'],
    [map('rml:source "r"', 'rml:reference "$.all[1]"'), ':s :p 2'],
    [map(json('r.ndjson', '$'), `rml:reference "$['data'].v"`), ':s :p 7'],
    [map(json('r.ndjson', '$[*].data'), 'rml:reference "$.v"'), ':t :p 7'],
    [map('rml:source [] ; rml:query "SELECT id, room FROM r"', 'rml:reference "room"', 'rml:constant :s'), ':s :p "b"'],
  ])('reads it by its name or its file (%#)', async (mapping, triple) => {
    expect(await rowsOf(live(mapping), ALL_EVENTS)).toEqual([triple]);
  });

  it('joins it to a file', async () => {
    const parent = 'rml:parentTriplesMap <#P> ; rml:joinCondition [ rml:child "room" ; rml:parent "$.id" ]';
    const mapping = map('rml:source "r"', parent) + map(EACH_ROOM, 'rml:constant 1', undefined, 'P');
    expect(await rowsOf(live(mapping), ALL_EVENTS)).toEqual([':s :p :b']);
  });

  it.each([
    [map('rml:source "r"', 'rml:reference "$.all[*]"'), [':s :p 1', ':s :p 2', ':s :p 3']],
    [map(json('r', '$.all[*]'), 'rml:reference "$"', 'rml:constant :s'), [':s :p 1', ':s :p 2', ':s :p 3', ':s :p 9']],
    [map(json('r', '$.parts[*]'), 'rml:reference "$.v[*]"'), [':x :p 4', ':x :p 5']],
    [map(json('r', '$.parts[*]'), 'rml:template "http://e/{v[0]}"'), [':x :p :4']],
    [map(json('r', '$.parts[*]'), 'rml:parentTriplesMap <#M>'), [':x :p :x', ':y :p :y']],
  ])("reads the members of an event's arrays, and says how many (%#)", async (mapping, triples) => {
    const { rows, warnings } = await run(live(mapping), ALL_EVENTS);
    expect(rows).toEqual(triples);
    expect(warnings).toContainEqual(expect.stringMatching(/only the members that r has columns for: \w+\[0], /));
  });

  it('joins the members of an event and the event, either way, with no condition', async () => {
    const mapping =
      map(json('r', '$.parts[*]'), 'rml:parentTriplesMap <#P>') +
      map('rml:source "r"', 'rml:parentTriplesMap <#M>', undefined, 'P');
    expect(await rowsOf(live(mapping), ALL_EVENTS)).toEqual([':s :p :x', ':s :p :y', ':x :p :s', ':y :p :s']);
  });

  it('keeps the members of one event in one event', async () => {
    const files = live(map(json('r', '$.all[*]'), 'rml:reference "_time"', 'rml:termType rml:BlankNode'));
    const query = 'SELECT (COUNT(?s) AS ?n) FROM NAMED WINDOW :w ON <r> [ROWS 1] { WINDOW :w { ?s :p ?time } }';
    expect(await rowsOf(files, query)).toEqual(['1', '3']);
  });

  it.each([
    [map('rml:source "r"', 'rml:reference "$..v"'), 'unsupported', 'only names, indexes and *'],
    [map(json('r', '$.other[*]'), 'rml:constant 1'), 'unknown', 'no column "other[0]"'],
  ])('refuses a path that no column stands for (%#)', async (mapping, code, words) => {
    expect(await refusalOf(live(mapping))).toMatchObject({ code, text: expect.stringContaining(words) });
  });
});

describe('a faulty RML mapping', () => {
  const from = (source: string) => map(source, 'rml:constant 1');

  it.each([
    [from('rml:source §"room.json"'), 'io', 'Did you mean'],
    [from('rml:source §"room"'), 'unknown', 'unknown stream or table'],
    [from('rml:source §"../rooms.json"'), 'invalid', "outside the project's and the mapping's folder"],
    [from('rml:source "a.xml" ; rml:referenceFormulation §rml:XPath'), 'unsupported', 'rml:XPath'],
    [from('rml:source §[ :jdbc "db" ]'), 'unsupported', 'described in this way'],
    [from('rml:source [ rml:path "a.gz" ; rml:compression §rml:gzip ]'), 'unsupported', 'rml:gzip'],
    [from('rml:source "rooms.json" ; rml:iterator §"$.rooms[*"'), 'syntax', 'not valid JSONPath'],
    [map(EACH_ROOM, 'rml:reference §"$.tags"'), 'invalid', 'write $.tags[*]'],
    [map(EACH_ROOM, '§rml:referense "$.id"'), 'unknown', 'Did you mean rml:reference?'],
    [map(EACH_ROOM, '§rr:reference "$.id"'), 'unknown', 'Did you mean rml:reference?'],
    [map(EACH_ROOM, '§rml:functionExecution []'), 'unsupported', 'a function in RML'],
    [map(EACH_ROOM, '§rml:gather ()'), 'unsupported', 'a collection or container'],
  ])('is refused (%#)', async (marked, code, words) => {
    const { text, at } = unmark(marked);
    expect(await refusalOf(rooms(text))).toMatchObject({ code, at, text: expect.stringContaining(words) });
  });

  it('is refused if it names a URL', async () => {
    const fault = await refusalOf(rooms(from('rml:source "https://example.invalid/a.json"')));
    expect(fault).toMatchObject({ code: 'unsupported', text: expect.stringContaining('a URL') });
  });

  it('is refused if a link leads out of the project', async () => {
    const folder = writeProject({ 'ontide.yaml': 'mappings: [m.ttl]', 'm.ttl': prefixes() + from(EACH_ROOM) });
    symlinkSync(join(writeProject(rooms()), 'rooms.json'), join(folder, 'rooms.json'));
    await expect(loadProject(folder)).rejects.toThrow('is outside');
  });
});
