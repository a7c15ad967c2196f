// Finds a scalar function or operator by its name, and checks the number of its arguments.

import { didYouMean } from '../../values/suggest.js';
import type { Application } from '../parse/tree.js';
import type { Context } from './context.js';
import { fault } from './context.js';
import { AGGREGATE_NAMES } from './grouping.js';
import { NUMBER_FUNCTIONS } from './numbers.js';
import { OPERATORS } from './operators.js';
import type { SqlFunction } from './signature.js';
import { STRING_FUNCTIONS } from './strings.js';
import { TIME_FUNCTIONS } from './times.js';

const FUNCTIONS = new Map(
  [OPERATORS, STRING_FUNCTIONS, NUMBER_FUNCTIONS, TIME_FUNCTIONS]
    .flatMap((table) => Object.entries(table))
    .flatMap(([names, definition]) => names.split(', ').map((name) => [name, definition] as const)),
);

const UNSTEADY = /^(?:NOW|GETDATE|SYSDATE|CURRENT_\w+|LOCALTIME\w*|RAND|RANDOM|UUID|NEWID|GEN_RANDOM_UUID)$/;

function whyNot(name: string): string | undefined {
  if (UNSTEADY.test(name)) return 'A row must give the same triples whenever it is read.';
  return didYouMean(name, [...FUNCTIONS.keys(), ...AGGREGATE_NAMES]);
}

export function findFunction(context: Context, node: Application): SqlFunction {
  const { name, args } = node;
  if (name === 'INTERVAL') {
    throw fault(
      context,
      'unsupported',
      'an interval is supported only where it is added to or taken from a time',
      node,
    );
  }
  const found = FUNCTIONS.get(name);
  if (!found) throw fault(context, 'unsupported', `the function ${name} is not supported`, node, whyNot(name));
  if (node.distinct || node.filter) {
    throw fault(
      context,
      'invalid',
      `${name} is no aggregate, so it takes no ${node.filter ? 'FILTER' : 'DISTINCT'}`,
      node,
    );
  }
  const [least, most] = found.arity;
  if (args.length >= least && args.length <= most) return found;
  const count = least === most ? least : most === Infinity ? `${least} or more` : `${least} or ${most}`;
  throw fault(context, 'invalid', `${name} takes ${count} argument${most === 1 ? '' : 's'}, not ${args.length}`, node);
}
