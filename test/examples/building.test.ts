// The building example's answers, against a direct computation from its rows, and the walk-through of its README.

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { replay } from '../../src/index.js';
import { ROOT, runOntide, startOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

const MINUTE = 60_000;
const START = Date.parse('2026-06-01T09:00:00Z');

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const csv = read('examples/building/readings.csv');
const readings = csv
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(','))
  .map(([ts, point, value]) => ({ minute: (Date.parse(ts) - START) / MINUTE, point, value: Number(value) }));

function valuesOf(points: string[], end: number, range: number): number[] {
  return readings
    .filter(({ point, minute }) => points.includes(point) && minute >= end - range && minute < end)
    .map(({ value }) => value);
}

/** Lines like `30: floor1 21 25`, an answer at minute 30. */
function every(step: number, rowsAt: (minute: number) => string[]): string[] {
  const minutes = Array.from({ length: 60 / step }, (_, index) => (index + 1) * step);
  return minutes.flatMap((minute) => rowsAt(minute).map((row) => `${minute}: ${row}`));
}

const EXPECTED = {
  floorTemperatures: every(30, (minute) =>
    Object.entries({ floor1: ['AI1', 'AI2'], floor2: ['AI3', 'AI4'] }).map(([floor, points]) => {
      const values = valuesOf(points, minute, 30);
      return `${floor} ${Math.min(...values)} ${Math.max(...values)}`;
    }),
  ),
  criticalHeat: every(5, (minute) => (valuesOf(['AI2'], minute, 15).some((value) => value > 26) ? ['lab102'] : [])),
  staleAir: every(30, (minute) =>
    Object.entries({ 'office101 vav101': 'AI5', 'office201 vav201': 'AI6' }).flatMap(([place, point]) => {
      const peak = Math.max(...valuesOf([point], minute, 30));
      return peak > 1000 ? [`${place} ${peak}`] : [];
    }),
  ),
  readingsByClass: every(60, () =>
    Object.entries({
      CO2_Sensor: 2,
      Sensor: 8,
      Supply_Air_Temperature_Sensor: 2,
      Temperature_Sensor: 6,
      Zone_Air_Temperature_Sensor: 4,
    }).map(([name, points]) => `${name} ${12 * points}`),
  ),
};

async function answersOf(query: string, root = ROOT): Promise<string[]> {
  const lines: string[] = [];
  for await (const { time = '', bindings } of replay(join(root, 'examples/building'), { queries: [query] })) {
    for (const binding of bindings) {
      const cells = Object.values(binding).map(({ value }) => value.replace(/^.*[/#]|\.0$/g, ''));
      lines.push(`${(new Date(time).getTime() - START) / MINUTE}: ${cells.join(' ')}`);
    }
  }
  return lines;
}

describe('the building example', () => {
  it.each(Object.entries(EXPECTED))('answers %s', async (query, expected) => {
    expect(expected.length).toBeGreaterThan(1);
    expect(await answersOf(query)).toEqual(expected);
  });

  it.each([
    ['floorTemperatures', 'ontologies/building.ttl', 'owl:TransitiveProperty'],
    ['floorTemperatures', 'ontologies/building.ttl', 'owl:propertyChainAxiom'],
    ['floorTemperatures', 'ontologies/building-classes.ttl', 'rdfs:subClassOf'],
    ['floorTemperatures', 'examples/building/mapping.ttl', 'owl:sameAs'],
    ['criticalHeat', 'ontologies/building.ttl', 'owl:equivalentClass'],
    ['staleAir', 'ontologies/building.ttl', 'brick:isFedBy'],
    ['readingsByClass', 'ontologies/building-classes.ttl', 'rdfs:subClassOf'],
  ])('answers %s otherwise if %s has no %s', async (query, file, term) => {
    const root = writeProject({});
    for (const folder of ['examples/building', 'queries/building', 'ontologies']) {
      cpSync(join(ROOT, folder), join(root, folder), { recursive: true });
    }
    writeFileSync(join(root, file), read(file).replaceAll(term, 'owl:versionInfo'));
    expect(await answersOf(query, root)).not.toEqual(EXPECTED[query]);
  });

  it('has one warning, of the setpoint that is a sensor', async () => {
    const { stdout, stderr } = await runOntide(['check', join(ROOT, 'examples/building')]);
    expect(stdout).toContain('0 errors, 1 warning');
    expect(stderr).toMatch(/violation.*bms\/AV1/);
  });

  it('has the rows that its generator prints', async () => {
    const { stdout } = await startProgram(process.execPath, [join(ROOT, 'examples/building/generate.js')]).ended;
    expect(stdout).toBe(csv);
  });
});

describe("the building example's README", () => {
  const blocks = (language: string): string[] =>
    read('examples/building/README.md')
      .split('```')
      .flatMap((block) => (block.startsWith(`${language}\n`) ? [block.slice(language.length + 1)] : []));
  const steps = blocks('console')
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((step) => ({ command: step.slice(0, step.indexOf('\n')), shown: step.slice(step.indexOf('\n') + 1) }));
  const stepsOf = (program: string): typeof steps => steps.filter(({ command }) => command.startsWith(program));
  const argumentsOf = (command: string): string[] =>
    Array.from(command.matchAll(/'(.*?)'|\S+/g), ([word, quoted]) => quoted ?? word).slice(1);

  function expectShown(output: string, shown: string): void {
    const parts = shown.trim().split('...');
    const pattern = parts.map((part) => part.replace(/[^\w\s]/g, '\\$&')).join('[^]*');
    expect(output.trim()).toMatch(new RegExp(`^${pattern}$`));
  }

  /** Does what curl would, with the test's server in place of the default one. */
  function curl(command: string, url: string): Promise<Response> {
    const args = argumentsOf(command);
    const option = (name: string): string | undefined => args.find((_, index) => args[index - 1] === name);
    const [file, data, header] = ['-T', '-d', '-H'].map(option);
    const { pathname, search } = new URL(args[args.length - 1]);
    return fetch(url + pathname + search, {
      method: file ? 'PUT' : data ? 'POST' : 'GET',
      headers: header ? [header.split(': ')] : [],
      body: file ? Buffer.from(read(file)) : data,
    });
  }

  it.each(stepsOf('ontide'))('shows what $command prints', async ({ command, shown }) => {
    expectShown((await runOntide(argumentsOf(command), { cwd: ROOT })).stdout, shown);
  });

  it('changes a subscription by adding an axiom', async () => {
    const [serve, subscribe] = blocks('sh')[0].split('\n');
    const server = startOntide([...argumentsOf(serve), '--port', '0'], { cwd: ROOT });
    onTestFinished(async () => void (await server.stop()));
    const [url] = await server.printed(/^http:\S+/m);
    // A person is slower than the first reading of the file.
    await expect
      .poll(async () => (await fetch(`${url}/queries/criticalHeat/results`)).text(), { timeout: 60_000 })
      .toContain('09:55:00Z');
    const subscription = await curl(subscribe, url);

    expect(stepsOf('curl')).toHaveLength(3);
    for (const { command, shown } of stepsOf('curl')) expectShown(await (await curl(command, url)).text(), shown);

    let events = '';
    for await (const text of subscription.body.pipeThrough(new TextDecoderStream())) {
      events += text;
      if (/"results".*\n/.test(events)) break;
    }
    expectShown(events, `...${blocks('text')[0]}`);
  });
});
