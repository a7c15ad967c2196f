// An answer that holds is traced through axioms and mappings to rows and triples.

import { describe, expect, test } from 'vitest';
import { EX, PREFIXES } from '../support/project.js';
import { queryText, second, why } from './site.js';

const some = (property, filler) => `[ a owl:Restriction ; owl:onProperty ${property} ; owl:someValuesFrom ${filler} ]`;
const value = (property, term) => `[ a owl:Restriction ; owl:onProperty ${property} ; owl:hasValue ${term} ]`;

test('an answer has its axioms in order, its mappings and its rows', async () => {
  const { text } = await why('SELECT ?s ?v ON { ?s a :Device WINDOW :w { ?o :by ?s ; :reads ?v } FILTER (?v > 35) }', {
    axioms:
      ':Sensor rdfs:subClassOf :Device .\n:Pyrometer rdfs:subClassOf :Sensor .\n:Device rdfs:subClassOf :Sensor .',
  });
  expect(text).toMatchInlineSnapshot(`
    "q at 2026-03-01T10:00:10Z has 1 answer.

    ?s = :s1, ?v = 40
      pattern ?s a :Device
        :s1 a :Device
          by the axiom at ontology.ttl:2: :Sensor rdfs:subClassOf :Device
        :s1 a :Sensor
          by the axiom at ontology.ttl:3: :Pyrometer rdfs:subClassOf :Sensor
        :s1 a :Pyrometer
          by the mapping :sensors at mapping.ttl:6
          from the row of table sensors, sensors.csv:2: id = s1, kind = Pyro, room = hall
      pattern ?o :by ?s
        <http://example.org/o/s1/2026-03-01T10%3A00%3A03Z> :by :s1
          by the mapping :readings at mapping.ttl:2
          from the row of stream readings, readings.csv:4: ts = 2026-03-01T10:00:03Z, sensor = s1, value = 40, note = n40
      pattern ?o :reads ?v
        <http://example.org/o/s1/2026-03-01T10%3A00%3A03Z> :reads 40
          by the mapping :readings at mapping.ttl:2
          from the row of stream readings, readings.csv:4: ts = 2026-03-01T10:00:03Z, sensor = s1, value = 40, note = n40
      ?v > 35 holds, with ?v = 40
    "
  `);
});

describe('the chain of axioms', () => {
  test.each([
    [
      'a subproperty and an inverse',
      '?x :holds :s1',
      ':in rdfs:subPropertyOf :within .\n:holds owl:inverseOf :within .',
      '',
      [3, 2],
      ':s1 :in :hall',
    ],
    [
      'a range',
      '?x a :Place FILTER (?x = :lab)',
      ':Room rdfs:subClassOf :Place .\n:in rdfs:range :Room .',
      '',
      [2, 3],
      ':s2 :in :lab',
    ],
    ['symmetry', ':hall :in ?x', ':in a owl:SymmetricProperty .', '', [2], ':s1 :in :hall'],
    ['reflexivity', ':s3 :near ?x', ':near a owl:ReflexiveProperty .', '', [2], ':s3 :near :s3'],
    [
      'the shorter of two',
      '?x a :C',
      ':Barometer rdfs:subClassOf :A .\n:A rdfs:subClassOf :C .\n:Barometer rdfs:subClassOf :C .',
      '',
      [4],
      ':s3 a :Barometer',
    ],
    [
      'an implied individual',
      '?x :at [ a :Place ]',
      `:Barometer rdfs:subClassOf ${some(':at', ':Mast')} .\n:Mast rdfs:subClassOf :Place .`,
      '',
      [2, 3],
      ':s3 :at [some unnamed :Mast]',
    ],
    [
      'two implied individuals',
      '?x :at ?m . ?m :on ?h',
      `:Barometer rdfs:subClassOf ${some(':at', ':Mast')} .\n:Mast rdfs:subClassOf ${some(':on', ':Hill')} .`,
      '',
      [2, 3],
      '[some unnamed :Mast] :on [some unnamed :Hill]',
    ],
    [
      'a match with no named end',
      '[] a :Hill',
      `:Barometer rdfs:subClassOf ${some(':at', ':Mast')} .\n:Mast rdfs:subClassOf ${some(':on', ':Hill')} .`,
      '',
      [3, 2],
      '[some unnamed :Hill] a :Hill',
    ],
    [
      'a class definition',
      '?x a :Watched',
      `:Watched owl:equivalentClass [ owl:intersectionOf ( :Pyrometer ${some(':in', ':Lab')} ) ] .`,
      ':lab a :Lab .',
      [2],
      'stated at data.trig:2',
    ],
    [
      'a value on the left',
      '?x a :Central',
      `${value(':in', ':hall')} rdfs:subClassOf :Central .`,
      '',
      [2],
      ':s1 :in :hall',
    ],
    [
      'a value on the right',
      '?x :unit :hPa',
      `:Barometer rdfs:subClassOf ${value(':unit', ':hPa')} .`,
      '',
      [2],
      ':s3 a :Barometer',
    ],
    [
      'the range of such a value',
      '?x a :Unit',
      `:Barometer rdfs:subClassOf ${value(':unit', ':hPa')} .\n:unit rdfs:range :Unit .`,
      '',
      [3, 2],
      ':s3 :unit :hPa',
    ],
    [
      'transitivity in a circle',
      ':s1 :in ?x FILTER (?x = :site)',
      ':in a owl:TransitiveProperty .',
      ':hall :in :wing . :wing :in :site . :site :in :hall .',
      [2],
      ':wing :in :site',
    ],
    [
      'a chain of three',
      '?x :owner :acme',
      ':owner owl:propertyChainAxiom ( :in :partOf :ownedBy ) .',
      ':hall :partOf :site . :site :ownedBy :acme .',
      [2],
      ':hall :partOf :site',
    ],
    ['owl:sameAs', ':furnaceProbe :in ?x', '', ':probe owl:sameAs :s1 , :furnaceProbe .', [], ':probe owl:sameAs :s1'],
    [
      'a path',
      ':s1 :in/:partOf+ ?x FILTER (?x = :site)',
      ':wingOf rdfs:subPropertyOf :partOf .',
      ':hall :partOf :wing . :wing :wingOf :site .',
      [2],
      'from :hall to :site in 2 steps',
    ],
    [
      'the ontology itself',
      ':Barometer rdfs:subClassOf ?x FILTER (?x = :Device)',
      ':Barometer rdfs:subClassOf :Sensor .\n:Sensor rdfs:subClassOf :Device .',
      '',
      [2, 3],
      ':Barometer rdfs:subClassOf :Device',
    ],
  ])('%s', async (_, where, axioms, data, lines, fact) => {
    const { holds, answers, text } = await why(`SELECT ${where.includes('?x') ? '?x' : '*'} { ${where} }`, {
      axioms,
      data,
    });
    expect([holds, answers[0].axioms.map(({ line }) => line)]).toEqual([true, lines]);
    expect(text).toContain(fact);
    expect(text).not.toMatch(/gave up|\\u000|_:/);
  });
});

test('a constant matches a row of a window under another name', async () => {
  const { text } = await why('SELECT ?o ON { WINDOW :w { ?o :by :probe } }', { data: ':probe owl:sameAs :s2 .' });
  expect(text).toMatch(/:probe owl:sameAs :s2\n *stated at data.trig:2\n.* :by :s2\n.*\n.*readings.csv:3/);
});

describe('the forms of a query', () => {
  test.each([
    [
      'SELECT ?s (AVG(?v) AS ?m) ON { WINDOW :w { ?o :by ?s ; :reads ?v } } GROUP BY ?s',
      { at: 10, answer: { m: 30 } },
      /group \?s = :s1 has AVG\(\?v\) = 30, from 2 solutions.*readings.csv:2.*readings.csv:4/s,
    ],
    [
      'SELECT (COUNT(*) AS ?n) ON { WINDOW :w { ?o :by ?s } }',
      { rows: 's1:1@1 s1:1@2 s1:1@3 s1:1@4' },
      /from 4 solutions, of which 3 are shown/,
    ],
    ['SELECT ?s ?r { ?s a :Barometer OPTIONAL { ?s :in ?r } }', {}, /OPTIONAL { :s3 :in \?r } has no match/],
    ['SELECT ?s ?r { ?s a :Pyrometer OPTIONAL { ?s :in ?r } }', { answer: { r: ':lab' } }, /:s2 :in :lab/],
    [
      'SELECT ?s { { ?s a :Barometer } UNION { ?s :in :lab } }',
      { answer: { s: ':s2' } },
      /^(?!.*Barometer).*:s2 :in :lab/s,
    ],
    [
      'SELECT ?s { ?s a ?c FILTER NOT EXISTS { ?s :in [] } }',
      {},
      /:s3 a :Barometer.*EXISTS { :s3 :in \[\] } has no match/s,
    ],
    ['SELECT ?s { ?s a ?c FILTER EXISTS { ?s :in :lab } }', {}, /:s2 a :Pyrometer.*:s2 :in :lab/s],
    ['SELECT ?s { ?s a ?c MINUS { ?s :in ?r } }', {}, /MINUS { :s3 :in \?r } has no match/],
    [
      'SELECT ?r ?top ON { ?s :in ?r { SELECT ?s (MAX(?v) AS ?top) { WINDOW :w { ?o :by ?s ; :reads ?v } } GROUP BY ?s } }',
      { answer: { r: 'lab' } },
      /:s2 :in :lab.*MAX\(\?v\) = 31/s,
    ],
    [
      'SELECT ?f ON { WINDOW :w { ?o :reads ?v } BIND (?v * 2 AS ?f) }',
      { answer: { f: '62' } },
      /readings.csv:3.*\?f is \?v \* 2, which is 62/s,
    ],
    [
      'SELECT DISTINCT ?s ON { WINDOW :w { ?o :by ?s ; :reads ?v } } ORDER BY DESC(?v) LIMIT 1',
      { at: 10 },
      /readings.csv:4/,
    ],
    ['SELECT ?t ON { WINDOW :w { AT ?t { ?o :by :s1 } } }', { answer: { t: second(12) } }, /readings.csv:6/],
    [
      'SELECT ?v FROM NAMED WINDOW :w ON <readings> [PARTITION BY :by ROWS 1] { WINDOW :w { ?o :by :s1 ; :reads ?v } }',
      { at: 3 },
      /1 answer.*readings.csv:4/s,
    ],
    [
      'SELECT ?g ?x { GRAPH ?g { ?x :limit 30 } }',
      { data: ':g { :s1 :limit 30 }' },
      /\?g = :g.*stated at data.trig:2/s,
    ],
    [
      'CONSTRUCT { ?s a :Hot ; :peak ?v } ON { WINDOW :w { ?o :by ?s ; :reads ?v } }',
      { answer: { subject: ':s2', predicate: ':peak', object: 31 } },
      /readings.csv:3/,
    ],
    ['ASK { ?s :in :lab }', {}, /sensors.csv:3/],
    [
      'REGISTER ISTREAM :q AS SELECT DISTINCT ?s ON { WINDOW :w { ?o :by ?s } }',
      { answer: { s: ':s1' } },
      /10:00:10Z has 1 answer/,
    ],
    [
      'REGISTER DSTREAM :q AS SELECT ?s ON { WINDOW :w { ?o :by ?s } }',
      { answer: { s: ':s2' } },
      /10:00:20Z has 1.*held at .*10:00:10Z. It is gone now.*readings.csv:3/s,
    ],
  ])('%s', async (query, asked, expected) => {
    const { holds, text } = await why(query, asked);
    expect(text).toMatch(expected);
    expect([holds, text.includes('gave up')]).toEqual([true, false]);
  });
});

test('a cascade names the query to ask next', async () => {
  const files = {
    'hot.rq': queryText('CONSTRUCT { ?s a :Hot } ON { WINDOW :w { ?o :by ?s ; :reads ?v } FILTER (?v > 35) }'),
  };
  const { text } = await why(
    'SELECT ?s FROM NAMED WINDOW :w ON <hot> [RANGE PT30S STEP PT30S] { WINDOW :w { ?s a :Hot } }',
    { files },
  );
  expect(text).toContain(`ask next why query hot gave that at ${second(10)}`);
});

test('a mapping that joins and unites gives each of its rows', async () => {
  const sql =
    'SELECT DISTINCT r.sensor, s.room FROM readings r JOIN (SELECT id, room FROM sensors UNION ALL SELECT id, kind FROM sensors) s ON s.id = r.sensor';
  const mapping = `${PREFIXES}:m rr:logicalTable [ rr:sqlQuery "${sql}" ] ; rr:subjectMap [ rr:template "${EX}{sensor}" ] ;
    rr:predicateObjectMap [ rr:predicate :seenIn ; rr:objectMap [ rr:template "${EX}{room}" ] ] .`;
  const { answers } = await why('SELECT ?s ON { WINDOW :w { ?s :seenIn :lab } }', {
    files: { 'mapping.ttl': mapping.replace('DISTINCT ', '') },
  });
  expect(answers[0].rows.map(({ source, line }) => `${source}:${line}`).sort()).toEqual(['readings:3', 'sensors:3']);
});

test.each([
  { s: ':s2' },
  { '?s': `<${EX}s2>` },
  { s: `${EX}s2`, v: '31' },
  { s: { type: 'uri', value: `${EX}s2` } },
  { v: { type: 'literal', value: '31', datatype: 'http://www.w3.org/2001/XMLSchema#double' } },
  { v: '3.1e1' },
  { v: 31.0, r: null },
  { v: '"31"^^xsd:integer', r: '' },
  { n: 'n31', _time: second(10) },
  { n: '"n31"' },
])('an answer may be written as %j', async (answer) => {
  const { time, answers } = await why('SELECT ?s ?v ?n ?r ON { WINDOW :w { ?o :by ?s ; :reads ?v ; :note ?n } }', {
    answer,
  });
  expect([time, answers.map(({ text }) => text)]).toEqual([
    second(10),
    ['?s = :s2, ?v = 31, ?n = "n31", ?r = unbound'],
  ]);
});

test('a group shows first the solution that has its MAX, and a shared fact once', async () => {
  const query = 'SELECT (MAX(?v) AS ?top) ON { ?s :in ?r WINDOW :w { ?o :by ?s ; :reads ?v } }';
  const { text } = await why(query, { rows: 's1:1@1 s1:2@2 s1:3@3 s1:9@4' });
  expect(text).toMatch(/shown\n *solution [^\n]*\?v = 9\n.*:s1 :in :hall, as above/s);
});

test('a datatype on the left is met by the value that has it', async () => {
  const axioms = `${some(':limit', 'xsd:integer')} rdfs:subClassOf :Capped .`;
  const { text } = await why('SELECT ?x { ?x a :Capped }', { axioms, data: ':s1 :limit "high" , 30 .' });
  expect(text).toContain(':s1 :limit 30');
});
