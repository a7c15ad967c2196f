// Whole scenarios, as a fast-check arbitrary.

import fc from 'fast-check';
import type { Scenario } from '../../reference/scenario.js';
import { Dice } from './dice.js';
import { randomAxioms, randomData } from './knowledge.js';
import { randomMaps } from './mappings.js';
import { randomQuery } from './queries.js';
import { smallerScenarios } from './shrink.js';
import { randomSources } from './sources.js';

function randomScenario(dice: Dice): Scenario {
  for (;;) {
    const sources = randomSources(dice);
    const world = { sources, maps: randomMaps(dice, sources), data: randomData(dice), axioms: randomAxioms(dice) };
    const query = randomQuery(dice, world);
    if (query) return { ...world, query };
  }
}

class Scenarios extends fc.Arbitrary<Scenario> {
  generate(random: fc.Random): fc.Value<Scenario> {
    return new fc.Value(randomScenario(new Dice(random)), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is Scenario {
    return typeof value === 'object' && value !== null && 'query' in value;
  }

  shrink(scenario: Scenario): fc.Stream<fc.Value<Scenario>> {
    return fc.stream(smallerScenarios(scenario)).map((smaller) => new fc.Value(smaller, undefined));
  }
}

export const scenarios: fc.Arbitrary<Scenario> = new Scenarios();
