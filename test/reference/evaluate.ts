// The naive evaluator: at every instant, map the windows' rows to triples, reason, and run SPARQL from scratch.

import { constructed, fillTemplate, solutionsQuery } from './construct.js';
import type { Dataset } from './dataset.js';
import { type Bounds, fixedEnd } from './instants.js';
import { eventsOf, sourceNamed, triplesOf } from './mapping.js';
import { ask, select } from './plain-sparql.js';
import { revisedTimeline } from './revisions.js';
import { acceptedRows, timeOf } from './rows.js';
import type { Answer, Event, Query, QueryHead, Scenario, Solution, Triple, Window, World } from './scenario.js';
import { UPSTREAM } from './scenario.js';
import { meanUnit } from './steps.js';
import { XSD, dateTime, literal } from './terms.js';
import { type Timeline, timelineOver } from './timeline.js';

function bagDifference(left: readonly Solution[], right: readonly Solution[]): Solution[] {
  const spell = (solution: Solution): string => Object.entries(solution).sort().join(' ');
  const unmatched = right.map(spell);
  return left.filter((solution) => {
    const at = unmatched.indexOf(spell(solution));
    if (at >= 0) unmatched.splice(at, 1);
    return at < 0;
  });
}

function emitted(operator: Query['operator'], before: Solution[], now: Solution[]): Solution[] {
  if (operator === 'RSTREAM') return now;
  return operator === 'ISTREAM' ? bagDifference(now, before) : bagDifference(before, now);
}

export function solutionsOf({ form }: Query, dataset: Dataset): Solution[] {
  if (form.kind !== 'ask') return select(dataset, form.kind === 'select' ? form : solutionsQuery(form));
  return [{ '?boolean': literal(String(ask(dataset, form.where)), `<${XSD}boolean>`) }];
}

/** The solutions that the stream operator gives at each instant. */
export function outputOf(query: Query, timeline: Pick<Timeline, 'instants' | 'datasetAt'>): Answer[] {
  let before: Solution[] = [];
  return timeline.instants.map((time) => {
    const now = solutionsOf(query, timeline.datasetAt(time));
    const solutions = emitted(query.operator, before, now);
    before = now;
    return { time, solutions };
  });
}

/** For a cascade, these are of the source streams. */
export function boundsOf(world: World, head: Pick<QueryHead, 'windows'>): Bounds {
  const timesOn = ({ stream }: Window): number[] =>
    stream === UPSTREAM
      ? (world.upstream?.windows.flatMap(timesOn) ?? [])
      : acceptedRows(sourceNamed(world, stream)).map(timeOf);
  const times = head.windows.flatMap(timesOn);
  return { first: Math.min(...times), last: Math.max(...times) };
}

/** A time by which an event at `time` has gone through all the windows. */
function settledAfter(time: number, windows: readonly Window[]): number {
  const times = windows.map((window) => {
    const { extent, step = 0 } = window;
    const reach = extent.kind === 'sliding' ? extent.range + (extent.lag ?? 0) : 0;
    return Math.max(time, fixedEnd(window) ?? time) + (reach + step + 1) * meanUnit(window);
  });
  return Math.max(...times);
}

/** Each solution is an event. The upstream query runs on for as long as its reader may need it. */
function upstreamEvents(world: World, upstream: Query, reader: QueryHead, readUntil = -Infinity): Event[] {
  const { form } = upstream;
  const settled = settledAfter(settledAfter(boundsOf(world, reader).last, upstream.windows), reader.windows);
  const until = Math.max(settled, readUntil);
  const triplesFor = (solution: Solution, time: number, index: number): Triple[] => {
    if (form.kind === 'construct') return fillTemplate(form, solution, `${time}_${index}`);
    const variables = form.kind === 'select' ? form.columns.map(({ variable }) => variable) : ['?boolean'];
    const cells = variables.map((variable) => [variable.slice(1), solution[variable] ?? null] as const);
    const row = { ...Object.fromEntries(cells), _time: dateTime(time) };
    const columns = Object.fromEntries(Object.keys(row).map((column) => [column, 'term'] as const));
    return triplesOf(world, { name: UPSTREAM, columns }, row);
  };
  return outputOf(upstream, timelineOf(world, upstream, until)).flatMap(({ time, solutions }) =>
    solutions.map((solution, index) => ({ time, triples: triplesFor(solution, time, index) })),
  );
}

export function timelineOf(world: World, head: QueryHead, until?: number): Timeline {
  const { upstream } = world;
  const isReader = upstream && head.windows.some(({ stream }) => stream === UPSTREAM);
  const derived = isReader ? upstreamEvents(world, upstream, head, until) : [];
  const eventsOn = (stream: string): Event[] =>
    stream === UPSTREAM ? derived : eventsOf(world, sourceNamed(world, stream));
  const bounds = { ...boundsOf(world, head), until };
  return revisedTimeline(world, head, (version) => timelineOver(version, head, eventsOn, bounds));
}

/** A difference of bags has no order where equal rows may stand in several places. */
export function hasOrder({ operator, form }: Query): boolean {
  if (form.kind !== 'select' || !form.orderBy?.length) return false;
  const selected = form.columns.map(({ variable }) => variable);
  return operator === 'RSTREAM' || form.orderBy.every(({ variable }) => selected.includes(variable));
}

function printed({ form }: Query, answers: Answer[]): Answer[] {
  if (form.kind !== 'construct') return answers;
  return answers.map(({ time, solutions }) => ({ time, solutions: constructed(form, solutions) }));
}

/** One answer for each instant of a replay, the empty ones too. */
export function evaluate(scenario: Scenario, until?: number): Answer[] {
  const { query } = scenario;
  return printed(query, outputOf(query, timelineOf(scenario, query, until)));
}

/** Whatever the stream operator, at each instant at which the answer can change. */
export function wholeAnswers(scenario: Scenario, until: number): Answer[] {
  const { query } = scenario;
  const timeline = timelineOf(scenario, { ...query, operator: 'ISTREAM' }, until);
  return printed(query, outputOf({ ...query, operator: 'RSTREAM' }, timeline));
}
