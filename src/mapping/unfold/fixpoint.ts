// Unfolds the triples that rules are applied to. A rule may join any of them with any other, so they are built as terms.

import { filter, keep, project } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import { call, columnsIn, variable } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Fixpoint } from '../../plan/plan.js';
import type { Branch } from './branch.js';
import { termOf, united } from './branch.js';

export function unfoldFixpoint(plan: Fixpoint, branches: readonly Branch[], names: Names): Branch[] {
  if (branches.length === 0) return [];
  const stated = united(branches, [...namesOf(plan)], names);
  const [subject, predicate, object] = ['subject', 'predicate', 'object'].map((stem) => variable(names.fresh(stem)));
  const triple = [subject, predicate, object] as const;
  const outputs = triple.map(({ name }, i) => ({ name, expr: call('term', termOf(stated, plan.triple[i].name)) }));
  const terms = new Map(plan.partition.map(({ name }) => [name, termOf(stated, name)]));
  const partition = columnsIn(...terms.values());
  const whole = triple.map((part) => call('bound', part));
  const input = filter(project(stated.plan, [...outputs, ...keep(partition)]), ...whole);
  plan.triple.forEach(({ name }, i) => terms.set(name, triple[i]));
  return [{ plan: { ...plan, input, triple, partition }, terms }];
}
