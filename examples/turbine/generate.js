// Prints the synthetic readings of a year, the same on every run: `2026` gives readings.csv, and `2025` last-year.csv.
// In 2026 the north bearing heats until it trips, the south one hovers about 90 degrees, and the west turbine shakes.

const year = process.argv[2] ?? '2026';
const START = Date.parse(`${year}-03-01T10:00:00Z`);
const MINUTES = 40;
const READINGS_A_MINUTE = 2;

let seed = Number(year);

/** From -1 to 1, by the Park-Miller generator. */
function noise() {
  seed = (seed * 48271) % 2147483647;
  return (2 * seed) / 2147483647 - 1;
}

/** The load follows the same programme in both years. */
const usual = (minute) => 70 + 5 * Math.sin(minute / 2) + 0.4 * noise();
const calm = () => 3 + noise();

function north(minute) {
  if (minute < 7) return usual(minute);
  return minute <= 12 ? 72 + 7.5 * (minute - 7) + noise() : 30 + 78 * Math.exp((12 - minute) / 4);
}

function south(minute) {
  if (minute < 10 || minute >= 30) return usual(minute);
  return minute < 18 ? 94 + 2 * noise() : 89 + 3 * noise();
}

const SHOCKS = [20, 24, 25, 33, 33.5];
const NORMAL = { t1: usual, t2: usual, t3: usual, v1: calm, v2: calm, v3: calm };
const FAULTY = { ...NORMAL, t1: north, t2: south, v3: (minute) => calm() + (SHOCKS.includes(minute) ? 6 : 0) };

console.log('ts,sensor,celsius,vibration');
for (let reading = 0; reading <= MINUTES * READINGS_A_MINUTE; reading++) {
  const minute = reading / READINGS_A_MINUTE;
  const ts = new Date(START + minute * 60_000).toISOString().replace('.000', '');
  for (const [sensor, valueAt] of Object.entries(year === '2026' ? FAULTY : NORMAL)) {
    const value = valueAt(minute).toFixed(1);
    console.log([ts, sensor, ...(sensor.startsWith('t') ? [value, ''] : ['', value])].join());
  }
}
