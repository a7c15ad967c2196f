// An offset is JSON with one key, which names its kind: a stream's `from` may have changed since it was stored.

export function writeOffset(kind: string, place: unknown): string {
  return JSON.stringify({ [kind]: place });
}

/** Undefined if there is none, or it is another connector's. */
export function readOffset<Place>(kind: string, offset: string | undefined): Place | undefined {
  if (!offset?.startsWith(`{${JSON.stringify(kind)}:`)) return undefined;
  return (JSON.parse(offset) as Record<string, Place>)[kind];
}
