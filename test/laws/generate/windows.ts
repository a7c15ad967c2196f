// Random windows of every kind, with every edge, and ranges below, at, and at no multiple of the step.

import { streamedGraph } from '../../reference/dataset.js';
import { boundsOf } from '../../reference/evaluate.js';
import { eventsOf, sourceNamed } from '../../reference/mapping.js';
import {
  type Extent,
  type Pattern,
  SECOND,
  type Triple,
  UPSTREAM,
  type Window,
  type World,
} from '../../reference/scenario.js';
import { timeOnClock } from '../../reference/steps.js';
import { TYPE, isBlank, isNumber } from '../../reference/terms.js';
import type { Dice } from './dice.js';
import type { Pace } from './pace.js';
import { triple } from './patterns.js';
import { LINKS, named } from './vocabulary.js';

type Timing = Pick<Window, 'extent' | 'step' | 'closed' | 'origin' | 'calendar'>;

const EDGES = [undefined, undefined, 'LEFT', 'RIGHT', 'BOTH'] as const;

function slidingFor(dice: Dice, step: number, beat: number): Extent & { kind: 'sliding' } {
  return { kind: 'sliding', range: beat * dice.pick([step, step * dice.between(2, 4), dice.between(1, 12)]) };
}

function calendarTiming(dice: Dice, calendar: NonNullable<Window['calendar']>): Timing {
  const step = dice.pick(calendar.unit === 'days' ? [1, 1, 2, 7] : [1, 1, 3]);
  const origin = timeOnClock(Date.parse(dice.pick(['2018-01-01T06:00:00Z', '2026-07-15T00:00:00Z'])), calendar.zone);
  return {
    extent: { kind: 'sliding', range: dice.pick([step, step, step + 1, 1]), lag: dice.chance(0.15) ? 1 : undefined },
    step,
    closed: dice.pick(EDGES),
    origin: dice.chance(0.25) ? origin : undefined,
    calendar,
  };
}

function randomTiming(dice: Dice, { beat, calendar }: Pace, first: number): Timing {
  if (calendar && dice.chance(0.7)) return calendarTiming(dice, calendar);
  const step = dice.pick([1, 2, 2, 3, 4, 5]);
  const after = (beats: number): number => first + beats * beat * SECOND;
  const from = dice.between(-2, 5);
  const extent = dice.weighted<Extent>(
    [12, () => slidingFor(dice, step, beat)],
    [2, () => ({ ...slidingFor(dice, step, beat), lag: beat * dice.between(1, 4) })],
    [2, () => ({ kind: 'now' })],
    [3, () => ({ kind: 'unbounded' })],
    [1, () => ({ kind: 'fixed', from: after(from) })],
    [2, () => ({ kind: 'fixed', from: after(from), to: after(Math.max(from, 0) + dice.between(1, 12)) })],
  );
  if (extent.kind === 'now' || dice.chance(0.4)) return { extent };
  const origin = dice.chance(0.15) ? after(dice.between(-20, 20)) : undefined;
  return { extent, step: step * beat, closed: dice.pick(EDGES), origin };
}

/** A pattern that some events match, being made of a triple of one of them. */
function randomSelection(dice: Dice, [, predicate, object]: Triple): Pattern[] {
  const any = triple('?e', predicate, '?x');
  const link = (): Pattern[] => [triple('?e', dice.pick(LINKS), '?y')];
  return dice.weighted<Pattern[]>(
    [isBlank(object) ? 0 : 3, () => [triple('?e', predicate, object)]],
    [isNumber(object) ? 4 : 0, () => [any, { kind: 'filter', condition: `?x ${dice.pick(['<=', '>='])} ${object}` }]],
    [2, () => [any]],
    [1, () => [any, triple('?e', dice.pick([TYPE, ...LINKS]), '?y')]],
    [1, () => [any, { kind: 'exists', sparql: 'FILTER NOT EXISTS {}', where: link() }]],
  );
}

function randomWindow(
  dice: Dice,
  world: World,
  pace: Pace,
  window: Pick<Window, 'name' | 'stream'>,
  first: number,
): Window {
  const timed = { ...window, ...randomTiming(dice, pace, first) };
  // The events of one instant of a query's output have no order by which to count them.
  if (window.stream === UPSTREAM) {
    return { ...timed, where: dice.chance(0.1) ? [triple('?e', dice.pick([TYPE, ...LINKS]), '?x')] : undefined };
  }
  const events = eventsOf(world, sourceNamed(world, window.stream));
  const { triples } = streamedGraph(
    world,
    events.flatMap((event) => event.triples),
  );
  if (triples.length === 0) return timed;
  const isCounted = timed.extent.kind !== 'now' && dice.chance(timed.extent.kind === 'unbounded' ? 0.6 : 0.15);
  return {
    ...timed,
    rows: isCounted ? dice.between(1, 4) : undefined,
    partitionBy: isCounted && dice.chance(0.5) ? dice.pick(triples)[1] : undefined,
    where: dice.chance(0.15) ? randomSelection(dice, dice.pick(triples)) : undefined,
  };
}

/** At least one on each of the streams. `areSimple` keeps to what C-SPARQL can say. None if there is no event. */
export function randomWindows(
  dice: Dice,
  world: World,
  pace: Pace,
  streams: readonly string[],
  areSimple: boolean,
): Window[] {
  const simple = dice.list(streams.length, dice.pick([streams.length, 2, 3]), (index) => {
    const step = dice.pick([1, 2, 2, 3, 4, 5]);
    const stream = streams[index % streams.length];
    return { name: named(`window${index}`), stream, extent: slidingFor(dice, step, pace.beat), step: step * pace.beat };
  });
  const { first } = boundsOf(world, { windows: simple });
  if (first === Infinity) return [];
  return areSimple
    ? simple
    : simple.map(({ name, stream }) => randomWindow(dice, world, pace, { name, stream }, first));
}
