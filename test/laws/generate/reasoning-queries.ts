// Random queries about reasoning: patterns from the chase, in every setting that decides which variables are used.

import type { Dataset } from '../../reference/dataset.js';
import { solutionsOf, timelineOf } from '../../reference/evaluate.js';
import { matches } from '../../reference/plain-sparql.js';
import type { Pattern, Query, Select, World } from '../../reference/scenario.js';
import { boundBy } from '../../reference/scope.js';
import { ChaseWalk, type Site } from './chase-walk.js';
import type { Dice } from './dice.js';
import { plainColumns } from './groups.js';
import type { Pace } from './pace.js';
import { mayReadOntology, randomHead } from './queries.js';
import type { Vocabulary } from './vocabulary.js';

const BY_SECONDS: Pace = { start: 0, beat: 1 };
const MOST_MATCHES = 300;
const MOST_TRIES = 4;

interface Context {
  readonly dice: Dice;
  readonly walk: ChaseWalk;
  readonly names: Vocabulary;
  /** Whether more facts must never take an answer away. */
  readonly isMonotone: boolean;
}

function someVariables({ dice, walk }: Context, where: readonly Pattern[], fewest: number, most: number): string[] {
  const all = boundBy(where);
  const named = all.filter((variable) => !walk.hidden.has(variable));
  return dice.some(fewest, most, named.length >= fewest && dice.chance(0.9) ? named : all);
}

function randomSelect(context: Context, where: Pattern[]): Select | undefined {
  const { dice, walk, isMonotone } = context;
  const all = boundBy(where);
  const counted = (): Select => {
    const groupBy = someVariables(context, where, 0, 1);
    const operands = someVariables(context, where, 1, 1).flatMap((variable) => [variable, `DISTINCT ${variable}`]);
    const count = {
      variable: walk.fresh(),
      expression: `COUNT(${dice.pick(['*', '*', '*', 'DISTINCT *', ...operands])})`,
    };
    return { kind: 'select', columns: [...plainColumns(groupBy), count], where, groupBy };
  };
  const plain = (variables: readonly string[], isStar: boolean): Select | undefined =>
    all.length === 0
      ? undefined
      : { kind: 'select', distinct: dice.chance(0.3), isStar, columns: plainColumns(variables), where };
  return dice.weighted(
    [12, () => plain(someVariables(context, where, 1, dice.pick([1, 2, 3])), false)],
    [2, () => plain(all, true)],
    [isMonotone ? 0 : 4, counted],
  );
}

/** The second part is in the same block as the first, or in a block of its own, perhaps of another graph. */
function randomWhere(context: Context, site: Site): Pattern[] {
  const { dice, walk, names, isMonotone } = context;
  if (dice.chance(0.45)) return site.enter([walk.pattern(site, 6)]);
  const isTogether = dice.chance(0.5);
  const part = (at: Site): Pattern[] => (isTogether ? [walk.pattern(site, 3)] : at.enter([walk.pattern(at, 3)]));
  const first = part(site);
  const next = (): Pattern[] => part(walk.anySite());
  const filters = (): Pattern[] =>
    dice
      .some(1, 1, boundBy(first))
      .map((it) => ({ kind: 'filter', condition: `!sameTerm(${it}, ${dice.pick(names.things)})` }));
  const subquery = (): Pattern[] => {
    const where = next();
    return [randomSelect(context, where) ?? { kind: 'union', branches: [where] }];
  };
  const unless = (weight: number): number => (isMonotone ? 0 : weight);
  const where = dice.weighted<Pattern[]>(
    [3, () => [...first, ...next()]],
    [2, () => [...first, ...filters(), ...(dice.chance(0.5) ? next() : [])]],
    [3, () => [{ kind: 'union', branches: [first, next()] }]],
    [1, () => [...first, { kind: 'union', branches: [next(), next()] }]],
    // Oxigraph would give a subquery in a GRAPH block the default graph.
    [isTogether ? 0 : 5, () => [...first, ...subquery()]],
    [2, () => [...first, { kind: 'exists', sparql: 'FILTER EXISTS {}', where: next() }]],
    [unless(3), () => [...first, { kind: 'exists', sparql: 'FILTER NOT EXISTS {}', where: next() }]],
    [unless(3), () => [...first, { kind: 'OPTIONAL', where: [...next(), ...(dice.chance(0.2) ? filters() : [])] }]],
    [unless(1), () => [...first, { kind: 'MINUS', where: next() }]],
  );
  return isTogether ? site.enter(where) : where;
}

/** Writes as blank nodes some of the variables that only one basic graph pattern mentions. */
function withBlankNodes(dice: Dice, form: Query['form']): Query['form'] {
  const mentions = (value: object, variable: string): number =>
    JSON.stringify(value).split(new RegExp(`\\${variable}\\b`)).length;
  const blanked = (where: readonly Pattern[]): Pattern[] =>
    where.map((pattern) => {
      if (pattern.kind === 'union') return { ...pattern, branches: pattern.branches.map(blanked) };
      if ('where' in pattern) return { ...pattern, where: blanked(pattern.where) };
      if (pattern.kind !== 'triples') return pattern;
      const isOwn = (it: string): boolean =>
        mentions(pattern, it) === mentions(form, it) && pattern.triples.every(([, predicate]) => predicate !== it);
      const blanks = boundBy([pattern]).filter((it) => isOwn(it) && dice.chance(0.3));
      const node = (part: string): string => (blanks.includes(part) ? `_:${part.slice(1)}` : part);
      return {
        ...pattern,
        triples: pattern.triples.map(([subject, predicate, object]) => [node(subject), predicate, node(object)]),
      };
    });
  return { ...form, where: blanked(form.where) };
}

function randomForm(context: Context, where: Pattern[]): Query['form'] {
  const { dice, names } = context;
  const [subject, object = subject] = someVariables(context, where, 1, 2);
  const form = dice.weighted<Query['form'] | undefined>(
    [16, () => randomSelect(context, where)],
    [2, () => undefined],
    [subject ? 1 : 0, () => ({ kind: 'construct', template: [[subject, dice.pick(names.links), object]], where })],
  );
  return withBlankNodes(dice, form ?? { kind: 'ask', where });
}

export interface Aim {
  readonly names: Vocabulary;
  readonly streams: readonly string[];
  readonly isMonotone: boolean;
  /** The same world with less reasoning, in which the query must have another answer. */
  readonly plainer?: World;
}

/** Undefined when the world gives nothing to ask about, or too much. */
export function randomReasoningQuery(
  dice: Dice,
  world: World,
  { names, streams, isMonotone, plainer }: Aim,
): Query | undefined {
  const drawn = randomHead(dice, world, BY_SECONDS, streams);
  const windows = drawn.windows.map((it) => (isMonotone ? { ...it, where: undefined, partitionBy: undefined } : it));
  const head = { ...drawn, windows, operator: isMonotone ? 'RSTREAM' : drawn.operator } as const;
  const timeline = timelineOf(world, head);
  if (timeline.instants.length === 0) return undefined;
  const dataset = timeline.datasetAt(dice.pick(timeline.instants));
  const other = plainer && timelineOf(plainer, head).datasetAt(dataset.instant);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const walk = new ChaseWalk(dice, names, dataset, other);
    const site = walk.firstSite();
    if (!site) return undefined;
    const context = { dice, walk, names, isMonotone };
    const where = randomWhere(context, site);
    if (mayReadOntology(where, world)) continue;
    if (matches(timeline.everythingAt(dataset.instant), where, MOST_MATCHES).length === MOST_MATCHES) continue;
    const query = { ...head, form: randomForm(context, where) };
    const answerIn = (at: Dataset): string =>
      solutionsOf(query, at)
        .map((it) => Object.entries(it).sort().join())
        .sort()
        .join('\n');
    if (!other || answerIn(other) !== answerIn(dataset)) return query;
  }
  return undefined;
}
