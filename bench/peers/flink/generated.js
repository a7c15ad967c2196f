// The SQL that `ontide deploy` writes against hand-written Flink SQL, in one JVM and over one file of the same rows.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { printRow, whole } from '../../report.js';
import { clockName, steadyRates } from '../../steady.js';
import { readings } from '../../workload.js';
import { checker } from '../checker.js';
import { PEERS } from '../contenders.js';
import { sizesOfPeer } from '../peers.js';
import { deployedAnswers, deployedJob } from './deployed.js';
import { flinkLack, startFlink } from './flink.js';
import { allFormulations, GENERAL_SHORTLIST, isShortcut, settingsOf, SHORTLIST } from './formulations.js';
import { fastestFormulation } from './trial.js';

/** The generated SQL's time over that of the hand-written. */
const MOST = 1.3;

async function handWritten(setting, flink, query, sizes, check, among) {
  const onOneFile = { run: (...job) => flink.run(...job, 1) };
  const formulation = await fastestFormulation(setting, onOneFile, query, sizes[0], check, among);
  const output = join(setting.folder, `answers-${formulation[0]}`);
  const run = (rows) => onOneFile.run(query, formulation, readings(setting.folder, rows), output);
  const label = isShortcut(formulation) ? 'By hand, for no gaps' : 'By hand';
  return { label, formulation, sizes, run, answers: () => output };
}

function generated({ folder }, flink, query, sizes, parallelism) {
  const jobs = new Map(sizes.map((rows) => [rows, deployedJob(folder, query, readings(folder, rows), parallelism)]));
  const run = (rows) => {
    const { script, output } = jobs.get(rows);
    rmSync(output, { recursive: true, force: true });
    return flink.runScript(script);
  };
  return { label: 'Generated', sizes, run, answers: () => deployedAnswers(jobs.get(sizes[1]).output) };
}

/** Yields the targets that are missed. */
async function* compare(setting, flink, query) {
  const sizes = sizesOfPeer(setting, query, PEERS.flink);
  const check = checker(setting, query);
  const all = setting.flinkAll
    ? allFormulations(query)
    : [...GENERAL_SHORTLIST[query], ...SHORTLIST[query].filter(isShortcut)];
  const rivals = [];
  for (const among of [all.filter((each) => !isShortcut(each)), all.filter(isShortcut)]) {
    if (among.length > 0) rivals.push(await handWritten(setting, flink, query, sizes, check, among));
  }
  const parallelism = settingsOf(rivals[0].formulation)['parallelism.default'];
  const entrants = [generated(setting, flink, query, sizes, parallelism), ...rivals];
  // The trial has warmed the JVM up for the others. A slow short run would flatter the steady rate.
  await entrants[0].run(sizes[0]);
  const rates = await steadyRates(setting, entrants);

  console.log(
    `\n${query}: steady rows a ${clockName(setting)} on Flink ${flink.version}, at parallelism ${parallelism}`,
  );
  printRow('', 'rows', 'rows/s', 'Generated takes', 'at most', 'answers');
  for (const [at, { label, answers }] of entrants.entries()) {
    const fault = check(readings(setting.folder, sizes[1]), answers());
    const times = (rates[at] / rates[0]).toFixed(2);
    printRow(
      label,
      whole(sizes[1]),
      whole(rates[at]),
      at > 0 ? times : '',
      at === 1 ? `${MOST}` : '',
      fault ? 'differ' : 'agree',
    );
    if (fault) yield `${query}: the answers of "${label}" differ from Ontide's: ${fault}`;
    if (at === 1 && !(rates[at] / rates[0] <= MOST))
      yield `${query}: ${times} times the time of hand-written SQL, over ${MOST}`;
  }
}

/** Yields the targets that are missed. */
export async function* generatedSql(setting) {
  const lack = flinkLack(setting.flink);
  if (lack) return setting.skip('generated-sql', lack);
  const flink = startFlink(setting.flink, setting.folder);
  try {
    for (const query of setting.queries) yield* compare(setting, flink, query);
  } finally {
    await flink.stop();
  }
}
