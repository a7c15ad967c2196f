// Prints reports.csv: synthetic ten-minute reports, the same on every run. A storm travels east along the coast and
// weakens, and one station dies at its height.

import { readFileSync } from 'node:fs';

const START = Date.parse('2026-09-14T00:00:00Z');
const HOURS = 12;
const REPORTS_AN_HOUR = 6;
const STORM = { landfallHour: 4, kmAnHour: 45, radiusKm: 90, peakWind: 42, fadesOverKm: 600 };
const DEATH = { station: 'eelMouth', hour: 6 };

let seed = 1;

/** From 0 to 1, by the Park-Miller generator. */
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** From 0, far from the storm, to 1 in its centre at landfall. */
function strengthAt(km, hour) {
  const distance = km - (hour - STORM.landfallHour) * STORM.kmAnHour;
  return Math.exp(-((distance / STORM.radiusKm) ** 2)) * (1 - km / STORM.fadesOverKm);
}

function presentWeather(strength, rain) {
  if (strength > 0.6) return random() < 0.5 ? 'Thunderstorm' : 'Squall';
  if (rain >= 2.5) return 'Downpour';
  if (rain >= 0.5) return 'Rain';
  return rain >= 0.1 ? 'Drizzle' : '';
}

const stations = readFileSync(new URL('stations.csv', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.split(','))
  .map(([id, , , km]) => ({ id, km: Number(km) }));

console.log('ts,station,wind,rain,weather');
for (let report = 0; report < HOURS * REPORTS_AN_HOUR; report++) {
  const hour = report / REPORTS_AN_HOUR;
  const ts = new Date(START + (report * 3_600_000) / REPORTS_AN_HOUR).toISOString().replace('.000', '');
  for (const { id, km } of stations) {
    if (id === DEATH.station && hour > DEATH.hour) continue;
    const strength = strengthAt(km, hour);
    const wind = 3 + 3 * random() + (STORM.peakWind - 4) * strength;
    const rain = 7 * strength ** 2 * (0.6 + 0.8 * random());
    console.log([ts, id, wind.toFixed(1), rain.toFixed(1), presentWeather(strength, rain)].join());
  }
}
