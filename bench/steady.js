// The steady rate: the rows that a long run has more than a short one, over the time that it takes more. What the two
// runs share cancels: starting, loading, planning, compiling, and filling the windows.

/** `average` writes an answer for every row, so it gets fewer. */
const DEFAULT_ROWS = { filter: 10_000_000, average: 4_000_000, rooms: 10_000_000 };
const SHORT_SHARE = 1 / 5;
/** Whole seconds of every variant of the workload. */
const ROW_UNIT = 10_000;

/** The rows of the short run and of the long one. */
export function sizesOf(rows) {
  const short = Math.ceil((rows * SHORT_SHARE) / ROW_UNIT) * ROW_UNIT;
  return [short, Math.max(Math.round(rows / ROW_UNIT) * ROW_UNIT, short + ROW_UNIT)];
}

export const sizesFor = ({ givenRows }, query) => sizesOf(givenRows ?? DEFAULT_ROWS[query]);

export const clockName = ({ clock }) => (clock === 'cpuSeconds' ? 'second of CPU time' : 'second');

/**
 * Runs the entrants in turn, round after round, and gives each one's steady rate from its least times. The rate is NaN if
 * the long run was no slower. An entrant has `sizes`, `run(rows)`, which gives its times, and perhaps fewer `rounds`.
 */
export async function steadyRates({ rounds, clock }, entrants) {
  const least = entrants.map(() => [Infinity, Infinity]);
  for (let round = 0; round < rounds; round++) {
    for (const [at, entrant] of entrants.entries()) {
      if (round >= (entrant.rounds ?? rounds)) continue;
      for (const [side, rows] of entrant.sizes.entries()) {
        least[at][side] = Math.min(least[at][side], (await entrant.run(rows))[clock]);
      }
    }
  }
  return entrants.map(({ sizes }, at) => {
    const [short, long] = least[at];
    return long > short ? (sizes[1] - sizes[0]) / (long - short) : NaN;
  });
}
