import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileFunction } from '../../src/engine/codegen/pipeline.js';
import { StaticIndex } from '../../src/engine/state/static-index.js';
import { column } from '../../src/plan/expr.js';
import { batchOf, packed, rowsOf } from '../../src/values/batch.js';
import type { Value } from '../../src/values/value.js';

const layout = (...names: string[]) => ({
  columns: names.map((name) => ({ name, type: 'decimal' as const })),
  notNull: new Set<string>(),
});
const small = fc.integer({ min: 0, max: 12 });
const odd = fc.constantFrom<Value>(-1, 0.5, 70_000, 2 ** 20, 2 ** 32 + 3, '12345678901234567890.5');

test('a lookup gives the rows with an equal key, whether keys are small, unique or neither', () => {
  const keys = fc.oneof(fc.uniqueArray(small), fc.array(small), fc.array(fc.oneof(small, odd)));
  const probes = fc.array(fc.oneof(small, odd, fc.constant(null)), { minLength: 1, maxLength: 20 });
  const property = fc.property(keys, probes, fc.boolean(), (keys, probes, isPacked) => {
    const table = keys.map((key, place) => [key, place]);
    const index = new StaticIndex(batchOf(table, 2), [0]);
    const input = layout('probe');
    const stage = { kind: 'lookup', keys: [column(input.columns[0])], index, layout: layout('key', 'place') } as const;
    const lookUp = compileFunction(input, [stage], layout('probe', 'place'));
    const found = lookUp({ size: probes.length, vectors: [isPacked ? packed(probes, probes.length) : probes] });
    expect(rowsOf(found)).toEqual(probes.flatMap((probe) => table.filter(([key]) => key === probe)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
