// A mock of a Flink JobManager. It takes jobs and says what a test tells it to, and runs nothing.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface MockJob {
  state: string;
  failure?: string;
  readonly statements: readonly string[];
  readonly settings: Readonly<Record<string, string>>;
}

export interface MockJobManager {
  readonly url: string;
  /** By id, oldest first. */
  readonly jobs: Map<string, MockJob>;
  /** Why it takes no job. */
  refusal?: string;
  /** How a new job stands. */
  start: Pick<MockJob, 'state' | 'failure'>;
  version: string;
  freeSlots: number;
  close(): void;
}

function reply(manager: MockJobManager, method: string, path: string, body: string): [number, unknown] {
  const { jobs, refusal, version, freeSlots } = manager;
  if (path === '/overview') return [200, { 'flink-version': version, taskmanagers: 1, 'slots-available': freeSlots }];
  if (path === '/jars/upload') return [200, { filename: '/jars/a.jar' }];
  if (path === '/jars/a.jar') return [200, {}];
  if (path === '/jars/a.jar/run') {
    if (refusal) return [400, { errors: [refusal] }];
    const { jobId, programArgsList, flinkConfiguration } = JSON.parse(body);
    jobs.set(jobId, { ...manager.start, statements: programArgsList, settings: flinkConfiguration });
    return [200, { jobid: jobId }];
  }
  if (path === '/jobs/overview') {
    const listed = [...jobs].map(([jid, { state, settings }], i) => {
      return { jid, name: settings['pipeline.name'] ?? 'a job', state, 'start-time': i };
    });
    return [200, { jobs: listed }];
  }
  const [, , id, part] = path.split('/');
  const job = jobs.get(id);
  if (!job) return [404, { errors: ['Not found'] }];
  if (method === 'PATCH') job.state = 'CANCELED';
  if (part === 'status') return [200, { status: job.state }];
  if (part !== 'exceptions') return [200, { vertices: [{ status: job.state }] }];
  return [200, { exceptionHistory: { entries: job.failure ? [{ stacktrace: job.failure }] : [] } }];
}

/** It closes with the test. */
export async function startJobManager(): Promise<MockJobManager> {
  const server = createServer(async (request, response) => {
    const [status, body] = reply(manager, request.method!, request.url!.split('?')[0], await text(request));
    response.writeHead(status).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const manager: MockJobManager = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    jobs: new Map(),
    start: { state: 'RUNNING' },
    version: '2.2.0',
    freeSlots: 8,
    close: () => server.close().closeAllConnections(),
  };
  onTestFinished(manager.close);
  return manager;
}
