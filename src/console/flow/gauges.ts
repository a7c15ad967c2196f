// All that the diagram and the details say of a node at one moment.

import type { FlowNode, Graph } from './graph.js';
import { healthOf, silentInputs, type Health } from './health.js';
import { formatLag, rateOf, type Sample } from './rates.js';

export interface Reading {
  readonly samples: readonly Sample[];
  readonly reach: string | null;
  /** When `reach` was first seen, on the clock of the samples. */
  readonly since: number;
}

export interface Gauge extends Health {
  readonly samples: readonly Sample[];
  readonly rate: number | undefined;
  /** A live stream's is to the clock. Any other node's is to its most advanced input, which also tells in a replay. */
  readonly lag: string | undefined;
  /** The ids of the nodes that hold it up. */
  readonly heldBy: readonly string[];
}

/** For how long a watermark has to stand before it counts as still. */
const STILL = 10_000;

/** Less than this is the ordinary distance between a watermark and the instant before it. */
const LEAST_LAG = 1000;

/** A stream that is further behind the clock than this is a recording. One that is ahead of it is sped up. */
const MOST_LAG = 86_400_000;

/** `now` is the wall clock. */
export function gaugesOf(
  { nodes, edges, byId }: Graph,
  readings: ReadonlyMap<string, Reading>,
  now: number,
): Map<string, Gauge> {
  const idOf = (stream: string): string => byId.get(`stream:${stream}`)?.id ?? '';
  const timeOf = (id: string): number => Date.parse(readings.get(id)?.reach ?? '');
  function stillFor(id: string): number {
    const { samples = [], since = 0 } = readings.get(id) ?? {};
    return (samples.at(-1)?.at ?? 0) - since;
  }
  function lagOf(node: FlowNode): string | undefined {
    const { id } = node;
    if (node.kind === 'stream') {
      const lag = now - timeOf(id);
      return lag > -LEAST_LAG && lag < MOST_LAG ? formatLag(Math.max(lag, 0)) : undefined;
    }
    // Between two instants, a query has answered all that it can, however long its step is.
    const isBetween = node.kind === 'query' && node.query.streams.every((name) => node.query.waitingFor.includes(name));
    if (isBetween && stillFor(id) > 0) return undefined;
    const inputs = edges.flatMap(({ from, to }) => (to === id && !Number.isNaN(timeOf(from)) ? timeOf(from) : []));
    const lag = Math.max(...inputs) - timeOf(id);
    return lag >= LEAST_LAG ? formatLag(lag) : undefined;
  }
  function gaugeOf(node: FlowNode): Gauge {
    const samples = readings.get(node.id)?.samples ?? [];
    const rate = rateOf(samples);
    const silent = silentInputs(node, (stream) => stillFor(idOf(stream)) >= STILL);
    return { ...healthOf(node, (rate ?? 0) > 0, silent), samples, rate, lag: lagOf(node), heldBy: silent.map(idOf) };
  }
  return new Map(nodes.map((node) => [node.id, gaugeOf(node)]));
}
