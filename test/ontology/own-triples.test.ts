import { expect, test, vi } from 'vitest';
import { OwnTriples } from '../../src/ontology/own-triples.js';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { EX, type Files, PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const ONTOLOGY = `
:Alarm a owl:Class ; rdfs:label "alarm" .
:Fire rdfs:subClassOf :Alarm, [ owl:onProperty :in ; owl:someValuesFrom :Room ] .
:Smoke rdfs:subClassOf :Fire ; owl:equivalentClass :Fumes .
:in rdfs:subPropertyOf :near ; rdfs:range :Room ; owl:inverseOf :holds .
:near rdfs:subPropertyOf :knows .
rdfs:label rdfs:domain :Labelled .
:a1 a :Smoke .`;

function project(query: string, ontology = ONTOLOGY): Files {
  return {
    'ontide.yaml': `
streams:
  s: { from: s.csv, columns: { id: integer, kind: string, t: integer }, time: { column: t, unit: s }, key: [id, t] }
ontologies: [o.ttl]
data: [d.trig]
mappings: [m.ttl]
queries: [q.rq]`,
    's.csv': 'id,kind,t\n1,Fire,1\n2,Note,2\n',
    'm.ttl': `${PREFIXES} [] rr:logicalTable [ rr:tableName "s" ] ; rr:subjectMap [ rr:template "${EX}e{id}-{t}" ] ;
      rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] .`,
    'o.ttl': PREFIXES + ontology,
    'd.trig': `${PREFIXES} :r1 rdfs:label "lab" . :g { :x :y :z }`,
    'q.rq': PREFIXES + query,
  };
}

async function answers(query: string, ontology?: string): Promise<string> {
  const lines = await answersOf(project(query, ontology));
  return lines.map((line) => line.replace(/\w+=|http\S+#/g, '')).join(', ');
}

test.each([
  ['?x rdfs:subClassOf :Alarm', ':Alarm, :Fire, :Fumes, :Smoke'],
  [':Smoke rdfs:subClassOf ?x', ':Alarm, :Fire, :Fumes, :Smoke'],
  [':Room rdfs:subClassOf ?x', ':Room'],
  ['?x rdfs:subClassOf* :Fire', ':Fire, :Fumes, :Smoke'],
  ['?x rdfs:subPropertyOf :knows', ':in, :knows, :near'],
  ['?x owl:equivalentClass ?y', ':Fumes :Smoke, :Smoke :Fumes'],
  ['?x rdfs:range ?y ; owl:inverseOf ?z', ':in :Room :holds'],
  ['?x rdfs:label ?y', ':Alarm alarm, :r1 lab'],
  [':Alarm ?x ?y', 'type Class, label alarm, subClassOf :Alarm'],
  ['?c a owl:Class ; ?x ?y', 'type Class, label alarm, subClassOf :Alarm'],
  [':Fire rdfs:subClassOf+ ?c . ?c ?x "alarm"', 'label'],
  ['?c a owl:Class OPTIONAL { ?c ?x ?y FILTER isLiteral(?y) }', 'label alarm'],
  [':a1 a ?x . ?x rdfs:subClassOf :Fire', ':Fire, :Fumes, :Smoke'],
  ['?x a :Labelled', ':r1'],
  ['GRAPH ?g { ?x rdfs:subClassOf ?y }', ''],
  ['GRAPH :g { ?x rdfs:label ?y }', ''],
])('{ %s }', async (pattern, expected) => {
  expect(await answers(`SELECT ?x ?y ?z { ${pattern} }`)).toBe(expected);
});

test('a path over the hierarchy finds what the class does', async () => {
  expect(await answers('SELECT DISTINCT ?x { ?x a/rdfs:subClassOf* :Alarm }')).toBe(':a1');
});

test.each(['?x ?p ?o', '?x a ?c'])('{ %s } alone lists data only', async (pattern) => {
  expect(await answers(`SELECT DISTINCT ?x { ${pattern} }`)).toBe(':a1, :r1');
});

test('no anonymous class or helper shows', async () => {
  const query =
    'SELECT * { ?c rdfs:subClassOf ?d ; ?p ?o FILTER (isBlank(?c) || isBlank(?d) || isBlank(?p) || isBlank(?o)) }';
  expect(await answers(query)).toBe('');
});

test('owl:Thing shows only where it is stated', async () => {
  const ontology = ':A rdfs:subClassOf :B . :B rdfs:subClassOf owl:Thing .';
  expect(await answers('SELECT * { ?x rdfs:subClassOf ?y }', ontology)).toBe(':A :A, :A :B, :B :B, :B Thing');
});

test.each([
  ['', '?x a ?c . ?c rdfs:subClassOf :Alarm', '10: :Alarm :e1-1, 10: :Fire :e1-1'],
  ['', '?x a :Note . :in rdfs:range ?c', '10: :Room :e2-2'],
  ['', '?x rdfs:label ?c', ''],
  ['', ':Alarm ?x ?c', ''],
  ['', 'AT ?t { ?x a ?c . ?c rdfs:subClassOf :Fire }', '10: :Fire :e1-1'],
  ['', 'AT ?t { :in rdfs:range ?c } BIND (SECONDS(?t) AS ?x)', '10: :Room 1, 10: :Room 2'],
  ['', 'AT "1970-01-01T00:00:05Z"^^xsd:dateTime { :in rdfs:range ?c }', ''],
  ['', 'AT ?t { ?x a/rdfs:subClassOf* :Fire }', '10: :e1-1'],
  ['WHERE { ?e a ?k . ?k rdfs:subClassOf :Fire }', '?x a ?c', '10: :Alarm :e1-1, 10: :Fire :e1-1'],
])('in a window %s: { %s }', async (selection, pattern, expected) => {
  const window = `FROM NAMED WINDOW :w ON <s> [RANGE PT10S STEP PT10S ${selection}]`;
  expect(await answers(`SELECT ?c ?x ${window} { WINDOW :w { ${pattern} } }`)).toBe(expected);
});

async function compiled(pattern: string, ontology?: string) {
  const compiler = compilerFor(await loadProject(writeProject(project('ASK {}', ontology))));
  return { compiler, query: compiler.compile('q', { name: 'q.rq', text: `${PREFIXES} SELECT * { ${pattern} }` }) };
}

test('an ordinary query does not have the triples built', async () => {
  const built = (['rows', 'vocabulary'] as const).map((part) => vi.spyOn(OwnTriples.prototype, part, 'get'));
  const { compiler, query } = await compiled('?s a :Alarm ; :in ?r . :r1 ?p ?o');
  expect(compiler.readsOntology(query)).toBe(false);
  for (const spy of built) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test('a pattern about the ontology gives no warning', async () => {
  expect((await compiled('?c rdfs:subClassOf :Alarm ; a owl:Class')).query.warnings).toEqual([]);
});

test('a compiler tells that a query from before or after a change reads the ontology', async () => {
  const without = await compiled('?c :note ?n', ':A a owl:Class .');
  const noted = await compiled('?c :note ?n', ':A a owl:Class ; :note "n" .');
  expect(without.compiler.readsOntology(without.query)).toBe(false);
  expect(noted.compiler.readsOntology(without.query)).toBe(true);
  expect(without.compiler.readsOntology(noted.query)).toBe(true);
});
