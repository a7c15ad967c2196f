// Scenarios in which the axioms and the query really meet.

import type fc from 'fast-check';
import { type Rule, existentialsIn, isInference, rulesOf } from '../../reference/rules.js';
import { type Scenario, type TriplesMap, UPSTREAM, type World } from '../../reference/scenario.js';
import { SAME_AS } from '../../reference/terms.js';
import { arbitrary } from './arbitrary.js';
import { type Profile, randomAxioms } from './axioms.js';
import type { Dice } from './dice.js';
import { randomReasoningQuery } from './reasoning-queries.js';
import { withUpstream } from './scenarios.js';
import { smallerScenarios } from './shrink.js';
import { randomSmallWorld, randomVocabulary } from './small-worlds.js';

export interface Settings {
  /** Static data has owl:sameAs. */
  readonly hasAliases?: boolean;
  /** More facts never take an answer away from the query. */
  readonly isMonotone?: boolean;
  readonly mostRows?: number;
}

/**
 * No rule says whether owl:sameAs holds in a dataset without the graph that states it, or whether a window's fact
 * comes back under another name by way of a class that is defined by `hasValue`.
 */
function areAliasesDefined({ axioms, query, upstream }: Scenario): boolean {
  const rules = axioms.flatMap(rulesOf);
  const hasValue = (side: 'from' | 'to'): boolean =>
    rules.some((rule) => JSON.stringify(rule[side]).includes('"value"'));
  return !query.dataset && !upstream?.dataset && !(hasValue('from') && hasValue('to'));
}

/** Without the reasoning that the scenario is to test. */
export function plainer<T extends World>(world: T, profile: Profile, hasAliases = false): T {
  const { axioms, data, maps } = world;
  if (hasAliases) {
    const isKept = ({ pairs }: TriplesMap): boolean => !JSON.stringify(pairs).includes(SAME_AS);
    return { ...world, data: data.filter((fact) => !fact.includes(SAME_AS)), maps: maps.filter(isKept) };
  }
  if (profile === 'mixed') return { ...world, infersAmongNamed: true };
  const isTested = (rules: Rule[]): boolean =>
    profile === 'ql' ? existentialsIn(rules).length > 0 : rules.some(isInference);
  return { ...world, axioms: axioms.filter((axiom) => !isTested(rulesOf(axiom))) };
}

export function randomReasoningScenario(dice: Dice, profile: Profile, settings: Settings): Scenario {
  const { hasAliases = false, isMonotone = false, mostRows = 6 } = settings;
  const isCascade = !isMonotone && dice.chance(0.12);
  // The others are as often near misses, which must give nothing more.
  const isAimed = dice.chance(0.7);
  for (;;) {
    const names = randomVocabulary(dice);
    const axioms = randomAxioms(dice, names, profile, isAimed);
    const plain = { ...randomSmallWorld(dice, names, mostRows, hasAliases), axioms };
    const streams = plain.sources.filter(({ kind }) => kind === 'stream').map(({ name }) => name);
    const aim = { names, streams, isMonotone };
    const first = randomReasoningQuery(dice, plain, {
      ...aim,
      plainer: isAimed ? plainer(plain, profile, hasAliases) : undefined,
    });
    const world = isCascade ? withUpstream(dice, plain, first) : plain;
    const query = isCascade ? world && randomReasoningQuery(dice, world, { ...aim, streams: [UPSTREAM] }) : first;
    if (world && query && (!hasAliases || areAliasesDefined({ ...world, query }))) return { ...world, query };
  }
}

export function reasoningScenarios(profiles: readonly Profile[], settings: Settings = {}): fc.Arbitrary<Scenario> {
  return arbitrary((dice) => randomReasoningScenario(dice, dice.pick(profiles), settings), smallerScenarios);
}
