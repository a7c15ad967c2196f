// Random projects whose answers need facts that outlast their events.

import type fc from 'fast-check';
import { outputOf } from '../../reference/evaluate.js';
import { holdersIn, isRecursiveInTime } from '../../reference/lasting/dependencies.js';
import { lastingTimeline } from '../../reference/lasting/evaluate.js';
import { Past } from '../../reference/lasting/past.js';
import { timeOf } from '../../reference/rows.js';
import { type Answer, type Axiom, type Pattern, SECOND, type Scenario, type World } from '../../reference/scenario.js';
import { boundBy } from '../../reference/scope.js';
import { evaluateStarql } from '../../reference/starql/evaluate.js';
import type { StarqlQuery } from '../../reference/starql/query.js';
import { isSafe } from '../../reference/starql/variables.js';
import { spellAnswer, varietyOf } from '../answers.js';
import { arbitrary } from '../generate/arbitrary.js';
import type { Dice } from '../generate/dice.js';
import { type Plant, randomPlant, randomSensorWorld } from '../generate/sensors.js';
import { smallerScenarios } from '../generate/shrink.js';
import { type WrittenCase, randomStarql } from '../starql/cases.js';
import { isDefined, smallerCases } from '../starql/shrink.js';
import { randomTemporalAxioms } from './axioms.js';
import { LastingQueryMaker } from './queries.js';

export interface LastingCase extends Scenario {
  readonly until: number;
}

const randomLastingPlant = (dice: Dice): Plant =>
  randomPlant(dice, ['integers', 'integers', 'doubles', 'odd doubles', 'numbers', 'anything'], 12);

/** Late enough for facts to expire. */
function randomEnd(dice: Dice, { sources }: World): number {
  return (Math.max(...sources.flatMap(({ rows }) => rows.map(({ t }) => Number(t)))) + dice.between(0, 7)) * SECOND;
}

/** Whatever the stream operator, at each whole second at which the answer may change. */
export function wholeAnswersOf(scenario: LastingCase): Answer[] {
  const { candidates, datasetAt } = lastingTimeline(scenario, scenario.until);
  const instants = candidates.filter((time) => time % SECOND === 0);
  return outputOf({ ...scenario.query, operator: 'RSTREAM' }, { instants, datasetAt });
}

function hasLastingFact(world: World): boolean {
  const past = new Past(world);
  return world.sources.some(({ name, rows }) => rows.some((row) => past.triplesAt(name, timeOf(row)).length > 0));
}

/** Whether the answers differ from those with only the axioms that are not temporal. */
export function needsTime<T extends World>(world: T, answersOf: (world: T) => Answer[]): boolean {
  if (!hasLastingFact(world)) return false;
  const isTimeless = (axiom: Axiom): boolean => holdersIn([axiom]).length === 0;
  const spell = (it: T): string => answersOf(it).reduce((text, answer) => text + spellAnswer(answer, false), '');
  return spell(world) !== spell({ ...world, axioms: world.axioms.filter(isTimeless) });
}

function randomCase(dice: Dice, hasHolds: boolean): LastingCase {
  const isAimed = dice.chance(0.85);
  for (;;) {
    const plant = randomLastingPlant(dice);
    const world = randomSensorWorld(dice, plant);
    const { axioms, defined } =
      hasHolds && dice.chance(0.7) ? { axioms: [], defined: [] } : randomTemporalAxioms(dice, plant);
    const streams = world.sources.map(({ name }) => name);
    const query = new LastingQueryMaker(dice, plant, streams, defined).query(hasHolds);
    const scenario = { ...world, axioms, query, until: randomEnd(dice, world) };
    if (!isAimed || (hasHolds ? varietyOf(wholeAnswersOf(scenario)) > 1 : needsTime(scenario, wholeAnswersOf))) {
      return scenario;
    }
  }
}

/** Each HOLDS has its streams, and the variables that its end compares. */
function isWhole(where: readonly Pattern[], streams: readonly (string | undefined)[]): boolean {
  return where.every((pattern) => {
    if (pattern.kind === 'union') return isWhole(pattern.branches.flat(), streams);
    if (pattern.kind !== 'HOLDS') return !('where' in pattern) || isWhole(pattern.where, streams);
    const { on, until } = pattern;
    const isCompared = !until?.test || boundBy(pattern.where).includes(until.test[2]);
    const inner = [...pattern.where, ...(until?.where ?? [])];
    const hasMatches = pattern.where.some(({ kind }) => kind !== 'filter');
    return isCompared && hasMatches && [on, until?.on].every((it) => streams.includes(it)) && isWhole(inner, streams);
  });
}

function* smallerLasting(scenario: LastingCase): Generator<LastingCase> {
  for (const smaller of smallerScenarios(scenario)) {
    const streams = [undefined, ...smaller.sources.map(({ name }) => name)];
    const isSound = isWhole(smaller.query.form.where, streams) && !isRecursiveInTime(smaller.axioms);
    if (isSound) yield { ...smaller, until: scenario.until };
  }
}

export const axiomCases: fc.Arbitrary<LastingCase> = arbitrary((dice) => randomCase(dice, false), smallerLasting);
export const holdsCases: fc.Arbitrary<LastingCase> = arbitrary((dice) => randomCase(dice, true), smallerLasting);

/** No rule says what holds in a stretch, or in a state that lies outside one of the windows. */
function hasTimedStates({ windows, stretch }: StarqlQuery): boolean {
  const timings = new Set(windows.map(({ from, to, slide }) => [from, to, slide].join()));
  return stretch === undefined && timings.size === 1 && windows[0].slide !== undefined;
}

export const starqlAnswers = (written: WrittenCase): Answer[] => evaluateStarql(written, written.until);

function randomStarqlCase(dice: Dice): WrittenCase {
  for (;;) {
    const plant = randomLastingPlant(dice);
    const { axioms, defined } = randomTemporalAxioms(dice, plant);
    const world = { ...randomSensorWorld(dice, plant), axioms };
    const classes = [...defined, ...defined, plant.names.classes[0]];
    const loose = randomStarql(dice, { ...plant, names: { ...plant.names, classes } }, world, 'any');
    const { from, to, slide = 1 } = loose.windows[0];
    const starql = { ...loose, stretch: undefined, windows: loose.windows.map((it) => ({ ...it, from, to, slide })) };
    const written = { ...world, starql, habits: [], until: randomEnd(dice, world) };
    if (isSafe(starql) && isDefined(written) && needsTime(written, starqlAnswers)) return written;
  }
}

export const stateCases: fc.Arbitrary<WrittenCase> = arbitrary(randomStarqlCase, function* (written) {
  for (const smaller of smallerCases(written)) {
    if (hasTimedStates(smaller.starql) && !isRecursiveInTime(smaller.axioms)) yield smaller;
  }
});
