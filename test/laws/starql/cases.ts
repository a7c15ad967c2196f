// Random STARQL queries over random sensors, and the projects that hold them.

import type fc from 'fast-check';
import { boundsOf } from '../../reference/evaluate.js';
import { existentialsIn, rulesOf } from '../../reference/rules.js';
import { SECOND, type Triple, type World } from '../../reference/scenario.js';
import { evaluateStarql } from '../../reference/starql/evaluate.js';
import type { Formula, StarqlCase, StarqlQuery, StarqlWindow, Variable } from '../../reference/starql/query.js';
import { freeVariables, isSafe, whereVariables } from '../../reference/starql/variables.js';
import { TYPE } from '../../reference/terms.js';
import { varietyOf } from '../answers.js';
import { type StreamSettings, worldFiles } from '../files.js';
import { arbitrary } from '../generate/arbitrary.js';
import { randomAxioms } from '../generate/axioms.js';
import type { Dice } from '../generate/dice.js';
import { NEAR, type Palette, type Plant, SENSOR, VALUE, randomPlant, randomSensorWorld } from '../generate/sensors.js';
import { FormulaMaker, isValue } from './formulas.js';
import { randomPairFormula } from './pairs.js';
import { isDefined, smallerCases } from './shrink.js';
import { HABITS, type Habit, starqlText } from './text.js';

export interface WrittenCase extends StarqlCase {
  readonly habits: readonly Habit[];
  readonly until?: number;
}

type Timing = Pick<StarqlQuery, 'windows' | 'pulse' | 'stretch'>;

const TAME: readonly Palette[] = ['integers', 'doubles'];
const WILD: readonly Palette[] = ['odd doubles', 'numbers', 'strings', 'anything'];

export function starqlFiles(written: WrittenCase, settings?: StreamSettings): Record<string, string> {
  const files = worldFiles(written, settings);
  const project = files['ontide.yaml'].replace('*.rq', '*.starql');
  return { ...files, 'ontide.yaml': project, 'q.starql': starqlText(written.starql, written.habits) };
}

function randomTiming(dice: Dice, world: World, first: number): Timing {
  const streams = world.sources.map(({ name }) => name);
  const slide = dice.pick([1, 1, 2, 3, undefined]);
  const windows = dice.list(streams.length, dice.pick([streams.length, streams.length, 2]), (index): StarqlWindow => {
    const to = dice.chance(0.12) ? dice.between(1, 2) : 0;
    return {
      name: `window${index}`,
      stream: streams[index % streams.length],
      from: to + dice.pick([0, 2, 3, 3, 4, 4, 5, 6, 8]),
      to,
      slide: dice.chance(0.8) ? slide : dice.pick([1, 2, 4, undefined]),
      lag: dice.chance(index < streams.length ? 0.08 : 0.7) ? dice.between(1, 4) : undefined,
    };
  });
  const maybe = (chance: number, low: number, high: number): number | undefined =>
    dice.chance(chance) ? first + dice.between(low, high) * SECOND : undefined;
  const pulse = { frequency: dice.between(1, 3), start: maybe(0.6, -5, 4), end: maybe(0.3, 5, 14) };
  return {
    windows,
    pulse: dice.chance(0.3) ? pulse : undefined,
    stretch: dice.chance(0.15) ? dice.between(2, 3) : undefined,
  };
}

/** A formula over any variables, or about pairs of states. */
export type Aim = 'any' | 'pairs';

function randomWhere(dice: Dice, maker: FormulaMaker): Triple[] {
  return dice.weighted<Triple[]>(
    [8, () => []],
    [8, () => [['?s', TYPE, SENSOR]]],
    [1, () => [maker.typed('?s')]],
    [1, () => [['?s', NEAR, dice.pick(['?ta', '_:near'])]]],
  );
}

function randomHaving(dice: Dice, maker: FormulaMaker, bound: readonly Variable[]): Formula {
  const isExistential = dice.chance(0.3);
  const free = [dice.chance(isExistential ? 0.7 : 0.15) && '?x', dice.chance(0.1) && '#k', dice.chance(0.1) && '?tb'];
  const scope = ['?s', ...bound, ...free.filter((it) => it !== false)];
  const depth = dice.pick([1, 2, 2, 2, 3]);
  return isExistential ? maker.exists(scope, depth) : maker.formula(scope, depth);
}

function randomAggregates(dice: Dice, plant: Plant, shown: Variable[]): StarqlQuery['head'] {
  const values = shown.filter(isValue);
  const aggregate = (): string =>
    dice.weighted(
      [2, () => 'COUNT(*)'],
      [shown.length > 0 ? 2 : 0, () => `COUNT(${dice.pick(['', 'DISTINCT '])}${dice.pick(shown)})`],
      [
        values.length > 0 && TAME.includes(plant.palette) ? 8 : 0,
        () => `${dice.pick(['SUM', 'AVG', 'MIN', 'MAX'])}(${dice.pick(values)})`,
      ],
    );
  const groupBy = shown.filter((variable) => !isValue(variable) && dice.chance(0.75));
  const aggregates = dice.list(1, 2, (index) => ({ variable: `?result${index}`, expression: aggregate() }));
  const columns = [...groupBy.map((variable) => ({ variable })), ...aggregates];
  return { kind: 'select', columns, groupBy, having: dice.chance(0.2) ? `${aggregate()} > 1` : undefined };
}

function randomHead(dice: Dice, plant: Plant, query: StarqlQuery, mayAggregate: boolean): StarqlQuery['head'] {
  const shown = [...whereVariables(query), ...freeVariables(query)].map((variable) => variable.replace('#', '?'));
  if (shown.length === 0 || (mayAggregate && dice.chance(query.having.kind === 'EXISTS' ? 0.45 : 0.08))) {
    return randomAggregates(dice, plant, shown);
  }
  const chosen = dice.chance(0.75) ? shown : dice.some(1, shown.length, shown);
  if (dice.chance(0.9)) {
    return { kind: 'select', distinct: dice.chance(0.2), columns: chosen.map((variable) => ({ variable })) };
  }
  const subject = chosen.includes('?s') ? '?s' : SENSOR;
  return { kind: 'construct', template: chosen.map((variable) => [subject, VALUE, variable]) };
}

export function randomStarql(dice: Dice, plant: Plant, world: World, aim: Aim): StarqlQuery {
  const windows = world.sources.map(({ name }) => ({ name, stream: name, extent: { kind: 'now' } as const }));
  const { first } = boundsOf(world, { windows });
  const timing = randomTiming(dice, world, Number.isFinite(first) ? first : 0);
  const names = timing.windows.map(({ name }) => name);
  const maker = new FormulaMaker(dice, plant, names);
  const where = randomWhere(dice, maker);
  const bound = where.flat().filter((part) => part === '?ta');
  const having = aim === 'pairs' ? randomPairFormula(dice, maker, plant) : randomHaving(dice, maker, bound);
  const query: StarqlQuery = { ...timing, where, having, head: { kind: 'select', columns: [] } };
  const implies = existentialsIn(world.axioms.flatMap(rulesOf)).length > 0;
  return { ...query, head: randomHead(dice, plant, query, !implies) };
}

function randomCase(dice: Dice, aim: Aim): WrittenCase {
  const palettes: readonly Palette[] =
    aim === 'pairs' ? [...TAME, ...WILD, ...WILD, 'huge'] : [...TAME, ...TAME, ...WILD];
  const variety = dice.pick([0, 2, 2, 2, 3, 3, 3]);
  for (;;) {
    const plant = randomPlant(dice, palettes, aim === 'pairs' ? 14 : 10);
    const reasons = dice.chance(aim === 'pairs' ? 0.1 : 0.4);
    const axioms = reasons ? randomAxioms(dice, plant.names, dice.pick(['ql', 'inference']), false) : [];
    const world = { ...randomSensorWorld(dice, plant), axioms };
    const starql = randomStarql(dice, plant, world, aim);
    const last = Math.max(...world.sources.flatMap(({ rows }) => rows.map(({ t }) => Number(t))));
    const until = aim === 'any' && dice.chance(0.4) ? (last + dice.between(0, 8)) * SECOND : undefined;
    const written = { ...world, starql, until, habits: HABITS.filter(() => dice.chance(0.35)) };
    if (isSafe(starql) && isDefined(written) && varietyOf(evaluateStarql(written, until)) >= variety) return written;
  }
}

export const starqlCases = (aim: Aim): fc.Arbitrary<WrittenCase> =>
  arbitrary((dice) => randomCase(dice, aim), smallerCases);
