// A sequence pattern with no window. It gets one on each stream, as long as its longest match, and gives at each
// instant the matches that end then.

import type * as Tree from 'sparqljs';
import { filter } from '../../../plan/build.js';
import { call, column } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { Window } from '../../../plan/window.js';
import { ago, NOW_WINDOW, THE_INSTANT, ticks } from '../../../plan/window.js';
import { NANOS_PER_MICRO } from '../../../values/time.js';
import { fault } from '../syntax/cursor.js';
import type { Token } from '../syntax/scanner.js';
import type { Context } from './context.js';
import type { Timed } from './intervals.js';
import { durationTest, withInterval } from './intervals.js';
import type { Sequence } from './variables.js';
import { filtersOf, findIn, sequenceOf } from './variables.js';
import { lengthOf } from './window.js';

type Group = readonly Tree.Pattern[];
type Setting = Pick<Context, 'syntax' | 'sequences' | 'warnings' | 'tick'> & {
  readonly dataset: Pick<Context['dataset'], 'catalog'>;
};

/**
 * How long a pattern's matches may last: so many ticks; `open` for plain triples, which take the bound of what is
 * around them; or for ever, because of this operator.
 */
type Extent = number | 'open' | Token;

const MICROS_IN_LONGEST_MONTH = 31 * 86_400e6;
const BOUND = 'FILTER (getDURATION() <= "PT10M"^^xsd:duration)';

/** In ticks. While a query is only outlined, there is no tick, and any length will do. */
export function withinOf({ keyword }: Sequence, setting: Setting): number | undefined {
  const { syntax, sequences, warnings, dataset } = setting;
  const written = sequences.within.get(keyword);
  if (!written || !dataset.catalog) return written && 1;
  return lengthOf(written, { ...dataset.catalog, source: syntax.source, warnings });
}

/** The most ticks that a match may last and meet the condition. */
function allowedBy(condition: Tree.Expression, setting: Setting): number {
  const test = durationTest(condition, setting.syntax);
  if (test && ['<', '<=', '='].includes(test.operator)) {
    const length = (test.micros + test.duration.months * MICROS_IN_LONGEST_MONTH) / (setting.tick / NANOS_PER_MICRO);
    return Math.max(0, test.operator === '<' ? Math.ceil(length) - 1 : Math.floor(length));
  }
  if (!('operator' in condition) || !['&&', '||'].includes(condition.operator)) return Infinity;
  const isOperand = (node: Tree.Expression): node is Tree.Expression =>
    !('operator' in node) || node.operator !== condition.operator;
  const parts = findIn([condition], isOperand).map((part) => allowedBy(part, setting));
  return condition.operator === '&&' ? Math.min(...parts) : Math.max(...parts);
}

function longest(extents: readonly Extent[], isJoin: boolean): Extent {
  const endless = extents.find((extent) => typeof extent === 'object');
  if (endless) return endless;
  const lengths = extents.filter((extent) => typeof extent === 'number');
  const most = Math.max(0, ...lengths);
  // Two events that are joined may be any time apart.
  return most > 0 || (lengths.length === extents.length && (!isJoin || extents.length < 2)) ? most : 'open';
}

function ofSequence(sequence: Sequence, setting: Setting): Extent {
  const first = ofGroup(sequence.first, setting);
  if (sequence.operator === 'EQUALSOPTIONAL') return first;
  if (sequence.operator === 'EQUALS') {
    const both = [first, ofGroup(sequence.second, setting)];
    const lengths = both.filter((extent) => typeof extent === 'number');
    return lengths.length > 0 ? Math.min(...lengths) : longest(both, true);
  }
  const within = withinOf(sequence, setting);
  if (typeof first === 'object') return first;
  return within === undefined ? sequence.keyword : within + (first === 'open' ? within : first);
}

/** None for a pattern that reads no stream. */
function ofPattern(pattern: Tree.Pattern, setting: Setting): Extent[] {
  const { syntax } = setting;
  const sequence = sequenceOf(pattern, syntax);
  if (sequence) return [ofSequence(sequence, setting)];
  switch (pattern.type) {
    case 'bgp':
      return pattern.triples.map(({ predicate }) => ('termType' in predicate ? 0 : 'open'));
    case 'graph':
      return syntax.tokenOf(pattern.name, -1).key === 'GRAPH' ? [] : [0];
    case 'union': {
      const branches = pattern.patterns.map((branch) => ofGroup([branch], setting));
      return [longest(branches, false)];
    }
    case 'query':
      return [ofGroup(pattern.where ?? [], setting)];
    case 'filter':
    case 'bind': {
      const isTest = (node: Tree.Expression): node is Tree.OperationExpression =>
        'operator' in node && node.operator.endsWith('exists');
      return findIn([pattern.expression], isTest).map(({ args }) => ofGroup(args as Tree.Pattern[], setting));
    }
    default:
      return 'patterns' in pattern ? [ofGroup(pattern.patterns, setting)] : [];
  }
}

function ofGroup(group: Group, setting: Setting): Extent {
  const stated = Math.min(...filtersOf(group).map((condition) => allowedBy(condition, setting)));
  if (stated < Infinity) return stated;
  return longest(
    group.flatMap((pattern) => ofPattern(pattern, setting)),
    true,
  );
}

/** The window that holds every match which ends at the instant. `first` is the query's first word of a sequence. */
export function boundingWindow(first: Token, setting: Setting): Window {
  const { source, query } = setting.syntax;
  const extent = ofGroup(query.where ?? [], setting);
  if (typeof extent !== 'number') {
    const [token, remedy] =
      extent === 'open' ? [first, BOUND] : [extent, `WITHIN PT10M after its second pattern, or ${BOUND}`];
    const what = extent === 'open' ? 'pattern' : token.text;
    const message = `nothing bounds how long this ${what} may take, so its state would grow for ever`;
    throw fault(source, token, 'invalid', message, `Add ${remedy}, or match it inside a WINDOW.`);
  }
  if (extent > Number.MAX_SAFE_INTEGER) throw fault(source, first, 'limit', 'the bound of this pattern is too long');
  return extent === 0 ? NOW_WINDOW : { from: ago(ticks(extent)), to: THE_INSTANT, closed: 'both' };
}

/** A test and not a join, so that it stays where it is put. */
export function endingNow({ plan, end }: Timed, context: Context): Plan {
  const now = column({ name: context.helper('now').name, type: 'timestamp' });
  const found = column({ name: context.helper('ended').name, type: 'boolean' });
  const inputs: Plan[] = [plan, { kind: 'clock', name: now.name }];
  return filter({ kind: 'exists', inputs, condition: call('sameTerm', end, now), name: found.name }, found);
}

/** The matches of the whole of WHERE that are to be given. */
export function endedMatches(plan: Plan, context: Context): Plan {
  const { syntax, sequences } = context;
  const matches = withInterval(plan, context);
  if (matches) return endingNow(matches, context);
  const message = 'with no window, a match needs a time, and no pattern outside a subquery or EXISTS gives it one';
  const hint = 'Move the sequence to the outermost WHERE, or match it inside a WINDOW.';
  throw fault(syntax.source, sequences.first as Token, 'invalid', message, hint);
}
