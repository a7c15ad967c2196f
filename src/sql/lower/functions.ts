// Finds a scalar function or operator by its name, and checks the number of its arguments.

import { didYouMean } from '../../values/suggest.js';
import { isArray } from '../../values/value.js';
import type { Application, Expression } from '../parse/tree.js';
import { contains, isApplication } from '../parse/tree.js';
import { AGGREGATES } from './aggregates.js';
import { ARRAY_FUNCTIONS } from './arrays.js';
import type { Context } from './context.js';
import { fault } from './context.js';
import { GEOMETRY_FUNCTIONS, whyNotSpatial } from './geometry.js';
import { NUMBER_FUNCTIONS } from './numbers.js';
import { OPERATORS } from './operators.js';
import { SET_FUNCTIONS } from './set-functions.js';
import type { SqlFunction } from './signature.js';
import { byName, checkArity, takes } from './signature.js';
import { STRING_FUNCTIONS } from './strings.js';
import { TIME_FUNCTIONS } from './times.js';

const FUNCTIONS = byName(
  OPERATORS,
  STRING_FUNCTIONS,
  NUMBER_FUNCTIONS,
  TIME_FUNCTIONS,
  ARRAY_FUNCTIONS,
  GEOMETRY_FUNCTIONS,
);

const UNSTEADY = /^(?:NOW|GETDATE|SYSDATE|CURRENT_\w+|LOCALTIME\w*|RAND|RANDOM|UUID|NEWID|GEN_RANDOM_UUID)$/;

const INSTEAD: readonly (readonly [RegExp, string])[] = [
  [UNSTEADY, 'The same rows must give the same answers whenever they are read.'],
  [/^COMBINE$/, 'Write another view over the stream, with the coarser GROUP BY.'],
  [/^HLL_/, 'COUNT(DISTINCT x) keeps a HyperLogLog over an unbounded stream.'],
  [/^(DIST|TDIGEST)_/, 'PERCENTILE_CONT keeps a sketch over an unbounded stream.'],
  [/^(MODE$|FSS_|FREQ_|CMSKETCH_)/, 'TOPK_AGG(x, k) gives the most frequent values.'],
  [/^(FIRST|LAST)$/, 'KEYED_MIN(t, x) and KEYED_MAX(t, x) give the first and the last x by t.'],
  [/^(AGE|DATEDIFF|DATE_DIFF|TIMESTAMPDIFF)$/, 'EXTRACT(EPOCH FROM b - a) gives the seconds between two timestamps.'],
];

function whyNot(name: string): string | undefined {
  const instead = INSTEAD.find(([names]) => names.test(name));
  if (instead) return instead[1];
  return whyNotSpatial(name) ?? didYouMean(name, [...FUNCTIONS.keys(), ...AGGREGATES.keys(), ...SET_FUNCTIONS.keys()]);
}

export function findFunction(context: Context, node: Application): SqlFunction {
  const { name } = node;
  if (name === 'ROW') {
    const hint = 'A row can be compared, stand before IN, or be counted by COUNT(DISTINCT (a, b)).';
    throw fault(context, 'unsupported', 'a row of several values is not supported here', node, hint);
  }
  const found = FUNCTIONS.get(name);
  if (!found) throw fault(context, 'unsupported', `the function ${name} is not supported`, node, whyNot(name));
  checkPlain(context, node);
  checkArity(context, found, node);
  return found;
}

export function checkPlain(context: Context, node: Application): void {
  const clause = node.filter
    ? 'FILTER'
    : node.distinct
      ? 'DISTINCT'
      : node.within
        ? 'WITHIN GROUP'
        : node.order && 'ORDER BY';
  if (clause) throw fault(context, 'invalid', `${node.name} is no aggregate here, so it takes no ${clause}`, node);
}

function isWrittenArray(node: Expression): boolean {
  return isApplication(node, 'ARRAY') || (node.kind === 'cast' && isArray(node.type));
}

/** A name may be that of a function too. It is needed before types are known, and so goes by how a call is written. */
export function isAggregate(node: Expression): boolean {
  const aggregate = node.kind === 'apply' && AGGREGATES.get(node.name);
  if (!aggregate) return false;
  if (!FUNCTIONS.has(node.name)) return true;
  return takes(aggregate, node) && !node.args.some((arg) => isWrittenArray(arg) || contains(arg, isAggregate));
}
