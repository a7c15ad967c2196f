import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Recent } from '../../src/values/recent.js';
import type { Value } from '../../src/values/value.js';

const spell = (value: Value): string => `${typeof value} ${String(value)}`;

describe('what was lately made', () => {
  it('is made once for each value, whether or not their order repeats', () => {
    const round = fc.subarray<Value>([1, '1', 1n, 2.5, NaN, 'a', 'b', true]);
    const property = fc.property(fc.array(fc.tuple(round, fc.nat(3))), (rounds) => {
      const values = rounds.flatMap(([each, times]) => Array.from({ length: times }, () => each).flat());
      const recent = new Recent<string>();
      let made = 0;
      const make = (value: Value): string => (made++, recent.keep(value, spell(value)));
      expect(values.map((value) => recent.get(value) ?? make(value))).toEqual(values.map(spell));
      expect(made).toBe(new Set(values).size);
    });
    fc.assert(property, { seed: 1 });
  });

  it('is given up where values do not repeat', () => {
    const recent = new Recent<number>();
    for (let value = 0; value < 40_000; value++) if (recent.get(value) === undefined) recent.keep(value, value);
    expect([recent.isWorthIt, recent.get(39_999)]).toEqual([false, undefined]);
  });
});
