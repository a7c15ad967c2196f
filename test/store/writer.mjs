// A process that writes to a store: node writer.mjs FOLDER ROWS_IN_A_COMMIT COMMITS_AT_ONCE
// Commit n has rows at time n, an answer at time n, and n in a record. It prints each outcome, and stops on SIGTERM.

import { openStore } from '../../dist/store/open.js';

const [folder, size, depth] = process.argv.slice(2).map((argument, place) => (place > 0 ? Number(argument) : argument));
const store = await openStore(folder);
const columns = [{ name: 'v', type: 'double' }];
await store.declare({ kind: 'stream', name: 's', columns });
let next = Number(Buffer.from((await store.records('n')).get('n') ?? '0').toString());
let stopping = false;
process.on('SIGTERM', () => (stopping = true));
// A file size limit is to fail the write, as a full disk does.
process.on('SIGXFSZ', () => undefined);

function commit(time) {
  const rows = { size, times: new Float64Array(size).fill(time), vectors: [new Float64Array(size).map(Math.random)] };
  return store.commit([
    { kind: 'rows', stream: 's', rows, isLate: false },
    { kind: 'answer', query: 'q', answer: { time, version: 1, body: new Uint8Array(3) } },
    { kind: 'record', key: 'n', value: Buffer.from(String(time + 1)) },
  ]);
}

while (!stopping) {
  for (const { status, reason } of await Promise.allSettled(
    Array.from({ length: depth }, (_, i) => commit(next + i)),
  )) {
    if (status === 'fulfilled') console.log(`made ${++next}`);
    else {
      const stored = Buffer.from((await store.records('n')).get('n') ?? '0');
      console.log(`refused at ${next}, with ${stored} stored: ${reason.constructor.name}: ${reason.message}`);
    }
  }
}
await store.close();
