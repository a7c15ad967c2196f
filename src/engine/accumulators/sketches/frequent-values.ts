// TOPK_AGG: the most frequent values, with ties by value. As a sketch it has room for 2m values, and when that is full
// it keeps the m that may be most frequent, as Misra and Gries do. It then misses at most 1/m of the total weight of any
// value, and never counts too much. What it keeps depends on the order of the rows, but not on their batches.

import { joinPairs } from '../../../values/array-text.js';
import { addIntegers, compareIntegers, negateInteger } from '../../../values/integer.js';
import { lexical } from '../../../values/lexical.js';
import { comparatorFor } from '../../../values/order.js';
import type { Integer, Value, ValueType } from '../../../values/value.js';
import type { Summarising } from './per-group.js';

interface Entry {
  readonly value: Value;
  /** Since it was last let in. */
  weight: Integer;
  /** The most that it can have had before. */
  readonly missed: Integer;
}

interface Summary {
  readonly entries: Map<Value, Entry>;
  /** The most weight of a value that has no entry. */
  floor: Integer;
  /** In order. Undefined where it has to be found again. */
  top: Entry[] | undefined;
  result: string | undefined;
}

function prune(summary: Summary, kept: number, compare: (a: Entry, b: Entry) => number): void {
  const most = ({ weight, missed }: Entry): Integer => addIntegers(weight, missed);
  const dropped = [...summary.entries.values()]
    .sort((a, b) => compareIntegers(most(b), most(a)) || compare(a, b))
    .slice(kept);
  for (const { value } of dropped) summary.entries.delete(value);
  summary.floor = most(dropped[0]);
  summary.top = summary.result = undefined;
}

export function frequentValues(type: ValueType, k: number, isSketch: boolean): Summarising<Summary> {
  const byValue = comparatorFor(type);
  const compare = (a: Entry, b: Entry): number => compareIntegers(b.weight, a.weight) || byValue(a.value, b.value);
  const kept = isSketch ? Math.max(1000, 10 * k) : Infinity;

  /** For an entry that has gained weight. False if it stays out of the top. */
  const promote = (top: Entry[], entry: Entry): boolean => {
    if (top.length === k && top[k - 1] !== entry && compare(entry, top[k - 1]) > 0) return false;
    let at = top.indexOf(entry);
    if (at < 0) at = Math.min(top.length, k - 1);
    for (; at > 0 && compare(entry, top[at - 1]) < 0; at--) top[at] = top[at - 1];
    top[at] = entry;
    return true;
  };

  return {
    empty: () => ({ entries: new Map(), floor: 0, top: undefined, result: undefined }),

    add(summary, args, row, sign) {
      const value = args[0][row];
      const weight = args.length > 1 ? (args[1][row] as Integer) : 1;
      if (weight <= 0) return;
      const { entries, top } = summary;
      let entry = entries.get(value);
      if (!entry) entries.set(value, (entry = { value, weight: 0, missed: summary.floor }));
      entry.weight = addIntegers(entry.weight, sign > 0 ? weight : negateInteger(weight));
      if (entry.weight === 0) entries.delete(value);
      if (sign < 0 && top?.includes(entry)) summary.top = summary.result = undefined;
      if (sign > 0 && top && promote(top, entry)) summary.result = undefined;
      if (entries.size > 2 * kept) prune(summary, kept, compare);
    },

    read(summary) {
      if (summary.entries.size === 0) return null;
      if (!summary.top) {
        const top: Entry[] = (summary.top = []);
        for (const entry of summary.entries.values()) promote(top, entry);
      }
      return (summary.result ??= joinPairs(
        summary.top.map(({ value, weight }) => [lexical(type, value), String(weight)]),
      ));
    },
  };
}
