// Replaces each triple pattern that binds its own time with patterns over one state, and over static data.

import { distinct, extend, filter, join, project, union } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Constant } from '../../plan/expr.js';
import { call, column, constant, TRUE, UNBOUND, variable } from '../../plan/expr.js';
import { pattern } from '../../plan/patterns.js';
import type { Pattern, Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { transform } from '../../plan/walk.js';
import type { Clause } from '../clauses.js';
import type { RewriteContext } from './context.js';
import { LiveClauses } from './live-clauses.js';

/** Stands for no time where an unbound one would join with any. No event is stamped with it. */
const TIMELESS = constant('timestamp', Number.MIN_SAFE_INTEGER);

/** Whether axioms could conclude the triple from facts of a stream together with static ones. */
function needsBoth(goal: TriplePattern, scope: Scope, context: RewriteContext): boolean {
  const live = new LiveClauses(context, scope);
  const concluding = (triple: TriplePattern): Clause[] => live.concluding(triple).map(({ clause }) => clause);
  const clauses = new Set(concluding(goal));
  for (const { body } of clauses) for (const clause of body.flatMap(concluding)) clauses.add(clause);
  const premises = [...clauses].flatMap(({ body }) => body);
  const halves: Scope[] = [
    { windows: scope.windows, data: false },
    { ...scope, windows: [] },
  ];
  return halves.every((half) => premises.some((premise) => context.isMapped(premise, half)));
}

function inStates(triple: TriplePattern, scope: Scope, time: ColumnRef, context: RewriteContext): Plan {
  const { windows, data, graphs } = scope;
  const state = variable(time.name);
  const alone = pattern([triple], { windows, data: false, state });
  if (!data || !needsBoth(triple, scope, context)) return alone;
  // What static data gives by itself would otherwise take the time of every state.
  const { name } = context.fresh();
  const inputs = [
    pattern([triple], { windows, data, graphs, state }),
    pattern([triple], { windows: [], data, graphs }),
  ];
  const news = filter({ kind: 'exists', inputs, condition: TRUE, name }, call('!', column({ name, type: 'boolean' })));
  const outputs = columnsOf(alone).map((each) => ({ name: each.name, expr: column(each) }));
  return distinct(union([alone, project(news, outputs)]));
}

function split({ triples, scope }: Pattern, timeless: Constant, context: RewriteContext): Plan {
  const parts = triples.map(({ time, ...triple }) => {
    if (!time) return pattern([triple], scope);
    const streamed = inStates(triple, scope, time, context);
    if (!scope.data && !scope.ontology) return streamed;
    const fixed = pattern([triple], { ...scope, windows: [] });
    return union([streamed, extend(fixed, [{ name: time.name, expr: timeless }])]);
  });
  return join(parts);
}

/** `plan` has the matches of `written`, the implied ones too. */
export function withTimes(plan: Plan, written: Pattern, context: RewriteContext): Plan {
  const times = new Set(written.triples.flatMap(({ time }) => time?.name ?? []));
  if (times.size === 0) return plan;
  if (plan === written) return split(written, UNBOUND, context);

  const matches = transform(plan, (node) => (node.kind === 'pattern' ? split(node, TIMELESS, context) : node));
  const outputs = columnsOf(matches).map((each) => {
    const value = column(each);
    const expr = times.has(each.name) ? call('if', call('sameTerm', value, TIMELESS), UNBOUND, value) : value;
    return { name: each.name, expr };
  });
  return project(matches, outputs);
}
