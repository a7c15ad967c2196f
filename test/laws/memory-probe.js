// Pushes rows with fresh IRIs to a project's query `q`, and prints how much more memory is in use at the end than once
// the windows had filled.  Usage: node --expose-gc memory-probe.js PROJECT rows|graphs COUNT

import { DataFactory } from 'rdf-data-factory';
import { Service } from '../../dist/runtime/live/service.js';
import { openSubscription } from '../../dist/runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../../dist/runtime/project/project.js';
import { decodePushed } from '../../dist/sources/decode.js';
import { MemoryLog } from '../../dist/store/memory-log.js';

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

// By default the log also keeps a fixed number of the newest rows, which is more than are pushed here.
const service = await Service.open(await loadProject(project), { log: new MemoryLog(0) });
await service.start();
const subscription = await openSubscription(service, { query: 'q' });
let answers = 0;
const reading = (async () => {
  for await (const { bindings } of subscription) answers += bindings.length;
})();

async function pushRows(from, to) {
  for (let first = from; first < to; first += ROWS_A_PUSH) {
    const rows = Array.from({ length: ROWS_A_PUSH }, (_, offset) => rowNumber(first + offset));
    const objects = form === 'graphs' ? rows.flatMap(quadsOf) : rows;
    const receipt = await service.push('s', (shape, clock) => decodePushed(shape, objects, clock));
    if (receipt.accepted !== ROWS_A_PUSH) throw new Error(`rows were set aside: ${JSON.stringify(receipt)}`);
    await service.settled();
    await new Promise(setImmediate);
  }
}

const warmUp = Math.ceil(Number(count) / 3 / ROWS_A_PUSH) * ROWS_A_PUSH;
await pushRows(0, warmUp);
const before = bytesInUse();
await pushRows(warmUp, warmUp + Number(count));
const growth = bytesInUse() - before;
await service.close();
await reading;
console.log(JSON.stringify({ answers, bytesPerRow: growth / Number(count) }));
