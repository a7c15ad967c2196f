// Mappings often pick a table's rows for each class with a WHERE of its own. With those conditions taken off the body,
// all such rules read one scan, and a hierarchy over them becomes one set test.

import type { Expr } from '../plan/expr.js';
import { conjuncts } from '../plan/expr.js';
import { canInline, inliner } from '../plan/passes/inline.js';
import type { Plan, Scan } from '../plan/plan.js';
import { perNode } from '../plan/walk.js';
import type { Rule } from './rule.js';

/** It holds for the rows of its body that meet the conditions. */
export interface PeeledRule extends Rule {
  readonly conditions: readonly Expr[];
}

// The rules of a wide table are as many as its columns, and share one body.
const inlinerOf = perNode((body) =>
  body.kind === 'project' && canInline(body.outputs) ? inliner(body.outputs) : undefined,
);

function peeled(rule: PeeledRule): PeeledRule {
  const { body, subject, predicate, object, graph, conditions } = rule;
  if (body.kind === 'filter') {
    return peeled({ ...rule, body: body.input, conditions: [...conjuncts(body.condition), ...conditions] });
  }
  const below = inlinerOf(body);
  if (body.kind !== 'project' || !below) return rule;
  const terms = { subject: below(subject), predicate: below(predicate), object: below(object) };
  return peeled({
    ...rule,
    ...terms,
    body: body.input,
    graph: graph && below(graph),
    conditions: conditions.map(below),
  });
}

export function peelAll(rules: readonly Rule[]): PeeledRule[] {
  const scans = new Map<string, Scan>();
  const shared = perNode((body): Plan => {
    if (body.kind !== 'scan') return body;
    const key = JSON.stringify([body.source.name, body.source.key, body.columns]);
    return scans.get(key) ?? (scans.set(key, body), body);
  });
  return rules.map((rule) => {
    const own = peeled({ ...rule, conditions: [] });
    return own.body.kind === 'scan' ? { ...own, body: shared(own.body) } : { ...rule, conditions: [] };
  });
}
