// A scenario's rows pushed to a live service, and the ways in which its subscribers must agree with a replay.

import { Parser } from 'n3';
import { Ontide, OntideError, type SubscribeOptions, replay } from '../../src/index.js';
import { boundsOf, timelineOf } from '../reference/evaluate.js';
import { sourceNamed } from '../reference/mapping.js';
import { timeOf } from '../reference/rows.js';
import { type Answer, SECOND, type Scenario, type World } from '../reference/scenario.js';
import { isoTime } from '../reference/terms.js';
import { type Files, writeProject } from '../support/project.js';
import type { TimedBindings } from '../support/readings.js';
import { collect, expectSameAnswers, expectSameRows } from './answers.js';
import { type StreamSettings, filesOf, trigText } from './files.js';
import type { Dice } from './generate/dice.js';
import { type Push, randomPushes } from './generate/pushes.js';
import { queryText } from './query-text.js';

export const FOR_EVER = 'P9999D';

interface Joining {
  readonly request: SubscribeOptions;
  readonly midStream?: boolean;
  readonly retain?: string;
}

/** With every query of the project running, where law 1 runs only those that are needed. */
async function* answersOfQ(scenario: Scenario): AsyncGenerator<TimedBindings> {
  for await (const answer of replay(writeProject(filesOf(scenario)))) if (answer.query === 'q') yield answer;
}

const replayed = (scenario: Scenario): Promise<Answer[]> => collect(answersOfQ(scenario));

export function pushable(world: World, { stream, rows }: Push): readonly object[] {
  return sourceNamed(world, stream).format === 'trig' ? new Parser().parse(trigText(rows)) : rows;
}

interface Received {
  readonly answers: Answer[];
  /** What came before the subscriber joined. */
  readonly before: Push[];
}

/** Pushes the rows to a project whose streams have no files, and closes every instant up to `end`. */
export async function pushTo(files: Files, world: World, end: number, dice: Dice, joining: Joining): Promise<Received> {
  const streams = world.sources.filter((source) => source.kind === 'stream');
  const pushes = randomPushes(dice, streams);
  const before = pushes.splice(0, joining.midStream ? dice.between(0, pushes.length) : 0);
  const ontide = await Ontide.open(writeProject(files));
  const send = async (batches: readonly Push[]): Promise<void> => {
    for (const push of batches) {
      const watermark = push.watermark === undefined ? undefined : isoTime(push.watermark);
      await ontide.push(push.stream, pushable(world, push), { watermark });
      if (dice.chance(0.5)) await ontide.settled();
    }
  };

  let subscription;
  try {
    await send(before);
    subscription = await ontide.subscribe(joining.request);
    await send(pushes);
    if (end > -Infinity) for (const { name } of streams) await ontide.watermark(name, isoTime(end + 1));
    await ontide.settled();
  } finally {
    await ontide.close();
  }
  return { answers: await collect(subscription), before };
}

/** Ends where a replay would. */
async function live(scenario: Scenario, dice: Dice, joining: Joining): Promise<Received> {
  const end = Math.max(boundsOf(scenario, scenario.query).last, ...timelineOf(scenario, scenario.query).instants);
  const files = filesOf(scenario, { pushed: true, retain: joining.retain });
  const { answers, before } = await pushTo(files, scenario, end, dice, joining);
  // An output's watermark is its next possible instant, which lets its reader go on past the end of a replay.
  return { answers: scenario.upstream ? answers.filter(({ time }) => time <= end) : answers, before };
}

function reachedBy(pushes: readonly Push[]): number {
  return Math.max(...pushes.flatMap(({ rows, watermark }) => [...rows.map(timeOf), watermark ?? -Infinity]));
}

export function byNameOrText(scenario: Scenario, dice: Dice): SubscribeOptions {
  return dice.chance(0.5) ? { query: 'q' } : { text: queryText(scenario.query, 'copy') };
}

export async function checkFromTheStart(scenario: Scenario, dice: Dice): Promise<void> {
  const { answers } = await live(scenario, dice, { request: { query: 'q' } });
  expectSameAnswers(scenario.query, answers, await replayed(scenario), 'The live service');
}

export async function checkMidStream(scenario: Scenario, dice: Dice): Promise<void> {
  const { query, upstream } = scenario;
  // Unless it retains more, a stream keeps only what its sliding windows need.
  const reachesBack = upstream !== undefined || query.windows.some(({ extent }) => extent.kind !== 'sliding');
  const joining = {
    request: byNameOrText(scenario, dice),
    midStream: true,
    retain: reachesBack ? FOR_EVER : undefined,
  };
  const { answers, before } = await live(scenario, dice, joining);
  const reached = reachedBy(before);
  // An output's watermark is already at its next instant, so its reader may have answered up to there.
  const answered = upstream
    ? (timelineOf(scenario, upstream).instants.find((time) => time > reached) ?? Infinity)
    : reached;
  const from = Math.min(answered + 1, answers[0]?.time ?? Infinity);
  const expected = (await replayed(scenario)).filter(({ time }) => time >= from);
  expectSameAnswers(query, answers, expected, 'The late subscriber');
}

export async function checkResuming(scenario: Scenario, dice: Dice): Promise<void> {
  const { instants } = timelineOf(scenario, scenario.query);
  if (instants.length === 0) return;
  const after = dice.pick(instants) + dice.pick([0, 0, 0, -0.5, -20]) * SECOND;
  const retain = dice.pick([FOR_EVER, FOR_EVER, undefined]);
  const request = { ...byNameOrText(scenario, dice), after: isoTime(after) };
  try {
    const { answers } = await live(scenario, dice, { request, midStream: true, retain });
    const expected = (await replayed(scenario)).filter(({ time }) => time > after);
    expectSameAnswers(scenario.query, answers, expected, `With after at ${after / SECOND} s, the subscriber`);
  } catch (error) {
    const rowsAreGone = retain === undefined && error instanceof OntideError && error.code === 'limit';
    if (!rowsAreGone) throw error;
  }
}

/** For a project of any kind, whose replay up to `until` gave `expected`. A late subscriber gets the rest of that. */
export async function checkPushed(
  filesWith: (settings: StreamSettings) => Files,
  world: World,
  until: number,
  expected: readonly Answer[],
  dice: Dice,
): Promise<void> {
  const midStream = dice.chance(0.4);
  const files = filesWith({ pushed: true, retain: midStream ? FOR_EVER : undefined });
  const { answers, before } = await pushTo(files, world, until, dice, { request: { query: 'q' }, midStream });
  const from = Math.min(reachedBy(before) + 1, answers[0]?.time ?? Infinity);
  expectSameRows(
    answers.filter(({ time }) => time <= until),
    expected.filter(({ time }) => time >= from),
    midStream ? 'The late subscriber' : 'The live service',
  );
}
