// Ontide's lasting facts against their definitions, and live against a replay.

import { outputOf } from '../../reference/evaluate.js';
import { lastingTimeline } from '../../reference/lasting/evaluate.js';
import type { Answer } from '../../reference/scenario.js';
import { expectSameRows, spellAnswer } from '../answers.js';
import { filesOf } from '../files.js';
import type { Dice } from '../generate/dice.js';
import { checkPushed } from '../live.js';
import { replayedUntil } from '../planned.js';
import type { LastingCase } from './cases.js';

/**
 * With no step, RSTREAM must speak when an event or the answer changes, but for the emptying of a NOW window. It may
 * also speak when a fact starts or ends without changing the answer.
 */
function spokenAt(all: readonly Answer[], instants: readonly number[], spoken: readonly Answer[]): Answer[] {
  const rowsOf = (answer: Answer | undefined): string => spellAnswer(answer && { ...answer, time: 0 }, false);
  return all.filter(({ time }, at) => {
    const hasChanged = at > 0 && rowsOf(all[at - 1]) !== rowsOf(all[at]) && !instants.includes(time - 1);
    return hasChanged || instants.includes(time) || spoken.some((answer) => answer.time === time);
  });
}

export async function checkLasting(scenario: LastingCase): Promise<void> {
  const { query, until } = scenario;
  const answers = await replayedUntil(filesOf(scenario), until);
  const { instants, candidates, datasetAt } = lastingTimeline(scenario, until);
  const all = outputOf(query, { instants: candidates, datasetAt });
  expectSameRows(answers, query.operator === 'RSTREAM' ? spokenAt(all, instants, answers) : all);
}

export async function checkLastingLive(scenario: LastingCase, dice: Dice): Promise<void> {
  const expected = await replayedUntil(filesOf(scenario), scenario.until);
  await checkPushed((settings) => filesOf(scenario, settings), scenario, scenario.until, expected, dice);
}
