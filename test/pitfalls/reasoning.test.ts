// Faults of reasoning that neighbouring systems are known for.

import { describe, expect, it } from 'vitest';
import { Ontide } from '../../src/index.js';
import { Client, post, serverOf } from '../server/client.js';
import { EX, type Files, PREFIXES, writeProject } from '../support/project.js';
import { answersOf } from '../support/readings.js';
import { column, map, project, select, warningsOf } from './support.js';

/** With facts as static data. */
const staticProject = (ontology: string, data: string, query: string): Files => project({ ontology, data, query });

const ask = (ontology: string, data: string, query: string): Promise<string[]> =>
  answersOf(staticProject(ontology, data, query));

describe('26: a class definition outside QL just gives no answers', () => {
  const ontology = `:Monitored owl:equivalentClass
    [ owl:intersectionOf ( :Pump [ a owl:Restriction ; owl:onProperty :hasSensor ; owl:someValuesFrom :Vib ] ) ] .`;
  const data = `:p1 a :Pump ; :hasSensor :v1 . :v1 a :Vib .
    :p2 a :Pump ; :hasSensor :t1 . :t1 a :Thermometer .
    :f1 a :Fan ; :hasSensor :v1 .`;

  it('finds the pump that meets the definition, with no warning', async () => {
    const files = staticProject(ontology, data, 'SELECT ?x { ?x a :Monitored }');
    expect([await answersOf(files), await warningsOf(files)]).toEqual([['x=:p1'], '']);
  });

  it('uses the other half too', async () => {
    const query = 'SELECT ?x { ?x a :Pump ; :hasSensor [ a :Vib ] }';
    expect(await ask(ontology, `${data} :p3 a :Monitored .`, query)).toEqual(['x=:p1', 'x=:p3']);
  });

  it('names the unused half of a definition that it cannot use whole', async () => {
    const only = ontology.replace('someValuesFrom', 'allValuesFrom');
    const warnings = await warningsOf(staticProject(only, data, 'SELECT ?x { ?x a :Monitored }'));
    expect(warnings).toMatch(/Monitored/);
    expect(warnings).toMatch(/allValuesFrom/);
  });
});

describe('27: transitivity and chains dropped', () => {
  const TRANSITIVE = ':partOf a owl:TransitiveProperty .';
  const data = ':room :partOf :floor . :floor :partOf :building . :s1 :in :room .';

  it.each([
    [':partOf', TRANSITIVE],
    [':partOf+', TRANSITIVE],
    [':partOf+', ''],
  ])('finds the building once by %s under "%s"', async (path, ontology) => {
    expect(await ask(ontology, data, `SELECT ?x { :room ${path} ?x }`)).toEqual(['x=:building', 'x=:floor']);
  });

  it('follows a chain', async () => {
    const chain = ':in owl:propertyChainAxiom ( :in :partOf ) .';
    expect(await ask(chain, data, 'SELECT ?x { :s1 :in ?x }')).toEqual(['x=:building', 'x=:floor', 'x=:room']);
  });
});

describe('28: cycles hang the reasoner', () => {
  const REST = ':B rdfs:subClassOf :A . :A rdfs:subClassOf :A .';
  const CYCLE = `:A rdfs:subClassOf :B . ${REST}`;
  const x = { x: { type: 'uri', value: `${EX}x` } };

  it('gives x as a B, once', async () => {
    expect(await ask(CYCLE, ':x a :A .', 'SELECT ?x { ?x a :B }')).toEqual(['x=:x']);
  });

  async function subscribed(query: string) {
    const stream = 'columns: { t: integer, id: string }';
    const mapping = map('s', '{id}', { 'rdf:type': 'rr:constant :A' });
    const url = await serverOf(writeProject(project({ stream, mapping, data: ':x a :A .', query })));
    const put = async (axioms: string): Promise<void> => {
      const request = { method: 'PUT', headers: { 'Content-Type': 'text/turtle' }, body: PREFIXES + axioms };
      expect((await fetch(`${url}/ontology/cycle`, request)).ok).toBe(true);
    };
    await put(CYCLE);
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q', mode: 'changes' });
    const next = async () => (await client.until(({ type }) => type !== 'progress')).at(-1);
    return { url, put, next };
  }

  it('retracts a static x from B when the axiom is removed', async () => {
    const { put, next } = await subscribed('SELECT ?x { ?x a :B }');
    expect(await next()).toMatchObject({ bindings: [x] });
    await put(REST);
    expect(await next()).toMatchObject({ added: [], removed: [x] });
  });

  it('retracts x from B while its row is still in the window', async () => {
    const query = select('?x', { window: 'RANGE PT1M STEP PT10S', pattern: '?x a :B' });
    const { url, put, next } = await subscribed(query);
    await post(`${url}/streams/s?watermark=1970-01-01T00:00:10Z`, 'text/csv', 't,id\n1,x\n');
    expect(await next()).toMatchObject({ time: '1970-01-01T00:00:10Z', bindings: [x] });
    await put(REST);
    await post(`${url}/streams/s/watermark`, 'application/json', '{ "time": "1970-01-01T00:00:20Z" }');
    expect(await next()).toMatchObject({ time: '1970-01-01T00:00:20Z', added: [], removed: [x] });
  });
});

describe('30: existential rewriting drops a variable that is needed', () => {
  const ontology = ':Sensor rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :in ; owl:someValuesFrom :Room ] .';

  it.each([
    ['SELECT ?s { ?s :in [] }', ['s=:s1']],
    ['SELECT ?s { ?s :in ?r }', ['s=:s1']],
    ['SELECT ?s ?r { ?s :in ?r }', []],
    ['SELECT ?s { ?s :in ?r FILTER (?r != :r9) }', []],
  ])('answers %s', async (query, expected) => {
    expect(await ask(ontology, ':s1 a :Sensor .', query)).toEqual(expected);
  });
});

describe('31: OPTIONAL breaks under rewriting', () => {
  const files = (query: string): Files =>
    project({
      stream: 'from: s.csv',
      mapping: map('s', '{id}', { ':tag': column('tag') }),
      ontology: ':tag rdfs:subPropertyOf :name .',
      data: ':s1 a :Sensor ; :tag "x" . :s2 a :Sensor .',
      query,
      rows: { 's.csv': 't,id,tag\n1,s1,x\n12,s2,y\n' },
    });
  const streamed = (operator: string): Files =>
    files(`REGISTER ${operator} :out AS SELECT ?s ?n FROM NAMED WINDOW :w ON <s> [RANGE PT1M STEP PT10S]
      { ?s a :Sensor OPTIONAL { WINDOW :w { ?s :name ?n } } }`);

  it('gives no unbound row beside a name that follows from an axiom', async () => {
    expect(await answersOf(files('SELECT ?s ?n { ?s a :Sensor OPTIONAL { ?s :name ?n } }'))).toEqual([
      'n=x s=:s1',
      's=:s2',
    ]);
  });

  it('removes the unbound row and adds the bound one at the same instant', async () => {
    expect(await answersOf(streamed('ISTREAM'))).toEqual(['10: n=x s=:s1', '10: s=:s2', '20: n=y s=:s2']);
    expect(await answersOf(streamed('DSTREAM'))).toEqual(['20: s=:s2']);
  });
});

describe('32: imports break loading', () => {
  const DEAD = 'http://ontology.invalid/gone';
  const files = (ontologies: string): Files => ({
    'ontide.yaml': `ontologies: [${ontologies}]\nqueries: [q.rq]`,
    'a.ttl': `${PREFIXES}:a a owl:Ontology ; owl:imports :b . :A rdfs:subClassOf :B . [] a :A .`,
    'b.ttl': `${PREFIXES}:b a owl:Ontology ; owl:imports :a , <${DEAD}> . :B rdfs:subClassOf :C . [] a :B .`,
    'q.rq': `${PREFIXES}SELECT (COUNT(?x) AS ?n) { ?x a :C }`,
  });

  // Each reading of a file would bring a blank node of its own.
  it.each(['a.ttl, b.ttl', 'b.ttl, a.ttl'])('loads each of %s once, and warns once', async (ontologies) => {
    expect(await answersOf(files(ontologies))).toEqual(['n=2']);
    const warnings: string[] = [];
    const onWarning = ({ message }): void => void warnings.push(message);
    await (await Ontide.open(writeProject(files(ontologies)), { onWarning })).close();
    expect(warnings).toEqual([expect.stringContaining(DEAD)]);
  });
});

describe('34: reasoner internals appear in answers', () => {
  const some = (property: string, filler: string): string =>
    `[ a owl:Restriction ; owl:onProperty ${property} ; owl:someValuesFrom ${filler} ]`;
  const ontology = `
    :Room rdfs:subClassOf :Space , ${some(':on', `[ owl:intersectionOf ( :Floor ${some(':in', ':Building')} ) ]`)} .
    :Watched owl:equivalentClass [ owl:intersectionOf ( :Room ${some(':has', some(':reads', ':Heat'))} ) ] .
    :senses owl:propertyChainAxiom ( :has :reads :of ) .`;
  const data = ':r1 a :Room ; :has :s1 . :s1 :reads :h . :h a :Heat ; :of :air .';
  const TYPE = 'p=http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
  const FACTS = [`o=:Room ${TYPE}`, `o=:Space ${TYPE}`, `o=:Watched ${TYPE}`, 'o=:air p=:senses', 'o=:s1 p=:has'];

  it('gives no helper predicate, anonymous class or self-sameAs', async () => {
    expect(await ask(ontology, data, 'SELECT ?p ?o { :r1 ?p ?o }')).toEqual(FACTS);
  });

  it('gives no self-sameAs for a thing with two names', async () => {
    expect(await ask(ontology, `${data} :hall owl:sameAs :r1 .`, 'SELECT ?p ?o { :r1 ?p ?o }')).toEqual(
      [...FACTS, 'o=:hall p=http://www.w3.org/2002/07/owl#sameAs'].sort(),
    );
  });
});
