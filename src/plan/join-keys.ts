// The conditions of a join that an index can decide: its equalities, and one on geometries.

import { EQUALITY_KEY } from '../values/functions/comparison.js';
import { headFor } from '../values/lexical.js';
import { isNumeric, type ColumnType } from '../values/value.js';
import { XSD } from '../values/vocabulary.js';
import { notNullColumns } from './analyses/not-null.js';
import { isStatic } from './analyses/streams.js';
import { extend, filter } from './build.js';
import { columnsOf, namesOf } from './columns.js';
import type { Expr } from './expr.js';
import { and, argsOf, call, column, columnsIn, conjuncts, eachOnce, exprKey, isCall, unfill } from './expr.js';
import type { Join, Plan, Project } from './plan.js';
import type { SpatialKey } from './spatial-key.js';
import { spatialKey } from './spatial-key.js';

/** Keys that are the same wherever the two values are equal. */
function byValue(pair: readonly Expr[]): Expr[] {
  const areNumbers = pair.every(({ type }) => isNumeric(type));
  return pair.map((key) =>
    areNumbers && key.type === 'double' ? key : call(areNumbers ? `${XSD}double` : EQUALITY_KEY, key),
  );
}

/** The value of this type that is the same term, or else null. */
function narrowedTo(type: ColumnType, term: Expr): Expr {
  return unfill({ head: headFor(type), texts: ['', ''], types: [type], escaped: false }, 0, term);
}

/** Where a typed key meets a term, takes the term apart and builds none, unless the typed rows are static. */
function narrowed(pair: readonly Expr[], inputs: readonly Plan[]): readonly Expr[] {
  const place = pair.findIndex((key) => isCall(key, 'term'));
  if (place < 0 || isCall(pair[1 - place], 'term') || isStatic(inputs[place])) return pair;
  const [typed] = argsOf(pair[place]);
  const keys = [typed, narrowedTo(typed.type as ColumnType, pair[1 - place])];
  return place === 0 ? keys : keys.reverse();
}

/** If the condition equates something of `left` with something of `right`: a key for each, of one type. */
export function keyPair(condition: Expr, left: ReadonlySet<string>, right: ReadonlySet<string>): Expr[] | undefined {
  if (!isCall(condition, 'sameTerm') && !isCall(condition, '=')) return undefined;
  const isOver = (expr: Expr, names: ReadonlySet<string>): boolean => {
    const columns = columnsIn(expr);
    return columns.length > 0 && columns.every(({ name }) => names.has(name));
  };
  const [a, b] = condition.args;
  const pair = isOver(a, left) && isOver(b, right) ? [a, b] : isOver(b, left) && isOver(a, right) ? [b, a] : undefined;
  if (pair && condition.name === '=') return byValue(pair);
  return a.type === b.type ? pair : pair?.map((key) => call('term', key));
}

export interface SplitJoin {
  readonly left: Plan;
  readonly right: Plan;
  readonly leftKeys: readonly Expr[];
  readonly rightKeys: readonly Expr[];
  /** What must also hold of a pair with equal keys. */
  readonly rest: Expr;
}

/** For a join of two inputs. */
export function splitJoin({ inputs: [left, right], condition }: Pick<Join, 'inputs' | 'condition'>): SplitJoin {
  const pairs: (readonly Expr[])[] = [];
  const rest: Expr[] = [];
  for (const conjunct of conjuncts(condition)) {
    const pair = keyPair(conjunct, namesOf(left), namesOf(right));
    if (pair) pairs.push(narrowed(pair, [left, right]));
    // Equal keys do not prove equal values.
    if (!pair || isCall(conjunct, '=')) rest.push(conjunct);
  }
  return { left, right, leftKeys: pairs.map(([a]) => a), rightKeys: pairs.map(([, b]) => b), rest: and(rest) };
}

export interface IndexedJoin extends SplitJoin {
  /** What must hold of a pair with equal keys, besides the `rest`. */
  readonly spatial?: SpatialKey;
}

/** As `splitJoin`, for an operator that has a spatial index too. The first condition that suits it is taken. */
export function indexedJoin(join: Pick<Join, 'inputs' | 'condition'>): IndexedJoin {
  const split = splitJoin(join);
  const conditions = conjuncts(split.rest);
  for (const condition of conditions) {
    const spatial = spatialKey(condition, namesOf(split.left), namesOf(split.right));
    if (spatial) return { ...split, spatial, rest: and(conditions.filter((other) => other !== condition)) };
  }
  return split;
}

export interface Keyed {
  readonly plan: Plan;
  /** The places of the key among its columns. */
  readonly keys: readonly number[];
}

/** Gives the plan a column for each key. Null equals nothing, so one side of a join leaves such rows out. */
export function keyedBy(input: Plan, keys: readonly Expr[], dropNulls: boolean): Keyed {
  const nameOf = (key: Expr): string => (key.kind === 'column' ? key.name : exprKey(key));
  const computed = eachOnce(keys).flatMap((expr) => (expr.kind === 'column' ? [] : [{ name: nameOf(expr), expr }]));
  const extended = extend(input, computed);
  const columns = columnsOf(extended);
  const places = keys.map((key) => columns.findIndex(({ name }) => name === nameOf(key)));
  const nullable = places.map((place) => columns[place]).filter(({ name }) => !notNullColumns(extended).has(name));
  const tests = dropNulls ? nullable.map((key) => call('bound', column(key))) : [];
  return { plan: filter(extended, ...tests), keys: places };
}

export interface KeyedInput extends Keyed {
  /** The places of its geometry and its bound, if the join has a spatial key. */
  readonly places: readonly number[];
}

/** The left input of a join, or for 1 the right, with the columns that its index reads. */
export function keyedInput({ left, right, leftKeys, rightKeys, spatial }: IndexedJoin, input: 0 | 1): KeyedInput {
  const [own, side] = [[leftKeys, rightKeys][input], spatial?.sides[input]];
  const { plan, keys } = keyedBy([left, right][input], side ? [...own, side.geometry, side.bound] : own, input === 1);
  return { plan, keys: keys.slice(0, own.length), places: keys.slice(own.length) };
}

/** Just the keys of the input's rows. */
export function keysOver(input: Plan, keys: readonly Expr[]): Project {
  return { kind: 'project', input, outputs: keys.map((expr, i) => ({ name: `key ${i}`, expr })) };
}
