// The weather example's answers, against a direct computation from its rows.

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replay } from '../../src/index.js';
import { ROOT, runOntide, startProgram } from '../support/command.js';
import { writeProject } from '../support/project.js';

const MINUTE = 60_000;
const START = Date.parse('2026-09-14T00:00:00Z');
const SEVERE = ['Downpour', 'Thunderstorm', 'Squall'];
const STATIONS = [
  { id: 'eelMouth', town: 'Eelmouth 12900', county: 'Westshire' },
  { id: 'gullPoint', town: 'Saltby 48200', county: 'Westshire' },
  { id: 'highFen', town: 'Fenby 31500', county: 'Eastshire' },
  { id: 'marramField', town: 'Marram 7400', county: 'Eastshire' },
  { id: 'saltbyPier', town: 'Saltby 48200', county: 'Westshire' },
  { id: 'ternRock', town: 'Ternwick 2100', county: 'Eastshire' },
];

const csv = readFileSync(join(ROOT, 'examples/weather/reports.csv'), 'utf8');
const reports = csv
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(','))
  .map(([ts, station, wind, rain, weather]) => ({
    minute: (Date.parse(ts) - START) / MINUTE,
    station,
    wind: Number(wind),
    tenthsOfRain: Math.round(Number(rain) * 10),
    weather,
  }));

function reportsOf(station: string, end: number, range: number): typeof reports {
  return reports.filter((report) => report.station === station && report.minute >= end - range && report.minute < end);
}

/** Lines like `60: gullPoint 12.5`, an answer at minute 60. */
function every(step: number, rowsAt: (minute: number) => string[]): string[] {
  const minutes = Array.from({ length: 720 / step }, (_, index) => (index + 1) * step);
  return minutes.flatMap((minute) => rowsAt(minute).map((row) => `${minute}: ${row}`));
}

async function answersOf(query: string, root = ROOT): Promise<string[]> {
  const lines: string[] = [];
  for await (const { time = '', bindings } of replay(join(root, 'examples/weather'), { queries: [query] })) {
    for (const binding of bindings) {
      const cells = Object.values(binding).map(({ value }) => value.replace(/^.*[/#]|\.0$/g, ''));
      lines.push(`${(Date.parse(time) - START) / MINUTE}: ${cells.join(' ')}`);
    }
  }
  return lines;
}

async function expectAnswers(query: string, expected: readonly string[]): Promise<void> {
  expect(expected).not.toEqual([]);
  expect((await answersOf(query)).sort()).toEqual(expected.toSorted());
}

function struckAt(minute: number): typeof STATIONS {
  return STATIONS.filter(({ id }) => reportsOf(id, minute, 60).filter(({ wind }) => wind >= 32.7).length === 6);
}

describe('the weather example', () => {
  it('holds the rows that its generator prints', async () => {
    const { stdout } = await startProgram(process.execPath, ['examples/weather/generate.js'], { cwd: ROOT }).ended;
    expect(stdout).toBe(csv);
  });

  it('passes `ontide check` with no warning', async () => {
    const { status, stdout, stderr } = await runOntide(['check', 'examples/weather'], { cwd: ROOT });
    expect(status).toBe(0);
    expect(stdout + stderr).not.toMatch(/warning:/);
  });

  it('sums the rain of each hour, the wettest station first', async () => {
    const wetAt = (minute: number): string[] =>
      STATIONS.map(({ id }) => ({
        id,
        tenths: reportsOf(id, minute, 60).reduce((sum, it) => sum + it.tenthsOfRain, 0),
      }))
        .filter(({ tenths }) => tenths >= 100)
        .sort((a, b) => b.tenths - a.tenths)
        .map(({ id, tenths }) => `${id} ${tenths / 10}`);
    expect(every(60, wetAt)).not.toEqual([]);
    expect(await answersOf('hourlyRainfall')).toEqual(every(60, wetAt));
  });

  it('finds each hour of hurricane force', async () => {
    const expected = every(10, (minute) => struckAt(minute).map(({ id }) => `${id} type HurricaneStruckStation`));
    await expectAnswers('hurricaneWinds', expected);
  });

  it('names each town as the hurricane reaches it', async () => {
    const townsAt = (minute: number): string[] => [...new Set(struckAt(minute).map(({ town }) => town))];
    const isNew = (town: string, minute: number): boolean =>
      [10, 20, 30].every((ago) => !townsAt(minute - ago).includes(town));
    await expectAnswers(
      'townsInDanger',
      every(10, (minute) => townsAt(minute).filter((town) => isNew(town, minute))),
    );
  });

  it('names the station that dies, once', async () => {
    const last = Math.max(...reportsOf('eelMouth', 720, 720).map(({ minute }) => minute));
    await expectAnswers('silentStations', [`${last + 40}: eelMouth`]);
  });

  it('counts severe weather of every kind by county', async () => {
    const count = (name: string, minute: number): number =>
      STATIONS.filter(({ county }) => county === name)
        .flatMap(({ id }) => reportsOf(id, minute, 180))
        .filter(({ weather }) => SEVERE.includes(weather)).length;
    const countsAt = (minute: number): string[] =>
      ['Westshire', 'Eastshire']
        .filter((name) => count(name, minute) > 0)
        .map((name) => `${name} ${count(name, minute)}`);
    await expectAnswers('severeWeather', every(180, countsAt));
  });

  it('answers nothing without the ontology', async () => {
    const copy = writeProject({});
    for (const folder of ['examples', 'queries', 'ontologies']) {
      cpSync(join(ROOT, folder), join(copy, folder), { recursive: true });
    }
    writeFileSync(join(copy, 'ontologies/weather.ttl'), '');
    for (const query of ['hourlyRainfall', 'hurricaneWinds', 'townsInDanger', 'silentStations', 'severeWeather']) {
      expect(await answersOf(query, copy), query).toEqual([]);
    }
  });
});
