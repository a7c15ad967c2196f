// Lowers groups of graph patterns, with OPTIONAL, MINUS, EXISTS and subqueries.

import type * as Tree from 'sparqljs';
import { extend, keep, union } from '../../../plan/build.js';
import { columnsOf, namesOf } from '../../../plan/columns.js';
import type { Expr } from '../../../plan/expr.js';
import { and, call, or, TRUE, variable } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { Plan } from '../../../plan/plan.js';
import { threadsOf } from '../../../plan/scope.js';
import { fault } from '../syntax/cursor.js';
import { lowerBlock } from './blocks.js';
import type { Context } from './context.js';
import { readsInterval } from './intervals.js';
import type { Groups } from './lasting.js';
import { lowerLasting } from './lasting.js';
import type { Lowered, Modified } from './modifiers.js';
import { expressionsOf, lowerModifiers, lowerValues } from './modifiers.js';
import type { Place } from './place.js';
import { ABSENT, bindingsOf, restrict } from './place.js';
import { lowerSequenceOperator } from './sequence-operators.js';
import { Solutions } from './solutions.js';
import { lowerTriples } from './triples.js';
import { certainIn, filtersOf, findIn, isVariable, isWildcard, joinSubstitutes } from './variables.js';
import { mentionedIn, readsGraph, sequenceOf } from './variables.js';
import { endedMatches } from './windowless.js';

type Group = readonly Tree.Pattern[];

const GROUPS: Groups = { group: lowerGroup, beside: lowerBeside };

/** The solutions of a group, before its filters. */
function gather(group: Group, place: Place, context: Context): Solutions {
  context.countGroup(group);
  const solutions = new Solutions(context, place.scope);
  const outer = place.outer && restrict(place.outer, mentionedIn(group, context.syntax));
  if (outer) solutions.borrow(outer);
  const expressions = group.flatMap((pattern) => ('expression' in pattern ? [pattern.expression] : []));
  const isTimed = place.isTimed === true || readsInterval(expressions);
  const ends = group.length - expressions.length > 1 ? place.ends && 'by now' : place.ends;
  const inner: Place = { scope: place.scope, outer, isTimed, ends };

  let triples: Tree.Triple[] = [];
  const endTriples = (): void => {
    if (triples.length > 0) for (const part of lowerTriples(triples, inner, context)) solutions.join(part);
    triples = [];
  };
  for (const pattern of group) {
    if (pattern.type === 'bgp') {
      triples = triples.concat(pattern.triples);
    } else if (pattern.type !== 'filter') {
      endTriples();
      apply(pattern, solutions, inner);
    }
  }
  endTriples();
  return solutions.thread();
}

export function lowerGroup(group: Group, place: Place, context: Context): Plan {
  const solutions = gather(group, place, context);
  solutions.filter(filtersOf(group).map((condition) => solutions.lower(condition, 'FILTER')));
  return solutions.plan;
}

/** The right side of an OPTIONAL or EXISTS. Its filters become the condition, and so see the left side's variables. */
function lowerBeside(group: Group, left: Solutions, place: Place): [right: Plan, condition: Expr] {
  const { context } = left;
  const { syntax } = context;
  const right = gather(group, place, context);
  const filters = filtersOf(group);

  // An EXISTS or a timestamp in a filter is worked out on the right side, which therefore needs the left's values.
  const nested = findIn(filters, (node): node is Tree.Expression => readsGraph(node, syntax));
  const certain = new Set(nested.length > 0 ? group.flatMap((pattern) => certainIn(pattern, syntax)) : []);
  const needed = [...mentionedIn(nested, syntax)].filter((name) => left.bound.has(name) && !certain.has(name));
  if (needed.length > 0) right.join(bindingsOf(left.correlate(needed, nested[0])));

  const read = (term: Tree.VariableTerm): Expr =>
    (left.bound.has(syntax.nameOf(term)) ? left : right).read(term, 'FILTER');
  const conditions = filters.map((condition) => right.lower(condition, 'FILTER', { variable: read }));
  return [right.plan, and(conditions)];
}

/** By the standard, the outer solution's values are substituted in the pattern. */
export function lowerExists(pattern: Tree.Pattern, outer: Solutions): Expr {
  const { context, scope } = outer;
  const { syntax } = context;
  context.countLayer(pattern);
  // A group with one member comes without its braces.
  const group = pattern.type === 'group' ? pattern.patterns : [pattern];
  const shared = [...mentionedIn(group, syntax)].filter((name) => outer.bound.has(name));
  const matching = group.filter(({ type }) => type !== 'filter');
  if (joinSubstitutes(matching, new Set(shared), syntax)) return outer.exists(...lowerBeside(group, outer, { scope }));
  return outer.exists(lowerGroup(group, { scope, outer: outer.correlate(shared, pattern) }, context), TRUE);
}

function applyOptional(pattern: Tree.OptionalPattern, left: Solutions, place: Place): void {
  left.optional(...lowerBeside(pattern.patterns, left, { ...place, ends: undefined }));
}

function applyMinus(pattern: Tree.MinusPattern, left: Solutions, place: Place): void {
  const { context } = left;
  const { scope, outer } = place;
  const right = lowerGroup(pattern.patterns, { scope, outer }, context);
  // A row is removed only by one that shares a variable with it. Neither a thread counts, nor a substituted variable.
  const shared = [...namesOf(right)].filter((name) => isVisible(name) && left.bound.has(name));
  if (shared.length === 0) {
    const message = 'this MINUS shares no variable with the patterns before it, so it removes nothing';
    return context.warnings.add(context.syntax.tokenOf(pattern), message, 'Share one, or write FILTER NOT EXISTS.');
  }
  if (!outer && threadsOf(scope).length === 0) return left.minus(right);

  const copies = shared.map((name) => ({ name: context.helper().name, expr: variable(name) }));
  const overlaps = shared.map((name, i) => {
    const thread = outer?.threads.get(name);
    const isFree = thread ? [call('sameTerm', thread, ABSENT)] : [];
    return and([call('bound', left.compute(variable(name))), call('bound', variable(copies[i].name)), ...isFree]);
  });
  left.filter([call('!', left.exists(extend(right, copies), or(overlaps)))]);
}

/** Adds a pattern to the solutions of those before it in its group. */
function apply(pattern: Tree.Pattern, solutions: Solutions, place: Place): void {
  const { context } = solutions;
  if (pattern.type === 'optional' || pattern.type === 'minus') context.countLayer(pattern);
  if (pattern.type === 'bind') solutions.bind(pattern.variable, solutions.lower(pattern.expression, 'BIND'));
  else if (pattern.type === 'optional') applyOptional(pattern, solutions, place);
  else if (pattern.type === 'minus') applyMinus(pattern, solutions, place);
  else solutions.join(lowerOperand(pattern, place, context));
}

function lowerNamedGroup(block: Tree.GraphPattern, place: Place, context: Context): Plan {
  const { syntax, dataset } = context;
  const sequence = sequenceOf(block, syntax);
  if (sequence) return lowerSequenceOperator(sequence, place, GROUPS, context);
  const keyword = syntax.tokenOf(block.name, -1);
  if (keyword.key !== 'HOLDS') {
    return lowerBlock(block, place, (scope) => lowerGroup(block.patterns, { ...place, scope }, context), context);
  }
  if (dataset.isWindowless && !place.scope.state) {
    const hint = 'Put it inside AT ?t { … }, with the event at whose time the fact is to hold.';
    throw fault(syntax.source, keyword, 'invalid', 'HOLDS has neither a window nor a state to hold in', hint);
  }
  return lowerLasting(block, place.scope, GROUPS, context);
}

/** A pattern that is joined with the rest of its group. */
function lowerOperand(pattern: Tree.Pattern, place: Place, context: Context): Plan {
  switch (pattern.type) {
    case 'group':
      return lowerGroup(pattern.patterns, place, context);
    case 'graph':
      return lowerNamedGroup(pattern, place, context);
    case 'union':
      // A branch with one member comes without its group.
      return union(pattern.patterns.map((branch) => lowerGroup([branch], place, context)));
    case 'values':
      return lowerValues(pattern.values, context.syntax);
    case 'query': {
      const input = lowerQuery(pattern, place, context, false).plan;
      return { kind: 'project', input, outputs: keep(columnsOf(input)), selects: true };
    }
    default:
      throw new Error(`no lowering for a pattern of type ${pattern.type}`);
  }
}

export function lowerQuery(query: Modified, place: Place, context: Context, isOutermost: boolean): Lowered {
  const { syntax } = context;
  const { scope } = place;
  // What a subquery does not select is its own, whatever its name.
  const items: readonly object[] = query.variables ?? [];
  const outer = items.some(isWildcard)
    ? place.outer
    : restrict(place.outer, mentionedIn(items.filter(isVariable), syntax));
  const keys = (query.group ?? []).map(({ expression }) => expression);
  const inner: Place = { scope, outer, isTimed: readsInterval([...expressionsOf(query), ...keys]) };
  const where = query.where ?? [];
  const matches =
    isOutermost && context.dataset.isWindowless
      ? endedMatches(lowerGroup(where, { ...inner, isTimed: true, ends: 'now' }, context), context)
      : lowerGroup(where, inner, context);
  const rows = new Solutions(context, scope).join(matches);
  const borrowed = [...(outer?.threads.values() ?? [])].filter(({ name }) => rows.bound.has(name));
  return lowerModifiers(query, rows, [...threadsOf(scope), ...borrowed], isOutermost);
}
