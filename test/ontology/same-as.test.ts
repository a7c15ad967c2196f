import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { EX, type Files, PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';

function ask(data: string, query: string, ontology = ''): Promise<string[]> {
  return answersOf({
    'ontide.yaml': 'data: [d.trig]\nontologies: [o.ttl]\nqueries: [q.rq]',
    'd.trig': PREFIXES + data,
    'o.ttl': PREFIXES + ontology,
    'q.rq': PREFIXES + query,
  });
}

test('every static fact holds under each name, once', async () => {
  const node = fc.constantFrom(':a', ':b', ':c', ':d', ':e');
  const triples = fc.array(fc.tuple(node, fc.constantFrom(':p', ':q', 'rdf:type'), node), { maxLength: 5 });
  const links = fc.array(
    fc.tuple(node, node).filter(([a, b]) => a !== b),
    { maxLength: 3 },
  );
  const property = fc.asyncProperty(triples, links, async (facts, pairs) => {
    const namesOf = (name: string): string[] => {
      const names = new Set([name]);
      for (const known of names)
        for (const pair of pairs) if (pair.some((end) => end === known)) pair.forEach((end) => names.add(end));
      return [...names];
    };
    const expected = [
      ...facts.flatMap(([s, p, o]) =>
        namesOf(s).flatMap((a) => (p === 'rdf:type' ? [o] : namesOf(o)).map((b) => [a, p, b])),
      ),
      ...pairs.flat().flatMap((a) => namesOf(a).flatMap((b) => (a === b ? [] : [[a, 'owl:sameAs', b]]))),
    ].map(([s, p, o]) => `o=${o} p=${p.replace(/.*:/, '')} s=${s}`);
    const data = [...facts, ...pairs.map(([a, b]) => [a, 'owl:sameAs', b])].map((triple) => `${triple.join(' ')} .`);
    const query = 'SELECT ?s (REPLACE(STR(?v), ".*[#/]", "") AS ?p) ?o { ?s ?v ?o }';
    expect(await ask(data.join('\n'), query)).toEqual([...new Set(expected)].sort());
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
}, 60_000);

test('what follows from a fact holds under each name too', async () => {
  const ontology = ':in rdfs:range :Room . :holds owl:inverseOf :in . :r1 owl:sameAs :lab .';
  expect(await ask(':s :in :r1 .', 'SELECT * { ?r a :Room ; :holds :s }', ontology)).toEqual(['r=:lab', 'r=:r1']);
});

test('a subproperty equates too, and no name is the same as itself', async () => {
  const [data, ontology] = [':a :alias :b ; :n 1 .', ':alias rdfs:subPropertyOf owl:sameAs .'];
  expect(await ask(data, 'SELECT * { :b :n ?n }', ontology)).toEqual(['n=1']);
  expect(await ask(data, 'SELECT * { ?x owl:sameAs ?y }', ontology)).toEqual(['x=:a y=:b', 'x=:b y=:a']);
  expect(await ask(data, 'SELECT * { :a ?p :a }', ontology)).toEqual(['p=:alias']);
});

test('names are equal in every graph, and facts stay in their own', async () => {
  const data = ':g { :a owl:sameAs :b } :h { :a :n 1 } :a :n 2 .';
  expect(await ask(data, 'SELECT * { GRAPH ?g { :b :n ?n } }')).toEqual(['g=:h n=1']);
  expect(await ask(data, 'SELECT * { :b :n ?n }')).toEqual(['n=2']);
});

test('a reflexive property links the names of one individual', async () => {
  const answers = await ask(':a owl:sameAs :b .', 'SELECT * { :a :near ?y }', ':near a owl:ReflexiveProperty .');
  expect(answers).toEqual(['y=:a', 'y=:b']);
});

test.each([':a :n 1', ':x :n :b', ':a a :C . :b a :C'])('so it does in a named graph with %s', async (facts) => {
  const data = `:a owl:sameAs :b, :c . :d owl:sameAs :e . :g { ${facts} } :h { :d :n :x . :x a :a }`;
  const query = 'SELECT * { GRAPH ?g { ?x :near ?y } FILTER (?x = :c || ?y = :c) }';
  const pairs = ['x=:a y=:c', 'x=:b y=:c', 'x=:c y=:a', 'x=:c y=:b', 'x=:c y=:c'];
  expect(await ask(data, query, ':near a owl:ReflexiveProperty .')).toEqual(pairs.map((pair) => `g=:g ${pair}`));
});

test('a literal is no name', async () => {
  expect(await ask(':a owl:sameAs "x" ; :n 1 . :b owl:sameAs "x" .', 'SELECT ?s { ?s :n 1 }')).toEqual(['s=:a']);
});

test('too many names for one individual are refused', async () => {
  const data = Array.from({ length: 1000 }, (_, i) => `:n${i} owl:sameAs :a .`).join('\n');
  const refusal = (file: string, line: number) => ({
    message: expect.stringMatching(/gives <.*a> 1001 names, and the limit is 1000/),
    location: { file: expect.stringContaining(file), line },
  });
  const others = ':x owl:sameAs :y .\n';
  await expect(ask(others + data, 'ASK {}')).rejects.toMatchObject(refusal('d.trig', 3));
  await expect(ask(others, 'ASK {}', data)).rejects.toMatchObject(refusal('o.ttl', 2));
  const mapped = answersOf({
    'ontide.yaml': 'tables: { t: t.csv }\nmappings: [m.ttl]\nqueries: [q.rq]',
    't.csv': `id,other\n${Array.from({ length: 1000 }, (_, i) => `n${i},a\n`).join('')}`,
    'm.ttl': PREFIXES + mapping('t', '{id}', ':p', '{other}') + mapping('t', '{id}', 'owl:sameAs', '{other}'),
    'q.rq': 'ASK {}',
  });
  await expect(mapped).rejects.toMatchObject(refusal('m.ttl', 4));
});

const mapping = (table: string, subject: string, predicate: string, object: string): string =>
  `[] rr:logicalTable [ rr:tableName "${table}" ] ; rr:subjectMap [ rr:template "${EX}${subject}" ] ;
    rr:predicateObjectMap [ rr:predicate ${predicate} ; rr:objectMap [ rr:template "${EX}${object}" ] ] .\n`;

/** The stream calls its sensors `dev1` and so on. A table says what the building's model calls them. */
function building(query: string, more = ''): Files {
  return {
    'ontide.yaml': `
streams:
  s: { from: s.csv, columns: { dev: integer, t: integer }, time: { column: t, unit: s }, key: [dev, t] }
tables:
  names: { from: names.csv, columns: { dev: integer, tag: string } }
data: [d.ttl]
mappings: [m.ttl]
queries: [q.rq]`,
    's.csv': 'dev,t\n1,1\n1,2\n2,3\n3,4\n',
    'names.csv': 'dev,tag\n1,north\n2,south\n',
    'd.ttl': `${PREFIXES} :north :in :lab . :south :in :lab . :dev1 :in :lab . :dev3 :in :hall .`,
    'm.ttl':
      PREFIXES +
      mapping('s', 'o{dev}-{t}', ':by', 'dev{dev}') +
      mapping('s', 'dev{dev}', ':made', 'o{dev}-{t}') +
      mapping('names', 'dev{dev}', 'owl:sameAs', '{tag}') +
      more,
    'q.rq': PREFIXES + query.replace('{', 'FROM NAMED WINDOW :w ON <s> [RANGE PT10S STEP PT10S] {'),
  };
}

test.each([
  [
    'SELECT ?r (COUNT(*) AS ?n) { WINDOW :w { ?o :by ?s } ?s :in ?r } GROUP BY ?r',
    ['10: n=1 r=:hall', '10: n=3 r=:lab'],
  ],
  ['SELECT (COUNT(*) AS ?n) { WINDOW :w { ?o :by ?s } }', ['10: n=4']],
  ['SELECT ?o { WINDOW :w { ?o :by :north } }', ['10: o=:o1-1', '10: o=:o1-2']],
  ['SELECT ?o { WINDOW :w { :south :made ?o } }', ['10: o=:o2-3']],
  ['SELECT ?o ?p { WINDOW :w { ?o ?p :south } }', ['10: o=:o2-3 p=:by']],
  ['SELECT ?o { WINDOW :w { ?o :by :dev2 } }', ['10: o=:o2-3']],
])('a stream meets static data under either name: %s', async (query, expected) => {
  expect(await answersOf(building(query))).toEqual(expected);
});

test('in a window, a class does not match under another name', async () => {
  const typed = mapping('s', 'o{dev}-{t}', 'rdf:type', 'dev{dev}');
  expect(await answersOf(building('SELECT ?o { WINDOW :w { ?o a :south } }', typed))).toEqual([]);
});

test('owl:sameAs on a stream is not applied, and says so', async () => {
  const files = building('SELECT ?o { WINDOW :w { ?o :by :x3 } }', mapping('s', 'dev{dev}', 'owl:sameAs', 'x{dev}'));
  expect(await answersOf(files)).toEqual([]);
  const { warnings } = compilerFor(await loadProject(writeProject(files)));
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/sameAs from stream s is not applied/),
  ]);
});

const LINKS = mapping('s', 'dev{dev}', ':next', 'o{dev}-{t}') + mapping('s', 'o{dev}-{t}', ':next', 'end');

test.each([
  ['a path', '', ':south :next+ ?x', [':end', ':o2-3']],
  ['a path that ends there', '', '?x (:by|:to)+ :south', [':o2-3']],
  ['a transitive property', ':next a owl:TransitiveProperty .', ':south :next ?x', [':end', ':o2-3']],
  ['a chain', ':far owl:propertyChainAxiom (:next :next) .', ':south :far ?x', [':end']],
  ['a recursive chain', ':made owl:propertyChainAxiom (:made :next) .', ':south :made ?x', [':end', ':o2-3']],
  ['a value to have', '[ owl:onProperty :by ; owl:hasValue :south ] rdfs:subClassOf :C .', '?x a :C', [':o2-3']],
])('in a window, a constant matches any of its names in %s', async (_, ontology, pattern, expected) => {
  const files = building(`SELECT ?x { WINDOW :w { ${pattern} } }`, LINKS);
  const project = {
    ...files,
    'ontide.yaml': `${files['ontide.yaml']}\nontologies: [o.ttl]`,
    'o.ttl': PREFIXES + ontology,
  };
  expect(await answersOf(project)).toEqual(expected.map((term) => `10: x=${term}`));
});

test('a value that an axiom gives holds under each name', async () => {
  const ontology = ':Pump rdfs:subClassOf [ owl:onProperty :maker ; owl:hasValue :acme ] .';
  const data = ':p a :Pump . :acme owl:sameAs :acmeLtd .';
  expect(await ask(data, 'SELECT ?m { :p :maker ?m }', ontology)).toEqual(['m=:acme', 'm=:acmeLtd']);
  const named = ask(`${data} :g { :q a :Pump }`, 'SELECT ?m { GRAPH :g { ?x :maker ?m } }', ontology);
  expect(await named).toEqual(['m=:acme', 'm=:acmeLtd']);
});

test.each([
  ['?o :master ?x', ['10: n=4']],
  ['?o :master :north', ['10: n=4']],
  ['?x a :Master', ['10: n=1']],
])('in a window, such a value counts once: %s', async (pattern, expected) => {
  const files = building(`SELECT (COUNT(*) AS ?n) { WINDOW :w { ${pattern} } }`);
  const ontology = `${PREFIXES} :by rdfs:domain [ owl:onProperty :master ; owl:hasValue :dev1 ] . :master rdfs:range :Master .`;
  const project = { ...files, 'ontide.yaml': `${files['ontide.yaml']}\nontologies: [o.ttl]`, 'o.ttl': ontology };
  expect(await answersOf(project)).toEqual(expected);
});
