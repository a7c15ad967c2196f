// A query's windows over given events: its instants, and the dataset at each.

import { type Dataset, datasetOf, streamedGraph } from './dataset.js';
import { type Bounds, instantsOf } from './instants.js';
import { ask } from './plain-sparql.js';
import type { Event, QueryHead, Window, World } from './scenario.js';
import { type Feed, contentAt } from './windows.js';

export interface Timeline {
  readonly instants: readonly number[];
  datasetAt(instant: number): Dataset;
  /** As though every window held all the events that it lets in. */
  everythingAt(instant: number): Dataset;
}

/** WHERE and PARTITION BY read each event's own graph, under the ontology. */
function feedOf(world: World, window: Window, events: readonly Event[]): Feed {
  const { where, partitionBy } = window;
  const members = events.flatMap((event) => {
    const graph = streamedGraph(world, event.triples);
    const dataset = { instant: event.time, defaultGraph: graph, namedGraphs: new Map(), windows: new Map() };
    if (where && !ask(dataset, where)) return [];
    if (partitionBy === undefined) return [{ ...event, partitions: ['all'] }];
    const values = graph.solutions([['?any', partitionBy, '?value']], new Set(['?value']));
    return [{ ...event, partitions: values.map((solution) => solution['?value']) }];
  });
  return { window, events: members };
}

export function timelineOver(
  world: World,
  head: QueryHead,
  eventsOn: (stream: string) => readonly Event[],
  bounds: Bounds,
): Timeline {
  const feeds = head.windows.map((window) => feedOf(world, window, eventsOn(window.stream)));
  const contentsAt = (instant: number): Feed[] => feeds.map((feed) => ({ ...feed, events: contentAt(feed, instant) }));
  return {
    instants: instantsOf(feeds, head.operator, bounds),
    datasetAt: (instant) => datasetOf(world, head, instant, contentsAt(instant)),
    everythingAt: (instant) => datasetOf(world, head, instant, feeds),
  };
}
