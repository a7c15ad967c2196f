// The loops over keys whose columns are all typed arrays. Written out for one width, they keep each column in a local,
// box no number, and are several times faster than a loop over the columns.

import { Code } from '../../values/code.js';
import { hashNumber, mix } from '../state/hash.js';
import type { HashSlots } from '../state/hash-slots.js';
import { ABSENT } from '../state/hash-slots.js';

type Columns = readonly Float64Array[];

/**
 * Sets the ids of the rows in `from..to`. With `newId` it adds the keys that are new, for which the stored `keys` must
 * have room.
 */
export type NumberKeyLoop = (
  vectors: Columns,
  keys: Columns,
  slots: HashSlots,
  ids: Int32Array,
  from: number,
  to: number,
  newId?: () => number,
) => void;

const loops = { intern: [] as NumberKeyLoop[], find: [] as NumberKeyLoop[] };

function generate(job: keyof typeof loops, width: number): NumberKeyLoop {
  const code = new Code();
  const columns = Array.from({ length: width }, (_, i) => ({
    given: `${code.define(`vectors[${i}]`)}[row]`,
    stored: `${code.define(`keys[${i}]`)}[id]`,
  }));
  const hash = columns.reduce(
    (sum, { given }) => `${code.refer(mix)}(${sum}, ${code.refer(hashNumber)}(${given}))`,
    '0',
  );
  const same = columns.map(({ given: a, stored: b }) => `(${a} === ${b} || (${a} !== ${a} && ${b} !== ${b}))`);
  const add = `if (id === ${ABSENT}) {
    slots.put(at, hash, (id = newId()));
    ${columns.map(({ given, stored }) => `${stored} = ${given};`).join(' ')}
  }`;
  code.line(`for (let row = from; row < to; row++) ids[row] = ${hash};
    slots.${job === 'intern' ? 'prepare' : 'fetch'}(ids, from, to);
    for (let row = from; row < to; row++) {
      const hash = ids[row];
      let at = slots.first(hash), id = slots.idAt(at);
      while (id !== ${ABSENT} && !(${same.join(' && ') || true})) id = slots.idAt((at = slots.next(at, hash)));
      ${job === 'intern' ? add : ''}
      ids[row] = id;
    }`);
  return code.compile('vectors, keys, slots, ids, from, to, newId');
}

export function numberKeyLoop(job: keyof typeof loops, width: number): NumberKeyLoop {
  return (loops[job][width] ??= generate(job, width));
}
