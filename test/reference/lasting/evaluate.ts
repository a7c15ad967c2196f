// Law 1 with lasting facts: each window and state has, beside its events' triples, the facts that hold in it.

import { type Dataset, type WindowGraph, datasetOf, streamedGraph } from '../dataset.js';
import { boundsOf } from '../evaluate.js';
import { instantsOf } from '../instants.js';
import { eventsOf, sourceNamed } from '../mapping.js';
import type { Graph } from '../reasoning.js';
import { distinctRows } from '../rows.js';
import { type Event, type Holds, SECOND, type Scenario, type Solution, type Window } from '../scenario.js';
import { type Feed, closedEnds, contentAt, edgesAt } from '../windows.js';
import { Past } from './past.js';

/** The times at which a fact may hold in the window's stretch: its first, and each whole second after that. */
function timesIn(window: Window, instant: number, first: number): number[] {
  const { start, end } = edgesAt(window, instant);
  const last = closedEnds(window) === 'LEFT' ? end - 1 : end;
  if (window.rows !== undefined) return [last];
  const times = [Math.max(closedEnds(window) === 'RIGHT' ? start + 1 : start, Math.min(first - 1, last))];
  for (let time = Math.ceil(times[0] / SECOND) * SECOND; time <= last; time += SECOND) times.push(time);
  return times;
}

export interface LastingTimeline {
  /** Those that the windows' events and steps make. */
  readonly instants: readonly number[];
  /** Those, and with no step every other time at which an answer may change. */
  readonly candidates: readonly number[];
  readonly datasetAt: (instant: number) => Dataset;
}

export function lastingTimeline(scenario: Scenario, until: number): LastingTimeline {
  const { query } = scenario;
  const past = new Past(scenario);
  const feeds = query.windows.map((window): Feed => {
    const events = eventsOf(scenario, sourceNamed(scenario, window.stream));
    return { window, events: events.map((event) => ({ ...event, partitions: ['all'] })) };
  });
  const named = JSON.stringify(query.form).match(/(?<="on":")\w+/g) ?? [];
  const read = [...query.windows, ...named.map((stream) => ({ ...query.windows[0], stream }))];
  const bounds = { ...boundsOf(scenario, { windows: read }), until };
  const instants = instantsOf(feeds, query.operator, bounds);

  const datasetAt = (instant: number): Dataset => {
    const seen = new Map<Graph | undefined, (holds: Holds) => Solution[]>();
    const windowGraph = (feed: Feed): WindowGraph => {
      const { window } = feed;
      const graphOf = (events: readonly Event[], times: readonly number[]): Graph => {
        const held = times.flatMap((time) => past.triplesAt(window.stream, time));
        const graph = streamedGraph(scenario, [...events.flatMap(({ triples }) => triples), ...held]);
        seen.set(graph, (holds) => times.flatMap((time) => past.factsAt(holds, window.stream, time)));
        return graph;
      };
      const events = contentAt(feed, instant).filter(({ triples }) => triples.length > 0);
      const eventsAt = (time: number): Event[] => events.filter((event) => event.time === time);
      const times = [...new Set(events.map(({ time }) => time))];
      return {
        graph: graphOf(events, timesIn(window, instant, bounds.first)),
        states: times.map((time) => ({ time, graph: graphOf(eventsAt(time), [time]) })),
        ...edgesAt(window, instant),
      };
    };
    return {
      ...datasetOf(scenario, query, instant, []),
      windows: new Map(feeds.map((feed) => [feed.window.name, windowGraph(feed)])),
      holding: (holds, graph) => distinctRows(seen.get(graph)?.(holds) ?? []),
    };
  };

  if (query.windows.every(({ step }) => step !== undefined)) return { instants, candidates: instants, datasetAt };
  const candidates: number[] = [];
  for (let time = bounds.first; time <= until; time += SECOND) candidates.push(time - 1, time, time + 1);
  return { instants, candidates: candidates.slice(1, -1), datasetAt };
}
