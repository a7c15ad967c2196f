// When a STARQL query is evaluated, and how its windows are then cut into states.

import { graphWithStatic } from '../dataset.js';
import { boundsOf } from '../evaluate.js';
import { instantsOf } from '../instants.js';
import { Past } from '../lasting/past.js';
import { eventsOf, sourceNamed } from '../mapping.js';
import type { Graph } from '../reasoning.js';
import { type Event, SECOND, type Triple, type Window } from '../scenario.js';
import { type Feed, ago, contentAt, edgesAt } from '../windows.js';
import type { Pulse, StarqlCase, StarqlWindow } from './query.js';
import type { State } from './sequence.js';

function windowOf({ name, stream, from, to, slide, lag = 0 }: StarqlWindow, pulse: Pulse | undefined): Window {
  const extent = { kind: 'sliding', range: from - to, lag: to + lag } as const;
  return { name, stream, extent, step: slide ?? pulse?.frequency, closed: 'BOTH', origin: pulse?.start };
}

export function feedsOf(world: StarqlCase): Feed[] {
  const { windows, pulse } = world.starql;
  return windows.map((window) => ({
    window: windowOf(window, pulse),
    events: eventsOf(world, sourceNamed(world, window.stream)).map((event) => ({ ...event, partitions: ['all'] })),
  }));
}

/** Those of a replay. */
export function starqlInstants(world: StarqlCase, until?: number): number[] {
  const { pulse } = world.starql;
  const feeds = feedsOf(world);
  const windows = feeds.map(({ window }) => window);
  const { first, last } = boundsOf(world, { windows });
  if (!pulse || first > last) return instantsOf(feeds, 'RSTREAM', { first, last, until });
  const period = pulse.frequency * SECOND;
  const ticks: number[] = [];
  const start = pulse.start ?? Math.floor(first / period) * period;
  for (let tick = start; tick <= Math.min(pulse.end ?? Infinity, until ?? Infinity); tick += period) {
    if (windows.some((window) => edgesAt(window, tick).end >= first)) ticks.push(tick);
    if (until === undefined && windows.every((window) => ago(window, tick, 0) >= last)) break;
  }
  return ticks;
}

/** Gives the states at an instant. A stretch has no one time, and so is not for temporal axioms. */
export function statesOf(world: StarqlCase): (instant: number) => State[] {
  const { windows, pulse, stretch } = world.starql;
  const feeds = feedsOf(world);
  const past = new Past(world);
  const graphs = new Map<string, Graph>();
  const graphOf = (triples: readonly Triple[]): Graph => {
    const graph = graphs.get(triples.join()) ?? graphWithStatic(world, triples);
    graphs.set(triples.join(), graph);
    return graph;
  };
  const placeOf = ({ time }: Event, { lag = 0 }: StarqlWindow): number => {
    const shifted = time + lag * SECOND;
    return stretch ? Math.floor((shifted - (pulse?.start ?? 0)) / (stretch * SECOND)) : shifted;
  };
  return (instant) => {
    const placed = windows.flatMap((window, at) =>
      contentAt(feeds[at], instant)
        .filter(({ triples }) => triples.length > 0)
        .map((event) => ({ window: window.name, place: placeOf(event, window), triples: event.triples })),
    );
    const places = [...new Set(placed.map(({ place }) => place))].sort((a, b) => a - b);
    return places.map((place) => (window) => {
      const events = placed.filter((it) => it.place === place && (window ?? it.window) === it.window);
      const read = windows.filter(({ name }) => (window ?? name) === name);
      const held = read.flatMap(({ stream, lag = 0 }) => past.triplesAt(stream, place - lag * SECOND));
      return graphOf([...events.flatMap(({ triples }) => triples), ...held]);
    });
  };
}
