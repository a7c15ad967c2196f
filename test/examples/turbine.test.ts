// The turbine example's answers, against a direct computation from its rows.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startProgram } from '../support/command.js';
import { answersOf, TURBINE } from './turbine.js';

const read = (name) => readFileSync(join(TURBINE, name), 'utf8');
const minuteOf = (ts) => Number(ts.slice(14, 16)) + Number(ts.slice(17, 19)) / 60;
const clock = (minute) => new Date(Date.parse('2026-03-01T10:00:00Z') + minute * 60_000).toISOString().slice(11, 19);

function readingsIn(name) {
  const rows = read(name).trim().split('\n').slice(1);
  return rows.map((row) => {
    const [ts, sensor, celsius, vibration] = row.split(',');
    const value = Number(celsius || vibration);
    return { minute: minuteOf(ts), sensor, value, isCritical: value > (celsius ? 105 : 7.1) };
  });
}

const [TODAY, LAST_YEAR] = ['readings.csv', 'last-year.csv'].map(readingsIn);
const SENSORS = ['t1', 't2', 't3', 'v1', 'v2', 'v3'];
const between = (sensor, from, to, rows = TODAY) =>
  rows.filter((row) => row.sensor === sensor && row.minute >= from && row.minute <= to);
const minutes = (from, to, step) => Array.from({ length: (to - from) / step + 1 }, (_, i) => from + i * step);
const isOverheating = (sensor, minute) =>
  minute >= 5 && between(sensor, minute - 5, minute).every(({ value }) => value > 90);

it.each([
  ['2026', 'readings.csv'],
  ['2025', 'last-year.csv'],
])('generates the readings of %s', async (year, file) => {
  const { stdout } = await startProgram(process.execPath, [join(TURBINE, 'generate.js'), year]).ended;
  expect(stdout).toBe(read(file));
});

it('finds the failure that a rise led to, and not the other', async () => {
  const values = between('t1', 8, 12).map(({ value }) => value);
  expect(values).toEqual(values.toSorted((a, b) => a - b));
  expect(await answersOf('riseThenFailure')).toEqual(['10:13:00 north t1']);
});

it('finds the sensors that were critical in two of the last three states', async () => {
  const isTwice = (sensor, minute) => between(sensor, minute - 1, minute).filter((row) => row.isCritical).length >= 2;
  const expected = minutes(0, 40, 0.5).flatMap((minute) =>
    SENSORS.filter((sensor) => isTwice(sensor, minute)).map((sensor) => `${clock(minute)} ${sensor}`),
  );
  expect(expected.length).toBeGreaterThan(2);
  expect(await answersOf('criticalTwice')).toEqual(expected);
});

it("correlates each temperature with last year's", async () => {
  const correlation = (sensor, minute) => {
    const [xs, ys] = [TODAY, LAST_YEAR].map((rows) => {
      const values = between(sensor, minute - 10, minute, rows).map(({ value }) => value);
      return values.map((value) => value - values.reduce((a, b) => a + b) / values.length);
    });
    const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
    return dot(xs, ys) / Math.sqrt(dot(xs, xs) * dot(ys, ys));
  };
  const expected = minutes(10, 40, 10)
    .flatMap((minute) => SENSORS.slice(0, 3).map((sensor) => [clock(minute), sensor, correlation(sensor, minute)]))
    .filter(([, , r]) => r < 0.75);
  const given = (await answersOf('unlikeLastYear')).map((line) => line.split(' '));
  expect(given.map(([time, sensor, r]) => [time, sensor, Number(r)])).toEqual(
    expected.map(([time, sensor, r]) => [time, sensor, expect.closeTo(r, 9)]),
  );
});

it('raises the alarm once, and clears it once the bearing is cool', async () => {
  const raised = minutes(0, 40, 0.5).find((minute) => isOverheating('t2', minute));
  const after = between('t2', raised, 40);
  const cleared = after.find(({ value }) => value < 80).minute;
  expect(after.find(({ value }) => value <= 90).minute).toBeLessThan(cleared);
  expect(await answersOf('alarmRaised')).toEqual([`${clock(raised)} south t2`]);
  expect(await answersOf('alarmCleared')).toEqual([`${clock(cleared)} south t2`]);
});

it('gains both temporal classes under their superclass', async () => {
  const needs = (sensor, minute) =>
    isOverheating(sensor, minute) || between(sensor, minute - 1.5, minute).some((row) => row.isCritical);
  const expected = minutes(5, 45, 5).flatMap((end) =>
    SENSORS.filter((sensor) => minutes(end - 5, Math.min(40, end - 0.5), 0.5).some((at) => needs(sensor, at))).map(
      (sensor) => `${clock(end)} ${sensor}`,
    ),
  );
  expect(await answersOf('needsAttention')).toEqual(expected);
});

it('reports the failure that was acknowledged late, when the time is up', async () => {
  expect(await answersOf('unacknowledged')).toEqual(['10:33:10 west']);
});

it('leaves out the critical readings after a shutdown', async () => {
  const RUNS = { t1: ['north', 12 + 1 / 6], v3: ['west', 30 + 1 / 6] };
  const critical = TODAY.filter((row) => row.isCritical);
  const expected = critical.filter(({ sensor, minute }) => minute < RUNS[sensor][1]);
  expect(expected.length).toBeLessThan(critical.length);
  const given = (await answersOf('criticalWhileRunning')).map((line) => line.replace(/ \S+$/, ''));
  expect(given).toEqual(expected.map(({ minute, sensor }) => `${clock(minute)} ${RUNS[sensor][0]} ${sensor}`));
});
