// Random WHERE clauses: triples put together by unions, subqueries, OPTIONAL and negation.

import type { Dataset } from '../../reference/dataset.js';
import type { Pattern, Select } from '../../reference/scenario.js';
import type { Dice } from './dice.js';
import { randomCondition } from './expressions.js';
import type { PatternWalk } from './patterns.js';
import { type Variable, isOrdered, variablesOf } from './variables.js';

export interface Context {
  readonly dice: Dice;
  readonly walk: PatternWalk;
  /** Every window with all the rows of its stream. */
  readonly everything: Dataset;
}

export const namesOf = (variables: readonly Variable[]): string[] => variables.map(({ name }) => name);
export const plainColumns = (names: readonly string[]): Select['columns'] => names.map((variable) => ({ variable }));

/** Leaves the query as it is unless SPARQL says how all its rows compare. */
export function perhapsOrdered(dice: Dice, query: Select, variables: readonly Variable[], chance: number): Select {
  const { columns, groupBy } = query;
  const ordered = namesOf(variables.filter(isOrdered));
  const compares = ({ variable, expression }: Select['columns'][number]): boolean =>
    expression ? /^(COUNT|MIN|MAX|SAMPLE)/.test(expression) : ordered.includes(variable);
  if (!columns.every(compares) || !dice.chance(chance)) return query;
  const unselected = ordered.filter((name) => groupBy?.includes(name) ?? true);
  const keys = [...new Set([...columns.map(({ variable }) => variable), ...(dice.chance(0.3) ? unselected : [])])];
  return {
    ...query,
    orderBy: dice
      .some(dice.pick([0, 1, 1, 1]), 2, keys)
      .map((variable) => ({ variable, direction: dice.pick(['ASC', 'DESC']) })),
    limit: dice.pick([undefined, 1, 1, 2, 3]),
    offset: dice.pick([undefined, undefined, undefined, 1, 2]),
  };
}

function randomSubquery({ dice, walk, everything }: Context): Pattern[] {
  const where = walk.triples(2);
  const variables = variablesOf(everything, where);
  if (variables.length === 0) return where;
  if (dice.chance(0.5)) {
    const columns = plainColumns(dice.some(1, 2, namesOf(variables)));
    return [perhapsOrdered(dice, { kind: 'select', distinct: dice.chance(0.6), columns, where }, variables, 0.5)];
  }
  const groupBy = dice.some(0, 1, namesOf(variables));
  const extremes = groupBy.length > 0 ? variables.filter(isOrdered).map(({ name }) => `MAX(${name})`) : [];
  const expression = dice.pick(['COUNT(*)', `COUNT(DISTINCT ${dice.pick(variables).name})`, ...extremes]);
  // A column of its own sort, which nothing else joins with.
  const columns = [...plainColumns(groupBy), { variable: walk.fresh(), expression }];
  return [perhapsOrdered(dice, { kind: 'select', columns, where, groupBy }, variables, 0.3)];
}

/** The FILTER may also name the variables of `outer`, which it sees in an OPTIONAL or an EXISTS and nowhere else. */
function perhapsFiltered(
  { dice, everything }: Context,
  where: Pattern[],
  chance: number,
  outer: readonly Pattern[] = [],
): Pattern[] {
  const variables = dice.chance(chance) ? variablesOf(everything, [...outer, ...where]) : [];
  return variables.length > 0 ? [...where, { kind: 'filter', condition: randomCondition(dice, variables) }] : where;
}

function randomUnion(context: Context): Pattern[] {
  const { dice, walk } = context;
  const branches = dice.list(2, dice.pick([2, 2, 3]), () => perhapsFiltered(context, walk.triples(2), 0.15));
  return [{ kind: 'union', branches }];
}

/** Puts it inside the window that comes before it, at times, if it reads only that window. */
function attached(dice: Dice, left: readonly Pattern[], right: Extract<Pattern, { where: unknown }>): Pattern[] {
  const last = left.at(-1);
  const [first, ...rest] = right.where;
  const isAlike = last?.kind === 'WINDOW' && first.kind === 'WINDOW' && first.name === last.name;
  if (!isAlike || rest.some(({ kind }) => kind !== 'filter') || dice.chance(0.4)) return [...left, right];
  return left.with(-1, { ...last, where: [...last.where, { ...right, where: [...first.where, ...rest] }] });
}

function randomRightSide(context: Context, left: readonly Pattern[], depth: number): Pattern[] {
  const { dice, walk } = context;
  const right = dice.weighted(
    [6, () => walk.sameSubject()],
    [6, () => walk.triples(2)],
    [1, () => randomUnion(context)],
    [depth === 0 ? 3 : 0, () => withOuterPart(context, walk.triples(1), 1)],
  );
  return perhapsFiltered(context, right, 0.4, left);
}

/** SPARQL puts the outer values into the pattern, which gives MINUS and empty paths in it a disputed meaning. */
function withExists(context: Context, left: readonly Pattern[], depth: number): Pattern[] {
  const { dice, walk, everything } = context;
  const { allowsEmptyPaths } = walk;
  walk.allowsEmptyPaths = false;
  let where = perhapsFiltered(context, dice.chance(0.4) ? walk.sameSubject() : walk.triples(2), 0.5, left);
  if (depth === 0 && dice.chance(0.15)) where = withExists(context, where, 1);
  walk.allowsEmptyPaths = allowsEmptyPaths;
  const variables = variablesOf(everything, left);
  const sparql = dice.weighted(
    [3, () => 'FILTER EXISTS {}'],
    [5, () => 'FILTER NOT EXISTS {}'],
    [
      variables.length && 2,
      () => `FILTER (${dice.pick(['', 'NOT '])}EXISTS {} || ${randomCondition(dice, variables)})`,
    ],
    [depth === 0 ? 1 : 0, () => `BIND (EXISTS {} AS ${walk.fresh()})`],
  );
  return attached(dice, left, { kind: 'exists', sparql, where });
}

function withOuterPart(context: Context, left: readonly Pattern[], depth: number): Pattern[] {
  const { dice } = context;
  return dice.weighted(
    [5, () => attached(dice, left, { kind: 'OPTIONAL', where: randomRightSide(context, left, depth) })],
    [depth === 0 ? 1 : 0, () => [...left, { kind: 'OPTIONAL', where: randomSubquery(context) }]],
    [2, () => attached(dice, left, { kind: 'MINUS', where: randomRightSide(context, [], depth) })],
    [4, () => withExists(context, left, depth)],
  );
}

export function randomGroup(context: Context): Pattern[] {
  const { dice, walk } = context;
  const outerParts = dice.pick([0, 0, 0, 1, 1, 1, 2]);
  let where = dice.weighted(
    [10, () => walk.triples(outerParts > 0 ? 2 : 5)],
    [2, () => randomUnion(context)],
    [2, () => [...walk.triples(2), ...randomUnion(context)]],
    [1, () => [...randomUnion(context), ...walk.triples(2)]],
    [2, () => [...walk.triples(2), ...randomSubquery(context)]],
    [1, () => [...randomSubquery(context), ...walk.triples(1)]],
  );
  for (let part = 0; part < outerParts; part++) where = withOuterPart(context, where, 0);
  // A pattern after an OPTIONAL may bind what that left unbound.
  return outerParts > 0 && dice.chance(0.15) ? [...where, ...walk.triples(1)] : where;
}
