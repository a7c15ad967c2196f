// What follows from each state of a stream and from static data, and the matches of triple patterns among it.

import { isImplied } from '../../reference/chase.js';
import { streamedGraph } from '../../reference/dataset.js';
import { triplesOf } from '../../reference/mapping.js';
import type { Graph } from '../../reference/reasoning.js';
import { acceptedRows } from '../../reference/rows.js';
import type { Event, Solution, Triple, World } from '../../reference/scenario.js';
import { isBlank, isVariable } from '../../reference/terms.js';

/** A static one has no time. */
export interface Fact {
  readonly triple: Triple;
  readonly time?: number;
}

export interface Match {
  readonly solution: Solution;
  /** Of its events and deadlines. */
  readonly times: readonly number[];
}

/** No pattern has more blank nodes in a row. */
const REACH = 2;

export function staticTriples(world: World): Triple[] {
  const tables = world.sources.filter(({ kind }) => kind === 'table');
  return [
    ...world.data,
    ...tables.flatMap((table) => acceptedRows(table).flatMap((row) => triplesOf(world, table, row))),
  ];
}

/** Each state has implied individuals of its own. */
function dated(graph: Graph, time: number | undefined, place: number): Fact[] {
  const own = (term: string): string => (isImplied(term) ? term + String(place).padStart(3, '0') : term);
  return graph.chased(REACH).triples.map(([s, p, o]) => ({ triple: [own(s), p, own(o)], time }));
}

/** Of a state: what follows from it alone, and what follows from it with `data` but not from `data` alone. */
export function factsOf(world: World, events: readonly Event[], data: readonly Triple[]): Fact[] {
  const fixed = streamedGraph(world, data);
  const ofStates = [...new Set(events.map(({ time }) => time))].flatMap((time, index) => {
    const stated = events.filter((event) => event.time === time).flatMap(({ triples }) => triples);
    const alone = streamedGraph(world, stated);
    const known = new Set([...fixed.triples, ...alone.triples].map(String));
    const news = streamedGraph(world, [...stated, ...data]).triples.filter((triple) => !known.has(String(triple)));
    return [...dated(alone, time, index + 1), ...news.map((triple) => ({ triple, time }))];
  });
  return [...dated(fixed, undefined, 0), ...ofStates];
}

/** An answer counts once for each way in which named things give it, or once if only implied individuals do. */
export function matchesOf(pattern: readonly Triple[], facts: readonly Fact[]): Match[] {
  let ways = [{ terms: {} as Solution, times: [] as (number | undefined)[] }];
  for (const wanted of pattern) {
    ways = ways.flatMap((way) =>
      facts.flatMap(({ triple, time }) => {
        if (triple[1] !== wanted[1]) return [];
        const terms = { ...way.terms };
        const fits = (part: string, at: number): boolean => {
          if (!isVariable(part) && !isBlank(part)) return part === triple[at];
          return (terms[part] ??= triple[at]) === triple[at] && (isBlank(part) || !isImplied(triple[at]));
        };
        return wanted.every(fits) ? [{ terms, times: [...way.times, time] }] : [];
      }),
    );
  }
  const answers = new Map<string, { readonly match: Match; named: number }>();
  for (const { terms, times } of ways) {
    const solution = Object.fromEntries(Object.entries(terms).filter(([name]) => isVariable(name)));
    const key = JSON.stringify([solution, times]);
    const answer = answers.get(key) ?? {
      match: { solution, times: times.filter((time) => time !== undefined) },
      named: 0,
    };
    answers.set(key, answer);
    if (!Object.values(terms).some(isImplied)) answer.named++;
  }
  return [...answers.values()].flatMap(({ match, named }) => new Array<Match>(Math.max(1, named)).fill(match));
}
