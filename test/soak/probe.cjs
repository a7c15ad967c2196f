// Loaded into each thread of the server. Asked by the parent process, it collects garbage and tells what is left.

/* eslint-disable @typescript-eslint/no-require-imports -- only --require reaches the store's thread */
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { getHeapCodeStatistics } = require('node:v8');
const { BroadcastChannel, isMainThread } = require('node:worker_threads');

const threads = new BroadcastChannel('soak');

async function held() {
  // Buffers and native handles are let go some time after the collection that finds them dead.
  globalThis.gc();
  await sleep(10);
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  // Compiled code comes and goes as V8 sees fit. The functions and texts that it is made from are counted.
  const { code_and_metadata_size, bytecode_and_metadata_size } = getHeapCodeStatistics();
  return heapUsed + arrayBuffers - code_and_metadata_size - bytecode_and_metadata_size;
}

if (isMainThread) {
  process.on('message', async () => {
    threads.postMessage('measure');
    const [heap, [{ data: storeHeap }]] = await Promise.all([held(), once(threads, 'message')]);
    const { user, system } = process.cpuUsage();
    const handles = process.getActiveResourcesInfo().length;
    process.send({ heap, storeHeap, rss: process.memoryUsage.rss(), handles, cpu: (user + system) / 1e6 });
  });
  // No server outlives its driver.
  process.on('disconnect', () => process.exit(1));
  process.channel.unref();
} else {
  threads.onmessage = async () => threads.postMessage(await held());
}
threads.unref();
