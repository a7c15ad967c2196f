// Star-shaped zones in a grid, fixes that fall at random all over it, and the expected count of fixes in each district.

import { closeSync, openSync, writeSync } from 'node:fs';
import { Answers } from '../compare.js';
import { Random } from '../linear-road/random.js';
import { START } from '../workload.js';

export const STEP = 10;
export const DISTRICT = 'http://example.org/district/';
const DISTRICTS = 97;
const VEHICLES = 10_000;
const VERTICES = 16;
/** The grid is one degree square. A fix has six decimals, and a vertex nine, so that no fix lies on an edge. */
const [WEST, SOUTH] = [10, 50];

/** Each reaches into the cells around its own, but no further. So some fixes are in two zones, and some in none. */
export function makeZones(count) {
  const random = new Random(count);
  const side = Math.ceil(Math.sqrt(count));
  const rings = Array.from({ length: count }, (_, id) =>
    Array.from({ length: VERTICES }, (_, vertex) => {
      const [angle, radius] = [(2 * Math.PI * vertex) / VERTICES, 0.35 + random.below(4e5) / 1e6];
      const lon = WEST + ((id % side) + 0.5 + radius * Math.cos(angle)) / side;
      const lat = SOUTH + (Math.floor(id / side) + 0.5 + radius * Math.sin(angle)) / side;
      return [lon, lat].map((degrees) => Number(degrees.toFixed(9)));
    }),
  );
  return { side, rings };
}

export function zonesCsv({ rings }) {
  const wkt = (ring) => `POLYGON((${[...ring, ring[0]].map((position) => position.join(' ')).join()}))`;
  return `id,district,area\n${rings.map((ring, id) => `${id},${id % DISTRICTS},"${wkt(ring)}"\n`).join('')}`;
}

/** Each vehicle has one fix a second. */
function* fixes(rows) {
  const random = new Random(0);
  const within = (degree) => (degree * 1e6 + random.below(1e6)) / 1e6;
  for (let row = 0; row < rows; row++) {
    yield [START + Math.floor(row / VEHICLES), row % VEHICLES, within(WEST), within(SOUTH)];
  }
}

export function writeFixes(file, rows) {
  const out = openSync(file, 'w');
  let text = 'ts,vehicle,lon,lat\n';
  for (const fix of fixes(rows)) {
    text += `${fix.join()}\n`;
    if (text.length < 1 << 16) continue;
    writeSync(out, text);
    text = '';
  }
  writeSync(out, text);
  closeSync(out);
}

function encloses(ring, x, y) {
  let isInside = false;
  for (let at = 0; at < ring.length; at++) {
    const [a, b] = [ring[at], ring[(at + 1) % ring.length]];
    if (a[1] > y !== b[1] > y && x < a[0] + ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1])) isInside = !isInside;
  }
  return isInside;
}

export function expectedCounts({ side, rings }, rows) {
  const windows = new Map();
  for (const [second, , lon, lat] of fixes(rows)) {
    const end = (Math.floor(second / STEP) + 1) * STEP;
    if (!windows.has(end)) windows.set(end, new Array(DISTRICTS).fill(0));
    // The four zones whose centres are around it.
    const [column, line] = [lon - WEST, lat - SOUTH].map((degrees) => Math.floor(degrees * side - 0.5));
    for (const x of [column, column + 1]) {
      for (const id of [line * side + x, (line + 1) * side + x]) {
        if (x >= 0 && x < side && rings[id] && encloses(rings[id], lon, lat)) windows.get(end)[id % DISTRICTS]++;
      }
    }
  }
  const answers = new Answers();
  for (const [end, counts] of windows) {
    counts.forEach((count, district) => count > 0 && answers.add(end * 1000, DISTRICT + district, count));
  }
  return answers;
}
