// now() in a view is the instant. A test of a stream's event time against it is PipelineDB's way to write a window.

import type { Window } from '../../plan/window.js';
import { selectAll } from '../parse/parts.js';
import type { Application, ColumnName, Expression, Select } from '../parse/tree.js';
import { apply } from '../parse/tree.js';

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

function boundIn(test: Expression): TimeBound[] {
  if (!isApplied(test, /^[<>]=?$/)) return [];
  const [column, edge] = test.name.startsWith('>') ? test.args : test.args.toReversed();
  if (column.kind !== 'column' || !isApplied(edge, /^-$/) || !isNow(edge.args[0])) return [];
  const interval = edge.args.at(1);
  if (!isApplied(interval, /^INTERVAL$/)) return [];
  const words = interval.args.flatMap((arg) => (arg.kind === 'literal' ? String(arg.constant.value) : []));
  const length = words.join(' ');
  // A month has no one length, so such a test stays a filter.
  if (words.length < interval.args.length || /mon|quarter|year|[+-]/i.test(length)) return [];
  return [{ test, column, length, offset: interval.offset, closed: test.name.endsWith('=') ? 'both' : 'right' }];
}

export function timeBounds({ where }: Select): TimeBound[] {
  return where ? conjunctsOf(where).flatMap(boundIn) : [];
}

/** All that is left of a bound that a window has taken is that it fails for the nulls of an outer join. */
export function withoutTaken(select: Select, bounds: readonly TimeBound[]): Select {
  if (!select.where || !bounds.some(({ isTaken }) => isTaken)) return select;
  const tests = conjunctsOf(select.where).map((test) => {
    const bound = bounds.find((each) => each.isTaken && each.test === test);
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
