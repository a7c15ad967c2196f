// Scenarios in which the axioms and the query really meet.

import type fc from 'fast-check';
import { type Scenario, UPSTREAM } from '../../reference/scenario.js';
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

export function randomReasoningScenario(dice: Dice, profile: Profile, settings: Settings): Scenario {
  const { hasAliases = false, isMonotone = false, mostRows = 6 } = settings;
  const isCascade = !isMonotone && dice.chance(0.12);
  for (;;) {
    const names = randomVocabulary(dice);
    const plain = {
      ...randomSmallWorld(dice, names, mostRows, hasAliases),
      axioms: randomAxioms(dice, names, profile),
    };
    const streams = plain.sources.filter(({ kind }) => kind === 'stream').map(({ name }) => name);
    const first = randomReasoningQuery(dice, plain, names, streams, isMonotone);
    const world = isCascade ? withUpstream(dice, plain, first) : plain;
    const query = isCascade ? world && randomReasoningQuery(dice, world, names, [UPSTREAM], false) : first;
    // No rule says whether owl:sameAs holds of a dataset that leaves out the graph that states it.
    if (world && query && !(hasAliases && (query.dataset ?? first?.dataset))) return { ...world, query };
  }
}

export function reasoningScenarios(profiles: readonly Profile[], settings: Settings = {}): fc.Arbitrary<Scenario> {
  return arbitrary((dice) => randomReasoningScenario(dice, dice.pick(profiles), settings), smallerScenarios);
}
