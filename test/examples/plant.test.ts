import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, type Server, createServer } from 'node:net';
import { basename, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOT, type Started, runOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

const QUERIES = readdirSync(join(ROOT, 'queries/plant')).map((file) => basename(file, '.rq'));
const SERVER_URL = /http:\/\/127\.0\.0\.1:\d+/;

async function answeringQueries(root: string): Promise<string[]> {
  const { status, stdout } = await runOntide(['run', 'examples/plant'], { cwd: root });
  expect(status).toBe(0);
  const messages = stdout.split('\n').filter(Boolean);
  return [...new Set(messages.map((line) => (JSON.parse(line) as { query: string }).query))].sort();
}

async function occupyPort(): Promise<Server> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const portOf = (server: Server): string => String((server.address() as AddressInfo).port);

function start(port: string): Started {
  const started = startProgram(process.execPath, ['examples/plant/start.js'], { cwd: ROOT, env: { PORT: port } });
  onTestFinished(async () => void (await started.stop()));
  return started;
}

describe('the recorded plant', () => {
  it('passes `ontide check` with no warning', async () => {
    const { status, stdout, stderr } = await runOntide(['check', 'examples/plant'], { cwd: ROOT });
    expect(status).toBe(0);
    expect(stdout + stderr).not.toMatch(/warning:/);
  });

  it('answers every query', async () => {
    expect(await answeringQueries(ROOT)).toEqual(QUERIES.toSorted());
  });

  it('answers none without the ontology', async () => {
    const copy = writeProject({});
    for (const folder of ['examples', 'queries', 'ontologies']) {
      cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
    }
    writeFileSync(join(copy, 'ontologies/plant.ttl'), '');
    expect(await answeringQueries(copy)).toEqual([]);
  });
});

describe('the live plant', () => {
  it('prints live answers, and stops with its server on Ctrl-C', async () => {
    const plant = start('0');
    const [url] = await plant.printed(SERVER_URL);
    await plant.printed(/roomTemperatures +room=pumpRoom +mean=\d/);
    await plant.printed(/failures +machine=\w+/);
    expect((await fetch(`${url}/queries/roomTemperatures/results`)).status).toBe(200);
    expect((await plant.stop('SIGINT')).status).toBe(0);
    await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  });

  it('finds a port for each of two plants', async () => {
    const [first] = await start('').printed(SERVER_URL);
    const [second] = await start('').printed(SERVER_URL);
    expect(second).not.toBe(first);
  });

  it('fails when the port that PORT names is taken', async () => {
    const other = await occupyPort();
    onTestFinished(() => void other.close());
    const { status, stderr } = await start(portOf(other)).ended;
    expect(status).toBe(1);
    expect(stderr).toContain(portOf(other));
  });
});
