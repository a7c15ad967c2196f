// Formulas about pairs of states, which adjacent readings or an extreme one may decide, and their near misses.

import type { Triple } from '../../reference/scenario.js';
import { type Formula, MAX, type Variable } from '../../reference/starql/query.js';
import type { Dice } from '../generate/dice.js';
import type { Plant } from '../generate/sensors.js';
import { COMPARISONS, and, exists, forall, not, plus, test } from './build.js';
import type { FormulaMaker } from './formulas.js';

const [I, J, K, L, X, Y] = ['#i', '#j', '#k', '#l', '?xa', '?xb'];
const TRANSITIVE = ['<', '<=', '<=', '=', '>=', '>'] as const;

const graph = (index: Variable, triples: readonly Triple[]): Formula => ({ kind: 'GRAPH', index, triples });

function randomOrder(dice: Dice): Formula {
  return dice.weighted(
    [14, () => test(I, '<', J)],
    [3, () => test(J, '>', I)],
    [2, () => test(J, '<', I)],
    [1, () => not(test(I, '>=', J))],
    [2, () => test(I, dice.pick(['<=', '<=', '!=']), J)],
    [2, () => test(plus(I, 1), dice.pick(['<', '<=', '=']), J)],
  );
}

function randomComparison(dice: Dice): Formula {
  const [left, right] = dice.chance(0.75) ? [X, Y] : [Y, X];
  const plain = (): Formula => test(left, dice.pick(TRANSITIVE), right);
  return dice.weighted<Formula>(
    [14, plain],
    [5, () => not(test(left, dice.pick(COMPARISONS), right))],
    [1, () => test(left, '!=', right)],
    [2, () => test(plus(left, dice.pick([1, -1])), dice.pick(TRANSITIVE), right)],
    [1, () => test(plus(left, 1), dice.pick(TRANSITIVE), plus(right, 1))],
    [1, () => test({ operator: '-', left, right }, dice.pick(TRANSITIVE), dice.between(0, 1))],
    [2, () => ({ kind: dice.pick(['AND', 'OR']), parts: [plain(), plain()] })],
  );
}

/** Further premises, which may treat the two states alike or not. */
function randomConditions(dice: Dice, maker: FormulaMaker, sensor: string): Formula[] {
  const [operator, limit, typed] = [dice.pick(COMPARISONS), maker.constant(), maker.typed(sensor)];
  const both = dice.weighted<Formula[]>(
    [3, () => [test(X, operator, limit), test(Y, operator, limit)]],
    [1, () => [test(X, operator, limit), test(Y, operator, maker.constant())]],
    [2, () => [graph(I, [typed]), graph(J, [typed])]],
    [1, () => [not(graph(I, [typed])), not(graph(J, [typed]))]],
    [1, () => [test(I, operator, 1), test(J, operator, plus(MAX, -1))]],
    [1, () => [test(X, '!=', Y), test({ operator: '-', left: J, right: I }, '<=', 2)]],
  );
  return dice.some(1, 2, both);
}

/** Mostly on the side on which it also bounds the other index. */
function randomBound(dice: Dice, limit: Variable): Formula {
  const operator = dice.pick(['<', '<', '<=']);
  const [inner, outer] = limit === K ? [J, I] : [I, J];
  const index = dice.chance(0.8) ? inner : outer;
  if (dice.chance(0.06)) return test(index, dice.pick(['=', '!=']), limit);
  return limit === K ? test(index, operator, K) : test(L, operator, index);
}

function pairsOfReadings(dice: Dice, maker: FormulaMaker, plant: Plant, limits: readonly Variable[]): Formula {
  const sensor = dice.pick(['?s', '?s', '?s', '?s', '?s', '?s', '?t']);
  const others = plant.hasObservations && dice.chance(0.3) ? ['?oa', '?ob'] : [];
  const later = dice.chance(0.08) ? dice.pick([...plant.names.things, maker.fresh('_:b')]) : sensor;
  const variables = [I, J, X, Y, ...others, ...(sensor === '?t' ? [sensor] : [])];
  const premises = [
    randomOrder(dice),
    ...limits.map((limit) => randomBound(dice, limit)),
    graph(I, maker.reading(sensor, X, others[0])),
    graph(J, maker.reading(later, Y, others[1])),
    ...(dice.chance(0.3) ? randomConditions(dice, maker, sensor) : []),
  ];
  const mixed = dice.chance(0.25) ? dice.some(premises.length, premises.length, premises) : premises;
  const comparison = randomComparison(dice);
  return dice.weighted(
    [12, () => forall(variables, mixed, comparison)],
    [1, () => not(forall(variables, mixed, comparison))],
    [2, () => not(exists(variables, [...mixed, comparison]))],
    [1, () => not(exists(variables, [...mixed, not(comparison)]))],
    [2, () => exists(variables, [...mixed, comparison])],
  );
}

/** All that the inner quantifier has of the outer one's variables, but for the sensor, is in one inequality. */
function oneInequality(dice: Dice, maker: FormulaMaker): Formula {
  const sideAt = (index: Variable, value: Variable, hasValue: boolean): Formula =>
    graph(index, hasValue ? maker.reading('?s', value) : [maker.typed('?s')]);
  const byValue = dice.chance(0.6);
  const [outer, inner] = byValue ? [X, Y].map((it) => [it]) : [[], []];
  const link = byValue ? randomComparison(dice) : randomOrder(dice);
  const [first, second] = [sideAt(I, X, byValue), sideAt(J, Y, byValue)];
  const nested = dice.weighted(
    [3, () => exists([J, ...inner], [second, link])],
    [2, () => not(exists([J, ...inner], [second, link]))],
    [2, () => forall([J, ...inner], [second], link)],
  );
  return dice.weighted(
    [2, () => exists([I, J, ...outer, ...inner], [link, first, second])],
    [2, () => exists([I, ...outer], [first, nested])],
    [2, () => forall([I, ...outer], [first], nested)],
    [2, () => and([first, nested])],
  );
}

export function randomPairFormula(dice: Dice, maker: FormulaMaker, plant: Plant): Formula {
  if (dice.chance(0.25)) return oneInequality(dice, maker);
  const limits = dice.pick([[], [], [], [K], [K], [L], [K, L]]);
  const pairs = pairsOfReadings(dice, maker, plant, limits);
  if (limits.length === 0) return pairs;
  const marks = limits.map((limit) => graph(limit, [maker.typed('?s')]));
  return dice.weighted(
    [6, () => exists(limits, [...marks, pairs])],
    [1, () => forall(limits, marks, pairs)],
    [2, () => and([...marks, pairs])],
  );
}
