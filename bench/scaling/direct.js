// Expected answers, worked out afresh for each window from a description of the query:
//
//   range, step     the window, in seconds
//   kind, room      if given, only such sensors count
//   above, below    if given, only such values count
//   by              `sensor`, `room` or `kind`: the IRI of an answer
//   figure          a key of FIGURES; with none, each reading is an answer
//   over            if given, only the figures above this are answers

import { readFileSync } from 'node:fs';
import { Answers } from '../compare.js';
import { csvRows } from '../workload.js';

const PREFIXES = {
  sensor: 'http://example.org/sensor/',
  room: 'http://example.org/room/',
  kind: 'http://example.org/plant#',
};

const FIGURES = {
  count: ({ count }) => count,
  sum: ({ sum }) => sum,
  mean: ({ sum, count }) => sum / count,
  min: ({ min }) => min,
  max: ({ max }) => max,
  spread: ({ min, max }) => max - min,
  sensors: ({ sensors }) => sensors.size,
};

/** The readings by second. A reading's sensor is its place in `sensors`. */
export function readData(readingsFile, sensorsText) {
  const sensors = csvRows(sensorsText).map(([sensor, kind, room]) => ({ sensor, kind, room }));
  const places = new Map(sensors.map(({ sensor }, place) => [sensor, place]));
  const seconds = new Map();
  for (const [, time, id, value] of readFileSync(readingsFile, 'latin1').matchAll(/^(\d[^,]*),(.+),(.+)$/gm)) {
    const second = time.includes('T') ? Date.parse(time) / 1000 : Number(time);
    if (!seconds.has(second)) seconds.set(second, { places: [], values: [] });
    seconds.get(second).places.push(places.get(id));
    seconds.get(second).values.push(Number(value));
  }
  return { sensors, seconds };
}

export function directAnswers({ sensors, seconds }, query) {
  const { range, step, kind, room, above = -Infinity, below = Infinity, by, figure, over = -Infinity } = query;
  const counts = (sensor) => (kind ?? sensor.kind) === sensor.kind && `${room ?? sensor.room}` === sensor.room;
  const iris = sensors.map((sensor) => (counts(sensor) ? PREFIXES[by] + sensor[by] : undefined));
  const times = [...seconds.keys()];
  const answers = new Answers();
  for (let end = (Math.floor(times[0] / step) + 1) * step; end - step <= times.at(-1); end += step) {
    const groups = new Map(iris.map((iri) => [iri, { count: 0, sum: 0, min: Infinity, max: -Infinity }]));
    const groupOf = iris.map((iri) => iri && groups.get(iri));
    for (let second = end - range; second < end; second++) {
      const { places = [], values } = seconds.get(second) ?? {};
      for (let row = 0; row < places.length; row++) {
        const group = groupOf[places[row]];
        const value = values[row];
        if (!group || value <= above || value >= below) continue;
        if (!figure) answers.add(end * 1000, iris[places[row]], value);
        if (figure === 'sensors') (group.sensors ??= new Set()).add(places[row]);
        group.count++;
        group.sum += value;
        if (value < group.min) group.min = value;
        if (value > group.max) group.max = value;
      }
    }
    for (const [iri, group] of figure ? groups : []) {
      if (group.count > 0 && FIGURES[figure](group) > over) answers.add(end * 1000, iri, FIGURES[figure](group));
    }
  }
  return answers;
}
