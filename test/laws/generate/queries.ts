// Random queries: a pattern, what refines it, and the form of the answer.

import { timelineOf } from '../../reference/evaluate.js';
import { matches } from '../../reference/plain-sparql.js';
import type { Construct, Pattern, Query, QueryHead, Select, Triple, World } from '../../reference/scenario.js';
import { TYPE } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import { randomAggregate, randomClock, randomCondition, randomValue, randomValues } from './expressions.js';
import { type Context, namesOf, perhapsOrdered, plainColumns, randomGroup } from './groups.js';
import type { Pace } from './pace.js';
import { PatternWalk, text } from './patterns.js';
import { type Variable, holdsTimes, variablesOf } from './variables.js';
import { CLASSES, LINKS } from './vocabulary.js';
import { randomWindows } from './windows.js';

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

function randomForm(context: Context, head: QueryHead, { beat }: Pace): Query['form'] | undefined {
  const { dice, walk, everything } = context;
  const clock = (): string => randomClock(dice, head.oneGraph ? [] : head.windows, beat);
  const where = randomGroup(context);
  let variables = variablesOf(everything, where);
  if (variables.length > 0 && dice.chance(0.12)) {
    const values = text(randomValues(dice, variables, walk.fresh()));
    // At the start, it would bind a variable ahead of a BIND that gives it.
    where.splice(JSON.stringify(where).includes('BIND') ? where.length : dice.pick([0, where.length]), 0, values);
    variables = variablesOf(everything, where);
  }
  if (variables.length > 0 && dice.chance(0.3)) {
    where.push(text(`BIND (${dice.chance(0.3) ? clock() : randomValue(dice, variables)} AS ${walk.fresh()})`));
    variables = variablesOf(everything, where);
  }
  if (variables.length === 0) return undefined;
  if (dice.chance(0.3)) where.push({ kind: 'filter', condition: randomCondition(dice, variables) });
  const times = namesOf(variables.filter(holdsTimes));
  if (times.length > 0 && dice.chance(0.4)) {
    where.push({ kind: 'filter', condition: `${dice.pick(times)} ${dice.pick(['<', '>=', '>'])} ${clock()}` });
  }

  const columns = plainColumns(dice.some(1, 4, namesOf(variables)));
  const ordered = (query: Select): Select => perhapsOrdered(dice, query, variables, 0.4);
  return dice.weighted<Query['form']>(
    [10, () => ordered({ kind: 'select', distinct: dice.chance(0.3), columns, where })],
    [7, () => ordered(randomGrouping(context, where, variables))],
    [5, () => randomConstruct(dice, where, variables, head.operator === 'RSTREAM')],
    [1, () => ({ kind: 'ask', where })],
  );
}

function randomHead(dice: Dice, world: World, pace: Pace, streams: readonly string[]): QueryHead {
  const oneGraph = dice.chance(0.12);
  const graphs = world.graphs.map(({ name }) => name);
  const hasDataset = graphs.length > 0 && dice.chance(0.4);
  return {
    operator: dice.pick(['RSTREAM', 'RSTREAM', 'ISTREAM', 'DSTREAM']),
    windows: randomWindows(dice, world, pace, streams, oneGraph),
    oneGraph,
    dataset: hasDataset ? { from: dice.some(1, 2, graphs), named: dice.some(0, 2, graphs) } : undefined,
  };
}

/** Undefined when the world gives nothing to ask about. */
export function randomQuery(dice: Dice, world: World, pace: Pace, streams: readonly string[]): Query | undefined {
  const head = randomHead(dice, world, pace, streams);
  const timeline = timelineOf(world, head);
  const dataset = dice
    .some(3, 3, timeline.instants)
    .map((instant) => timeline.datasetAt(instant))
    .find(({ windows, defaultGraph }) => (windows.get(head.windows[0].name)?.triples ?? defaultGraph).length > 0);
  if (!dataset) return undefined;
  const context = { dice, walk: new PatternWalk(dice, dataset), everything: timeline.everythingAt(dataset.instant) };
  const form = randomForm(context, head, pace);
  // Negation and filters often leave nothing, which tests little.
  const isKept = form && (matches(dataset, form.where, 1).length > 0 || dice.chance(0.15));
  return isKept ? { ...head, form } : undefined;
}
