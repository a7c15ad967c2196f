import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Cluster } from '../../../src/flink/rest/cluster.js';
import { innermostCause } from '../../../src/flink/rest/java-fault.js';
import { homeOnClassPath } from '../../../src/flink/rest/local-client.js';
import { printScript } from '../../../src/flink/script.js';
import { writeProject } from '../../support/project.js';

const SCRIPT = { settings: { a: 'b' }, statements: [{ sql: 'INSERT INTO t VALUES (1)' }] };
const OVERVIEW = { 'flink-version': '2.2.0', taskmanagers: 1, 'slots-available': 2 };

async function listening(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Replies by path, with a status and a body. */
async function answering(replies: Record<string, [number, unknown]>): Promise<Cluster> {
  const { url } = await listening((request, response) => {
    const [status, body] = replies[request.url!] ?? [404, { errors: ['Not found'] }];
    request.resume().on('end', () => response.writeHead(status).end(JSON.stringify(body)));
  });
  return new Cluster(url);
}

const failingWith = (trace: string) =>
  answering({ '/jars/upload': [200, { filename: '/x/a.jar' }], '/jars/a.jar/run': [400, { errors: [trace] }] });

afterEach(() => void vi.unstubAllEnvs());

describe('a cluster', () => {
  it.each(['localhost:8081', 'ftp://flink', ''])('is not at %j', (address) => {
    expect(() => new Cluster(address)).toThrow(/not an http:\/\/ or https:\/\/ URL/);
  });

  it('sends a login, and keeps it out of its name', async () => {
    const seen: unknown[] = [];
    const { url } = await listening(({ url, headers }, response) => {
      seen.push(url, headers.authorization);
      response.end(JSON.stringify(OVERVIEW));
    });
    const cluster = new Cluster(`${url.replace('//', '//ada:p%40ss%@')}/flink/`);
    expect(await cluster.overview()).toEqual({ version: '2.2.0', taskManagers: 1, freeSlots: 2 });
    expect(seen).toEqual(['/flink/overview', `Basic ${btoa('ada:p@ss%')}`]);
    expect(cluster.url).toBe(`${url}/flink`);
  });

  it('is told from another server, and from none', async () => {
    const { server, url } = await listening((_, response) => void response.writeHead(404).end('<html>'));
    const cluster = new Cluster(url);
    await expect(cluster.submit(SCRIPT)).rejects.toThrow(/does not answer as a Flink JobManager \(404\)/);
    await expect(cluster.state('0')).rejects.toThrow(/does not answer as a Flink JobManager/);
    server.close().closeAllConnections();
    await expect(cluster.overview()).rejects.toThrow(`cannot reach Flink at ${url}`);
  });

  it('gives the innermost cause of a refusal', async () => {
    const cluster = await failingWith('org.x.Outer: a\n\tat b\nCaused by: org.x.ValidationException: no kafka\n\tat c');
    await expect(cluster.submit(SCRIPT)).rejects.toThrow(/did not take the job: ValidationException: no kafka$/);
    const wrapped = 'org.x.Rest: [Internal server error., <Exception on server side:\norg.x.Duplicate: twice\n\tat d';
    expect(innermostCause(wrapped)).toBe('Duplicate: twice');
  });

  it('says what to do if it runs no jars', async () => {
    vi.stubEnv('FLINK_HOME', '');
    const closed = await failingWith('module java.base does not "opens java.util" to unnamed module');
    await expect(closed.submit(SCRIPT)).rejects.toMatchObject({ hint: expect.stringMatching(/add-opens.*FLINK_HOME/) });
    const shut = await answering({ '/overview': [200, OVERVIEW] });
    await expect(shut.submit(SCRIPT)).rejects.toMatchObject({ hint: expect.stringMatching(/web.submit.enable/) });
  });

  it('has its jars run here only if not everyone can write them', () => {
    const folder = writeProject({ 'flink-dist-2.2.0.jar': '' });
    const jar = join(folder, 'flink-dist-2.2.0.jar');
    expect(homeOnClassPath(['other.jar', jar])).toBe(folder);
    expect(homeOnClassPath(['lib/flink-dist-2.2.0.jar', join(folder, 'flink-dist-9.jar')])).toBeUndefined();
    chmodSync(folder, 0o777);
    expect(homeOnClassPath([jar])).toBeUndefined();
  });
});

it('keeps text within the comments and settings of a script', () => {
  const script = { comment: 'a\nDROP TABLE t;\rb', settings: { name: "it's" }, statements: [{ sql: 'SELECT 1' }] };
  expect(printScript(script)).toBe("-- a\n-- DROP TABLE t;\n-- b\n\nSET 'name' = 'it''s';\n\nSELECT 1;\n");
});
