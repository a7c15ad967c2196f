// The graphs that a query sees: static data, and one for each window.

import { sourceNamed, triplesOf } from './mapping.js';
import { saturate } from './reasoning.js';
import { acceptedRows, timeOf } from './rows.js';
import type { Term, Triple, Window, World } from './scenario.js';

export interface Dataset {
  readonly static: readonly Triple[];
  readonly windows: ReadonlyMap<Term, readonly Triple[]>;
}

export function eventTimes(world: World, windows: readonly Window[]): number[] {
  return windows.flatMap((window) => acceptedRows(sourceNamed(world, window.stream)).map(timeOf));
}

export function datasetOf(
  world: World,
  windows: readonly Window[],
  holds: (window: Window, time: number) => boolean,
): Dataset {
  const tables = world.sources.filter((source) => source.kind === 'table');
  const mapped = tables.flatMap((table) => acceptedRows(table).flatMap((row) => triplesOf(world, table, row)));
  const graphOf = (window: Window): Triple[] => {
    const stream = sourceNamed(world, window.stream);
    const rows = acceptedRows(stream).filter((row) => holds(window, timeOf(row)));
    const triples = rows.flatMap((row) => triplesOf(world, stream, row));
    return saturate(triples, world.axioms);
  };
  return {
    static: saturate([...world.data, ...mapped], world.axioms),
    windows: new Map(windows.map((window) => [window.name, graphOf(window)])),
  };
}
