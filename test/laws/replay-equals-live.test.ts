import { describe } from 'vitest';
import { Ontide, OntideError, type SubscribeOptions, replay } from '../../src/index.js';
import { eventTimes } from '../reference/dataset.js';
import { timeOf } from '../reference/rows.js';
import type { Answer, Scenario } from '../reference/scenario.js';
import { instantsOf } from '../reference/windows.js';
import { writeProject } from '../support/project.js';
import { collect, expectSameAnswers } from './answers.js';
import { filesOf } from './files.js';
import type { Dice } from './generate/dice.js';
import { type Push, randomPushes } from './generate/pushes.js';
import { law } from './law.js';
import { queryText } from './query-text.js';

const iso = (seconds: number): string => new Date(seconds * 1000).toISOString();

function replayed(scenario: Scenario): Promise<Answer[]> {
  return collect(replay(writeProject(filesOf(scenario))));
}

function instantsIn(scenario: Scenario): number[] {
  return instantsOf(scenario.query.windows, eventTimes(scenario, scenario.query.windows));
}

interface Joining {
  readonly request: SubscribeOptions;
  readonly midStream?: boolean;
  readonly retain?: string;
}

/** Pushes the rows, ends where a replay would, and gives what one subscriber got and what came before it joined. */
async function live(scenario: Scenario, dice: Dice, joining: Joining): Promise<{ answers: Answer[]; before: Push[] }> {
  const streams = scenario.sources.filter((source) => source.kind === 'stream');
  const pushes = randomPushes(dice, streams);
  const before = pushes.splice(0, joining.midStream ? dice.between(0, pushes.length) : 0);
  const ontide = await Ontide.open(writeProject(filesOf(scenario, { pushed: true, retain: joining.retain })));
  const send = async (batches: readonly Push[]): Promise<void> => {
    for (const { stream, rows, watermark } of batches) {
      await ontide.push(stream, rows, watermark === undefined ? {} : { watermark: iso(watermark) });
      if (dice.chance(0.5)) await ontide.settled();
    }
  };

  let subscription;
  try {
    await send(before);
    subscription = await ontide.subscribe(joining.request);
    await send(pushes);
    const last = instantsIn(scenario).at(-1);
    if (last !== undefined) for (const { name } of streams) await ontide.watermark(name, iso(last + 0.5));
    await ontide.settled();
  } finally {
    await ontide.close();
  }
  return { answers: await collect(subscription), before };
}

function byNameOrText(scenario: Scenario, dice: Dice): SubscribeOptions {
  return dice.chance(0.5) ? { query: 'q' } : { text: queryText(scenario.query) };
}

describe('law 2: replay equals live', () => {
  law('pushed rows give the answers of a replay, in any batches and interleaving', 120, async (scenario, dice) => {
    const { answers } = await live(scenario, dice, { request: { query: 'q' } });
    expectSameAnswers(answers, await replayed(scenario), 'The live service');
  });

  law('a subscriber that joins in mid-stream gets every instant from then on', 80, async (scenario, dice) => {
    const { answers, before } = await live(scenario, dice, { request: byNameOrText(scenario, dice), midStream: true });
    const reached = Math.max(...before.flatMap(({ rows, watermark }) => [...rows.map(timeOf), watermark ?? -Infinity]));
    const from = Math.min(reached + 1, answers[0]?.time ?? Infinity);
    const expected = (await replayed(scenario)).filter(({ time }) => time >= from);
    expectSameAnswers(answers, expected, 'The late subscriber');
  });

  law('`after` gives every later instant once, or says that the rows are gone', 80, async (scenario, dice) => {
    const instants = instantsIn(scenario);
    if (instants.length === 0) return;
    const after = dice.pick(instants) + dice.pick([0, 0, 0, -0.5, -20]);
    const retain = dice.pick(['P1D', 'P1D', undefined]);
    const request = { ...byNameOrText(scenario, dice), after: iso(after) };
    try {
      const { answers } = await live(scenario, dice, { request, midStream: true, retain });
      const expected = (await replayed(scenario)).filter(({ time }) => time > after);
      expectSameAnswers(answers, expected, `With after at ${after} s, the subscriber`);
    } catch (error) {
      const rowsAreGone = retain === undefined && error instanceof OntideError && error.code === 'limit';
      if (!rowsAreGone) throw error;
    }
  });
});
