// Pushes eight days of rows, one a second, to a project's query `q`, and prints how much more memory is in use on the
// last day than after the first day.  Usage: node --expose-gc lag-probe.js PROJECT

import { join } from 'node:path';
import { Service } from '../../../dist/runtime/live/service.js';
import { openSubscription } from '../../../dist/runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../../../dist/runtime/project/project.js';
import { MemoryLog } from '../../../dist/store/memory-log.js';

const DAY = 86_400;
const size = DAY / 8;
const project = process.argv[2];
const options = { dataDir: join(project, 'data'), log: new MemoryLog(0) };
const service = await Service.open(await loadProject(project), options);
await service.start();
const subscription = await openSubscription(service, { query: 'q' });
let last;
const reading = (async () => {
  for await (const { bindings } of subscription) last = bindings[0].then.value;
})();

async function bytesAfter(from, to) {
  for (let first = from; first < to; first += size) {
    const seconds = Float64Array.from({ length: size }, (_, row) => first + row);
    const rows = {
      size,
      vectors: [seconds.slice(), seconds.slice(), seconds],
      times: seconds.map((time) => time * 1e6),
    };
    await service.push('a', () => ({ rows, lines: seconds, rejected: [] }), new Date((first + size) * 1000));
  }
  await service.settled();
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

const before = await bytesAfter(0, DAY);
// Pages that are read ahead come and go, whereas rows that waited would be in every sample.
const samples = [await bytesAfter(DAY, 7 * DAY)];
for (let from = 7 * DAY; from < 8 * DAY; from += 2 * size) samples.push(await bytesAfter(from, from + 2 * size));
const growth = Math.min(...samples) - before;
await service.close();
await reading;
console.log(JSON.stringify({ last, bytesPerRow: growth / (6 * DAY) }));
