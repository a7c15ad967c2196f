import { describe, expect, it } from 'vitest';
import type { Expr } from '../../../src/plan/expr.js';
import { call, constant } from '../../../src/plan/expr.js';
import { aggregateOf, Unsupported } from '../../../src/sql/write/flink/index.js';
import { XSD } from '../../../src/values/vocabulary.js';
import { CALLS } from './calls.js';
import { aggregate } from './groups.js';
import { writer } from './trial.js';
import * as V from './values.js';

const text = (value: string) => constant('string', value);
const [[words, other], [double]] = [V.TEXT, V.DOUBLE];
const quotient = call('/', ...V.SMALL);

function refusalOf(write: () => unknown): unknown {
  try {
    return write();
  } catch (error) {
    return error instanceof Unsupported ? [error.construct, error.word] : error;
  }
}

describe('expressions in Flink SQL', () => {
  it.each([
    [call('rand'), 'RAND', 'rand'],
    [call(`${XSD}float`, double), 'xsd:float', `${XSD}float`],
    [call('sql:ln', double), 'LN', 'ln'],
    [call('regex', words, other), 'REGEX with a pattern or flags that are not constant', 'regex'],
    [call('*', quotient, quotient), 'the operator * of two exact quotients', '*'],
    [
      call('+', words, constant('integer', 2n ** 64n)),
      'a number beyond 64 bits (18446744073709551616)',
      '18446744073709551616',
    ],
    [call('concat', words, text('\uD83D')), 'a text with half of a surrogate pair', undefined],
  ])('are refused by name: $1', (expr, construct, word) => {
    expect(refusalOf(() => writer.write(expr))).toEqual([construct, word]);
  });

  it('are refused before they grow too large to plan', () => {
    const nested = Array.from({ length: 40 }).reduce<Expr>((inner) => call('round', inner), double);
    expect(refusalOf(() => writer.write(nested))).toEqual(['ROUND in so large an expression', 'round']);
  });

  it('have no aggregate that Flink would work out less exactly', () => {
    const write = () => aggregateOf(aggregate('stddev', [double]), [writer.write(double)]);
    expect(refusalOf(write)).toEqual(['the aggregate STDDEV', 'stddev']);
  });

  it("stay on one line, and keep users' text inside quotes", () => {
    for (const expr of Object.values(CALLS).flat()) {
      const { text } = writer.write(expr);
      expect(text).not.toMatch(/[\p{Cc}\p{Zl}]/u);
      expect(text.replace(/'[^']*'/g, '')).not.toMatch(/[;'"]|--|\/\*/);
    }
  });
});
