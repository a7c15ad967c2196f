// The graphs that a query sees at an instant: static data, named graphs, and each window with its states.

import { triplesOf } from './mapping.js';
import { saturate } from './reasoning.js';
import { acceptedRows } from './rows.js';
import type { Event, QueryHead, Term, Triple, World } from './scenario.js';
import { type Feed, edgesAt } from './windows.js';

export interface WindowGraph {
  readonly triples: readonly Triple[];
  readonly states: readonly Event[];
  readonly start: number;
  readonly end: number;
}

export interface Dataset {
  readonly instant: number;
  readonly defaultGraph: readonly Triple[];
  readonly namedGraphs: ReadonlyMap<Term, readonly Triple[]>;
  readonly windows: ReadonlyMap<Term, WindowGraph>;
}

function staticTriples(world: World, { dataset }: QueryHead): Triple[] {
  if (dataset) return world.graphs.filter(({ name }) => dataset.from.includes(name)).flatMap(({ triples }) => triples);
  const tables = world.sources.filter((source) => source.kind === 'table');
  const mapped = tables.flatMap((table) => acceptedRows(table).flatMap((row) => triplesOf(world, table, row)));
  return [...world.data, ...mapped];
}

/** Each of `contents` has only the events that its window holds. */
export function datasetOf(world: World, head: QueryHead, instant: number, contents: readonly Feed[]): Dataset {
  const triplesIn = (events: readonly Event[]): Triple[] => events.flatMap(({ triples }) => triples);
  const graphOf = ({ window, events }: Feed): WindowGraph => ({
    triples: saturate(triplesIn(events), world.axioms),
    states: [...new Set(events.map(({ time }) => time))].map((time) => ({
      time,
      triples: saturate(triplesIn(events.filter((event) => event.time === time)), world.axioms),
    })),
    ...edgesAt(window, instant),
  });
  const streamed = head.oneGraph ? contents.flatMap(({ events }) => triplesIn(events)) : [];
  const named = world.graphs.filter(({ name }) => head.dataset?.named.includes(name) ?? true);
  return {
    instant,
    defaultGraph: saturate([...streamed, ...staticTriples(world, head)], world.axioms),
    namedGraphs: new Map(named.map(({ name, triples }) => [name, saturate(triples, world.axioms)])),
    windows: new Map(head.oneGraph ? [] : contents.map((feed) => [feed.window.name, graphOf(feed)])),
  };
}
