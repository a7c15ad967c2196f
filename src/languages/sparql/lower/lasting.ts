// Lowers HOLDS … UNTIL: a fact that one pattern starts and another ends, as the window or state around it sees it.

import type * as Tree from 'sparqljs';
import { distinct, join, keep, project, union } from '../../../plan/build.js';
import { columnsOf } from '../../../plan/columns.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, column, TRUE } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { Plan } from '../../../plan/plan.js';
import type { Scope } from '../../../plan/scope.js';
import { threadsOf } from '../../../plan/scope.js';
import type { Lasting } from '../../../plan/temporal.js';
import { holdsAt } from '../../../plan/temporal.js';
import { nodesOf } from '../../../plan/walk.js';
import type { StreamWindow } from '../../../plan/window.js';
import { NOW_WINDOW, windowKey } from '../../../plan/window.js';
import type { LastingClause } from '../clauses/lasting-clauses.js';
import { LASTING_SHAPE } from '../clauses/lasting-clauses.js';
import { fault, unsupported } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import type { Context } from './context.js';
import { streamNamed } from './dataset.js';
import type { Place } from './place.js';
import { domainOf } from './place.js';
import { Solutions } from './solutions.js';
import { lengthOf } from './window.js';

type Group = readonly Tree.Pattern[];

/** The way back to the lowering of groups, which holds this one. */
export interface Groups {
  group(group: Group, place: Place, context: Context): Plan;
  /** Its filters become a condition that sees the left side's variables. */
  beside(group: Group, left: Solutions, place: Place): [right: Plan, condition: Expr];
}

function checkScope(keyword: Token, { windows, event }: Scope, { syntax }: Context): void {
  if (event) throw unsupported(syntax.source, keyword, "HOLDS in a window's WHERE");
  if (windows.length > 0) return;
  const hint = 'Put it inside WINDOW :w { … }. A window [NOW] has the facts that hold at each instant.';
  throw fault(syntax.source, keyword, 'invalid', 'HOLDS stands outside any window', hint);
}

/** Its patterns are matched at the times of events, so nothing else may decide what they find. */
function checkInputs(keyword: Token, { inputs }: Lasting, { syntax }: Context): void {
  for (const input of inputs) {
    const nodes = nodesOf(input);
    const windows = nodes.flatMap((node) => (node.kind === 'pattern' ? node.scope.windows : []));
    if (windows.some((of) => windowKey(of) !== windowKey({ stream: of.stream, window: NOW_WINDOW }))) {
      const hint = 'Join the window outside, or write a query for it and read its output with HOLDS ON.';
      throw fault(syntax.source, keyword, 'unsupported', 'a window inside HOLDS or UNTIL is not supported', hint);
    }
    if (nodes.some((node) => node.kind === 'clock')) {
      const hint = 'AT ?t { … } binds the time of the event.';
      throw fault(
        syntax.source,
        keyword,
        'unsupported',
        'the instant, as in NOW(), is not supported inside HOLDS or UNTIL',
        hint,
      );
    }
  }
}

/** Each time of a stream by itself, with the static data. */
function presentOf(named: Token | undefined, otherwise: string, { syntax, dataset }: Context): Scope {
  const stream =
    named && dataset.catalog ? streamNamed(named, syntax.source, syntax.names, dataset.catalog) : otherwise;
  return { windows: [{ stream, window: NOW_WINDOW }], data: true, graphs: dataset.defaultGraphs };
}

function lastingIn(
  window: StreamWindow,
  [start, end]: readonly Tree.GroupPattern[],
  { startsOn, endsOn, until, expiry }: LastingClause,
  groups: Groups,
  context: Context,
): Lasting {
  const { syntax, dataset, warnings } = context;
  const scope = presentOf(startsOn, window.stream, context);
  const starts = groups.group(start.patterns, { scope }, context);
  const fact = columnsOf(starts).flatMap((each) => (isVisible(each.name) ? [column(each)] : []));
  const { tick, tickIsSet } = dataset.catalog ?? {};
  const lasting: Lasting = {
    kind: 'lasting',
    inputs: [project(starts, keep(fact))],
    fact,
    condition: TRUE,
    expiry: expiry && tick && lengthOf(expiry, { source: syntax.source, tick, tickIsSet, warnings }),
    window,
  };
  if (!until) return lasting;
  if (end.patterns.length === 0)
    throw fault(syntax.source, until, 'invalid', 'UNTIL needs a pattern that ends the fact');
  const ending = presentOf(endsOn, scope.windows[0].stream, context);
  const facts = new Solutions(context, scope).join(lasting.inputs[0]);
  const [ends, condition] = groups.beside(end.patterns, facts, { scope: ending });
  return { ...lasting, inputs: [...lasting.inputs, ends], condition };
}

/** The facts that hold at the time of each of the scope's states. */
function inStates(lasting: Lasting, scope: Scope, state: Expr, context: Context): Plan {
  const times = { from: context.helper('from').name, until: context.helper('until').name };
  const kept: ColumnRef[] = [...lasting.fact, ...threadsOf(scope)];
  return project(join([{ ...lasting, times }, domainOf(scope)], holdsAt(times, state)), keep(kept));
}

export function lowerLasting(block: Tree.GraphPattern, scope: Scope, groups: Groups, context: Context): Plan {
  const keyword = context.syntax.tokenOf(block.name, -1);
  checkScope(keyword, scope, context);
  const clause = context.lastingClauses.get(keyword);
  if (!clause) throw fault(context.syntax.source, keyword, 'syntax', 'HOLDS takes no name', LASTING_SHAPE);
  context.countLayer(block.name);
  const parts = scope.windows.map((window) => {
    context.windowsRead.add(window);
    const lasting = lastingIn(window, block.patterns as Tree.GroupPattern[], clause, groups, context);
    checkInputs(keyword, lasting, context);
    return scope.state ? inStates(lasting, scope, call('term', scope.state), context) : lasting;
  });
  return parts.length > 1 ? distinct(union(parts)) : parts[0];
}
