// Percentiles of doubles in 64 KiB. It counts values in bins, each of those that agree in sign, exponent and the first
// `bits` bits of the fraction. It starts with all 52, and so is exact, and drops a bit whenever the bins are too many.
// A value is then within 2^-(bits+1) of its bin's middle, relatively. Its bins depend only on the bag of values.

import type { Value } from '../../../values/value.js';
import type { Ranked } from '../statistics/percentile.js';
import type { Summarising } from './per-group.js';
import { inserted, placeOf } from './sorted-numbers.js';

/** With no bits at all, there are just fewer bins than this. */
const MOST_BINS = 4096;
const ALL_BITS = 52;

interface Summary {
  bits: number;
  bins: number;
  /** The end of each bin that is nearer to zero, in order. */
  ends: Float64Array;
  counts: Float64Array;
  /** Of the values in bins. NaN is in none, and follows them all. */
  size: number;
  nans: number;
  least: number;
  greatest: number;
  /** The bin that was read last, and how many values precede it. A percentile seldom moves far. */
  place: number;
  before: number;
}

const view = new DataView(new ArrayBuffer(8));

/** Keeps so many bits of the fraction. With `middle`, the next is set. */
function cut(value: number, bits: number, middle = false): number {
  if (bits === ALL_BITS) return value;
  const dropped = ALL_BITS - bits;
  view.setFloat64(0, value);
  const high = dropped > 32 ? view.getInt32(0) & (-1 << (dropped - 32)) : view.getInt32(0);
  const low = dropped >= 32 ? 0 : view.getInt32(4) & (-1 << dropped);
  view.setInt32(0, middle && dropped > 32 ? high | (1 << (dropped - 33)) : high);
  view.setInt32(4, middle && dropped <= 32 ? low | (1 << (dropped - 1)) : low);
  return view.getFloat64(0) + 0;
}

function coarsen(summary: Summary): void {
  const { ends, counts, bins } = summary;
  const bits = --summary.bits;
  let kept = 0;
  for (let bin = 0; bin < bins; bin++) {
    const end = cut(ends[bin], bits);
    if (kept > 0 && ends[kept - 1] === end) {
      counts[kept - 1] += counts[bin];
    } else {
      ends[kept] = end;
      counts[kept++] = counts[bin];
    }
  }
  summary.bins = kept;
  summary.place = summary.before = 0;
}

function add(summary: Summary, value: number): void {
  if (value !== value) return void summary.nans++;
  summary.size++;
  if (value < summary.least) summary.least = value;
  if (value > summary.greatest) summary.greatest = value;
  const end = cut(value, summary.bits);
  const place = placeOf(summary.ends, summary.bins, end);
  if (place === summary.bins || summary.ends[place] !== end) {
    summary.ends = inserted(summary.ends, summary.bins, place, end, MOST_BINS + 1);
    summary.counts = inserted(summary.counts, summary.bins++, place, 0, MOST_BINS + 1);
    if (place <= summary.place) summary.place++;
  }
  summary.counts[place]++;
  if (place < summary.place) summary.before++;
  while (summary.bins > MOST_BINS) coarsen(summary);
}

function valueAt(summary: Summary, rank: number): number {
  const { counts, size, least, greatest } = summary;
  if (rank >= size) return NaN;
  if (rank === 0 || rank === size - 1) return rank === 0 ? least : greatest;
  let { place, before } = summary;
  while (before > rank) before -= counts[--place];
  while (before + counts[place] <= rank) before += counts[place++];
  summary.place = place;
  summary.before = before;
  const end = summary.ends[place];
  if (end === 0 || !Number.isFinite(end)) return end;
  return Math.min(greatest, Math.max(least, cut(end, summary.bits, true)));
}

export function histogram(read: (values: Ranked) => Value): Summarising<Summary> {
  const none = new Float64Array(0);
  return {
    empty: () => ({
      bits: ALL_BITS,
      bins: 0,
      ends: none,
      counts: none,
      size: 0,
      nans: 0,
      least: Infinity,
      greatest: -Infinity,
      place: 0,
      before: 0,
    }),
    add: (summary, args, row) => add(summary, args[0][row] as number),
    read(summary) {
      const size = summary.size + summary.nans;
      return size === 0 ? null : read({ size, at: (rank) => valueAt(summary, rank) });
    },
  };
}
