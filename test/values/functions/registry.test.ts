import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FUNCTION_NAMES, converter, resolveFunction } from '../../../src/values/functions/registry.js';
import { fromTerm, toTerm } from '../../../src/values/lexical.js';
import { literal } from '../../../src/values/term.js';
import type { ColumnType, Value, ValueType } from '../../../src/values/value.js';
import { COLUMN_TYPES } from '../../../src/values/value.js';
import { SEED, VALUES, terms } from '../arbitraries.js';
import { convertArguments, evaluate } from './evaluate.js';

const ARITIES = [1, 2, 3, 4];

function signatures(arity: number): ColumnType[][] {
  return arity === 0 ? [[]] : signatures(arity - 1).flatMap((types) => COLUMN_TYPES.map((type) => [...types, type]));
}

const SIGNATURES = ARITIES.flatMap(signatures);

function checkTypedCall(name: string, types: readonly ColumnType[], values: readonly Value[]): void {
  const { apply, inline, returns, total } = resolveFunction(name, types)!;
  const args = convertArguments(name, types, values);
  const result = apply(...(args as never[]));
  const expected = evaluate(
    name,
    values.map((value, i) => toTerm(types[i], value)),
  );
  expect(result === null ? null : toTerm(returns, result)).toBe(expected);
  if (total) expect(result).not.toBeNull();
  if (expected !== null && returns !== 'term') expect(result).toBe(fromTerm(expected).value);
  if (inline) {
    const names = args.map((_, i) => `v${i}`);
    expect(new Function(...names, `return ${inline(...names)}`)(...args)).toBe(result);
  }
}

describe.each(FUNCTION_NAMES)('%s', (name) => {
  const typed = SIGNATURES.filter((types) => resolveFunction(name, types)?.params.includes('term') === false).filter(
    (types) => resolveFunction(name, types)?.rest !== 'term',
  );
  const arities = ARITIES.filter((arity) => resolveFunction(name, Array<ValueType>(arity).fill('term')));

  if (typed.length > 0) {
    it('gives the same on typed values as on terms', () => {
      for (const types of typed) {
        const values = fc.tuple(...types.map((type) => VALUES[type]));
        fc.assert(
          fc.property(values, (args) => checkTypedCall(name, types, args)),
          { seed: SEED },
        );
      }
    });
  }

  it.each(arities)('gives a term or an error on any %i terms', (arity) => {
    const { total } = resolveFunction(name, Array<ValueType>(arity).fill('term'))!;
    const property = fc.property(fc.array(terms, { minLength: arity, maxLength: arity }), (args) => {
      const result = evaluate(name, args);
      return result === null ? !total : !result.includes('undefined');
    });
    fc.assert(property, { seed: SEED });
  });

  if (arities.length === 0) {
    it('is volatile', () => {
      expect(resolveFunction(name, [])?.volatile).toBe(true);
      expect(evaluate(name, [])).not.toBe(evaluate(name, []));
    });
  }
});

describe('the choice of an overload', () => {
  it.each([
    ['+', ['integer', 'decimal'], ['decimal', 'decimal'], 'decimal'],
    ['/', ['integer', 'integer'], ['integer', 'integer'], 'decimal'],
    ['<', ['double', 'integer'], ['double', 'double'], 'boolean'],
    ['<', ['term', 'integer'], ['term', 'integer'], 'boolean'],
    ['iri', ['string', 'string'], ['term', 'string'], 'term'],
  ] as const)('takes %s of %j as %j', (name, types, params, returns) => {
    expect(resolveFunction(name, types)).toMatchObject({ params, returns });
  });

  it('finds none for an unknown name or a wrong number of arguments', () => {
    expect(resolveFunction('constructor', ['term'])).toBeUndefined();
    expect(resolveFunction('strlen', ['string', 'string'])).toBeUndefined();
  });

  it('converts a term to a type only if it has that type', () => {
    expect([literal('a'), toTerm('integer', 1), null].map(converter('term', 'string')!)).toEqual(['a', null, null]);
  });
});
