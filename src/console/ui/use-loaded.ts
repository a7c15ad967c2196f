// Asks the service for something on behalf of a component.

import { useEffect, useState } from 'preact/hooks';

export interface Loaded<Value> {
  /** The last one that came, which stays while the next is on its way. */
  readonly value?: Value;
  readonly error?: unknown;
}

/** Loads again when one of `inputs` changes, and gives up a request that is no longer wanted. */
export function useLoaded<Value>(load: (signal: AbortSignal) => Promise<Value>, inputs: unknown[]): Loaded<Value> {
  const [state, setState] = useState<Loaded<Value>>({});
  useEffect(() => {
    const stale = new AbortController();
    setState(({ value }) => ({ value }));
    load(stale.signal).then(
      (value) => stale.signal.aborted || setState({ value }),
      (error: unknown) => stale.signal.aborted || setState({ error }),
    );
    return () => stale.abort();
  }, inputs);
  return state;
}
