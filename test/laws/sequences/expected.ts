// A query with a sequence pattern, and the answers that the definitions give it.

import { streamedGraph } from '../../reference/dataset.js';
import { eventsOf } from '../../reference/mapping.js';
import type { Graph } from '../../reference/reasoning.js';
import type { Answer, Event, Scenario, Solution, Triple } from '../../reference/scenario.js';
import { SECOND } from '../../reference/scenario.js';
import { dateTime } from '../../reference/terms.js';
import { contentAt, edgesAt, hasPassed } from '../../reference/windows.js';
import { endOf, matchesIn, type Sight, startOf } from './definitions.js';
import { factsOf, type Match, staticTriples } from './facts.js';
import type { Group } from './pattern.js';

/** Its query is the pattern, inside the query's one window if it has one. */
export interface SequenceScenario extends Scenario {
  readonly pattern: Group;
  /** With no window: how many microseconds back its optional parts look. Infinity if it has none. */
  readonly bound: number;
}

/** Later than any event and its deadlines. */
export const UNTIL = 32 * SECOND;

function solutionOf(match: Match): Solution {
  return { ...match.solution, '?start': dateTime(startOf(match)), '?end': dateTime(endOf(match)) };
}

function eventsIn(scenario: Scenario, stream?: string): Event[] {
  const streams = scenario.sources.filter(({ kind, name }) => kind === 'stream' && name === (stream ?? name));
  return streams.flatMap((source) => eventsOf(scenario, source));
}

/** Gives the matches among some of the events, which must be whole states. */
function matcher(scenario: SequenceScenario, events: readonly Event[], data: readonly Triple[]) {
  const [facts, streamed] = [factsOf(scenario, events, data), factsOf(scenario, events, [])];
  return (seen: readonly Event[], hasPassed: Sight['hasPassed']): Match[] => {
    const isSeen = ({ time }: { time?: number }): boolean => time === undefined || seen.some((it) => it.time === time);
    let graph: Graph | undefined;
    const whole = (): Graph => (graph ??= streamedGraph(scenario, [...data, ...seen.flatMap((it) => it.triples)]));
    const sight = { facts: facts.filter(isSeen), streamed: streamed.filter(isSeen), whole, hasPassed };
    return matchesIn(scenario.pattern, sight);
  };
}

const SECONDS = Array.from({ length: UNTIL / SECOND + 1 }, (_, second) => second * SECOND);

function withNoWindow(scenario: SequenceScenario): Answer[] {
  const events = eventsIn(scenario);
  const among = matcher(scenario, events, staticTriples(scenario));
  return SECONDS.map((now) => {
    const seen = events.filter(({ time }) => time <= now && time >= now - scenario.bound);
    const ended = among(seen, (time) => time <= now).filter((match) => endOf(match) === now);
    return { time: now, solutions: ended.map(solutionOf) };
  });
}

/** A window with a step has RSTREAM, and one without has ISTREAM. */
function inWindow(scenario: SequenceScenario): Answer[] {
  const [window] = scenario.query.windows;
  const { step, stream } = window;
  const events = eventsIn(scenario, stream).map((event) => ({ ...event, partitions: [''] }));
  const among = matcher(scenario, events, []);
  const instants = step
    ? SECONDS.filter((time) => time % (step * SECOND) === 0)
    : SECONDS.flatMap((it) => [it, it + 1]);
  let before: string[] = [];
  return instants
    .filter((time) => time <= UNTIL)
    .map((now) => {
      const { end } = edgesAt(window, now);
      const whole = among(contentAt({ window, events }, now), (time) => hasPassed(window, end, time)).map(solutionOf);
      const old = step ? [] : before;
      const spell = (solution: Solution): string => Object.entries(solution).sort().join(' ');
      before = whole.map(spell);
      const isOld = (solution: Solution): boolean => {
        const at = old.indexOf(spell(solution));
        return at >= 0 && old.splice(at, 1).length > 0;
      };
      return { time: now, solutions: whole.filter((solution) => !isOld(solution)) };
    });
}

export function expectedAnswers(scenario: SequenceScenario): Answer[] {
  return scenario.query.windows.length > 0 ? inWindow(scenario) : withNoWindow(scenario);
}

/** Of a one-shot query over a stream's whole history, long after its events. */
export function expectedOfHistory(scenario: SequenceScenario, stream: string): Solution[] {
  const events = eventsIn(scenario, stream);
  return matcher(scenario, events, [])(events, () => true).map(solutionOf);
}
