// The vehicles example's answers, against a direct computation along its one straight road.

import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { ROOT } from '../support/command.js';
import { answersOf, exampleFile, expectGenerated, expectReadme } from './support.js';

const START = Date.parse('2026-05-04T08:00:00Z');
const METRES_A_DEGREE = 66_500;
/** Where the road enters and leaves each zone. */
const ZONES = [
  { zone: 'school', limit: 30, west: -2.9925, east: -2.9855 },
  { zone: 'town', limit: 50, west: -2.996, east: -2.979 },
];
const GATES = [
  { gate: 'bridge', lon: -2.975, price: 1.8 },
  { gate: 'tunnel', lon: -2.955, price: 2.5 },
];

const csv = exampleFile('vehicles/gps.csv');
const fixes = Array.from(
  csv.matchAll(/^(.*),(\w+),"\$GPRMC,\d+,A,[\d.]+,N,(\d{3})([\d.]+),W,([\d.]+),/gm),
  (cells) => ({
    second: (Date.parse(cells[1]) - START) / 1000,
    vehicle: cells[2],
    lon: -(Number(cells[3]) + Number(cells[4]) / 60),
    kmh: Math.round(Number(cells[5]) * 1.852),
  }),
);

let answers;
beforeAll(async () => void (answers = await answersOf(join(ROOT, 'examples/vehicles'), START)), 60_000);

function expectRows(view: string, columns: string[], expected: object[]): void {
  const lines = (rows) => rows.map((row) => ['second', ...columns].map((name) => row[name]).join(' ')).sort();
  expect(expected).not.toEqual([]);
  expect(lines(answers[view])).toEqual(lines(expected));
}

it('holds the rows that its generator prints', () => expectGenerated('vehicles', 'gps.csv'));

it('does what its README shows', () => expectReadme('vehicles'));

it('parses all sentences but the two that are faulty', () => {
  expect(fixes).toHaveLength(csv.match(/GPRMC/g).length - 2);
  expectRows('fixes', ['vehicle', 'kmh'], fixes);
});

it('finds the crawls, and the stretch that three or more of them cover', () => {
  const crawlsAt = (second: number) =>
    [...new Set(fixes.map(({ vehicle }) => vehicle))].flatMap((vehicle) => {
      const own = fixes.filter((fix) => fix.vehicle === vehicle && fix.second >= second - 60 && fix.second <= second);
      const degrees = own.slice(1).reduce((sum, { lon }, at) => sum + Math.abs(lon - own[at].lon), 0);
      return own.length >= 6 && degrees * METRES_A_DEGREE < 150 ? { second, vehicle, own } : [];
    });
  const instants = Array.from({ length: 25 }, (_, step) => 20 * step);
  expectRows('crawls', ['vehicle'], instants.flatMap(crawlsAt));
  const jammed = instants.filter((second) => crawlsAt(second).length >= 3);
  expectRows(
    'jams',
    ['vehicles'],
    jammed.map((second) => ({ second, vehicles: crawlsAt(second).length })),
  );
  for (const { second, metres } of answers.jams) {
    const lons = crawlsAt(second).flatMap(({ own }) => own.map(({ lon }) => lon));
    expect(Math.abs((Math.max(...lons) - Math.min(...lons)) * METRES_A_DEGREE - metres)).toBeLessThan(8);
  }
});

it('catches the coupe speeding, and no other', () => {
  const expected = fixes.flatMap((fix) =>
    ZONES.filter(({ limit, west, east }) => fix.kmh > limit && fix.lon > west && fix.lon < east).map(({ zone }) => ({
      ...fix,
      zone,
    })),
  );
  expectRows('speeding', ['vehicle', 'zone', 'kmh'], expected);
  expect(new Set(expected.map(({ vehicle }) => vehicle))).toEqual(new Set(['coupe']));
});

it('charges each crossing of a gate once, in either direction', () => {
  const owed = {};
  const expected = fixes.flatMap((fix, at) => {
    const before = fixes.slice(0, at).findLast(({ vehicle }) => vehicle === fix.vehicle) ?? fix;
    return GATES.filter(({ lon }) => before.lon < lon !== fix.lon < lon).map(({ gate, price }) => {
      return { ...fix, gate, price, total: (owed[fix.vehicle] = (owed[fix.vehicle] ?? 0) + price) };
    });
  });
  expectRows('tolls', ['vehicle', 'gate', 'price'], expected);
  expectRows('bills', ['vehicle', 'total'], expected);
  expect(owed).toEqual({ bus: 4.3, van: 4.3, taxi: 4.3, coupe: 4.3, lorry: 3.6 });
});
