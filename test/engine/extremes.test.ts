import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accumulatorFor } from '../../src/engine/accumulators/choose.js';

const values = fc.array(fc.option(fc.integer({ min: 0, max: 5 })), { maxLength: 4 });
const steps = fc.array(fc.record({ enter: values, leave: fc.nat(4) }), { maxLength: 40 });

test.each(['min', 'max'].flatMap((fn) => ['never', 'in order', 'anyhow'].map((leaving) => [fn, leaving])))(
  '%s of rows that leave %s is that of the rows that are there',
  (fn, leaving) => {
    const property = fc.property(steps, (script) => {
      const accumulator = accumulatorFor({ fn, type: 'integer', args: [{}], distinct: false }, leaving);
      accumulator.reserve(1);
      const held = [];
      for (const { enter, leave } of script) {
        const gone = held.splice(leaving === 'anyhow' ? held.length >> 1 : 0, leaving === 'never' ? 0 : leave);
        held.push(...enter);
        if (gone.length > 0) accumulator.update(new Int32Array(gone.length), [gone], -1);
        accumulator.update(new Int32Array(enter.length), [enter], 1);
        const present = held.filter((value) => value !== null);
        expect(accumulator.result(0)).toBe(present.length === 0 ? null : Math[fn](...present));
      }
    });
    fc.assert(property, { seed: 1 });
  },
);
