// The triple patterns about one subject, matched at once. Each subject has a set of rows for each pattern, and a
// row that enters or leaves its set is combined with the other sets. Unlike a chain of joins, it stores no partial
// matches, and it drops repeats on the way.

import { gather } from '../../values/batch.js';
import { spend } from '../../values/effort.js';
import type { Change, Sink } from '../operator.js';
import type { KeyLists } from '../state/key-lists.js';
import { ABSENT } from '../state/key-table.js';
import type { JoinSide } from './join-side.js';
import { JOIN_BATCH } from './join-side.js';

/** Steps `ids` on to the next combination of the arms' rows for a key, like an odometer. False after the last. */
function advance(arms: readonly KeyLists[], key: number, ids: number[]): boolean {
  for (let arm = 0; arm < arms.length; arm++) {
    if ((ids[arm] = arms[arm].next[ids[arm]]) !== ABSENT) return true;
    ids[arm] = arms[arm].heads[key];
  }
  return false;
}

/** Gives the sinks of its inputs. Its rows have all their columns, in order. */
export function starJoin(arms: readonly JoinSide[], sink: Sink): Sink[] {
  return arms.map((own, place) => {
    const others = arms.filter((arm) => arm !== own);
    const lists = others.map((arm) => arm.lists);
    const ids = others.map(() => ABSENT);
    let rows: number[] = [];
    let matches: number[][] = others.map(() => []);

    function handOn(change: Change): void {
      const parts = others.map((arm, i) => arm.gather(matches[i]));
      parts.splice(place, 0, [...gather(change, rows).vectors]);
      const size = rows.length;
      spend(size);
      [rows, matches] = [[], others.map(() => [])];
      sink({ size, vectors: parts.flat(), sign: change.sign });
    }

    return (change) => {
      const keys = own.keysOf(change);
      const flipped: number[] = [];
      own.apply(change, keys, flipped);
      for (const row of flipped) {
        let arm = 0;
        while (arm < others.length && (ids[arm] = lists[arm].heads[keys.ids[row]]) !== ABSENT) arm++;
        if (arm < others.length) continue;
        do {
          rows.push(row);
          for (arm = 0; arm < others.length; arm++) matches[arm].push(ids[arm]);
          if (rows.length === JOIN_BATCH) handOn(change);
        } while (advance(lists, keys.ids[row], ids));
      }
      if (rows.length > 0) handOn(change);
    };
  });
}
