// Oxigraph, asked again for each window.  node oxigraph.js QUERY READINGS > answers.csv
//
// It is given every advantage that leaves it a triple store. Reasoning over static data is done once, a reading
// becomes only the three triples that the queries need, and the store is updated, not rebuilt, as the window slides.

import { readFileSync } from 'node:fs';
import { Store, namedNode } from 'oxigraph';
import { csvRows, workloadFile } from '../workload.js';

const PLANT = 'http://example.org/plant#';
const SOSA = 'http://www.w3.org/ns/sosa/';
const PREFIXES = `PREFIX : <${PLANT}> PREFIX sosa: <${SOSA}> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
  PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>\n`;
const WINDOW_CLAUSE = /FROM NAMED WINDOW :w ON <readings> \[RANGE PT(\d+)S STEP PT(\d+)S\]/;

function staticStore() {
  const store = new Store();
  const sensors = csvRows(workloadFile('sensors.csv')).map(
    ([id, kind, room]) =>
      `<http://example.org/sensor/${id}> a :${kind} ; :installedIn <http://example.org/room/${room}> .`,
  );
  store.load(workloadFile('ontology.ttl'), { format: 'ttl' });
  store.load(PREFIXES + sensors.join('\n'), { format: 'ttl' });
  store.update(`${PREFIXES}
    INSERT { ?x a ?super } WHERE { ?class rdfs:subClassOf+ ?super . ?x a ?class } ;
    INSERT { ?x ?super ?y } WHERE { ?property rdfs:subPropertyOf+ ?super . ?x ?property ?y }`);
  return store;
}

function triplesOf([time, sensor, value]) {
  return (
    `<http://example.org/observation/${sensor}/${time}> a sosa:Observation ; ` +
    `sosa:madeBySensor <http://example.org/sensor/${sensor}> ; sosa:hasSimpleResult "${value}"^^xsd:double .\n`
  );
}

/** The triples of each step's rows, with the instant at which they enter the window. Rows are in time order. */
function* panesOf(rows, step) {
  let at = 0;
  for (let instant = (Math.floor(rows[0][0] / step) + 1) * step; at < rows.length; instant += step) {
    let triples = '';
    while (at < rows.length && Number(rows[at][0]) < instant) triples += triplesOf(rows[at++]);
    yield { instant, triples };
  }
}

const [name, readings] = process.argv.slice(2);
const text = workloadFile(`${name}.rq`);
const [range, step] = WINDOW_CLAUSE.exec(text).slice(1).map(Number);
const query = text.replace(WINDOW_CLAUSE, '').replace('WINDOW :w', 'GRAPH :w');
const store = staticStore();
const held = [];

for (const { instant, triples } of panesOf(csvRows(readFileSync(readings, 'utf8')), step)) {
  const isFirst = held.length === 0;
  if (held.push(triples) > range / step) {
    const expired = held.shift();
    store.update(PREFIXES + (range === step ? 'CLEAR GRAPH :w' : `DELETE DATA { GRAPH :w { ${expired} } }`));
  }
  store.load(PREFIXES + triples, { format: 'ttl', to_graph_name: namedNode(`${PLANT}w`), no_transaction: true });
  const [header, ...lines] = store.query(query, { results_format: 'csv' }).trimEnd().split('\r\n');
  const time = new Date(instant * 1000).toISOString();
  if (isFirst) process.stdout.write(`_time,${header}\n`);
  process.stdout.write(lines.map((line) => `${time},${line}\n`).join(''));
}
