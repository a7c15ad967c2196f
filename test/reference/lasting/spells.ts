// When a lasting fact holds, by looking back over every second. A time here counts seconds from the first one.

/** What a pattern or a class gives at a time, each as a string. */
export interface Rows {
  /** With that time's events. */
  readonly now: (time: number) => readonly string[];
  /** With no events: from that time until just before the next second. */
  readonly between: (time: number) => readonly string[];
}

const upTo = (time: number): number[] => Array.from({ length: time + 1 }, (_, index) => index);
const distinct = (rows: readonly string[]): string[] => [...new Set(rows)];

function gained(rows: Rows, time: number): string[] {
  return rows.now(time).filter((row) => !rows.between(time - 1).includes(row));
}

export interface Ending {
  readonly rows: Rows;
  readonly ends: (fact: string, row: string) => boolean;
}

/** Those whose latest start has been followed by no end, and that were not lost `length` or more ago. */
export function lastingAt(time: number, starts: Rows, ending?: Ending, length = Infinity): string[] {
  const times = upTo(time);
  return distinct([...starts.between(-1), ...times.flatMap(starts.now)]).filter((fact) => {
    const start = times.findLast((it) => gained(starts, it).includes(fact)) ?? -1;
    const lost = times.findLast((it) => [...starts.now(it), ...starts.between(it - 1)].includes(fact)) ?? -1;
    const isEnded = (it: number): boolean => !!ending && gained(ending.rows, it).some((row) => ending.ends(fact, row));
    return time < lost + length && !times.slice(start + 1).some(isEnded);
  });
}

/** Those whose every sample is a member, from the last back to the latest that is at least `length` older. */
export function unbrokenAt(time: number, members: Rows['now'], sampled: Rows['now'], length: number): string[] {
  const times = upTo(time);
  return distinct(times.flatMap(sampled)).filter((individual) => {
    const samples = times.filter((it) => sampled(it).includes(individual));
    const oldest = samples.findLastIndex((it) => it <= samples[samples.length - 1] - length);
    return oldest >= 0 && samples.slice(oldest).every((it) => members(it).includes(individual));
  });
}
