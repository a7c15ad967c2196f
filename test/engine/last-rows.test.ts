import { expect, test } from 'vitest';
import { LastRows } from '../../src/engine/windows/last-rows.js';
import { batchOf, rowsOf } from '../../src/values/batch.js';

test('a count window with a range forgets displaced rows long before their exit', () => {
  const window = new LastRows(2);
  for (let time = 0; time < 1000; time++)
    window.add({ ...batchOf([[time]], 1), times: new Float64Array([time]) }, time + 5000);
  expect(window.nextExit).toBeGreaterThan(5900);
  expect(window.expire(5997)).toBeUndefined();
  expect([rowsOf(window.expire(6000)), window.isEmpty]).toEqual([[[998], [999]], true]);
});
