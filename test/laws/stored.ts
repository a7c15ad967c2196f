// A scenario's rows spread over the tiers of the row log: a history file, a store, and a cache that holds next to nothing.

import { join } from 'node:path';
import { replay } from '../../src/index.js';
import { Service } from '../../src/runtime/live/service.js';
import { openSubscription } from '../../src/runtime/live/subscribers/answer-queue.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { decodePushed } from '../../src/sources/decode.js';
import { MemoryLog } from '../../src/store/memory-log.js';
import { boundsOf, timelineOf } from '../reference/evaluate.js';
import { acceptedRows, timeOf } from '../reference/rows.js';
import { type Answer, SECOND, type Scenario, type Source } from '../reference/scenario.js';
import { isoTime } from '../reference/terms.js';
import { type Files, writeProject } from '../support/project.js';
import type { TimedBindings } from '../support/readings.js';
import { collect, expectSameAnswers } from './answers.js';
import { filesOf } from './files.js';
import type { Dice } from './generate/dice.js';
import { type Push, randomPushes } from './generate/pushes.js';
import { pushable } from './live.js';
import { queryText } from './query-text.js';

const isStream = ({ kind }: Source): boolean => kind === 'stream';

function replayed(files: Files): Promise<Answer[]> {
  async function* answersOfQ(): AsyncGenerator<TimedBindings> {
    for await (const answer of replay(writeProject(files))) if (answer.query === 'q') yield answer;
  }
  return collect(answersOfQ());
}

/** `after` is asked of `request` somewhere among the pushes of `own`. */
async function resumed(own: Scenario, whole: Scenario, files: Files, dice: Dice, isStored: boolean): Promise<void> {
  const { instants } = timelineOf(whole, whole.query);
  if (instants.length === 0) return;
  const end = Math.max(boundsOf(whole, whole.query).last, ...instants);
  const after = dice.pick(instants) + dice.pick([0, 0, -0.5, -20, -1000]) * SECOND;
  const streams = own.sources.filter(isStream);
  const pushes = randomPushes(dice, streams);
  const folder = writeProject(files);
  const options = isStored ? { dataDir: join(folder, 'data'), log: new MemoryLog(0, 1) } : {};
  const service = await Service.open(await loadProject(folder), options);
  const send = async (batches: readonly Push[]): Promise<void> => {
    for (const push of batches) {
      const watermark = push.watermark === undefined ? undefined : isoTime(push.watermark);
      await service.push(push.stream, (shape, clock) => decodePushed(shape, pushable(own, push), clock), watermark);
      if (dice.chance(0.3)) await service.settled();
    }
  };
  let subscription;
  try {
    await service.start();
    await send(pushes.splice(0, dice.between(0, pushes.length)));
    // A registered query may answer from what it has stored, and so is asked less often.
    const query = dice.chance(0.25) ? { query: 'q' } : { name: 'copy', text: queryText(whole.query, 'copy') };
    subscription = await openSubscription(service, { ...query, after: isoTime(after) });
    await send(pushes);
    for (const { name } of streams) await service.announce(name, isoTime(end + 1));
    await service.settled();
  } finally {
    await service.close();
  }
  const answers = (await collect(subscription)).filter(({ time }) => time <= end);
  const expected = (await replayed(filesOf(whole))).filter(({ time }) => time > after);
  expectSameAnswers(whole.query, answers, expected, `With after at ${after / SECOND} s, the subscriber`);
}

export function checkFromStore(scenario: Scenario, dice: Dice): Promise<void> {
  return resumed(scenario, scenario, filesOf(scenario, { pushed: true }), dice, true);
}

/** Each stream's history has its rows up to some time, and the stream itself those from an earlier or the same one. */
function split(scenario: Scenario, dice: Dice, pushed: boolean): { own: Scenario; whole: Scenario; files: Files } {
  const withStreams = (of: Scenario, change: (stream: Source) => Source): Scenario => {
    return { ...of, sources: of.sources.map((source) => (isStream(source) ? change(source) : source)) };
  };
  const whole = withStreams(scenario, (stream) => {
    const rows = acceptedRows(stream).toSorted((a, b) => timeOf(a) - timeOf(b));
    return { ...stream, lateness: undefined, rows };
  });
  const cuts = new Map(whole.sources.map(({ name, rows }) => [name, rows.length > 0 ? timeOf(dice.pick(rows)) : 0]));
  const cutOf = ({ name }: Source): number => cuts.get(name) as number;
  const own = withStreams(whole, (stream) => ({
    ...stream,
    rows: stream.rows.filter((row) => timeOf(row) >= cutOf(stream)),
  }));
  const older = withStreams(whole, (stream) => {
    const last = dice.pick([-1, -1, 5 * SECOND]) + cutOf(stream);
    // Newest first, though rows of one time keep their order.
    return {
      ...stream,
      rows: stream.rows.filter((row) => timeOf(row) <= last).toSorted((a, b) => timeOf(b) - timeOf(a)),
    };
  });
  const files = filesOf(own, { pushed });
  const olderFiles = filesOf(older);
  for (const { name, format } of whole.sources.filter(isStream)) {
    files[`older-${name}.${format}`] = olderFiles[`${name}.${format}`];
    files['ontide.yaml'] = files['ontide.yaml'].replace(`"${name}":{`, `$&"history":"older-${name}.${format}",`);
  }
  return { own, whole, files };
}

export async function checkFromHistory(scenario: Scenario, dice: Dice): Promise<void> {
  // A query's output has nothing of its streams' history.
  if (scenario.upstream) return;
  const { own, whole, files } = split(scenario, dice, true);
  await resumed(own, whole, files, dice, dice.chance(0.3));
}

export async function checkReplayWithHistory(scenario: Scenario, dice: Dice): Promise<void> {
  if (scenario.upstream) return;
  const { own, whole, files } = split(scenario, dice, false);
  const [answers, expected] = [await replayed(files), await replayed(filesOf(whole))];
  const first = timelineOf(own, own.query).instants.at(0) ?? Infinity;
  const from = Math.min(first, answers[0]?.time ?? Infinity);
  expectSameAnswers(
    whole.query,
    answers,
    expected.filter(({ time }) => time >= from),
    'The replay with a history',
  );
}
