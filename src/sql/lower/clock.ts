// now() in a view is the instant. A test of a stream's event time against it is PipelineDB's way to write a window.

import type { Window } from '../../plan/window.js';
import { intervalParts } from '../parse/intervals.js';
import { selectAll, treeText } from '../parse/parts.js';
import type { Application, ColumnName, Expression, Select } from '../parse/tree.js';
import { apply, literal } from '../parse/tree.js';

const NOW = /^(?:NOW|CURRENT_TIMESTAMP|LOCALTIMESTAMP|(?:CLOCK|STATEMENT|TRANSACTION)_TIMESTAMP)$/;

/** `column > now() - INTERVAL length`. */
export interface TimeBound {
  readonly test: Expression;
  readonly column: ColumnName;
  readonly length: string;
  readonly offset: number;
  readonly closed: Window['closed'];
  /** Set once it has become a stream's window. */
  isTaken?: boolean;
}

function isApplied(node: Expression | undefined, name: RegExp): node is Application {
  return node?.kind === 'apply' && name.test(node.name);
}

function isNow(node: Expression): boolean {
  return isApplied(node, NOW) && node.args.length === 0;
}

function conjunctsOf(node: Expression): Expression[] {
  return isApplied(node, /^AND$/) ? node.args.flatMap(conjunctsOf) : [node];
}

/** The column and the length in `t > now() - d`, `t + d > now()` or `d > now() - t`, given the two sides. */
function termsOf(greater: Expression, less: Expression): readonly (Expression | undefined)[] {
  const isLength = (node: Expression): boolean => node.kind !== 'column';
  if (isApplied(less, /^-$/) && isNow(less.args[0])) {
    return isLength(greater) ? [less.args.at(1), greater] : [greater, less.args.at(1)];
  }
  if (!isApplied(greater, /^\+$/) || !isNow(less)) return [];
  return isLength(greater.args[0]) ? greater.args.toReversed() : greater.args;
}

/** Beside a time, a string stands for an interval. */
function intervalOf(node: Expression | undefined): Application | undefined {
  if (node?.kind !== 'literal') return isApplied(node, /^INTERVAL$/) ? node : undefined;
  const parts = intervalParts(String(node.constant.value))?.map((part) => literal('string', part, node));
  return parts && apply('INTERVAL', node, ...parts);
}

function boundIn(test: Expression): TimeBound[] {
  if (!isApplied(test, /^[<>]=?$/)) return [];
  const [greater, less] = test.name.startsWith('>') ? test.args : test.args.toReversed();
  const [column, written] = termsOf(greater, less);
  const interval = intervalOf(written);
  if (column?.kind !== 'column' || !interval) return [];
  const words = interval.args.flatMap((arg) => (arg.kind === 'literal' ? String(arg.constant.value) : []));
  const length = words.join(' ');
  // A month has no one length, so such a test stays a filter.
  if (words.length < interval.args.length || /mon|quarter|year|[+-]/i.test(length)) return [];
  return [{ test, column, length, offset: interval.offset, closed: test.name.endsWith('=') ? 'both' : 'right' }];
}

export function timeBounds({ where }: Select): TimeBound[] {
  return where ? conjunctsOf(where).flatMap(boundIn) : [];
}

/** `t <= now()`, as BETWEEN has it, holds for every row of the window that a bound on `t` has become. */
function isImpliedBy({ column }: TimeBound, test: Expression): boolean {
  if (!isApplied(test, /^[<>]=$/)) return false;
  const [less, greater] = test.name === '<=' ? test.args : test.args.toReversed();
  return isNow(greater) && treeText(less) === treeText(column);
}

/** All that is left of a bound that a window has taken is that it fails for the nulls of an outer join. */
export function withoutTaken(select: Select, bounds: readonly TimeBound[]): Select {
  if (!select.where || !bounds.some(({ isTaken }) => isTaken)) return select;
  const tests = conjunctsOf(select.where).map((test) => {
    const bound = bounds.find((each) => each.isTaken && (each.test === test || isImpliedBy(each, test)));
    return bound ? apply('NOT', test, apply('IS NULL', test, bound.column)) : test;
  });
  return { ...select, where: tests.length > 1 ? apply('AND', select.where, ...tests) : tests[0] };
}

function instantAt({ name, offset }: Application): Expression {
  const query = selectAll({ kind: 'clock', offset }, { offset });
  const now: Expression = { kind: 'subquery', form: 'scalar', args: [], query, offset };
  return name === 'CURRENT_DATE' ? { kind: 'cast', args: [now], type: 'date', offset } : now;
}

/** Makes each now() in some clauses a subquery of the clock. The queries within them see to their own. */
export function withClock<Tree>(tree: Tree): Tree {
  if (Array.isArray(tree)) return tree.map(withClock) as Tree;
  if (typeof tree !== 'object' || tree === null) return tree;
  const node = tree as unknown as Expression;
  if (isNow(node) || isApplied(node, /^CURRENT_DATE$/)) return instantAt(node as Application) as Tree;
  const isLeft = (key: string): boolean => ['query', 'from', 'constant'].includes(key);
  const entries = Object.entries(tree).map(([key, part]: [string, unknown]) => [
    key,
    isLeft(key) ? part : withClock(part),
  ]);
  return Object.fromEntries(entries) as Tree;
}
