// The relations that a view reads are part of its plan. One that is read once stands where it is read, so that it is
// optimised with what is around it. Any other is worked out once, lest a chain of views double the plan at each link.

import { project } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import { column } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { nodesOf, transform } from '../../plan/walk.js';

/** `relations` are by the names in `use` nodes, and each comes after those that it uses. */
export function withRelations(top: Plan, relations: ReadonlyMap<string, Plan>): Plan {
  const uses = new Map<string, number>();
  for (const node of [top, ...relations.values()].flatMap(nodesOf)) {
    if (node.kind === 'use') uses.set(node.name, (uses.get(node.name) ?? 0) + 1);
  }
  const done = new Map<string, Plan>();
  const inlined = (plan: Plan): Plan =>
    transform(plan, (node) => {
      if (node.kind !== 'use' || uses.get(node.name) !== 1) return node;
      const body = done.get(node.name) as Plan;
      const outputs = node.columns.map(({ name }, i) => ({ name, expr: column(columnsOf(body)[i]) }));
      return project(body, outputs);
    });
  for (const [name, plan] of relations) done.set(name, inlined(plan));
  return [...done]
    .filter(([name]) => (uses.get(name) ?? 0) > 1)
    .reduceRight<Plan>((rest, [name, body]) => ({ kind: 'let', name, inputs: [body, rest] }), inlined(top));
}
