// Ontide's STARQL against its definition, against its own plan without the optimiser, and live against a replay.

import { SECOND } from '../../reference/scenario.js';
import { evaluateStarql } from '../../reference/starql/evaluate.js';
import { writeProject } from '../../support/project.js';
import { expectSameRows } from '../answers.js';
import type { Dice } from '../generate/dice.js';
import { checkPushed } from '../live.js';
import { plannedAnswers, replayedUntil } from '../planned.js';
import { type WrittenCase, starqlFiles } from './cases.js';

export async function checkStarql(written: WrittenCase): Promise<void> {
  expectSameRows(await replayedUntil(starqlFiles(written), written.until), evaluateStarql(written, written.until));
}

export async function checkOptimiser(written: WrittenCase): Promise<void> {
  const folder = writeProject(starqlFiles(written));
  const [optimised, plain] = [await plannedAnswers(folder, true), await plannedAnswers(folder, false)];
  expectSameRows(plain, evaluateStarql(written), 'The plan without the optimiser');
  expectSameRows(optimised, plain, 'The optimised plan');
}

export async function checkStarqlLive(written: WrittenCase, dice: Dice): Promise<void> {
  const times = written.sources.flatMap(({ rows }) => rows.map(({ t }) => Number(t) * SECOND));
  const until = written.until ?? Math.max(0, ...times);
  const expected = await replayedUntil(starqlFiles(written), until);
  await checkPushed((settings) => starqlFiles(written, settings), written, until, expected, dice);
}
