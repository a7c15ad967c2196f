import fc from 'fast-check';
import { expect, it } from 'vitest';
import { instantWriter } from '../../../src/runtime/answers/instant-text.js';
import { TextBuffer } from '../../../src/runtime/answers/text-buffer.js';
import { formatTime } from '../../../src/values/time.js';

it('writes any run of instants as formatTime spells them', () => {
  const ticks = fc.constantFrom(1, 7, 250, 1e3, 1e6, 1e9, 60e9);
  const steps = fc.array(fc.oneof(fc.integer({ min: -100, max: 100 }), fc.integer({ min: 0, max: 1e8 })));
  const property = fc.property(ticks, fc.integer({ min: -2e9, max: 2e9 }), steps, (tick, start, moves) => {
    const write = instantWriter(tick);
    const out = new TextBuffer();
    let time = tick <= 1e3 ? start * 1e6 : start;
    for (const move of moves) {
      write(out, (time += move));
      expect(out.take().toString()).toBe(formatTime(time, tick));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
