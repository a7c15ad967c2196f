// The mock cluster of librdkafka, which speaks Kafka's protocol but has no TLS or SASL.

import { spawn } from 'node:child_process';
import { expect, vi } from 'vitest';
import { startProgram } from './command.js';
import { freePort, HOST } from './servers.js';

export interface TestKafka {
  readonly brokers: string;
  /** `more` are options of kcat's. */
  produce(topic: string, partition: number, lines: string[], ...more: string[]): Promise<void>;
  stop(): void;
}

export async function startKafka(): Promise<TestKafka> {
  const closed = `${HOST}:${await freePort()}`;
  const cluster = spawn('kcat', ['-P', '-t', 'idle', '-b', closed, '-X', 'test.mock.num.brokers=1']);
  let log = '';
  cluster.stderr.on('data', (text: Buffer) => (log += text.toString()));
  const brokers = await vi.waitUntil(() => /replaced with ([\d.:]+)/.exec(log)?.[1] ?? '', { timeout: 60_000 });
  return {
    brokers,
    async produce(topic, partition, lines, ...more) {
      const args = ['-P', '-b', brokers, '-t', topic, '-p', String(partition), ...more];
      expect(await startProgram('kcat', args, { input: `${lines.join('\n')}\n` }).ended).toMatchObject({ status: 0 });
    },
    stop: () => void cluster.kill('SIGKILL'),
  };
}
