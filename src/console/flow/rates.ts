// Rates, from the counters of successive polls, and lags.

export interface Sample {
  /** In milliseconds, on a clock that never goes back. */
  readonly at: number;
  readonly count: number;
}

export const HISTORY = 60_000;
const SMOOTHING = 10_000;
const CHART_STEPS = 3;
/** Longer than any poll takes, so the page was out of sight or the server out of reach. */
const GAP = 15_000;
/** A poll that follows another more closely would give a wild rate. */
const LEAST_STEP = 500;

/** A counter that falls has begun again, as after a restart, and so does its series. */
export function sampled(samples: readonly Sample[], next: Sample): readonly Sample[] {
  const last = samples.at(-1);
  if (!last || next.count < last.count || next.at - last.at > GAP) return [next];
  if (next.at - last.at < LEAST_STEP) return samples;
  return [...samples.filter(({ at }) => next.at - at <= HISTORY), next];
}

function between(first: Sample, last: Sample): number {
  return ((last.count - first.count) * 1000) / (last.at - first.at);
}

/** For each second, over the last few. It takes two samples. */
export function rateOf(samples: readonly Sample[]): number | undefined {
  if (samples.length < 2) return undefined;
  const last = samples[samples.length - 1];
  const first = samples.findIndex(({ at }) => last.at - at <= SMOOTHING);
  return between(samples[Math.min(first, samples.length - 2)], last);
}

/** The rate up to each sample, over a few steps: rows that come once a second would beat against the polls. */
export function ratesOf(samples: readonly Sample[]): { at: number; rate: number }[] {
  return samples.slice(1).map((sample, before) => ({
    at: sample.at,
    rate: between(samples[Math.max(0, before + 1 - CHART_STEPS)], sample),
  }));
}

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

export function formatRate(rate: number | undefined): string {
  return rate === undefined ? '–' : `${formatCompact(rate < 1 ? Number(rate.toFixed(1)) : rate)}/s`;
}

const UNITS = [
  [365 * 86_400, 'y'],
  [86_400, 'd'],
  [3600, 'h'],
  [60, 'min'],
] as const;

export function formatLag(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  const [length, unit] = UNITS.find(([length]) => seconds >= 2 * length) ?? [1, 's'];
  return `${seconds < 9.95 ? seconds.toFixed(1) : Math.round(seconds / length)} ${unit} behind`;
}
