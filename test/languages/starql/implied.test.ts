// A quantified variable that one pattern alone mentions may stand for what the ontology only implies.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PREFIX, projectOf, replayed } from './support.js';

const ONTOLOGY = `${PREFIX}PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
:Sensor rdfs:subClassOf [ owl:onProperty :part ; owl:someValuesFrom :Cable ] .`;

test.each([
  'EXISTS i IN seq, ?c: GRAPH i { ?c a :Cable } AND GRAPH i { ?s :v [] }',
  'EXISTS ?c: GRAPH 0 { ?c a :Cable } AND GRAPH 0 { ?s :v [] }',
  'EXISTS ?c: ONCE GRAPH { ?s :part ?c } AND GRAPH max { ?s :v [] }',
  'GRAPH { ?s :v [] } AND NOT FORALL ?c: IF GRAPH max { ?c a :Cable } THEN max < 0',
])('%s', async (formula) => {
  const script = `CREATE STREAM q AS SELECT ?s FROM STREAM readings [NOW-5s, NOW]->5s HAVING ${formula}`;
  const folder = projectOf(script, 'a1@1', [], { 'ontology.ttl': ONTOLOGY });
  const settings = join(folder, 'ontide.yaml');
  writeFileSync(settings, `${readFileSync(settings, 'utf8')}ontologies: [ontology.ttl]\n`);
  expect(await replayed(folder)).toEqual(['5: s=:a']);
});
