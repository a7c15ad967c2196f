import { expect, test } from 'vitest';
import { formatDiagnostic } from '../../src/values/errors.js';
import { compile } from './plant.js';

const warningsOf = (text) => compile(text).warnings.map((warning) => formatDiagnostic(warning));

test.each([
  [
    'a misspelt property',
    'SELECT ?v ON keyed { WINDOW :w { ?o :raeds ?v } }',
    /^q.rq:2:\d+: nothing in stream keyed .*Did you mean :reads\?/s,
  ],
  ['a class in another namespace', 'SELECT ?s { ?s a owl:Thermometer }', /Did you mean :Thermometer\?/],
  [
    'a stream pattern outside its window',
    'SELECT ?v ON keyed { ?o :note ?v WINDOW :w { ?o :by ?s } }',
    /:note is in stream keyed/,
  ],
  ['a constant of another datatype', 'SELECT ?o ON keyed { WINDOW :w { ?o :reads 20 } }', /each literal's datatype/],
  [
    'templates that never meet',
    'SELECT ?s ON keyed { ?s :in ?r WINDOW :w { ?o :by ?r } }',
    /\?r is <.*> in one pattern and <.*> in another/,
  ],
  [
    'text compared with a number',
    'SELECT ?n ON keyed { WINDOW :w { ?o :note ?n } FILTER (?n > 9) }',
    /column keyed.note holds strings/,
  ],
  [
    'a sum of text',
    'SELECT (SUM(?n) AS ?sum) ON keyed { WINDOW :w { ?o :note ?n } }',
    /column keyed.note holds strings/,
  ],
  [
    'a frost alarm for a dead sensor',
    'SELECT (AVG(?v) AS ?m) ON keyed { WINDOW :w { ?o :reads ?v } } HAVING (AVG(?v) < 5)',
    /holds for an empty window/,
  ],
  [
    'a difference ordered by what it does not select',
    'REGISTER ISTREAM :q AS SELECT ?o ON keyed { WINDOW :w { ?o :reads ?v } } ORDER BY ?v',
    /only as far as/,
  ],
])('%s gets a warning', (_, query, warning) => {
  expect(warningsOf(query)).toEqual([expect.stringMatching(warning)]);
});

test.each([
  'SELECT ?s ?v ON keyed { ?s a :Thermometer WINDOW :w { ?o :by ?s ; :reads ?v ; :note ?n } FILTER (?v > 9 && ?n > "a") }',
  'SELECT (AVG(?v) AS ?m) ON keyed { WINDOW :w { ?o :reads ?v } } HAVING (AVG(?v) > 5)',
  'SELECT (AVG(?v) AS ?m) ON keyed { WINDOW :w { ?o :reads ?v } } HAVING (AVG(?v) < 5 && COUNT(*) > 0)',
  'SELECT ?x ON keyed { { ?s :in ?x } UNION { WINDOW :w { ?o :by ?x } } }',
])('a sound query gets none: %s', (query) => expect(warningsOf(query)).toEqual([]));

test('FROM a graph that the project lacks is an error, and nothing is fetched', () => {
  expect(() => compile('SELECT * FROM <http://example.org/site> { ?s ?p ?o }')).toThrow('unknown graph');
});
