// Lowers SEQ, EQUALS, their optional forms, NEXT and NOT FOLLOWED BY: joins of two patterns on their intervals.

import { filter, join } from '../../../plan/build.js';
import type { Expr } from '../../../plan/expr.js';
import { and, call, column, constant } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import { LATER } from '../../../values/functions/time-axis.js';
import { ticksToMicros } from '../../../values/time.js';
import { fault, unsupported } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import type { Context } from './context.js';
import { checkOrderable, whenDue } from './deadlines.js';
import type { Timed } from './intervals.js';
import { compareLength, spanning, withInterval } from './intervals.js';
import type { Groups } from './lasting.js';
import type { Place } from './place.js';
import { restrict } from './place.js';
import { Solutions } from './solutions.js';
import type { Sequence } from './variables.js';
import { mentionedIn } from './variables.js';
import { endingNow, withinOf } from './windowless.js';

interface Operands {
  readonly first: Timed;
  readonly second: Timed;
  /** The filters of the operand that sees the other's variables. */
  readonly condition: Expr;
}

function checkPlace({ keyword, operator }: Sequence, { scope }: Place, { syntax, sequences }: Context): void {
  if (scope.state) {
    const hint = 'All that is matched there has one time. Put an AT inside each of the two patterns.';
    throw fault(syntax.source, keyword, 'invalid', `${operator} stands inside AT`, hint);
  }
  const within = sequences.within.get(keyword);
  if (within && operator.startsWith('EQUALS')) {
    const hint = 'Its two matches have the same interval. Bound that with FILTER (getDURATION() <= …).';
    throw unsupported(syntax.source, within.token, `WITHIN after ${operator}`, hint);
  }
  if (!within && operator === 'NOT FOLLOWED BY') {
    const hint = 'Say how long to wait: { … } NOT FOLLOWED BY { … } WITHIN PT5M.';
    throw fault(syntax.source, keyword, 'invalid', 'NOT FOLLOWED BY would wait for ever', hint);
  }
}

/** The matches that have a time. */
function timed(plan: Plan, side: 'before' | 'after', keyword: Token, context: Context): Timed {
  const matches = withInterval(plan, context);
  if (matches)
    return { ...matches, plan: filter(matches.plan, call('bound', matches.start), call('bound', matches.end)) };
  const hint = 'Static data, HOLDS and the rows of a subquery have no time. Match a triple inside WINDOW :w { … }.';
  throw fault(context.syntax.source, keyword, 'invalid', `no pattern ${side} ${keyword.text} reads a stream`, hint);
}

function lowerOperands(sequence: Sequence, place: Place, groups: Groups, context: Context): Operands {
  const { keyword, operator, first, second } = sequence;
  const { scope, outer } = place;
  const ends = place.ends && 'by now';
  const isMirrored = operator === 'OPTIONALSEQ';
  const [main, other] = isMirrored ? [second, first] : [first, second];

  const solutions = new Solutions(context, scope);
  if (outer) solutions.borrow(outer);
  solutions.join(groups.group(main, { scope, outer, isTimed: true, ends }, context));
  // NEXT chooses among its later matches, so one whose time is not yet up must not be among them.
  const beside: Place = { scope, outer, isTimed: true, ends: operator === 'NEXT' ? undefined : ends };
  const [partner, condition] = groups.beside(other, solutions, beside);

  const plans = isMirrored ? [partner, solutions.plan] : [solutions.plan, partner];
  const [before, after] = [timed(plans[0], 'before', keyword, context), timed(plans[1], 'after', keyword, context)];
  // Then no pair is made, or kept, but those that are to be given.
  const isLast = place.ends === 'now' && (operator === 'SEQ' || isMirrored);
  return { first: before, second: isLast ? { ...after, plan: endingNow(after, context) } : after, condition };
}

function lowerEquals({ operator }: Sequence, { first, second, condition }: Operands, context: Context): Plan {
  const inputs = [first.plan, second.plan];
  const test = and([condition, call('sameTerm', first.start, second.start), call('sameTerm', first.end, second.end)]);
  const pairs: Plan = operator === 'EQUALS' ? join(inputs, test) : { kind: 'optional', inputs, condition: test };
  return spanning(pairs, first.start, first.end, context).plan;
}

export function lowerSequenceOperator(sequence: Sequence, around: Place, groups: Groups, context: Context): Plan {
  const { operator, block } = sequence;
  const { syntax, dataset, tick } = context;
  checkPlace(sequence, around, context);
  context.countLayer(block.name);
  const place = { ...around, outer: restrict(around.outer, mentionedIn(block, syntax)) };
  const operands = lowerOperands(sequence, place, groups, context);
  if (operator === 'EQUALS' || operator === 'EQUALSOPTIONAL') return lowerEquals(sequence, operands, context);

  const { first, second, condition } = operands;
  if (dataset.catalog) checkOrderable(sequence, first.plan, second.plan, context);
  const within = withinOf(sequence, context);
  const micros = within === undefined ? undefined : ticksToMicros(within, tick);
  const isSoon =
    micros === undefined ? [] : [compareLength('<=', { start: first.end, end: second.end }, Number(micros))];
  const follows = and([condition, call('<', first.end, second.start), ...isSoon]);
  const inputs = [first.plan, second.plan];
  switch (operator) {
    case 'SEQ':
      return spanning(join(inputs, follows), first.start, second.end, context).plan;
    case 'OPTIONALSEQ': {
      const pairs: Plan = { kind: 'optional', inputs: inputs.toReversed(), condition: follows };
      return spanning(pairs, call('coalesce', first.start, second.start), second.end, context).plan;
    }
    case 'NEXT': {
      const positions = [first.end, second.start] as const;
      const pairs: Plan = { kind: 'nearest', inputs, condition: and([condition, ...isSoon]), positions, side: 'later' };
      return spanning(pairs, first.start, second.end, context).plan;
    }
    case 'NOT FOLLOWED BY': {
      const found = column({ name: context.helper('found').name, type: 'boolean' });
      const alone = filter({ kind: 'exists', inputs, condition: follows, name: found.name }, call('!', found));
      const deadline = call(LATER, first.end, constant('integer', micros ?? 0));
      return whenDue(spanning(alone, first.start, deadline, context), sequence, inputs, place, context);
    }
  }
}
