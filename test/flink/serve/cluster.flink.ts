// A WebSocket subscriber of a query that runs on a real cluster. Only the cluster reads the stream.

import { describe, expect, it, onTestFinished } from 'vitest';
import { ask, Client, serverOf, type Message } from '../../server/client.js';
import {
  cluster,
  FLINK_URL,
  IS_SHORT,
  killTaskManager,
  LACKS_FLINK,
  OWNS_CLUSTER,
  taskManagersOf,
} from '../../support/flink.js';
import { BERRIES_TOO, deploy, orchard, RANGE, STEP, valuesAt, wanted, type Fruit } from './orchard.js';

/** In seconds. There are enough rows for a job to be in mid-run when its first answers come. */
const END = 5000;
const QUERY = wanted('SELECT ?v (COUNT(*) AS ?n)').replace('ORDER BY', 'GROUP BY ?v ORDER BY');
const VALUES = [0, 1, 2, 3, 4, 5, 6];
const SETTINGS = `flink:
  streams: [a]
  settings: { execution.checkpointing.interval: 200ms }`;

const secondOf = (time: unknown): number => Date.parse(time as string) / 1000;

async function served(perSecond: number) {
  const rows = Array.from({ length: END * perSecond }, (_, id): Fruit => {
    return {
      id,
      kind: id % 3 ? 'Apple' : 'Berry',
      v: Math.floor(id ** 1.5) % VALUES.length,
      t: Math.floor(id / perSecond),
    };
  });
  const folder = orchard(rows, { 'q.rq': QUERY }, { rest: SETTINGS });
  const url = await serverOf(folder);
  const client = await Client.connect(url);
  await client.ask({ type: 'subscribe', id: 's', query: 'q' });
  const id = await deploy(folder, { cluster: FLINK_URL, parallelism: 4 });
  onTestFinished(() => cluster().cancel(id));
  const heard: Message[] = [];
  const isAt = (time: number) => (message: Message) => {
    expect(['results', 'progress'], JSON.stringify(message)).toContain(message.type);
    return secondOf(message.time) >= time;
  };
  return {
    url,
    id,
    hear: async (time: number) => void heard.push(...(await client.until(isAt(time)))),
    /** Berries count from this second on, under the second version. */
    check(from = Infinity): void {
      const results = heard.filter(({ type }) => type === 'results');
      const given = results.map(({ time, version, bindings }) => {
        return [secondOf(time), version, ...bindings!.map(({ v, n }) => `${v.value}: ${n.value}`)].join();
      });
      const expected = Array.from({ length: END / STEP }, (_, i) => {
        const time = (i + 1) * STEP;
        const values = valuesAt(
          rows.slice(Math.max(0, time - RANGE) * perSecond, time * perSecond),
          time,
          time >= from,
        );
        const counts = VALUES.map((v) => `${v}: ${values.filter((each) => each === v).length}`);
        return [time, time < from ? 1 : 2, ...counts].join();
      });
      expect(given).toEqual(expected);
    },
  };
}

describe.skipIf(LACKS_FLINK)('a subscriber gets each answer once', () => {
  it.skipIf(!OWNS_CLUSTER)('when a TaskManager is killed in mid-run', async () => {
    const { url, id, hear, check } = await served(100);
    await hear(STEP);
    const managers = await taskManagersOf(id);
    expect(managers).toHaveLength(2);
    killTaskManager(managers[0]);
    const [, { progress }] = await ask(`${url}/queries/q`);
    expect(secondOf(progress)).toBeLessThan(END);
    await hear(END);
    check();
    expect(await cluster().failure(id)).toBeDefined();
  });

  it.skipIf(IS_SHORT)('when a change to the ontology replaces the job', async () => {
    const { url, id, hear, check } = await served(400);
    await hear(STEP);
    const [status, { jobs }] = await ask<{ jobs: Message[] }>(`${url}/ontology/more`, 'PUT', BERRIES_TOO);
    expect([status, jobs.length]).toEqual([201, 1]);
    onTestFinished(() => cluster().cancel(jobs[0].id as string));
    expect(secondOf(jobs[0].from)).toBeLessThan(END);
    await hear(END);
    check(secondOf(jobs[0].from));
    expect(await cluster().state(id)).toBe('canceled');
  });
});
