// What time in a query, and each dialect, must give through the whole engine.

import { describe, expect, it } from 'vitest';
import { answersOf, readingsProject } from '../../support/readings.js';

const ROWS = '5@1 7@2 3@2 9@12';
const WINDOW = 'FROM NAMED WINDOW :w ON <s> [RANGE PT10S STEP PT10S]';
const STREAM = 'FROM STREAM <s> [RANGE 10s STEP 10s]';
const SUMS = '10: sum=15, 20: sum=9';
const SUM = '(SUM(?v) AS ?sum)';

function gives(cases: [query: string, rows: string][]): void {
  it.each(cases)('%s', async (query, rows) =>
    expect((await answersOf(readingsProject(ROWS, query))).join(', ')).toBe(rows),
  );
}

describe('AT evaluates its group for each state', () =>
  gives([
    [`SELECT (SECONDS(?t) AS ?at) ${WINDOW} { WINDOW :w { AT ?t {} } }`, '10: at=1, 10: at=2, 20: at=12'],
    [
      `SELECT ?v ${WINDOW} { WINDOW :w { AT "1970-01-01T01:00:02+01:00"^^xsd:dateTime { ?o :v ?v } } }`,
      '10: v=3, 10: v=7',
    ],
    [`SELECT ?v ${WINDOW} { WINDOW :w { AT ?t { ?o :v ?v FILTER(SECONDS(?t) = 2) } } }`, '10: v=3, 10: v=7'],
    [`SELECT ?at ${WINDOW} { WINDOW :w { AT ?t { BIND(SECONDS(?t) AS ?at) ?o :v 9 } } }`, '20: at=12'],
    [
      `SELECT ?v ${WINDOW} { WINDOW :w { AT ?t { ?o :v ?v FILTER EXISTS { ?p :v ?w FILTER(?w = SECONDS(?t) + 1) } } } }`,
      '10: v=3, 10: v=7',
    ],
    [
      `SELECT ?n ${WINDOW} { WINDOW :w { AT ?t { SELECT ?t (COUNT(*) AS ?n) { ?o :v ?v } GROUP BY ?t HAVING(SECONDS(?t) > 1) } } }`,
      '10: n=2, 20: n=1',
    ],
    [
      `SELECT ?n ${WINDOW} { WINDOW :w { AT ?t { SELECT (COUNT(*) AS ?n) { ?o :v ?v FILTER(?v > 6) } } } }`,
      '10: n=0, 10: n=1, 20: n=1',
    ],
    [
      `SELECT ?v ${WINDOW} { WINDOW :w { AT ?t { ?o :v ?v FILTER NOT EXISTS { ?p :v ?w FILTER(?w > ?v) } } } }`,
      '10: v=5, 10: v=7, 20: v=9',
    ],
  ]));

describe('a negated property set', () => {
  it('gives a pair once, however many properties link it', async () => {
    const files = readingsProject(ROWS, `SELECT ?v ${WINDOW} { WINDOW :w { AT ?t { ?o !:p ?v } } }`);
    const mapping = String(files['mapping.ttl']).replace('rr:predicate :v', 'rr:predicate :v, :w');
    expect(await answersOf({ ...files, 'mapping.ttl': mapping })).toEqual(['10: v=3', '10: v=5', '10: v=7', '20: v=9']);
  });
});

describe('the clock', () =>
  gives([
    [
      `SELECT (SECONDS(NOW()) AS ?now) ${SUM} ${WINDOW} { WINDOW :w { ?o :v ?v } }`,
      '10: now=10 sum=15, 20: now=20 sum=9',
    ],
    [
      `SELECT (SECONDS(ontide:windowStart(:w)) AS ?from) (SECONDS(ontide:windowEnd()) AS ?to) ${WINDOW} {}`,
      '10: from=0 to=10, 20: from=10 to=20',
    ],
    [
      `SELECT ?v ${WINDOW} { WINDOW :w { AT ?t { ?o :v ?v } } FILTER(NOW() - ?t > "PT8S"^^xsd:dayTimeDuration) }`,
      '10: v=5',
    ],
  ]));

describe('our own aggregates', () =>
  gives(
    [
      ['ontide:stddev(?v)', '10: x=2, 20: '],
      ['ontide:median(?v)', '10: x=5, 20: x=9'],
      ['ontide:percentile(DISTINCT ?v, 0.75)', '10: x=6, 20: x=9'],
      ['ontide:first(?v, ?t)', '10: x=5, 20: x=9'],
      ['ontide:slope(?v, ?t)', '10: x=0, 20: '],
    ].map(([call, rows]) => [`SELECT (${call} AS ?x) ${WINDOW} { WINDOW :w { AT ?t { ?o :v ?v } } }`, rows]),
  ));

describe("a window's WHERE", () =>
  gives([
    [
      'SELECT ?v FROM NAMED WINDOW :w ON <s> [ROWS 1 WHERE { ?e :v ?x FILTER(?x > 4) }] { WINDOW :w { ?o :v ?v } }',
      '1: v=5, 2: v=7, 12: v=9',
    ],
  ]));

describe('RSP-QL', () =>
  gives([
    [
      `REGISTER RStream <out> AS SELECT ${SUM} FROM NAMED WINDOW :w ON STREAM <s> [RANGE 10000 STEP 10000] { WINDOW :w { ?o :v ?v } }`,
      SUMS,
    ],
    [
      `REGISTER STREAM :out AS SELECT ISTREAM ${SUM} FROM NAMED WINDOW ON STREAM <s> [RANGE PT10S SLIDE PT10S] AS :w { WINDOW :w { ?o :v ?v } }`,
      SUMS,
    ],
    [
      `SELECT ?w ${SUM} ${WINDOW} FROM NAMED WINDOW :x ON <s> [RANGE PT20S STEP PT10S] { WINDOW ?w { ?o :v ?v } } GROUP BY ?w`,
      '10: sum=15 w=:w, 10: sum=15 w=:x, 20: sum=24 w=:x, 20: sum=9 w=:w',
    ],
    [`DESCRIBE ?o ${WINDOW} { WINDOW :w { ?o :v 9 } }`, '20: object=9 predicate=:v subject=:o/3/12'],
  ]));

describe('C-SPARQL', () =>
  gives([
    [`REGISTER QUERY sums AS SELECT ${SUM} ${STREAM} { ?o :v ?v }`, SUMS],
    [`SELECT ${SUM} FROM NAMED STREAM <s> [RANGE 10s TUMBLING] { GRAPH <s> { ?o :v ?v } MINUS { ?o :v ?v } }`, SUMS],
    [`SELECT ?g FROM NAMED STREAM <s> [RANGE 10s TUMBLING] { GRAPH ?g { ?o :v 9 } }`, '20: g=s'],
    [`SELECT ${SUM} FROM NAMED STREAM <s> [RANGE 10s TUMBLING] { ?o :v ?v OPTIONAL { GRAPH :g { ?o :p ?x } } }`, SUMS],
    [`REGISTER QUERY q COMPUTED EVERY 10s AS SELECT ${SUM} FROM STREAM <s> [RANGE 10s STEP 4s] { ?o :v ?v }`, SUMS],
    [`REGISTER QUERY q COMPUTED EVERY 10s AS SELECT ${SUM} FROM STREAM <s> [RANGE 10s STEP 1s] { ?o :v ?v }`, SUMS],
    [
      `REGISTER QUERY q COMPUTED EVERY 5s AS SELECT ${SUM} ${STREAM} { ?o :v ?v }`,
      '5: sum=0, 10: sum=15, 15: sum=15, 20: sum=9',
    ],
    [
      `SELECT (<http://larkc.eu/csparql/sparql/jena/ext#timestamp>(?o, :v, ?v) AS ?ms) ${STREAM} { ?o :v ?v FILTER(?v > 6) }`,
      '10: ms=2000, 20: ms=12000',
    ],
    [
      `SELECT ?a ?b ${STREAM} { ?x :v ?a . ?y :v ?b FILTER(timestamp(?x) < timestamp(?y)) }`,
      '10: a=5 b=3, 10: a=5 b=7',
    ],
    [`SELECT (timestamp(?x) AS ?ms) ${STREAM} { ?x :v ?v . ?x :v 5 }`, '10: ms=1000'],
    [
      `PREFIX f: <http://larkc.eu/csparql/sparql/jena/ext#> SELECT ?b ${STREAM}
       { ?x :v 5 OPTIONAL { ?y :v ?b FILTER(f:timestamp(?y, :v, ?b) > f:timestamp(?x, :v, 5)) } }`,
      '10: b=3, 10: b=7',
    ],
  ]));

describe('CQELS-QL, SPARQLStream and Streaming SPARQL', () =>
  gives([
    ['SELECT ?v { STREAM <s> [RANGE 10s] { ?o :v ?v } }', '1: v=5, 2: v=3, 2: v=7, 12: v=9'],
    ['SELECT ?v ?w { STREAM <s> [NOW] { ?o :v ?v } STREAM <s> [ALL] { ?p :v ?w } FILTER(?v - ?w > 4) }', '12: v=9 w=3'],
    [`SELECT RSTREAM DISTINCT ${SUM} FROM NAMED STREAM <s> [NOW - 10 S SLIDE 10 S] { ?o :v ?v }`, SUMS],
    [`SELECT ${SUM} FROM STREAM <s> WINDOW RANGE 10 SECOND SLIDE 10 SECOND WHERE { ?o :v ?v }`, SUMS],
  ]));
