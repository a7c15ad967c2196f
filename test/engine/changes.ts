// Runs an operator under random changes, and compares its output with its definition worked out from scratch.

import fc from 'fast-check';
import { expect } from 'vitest';
import { batchOf, rowsOf } from '../../src/values/batch.js';

const small = fc.integer({ min: 0, max: 3 });
const change = fc.record({
  input: fc.nat(),
  adds: fc.boolean(),
  rows: fc.array(fc.tuple(small, small), { minLength: 1, maxLength: 6 }),
});
const instants = fc.array(fc.array(change, { maxLength: 4 }), { maxLength: 10 });

const spelled = (rows) => rows.map((row) => JSON.stringify(row)).sort();
export const setOf = (rows) => [...new Set(spelled(rows))].map((text) => JSON.parse(text));

function takeOut(bag, row) {
  const at = bag.findIndex((other) => JSON.stringify(other) === JSON.stringify(row));
  return at >= 0 && bag.splice(at, 1).length > 0;
}

/** `make` gives the sinks of its inputs of two columns. `define` gives the rows that those inputs should make. */
export function check(make, define, { sets = false, seen = (rows) => rows } = {}) {
  const property = fc.property(instants, (script) => {
    const output = [];
    const { sinks, close } = make((given) => {
      for (const row of rowsOf(given)) {
        if (given.sign > 0) output.push(row);
        else expect(takeOut(output, row), 'it retracts only what it gave').toBe(true);
      }
    });
    const bags = sinks.map(() => []);
    for (const changes of script) {
      for (const { input, adds, rows } of changes) {
        const bag = bags[input % bags.length];
        const isNew = (row) => !spelled(bag).includes(JSON.stringify(row));
        const real = rows.filter((row) => (adds ? (!sets || isNew(row)) && bag.push(row) : takeOut(bag, row)));
        if (real.length > 0) sinks[input % bags.length]({ ...batchOf(real, 2), sign: adds ? 1 : -1 });
      }
      close?.();
      expect(spelled(seen(output))).toEqual(spelled(define(...bags)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
}
