// What a row costs when the workload has text in place of numbers, longer windows or more sensors, or is in CQL.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from '../compare.js';
import { printRow, whole } from '../report.js';
import { clockName, sizesFor, steadyRates } from '../steady.js';
import { readings, runOntide, SENSORS, workloadFile, workloadParts, writeProject } from '../workload.js';
import { directAnswers, readData } from './direct.js';

const DESCRIPTIONS = {
  filter: { range: 10, step: 10, by: 'sensor', above: 95 },
  average: { range: 60, step: 1, by: 'sensor', figure: 'mean' },
  rooms: { range: 60, step: 10, by: 'room', figure: 'max' },
};

/** `most` is the target: the cost of a row, over that in the plain workload. */
const VARIANTS = {
  'text-rows': { form: 'text', most: 2 },
  'long-window': { stretch: 10, most: 1.3 },
  'many-sensors': { sensors: 10 * SENSORS, most: 2 },
  cql: { isCql: true, most: 1.1 },
};

function sensorTable(sensors, form) {
  const lines = Array.from({ length: sensors }, (_, number) => {
    const id = form === 'text' ? `TT-${`${number}`.padStart(5, '0')}` : number;
    return `${id},${number % 3 === 0 ? 'Pyrometer' : 'Thermocouple'},${number % 50}\n`;
  });
  return `id,kind,room\n${lines.join('')}`;
}

/** A tumbling window stays one, so that the answers are as many as before. */
function stretched(description, stretch) {
  const { range, step } = description;
  return { ...description, range: range * stretch, step: step === range ? step * stretch : step };
}

function entrantOf(setting, query, { form, stretch = 1, sensors = SENSORS, isCql }) {
  const description = stretched(DESCRIPTIONS[query], stretch);
  const window = `[RANGE PT${description.range}S STEP PT${description.step}S]`;
  const { settings, files } = workloadParts();
  files['sensors.csv'] = sensorTable(sensors, form);
  files[`${query}.rq`] = workloadFile(`${query}.rq`).replace(/\[RANGE.*\]/, window);
  if (isCql) {
    files['views.sql'] = workloadFile('views.sql');
    settings.queries = ['views.sql'];
  }
  if (form === 'text') {
    const columns = { ts: 'timestamp', sensor: 'string', value: 'double' };
    Object.assign(settings.streams.readings, { columns, time: 'ts' });
    settings.tables.sensors.columns.id = 'string';
  }
  const project = writeProject(setting.folder, settings, files);
  const sizes = sizesFor(setting, query);
  const input = (rows) => readings(setting.folder, rows, { sensors, form });
  const output = (rows) => join(rows === sizes[0] ? project : setting.folder, 'answers.csv');
  return {
    sizes,
    run: (rows) => runOntide(project, query, input(rows), output(rows)),
    fault() {
      const expected = directAnswers(readData(input(sizes[0]), files['sensors.csv']), description);
      return difference(expected, readFileSync(output(sizes[0]), 'latin1'));
    },
  };
}

/** Measures the chosen variants beside one run of the plain workload. Yields the targets that are missed. */
export async function* variants(setting) {
  const chosen = [['plain', {}], ...Object.entries(VARIANTS).filter(([name]) => setting.parts.includes(name))];
  console.log(`\nVariants of the workload: steady rows a ${clockName(setting)}, CSV to CSV`);
  printRow('', 'rows', 'rows/s', 'cost a row', 'at most', 'answers');
  for (const query of setting.queries) {
    const entrants = chosen.map(([, variant]) => entrantOf(setting, query, variant));
    const rates = await steadyRates(setting, entrants);
    for (const [at, [name, { most }]] of chosen.entries()) {
      const [fault, cost] = [entrants[at].fault(), rates[0] / rates[at]];
      const figures = [whole(entrants[at].sizes[1]), whole(rates[at]), cost.toFixed(2), `${most ?? ''}`];
      printRow(`${query}, ${name}`, ...figures, fault ? 'wrong' : 'right');
      if (fault) yield `${query}, ${name}: the answers are not those of a direct computation: ${fault}`;
      if (most && !(cost <= most))
        yield `${query}, ${name}: a row costs ${cost.toFixed(2)} times as much, over ${most}`;
    }
  }
}
