// How long things have taken, in the buckets of a histogram.

/** The upper ends of the buckets, in seconds. */
export const LATENCY_BOUNDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, Infinity];

export class Latencies {
  readonly counts = LATENCY_BOUNDS.map(() => 0);
  seconds = 0;

  /** `start` is by `performance.now`. */
  addSince(start: number): void {
    const seconds = (performance.now() - start) / 1000;
    let bucket = 0;
    while (seconds > LATENCY_BOUNDS[bucket]) bucket++;
    this.counts[bucket]++;
    this.seconds += seconds;
  }
}
