import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ABSENT, keyTable } from '../../src/engine/key-table.js';
import { batchOf } from '../../src/values/batch.js';

const value = fc.oneof(
  fc.integer({ min: -3, max: 60 }),
  fc.constantFrom(null, true, false, NaN, 0.5, Infinity, 2 ** 18, 2 ** 40, 2n ** 60n, '', '1', 'a', 'ä'),
);
const spell = (key) => key.map((part) => `${typeof part} ${part}`).join();

test.each([0, 1, 2, 3])('keys of %i columns have one id each, and ids are used again', (width) => {
  const key = fc.array(value, { minLength: width, maxLength: width });
  const step = fc.record({ add: fc.array(key, { maxLength: 40 }), remove: fc.array(key, { maxLength: 40 }) });
  const property = fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
    const table = keyTable(width);
    const model = new Map();
    let most = 0;
    for (const { add, remove } of steps) {
      table.intern(batchOf(add, width).vectors, add.length).forEach((id, row) => {
        expect(id).toBe(model.get(spell(add[row])) ?? id);
        expect(spell(table.keys.map((column) => column[id]))).toBe(spell(add[row]));
        model.set(spell(add[row]), id);
      });
      expect(new Set(model.values()).size).toBe(model.size);
      expect(table.limit).toBe((most = Math.max(most, model.size)));
      for (const gone of [...remove, ...add.slice(0, 5)]) {
        expect(table.find(gone)).toBe(model.get(spell(gone)) ?? ABSENT);
        if (model.has(spell(gone))) table.remove(model.get(spell(gone)));
        model.delete(spell(gone));
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
