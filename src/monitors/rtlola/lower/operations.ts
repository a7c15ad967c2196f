// RTLola's operators and functions as the core's operations. As in RTLola's interpreter, narrow types compute in 64 bits.

import type { Term } from '../../../plan/monitor/specification.js';
import { BOOL, FLOAT, STRING } from '../../../plan/monitor/types.js';
import { FALSE, TRUE } from '../../core/terms.js';
import { ValueFault } from '../../data/fault.js';
import { compileMatch } from '../../operations/strings.js';
import type { Operation } from '../check/checked.js';
import { monitorType, rangeOf } from '../check/types.js';
import type { Report } from '../report.js';
import { call, choose, constant, ranged } from '../../core/build.js';

/** Those that have another name in the core. */
const NAMES = new Map(
  Object.entries({
    '+': 'add',
    '-': 'subtract',
    '*': 'multiply',
    '/': 'divide',
    '%': 'remainder',
    '**': 'power',
    '&': 'bitAnd',
    '|': 'bitOr',
    '^': 'bitXor',
    '~': 'bitNot',
    '<<': 'shiftLeft',
    '>>': 'shiftRight',
    '!': 'not',
    '==': 'equal',
    '!=': 'notEqual',
    '<': 'less',
    '<=': 'lessOrEqual',
    '>': 'greater',
    '>=': 'greaterOrEqual',
    arcsin: 'asin',
    arccos: 'acos',
    arctan: 'atan',
  }),
);

const MAY_OVERFLOW = new Set(['+', '-', '*', '/', '**', '~', '<<', '>>', 'negate', 'abs']);

const asFloat = (term: Term): Term => (term.type.kind === 'float' ? term : call('intToFloat', FLOAT, term));

export function lowerOperation(operation: Operation, args: Term[], report: Report): Term {
  const { name } = operation;
  const type = monitorType(operation.type);
  const range = rangeOf(operation.type, 64);
  const [first, second, third] = args;
  switch (name) {
    case 'if':
      return choose(first, second, third);
    case '&&':
      return choose(first, second, FALSE);
    case '||':
      return choose(first, TRUE, second);
    case '->':
      return choose(first, second, TRUE);
    case 'tuple':
      return args.length === 0 ? constant(true, type) : { kind: 'record', fields: args, type };
    case 'cast':
    case 'widen':
      return range ? ranged(first.type.kind === 'float' ? 'saturate' : 'wrap', first, range) : asFloat(first);
    case 'log':
      return call('log', FLOAT, first, asFloat(second));
    case 'round': {
      const scale = call('power', FLOAT, constant(10, FLOAT), asFloat(second));
      return call('divide', FLOAT, call('round', FLOAT, call('multiply', FLOAT, asFloat(first), scale)), scale);
    }
    case 'format': {
      const parts = args.filter((arg) => arg.kind !== 'constant' || arg.value !== '');
      return joined(parts.map((arg) => (arg.type.kind === 'string' ? arg : call('toPlainString', STRING, arg))));
    }
    case 'matches':
      checkPattern(operation, report);
      return { kind: 'call', name, args, type: BOOL, location: report.locate(operation) };
    default: {
      const exact: Term = {
        kind: 'call',
        name: NAMES.get(name) ?? name,
        args,
        type,
        location: report.locate(operation),
      };
      return MAY_OVERFLOW.has(name) ? ranged('wrap', exact, range) : exact;
    }
  }
}

function joined(texts: readonly Term[]): Term {
  const half = texts.length >> 1;
  return half === 0
    ? (texts.at(0) ?? constant('', STRING))
    : call('concat', STRING, joined(texts.slice(0, half)), joined(texts.slice(half)));
}

function checkPattern({ args: [, pattern] }: Operation, report: Report): void {
  try {
    if (pattern.kind === 'literal') compileMatch(String(pattern.value));
  } catch (caught) {
    throw caught instanceof ValueFault ? report.error('invalid', caught.message, pattern) : caught;
  }
}
