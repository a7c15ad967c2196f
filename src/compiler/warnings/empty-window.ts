// SPARQL gives AVG and SUM of nothing as 0, so `HAVING (AVG(?temp) < 5)` raises a frost alarm for a dead sensor.
// The standard result stands, with a warning.

import type { Expr } from '../../plan/expr.js';
import { columnsIn, constant, substitute, TRUE, UNBOUND } from '../../plan/expr.js';
import { inline } from '../../plan/passes/inline.js';
import type { Plan, Query } from '../../plan/plan.js';
import { simplifyCondition } from '../../plan/simplify.js';
import { nodesOf } from '../../plan/walk.js';
import type { Diagnostic } from '../../values/errors.js';

function ofCondition(condition: Expr, below: Plan, query: Query): Diagnostic[] {
  if (below.kind === 'project') return ofCondition(inline(condition, below.outputs), below.input, query);
  if (below.kind !== 'aggregate' || !below.total) return [];
  const used = below.calls.filter(({ name }) => columnsIn(condition).some((column) => column.name === name));
  const zeroed = used.filter(({ fn }) => fn === 'avg' || fn === 'sum');
  // Whoever tests a count has thought of the empty window.
  if (zeroed.length === 0 || used.some(({ fn }) => fn === 'count')) return [];
  const ofNothing = substitute(condition, ({ name }) =>
    zeroed.some((call) => call.name === name) ? constant('integer', 0) : UNBOUND,
  );
  if (simplifyCondition(ofNothing, new Set()) !== TRUE) return [];
  const [{ fn, args }] = zeroed;
  const message = `this HAVING also holds for an empty window, where ${fn.toUpperCase()} is 0`;
  const location = query.locate(columnsIn(...args)[0]?.name ?? '');
  return [{ message, location, hint: 'If a silent stream should give no answer, add COUNT(*) > 0 to the condition.' }];
}

export function trueOfEmptyWindow(query: Query): Diagnostic[] {
  if (query.windows.length === 0) return [];
  return nodesOf(query.plan).flatMap((node) =>
    node.kind === 'filter' ? ofCondition(node.condition, node.input, query) : [],
  );
}
