// The graphs that a query sees at an instant: static data, named graphs, and each window with its states.

import { triplesOf } from './mapping.js';
import { type Names, namesIn } from './names.js';
import { Graph } from './reasoning.js';
import { acceptedRows } from './rows.js';
import type { Event, Holds, QueryHead, Solution, Term, Triple, World } from './scenario.js';
import { type Feed, edgesAt } from './windows.js';

export interface WindowGraph {
  readonly graph: Graph;
  readonly states: readonly { readonly time: number; readonly graph: Graph }[];
  readonly start: number;
  readonly end: number;
}

export interface Dataset {
  readonly instant: number;
  readonly defaultGraph: Graph;
  readonly namedGraphs: ReadonlyMap<Term, Graph>;
  readonly windows: ReadonlyMap<Term, WindowGraph>;
  /** The lasting facts that one of its graphs sees. */
  readonly holding?: (pattern: Holds, graph: Graph | undefined) => readonly Solution[];
}

interface StaticPart {
  readonly triples: readonly Triple[];
  readonly names: Names;
  readonly defaultGraph: Graph;
  readonly namedGraphs: ReadonlyMap<Term, Graph>;
}

const staticParts = new WeakMap<World, StaticPart>();

/** Static facts hold under each name, those that a `hasValue` gives too. */
function staticGraph(world: World, triples: readonly Triple[], names: Names): Graph {
  return new Graph(triples, world, { names, isStatic: true });
}

function staticPartOf(world: World): StaticPart {
  const known = staticParts.get(world);
  if (known) return known;
  const tables = world.sources.filter((source) => source.kind === 'table');
  const mapped = tables.flatMap((table) => acceptedRows(table).flatMap((row) => triplesOf(world, table, row)));
  const triples = [...world.data, ...mapped];
  const names = namesIn(triples);
  const namedGraphs = new Map(world.graphs.map((it) => [it.name, staticGraph(world, it.triples, names)]));
  const part = { triples, names, defaultGraph: staticGraph(world, triples, names), namedGraphs };
  staticParts.set(world, part);
  return part;
}

export function streamedGraph(world: World, triples: readonly Triple[]): Graph {
  return new Graph(triples, world, { names: staticPartOf(world).names });
}

export const staticTriples = (world: World): readonly Triple[] => staticPartOf(world).triples;

/** The triples together with the static data. */
export function graphWithStatic(world: World, triples: readonly Triple[]): Graph {
  return streamedGraph(world, [...triples, ...staticTriples(world)]);
}

function defaultGraphOf(world: World, { dataset, oneGraph }: QueryHead, streamed: readonly Triple[]): Graph {
  const { triples, names, defaultGraph } = staticPartOf(world);
  const chosen = dataset && world.graphs.filter(({ name }) => dataset.from.includes(name)).flatMap((it) => it.triples);
  const graph = chosen ? staticGraph(world, chosen, names) : defaultGraph;
  return oneGraph ? streamedGraph(world, [...streamed, ...(chosen ?? triples), ...graph.triples]) : graph;
}

/** Each of `contents` has only the events that its window holds. */
export function datasetOf(world: World, head: QueryHead, instant: number, contents: readonly Feed[]): Dataset {
  const triplesIn = (events: readonly Event[]): Triple[] => events.flatMap(({ triples }) => triples);
  const graphOf = ({ window, events }: Feed): WindowGraph => ({
    graph: streamedGraph(world, triplesIn(events)),
    states: [...new Set(events.map(({ time }) => time))].map((time) => ({
      time,
      graph: streamedGraph(world, triplesIn(events.filter((event) => event.time === time))),
    })),
    ...edgesAt(window, instant),
  });
  const named = [...staticPartOf(world).namedGraphs].filter(([name]) => head.dataset?.named.includes(name) ?? true);
  return {
    instant,
    defaultGraph: defaultGraphOf(world, head, triplesIn(contents.flatMap(({ events }) => events))),
    namedGraphs: new Map(named),
    windows: new Map(head.oneGraph ? [] : contents.map((feed) => [feed.window.name, graphOf(feed)])),
  };
}
