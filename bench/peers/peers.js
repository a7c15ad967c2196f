// Ontide and its peers side by side on the sensor workload, with every peer's answers compared with Ontide's.

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { machine, printRow, whole } from '../report.js';
import { clockName, sizesFor, steadyRates } from '../steady.js';
import { readings, SENSORS } from '../workload.js';
import { chartOf } from './chart.js';
import { checker } from './checker.js';
import { ONTIDE, PEERS, rspJsLack } from './contenders.js';
import { flinkLack, startFlink } from './flink/flink.js';
import { fastestFormulation } from './flink/trial.js';

/** A slow peer gets the first of the rows that the others get. */
export function sizesOfPeer(setting, query, { seconds, sensors = SENSORS }) {
  const [usual, own] = [sizesFor(setting, query), seconds?.[query]?.map((count) => count * sensors)];
  return own && own[1] < usual[1] ? own : usual;
}

function entrantOf(setting, query, name, contender) {
  const { sensors } = contender;
  const sizes = sizesOfPeer(setting, query, contender);
  const input = (rows) => readings(setting.folder, rows, { sensors });
  const output = join(setting.folder, `answers-${name}`);
  const run = (rows) => contender.run(query, input(rows), output, setting);
  return { ...contender, sizes, run, input: input(sizes[1]), output };
}

/** Gives the figures of Ontide and then of each peer. */
async function compare(setting, query, names, flink) {
  const check = checker(setting, query);
  const contenders = { ontide: ONTIDE, ...Object.fromEntries(names.map((name) => [name, PEERS[name]])) };
  if (flink) {
    const [rows] = sizesOfPeer(setting, query, PEERS.flink);
    const formulation = await fastestFormulation(setting, flink, query, rows, check);
    const run = (_, input, output) => flink.run(query, formulation, input, output);
    contenders.flink = { ...PEERS.flink, label: `Flink ${flink.version} SQL`, run };
  }
  const entrants = Object.entries(contenders).map((entry) => entrantOf(setting, query, ...entry));
  const rates = await steadyRates(setting, entrants);
  return entrants.map(({ label, least, sizes, input, output }, at) => {
    const fault = at > 0 ? check(input, output) : undefined;
    rmSync(output, { recursive: true });
    return { label, least, rows: sizes[1], rate: rates[at], ratio: rates[0] / rates[at], fault };
  });
}

/** Yields the targets that are missed. */
function* report(setting, query, [ontide, ...others]) {
  console.log(`\n${query}: steady rows a ${clockName(setting)}, CSV to CSV`);
  printRow('', 'rows', 'rows/s', 'Ontide, times', 'at least', 'answers');
  printRow(ontide.label, whole(ontide.rows), whole(ontide.rate));
  for (const { label, least, rows, rate, ratio, fault } of others) {
    const times = ratio < 100 ? ratio.toFixed(2) : whole(ratio);
    printRow(label, whole(rows), whole(rate), times, `${least ?? ''}`, fault ? 'differ' : 'agree');
    if (fault) yield `${query}: the answers of ${label} differ from Ontide's: ${fault}`;
    if (least && !(ratio >= least)) yield `${query}: ${times} times the speed of ${label}, under ${least}`;
  }
}

/** Yields the targets that are missed. */
export async function* peers(setting) {
  const lacks = { flink: () => flinkLack(setting.flink), 'rsp-js': () => rspJsLack(setting.rspJs) };
  const names = setting.peers.filter((name) => {
    const lack = lacks[name]?.();
    if (lack) setting.skip(name, lack);
    return !lack;
  });
  if (names.length === 0) return setting.skip('peers', 'none is left to compare with');
  const flink = names.includes('flink') ? startFlink(setting.flink, setting.folder) : undefined;
  const figures = {};
  try {
    for (const query of setting.queries) {
      figures[query] = await compare(setting, query, names, flink);
      yield* report(setting, query, figures[query]);
    }
  } finally {
    await flink?.stop();
  }
  if (setting.chart) writeFileSync(setting.chart, chartOf(figures, `Rows a ${clockName(setting)}`, machine()));
}
