// A seeded simulation of the plant. Now and then a machine reports an event; a mechanical failure makes it run hot
// and shake for a while.

import { readFileSync } from 'node:fs';

/** For each kind of sensor: its usual value, the noise on it, and how much it rises under full strain. */
const BEHAVIOUR = {
  Thermocouple: { usual: 58, noise: 3, rise: 25 },
  Pyrometer: { usual: 95, noise: 5, rise: 30 },
  Accelerometer: { usual: 2.5, noise: 1, rise: 7 },
};
const MECHANICAL_FAILURES = ['BearingWear', 'SealLeak'];
const EVENT_KINDS = [...MECHANICAL_FAILURES, 'PowerLoss', 'Inspection'];
const SECONDS_BETWEEN_EVENTS = 4;
const RECOVERY = 0.9;

function readSensors() {
  const [, ...lines] = readFileSync(new URL('sensors.csv', import.meta.url), 'utf8')
    .trim()
    .split(/\r?\n/);
  return lines.map((line) => line.split(',')).map(([id, kind, machine]) => ({ id, machine, ...BEHAVIOUR[kind] }));
}

/** Park and Miller's generator. */
function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Gives the rows of one second after another, by stream, from `start` in milliseconds. */
export function* simulate(start, seed = 7) {
  const random = seeded(seed);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const sensors = readSensors();
  const strain = new Map(sensors.map(({ machine }) => [machine, 0]));

  for (let second = 0; ; second++) {
    const time = start + second * 1000;
    const ts = new Date(time).toISOString();
    const events = [];
    for (const [machine, level] of strain) strain.set(machine, level * RECOVERY);
    if (second % SECONDS_BETWEEN_EVENTS === 1) {
      const event = { ts, machine: pick([...strain.keys()]), kind: pick(EVENT_KINDS) };
      if (MECHANICAL_FAILURES.includes(event.kind)) strain.set(event.machine, 1);
      events.push(event);
    }
    const readings = sensors.map(({ id, machine, usual, noise, rise }) => {
      const value = usual + (random() - 0.5) * noise + strain.get(machine) * rise;
      return { ts, sensor: id, value: Number(value.toFixed(1)) };
    });
    yield { time, rows: { readings, events } };
  }
}
