// Finds the formulation in which Flink is fastest on this machine. That also warms the JVM up.

import { join } from 'node:path';
import { printRow, whole } from '../../report.js';
import { readings } from '../../workload.js';
import { allFormulations, SHORTLIST } from './formulations.js';

/** The first round finds the JVM cold. */
const ROUNDS = 2;

/** `check` says how the answers to an input differ from Ontide's. `among` takes the place of the shortlist. */
export async function fastestFormulation(setting, flink, query, rows, check, among) {
  const [input, output] = [readings(setting.folder, rows), join(setting.folder, 'flink-trial')];
  const formulations = among ?? (setting.flinkAll ? allFormulations(query) : SHORTLIST[query]);
  const trials = formulations.map((formulation) => ({ formulation, time: Infinity }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const trial of trials) {
      trial.time = Math.min(trial.time, (await flink.run(query, trial.formulation, input, output))[setting.clock]);
      trial.fault ??= check(input, output);
    }
  }
  trials.sort((a, b) => a.time - b.time);
  const best = trials.find(({ fault }) => !fault) ?? trials[0];
  console.log(`\n${query}: Flink's formulations, as whole jobs on ${whole(rows)} rows`);
  printRow('', 'seconds', 'answers');
  for (const trial of trials) {
    const cells = [
      trial.time.toFixed(2),
      trial.fault ? 'differ' : 'agree',
      `  ${trial.formulation.join(', ')}`.padEnd(16),
    ];
    printRow(trial === best ? 'chosen' : '', ...cells);
  }
  return best.formulation;
}
