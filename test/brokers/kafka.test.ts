import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startKafka, type TestKafka } from '../support/kafka.js';
import { freePort, HOST, lacks } from '../support/servers.js';
import { Followed, range, Served, TIMED, until } from './support.js';

describe.skipIf(lacks('kcat'))('Kafka', { timeout: 120_000 }, () => {
  let kafka: TestKafka;
  const from = (topic: string): string => `from: "kafka://${kafka.brokers}/${topic}", ${TIMED}`;

  beforeAll(async () => void (kafka = await startKafka()));
  afterAll(() => kafka.stop());

  it('goes on from the offset of each partition, wherever a first run is told to start', async () => {
    await kafka.produce('a', 0, ['k|1,1', 'k|oops'], '-K|');
    await kafka.produce('a', 1, ['2,1'], '-z', 'gzip');
    const first = await new Followed(`${from('a')}, metadata: { key: k }`).caughtUp();
    const latest = await new Followed(`${from('a')}, start: latest`).caughtUp();
    await Promise.all([first.stop(), latest.stop()]);
    expect([first.rows.sort(), latest.rows]).toEqual([[',2,1', 'k,1,1'], []]);
    expect(first.rejected).toEqual([expect.stringMatching(/^a\/0: the row has 1 cell/)]);
    await kafka.produce('a', 1, ['3,1']);
    await kafka.produce('a', 2, ['4,1']);
    for (const { offset } of [first, latest]) {
      const next = await new Followed(`${from('a')}, start: latest`, { offset }).caughtUp();
      expect(next.rows.sort()).toEqual(['3,1', '4,1']);
    }
  });

  it('makes no row late of partitions that are read at different speeds, and counts each once through a kill', async () => {
    const rows = (parity: number, first: number, end: number): string[] =>
      range(first, end).map((i) => `${2 * i + parity},1`);
    await kafka.produce('b', 0, rows(0, 0, 3000), '-X', 'batch.num.messages=30');
    await kafka.produce('b', 1, rows(1, 0, 3000), '-X', 'batch.num.messages=1000');
    const served = new Served(from('b'));
    await served.start();
    await until(async () => (await served.status()).accepted).toBeGreaterThan(0);
    await served.stop('SIGKILL');
    await served.start();
    await until(() => served.status()).toMatchObject({ ready: true });
    expect(await served.status()).toMatchObject({ read: 6000, accepted: 6000, watermark: '1970-01-01T01:39:59Z' });
    expect(await served.stop('SIGTERM')).toBe(0);
  });

  it('says that the rows of a trace are parts, so that those of one time become one', async () => {
    await kafka.produce('t', 0, ['1: x = 1', '1: y = 2', '2: x = 3']);
    const settings = `from: "kafka://${kafka.brokers}/t", format: trace, columns: { x: integer, y: integer }`;
    const { chunks } = await new Followed(settings).caughtUp();
    expect(chunks.reduce((sum, { rows }) => sum + rows.size, 0)).toBe(3);
    expect(chunks.filter(({ isTrace }) => !isTrace)).toEqual([]);
  });

  it('names a codec that it cannot read', async () => {
    await kafka.produce('c', 0, Array<string>(100).fill('1,1'), '-z', 'snappy');
    const followed = new Followed(from('c'));
    await until(() => followed.news[0]).toMatch(/compressed with snappy are not supported/);
  });

  it('shows a broker that is down', async () => {
    const followed = new Followed(`from: "kafka://${HOST}:${await freePort()}/a", ${TIMED}`);
    await until(() => followed.news[1]).toMatch(/^outage: kafka:.*ECONNREFUSED/);
  });
});
