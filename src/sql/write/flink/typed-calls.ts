// Calls whose arguments are typed values.

import type { Overload } from '../../../values/functions/overload.js';
import { resolveFunction } from '../../../values/functions/registry.js';
import { XSD } from '../../../values/vocabulary.js';
import { nonZero } from './decimals.js';
import type { Operand } from './held.js';
import { decline } from './held.js';
import { NUMBERS, promoted, wholePart } from './numbers.js';
import { compared, extremeOf } from './order.js';
import { PATTERNS } from './patterns.js';
import type { Writers } from './phrases.js';
import { hidden } from './phrases.js';
import { decimalOfDouble, parsed, spelled } from './spelling.js';
import { STRINGS } from './strings.js';
import { TIMES } from './times.js';

export const COMPARISONS = new Set(['=', '!=', '<', '<=', '>', '>=']);

const CONVERSIONS: Writers = {
  '!': ([a]) => `(NOT ${a.text})`,
  ebv: ([a]) => {
    if (a.type === 'boolean') return a;
    if (a.type === 'double') return hidden(`ABS(${a.text}) > 0e0`, 'boolean');
    return `(${a.type === 'string' ? `${a.text} <> ''` : (nonZero(a)[0] ?? 'TRUE')})`;
  },
  str: ([a]) => spelled(a),
  [`${XSD}string`]: ([a]) => spelled(a),
  [`${XSD}boolean`]: ([a]) => a,
  [`${XSD}dateTime`]: ([a]) => a,
  [`${XSD}date`]: ([a]) => a,
  [`${XSD}integer`]: ([a]) => (a.type === 'string' ? parsed('integer', a.text, true) : wholePart(a)),
  [`${XSD}double`]: ([a], type) => (a.type === 'string' ? parsed('double', a.text, true) : promoted(a, type)),
  [`${XSD}decimal`]: ([a], type) =>
    a.type === 'string'
      ? parsed('decimal', a.text, true)
      : a.type === 'double'
        ? decimalOfDouble(a)
        : promoted(a, type),
  'sql:greatest': ([a, b]) => extremeOf('>=', a, b),
  'sql:least': ([a, b]) => extremeOf('<=', a, b),
};

const WRITERS = new Map([NUMBERS, STRINGS, PATTERNS, TIMES, CONVERSIONS].flatMap((table) => Object.entries(table)));

/** The overload that takes these as they are or promoted, if it takes and gives no terms. */
export function typedOverload(name: string, args: readonly Operand[]): Overload | undefined {
  const overload = resolveFunction(
    name,
    args.map(({ type }) => type),
  );
  return overload && ![...overload.params, overload.rest, overload.returns].includes('term') ? overload : undefined;
}

/** Undefined if the function has no such overload. */
export function typedCall(name: string, given: readonly Operand[], test = false): Operand | undefined {
  const overload = typedOverload(name, given);
  if (!overload) return undefined;
  const { params, rest, returns } = overload;
  const args = given.map((arg, i) => promoted(arg, params[i] ?? rest));
  if (COMPARISONS.has(name)) return compared(name, args[0], args[1], test);
  const written = (WRITERS.get(name) ?? decline())(args, returns);
  return typeof written === 'string' ? { text: written, type: returns } : written;
}
