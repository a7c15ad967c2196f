// distinct(A) ⋈ distinct(B) ⋈ … on one subject = star(A, B, …). Where no key makes the patterns about a subject one
// scan, as on an RDF stream, this still makes them one operator.

import { notNullColumns } from '../analyses/not-null.js';
import { isStatic } from '../analyses/streams.js';
import { join, keep, project } from '../build.js';
import { columnsOf } from '../columns.js';
import type { ColumnRef, Expr } from '../expr.js';
import { and, column, conjuncts, isCall } from '../expr.js';
import type { Distinct, Join, Plan, Star } from '../plan.js';
import { transform } from '../walk.js';
import type { ClassOf } from './equalities.js';
import { equalityClasses } from './equalities.js';

function isArm(plan: Plan): plan is Distinct {
  const columns = columnsOf(plan);
  return plan.kind === 'distinct' && !isStatic(plan) && columns.length > 0 && notNullColumns(plan).has(columns[0].name);
}

/** The key is all that the arms are equated on. */
function starOf(arms: readonly Distinct[], classOf: ClassOf): Star {
  const columnIn = (arm: Plan, wanted: ColumnRef): ColumnRef | undefined =>
    columnsOf(arm)
      .map(column)
      .find((own) => own.type === wanted.type && classOf(own) === classOf(wanted) && notNullColumns(arm).has(own.name));
  const shared = columnsOf(arms[0])
    .map(column)
    .filter((wanted) => arms.every((arm) => columnIn(arm, wanted)));
  const keys = arms.map((arm) => shared.map((wanted) => columnIn(arm, wanted) as ColumnRef));
  return { kind: 'star', inputs: arms.map(({ input }) => input), keys };
}

function isEnsured(condition: Expr, { keys }: Star): boolean {
  if (!isCall(condition, 'sameTerm')) return false;
  const isPart = (arg: Expr, part: number): boolean =>
    keys.some((key) => arg.kind === 'column' && arg.name === key[part].name);
  return keys[0].some((_, part) => condition.args.every((arg) => isPart(arg, part)));
}

function group(plan: Join): Plan {
  const classOf = equalityClasses(plan.condition);
  // Unfolding puts a pattern's subject first.
  const bySubject = new Map<string, Distinct[]>();
  for (const arm of plan.inputs.filter(isArm)) {
    const subject = column(columnsOf(arm)[0]);
    const key = `${subject.type} ${classOf(subject)}`;
    bySubject.set(key, [...(bySubject.get(key) ?? []), arm]);
  }
  const groups = [...bySubject.values()].filter((arms) => arms.length > 1);
  const grouped = new Set<Plan>(groups.flat());
  const stars = groups.map((arms) => starOf(arms, classOf));
  const rest = conjuncts(plan.condition).filter((condition) => !stars.some((star) => isEnsured(condition, star)));
  const inputs = [...stars, ...plan.inputs.filter((input) => !grouped.has(input))];
  return project(join(inputs, and(rest)), keep(columnsOf(plan)));
}

export function groupStars(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'join' ? group(node) : node));
}
