// What a hundred different queries on one stream cost together, against what one of them costs alone on average.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Answers, difference } from '../compare.js';
import { measure } from '../measure.js';
import { printRow, whole } from '../report.js';
import { clockName, sizesOf, steadyRates } from '../steady.js';
import { COMMAND, readings, workloadParts, writeProject } from '../workload.js';
import { directAnswers, readData } from './direct.js';
import { HUNDRED_QUERIES } from './hundred-queries.js';

const DEFAULT_ROWS = 3_000_000;
const MOST_COST_RATIO = 10;

/** What is wrong in the NDJSON of all the queries. */
function faultsIn(text, data) {
  const given = new Map(HUNDRED_QUERIES.map(({ name }) => [name, new Answers()]));
  for (const line of text.trimEnd().split('\n')) {
    const { query, time, bindings } = JSON.parse(line);
    for (const { figure, sensor, room, kind } of bindings) {
      given.get(query).add(Date.parse(time), (sensor ?? room ?? kind).value, Number(figure.value));
    }
  }
  return HUNDRED_QUERIES.flatMap(({ name, description }) => {
    const fault = difference(directAnswers(data, description), given.get(name));
    return fault ? [`${name}: ${fault}`] : [];
  });
}

/** Yields the targets that are missed. */
export async function* manyQueries(setting) {
  const { folder, givenRows } = setting;
  const { settings, files } = workloadParts();
  for (const { name, text } of HUNDRED_QUERIES) files[`${name}.rq`] = text;
  const project = writeProject(folder, settings, files);
  const sizes = sizesOf(givenRows ?? DEFAULT_ROWS);
  const checked = join(project, 'answers.ndjson');
  const entrantOf = (queries) => ({
    sizes,
    run(rows) {
      const options = ['--source', `readings=${readings(folder, rows)}`, '--format', 'ndjson'];
      const output = queries.length > 1 && rows === sizes[0] ? checked : join(folder, 'answers.ndjson');
      return measure(
        [COMMAND, 'run', project, ...options, ...queries.flatMap(({ name }) => ['--query', name])],
        output,
      );
    },
  });
  const sample = HUNDRED_QUERIES.filter(({ isSample }) => isSample);
  const entrants = [HUNDRED_QUERIES, ...sample.map((query) => [query])].map(entrantOf);
  const [together, ...alone] = await steadyRates(setting, entrants);
  const one = alone.length / alone.reduce((cost, rate) => cost + 1 / rate, 0);
  const faults = faultsIn(readFileSync(checked, 'utf8'), readData(readings(folder, sizes[0]), files['sensors.csv']));

  const ratio = one / together;
  console.log(
    `\nMany queries on one stream: steady rows a ${clockName(setting)}, CSV to NDJSON, on ${whole(sizes[1])} rows`,
  );
  printRow('', 'rows/s', 'cost a row', 'at most', 'answers');
  sample.forEach(({ name }, at) => printRow(`${name} alone`, whole(alone[at]), (one / alone[at]).toFixed(2)));
  printRow('one: their mean cost', whole(one), '1.00');
  const figures = [whole(together), ratio.toFixed(2), `${MOST_COST_RATIO}`, faults.length > 0 ? 'wrong' : 'right'];
  printRow(`all ${HUNDRED_QUERIES.length} together`, ...figures);
  if (faults.length > 0) yield `${faults.length} queries have wrong answers, such as ${faults[0]}`;
  if (!(ratio <= MOST_COST_RATIO)) yield `they cost ${ratio.toFixed(1)} times as much as one, over ${MOST_COST_RATIO}`;
}
