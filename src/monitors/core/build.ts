// Short ways to build terms.

import type { Binding, Target, Term } from '../../plan/monitor/specification.js';
import { BOOL, INT } from '../../plan/monitor/types.js';
import type { MonitorType } from '../../plan/monitor/types.js';
import type { Integer } from '../../values/value.js';
import { FALSE, TRUE, isConstant } from './terms.js';

export const constant = (value: boolean | Integer | string, type: MonitorType): Term => ({
  kind: 'constant',
  value,
  type,
});

export const call = (name: string, type: MonitorType, ...args: Term[]): Term => ({ kind: 'call', name, args, type });

export const has = (target: Target, back: number | 'latest'): Term => ({ kind: 'has', target, back, type: BOOL });

export function read(target: Target, back: number | 'latest', type: MonitorType): Term {
  return { kind: 'read', target, back, type };
}

export function choose(test: Term, then: Term, otherwise: Term): Term {
  if (test.kind === 'constant') return test.value ? then : otherwise;
  return isConstant(then, true) && isConstant(otherwise, false)
    ? test
    : { kind: 'if', test, then, otherwise, type: then.type };
}

export const allOf = (terms: readonly Term[]): Term =>
  terms.reduceRight((rest, term) => choose(term, rest, FALSE), TRUE);
export const anyOf = (terms: readonly Term[]): Term =>
  terms.reduceRight((rest, term) => choose(term, TRUE, rest), FALSE);

export function field(record: Term, index: number): Term {
  if (record.type.kind !== 'record') throw new Error('a field of what is no record');
  return { kind: 'field', record, index, type: record.type.fields[index].type };
}

export function within(bindings: readonly Binding[], body: Term): Term {
  return bindings.length === 0 ? body : { kind: 'let', bindings, body, type: body.type };
}

/** `wrap` and `saturate` bring a number into a range. */
export function ranged(name: 'wrap' | 'saturate', value: Term, range: readonly Integer[] | undefined): Term {
  return range ? call(name, INT, value, ...range.map((bound) => constant(bound, INT))) : value;
}

/** A value that may be missing, taken apart so that no option is made where a default follows. */
export interface Maybe {
  readonly bindings: readonly Binding[];
  readonly isThere: Term;
  readonly value: Term;
}

export function asOption({ bindings, isThere, value }: Maybe): Term {
  const type: MonitorType = { kind: 'option', of: value.type };
  return within(bindings, choose(isThere, call('some', type, value), call('none', type)));
}
