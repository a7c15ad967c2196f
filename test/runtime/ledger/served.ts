// A server on a loopback port, as `ontide serve` runs it, which a test can stop and start again on the same data.

import { expect, onTestFinished } from 'vitest';
import { Service } from '../../../src/runtime/live/service.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { listen } from '../../../src/server/server.js';
import type { MemoryLog } from '../../../src/store/memory-log.js';
import { post } from '../../server/client.js';
import { readings } from '../live-project.js';

export async function served(folder: string, options: { dataDir?: string; log?: MemoryLog } = {}) {
  const faults: unknown[] = [];
  const warnings: string[] = [];
  const onFault = (error: unknown): void => void faults.push(error);
  const onWarning = ({ message }: { message: string }): void => void warnings.push(message);
  const service = await Service.open(await loadProject(folder), { ...options, onFault, onWarning });
  await service.outputs.start();
  const server = await listen(service, { port: 0, host: '127.0.0.1', onFault });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= service.close().then(() => server.close()));
  onTestFinished(async () => {
    await close();
    expect(faults).toEqual([]);
  });
  await service.start();
  return {
    service,
    url: server.url,
    warnings,
    close,
    async push(rows: string): Promise<void> {
      const reply = await post(`${server.url}/streams/a`, 'application/json', JSON.stringify(readings(rows)));
      expect(await reply.json()).toMatchObject({ late: 0, rejected: [] });
    },
  };
}
