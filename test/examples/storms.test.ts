// The storms example's answers, against a direct computation on its grid of stations and the story that it tells.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { ROOT } from '../support/command.js';
import { writeProject } from '../support/project.js';
import { answersOf, exampleFile, expectGenerated, expectReadme } from './support.js';

const START = Date.parse('2026-10-20T12:00:00Z');
const MINUTES = Array.from({ length: 24 }, (_, step) => 5 * step);

const readings = Array.from(exampleFile('storms/wind.csv').matchAll(/^(\d.*),([A-D])(\d),(.*)$/gm), (cells) => ({
  minute: (Date.parse(cells[1]) - START) / 60_000,
  station: cells[2] + cells[3],
  place: [Number(cells[3]) - 1, 'ABCD'.indexOf(cells[2])],
  speed: Number(cells[4]),
}));

/** As places on the grid. A diagonal is 14.7 km, and any two steps are over 19. */
function clustersAt(end: number): number[][][] {
  let clusters = [];
  for (const { station, place } of readings.filter(({ minute }) => minute === 0)) {
    const own = readings.filter((it) => it.station === station && it.minute >= end - 10 && it.minute <= end);
    if (own.reduce((sum, { speed }) => sum + speed, 0) / own.length < 20.8) continue;
    const near = clusters.filter((all) => all.some(([x, y]) => Math.hypot(x - place[0], y - place[1]) < 2));
    clusters = [...clusters.filter((all) => !near.includes(all)), [place, ...near.flat()]];
  }
  return clusters;
}

const stormsAt = (minute: number) => clustersAt(minute).filter(({ length }) => length >= 3);

/** In metres, on a flat map. For a point outside a hull, the nearest edge is the nearest line between two members. */
function distanceTo(storm: number[][], [lon, lat]: number[]): number {
  const points = storm.map(([x, y]) => [(4 + 0.15 * x - lon) * 63_550, (55.3 - 0.1 * y - lat) * 111_330]);
  const toLine = ([ax, ay], [bx, by]): number => {
    const along = Math.min(1, Math.max(0, (ax * (ax - bx) + ay * (ay - by)) / Math.hypot(ax - bx, ay - by) ** 2 || 0));
    return Math.hypot(ax + along * (bx - ax), ay + along * (by - ay));
  };
  return Math.min(...points.flatMap((a) => points.map((b) => toLine(a, b))));
}

let answers;
beforeAll(async () => void (answers = await answersOf(join(ROOT, 'examples/storms'), START)), 60_000);

it('holds the rows that its generator prints', () => expectGenerated('storms', 'wind.csv'));

it('does what its README shows', () => expectReadme('storms'));

it('finds each storm, and takes the stuck sensor for none', () => {
  const expected = MINUTES.flatMap((minute) => stormsAt(minute).map(({ length }) => `${minute}: ${length}`));
  expect(answers.storms.map(({ second, stations }) => `${second / 60}: ${stations}`).sort()).toEqual(expected.sort());
  expect([20, 40, 80, 100].map((minute) => stormsAt(minute).length)).toEqual([0, 1, 2, 1]);
  expect(clustersAt(100)).toContainEqual([[0, 3]]);
});

it('warns the hospital for as long as a storm is within 5 km', () => {
  const expected = MINUTES.map((minute) => [
    minute,
    Math.min(...stormsAt(minute).map((it) => distanceTo(it, [4.7, 55.33]))),
  ])
    .filter(([, metres]) => metres <= 5000)
    .map(([minute, metres]) => [minute, expect.closeTo(metres / 1000, 1)]);
  const given = answers.warnings.filter(({ place }) => place === 'fenbyHospital');
  expect(expected).not.toEqual([]);
  expect(given.map(({ second, metres }) => [second / 60, metres / 1000])).toEqual(expected);
});

it('warns places of any kind, and not the care home beside the stuck sensor', () => {
  const warned = new Set(answers.warnings.map(({ place }) => place));
  expect([...warned].sort()).toEqual(['eelBridge', 'fenbyChurch', 'fenbyHospital', 'marramCamp', 'saltbySchool']);
});

it('offers a shelter only while it is clear of storms', () => {
  const offered = (name) => answers.shelters.filter((row) => row.name === name);
  expect(offered('Saltby School').at(-1).shelter).toBe('Saltby Hall');
  const isClear = (minute) => stormsAt(minute).every((storm) => distanceTo(storm, [4.42, 55.33]) >= 10_000);
  const warned = answers.warnings.filter(({ place }) => place === 'fenbyHospital').map(({ second }) => second / 60);
  expect(new Set(warned.map(isClear))).toEqual(new Set([true, false]));
  expect(offered('Fenby Hospital').map(({ second }) => second / 60)).toEqual(warned.filter(isClear));
});

it('evacuates nothing if the ontology lacks the kinds of place', async () => {
  const copy = writeProject({});
  for (const path of ['examples/storms', 'queries/storms', 'ontologies/storms.ttl']) {
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  }
  const ontology = exampleFile('../ontologies/storms.ttl').replace(/^:(School|Campsite|Hospital) .*$/gm, '');
  writeFileSync(join(copy, 'ontologies/storms.ttl'), ontology);
  const { warnings, evacuations = [] } = await answersOf(join(copy, 'examples/storms'), START);
  expect([warnings, evacuations]).toEqual([answers.warnings, []]);
});
