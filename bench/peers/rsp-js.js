// rsp-js, which asks Comunica again for each window.  node rsp-js.js QUERY READINGS FOLDER > answers.csv
//
// FOLDER is where it is installed. Like Oxigraph, it gets static data that is already saturated, and for a reading only the
// three triples that the queries need. Its logging is silenced.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { csvRows, workloadFile } from '../workload.js';

const PLANT = 'http://example.org/plant#';
const SOSA = 'http://www.w3.org/ns/sosa/';
const WINDOW_CLAUSE = /<readings> \[RANGE PT(\d+)S STEP PT(\d+)S\]/;

const [name, readings, folder] = process.argv.slice(2);
const require = createRequire(join(resolve(folder), 'index.js'));
const { RSPEngine } = require('rsp-js');
const { literal, namedNode, quad } = require('n3').DataFactory;
console.log = console.debug = () => {};

const TYPE = namedNode('http://www.w3.org/1999/02/22-rdf-syntax-ns#type');
const DOUBLE = namedNode('http://www.w3.org/2001/XMLSchema#double');
const WINDOW = namedNode(`${PLANT}w`);
const sensorOf = (id) => namedNode(`http://example.org/sensor/${id}`);

function quadsOf([time, sensor, value]) {
  const observation = namedNode(`http://example.org/observation/${sensor}/${time}`);
  return [
    quad(observation, TYPE, namedNode(`${SOSA}Observation`), WINDOW),
    quad(observation, namedNode(`${SOSA}madeBySensor`), sensorOf(sensor), WINDOW),
    quad(observation, namedNode(`${SOSA}hasSimpleResult`), literal(value, DOUBLE), WINDOW),
  ];
}

const text = workloadFile(`${name}.rq`);
const [range, step] = WINDOW_CLAUSE.exec(text).slice(1).map(Number);
const [, iri, figure] = /SELECT \?(\w+) .*\?(\w+)/.exec(text);
// Its parser wants WINDOW at the start of a line.
const query = text
  .replace(WINDOW_CLAUSE, `STREAM :readings [RANGE ${range} STEP ${step}]`)
  .replace('{ WINDOW', '{\nWINDOW');
const engine = new RSPEngine(query);
const rows = csvRows(readFileSync(readings, 'utf8'));

const reporting = new Set(rows.map(([, sensor]) => sensor));
for (const [id, , room] of name === 'rooms' ? csvRows(workloadFile('sensors.csv')) : []) {
  if (!reporting.has(id)) continue;
  engine.addStaticData(quad(sensorOf(id), TYPE, namedNode(`${PLANT}TemperatureSensor`)));
  engine.addStaticData(
    quad(sensorOf(id), namedNode(`${PLANT}locatedIn`), namedNode(`http://example.org/room/${room}`)),
  );
}

// The times that `register` puts on answers move on with each row of an answer, and it does not say when an answer is whole.
// So this joins the engine's window to its query operator, as `register` does.
const closed = [];
engine.windows[0].subscribe('RStream', (content) => content.len() > 0 && closed.push(content));

async function answer() {
  for (const content of closed.splice(0)) {
    const time = new Date((Math.floor(content.last_time_changed() / step) + 1) * step * 1000).toISOString();
    const bindings = await (await engine.r2r.execute(content)).toArray();
    process.stdout.write(bindings.map((row) => `${time},${row.get(iri).value},${row.get(figure).value}\n`).join(''));
  }
}

process.stdout.write(`_time,${iri},${figure}\n`);
const stream = engine.getStream(`${PLANT}readings`);
for (const row of rows) {
  for (const each of quadsOf(row)) stream.add(each, Number(row[0]));
  await answer();
}
// A window is reported by the first event that comes after its end, so the last two need events that no query matches.
const last = (Math.floor(rows.at(-1)[0] / step) + 1) * step;
for (const time of [last, last + 1]) stream.add(quad(WINDOW, TYPE, WINDOW, WINDOW), time);
await answer();
