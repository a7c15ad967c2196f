// The loop that gives ids to keys whose columns are all typed arrays. Written out for one width, it keeps each column
// in a local, boxes no number, and is several times faster than a loop over the columns.

import { hashNumber, mix } from '../hash.js';
import type { HashSlots } from '../hash-slots.js';
import { ABSENT } from '../hash-slots.js';
import { Code } from './code.js';

type Columns = readonly Float64Array[];

/** Sets the ids of the rows in `from..to`. The stored `keys` must have room for them all. */
export type NumberInterner = (
  vectors: Columns,
  keys: Columns,
  slots: HashSlots,
  newId: () => number,
  ids: Int32Array,
  from: number,
  to: number,
) => void;

const interners: NumberInterner[] = [];

function generate(width: number): NumberInterner {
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
  code.line(`for (let row = from; row < to; row++) ids[row] = ${hash};
    slots.prepare(ids, from, to);
    for (let row = from; row < to; row++) {
      const hash = ids[row];
      let at = slots.first(hash), id = slots.idAt(at);
      while (id !== ${ABSENT} && !(${same.join(' && ') || true})) id = slots.idAt((at = slots.next(at, hash)));
      if (id === ${ABSENT}) {
        slots.put(at, hash, (id = newId()));
        ${columns.map(({ given, stored }) => `${stored} = ${given};`).join(' ')}
      }
      ids[row] = id;
    }`);
  return code.compile('vectors, keys, slots, newId, ids, from, to');
}

export function numberInterner(width: number): NumberInterner {
  return (interners[width] ??= generate(width));
}
