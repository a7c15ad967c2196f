// Random sequence patterns over random streams and ontologies. Their triples are taken from facts, so that they match.

import { isImplied } from '../../reference/chase.js';
import { eventsOf } from '../../reference/mapping.js';
import type { Query, Triple, Window } from '../../reference/scenario.js';
import { SECOND } from '../../reference/scenario.js';
import { isBlank, isVariable, TYPE } from '../../reference/terms.js';
import { arbitrary } from '../generate/arbitrary.js';
import { randomAxioms } from '../generate/axioms.js';
import type { Dice } from '../generate/dice.js';
import { removals, replacements } from '../generate/shrink.js';
import { randomSmallWorld, randomVocabulary } from '../generate/small-worlds.js';
import { named } from '../generate/vocabulary.js';
import { expectedAnswers, type SequenceScenario } from './expected.js';
import { factsOf, staticTriples } from './facts.js';
import type { Filter, Group, Member, Operator, Sequence } from './pattern.js';
import { groupText, OPERATORS } from './pattern.js';

const VARIABLES = ['?a', '?b', '?c', '?d'];
const MOST_SOLUTIONS = 600;
const alone = (member: Member): Group => ({ members: [member], filters: [] });

function certainIn({ members }: Group): string[] {
  return members.flatMap((member) => {
    if ('triples' in member) return member.triples.flat().filter(isVariable);
    if (member.kind !== 'sequence') return [];
    return certainIn(member.operator === 'OPTIONALSEQ' ? member.second : member.first);
  });
}

class PatternMaker {
  #names = 0;

  constructor(
    readonly dice: Dice,
    readonly facts: readonly Triple[],
    /** Optional parts look back as far as the query's bound. Without them, the definitions need none. */
    readonly hasOptions: boolean,
  ) {}

  /** A pattern that is only tested takes no new variable, since that might match an implied individual. */
  triples(variables: readonly string[], most = 3): Triple[] {
    const { dice, facts } = this;
    const chosen = [dice.pick(facts)];
    for (let more = dice.pick([0, 0, 1, 1, 2]); more > 0 && chosen.length < most; more--) {
      const near = facts.filter(([subject]) => chosen.flat().includes(subject));
      chosen.push(dice.pick(near));
    }
    const parts = new Map<string, string>();
    const free = dice.some(variables.length, variables.length, [...new Set(variables)]);
    let blanks = 0;
    const part = (term: string): string => {
      const hidden = (): string => (blanks++ < 2 ? `_:n${this.#names++}` : named('e/1'));
      const plain = (): string => (isImplied(term) || isBlank(term) ? hidden() : term);
      const made =
        isImplied(term) || dice.chance(0.2) ? hidden() : dice.chance(0.1) ? plain() : (free.pop() ?? plain());
      return parts.get(term) ?? (parts.set(term, made).get(term) as string);
    };
    return chosen.map(([subject, predicate, object]) => [
      part(subject),
      predicate,
      predicate === TYPE ? object : part(object),
    ]);
  }

  /** All of its triples have one time. */
  moment(variables: readonly string[]): Member {
    if (this.dice.chance(0.7)) return { kind: 'triples', triples: this.triples(variables, 1) };
    return { kind: 'at', variable: `?t${this.#names++}`, triples: this.triples(variables) };
  }

  sequence(first: Group, depth: number, variables: readonly string[], operator: Operator, within?: number): Sequence {
    const own = operator === 'NOT FOLLOWED BY' ? certainIn(first).filter((it) => VARIABLES.includes(it)) : variables;
    return { kind: 'sequence', operator, first, second: this.group(depth, own), within };
  }

  anySequence(depth: number, variables: readonly string[]): Sequence {
    const { dice } = this;
    const operator = dice.pick(OPERATORS.filter((it) => this.hasOptions || !it.includes('OPTIONAL')));
    const isLimited = operator === 'NOT FOLLOWED BY' || (!operator.startsWith('EQUALS') && dice.chance(0.25));
    const first = this.group(dice.between(0, depth), variables);
    return this.sequence(
      first,
      dice.between(0, depth),
      variables,
      operator,
      isLimited ? dice.between(1, 3) : undefined,
    );
  }

  /** WITHIN alone bounds it. */
  chain(): Sequence {
    const { dice } = this;
    const step = (first: Member): Sequence => {
      const operator = dice.pick(['SEQ', 'NEXT', 'NOT FOLLOWED BY']);
      // A WITHIN that is longer than the whole may be is refused.
      const depth = dice.pick([0, 0, 1]);
      return this.sequence(alone(first), depth, VARIABLES, operator, dice.between(depth > 0 ? 3 : 1, 4));
    };
    const one = step(this.moment(VARIABLES));
    return dice.chance(0.4) ? step(one) : one;
  }

  group(depth: number, variables: readonly string[]): Group {
    const { dice, hasOptions } = this;
    const main = dice.weighted<Member>(
      [depth > 0 ? 1 : 8, () => ({ kind: 'triples', triples: this.triples(variables) })],
      [1, () => this.moment(variables)],
      [depth > 0 ? 1 : 0, () => ({ kind: 'union', branches: [0, 1].map(() => this.group(depth - 1, variables)) })],
      [depth > 0 ? 5 : 0, () => this.anySequence(depth - 1, variables)],
    );
    const members = [main];
    if (main.kind !== 'triples' && dice.chance(0.15))
      members.push({ kind: 'triples', triples: this.triples(variables, 1) });
    if (hasOptions && dice.chance(0.08))
      members.push({ kind: 'optional', group: this.group(depth && depth - 1, variables) });
    return { members, filters: dice.chance(0.3) ? [this.filter(certainIn({ members, filters: [] }))] : [] };
  }

  filter(certain: readonly string[]): Filter {
    const { dice } = this;
    const testable = certain.filter((it) => VARIABLES.includes(it));
    return dice.weighted<Filter>(
      [3, () => ({ kind: 'different', variables: [dice.pick(VARIABLES), dice.pick(VARIABLES)] })],
      [2, () => ({ kind: 'duration', operator: dice.pick(['<', '<=', '>']), length: dice.between(1, 3) })],
      [1, () => ({ kind: 'unbound', variable: dice.pick(VARIABLES) })],
      [this.hasOptions ? 2 : 0, () => ({ kind: 'absent', triples: this.triples(testable, 2) })],
    );
  }
}

function randomWindow(dice: Dice, stream: string): Window {
  const extent = { kind: 'sliding', range: dice.between(5, 9), lag: dice.pick([0, 0, 0, 2]) } as const;
  const closed = dice.pick([undefined, undefined, 'LEFT', 'RIGHT', 'BOTH']);
  return { name: named('w'), stream, extent, step: dice.pick([undefined, undefined, 1, 2, 3]), closed };
}

/** `block` is what stands before the pattern's braces. */
export function queryOf(pattern: Group, windows: readonly Window[], block: string): Query {
  const text = groupText(pattern);
  const columns = [
    ...[...new Set(text.match(/\?\w+/g))].map((variable) => ({ variable })),
    { variable: '?start', expression: 'getSTARTTIME()' },
    { variable: '?end', expression: 'getENDTIME()' },
  ];
  const operator = windows.some(({ step }) => step === undefined) ? 'ISTREAM' : 'RSTREAM';
  return { operator, windows, form: { kind: 'select', columns, where: [{ kind: 'text', text: `${block} ${text}` }] } };
}

function candidate(dice: Dice): SequenceScenario | undefined {
  const names = randomVocabulary(dice);
  const axioms = dice.chance(0.15) ? [] : randomAxioms(dice, names, dice.pick(['ql', 'inference']), false);
  const world = { ...randomSmallWorld(dice, names, 7, false), axioms };
  const shape = dice.pick(['window', 'window', 'duration', 'duration', 'within']);
  const streams = world.sources.filter(({ kind }) => kind === 'stream').slice(0, shape === 'window' ? 1 : undefined);
  const events = streams.flatMap((stream) => eventsOf(world, stream));
  const facts = factsOf(world, events, shape === 'window' ? [] : staticTriples(world));
  const aims = facts.filter(({ time }) => time !== undefined || dice.chance(0.3)).map(({ triple }) => triple);
  if (aims.length === 0) return undefined;

  const hasOptions = shape === 'window' || (shape === 'duration' && dice.chance(0.6));
  const maker = new PatternMaker(dice, aims, hasOptions);
  if (shape === 'within') {
    const pattern = alone(maker.chain());
    return { ...world, pattern, bound: Infinity, query: queryOf(pattern, [], '') };
  }
  const free = dice.chance(0.7) ? alone(maker.anySequence(dice.pick([0, 1, 1]), VARIABLES)) : maker.group(2, VARIABLES);
  if (shape === 'window') {
    const window = randomWindow(dice, streams[0].name);
    return { ...world, pattern: free, bound: Infinity, query: queryOf(free, [window], `WINDOW ${window.name}`) };
  }
  const limit = { kind: 'duration', operator: dice.pick(['<', '<=']), length: dice.between(4, 8) } as const;
  const pattern = {
    members: free.members,
    filters: [...free.filters.filter(({ kind }) => kind !== 'duration'), limit],
  };
  const bound = hasOptions ? limit.length * SECOND - (limit.operator === '<' ? 1 : 0) : Infinity;
  return { ...world, pattern, bound, query: queryOf(pattern, [], '') };
}

/** Most have answers. The others are as often near misses, which must give none. */
function randomScenario(dice: Dice): SequenceScenario {
  for (const fewest = dice.chance(0.85) ? 1 : 0; ;) {
    const scenario = candidate(dice);
    const size = scenario ? expectedAnswers(scenario).flatMap(({ solutions }) => solutions).length : -1;
    if (scenario && size >= fewest && size <= MOST_SOLUTIONS) return scenario;
  }
}

function* smaller(scenario: SequenceScenario): Generator<SequenceScenario> {
  for (const axioms of removals(scenario.axioms)) yield { ...scenario, axioms };
  for (const data of removals(scenario.data)) yield { ...scenario, data };
  const shorter = replacements(scenario.sources, (source) =>
    Array.from(removals(source.rows, 1), (rows) => ({ ...source, rows })),
  );
  for (const sources of shorter) yield { ...scenario, sources };
}

export const sequenceScenarios = arbitrary(randomScenario, smaller);
