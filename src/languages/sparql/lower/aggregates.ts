// Lowers one call of an aggregate: SPARQL's, GeoSPARQL's, or one of our own statistics.

import type * as Tree from 'sparqljs';
import type { Expr } from '../../../plan/expr.js';
import { isVisible } from '../../../plan/names.js';
import type { AggregateCall } from '../../../plan/plan.js';
import { GEOSPARQL_AGGREGATES } from '../../../values/functions/geosparql.js';
import type { Signature } from '../syntax/keywords.js';
import { AGGREGATES, STATISTICS } from '../syntax/keywords.js';
import type { Syntax } from '../syntax/syntax.js';
import { valueOrAbsent } from './place.js';
import type { Solutions } from './solutions.js';
import { isWildcard } from './variables.js';

export type AggregateNode = Tree.AggregateExpression | Tree.FunctionCallExpression;
type UnnamedCall = Omit<AggregateCall, 'name'>;

const PARAMETERS = {
  value: ['a value'],
  fraction: ['a value', 'a number from 0 to 1'],
  pair: ['a value', 'another'],
  timed: ['a value', 'its time'],
} as const;

function signatureOf(node: Tree.Expression, syntax: Syntax): Signature | undefined {
  return 'function' in node ? STATISTICS.get(syntax.iriOf(node.function as Tree.IriTerm)) : undefined;
}

/** For an aggregate of GeoSPARQL's, the function that makes its result of the group's geometries. */
export function finisherOf(node: Tree.Expression, syntax: Syntax): string | undefined {
  const name = 'function' in node ? syntax.iriOf(node.function as Tree.IriTerm) : undefined;
  return name !== undefined && Object.hasOwn(GEOSPARQL_AGGREGATES, name) ? name : undefined;
}

export function isAggregate(node: Tree.Expression, syntax: Syntax): boolean {
  return 'aggregation' in node || signatureOf(node, syntax) !== undefined || finisherOf(node, syntax) !== undefined;
}

function fractionOf(node: Tree.Expression, syntax: Syntax): number {
  const { kind, text } = syntax.tokenOf(node);
  const fraction = 'termType' in node && kind === 'number' ? Number(text) : NaN;
  if (fraction >= 0 && fraction <= 1) return fraction;
  const hint = 'The 95th percentile is ontide:percentile(?v, 0.95).';
  throw syntax.fault(node, 'invalid', 'a percentile needs a constant number from 0 to 1', hint);
}

function lowerStatistic(node: Tree.FunctionCallExpression, signature: Signature, input: Solutions): UnnamedCall {
  const { syntax } = input.context;
  const { fn, takes } = signature;
  const { text } = syntax.tokenOf(node);
  if (node.args.length !== PARAMETERS[takes].length) {
    const remedy = `Bind the time with WINDOW :w { AT ?t { … } }, and write ${text}(?v, ?t).`;
    const message = `${text} takes ${PARAMETERS[takes].join(' and ')}`;
    throw syntax.fault(node, 'invalid', message, takes === 'timed' ? remedy : undefined);
  }
  const fraction = takes === 'fraction' ? fractionOf(node.args[1], syntax) : signature.fraction;
  const values = takes === 'fraction' ? node.args.slice(0, 1) : node.args;
  const args = values.map((arg): Expr => input.lower(arg, 'an aggregate'));
  return { type: 'term', fn, distinct: node.distinct ?? false, args, fraction };
}

function lowerGeometries(node: Tree.FunctionCallExpression, input: Solutions): UnnamedCall {
  const { syntax } = input.context;
  if (node.args.length !== 1) throw syntax.fault(node, 'invalid', `${syntax.tokenOf(node).text} takes one geometry`);
  return {
    type: 'term',
    fn: 'collect',
    distinct: node.distinct ?? false,
    args: [input.lower(node.args[0], 'an aggregate')],
  };
}

export function lowerAggregate(node: AggregateNode, input: Solutions): UnnamedCall {
  const { syntax } = input.context;
  const signature = signatureOf(node, syntax);
  if (signature) return lowerStatistic(node as Tree.FunctionCallExpression, signature, input);
  if (finisherOf(node, syntax)) return lowerGeometries(node as Tree.FunctionCallExpression, input);

  const { expression, aggregation, separator = ' ', distinct = false } = node as Tree.AggregateExpression;
  const fn = AGGREGATES.get(aggregation.toUpperCase());
  if (!fn) throw new Error(`no aggregate ${aggregation}`);
  if (isWildcard(expression)) {
    // COUNT(DISTINCT *) must not skip a solution for an unbound variable.
    const visible = distinct ? [...input.bound].filter(isVisible) : [];
    return { type: 'term', fn, distinct, args: visible.map(valueOrAbsent) };
  }
  const args = [input.lower(expression as Tree.Expression, 'an aggregate')];
  if (fn !== 'groupConcat') return { type: 'term', fn, distinct, args };
  return { type: 'term', fn, distinct, args, separator: separator === ' ' ? ' ' : syntax.textOf(separator) };
}
