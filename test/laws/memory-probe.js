// Pushes rows with fresh IRIs to a project's query `q`, and prints how much more memory is in use at the end than once
// the windows had filled.  Usage: node --expose-gc memory-probe.js PROJECT rows|graphs COUNT

import { DataFactory } from 'rdf-data-factory';
import { Ontide } from '../../dist/index.js';

const [project, form, count] = process.argv.slice(2);
const ROWS_A_SECOND = 100;
const ROWS_A_PUSH = 500;
const rdf = new DataFactory();
const iri = (path) => rdf.namedNode(`http://example.org/${path}`);
const xsd = (text, type) => rdf.literal(text, rdf.namedNode(`http://www.w3.org/2001/XMLSchema#${type}`));

/** Its id is long, so that keeping it shows. */
function rowNumber(number) {
  const id = Buffer.from(String(number).padStart(150, '0')).toString('hex');
  return { t: Math.floor(number / ROWS_A_SECOND), id, sensor: `s${number % 10}`, v: number % 97 };
}

function quadsOf({ t, id, sensor, v }) {
  const [graph, observation, result] = [iri(`g/${id}`), iri(`o/${id}`), rdf.blankNode(id)];
  const stamp = rdf.namedNode('http://www.w3.org/ns/prov#generatedAtTime');
  return [
    rdf.quad(graph, stamp, xsd(new Date(t * 1000).toISOString(), 'dateTime')),
    rdf.quad(observation, iri('by'), iri(sensor), graph),
    rdf.quad(observation, iri('result'), result, graph),
    rdf.quad(result, iri('v'), xsd(String(v), 'integer'), graph),
  ];
}

function bytesInUse() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const ontide = await Ontide.open(project);
const subscription = await ontide.subscribe({ query: 'q' });
let answers = 0;
const reading = (async () => {
  for await (const { bindings } of subscription) answers += bindings.length;
})();

async function pushRows(from, to) {
  for (let first = from; first < to; first += ROWS_A_PUSH) {
    const rows = Array.from({ length: ROWS_A_PUSH }, (_, offset) => rowNumber(first + offset));
    await ontide.push('s', form === 'graphs' ? rows.flatMap(quadsOf) : rows);
    await ontide.settled();
    await new Promise(setImmediate);
  }
}

const warmUp = Number(count) / 4;
await pushRows(0, warmUp);
const before = bytesInUse();
await pushRows(warmUp, warmUp + Number(count));
const growth = bytesInUse() - before;
await ontide.close();
await reading;
console.log(JSON.stringify({ answers, bytesPerRow: growth / Number(count) }));
