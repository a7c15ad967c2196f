import { describe, expect, test } from 'vitest';
import { explain } from '../../src/compiler/explain.js';
import { nodesOf } from '../../src/plan/walk.js';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const project = (axioms: string, facts: string, query: string) => ({
  'ontide.yaml': 'ontologies: [o.ttl]\ndata: [d.ttl]\nqueries: [q.rq]',
  'o.ttl': PREFIXES + axioms,
  'd.ttl': PREFIXES + facts,
  'q.rq': PREFIXES + query,
});
const ask = async (axioms: string, facts: string, query: string) =>
  (await answersOf(project(axioms, facts, query))).join(', ');

async function compiled(axioms: string, facts: string, query: string) {
  const loaded = await loadProject(writeProject(project(axioms, facts, query)));
  return compilerFor(loaded).compile('q', loaded.queries[0].source);
}
const kindsIn = async (...texts: [string, string, string]) =>
  nodesOf((await compiled(...texts)).program.plan).map(({ kind }) => kind);

const some = (property: string, filler = 'owl:Thing') =>
  `[ owl:onProperty ${property} ; owl:someValuesFrom ${filler} ]`;
const both = (...classes: string[]) => `[ owl:intersectionOf (${classes.join(' ')}) ]`;

describe('implied individuals', () => {
  const AXIOMS = `:Sensor rdfs:subClassOf ${some(':in', ':Room')} . :Room rdfs:subClassOf ${some(':of', ':Building')} .`;
  const FACTS = ':s1 a :Sensor . :s2 a :Sensor ; :in :r1, :r2 .';

  test.each([
    ['SELECT ?s { ?s :in [] }', 's=:s1, s=:s2, s=:s2'],
    ['SELECT ?s { ?s :in/:of [ a :Building ] }', 's=:s1, s=:s2'],
    ['SELECT (COUNT(*) AS ?n) { ?s :in ?r }', 'n=2'],
    ['SELECT (COUNT(?s) AS ?n) { ?s :in ?r }', 'n=3'],
    ['SELECT (COUNT(*) AS ?n) { ?s :in [] }', 'n=3'],
    ['SELECT (COUNT(*) AS ?n) { ?s a :Sensor ; :in [ a :Room ] }', 'n=2'],
    ['SELECT ?s (COUNT(*) AS ?n) { ?s :in ?r . ?r :of [] } GROUP BY ?s', 'n=1 s=:s1, n=1 s=:s2'],
    ['SELECT ?s { ?s :in ?r BIND(1 AS ?one) }', 's=:s1, s=:s2, s=:s2'],
    ['SELECT DISTINCT ?s { { ?s :in ?r } UNION { ?s :near ?r } }', 's=:s1, s=:s2'],
    ['SELECT DISTINCT ?s { SELECT ?s ?r { ?s :in ?r } }', 's=:s2'],
    ['SELECT DISTINCT ?s { ?s :in ?r } ORDER BY ?r', 's=:s2'],
    ['SELECT DISTINCT ?s { ?s :in ?r OPTIONAL { ?r :name ?n } }', 's=:s2'],
    ['SELECT ?s { ?s a :Sensor FILTER NOT EXISTS { ?s :in [ a :Room ] } }', ''],
    ['SELECT DISTINCT ?a ?b { ?a :in ?r . ?b :in ?r }', 'a=:s1 b=:s1, a=:s2 b=:s2'],
    ['SELECT ?c { :s1 :in [ a ?c ] }', 'c=:Room'],
    ['SELECT ?p { :s1 ?p [ a :Room ] }', 'p=:in'],
    ['ASK { [] a :Building }', 'boolean=true'],
    ['ASK { ?x :of ?x }', 'boolean=false'],
  ])('%s', async (query, expected) => expect(await ask(AXIOMS, FACTS, query)).toBe(expected));

  test('two names of one individual share what it implies', async () => {
    const query = 'SELECT DISTINCT ?b { :s1 :in ?r . ?b :in ?r }';
    expect(await ask(AXIOMS, ':s1 a :Sensor ; owl:sameAs :t .', query)).toBe('b=:s1, b=:t');
  });

  test('witnesses that do not overlap add to the plan, and do not multiply it', async () => {
    const scans = async (arms: number) => {
      const names = Array.from({ length: arms }, (_, i) => `:p${i}`);
      const axioms = names.map((name, i) => `:A${i} rdfs:subClassOf ${some(name, ':B')} .`).join('\n');
      const facts = names.map((name, i) => `:x a :A${i} ; ${name} :y . :y a :B .`).join('\n');
      const query = `SELECT DISTINCT ?x { ?x ${names.map((name) => `${name} [ a :B ]`).join(' ; ')} }`;
      return (await kindsIn(axioms, facts, query)).filter((kind) => kind === 'scan').length;
    };
    expect(await scans(20)).toBe(2 * (await scans(10)));
  });

  test('a rewriting that is exponential by nature is refused by name', async () => {
    const axioms = `:p a owl:SymmetricProperty . :A rdfs:subClassOf ${some(':p', ':A')} .`;
    const query = `SELECT ?x { ?x :p [ :p ${Array(24).fill('[ a :A ]').join(', ')} ] }`;
    await expect(compiled(axioms, ':x a :A .', query)).rejects.toThrow(/implied individuals in too many ways/);
  });

  test('explain shows the rewriting in the words of the ontology', async () => {
    const axioms = `${AXIOMS} :Valve rdfs:subClassOf ${some(':in')} .`;
    expect(explain(await compiled(axioms, FACTS, 'SELECT ?s { ?s :in [] }'))).toContain('?s a (any of :Sensor :Valve)');
  });
});

describe('inference axioms', () => {
  const STUDENT = `:Student owl:equivalentClass ${both(':Person', some(':takes', ':Course'))} .`;
  const PART = ':partOf a owl:TransitiveProperty .';

  test('a definition is a view, whose other half adds no recursion', async () => {
    const texts = [STUDENT, ':a a :Person ; :takes :c . :c a :Course .', 'SELECT ?x { ?x a :Student }'] as const;
    expect(await ask(...texts)).toBe('x=:a');
    expect(await kindsIn(...texts)).not.toContain('fixpoint');
  });

  test('transitivity, and a class that is handed along a property, are closures', async () => {
    const axioms = `${PART} ${some(':feeds', ':Wet')} rdfs:subClassOf :Wet .`;
    const facts = ':a :feeds :b . :b :feeds :c . :c a :Wet ; :partOf :d . :d :partOf :e . :a :partOf :c .';
    const texts = [axioms, facts, 'SELECT ?x { ?x a :Wet ; :partOf :e }'] as const;
    expect(await ask(...texts)).toBe('x=:a, x=:c');
    expect(await kindsIn(...texts)).not.toContain('fixpoint');
  });

  test('other recursion is a fixpoint', async () => {
    const axioms = `${some(':next', ':Odd')} rdfs:subClassOf :Even . ${some(':next', ':Even')} rdfs:subClassOf :Odd .`;
    const facts = ':a :next :b . :b :next :c . :c :next :d . :d :next :e . :e a :Even .';
    expect(await ask(axioms, facts, 'SELECT ?x { ?x a :Even }')).toBe('x=:a, x=:c, x=:e');
    expect(await ask(axioms, facts, 'SELECT ?c { :b a ?c }')).toBe('c=:Odd');
  });

  test('many definitions read their classes and values together', async () => {
    const numbers = Array.from({ length: 40 }, (_, i) => i);
    const axioms = numbers.map(
      (i) => `${both(`:C${i}`, `[ owl:onProperty :tag ; owl:hasValue :t${i} ]`)} rdfs:subClassOf :A .`,
    );
    const facts = numbers.map((i) => `:x${i} a :C${i} ; :tag :t${i % 37} .`);
    const texts = [axioms.join('\n'), facts.join('\n'), 'SELECT (COUNT(?x) AS ?n) { ?x a :A }'] as const;
    expect(await ask(...texts)).toBe('n=37');
    expect((await kindsIn(...texts)).filter((kind) => kind === 'scan').length).toBeLessThan(10);
  });

  test('one that no data can feed leaves the plan as it is', async () => {
    const texts = [':a a :Student .', 'SELECT ?x { ?x a :Student }'] as const;
    expect(await kindsIn(STUDENT, ...texts)).toEqual(await kindsIn('', ...texts));
  });

  test('a definition is met by an implied individual', async () => {
    const axioms = `${STUDENT} :Graduate rdfs:subClassOf :Person, ${some(':takes', ':Seminar')} . :Seminar rdfs:subClassOf :Course .`;
    expect(await ask(axioms, ':a a :Graduate .', 'SELECT ?x { ?x a :Student }')).toBe('x=:a');
  });

  test('a transitive property is followed down through implied individuals', async () => {
    const axioms = `${PART} :Room rdfs:subClassOf ${some(':partOf', ':Floor')} . :Floor rdfs:subClassOf ${some(':partOf', ':Building')} .`;
    const query = 'SELECT ?x { ?x :partOf [ a :Building ] }';
    expect(await ask(axioms, ':desk :partOf :bay . :bay :partOf :r . :r a :Room .', query)).toBe(
      'x=:bay, x=:desk, x=:r',
    );
  });
});

test('owl:Thing and a reflexive property hold of every individual, and of no class or literal', async () => {
  const [axioms, facts] = [':near a owl:ReflexiveProperty .', ':a :p :b, 5 ; a :C .'];
  expect(await ask(axioms, facts, 'SELECT ?x { ?x a owl:Thing }')).toBe('x=:a, x=:b');
  expect(await ask(axioms, facts, 'SELECT * { ?x :near ?y }')).toBe('x=:a y=:a, x=:b y=:b');
  expect(await ask(axioms, facts, 'SELECT * { :b ?p ?y }')).toBe('p=:near y=:b');
});

test.each([
  ['xsd:integer', 'a b f'],
  ['xsd:byte', 'a b'],
  ['xsd:decimal', 'a b c f'],
  ['xsd:double', 'd'],
  ['xsd:string', 'e'],
])('a value of %s is a condition', async (datatype, members) => {
  const axioms = `${some(':v', datatype)} rdfs:subClassOf :A . :w rdfs:subPropertyOf :v . :F rdfs:subClassOf ${some(':w', 'xsd:int')} .`;
  const facts = ':a :v 5 . :b :w 5.0 . :c :v 5.5 . :d :v 5e0 . :e :v "5" . :f a :F . :g :v :h .';
  const expected = members.replace(/\w/g, 'x=:$&').replaceAll(' ', ', ');
  expect(await ask(axioms, facts, 'SELECT ?x { ?x a :A }')).toBe(expected);
  expect(await ask(axioms, facts, 'SELECT ?x { ?x a ?c FILTER(?c = :A) }')).toBe(expected);
});

// Each of these took minutes while some step was cubic, which the test's time limit would show.
describe('a large ontology', () => {
  const SIZE = 1500;
  const lines = (line: (i: number, other: number) => string): string =>
    Array.from(
      { length: SIZE },
      (_, i) => `:C${i + 1} rdfs:subClassOf :C${i >> 2} . ${line(i, (i * 7919) % SIZE)}`,
    ).join('\n');
  const existentials = lines((i, other) => `:C${i} rdfs:subClassOf ${some(`:p${i % 5}`, `:C${other}`)} .`);

  test.each([
    ['existentials', existentials],
    ['existentials over a transitive property', `${existentials} :p0 a owl:TransitiveProperty .`],
    [
      'definitions',
      lines((i, other) => `:D${i} owl:equivalentClass ${both(`:C${i}`, some(`:p${i % 5}`, `:C${other}`))} .`),
    ],
  ])('of %s is answered', async (_, axioms) => {
    const query = 'SELECT ?x { ?x :p0 [ a :C0 ] FILTER EXISTS { [] :p1 [] } }';
    expect(await ask(axioms, ':a a :C0, :D0 . :b a :C1, :D1 . :c :p0 :d .', `${query} ORDER BY ?x LIMIT 1`)).toBe(
      'x=:a',
    );
  });
});

test.each([
  ['"3"^^xsd:int', '3'],
  ['"03"^^xsd:nonNegativeInteger', '3'],
  ['2.50', '2.5'],
  ['"1.0"^^xsd:double', '"1"^^xsd:double'],
  ['"1"^^xsd:boolean', 'true'],
])('owl:hasValue %s is met as it is written, and by %s', async (written, plain) => {
  const axioms = `:On owl:equivalentClass [ owl:onProperty :v ; owl:hasValue ${written} ] .`;
  const facts = `:a :v ${written} . :b :v ${plain} . :c :v 7 .`;
  expect(await ask(axioms, facts, 'SELECT ?x { ?x a :On }')).toBe('x=:a, x=:b');
});

test('axioms with too many ways through implied individuals still load, and warn the queries that they touch', async () => {
  const axioms = Array.from({ length: 300 }, (_, i) => {
    const chain = `:p${i} owl:propertyChainAxiom (:p${(i + 1) % 300} :p${(i + 2) % 300}) .`;
    return `${chain} :A${i} rdfs:subClassOf ${some(`:p${i}`, `:A${i + 1}`)} .`;
  });
  const texts = [axioms.join('\n'), ':a :p1 :b . :b :p2 :c .', 'SELECT * { ?x :p0 ?y }'] as const;
  expect(await ask(...texts)).toBe('x=:a y=:c');
  expect((await compiled(...texts)).warnings.map(({ message }) => message).join()).toMatch(/incomplete/);
});
