import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { connectAsync } from 'mqtt';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { OutputStatus } from '../../../src/runtime/outputs/publisher.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { Client } from '../../server/client.js';
import { ROOT } from '../../support/command.js';
import { writeProject } from '../../support/project.js';
import { HOST, lacks, startServer } from '../../support/servers.js';
import { served } from '../ledger/served.js';
import { dataFolder, timeOf } from '../ledger/support.js';
import { liveProject, second, SUM, windowed } from '../live-project.js';

const RANDOM = windowed('?v (UUID() AS ?id)');
const PATIENT = { timeout: 20_000, interval: 20 };

function projectWith(outputs: string, query = RANDOM): string {
  const folder = liveProject(query);
  appendFileSync(join(folder, 'ontide.yaml'), `outputs: ${outputs}\n`);
  return folder;
}

async function statusAt(url: string, query = 'q'): Promise<OutputStatus> {
  const queries = (await (await fetch(`${url}/queries`)).json()) as { name: string; outputs: OutputStatus[] }[];
  return queries.filter(({ name }) => name === query)[0].outputs[0];
}

interface Post {
  readonly path?: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  readonly status: number;
}

async function receiver() {
  const posts: Post[] = [];
  const far = {
    status: 204,
    url: '',
    posts,
    taken: () => posts.filter(({ status }) => status < 300).map(({ body }) => body),
  };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      posts.push({ path: request.url, headers: request.headers, body, status: far.status });
      response.writeHead(far.status, { location: '/elsewhere' }).end();
    });
  });
  await once(server.listen(0, HOST), 'listening');
  onTestFinished(() => void server.close());
  far.url = `http://${HOST}:${(server.address() as AddressInfo).port}`;
  return far;
}

describe('a webhook', () => {
  it('gets each results message in order, through an outage and a restart', async () => {
    const far = await receiver();
    vi.stubEnv('HOOK_TOKEN', 's3cret');
    onTestFinished(() => void vi.unstubAllEnvs());
    const project = projectWith(
      `{ alarms: { query: q, to: "${far.url}/in/\${HOOK_TOKEN}", headers: { Authorization: "Bearer \${HOOK_TOKEN}" } } }`,
    );
    const dataDir = dataFolder();
    const first = await served(project, { dataDir });
    await first.push('1@1 2@11');
    await vi.waitUntil(() => far.taken().length === 1, PATIENT);
    far.status = 503;
    await first.push('3@21 4@31');
    await vi.waitUntil(async () => (await statusAt(first.url)).retries >= 2, PATIENT);
    const status = await statusAt(first.url);
    expect(status).toMatchObject({ name: 'alarms', to: far.url, position: second(10), sent: 1 });
    expect(first.warnings).toEqual([status.error]);
    expect(status.error).toBe(`output alarms cannot publish to ${far.url}: the reply was 503 Service Unavailable`);
    await first.close();

    far.status = 200;
    const again = await served(project, { dataDir });
    await again.push('5@41');
    await vi.waitUntil(async () => (await statusAt(again.url)).position === second(40), PATIENT);
    const client = await Client.connect(again.url);
    await client.ask({ type: 'subscribe', id: 'a', query: 'q', after: second(0) });
    const given = await client.until(({ time }) => time === second(40));
    expect(far.taken()).toEqual(given.map((message) => JSON.stringify({ ...message, id: undefined })));
    for (const { path, headers } of far.posts) {
      expect([path, headers.authorization, headers['content-type']]).toEqual([
        '/in/s3cret',
        'Bearer s3cret',
        'application/json',
      ]);
    }
    const keys = new Set(far.posts.map(({ body, headers }) => `${timeOf(body)} ${String(headers['idempotency-key'])}`));
    expect(new Set([...keys].map((key) => key.split(' ')[1])).size).toBe(4);
    expect(keys.size).toBe(4);
  });

  it('loses nothing if the service stops before its first message is taken', async () => {
    const far = await receiver();
    const [project, dataDir] = [projectWith(`{ q: "${far.url}" }`), dataFolder()];
    far.status = 307;
    const first = await served(project, { dataDir });
    await first.push('1@1 2@11');
    await vi.waitUntil(() => first.warnings.length > 0, PATIENT);
    expect(first.warnings[0]).toContain('redirects are not followed');
    await first.close();
    far.status = 200;
    await served(project, { dataDir });
    await vi.waitUntil(() => far.taken().length > 0, PATIENT);
    expect([far.taken().map(timeOf), new Set(far.posts.map(({ path }) => path))]).toEqual([
      [second(10)],
      new Set(['/']),
    ]);
  });

  it.each(['with', 'without'])('follows a query that comes later and is replaced, %s a store', async (how) => {
    const far = await receiver();
    const dataDir = how === 'with' ? dataFolder() : undefined;
    const { service, push, url } = await served(projectWith(`{ out: { query: later, to: "${far.url}" } }`), {
      dataDir,
    });
    await push('1@1 1@11');
    await service.register('later', SUM);
    await push('2@21');
    await service.register('later', windowed('(COUNT(*) AS ?n)'));
    await push('3@31');
    await vi.waitUntil(() => far.taken().length === 2, PATIENT);
    expect(far.taken().map((body) => [timeOf(body), /"(sum|n)"/.exec(body)?.[1]])).toEqual([
      [second(20), 'sum'],
      [second(30), 'n'],
    ]);
    expect((await statusAt(url, 'later')).error).toBeUndefined();
  });
});

describe.skipIf(lacks('mosquitto'))('an MQTT topic', () => {
  it('gets every message in order, though the broker is restarted in mid-stream', async () => {
    const broker = await startServer({
      program: 'mosquitto',
      args({ port, folder }) {
        const lines = [
          `listener ${port} ${HOST}`,
          'allow_anonymous true',
          'user root',
          'persistence true',
          `persistence_location ${folder}/`,
        ];
        writeFileSync(join(folder, 'mosquitto.conf'), `${lines.join('\n')}\n`);
        return ['-c', join(folder, 'mosquitto.conf')];
      },
    });
    onTestFinished(() => broker.remove());
    const address = `mqtt://${HOST}:${broker.port}`;
    const reader = await connectAsync(address, { clientId: 'reader', clean: false, reconnectPeriod: 50 });
    onTestFinished(() => void reader.end(true));
    const messages: string[] = [];
    reader
      .on('error', () => undefined)
      .on('message', (_, payload, { qos }) => qos === 1 && messages.push(payload.toString()));
    await reader.subscribeAsync('plant/alarms', { qos: 1 });

    const { push, url } = await served(projectWith(`{ alarms: { query: q, to: "${address}/plant/alarms" } }`), {
      dataDir: dataFolder(),
    });
    const rows = (from: number, to: number): string =>
      Array.from({ length: to - from }, (_, at) => `1@${10 * (from + at)}`).join(' ');
    await push(rows(0, 200));
    await vi.waitUntil(() => messages.length > 0, PATIENT);
    await broker.stop();
    await push(rows(200, 300));
    await vi.waitUntil(
      async () => (await statusAt(url)).error?.includes(`cannot publish to ${address}/plant/alarms`),
      PATIENT,
    );
    await broker.start();
    await push(rows(300, 401));
    await vi.waitUntil(() => messages.some((message) => timeOf(message) === second(4000)), PATIENT);
    expect([...new Set(messages)].map(timeOf)).toEqual(Array.from({ length: 400 }, (_, at) => second(10 * at + 10)));
    await vi.waitUntil(async () => (await statusAt(url)).position === second(4000), PATIENT);
    expect(await statusAt(url)).not.toHaveProperty('error');
  }, 60_000);
});

describe('the project file', () => {
  const load = (yaml: string) =>
    loadProject(writeProject({ 'ontide.yaml': yaml, 'one.rq': 'ASK {}', 'two.rq': 'ASK {}' }));

  it('takes an output with its queries, and warns of one whose query is not there', async () => {
    const { outputs, warnings } = await load(`queries: [{ from: "*.rq", to: "mqtt://me:pw@${HOST}/a/b" }]
outputs: { one: "https://${HOST}/hook?token=t", three: { query: tow, to: "mqtts://${HOST}/c" } }`);
    expect(outputs.map(({ name, query, shown }) => `${name} ${query} ${shown}`)).toEqual([
      `one one https://${HOST}`,
      `three tow mqtts://${HOST}/c`,
      `one-2 one mqtt://${HOST}/a/b`,
      `two two mqtt://${HOST}/a/b`,
    ]);
    expect(warnings).toMatchObject([{ location: { line: 2 }, hint: expect.stringContaining('two') }]);
  });

  it("takes the manual's example", async () => {
    const [, yaml] =
      /^## Outputs[^]*?```yaml\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/connectors.md'), 'utf8')) ?? [];
    vi.stubEnv('HOOK_TOKEN', 'token');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { outputs, warnings } = await loadProject(
      writeProject({ 'ontide.yaml': yaml, 'hotRooms.rq': 'ASK {}', 'failures.rq': 'ASK {}' }),
    );
    expect([outputs.map(({ name, query }) => `${name} ${query}`), warnings]).toEqual([
      ['alarms hotRooms', 'failures failures'],
      [],
    ]);
  });

  it.each([
    ['to: "ftp://host/s3cret"', 'an output to ftp:// is not supported'],
    ['to: s3cret', 'not a URL'],
    ['to: "mqtt://me:s3cret@host"', 'needs one topic'],
    ['to: "mqtt://host/a/#"', 'needs one topic'],
    ['to: "mqtt://host/a?qos=0"', 'unknown parameter qos'],
    ['to: "mqtt://host/a", headers: { a: s3cret }', 'headers are for webhooks'],
    ['to: "http://host", headers: { a: "s3cret\\nb" }', 'HTTP does not allow'],
    ['to: "http://host", headers: { Idempotency-Key: s3cret }', 'is set by Ontide'],
  ])('refuses %s, and shows no secret', async (keys, message) => {
    const error = await load(`queries: one.rq\noutputs: { one: { ${keys} } }`).catch((fault: unknown) => fault);
    expect(error).toMatchObject({ message: expect.stringContaining(message), location: { line: 2 } });
    expect(JSON.stringify([error, String(error)])).not.toContain('s3cret');
  });
});
