// Random queries: a pattern, what refines it, and the form of the answer.

import { type Dataset, datasetOf, eventTimes } from '../../reference/dataset.js';
import type { Construct, Pattern, Query, Select, Triple, World } from '../../reference/scenario.js';
import { TYPE } from '../../reference/terms.js';
import { holds, instantsOf } from '../../reference/windows.js';
import type { Dice } from './dice.js';
import { randomAggregate, randomCondition, randomValue, randomValues } from './expressions.js';
import { PatternWalk, text } from './patterns.js';
import { type Variable, isOrdered, variablesOf } from './variables.js';
import { CLASSES, LINKS } from './vocabulary.js';
import { randomWindows } from './windows.js';

interface Context {
  readonly dice: Dice;
  readonly walk: PatternWalk;
  /** Every window with all the rows of its stream. */
  readonly everything: Dataset;
}

const namesOf = (variables: readonly Variable[]): string[] => variables.map(({ name }) => name);
const plainColumns = (names: readonly string[]): Select['columns'] => names.map((variable) => ({ variable }));

function randomSubquery({ dice, walk, everything }: Context): Pattern[] {
  const where = walk.triples(2);
  const variables = variablesOf(everything, where);
  if (variables.length === 0) return where;
  if (dice.chance(0.5)) {
    const columns = plainColumns(dice.some(1, 2, namesOf(variables)));
    return [{ kind: 'select', distinct: dice.chance(0.6), columns, where }];
  }
  const groupBy = dice.some(0, 1, namesOf(variables));
  const extremes = groupBy.length > 0 ? variables.filter(isOrdered).map(({ name }) => `MAX(${name})`) : [];
  const expression = dice.pick(['COUNT(*)', `COUNT(DISTINCT ${dice.pick(variables).name})`, ...extremes]);
  // A column of its own sort, which nothing else joins with.
  const columns = [...plainColumns(groupBy), { variable: walk.fresh(), expression }];
  return [{ kind: 'select', columns, where, groupBy }];
}

/** A FILTER inside a window or a branch sees only that group's variables. */
function perhapsFiltered({ dice, everything }: Context, where: Pattern[]): Pattern[] {
  const variables = dice.chance(0.15) ? variablesOf(everything, where) : [];
  return variables.length > 0 ? [...where, text(`FILTER (${randomCondition(dice, variables)})`)] : where;
}

function randomPattern(context: Context): Pattern[] {
  const { dice, walk } = context;
  const union = (): Pattern[] => [
    { kind: 'union', branches: dice.list(2, dice.pick([2, 2, 3]), () => perhapsFiltered(context, walk.triples(2))) },
  ];
  return dice.weighted(
    [10, () => walk.triples(5)],
    [2, union],
    [2, () => [...walk.triples(2), ...union()]],
    [1, () => [...union(), ...walk.triples(2)]],
    [2, () => [...walk.triples(2), ...randomSubquery(context)]],
    [1, () => [...randomSubquery(context), ...walk.triples(1)]],
  );
}

function randomGrouping({ dice, walk }: Context, where: Pattern[], variables: readonly Variable[]): Select {
  const groupBy = dice.some(0, dice.pick([1, 1, 2]), namesOf(variables));
  const aggregates = dice.list(1, 3, () => ({ variable: walk.fresh(), expression: randomAggregate(dice, variables) }));
  const sums = aggregates.map(({ expression }) => expression).filter((call) => /^(COUNT|SUM|AVG)/.test(call));
  const having = `${dice.pick(['COUNT(*)', ...sums])} ${dice.pick(['> 0', '> 1', '< 3', '= 1'])}`;
  return {
    kind: 'select',
    distinct: dice.chance(0.1) && sums.length === aggregates.length,
    columns: [...plainColumns(dice.chance(0.85) ? groupBy : []), ...aggregates],
    where,
    groupBy,
    having: dice.chance(0.25) ? having : undefined,
  };
}

function randomConstruct(dice: Dice, where: Pattern[], variables: readonly Variable[], blanks: boolean): Construct {
  const any = (): string => dice.pick(variables).name;
  const template = dice.list(1, 3, () =>
    dice.weighted<Triple>(
      [5, () => [any(), dice.pick(LINKS), any()]],
      [2, () => [any(), TYPE, dice.pick(CLASSES)]],
      [1, () => [any(), any(), any()]],
      [blanks ? 2 : 0, () => ['_:made', dice.pick(LINKS), any()]],
    ),
  );
  return { kind: 'construct', template, where };
}

function randomForm(context: Context, operator: Query['operator']): Select | Construct | undefined {
  const { dice, walk, everything } = context;
  const where = randomPattern(context);
  let variables = variablesOf(everything, where);
  if (variables.length > 0 && dice.chance(0.12)) {
    const values = text(randomValues(dice, variables, walk.fresh()));
    where.splice(dice.pick([0, where.length]), 0, values);
    variables = variablesOf(everything, where);
  }
  if (variables.length > 0 && dice.chance(0.25)) {
    where.push(text(`BIND (${randomValue(dice, variables)} AS ${walk.fresh()})`));
    variables = variablesOf(everything, where);
  }
  if (variables.length === 0) return undefined;
  if (dice.chance(0.35)) where.push(text(`FILTER (${randomCondition(dice, variables)})`));

  const columns = plainColumns(dice.some(1, 4, namesOf(variables)));
  return dice.weighted<Select | Construct>(
    [4, () => ({ kind: 'select', distinct: dice.chance(0.3), columns, where })],
    [5, () => randomGrouping(context, where, variables)],
    [2, () => randomConstruct(dice, where, variables, operator === 'RSTREAM')],
  );
}

/** Undefined when the world gives nothing to ask about. */
export function randomQuery(dice: Dice, world: World): Query | undefined {
  const windows = randomWindows(dice, world.sources);
  const instants = instantsOf(windows, eventTimes(world, windows));
  const [dataset] = dice
    .some(3, 3, instants)
    .map((instant) => datasetOf(world, windows, (window, time) => holds(window, instant, time)))
    .filter((candidate) => candidate.windows.get(windows[0].name)?.length);
  if (!dataset) return undefined;
  const operator = dice.pick(['RSTREAM', 'RSTREAM', 'ISTREAM', 'DSTREAM']);
  const everything = datasetOf(world, windows, () => true);
  const form = randomForm({ dice, walk: new PatternWalk(dice, dataset), everything }, operator);
  return form && { operator, windows, form };
}
