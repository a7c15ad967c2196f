// What the lowering of SPARQL's operators must give, through the whole engine, on static data.

import { describe, expect, it } from 'vitest';
import { replay } from '../../../src/index.js';
import { PREFIXES, writeProject } from '../../support/project.js';
import { answersOf } from '../../support/readings.js';

const project = (query: string) => ({
  'ontide.yaml': `
data:
  - site.ttl
  - { from: one.ttl, graph: "http://example.org/one" }
  - { from: two.ttl, graph: "http://example.org/two" }
queries: [q.rq]`,
  'site.ttl': `${PREFIXES}
    :a :feeds :b ; :v 1, 5 ; :limit 3 ; :source :one .
    :b :feeds :c ; :v 2 ; :limit 3 .
    :c :v 4 .`,
  'one.ttl': `${PREFIXES} :a :next :b ; :n 1, 2 . :b :next :c .`,
  'two.ttl': `${PREFIXES} :c :next :d . :b :m 3 .`,
  'q.rq': PREFIXES + query,
});

function gives(cases: [query: string, rows: string][]): void {
  it.each(cases)('%s', async (query, rows) => expect((await answersOf(project(query))).join(', ')).toBe(rows));
}

describe('OPTIONAL and MINUS', () =>
  gives([
    ['SELECT ?s ?v { ?s :limit ?l OPTIONAL { ?s :v ?v FILTER(?v > ?l) } }', 's=:a v=5, s=:b'],
    ['SELECT ?s ?v { ?s :limit ?l OPTIONAL { { ?s :v ?v FILTER(?v > ?l) } } }', 's=:a, s=:b'],
    ['SELECT ?s ?x { ?s :limit 3 OPTIONAL { ?x :v 4 FILTER EXISTS { ?s :feeds ?x } } }', 's=:a, s=:b x=:c'],
    ['SELECT DISTINCT ?s { ?s :v ?v MINUS { ?s :feeds ?o } }', 's=:c'],
    ['SELECT ?s { ?s :limit 3 MINUS { ?x :feeds ?y } }', 's=:a, s=:b'],
  ]));

describe('EXISTS substitutes outer values', () =>
  gives([
    ['SELECT ?s { ?s :limit ?l FILTER EXISTS { ?s :v ?v FILTER(?v > ?l) } }', 's=:a'],
    ['SELECT ?s { ?s :limit ?l FILTER NOT EXISTS { { ?s :v ?v FILTER(?v > ?l) } {} } }', 's=:b'],
    ['SELECT ?s { ?s :limit ?l FILTER EXISTS { ?s :v ?v BIND(?v - ?l AS ?over) FILTER(?over = 2) } }', 's=:a'],
    ['SELECT ?s { ?s :limit ?l FILTER NOT EXISTS { ?s :v ?v FILTER NOT EXISTS { FILTER(?v < ?l) } } }', 's=:b'],
    ['SELECT ?s { ?s :limit 3 FILTER EXISTS { OPTIONAL { ?s :source ?g } FILTER(!BOUND(?g)) } }', 's=:b'],
    ['SELECT ?s { ?s :limit 3 FILTER EXISTS { ?s :v ?v MINUS { ?s :limit 3 } } }', 's=:a, s=:b'],
    ['SELECT ?s { ?s :limit 3 FILTER EXISTS { SELECT ?s { ?s :v ?v } ORDER BY ?v OFFSET 1 } }', 's=:a'],
    ['SELECT ?s { ?s :limit 3 FILTER EXISTS { SELECT ?s { ?s :v ?v } GROUP BY ?s HAVING(COUNT(*) = 1) } }', 's=:b'],
    ['SELECT ?v { :a :v ?v FILTER EXISTS { BIND(5 AS ?v) } }', 'v=5'],
    ['SELECT ?s { ?s :source ?g FILTER EXISTS { GRAPH ?g { ?s :n 1 } } }', 's=:a'],
    ['SELECT * { VALUES (?x ?y) { (:z :z) (:z :a) (:a :c) } FILTER EXISTS { ?x :feeds* ?y } }', 'x=:a y=:c, x=:z y=:z'],
    [
      'SELECT ?s { ?s :limit 3 OPTIONAL { ?s :source ?g } FILTER EXISTS { { FILTER(!BOUND(?g)) } UNION { ?s :v 9 } } }',
      's=:b',
    ],
  ]));

describe('EXISTS stands wherever an expression may', () =>
  gives([
    ['SELECT ?s (EXISTS { ?s :source [] } AS ?has) { ?s :limit 3 }', 'has=false s=:b, has=true s=:a'],
    ['SELECT (SUM(IF(EXISTS { ?s :limit [] }, ?v, 0)) AS ?sum) { ?s :v ?v }', 'sum=8'],
    ['SELECT ?s { ?s :v ?v } GROUP BY ?s HAVING NOT EXISTS { ?s :limit [] }', 's=:c'],
    ['SELECT ?s { ?s :v ?v } ORDER BY EXISTS { ?s :limit [] } LIMIT 1', 's=:c'],
  ]));

describe('GRAPH evaluates its group for each graph', () =>
  gives([
    ['SELECT * { GRAPH ?g {} }', 'g=:one, g=:two'],
    ['SELECT * { GRAPH ?g { OPTIONAL { ?s :m ?v } } }', 'g=:one, g=:two s=:b v=3'],
    [
      'SELECT * { GRAPH ?g { SELECT (COUNT(*) AS ?n) (SUM(?v) AS ?sum) { ?s :n ?v } } }',
      'g=:one n=2 sum=3, g=:two n=0 sum=0',
    ],
    ['SELECT * { GRAPH ?g { SELECT ?s { ?s :next ?o } ORDER BY ?s LIMIT 1 } }', 'g=:one s=:a, g=:two s=:c'],
    ['SELECT * { GRAPH ?g { :a :next+ ?o } }', 'g=:one o=:b, g=:one o=:c'],
    ['SELECT * { GRAPH ?g { :b :next* ?o } }', 'g=:one o=:b, g=:one o=:c, g=:two o=:b'],
    ['SELECT ?s { GRAPH ?g { ?s :next [] MINUS { ?s :n|:m ?v } } }', 's=:b, s=:c'],
    ['SELECT ?s { GRAPH ?g { ?s :m [] MINUS { ?x :next ?y } } }', 's=:b'],
    ['SELECT * { GRAPH ?g { FILTER(BOUND(?g)) } }', ''],
    ['SELECT * { GRAPH :none { BIND(1 AS ?x) } }', ''],
    ['SELECT * FROM :one FROM :two { :a :next+ ?o }', 'o=:b, o=:c, o=:d'],
    ['SELECT ?g FROM NAMED :two { { GRAPH ?g {} } UNION { ?g :v [] } UNION { GRAPH :one { ?g :n [] } } }', 'g=:two'],
  ]));

describe('a property path', () =>
  gives([
    ['SELECT * { ?s :feeds+ :c }', 's=:a, s=:b'],
    ['SELECT * { :nowhere :feeds* ?o }', 'o=:nowhere'],
    ['SELECT * { ?s :v 2 ; :feeds? ?o }', 'o=:b s=:b, o=:c s=:b'],
    ['SELECT * { ?s (:feeds|^:feeds)+ ?s }', 's=:a, s=:b, s=:c'],
    ['SELECT (COUNT(*) AS ?n) { ?s :feeds* ?o }', 'n=12'],
    ['SELECT * { :b !(:v|:limit|^:v) ?o }', 'o=:a, o=:c'],
  ]));

describe('the other forms', () =>
  gives([
    ['ASK { :a :feeds/:feeds :c }', 'boolean=true'],
    ['ASK { :c :feeds [] }', 'boolean=false'],
    ['DESCRIBE :c', 'object=4 predicate=:v subject=:c'],
    ['DESCRIBE ?o { :b :feeds ?o }', 'object=4 predicate=:v subject=:c'],
    ['CONSTRUCT { ?s :top ?v } { ?s :v ?v } ORDER BY DESC(?v) LIMIT 1', 'object=5 predicate=:top subject=:a'],
  ]));

describe('rows are in order', () => {
  it.each([
    ['SELECT ?s { ?s :v ?v } ORDER BY DESC(?v)', 'a c b a'],
    ['SELECT DISTINCT ?s { ?s :v ?v } ORDER BY (-?v)', 'a c b'],
    ['SELECT DISTINCT ?s { ?s :v ?v } ORDER BY DESC(?v) OFFSET 1 LIMIT 5', 'c b'],
    ['SELECT ?s { ?s :v ?v } GROUP BY ?s ORDER BY SUM(?v)', 'b c a'],
    ['SELECT ?s { ?s :v ?v } OFFSET 2 LIMIT 1', 'b'],
  ])('%s', async (query, subjects) => {
    const found: string[] = [];
    for await (const { bindings } of replay(writeProject(project(query)))) {
      found.push(...bindings.map(({ s }) => s.value.slice(-1)));
    }
    expect(found.join(' ')).toBe(subjects);
  });
});

it('pitfall 25: a minus before a number is an operator, and an escape in a name loses its backslash', async () => {
  const query = String.raw`SELECT (?v-2*3 AS ?x) (:floor\/2 AS ?name) { VALUES ?v { 10 } }`;
  expect(await answersOf(project(query))).toEqual(['name=:floor/2 x=4']);
});
