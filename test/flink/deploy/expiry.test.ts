// A job that takes over needs the rows of its first windows, which a topic may have dropped.

import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startKafka, type TestKafka } from '../../support/kafka.js';
import { writeProject } from '../../support/project.js';
import { lacks } from '../../support/servers.js';
import { compiled } from '../plan/both.js';

describe.skipIf(lacks('kcat'))('a job over a topic', () => {
  let kafka: TestKafka;
  beforeAll(async () => void (kafka = await startKafka()));
  afterAll(() => kafka.stop());

  const rows = (count: number, padding: number) =>
    Array.from({ length: count }, (_, t) => `${t},${'x'.repeat(padding)}`);

  async function from(topic: string, second?: number, more = {}) {
    const [columns, time] = [
      { t: 'integer', note: 'string' },
      { column: 't', unit: 's' },
    ];
    const s = { from: `kafka://${kafka.brokers}/${topic}`, format: 'csv', columns, time, ...more };
    const folder = writeProject({
      'ontide.yaml': JSON.stringify({ streams: { s }, queries: ['q.sql'] }),
      'q.sql': 'CREATE VIEW q AS SELECT note FROM s [RANGE 10 SECONDS SLIDE 10 SECONDS];',
    });
    return compiled(folder, 'q', { from: second === undefined ? undefined : new Date(second * 1000).toISOString() });
  }

  it('can take over only where the topic still fills its windows', async () => {
    await kafka.produce('whole', 0, rows(100, 1));
    // The mock keeps 5 MB of a partition.
    await kafka.produce('cut', 1, rows(100, 100_000));
    expect((await from('whole', 0)).whyNotAgain).toBeUndefined();
    expect((await from('cut')).whyNotAgain).toBeUndefined();
    expect((await from('cut', 100)).whyNotAgain).toBeUndefined();
    expect((await from('cut', 30)).whyNotAgain).toMatch(/need the rows from .*cut\/1 has dropped its messages/);
    expect((await from('cut', 100, { lateness: 'PT1M' })).whyNotAgain).toMatch(/has dropped/);
  });

  it('has a warning if the broker cannot be asked', async () => {
    kafka.stop();
    const { whyNotAgain, warnings } = await from('cut', 30);
    expect([whyNotAgain, warnings.at(-1)?.message]).toEqual([undefined, expect.stringMatching(/^cannot tell whether/)]);
  });
});
