// Whether a measure of memory is flat. Its samples come after equal amounts of work, so the clock has no part in it.

/** Of the samples, left out while code is compiled and caches fill. */
const WARM_UP = 1 / 3;

export function judged<Sample>(samples: readonly Sample[]): Sample[] {
  return samples.slice(Math.floor(samples.length * WARM_UP));
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/**
 * The rise from the first sample to the last, along the median slope between samples that are half the run apart.
 * A spike or a sawtooth hardly moves it, and a steady leak moves it in full.
 */
export function growth(values: readonly number[]): number {
  const half = Math.floor(values.length / 2);
  return (median(values.slice(half).map((value, i) => value - values[i])) / half) * (values.length - 1);
}
