// Faults of mappings and sources that neighbouring systems are known for.

import { describe, expect, it } from 'vitest';
import { Ontide, replay } from '../../src/index.js';
import { runOntide } from '../support/command.js';
import { EX, type Files, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';
import { column, liveAnswersOf, map, project, select, template, warningsOf } from './support.js';

describe('15: empty cells become terms or abort the run', () => {
  const files = (stream: string, rows: Files): Files =>
    project({
      stream,
      mapping: map('s', 's/{id}', { ':in': template('room/{room}'), ':v': column('v') }),
      query: select('?s ?p ?o', { pattern: '?s ?p ?o' }),
      rows,
    });
  const csv = files('from: s.csv', { 's.csv': 't,id,room,v\n1,s1,,0\n2,,r2,5\n' });

  it('makes no term of an empty cell, and keeps the other triples of its row', async () => {
    expect(await answersOf(csv)).toEqual(['10: o=0 p=:v s=:s/s1']);
  });

  it('counts a row that gives no triple', async () => {
    expect((await runOntide(['run', writeProject(csv)])).stderr).toContain('1 gave no triple');
  });

  it('takes null markers for each source', async () => {
    const marked = files('from: s.csv, nulls: [NA]', { 's.csv': 't,id,room,v\n1,s1,NA,0\n' });
    expect(await answersOf(marked)).toEqual(['10: o=0 p=:v s=:s/s1']);
  });

  it('keeps an empty string where the format tells it from null', async () => {
    const json = files('from: s.ndjson, columns: { room: string }', {
      's.ndjson': '{"t":1,"id":"s1","room":null,"v":""}',
    });
    expect(await answersOf(json)).toEqual(['10: o= p=:v s=:s/s1']);
  });
});

describe('16: a missing JSON key loses other triples', () => {
  it('gives every value that is there', async () => {
    const files = project({
      stream: 'from: s.ndjson',
      mapping: map('s', '{id}', { ':temp': column('temp'), ':rh': column('rh') }),
      query: select('?s ?p ?v', { pattern: '?s ?p ?v' }),
      rows: { 's.ndjson': '{"t":1,"id":"a","temp":20}\n{"t":2,"id":"b","temp":21,"rh":40}\n' },
    });
    expect(await answersOf(files)).toEqual(['10: p=:rh s=:b v=40', '10: p=:temp s=:a v=20', '10: p=:temp s=:b v=21']);
  });
});

describe('17: IRI escaping', () => {
  const answers = (columns: string, pattern: string): Promise<string[]> =>
    answersOf(
      project({
        stream: 'from: s.csv',
        mapping: map('s', 'room/{name}', { ':label': 'rr:template "Room {name}" ; rr:termType rr:Literal' }),
        query: select(columns, { pattern }),
        rows: { 's.csv': 't,name\n1,Kühl (A)/1\n' },
      }),
    );

  it('escapes a value in an IRI, and not in a literal', async () => {
    expect(await answers('?s ?label', '?s :label ?label')).toEqual([
      '10: label=Room Kühl (A)/1 s=:room/Kühl%20%28A%29%2F1',
    ]);
  });

  it('finds the row by that IRI, and by no other spelling', async () => {
    const by = (name: string): Promise<string[]> => answers('?label', `<${EX}room/${name}> :label ?label`);
    expect(await by('Kühl%20%28A%29%2F1')).toEqual(['10: label=Room Kühl (A)/1']);
    for (const other of ['K%C3%BChl%20%28A%29%2F1', 'Kühl%20(A)%2F1', 'Kühl%20%28A%29%2f1']) {
      expect(await by(other), other).toEqual([]);
    }
  });
});

describe('18: datatypes lost', () => {
  const files = (stream: string): Files =>
    project({
      stream,
      mapping: map('s', 'o/{t}', { ':v': column('level') }),
      query: select('?v', { pattern: '?o :v ?v FILTER (?v > 9)' }),
      rows: { 's.ndjson': '{"t":1,"level":10}\n', 's.csv': 't,level\n1,10\n' },
    });

  it.each(['s.ndjson', 's.csv'])('infers an integer from %s', async (file) => {
    const datatypes: string[] = [];
    for await (const { bindings } of replay(writeProject(files(`from: ${file}`)))) {
      for (const { v } of bindings) datatypes.push(v.termType === 'Literal' ? v.datatype.value : v.termType);
    }
    expect(datatypes).toEqual(['http://www.w3.org/2001/XMLSchema#integer']);
  });

  it('does not compare a declared string with a number, and names the column in a warning', async () => {
    const strings = files('from: s.csv, columns: { level: string }');
    expect(await answersOf(strings)).toEqual([]);
    expect(await warningsOf(strings)).toContain('level');
  });
});

describe('19: JSON numbers above 2^53 change', () => {
  it('keeps two neighbouring ids apart', async () => {
    const files = project({
      stream: 'from: s.ndjson, key: [id, t]',
      mapping: map('s', 'sensor/{id}', { ':id': column('id') }),
      query: select('?s ?id', { pattern: '?s :id ?id' }),
      rows: { 's.ndjson': '{"t":1,"id":9007199254740992}\n{"t":1,"id":9007199254740993}\n' },
    });
    expect(await answersOf(files)).toEqual([
      '10: id=9007199254740992 s=:sensor/9007199254740992',
      '10: id=9007199254740993 s=:sensor/9007199254740993',
    ]);
  });

  it('keeps a time one nanosecond before an edge in the earlier window', async () => {
    const files = project({
      stream: 'from: s.ndjson',
      mapping: map('s', 'o/{v}', { ':v': column('v') }),
      query: select('?v'),
      rows: { 's.ndjson': '{"t":1700000009999999999,"v":1}\n{"t":1700000010000000000,"v":2}\n' },
    });
    const inNanoseconds = String(files['ontide.yaml']).replace('unit: s', 'unit: ns');
    expect(await answersOf({ ...files, 'ontide.yaml': inNanoseconds })).toEqual(['1700000010: v=1', '1700000020: v=2']);
  });
});

describe('20: one fact, several derivations, duplicate rows', () => {
  const twoReadings = (subject: string): Files =>
    project({
      stream: 'from: s.csv, key: [id, t]',
      mapping: map('s', subject, { ':v': column('v') }),
      query: select('(SUM(?v) AS ?sum)'),
      rows: { 's.csv': 't,id,v\n1,s1,20\n2,s1,20\n' },
    });

  it('counts a room once, however often it follows', async () => {
    const files = project({
      stream: 'from: s.csv',
      tables: 'rooms: { from: rooms.csv }, sensors: { from: sensors.csv }',
      mapping:
        map('rooms', '{id}', { 'rdf:type': 'rr:constant :Room' }) +
        map('sensors', '{id}', { ':in': template('{room}') }),
      ontology: ':in rdfs:range :Room .',
      query: 'SELECT (COUNT(*) AS ?n) { ?room a :Room }',
      rows: { 's.csv': 't\n1\n', 'rooms.csv': 'id\nr1\n', 'sensors.csv': 'id,room\ns1,r1\ns2,r1\n' },
    });
    expect(await answersOf(files)).toEqual(['n=1']);
  });

  it('sums two observations that read the same', async () => {
    expect(await answersOf(twoReadings('o/{id}/{t}'))).toEqual(['10: sum=40']);
    expect(await warningsOf(twoReadings('o/{id}/{t}'))).toBe('');
  });

  it('warns when the subject template merges them', async () => {
    expect(await answersOf(twoReadings('o/{id}'))).toEqual(['10: sum=20']);
    expect(await warningsOf(twoReadings('o/{id}'))).toMatch(/subject/);
  });
});

describe('21: joins work on files but not on streams', () => {
  const joinTo = (parent: string, key: string): string =>
    `rr:parentTriplesMap :${parent}Map ; rr:joinCondition [ rr:child "sensor" ; rr:parent "${key}" ]`;
  const files = (from: string, join: string): Files =>
    project({
      stream: `${from} columns: { t: integer, sensor: string, v: integer }`,
      tables: 'sensors: { from: sensors.csv }',
      mapping:
        map('s', 'o/{t}', { ':v': column('v'), ':in': join }) + map('sensors', '{room}', { ':has': column('id') }),
      query: select('?room ?v', { pattern: '?o :in ?room ; :v ?v' }),
      rows: { 's.csv': 't,sensor,v\n1,s1,20\n', 'sensors.csv': 'id,room\ns1,r1\ns2,r2\n' },
    });

  it('gives the same triples from a file and from pushes', async () => {
    const join = joinTo('sensors', 'id');
    const pushed = await liveAnswersOf(files('', join), [{ t: 1, sensor: 's1', v: 20 }], '1970-01-01T00:00:10Z');
    expect(pushed).toEqual(['10: room=:r1 v=20']);
    expect(await answersOf(files('from: s.csv,', join))).toEqual(pushed);
  });

  it('refuses a join of a stream with a stream at load', async () => {
    await expect(Ontide.open(writeProject(files('', joinTo('s', 'sensor'))))).rejects.toMatchObject({
      code: 'unsupported',
      location: { file: expect.stringContaining('mapping.ttl') },
    });
  });
});
