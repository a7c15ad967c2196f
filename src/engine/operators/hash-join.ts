// A join of two inputs that both change. Each change meets the other side as it stands, and is then applied to its
// own, so the output is right whatever the order of pushes.

import { gather } from '../../values/batch.js';
import type { Sink } from '../operator.js';
import type { JoinSide } from './join-side.js';

/** Gives the sinks of its inputs. Its rows have the left columns, then the right, which has no null in its key. */
export function hashJoin(sides: readonly JoinSide[], sink: Sink): Sink[] {
  return sides.map((own, side) => (change) => {
    const other = sides[1 - side];
    const keys = own.keysOf(change);
    other.probe(keys, (rows, matches) => {
      const [changed, stored] = [gather(change, rows).vectors, other.gather(matches)];
      const vectors = side === 0 ? [...changed, ...stored] : [...stored, ...changed];
      sink({ size: rows.length, vectors, sign: change.sign });
    });
    own.apply(change, keys);
  });
}
