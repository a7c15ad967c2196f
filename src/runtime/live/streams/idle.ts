// Where the watermarks of idle streams move to as the clock runs.

export interface StreamState {
  /** -Infinity for a stream that has had neither a row nor a watermark. */
  readonly watermark: number;
  /** When it became idle, in ticks of the clock. Undefined while it is not idle. */
  readonly idleSince: number | undefined;
}

function targetOf(group: readonly StreamState[], from: number, to: number): number {
  const active = group.filter(({ idleSince }) => idleSince === undefined);
  if (active.length > 0) return Math.min(...active.map(({ watermark }) => watermark));
  const start = Math.max(from, ...group.map(({ idleSince }) => idleSince ?? to));
  return Math.max(...group.map(({ watermark }) => watermark)) + Math.max(0, to - start);
}

/**
 * The new watermarks after the clock has gone from `from` to `to`. `readTogether` has the streams of each query.
 * An idle stream keeps up with the slowest of a query's other streams. Where all are idle, or no query reads it,
 * time moves on from the greatest of their watermarks at the clock's pace.
 */
export function idleMoves(
  streams: ReadonlyMap<string, StreamState>,
  readTogether: readonly (readonly string[])[],
  from: number,
  to: number,
): Map<string, number> {
  const read = new Set(readTogether.flat());
  const unread = [...streams.keys()].filter((name) => !read.has(name));
  const moves = new Map<string, number>();
  for (const names of [...readTogether, ...unread.map((name) => [name])]) {
    const group = [...streams].filter(([name]) => names.includes(name));
    const states = group.map(([, state]) => state);
    const target = targetOf(states, from, to);
    for (const [name, { watermark, idleSince }] of group) {
      if (idleSince !== undefined && target > (moves.get(name) ?? watermark)) moves.set(name, target);
    }
  }
  return moves;
}
