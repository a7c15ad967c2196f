// Unfolds the `+` of a property path.

import { distinct, filter, keep, project } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, columnsIn, fill } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Closure } from '../../plan/plan.js';
import type { Branch } from './branch.js';
import { shapeOf, termOf, united } from './branch.js';

export function unfoldClosure(plan: Closure, steps: readonly Branch[], names: Names): Branch[] {
  if (steps.length === 0) return [];
  const { from, to } = plan;
  const edges = united(steps, [...namesOf(plan)], names);
  const [tail, head] = [termOf(edges, from.name), termOf(edges, to.name)];
  // One step's head is the next one's tail, so both need one form: a template's one argument, or else the term.
  const template = tail.kind === 'fill' && tail.args.length === 1 && shapeOf(tail) === shapeOf(head) && tail.template;
  const nodeOf = (end: Expr): Expr => (template && end.kind === 'fill' ? end.args[0] : call('term', end));
  const outputs = [
    { name: names.fresh('tail'), expr: nodeOf(tail) },
    { name: names.fresh('head'), expr: nodeOf(head) },
  ];
  const ends = outputs.map(({ name, expr }) => column({ name, type: expr.type }));
  const terms = new Map(plan.partition.map(({ name }) => [name, termOf(edges, name)]));
  const partition = columnsIn(...terms.values());
  const whole = ends.map((end) => call('bound', end));
  const input = distinct(filter(project(edges.plan, [...outputs, ...keep(partition)]), ...whole));
  [from, to].forEach(({ name }, i) => terms.set(name, template ? fill(template, [ends[i]]) : ends[i]));
  return [{ plan: { kind: 'closure', input, from: ends[0], to: ends[1], partition }, terms }];
}
