// When the time of a NOT FOLLOWED BY is up. A window that lags by that time makes it an instant, though no event comes.

import type * as Tree from 'sparqljs';
import { join, keep, project } from '../../../plan/build.js';
import { columnsOf } from '../../../plan/columns.js';
import { call, column } from '../../../plan/expr.js';
import type { Clock, Plan } from '../../../plan/plan.js';
import { inputsOf } from '../../../plan/walk.js';
import type { StreamWindow, Window } from '../../../plan/window.js';
import { ago, isWholeHistory, ticks } from '../../../plan/window.js';
import { reachOf } from '../../../windows/timing.js';
import { fault } from '../syntax/cursor.js';
import type { Context } from './context.js';
import type { Timed } from './intervals.js';
import type { Place } from './place.js';
import type { Sequence } from './variables.js';
import { sequenceOf } from './variables.js';
import { withinOf } from './windowless.js';

const MOST_TIMERS = 64;

/** Those whose events give the plan's rows their times. */
function windowsOf(plan: Plan): StreamWindow[] {
  if (plan.kind === 'lasting') return [];
  if (plan.kind === 'pattern') {
    return plan.scope.state || plan.triples.some(({ time }) => time) ? [...plan.scope.windows] : [];
  }
  const inputs = plan.kind === 'exists' || plan.kind === 'minus' ? plan.inputs.slice(0, 1) : inputsOf(plan);
  return [...new Set(inputs.flatMap(windowsOf))];
}

/** The most ticks between two of its events. On a calendar, there is no telling. */
function widthOf({ from, to, closed }: Window): number {
  if (from.kind === 'at' || to.kind === 'at' || from.span.months + from.span.days > 0) return Infinity;
  return from.span.ticks - to.span.ticks - (closed === 'both' ? 0 : 1);
}

/** Refuses a pattern that its window can never hold. */
export function checkOrderable(sequence: Sequence, first: Plan, second: Plan, context: Context): void {
  const { keyword, operator } = sequence;
  const { syntax, warnings, dataset, tick } = context;
  const [starting, later] = [first, second].map((plan) => windowsOf(plan).map(({ window }) => window));
  const [own, ...others] = new Set([...starting, ...later]);
  // Between two windows, all that is certain is how old an event of the first can get.
  const width = others.length > 0 ? Math.max(...starting.map((window) => reachOf(window, tick))) : widthOf(own);
  const needed = operator === 'NOT FOLLOWED BY' ? (withinOf(sequence, context) as number) : 1;
  if (width < needed) {
    const [limit, hint] = dataset.isWindowless
      ? ['the bound of the whole pattern', 'Raise that getDURATION() or WITHIN.']
      : ['its window', 'Give the window a longer RANGE.'];
    const message = `${operator} can never match, since it takes longer than ${limit} allows`;
    if (operator !== 'OPTIONALSEQ') throw fault(syntax.source, keyword, 'invalid', message, hint);
  } else if (operator === 'NOT FOLLOWED BY' && others.length === 0 && width + 1 < needed + (own.step?.ticks ?? 0)) {
    const hint = 'Make the RANGE at least WITHIN and STEP together, or leave the window out.';
    warnings.add(keyword, 'some matches leave the window before the first step at which their time is up', hint);
  }
}

/** How many ticks after an event a match of the pattern may end. */
function delaysOf(pattern: Tree.Pattern, context: Context): number[] {
  const inGroup = (group: readonly Tree.Pattern[]): number[] => [
    ...new Set(group.flatMap((member) => delaysOf(member, context))),
  ];
  const sequence = sequenceOf(pattern, context.syntax);
  if (!sequence) return pattern.type === 'bgp' ? [0] : 'patterns' in pattern ? inGroup(pattern.patterns) : [];
  const { operator, first, second } = sequence;
  if (operator !== 'NOT FOLLOWED BY') return inGroup(operator.startsWith('EQUALS') ? first : second);
  const delays = inGroup(first);
  return (delays.length > 0 ? delays : [0]).map((delay) => delay + (withinOf(sequence, context) as number));
}

/** A window with a step, or with a fixed end, has its own instants. */
function setTimers(sequence: Sequence, starting: StreamWindow[], awaited: StreamWindow[], context: Context): void {
  const lags = awaited.flatMap(({ window: { step, to, closed } }) =>
    step || to.kind === 'at' ? [] : [to.span.ticks + (closed === 'left' ? 1 : 0)],
  );
  for (const delay of delaysOf(sequence.block, context)) {
    for (const edge of lags.map((lag) => ago(ticks(lag + delay)))) {
      for (const { stream } of starting) {
        context.addTimer({ stream, window: { from: edge, to: edge, closed: 'both', momentary: true } });
      }
    }
    if (context.timers.size > MOST_TIMERS * starting.length) {
      const message = `NOT FOLLOWED BY can fall due at more than ${MOST_TIMERS} times after one event`;
      throw fault(context.syntax.source, sequence.keyword, 'limit', message);
    }
  }
}

/** The matches whose end is passed by every window in which what they wait for could come. */
export function whenDue(matches: Timed, sequence: Sequence, operands: Plan[], place: Place, context: Context): Plan {
  const [starting, awaited] = operands.map(windowsOf);
  setTimers(sequence, starting, awaited, context);
  if (place.ends) return matches.plan;
  const due = awaited.reduce((plan, window) => {
    const { name } = context.helper('edge');
    const clock: Clock = { kind: 'clock', name, of: isWholeHistory(window) ? undefined : { window, edge: 'end' } };
    const isPassed = call(window.window.closed === 'left' ? '<' : '<=', matches.end, column(columnsOf(clock)[0]));
    return join([plan, clock], isPassed);
  }, matches.plan);
  return project(due, keep(columnsOf(matches.plan)));
}
