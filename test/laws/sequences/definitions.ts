// The matches of a sequence pattern, straight from the definitions: every pair is tried, and nothing is kept.

import type { Graph } from '../../reference/reasoning.js';
import { SECOND, type Solution, type Triple } from '../../reference/scenario.js';
import { dateTime, isBlank } from '../../reference/terms.js';
import { type Fact, type Match, matchesOf } from './facts.js';
import type { Filter, Group, Member, Sequence } from './pattern.js';

/** What a pattern can see at one instant. */
export interface Sight {
  readonly facts: readonly Fact[];
  /** Those that follow with no static data. */
  readonly streamed: readonly Fact[];
  /** All of the events as one graph, which is what a pattern with no times reads. */
  readonly whole: () => Graph;
  readonly hasPassed: (time: number) => boolean;
}

export const startOf = ({ times }: Match): number => Math.min(...times);
export const endOf = ({ times }: Match): number => Math.max(...times);

function areCompatible(a: Solution, b: Solution): boolean {
  return Object.entries(a).every(([name, term]) => (b[name] ?? term) === term);
}

function merged(a: Match, b: Match): Match {
  return { solution: { ...a.solution, ...b.solution }, times: [...a.times, ...b.times] };
}

function holds(filter: Filter, match: Match, sight: Sight): boolean {
  const { solution } = match;
  switch (filter.kind) {
    case 'duration': {
      const excess = endOf(match) - startOf(match) - filter.length * SECOND;
      return match.times.length > 0 && { '<': excess < 0, '<=': excess <= 0, '>': excess > 0 }[filter.operator];
    }
    case 'different': {
      const [a, b] = filter.variables;
      return a in solution && b in solution && solution[a] !== solution[b];
    }
    case 'unbound':
      return !(filter.variable in solution);
    case 'absent': {
      const fill = (part: string): string => (isBlank(part) ? `?${part}` : (solution[part] ?? part));
      const filled = filter.triples.map(([s, p, o]): Triple => [fill(s), p, fill(o)]);
      return sight.whole().solutions(filled, new Set()).length === 0;
    }
  }
}

/** For each match of another pattern, those of the group that agree with it. Its filters see both one's variables. */
function beside(group: Group, sight: Sight): (main: Match) => Match[] {
  const candidates = matchesIn({ ...group, filters: [] }, sight);
  return (main) =>
    candidates.filter((own) => {
      if (!areCompatible(main.solution, own.solution)) return false;
      const seen = { solution: merged(main, own).solution, times: own.times };
      return group.filters.every((filter) => holds(filter, seen, sight));
    });
}

function ofSequence({ operator, first, second, within = Infinity }: Sequence, sight: Sight): Match[] {
  const hasTime = ({ times }: Match): boolean => times.length > 0;
  const follows = (a: Match, b: Match): boolean => endOf(a) < startOf(b) && endOf(b) <= endOf(a) + within * SECOND;
  const coincides = (a: Match, b: Match): boolean => startOf(a) === startOf(b) && endOf(a) === endOf(b);
  const [mains, others] = operator === 'OPTIONALSEQ' ? [second, first] : [first, second];
  const partnersOf = beside(others, sight);

  return matchesIn(mains, sight)
    .filter(hasTime)
    .flatMap((main) => {
      const partners = partnersOf(main).filter(hasTime);
      const pairs = (test: (other: Match) => boolean): Match[] => partners.filter(test).map((it) => merged(main, it));
      const orAlone = (found: Match[]): Match[] => (found.length > 0 ? found : [main]);
      const later = partners.filter((other) => follows(main, other));
      switch (operator) {
        case 'SEQ':
          return pairs((other) => follows(main, other));
        case 'EQUALS':
          return pairs((other) => coincides(main, other));
        case 'OPTIONALSEQ':
          return orAlone(pairs((other) => follows(other, main)));
        case 'EQUALSOPTIONAL':
          return orAlone(pairs((other) => coincides(main, other)));
        case 'NEXT':
          return pairs((other) => later.includes(other) && later.every((rival) => startOf(other) <= startOf(rival)));
        case 'NOT FOLLOWED BY': {
          const deadline = endOf(main) + within * SECOND;
          return later.length === 0 && sight.hasPassed(deadline) ? [{ ...main, times: [...main.times, deadline] }] : [];
        }
      }
    });
}

function ofMember(member: Exclude<Member, { kind: 'optional' }>, sight: Sight): Match[] {
  switch (member.kind) {
    case 'triples':
      return matchesOf(member.triples, sight.facts);
    case 'at':
      return matchesOf(member.triples, sight.streamed)
        .filter((match) => startOf(match) === endOf(match))
        .map((match) => ({ ...match, solution: { ...match.solution, [member.variable]: dateTime(endOf(match)) } }));
    case 'union':
      return member.branches.flatMap((branch) => matchesIn(branch, sight));
    case 'sequence':
      return ofSequence(member, sight);
  }
}

export function matchesIn({ members, filters }: Group, sight: Sight): Match[] {
  let matches: Match[] = [{ solution: {}, times: [] }];
  for (const member of members) {
    if (member.kind === 'optional') {
      const partnersOf = beside(member.group, sight);
      matches = matches.flatMap((match) => {
        const partners = partnersOf(match);
        return partners.length > 0 ? partners.map((other) => merged(match, other)) : [match];
      });
    } else {
      const own = ofMember(member, sight);
      matches = matches.flatMap((a) =>
        own.filter((b) => areCompatible(a.solution, b.solution)).map((b) => merged(a, b)),
      );
    }
  }
  return matches.filter((match) => filters.every((filter) => holds(filter, match, sight)));
}
