// Prints wind.csv: synthetic five-minute readings, the same on every run. One storm travels east and fades, another
// rises in the south-east, and the sensor D1 sticks at a high value.

import { readFileSync } from 'node:fs';

const START = Date.parse('2026-10-20T12:00:00Z');
const MINUTES = 120;
const STORMS = [
  { lon: 3.8, lat: 55.26, degreesAMinute: 0.009, strongestAt: 50, lasts: 80 },
  { lon: 5.05, lat: 55.03, degreesAMinute: -0.001, strongestAt: 80, lasts: 45 },
];
const [PEAK, RADIUS_KM] = [32, 15];
const STUCK = { station: 'D1', from: 30, speed: 40 };

let seed = 1;

/** From 0 to 1, by the Park-Miller generator. */
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

function windOf(storm, { lon, lat }, minute) {
  const km = Math.hypot(64 * (lon - storm.lon - minute * storm.degreesAMinute), 111 * (lat - storm.lat));
  return PEAK * Math.exp(-((km / RADIUS_KM) ** 2) - ((minute - storm.strongestAt) / storm.lasts) ** 2);
}

const table = readFileSync(new URL('stations.csv', import.meta.url), 'utf8');
const stations = Array.from(table.matchAll(/^(\w+),POINT\((\S+) (\S+)\)/gm), ([, id, lon, lat]) => ({ id, lon, lat }));

console.log('ts,station,speed');
for (let minute = 0; minute < MINUTES; minute += 5) {
  const ts = new Date(START + minute * 60_000).toISOString().replace('.000', '');
  for (const station of stations) {
    const speed = STORMS.reduce((sum, storm) => sum + windOf(storm, station, minute), 6 + 3 * random());
    const isStuck = station.id === STUCK.station && minute >= STUCK.from;
    console.log([ts, station.id, (isStuck ? STUCK.speed : speed).toFixed(1)].join());
  }
}
