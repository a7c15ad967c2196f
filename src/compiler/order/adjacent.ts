// If an earlier and a later reading break a transitive comparison, so do two adjacent ones between them. So where it
// only matters whether there is such a pair, a relation's join with itself need only pair each state with the next.

import { notNullColumns } from '../../plan/analyses/not-null.js';
import { distinct, filter, join, keep, project, union } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, column, columnsIn, constant, exprKey, isCall, or, readsOnly, TRUE } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { renameExpr } from '../../plan/rename.js';
import { ORDER_CLASS, PARTLY_ORDERED } from '../../values/functions/comparison.js';
import type { Block } from './block.js';
import { inequalityOf, isColumn, isStateTime } from './block.js';
import { twinNames } from './twins.js';

/** One relation read twice, at an earlier and a later time. */
interface Twins {
  readonly sides: readonly Plan[];
  readonly times: readonly [ColumnRef, ColumnRef];
  readonly others: readonly Plan[];
  /** The columns that both sides have. */
  readonly keys: readonly ColumnRef[];
  /** Those that only the earlier, or only the later, has. */
  readonly own: readonly ReadonlySet<string>[];
  /** An expression over the earlier side, as one over the later. */
  readonly later: (expr: Expr) => Expr;
}

/** A transitive comparison that a pair breaks. */
interface Breach {
  /** What is compared, over the earlier side. */
  readonly value: Expr;
  /** Rows that fail this break it with no other, and must not come between those that do. */
  readonly comparable: Expr;
}

const TRANSITIVE = new Set(['<', '<=', '>', '>=', '=', 'sameTerm']);

function reads(expr: Expr, names: ReadonlySet<string>): boolean {
  return columnsIn(expr).some(({ name }) => names.has(name));
}

function twinsAt(times: readonly [ColumnRef, ColumnRef], { inputs, used }: Block): Twins | undefined {
  const parts = times.map(({ name }) => inputs.filter((input) => namesOf(input).has(name)));
  const others = inputs.filter((input) => !parts.flat().includes(input));
  const sides = parts.map((part) => join(part));
  const names = isStateTime(sides[0], times[0].name) && twinNames(parts[0], parts[1]);
  if (!names || names.get(times[0].name) !== times[1].name || parts[0].some((part) => parts[1].includes(part))) {
    return undefined;
  }
  const keys = columnsOf(sides[0]).flatMap((each) => (namesOf(sides[1]).has(each.name) ? [column(each)] : []));
  const own = sides.map((side, i) => new Set([...namesOf(side)].filter((name) => !namesOf(sides[1 - i]).has(name))));
  const elsewhere = [...used, ...others.flatMap((other) => [...namesOf(other)])];
  if (elsewhere.some((name) => own[0].has(name) || own[1].has(name))) return undefined;
  if (!keys.every(({ name }) => names.get(name) === name && notNullColumns(sides[0]).has(name))) return undefined;
  const later = (expr: Expr): Expr => renameExpr(expr, (name) => (own[0].has(name) ? (names.get(name) ?? name) : name));
  return { sides, times, others, keys, own, later };
}

function breachOf(condition: Expr, { sides, own, later }: Twins): Breach | undefined {
  const negated = isCall(condition, '!') ? condition.args[0] : undefined;
  const [tested, fallback] = negated && isCall(negated, 'coalesce') && negated.args.length === 2 ? negated.args : [];
  const isNotTrue = fallback?.kind === 'constant' && fallback.value === false;
  const comparison = isNotTrue ? tested : (negated ?? condition);
  if (comparison.kind !== 'call') return undefined;
  if (!(negated ? TRANSITIVE.has(comparison.name) : inequalityOf(comparison) || comparison.name === '!=')) {
    return undefined;
  }
  const [value, other] = reads(comparison.args[0], own[0]) ? comparison.args : [...comparison.args].reverse();
  if (!readsOnly(value, namesOf(sides[0])) || exprKey(later(value)) !== exprKey(other)) return undefined;
  if (isNotTrue) return { value, comparable: TRUE };
  // NaN is neither less nor greater than anything.
  return { value, comparable: inequalityOf(condition) ? call('=', value, value) : call('bound', value) };
}

/** What a pair meets, every pair between its two times meets: the earlier has a lower bound, or the later an upper. */
function isKeptInside(condition: Expr, { times, own }: Twins): boolean {
  const { lesser, greater } = inequalityOf(condition) ?? {};
  if (!lesser || !greater) return false;
  const bound = isColumn(greater, times[0]) ? lesser : isColumn(lesser, times[1]) ? greater : undefined;
  return !!bound && !own.some((names) => reads(bound, names));
}

/** The keys whose values the comparison may not be transitive among. Typed columns have none, as unfolding finds. */
function irregularKeys(rows: Plan, value: Expr, keys: readonly ColumnRef[]): Plan {
  const [a, b] = ['?.class', '?.otherClass'].map((name) => column({ name, type: 'string' }));
  const classes = ({ name }: ColumnRef): Plan =>
    distinct(project(rows, [...keep(keys), { name, expr: call(ORDER_CLASS, value) }]));
  const isIrregular = or([call('!=', a, b), call('=', a, constant('string', PARTLY_ORDERED))]);
  return distinct(project(join([classes(a), classes(b)], isIrregular), keep(keys)));
}

function adjacentPairs(twins: Twins, conditions: readonly Expr[], isStrict: boolean): Plan | undefined {
  const { sides, times, own, keys, later } = twins;
  const about = (earlier: boolean, after: boolean): Expr[] =>
    conditions.filter((each) => reads(each, own[0]) === earlier && reads(each, own[1]) === after);
  const [ofPair, ofEarlier, ofLater] = [about(true, true), about(true, false), about(false, true)];
  const breach = ofPair.length === 1 && breachOf(ofPair[0], twins);
  if (!breach) return undefined;

  const mirrored = ofEarlier.filter((each) => ofLater.some((other) => exprKey(other) === exprKey(later(each))));
  const ofRows = mirrored.filter((each) => readsOnly(each, namesOf(sides[0])));
  const ofBoth = mirrored.filter((each) => [each, later(each)].some((either) => isKeptInside(either, twins)));
  const settled = new Set([...ofRows, ...ofBoth].flatMap((each) => [each, later(each)]).map(exprKey));
  const isSettled = (each: Expr): boolean => settled.has(exprKey(each)) || isKeptInside(each, twins);
  if (![...ofEarlier, ...ofLater].every(isSettled)) return undefined;

  const tests = [...ofRows, breach.comparable];
  const inputs = [filter(sides[0], ...tests), filter(sides[1], ...tests.map(later))];
  return union([
    { kind: 'nearest', inputs, condition: TRUE, positions: times, side: 'later' },
    join([irregularKeys(inputs[0], breach.value, keys), ...inputs]),
    ...(isStrict ? [] : [join(inputs, call('sameTerm', ...times))]),
  ]);
}

/** The block's inputs with one such join replaced, if it has one. Its conditions stay as they are. */
export function withAdjacentStates(block: Block): Plan[] | undefined {
  for (const order of block.conditions) {
    const { lesser, greater, isStrict = false } = inequalityOf(order) ?? {};
    const twins = lesser?.kind === 'column' && greater?.kind === 'column' && twinsAt([lesser, greater], block);
    const rest = block.conditions.filter((condition) => condition !== order);
    const pairs = twins && adjacentPairs(twins, rest, isStrict);
    if (twins && pairs) return [pairs, ...twins.others];
  }
  return undefined;
}
