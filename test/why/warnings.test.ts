// What `why` can say without data is a warning at registration, and nothing that reasoning can match is one.

import { expect, test } from 'vitest';
import { compileChosen, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { writeProject } from '../support/project.js';
import { siteFiles } from './site.js';

const axioms = `
:Barometer rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :on ; owl:someValuesFrom :Mast ] ,
  [ a owl:Restriction ; owl:onProperty :in ; owl:someValuesFrom :Shed ] ,
  [ a owl:Restriction ; owl:onProperty :unit ; owl:hasValue :hPa ] .
:Valve rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :drives ; owl:someValuesFrom :Motor ] .
[ a owl:Restriction ; owl:onProperty :in ; owl:hasValue :hall ] rdfs:subClassOf :Central .
:site owl:propertyChainAxiom ( :in :partOf ) . :cap rdfs:subPropertyOf :limit .`;
const data = ':hall :partOf :plant . :g { :s1 :cap 30 }';

async function codesOf(query: string): Promise<unknown[]> {
  const project = await loadProject(writeProject(siteFiles(query, { axioms, data })));
  return compileChosen(project, compilerFor(project))[0].warnings.map(({ code, message }) => code ?? message);
}

test.each([
  ['no-mapping', 'SELECT ?s { ?s a :Valve }'],
  ['no-mapping', 'SELECT ?s { ?s :drives [] }'],
  ['near-miss', 'SELECT ?s { ?s a <http://example.com/Barometer> }'],
  ['type-mismatch', 'SELECT ?n ON { WINDOW :w { ?o :note ?n } FILTER (?n > 9) }'],
  ['never-join', 'SELECT ?s ON { ?s :in [] WINDOW :w { ?o :device ?s ; :by ?s } }'],
  ['implied-only', 'SELECT ?s ?m { ?s :on ?m }'],
  ['implied-only', 'SELECT ?s { ?s :on ?m FILTER (?m != :m1) }'],
  ['implied-only', 'SELECT ?s { ?s a :Barometer OPTIONAL { ?s :on ?m } } ORDER BY ?m'],
  ['wrong-place', 'SELECT ?s { ?s :limit ?l }'],
  ['wrong-place', 'SELECT ?s { GRAPH :g { ?s :partOf ?l } }'],
  ['wrong-place', 'SELECT ?s ON { WINDOW :w { ?o :by ?s . ?s :unit ?u } }'],
])('%s: %s', async (code, query) => expect(await codesOf(query)).toEqual([code]));

test.each([
  'SELECT ?s { ?s :on [ a :Mast ] }',
  'SELECT ?s { ?s :in ?r . ?r a :Shed }',
  'SELECT (COUNT(*) AS ?n) { ?s :on ?m }',
  'ASK { ?m a :Mast }',
  'SELECT * { ?s a :Central ; :site ?site ; :unit ?unit }',
  'SELECT ?c { ?c rdfs:subClassOf :Barometer }',
  'SELECT ?s { GRAPH ?g { ?s :limit ?l } }',
])('none: %s', async (query) => expect(await codesOf(query)).toEqual([]));
