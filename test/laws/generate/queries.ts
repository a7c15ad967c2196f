// Random queries: a pattern, what refines it, and the form of the answer.

import { timelineOf } from '../../reference/evaluate.js';
import { matches } from '../../reference/plain-sparql.js';
import { existentialsIn, rulesOf } from '../../reference/rules.js';
import type { Construct, Pattern, Query, QueryHead, Select, Triple, World } from '../../reference/scenario.js';
import { TYPE, isIri, isVariable } from '../../reference/terms.js';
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

export function randomHead(dice: Dice, world: World, pace: Pace, streams: readonly string[]): QueryHead {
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

/** Such a pattern may also match the ontology's own triples, of which the reference knows nothing. */
export function mayReadOntology(where: readonly Pattern[], { axioms }: Pick<World, 'axioms'>): boolean {
  const ontology = JSON.stringify(axioms);
  return where.some((pattern) => {
    if (pattern.kind === 'union') return mayReadOntology(pattern.branches.flat(), { axioms });
    if (pattern.kind !== 'triples')
      return 'where' in pattern && !('name' in pattern) && mayReadOntology(pattern.where, { axioms });
    return pattern.triples.some(
      ([subject, predicate, object]) =>
        (/^\?|!/.test(predicate) || (predicate.includes(TYPE) && isVariable(object))) &&
        [subject, object].some((end) => isIri(end) && ontology.includes(end)),
    );
  });
}

/** Undefined when the world gives nothing to ask about. */
export function randomQuery(dice: Dice, world: World, pace: Pace, streams: readonly string[]): Query | undefined {
  const head = randomHead(dice, world, pace, streams);
  const timeline = timelineOf(world, head);
  const dataset = dice
    .some(3, 3, timeline.instants)
    .map((instant) => timeline.datasetAt(instant))
    .find(({ windows, defaultGraph }) => (windows.get(head.windows[0].name)?.graph ?? defaultGraph).triples.length > 0);
  if (!dataset) return undefined;
  const context = { dice, walk: new PatternWalk(dice, dataset), everything: timeline.everythingAt(dataset.instant) };
  // No rule says whether a class that only an implied individual has is a node, at which an empty path would match.
  context.walk.allowsEmptyPaths = existentialsIn(world.axioms.flatMap(rulesOf)).length === 0;
  const form = randomForm(context, head, pace);
  if (form && mayReadOntology(form.where, world)) return undefined;
  // Negation and filters often leave nothing, which tests little.
  const isKept = form && (matches(dataset, form.where, 1).length > 0 || dice.chance(0.15));
  return isKept ? { ...head, form } : undefined;
}
