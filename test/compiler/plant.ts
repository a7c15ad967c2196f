// A small project to compile queries against: a keyed stream, one without a key, an RDF stream and a table.

import { Compiler } from '../../src/compiler/compiler.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';

const observations = (stream) => `
:${stream} rr:logicalTable [ rr:tableName "${stream}" ] ;
  rr:subjectMap [ rr:template "${EX}o/{sensor}/{ts}" ] ;
  rr:predicateObjectMap [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}s/{sensor}" ] ] ,
    [ rr:predicate :reads ; rr:objectMap [ rr:column "value" ] ] , [ rr:predicate :note ; rr:objectMap [ rr:column "note" ] ] .`;

const COLUMNS = 'columns: { ts: timestamp, sensor: string, value: double, note: string }, time: ts';

const project = await loadProject(
  writeProject({
    'ontide.yaml': `
streams:
  keyed: { ${COLUMNS}, key: [sensor, ts] }
  plain: { ${COLUMNS} }
  rdf: { format: trig }
tables:
  sensors: { from: sensors.csv, key: [id] }
mappings: [mapping.ttl]
ontologies: [ontology.ttl]
data: [site.ttl]`,
    'sensors.csv': 'id,kind,room\ns1,Pyrometer,r1\n',
    'site.ttl': `${PREFIXES} <${EX}s/s1> :feeds <${EX}s/s2> ; :limit 30 .`,
    'mapping.ttl': `${PREFIXES}${observations('keyed')}${observations('plain')}
:sensors rr:logicalTable [ rr:tableName "sensors" ] ;
  rr:subjectMap [ rr:template "${EX}s/{id}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}Kind{kind}" ] ] ,
    [ rr:predicate :in ; rr:objectMap [ rr:template "${EX}r/{room}" ] ] .`,
    'ontology.ttl': `${PREFIXES}
:KindPyrometer rdfs:subClassOf :Thermometer . :KindThermocouple rdfs:subClassOf :Thermometer .
:by rdfs:domain :Observation . :houses owl:inverseOf :in .`,
  }),
);

/** `ON keyed` in the text stands for a sliding window `:w` on that stream. */
export function compile(text, options = {}) {
  const whole = text.replace(/\bON (keyed|plain|rdf)\b/, 'FROM NAMED WINDOW :w ON <$1> [RANGE PT1M STEP PT10S]');
  return new Compiler(project).compile('q', { name: 'q.rq', text: PREFIXES + whole }, options);
}
