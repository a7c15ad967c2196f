// Gives a scan the columns that it asks of a window's rows.

import { EVENT_COLUMN, readableColumns, TIME_COLUMN } from '../../plan/catalog.js';
import type { Scan } from '../../plan/plan.js';
import type { TimedBatch, Vector } from '../../values/batch.js';
import { newValues } from '../../values/batch.js';
import { unpackGraph } from '../../values/event-graph.js';
import type { Tick } from '../../values/time.js';
import { DEFAULT_TICK, ticksToMicros } from '../../values/time.js';
import type { Sink } from '../operator.js';
import type { Reader } from './feed.js';

interface Triples extends TimedBatch {
  /** The place of each triple's event. */
  readonly events: Float64Array;
}

/** Several scans read the same events, and share the unpacking. */
const unpacked = new WeakMap<TimedBatch, Triples>();

function triplesOf(events: TimedBatch): Triples {
  const known = unpacked.get(events);
  if (known) return known;
  const graphs = (events.vectors[0] as string[]).slice(0, events.size).map(unpackGraph);
  const size = graphs.reduce((sum, terms) => sum + terms.length, 0) / 3;
  const vectors = [newValues(size), newValues(size), newValues(size)];
  const triples = { size, vectors, times: new Float64Array(size), events: new Float64Array(size) };
  let row = 0;
  graphs.forEach((terms, event) => {
    for (let at = 0; at < terms.length; at += 3, row++) {
      for (let place = 0; place < 3; place++) vectors[place][row] = terms[at + place];
      triples.times[row] = events.times[event];
      triples.events[row] = event;
    }
  });
  unpacked.set(events, triples);
  return triples;
}

function vectorReader(name: string, place: number, tick: Tick): (rows: TimedBatch | Triples) => Vector {
  if (name === EVENT_COLUMN.name) {
    return (rows) => ('events' in rows ? rows.events : newValues(rows.size).map((_, row) => row));
  }
  if (name !== TIME_COLUMN.name) return ({ vectors }) => vectors[place];
  if (tick === DEFAULT_TICK) return ({ times }) => times;
  return ({ times, size }) => newValues(size).map((_, row) => ticksToMicros(times[row], tick));
}

export function scanReader(scan: Scan, tick: Tick, sink: Sink): Reader {
  const places = new Map(readableColumns(scan.source).map(({ name }, place) => [name, place]));
  const readers = scan.columns.map(({ from }) => vectorReader(from, places.get(from) ?? -1, tick));
  return (events, sign, exit) => {
    const rows = scan.source.rdf ? triplesOf(events) : events;
    if (rows.size > 0) sink({ size: rows.size, vectors: readers.map((read) => read(rows)), sign, exit });
  };
}
