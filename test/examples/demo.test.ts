import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { bundledExamples, exampleNamed, type Example } from '../../src/cli/examples.js';
import { replay } from '../../src/index.js';
import type { Answer } from '../../src/runtime/answers/answer-terms.js';
import { Simulation } from '../../src/runtime/demo/simulation.js';
import { Service } from '../../src/runtime/live/service.js';
import { openSubscription } from '../../src/runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { ROOT, startOntide } from '../support/command.js';

const EXAMPLES = bundledExamples();
const SERVER_URL = /http:\/\/127\.0\.0\.1:\d+/;

/** On a clock that moves only when it is told to. */
async function play(example: Example) {
  let now = Date.parse('2031-07-09T13:27:41.337Z');
  const simulation = await Simulation.of(await loadProject(example.folder), example, () => now);
  const faults: unknown[] = [];
  const service = await Service.open(simulation.project, { clock: simulation.clock, onFault: (e) => faults.push(e) });
  onTestFinished(() => service.close());
  const wait = async (millis: number): Promise<void> => {
    now += millis;
    await simulation.catchUp(service);
    await service.settled();
  };
  await service.start();
  await wait(0);
  /** Those of the last so many real milliseconds. */
  const answers = async (query: string, millis: number): Promise<Answer[]> => {
    const after = new Date(simulation.clock() - millis * example.speed);
    const subscription = await openSubscription(service, { query, after });
    await service.settled();
    subscription.close();
    const all = [];
    for await (const answer of subscription) all.push(answer);
    return all;
  };
  return { service, faults, wait, answers };
}

describe('the simulation', () => {
  it('covers every example', () => {
    const files = readdirSync(join(ROOT, 'examples'), { recursive: true, encoding: 'utf8' });
    const folders = files.filter((file) => file.endsWith('ontide.yaml')).map((f) => join(ROOT, 'examples', dirname(f)));
    expect(EXAMPLES.map(({ folder }) => folder).sort()).toEqual(folders.sort());
  });

  it.each(EXAMPLES)('of $name answers from the past, with no gap of over 10 s, and loses no row', async (example) => {
    const { service, faults, answers } = await play(example);
    const lap = example.period / example.speed;
    const times: number[] = [];
    for (const query of example.printed) {
      const own = await answers(query, lap + 10_000);
      expect(own, query).not.toEqual([]);
      times.push(...own.map(({ time }) => Date.parse(time ?? '') / example.speed));
    }
    times.sort((a, b) => a - b);
    expect(Math.max(...times.slice(1).map((time, i) => time - times[i]))).toBeLessThanOrEqual(10_000);
    expect(faults).toEqual([]);
    expect(service.streams.filter(({ read, accepted }) => read !== accepted)).toEqual([]);
  });

  it('gives in each lap what a replay of the files gives', async () => {
    const plant = exampleNamed(EXAMPLES, 'plant');
    const line = ({ time, bindings }: Answer): string => `${time?.slice(17)} ${JSON.stringify(bindings)}`;
    const recorded = [];
    for await (const answer of replay(plant.folder, { queries: ['failures'] })) recorded.push(line(answer));
    const { wait, answers } = await play(plant);
    await wait(123_456);
    expect((await answers('failures', 60_000)).map(line).sort()).toEqual(recorded.sort());
  });
});

describe('the name of an example', () => {
  it.each(['storms', 'Storms', 'examples/storms/'])('may be %s', (name) => {
    expect(exampleNamed(EXAMPLES, name).name).toBe('storms');
  });

  it('gets a suggestion if it is unknown', () => {
    const hint = expect.stringMatching(/^Did you mean storms\? The examples are:\n {2}plant /);
    expect(() => exampleNamed(EXAMPLES, 'strom')).toThrow(expect.objectContaining({ hint }));
  });
});

describe('ontide demo', () => {
  it('finds a free port, prints live answers, and stops on Ctrl-C', async () => {
    // If another program has the port, that serves as well.
    const squatter = createServer().listen(7878, '127.0.0.1');
    await once(squatter, 'listening').catch(() => undefined);
    onTestFinished(() => void squatter.close());
    const plant = startOntide(['demo']);
    onTestFinished(async () => void (await plant.stop()));
    const [url] = await plant.printed(SERVER_URL);
    await plant.printed(/roomTemperatures +room=pumpRoom +mean=\d/);
    expect((await fetch(`${url}/queries/roomTemperatures/results`)).status).toBe(200);
    const { status, stderr } = await plant.stop('SIGINT');
    expect(status).toBe(0);
    expect(stderr).toMatch(/^ {2}storms /m);
    await expect(fetch(`${url}/healthz`)).rejects.toThrow();
  });

  it('fails when the port that was asked for is taken', async () => {
    const other = createServer().listen(0, '127.0.0.1');
    await once(other, 'listening');
    onTestFinished(() => void other.close());
    const { port } = other.address() as AddressInfo;
    const { status, stderr } = await startOntide(['demo', '--port', `${port}`]).ended;
    expect(status).toBe(1);
    expect(stderr).toContain(`port ${port}`);
  });
});
