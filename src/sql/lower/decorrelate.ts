// Turns a plan that reads the columns of an enclosing query's row into one that does not, and the conditions on which
// its rows go with that row.

import { distinct, extend, filter, join, keep, project } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { and, call, column, columnsIn, conjuncts, isCall, readsOnly } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Aggregate, Distinct, Limit, Plan } from '../../plan/plan.js';
import { renameColumns } from '../../plan/rename.js';
import { exprsOf, inputsOf, nodesOf } from '../../plan/walk.js';
import { nullSafe } from './logic.js';

export interface Decorrelated {
  /** It may have more columns than it had. */
  readonly plan: Plan;
  readonly conditions: readonly Expr[];
}

/** The columns that a node reads, and its inputs lack. */
export function freeColumns(plan: Plan): ColumnRef[] {
  const free = nodesOf(plan).flatMap((node) => {
    const names = new Set(inputsOf(node).flatMap((input) => [...namesOf(input)]));
    return columnsIn(...exprsOf(node)).filter(({ name }) => !names.has(name));
  });
  return columnsIn(...free);
}

function isClosed(plan: Plan): boolean {
  return freeColumns(plan).length === 0;
}

/** Works on the input's rows apart for each value of some more columns. A total then has no row for no rows. */
function apart(node: Aggregate | Distinct | Limit, input: Plan, keys: readonly ColumnRef[]): Plan {
  if (node.kind === 'distinct') return distinct(input);
  if (node.kind === 'limit') return { ...node, input, partition: columnsIn(...node.partition, ...keys) };
  const all = columnsIn(...node.keys, ...keys);
  return { ...node, input, keys: all, total: node.total && all.length === 0 };
}

/** Gives a column to the inner side of each equality. Undefined if another kind of condition reads both sides. */
function keyed({ plan, conditions }: Decorrelated, names: Names): (Decorrelated & { keys: ColumnRef[] }) | undefined {
  const own = namesOf(plan);
  const isOuter = (expr: Expr): boolean => columnsIn(expr).every(({ name }) => !own.has(name));
  const keys: ColumnRef[] = [];
  const tests: Expr[] = [];
  let rows = plan;
  for (const condition of conditions) {
    if (isOuter(condition)) {
      tests.push(condition);
      continue;
    }
    if (!isCall(condition, '=') && !isCall(condition, 'sameTerm')) return undefined;
    const [inner, outer] = isOuter(condition.args[0]) ? condition.args.toReversed() : condition.args;
    // Different terms may be equal, and would then be different groups for one row.
    if (!readsOnly(inner, own) || !isOuter(outer) || inner.type === 'term') return undefined;
    const key = inner.kind === 'column' ? inner : column({ name: names.fresh('key'), type: inner.type });
    if (key !== inner) rows = extend(rows, [{ name: key.name, expr: inner }]);
    keys.push(key);
    tests.push(call(condition.name, outer, key));
  }
  return { plan: rows, conditions: tests, keys };
}

/**
 * Moves the conditions that read outer columns up to the top. An equality passes a grouping by becoming one of its keys.
 * Undefined if something is in the way. Only the `top` may be a total, whose row for no rows is the caller's to add.
 */
export function lifted(plan: Plan, names: Names, top = true): Decorrelated | undefined {
  if (isClosed(plan)) return { plan, conditions: [] };
  const parts = inputsOf(plan).map((input, i) =>
    i === 0 || plan.kind === 'join' || isClosed(input) ? lifted(input, names, false) : undefined,
  );
  if (!parts.every((part) => part !== undefined)) return undefined;
  const inputs = parts.map((part) => part.plan);
  const conditions = parts.flatMap((part) => part.conditions);
  const own = new Set(inputs.flatMap((input) => [...namesOf(input)]));
  if (plan.kind === 'filter' || plan.kind === 'join') {
    const tests = conjuncts(plan.condition);
    const inner = tests.filter((test) => readsOnly(test, own));
    return {
      plan: join(inputs, and(inner)),
      conditions: [...conditions, ...tests.filter((test) => !inner.includes(test))],
    };
  }
  if (!exprsOf(plan).every((expr) => readsOnly(expr, own))) return undefined;
  switch (plan.kind) {
    case 'project': {
      const needed = columnsIn(...conditions).filter(({ name }) => own.has(name) && !namesOf(plan).has(name));
      return { plan: project(inputs[0], [...plan.outputs, ...keep(needed)]), conditions };
    }
    case 'unnest':
      return { plan: { ...plan, input: inputs[0] }, conditions };
    case 'optional':
    case 'exists':
      return { plan: { ...plan, inputs }, conditions };
    case 'aggregate':
    case 'distinct':
    case 'limit': {
      const below = plan.kind === 'aggregate' && plan.total && !top ? undefined : keyed(parts[0], names);
      if (!below) return undefined;
      const input =
        plan.kind === 'distinct'
          ? project(below.plan, keep(columnsIn(...columnsOf(plan).map(column), ...below.keys)))
          : below.plan;
      return { plan: apart(plan, input, below.keys), conditions: below.conditions };
    }
    default:
      return undefined;
  }
}

/** Joins the domain in, below all that reads its columns, and carries those columns up. */
function pushed(plan: Plan, domain: Plan, top: boolean): Plan | undefined {
  const [keys, names] = [columnsOf(domain).map(column), namesOf(domain)];
  const reads = (part: Plan): boolean => freeColumns(part).some(({ name }) => names.has(name));
  if (!reads(plan)) return join([plan, domain]);
  const all = inputsOf(plan);
  const place = plan.kind === 'join' ? Math.max(0, all.findIndex(reads)) : 0;
  const inputs = all.map((input, i) =>
    i === place || plan.kind === 'union' ? pushed(input, domain, false) : reads(input) ? undefined : input,
  );
  if (!inputs.every((input) => input !== undefined)) return undefined;
  switch (plan.kind) {
    case 'filter':
      return filter(inputs[0], plan.condition);
    case 'unnest':
      return { ...plan, input: inputs[0] };
    case 'project':
      return project(inputs[0], [...plan.outputs, ...keep(keys.filter(({ name }) => !namesOf(plan).has(name)))]);
    case 'join':
    case 'optional':
    case 'exists':
    case 'union':
      return { ...plan, inputs };
    case 'aggregate':
    case 'distinct':
    case 'limit':
      return plan.kind === 'aggregate' && plan.total && !top ? undefined : apart(plan, inputs[0], keys);
    default:
      return undefined;
  }
}

/** Works the plan out for each value that the outer rows have in the columns that it reads. It reads those rows again. */
export function overDomain(plan: Plan, outer: Plan, names: Names): Decorrelated | undefined {
  const read = freeColumns(plan).filter(({ name }) => namesOf(outer).has(name));
  const [rename, ownName] = [names.renaming(), names.renaming()];
  const outputs = read.map(({ name, type }) => ({ name: ownName(name), expr: column({ name: rename(name), type }) }));
  const domain = distinct(project(renameColumns(outer, rename), outputs));
  const inner = renameColumns(plan, (name) => (read.some((each) => each.name === name) ? ownName(name) : name));
  const conditions = read.flatMap((each) => {
    const copies = nullSafe(column({ ...each, name: ownName(each.name) }));
    return nullSafe(each).map((part, i) => call('sameTerm', part, copies[i]));
  });
  const joined = pushed(inner, domain, true);
  return joined && { plan: joined, conditions };
}
