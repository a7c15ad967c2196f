// Whole scenarios, as a fast-check arbitrary.

import type fc from 'fast-check';
import { evaluate } from '../../reference/evaluate.js';
import { type Query, type Scenario, UPSTREAM, type World } from '../../reference/scenario.js';
import { arbitrary } from './arbitrary.js';
import { randomLooseAxioms } from './axioms.js';
import type { Dice } from './dice.js';
import { randomData, randomGraphs } from './knowledge.js';
import { randomMaps, randomOutputMap } from './mappings.js';
import { randomPace } from './pace.js';
import { randomQuery } from './queries.js';
import { smallerScenarios } from './shrink.js';
import { randomSources } from './sources.js';
import { variablesIn } from './variables.js';

const MOST_UPSTREAM_ROWS = 150;

/** Undefined when the query that was drawn gives nothing to read, or too much. */
export function withUpstream(dice: Dice, world: World, upstream: Query | undefined): World | undefined {
  if (!upstream || upstream.form.kind === 'ask') return undefined;
  const solutions = evaluate({ ...world, query: upstream }).flatMap((answer) => answer.solutions);
  if (solutions.length === 0 || solutions.length > MOST_UPSTREAM_ROWS) return undefined;
  if (upstream.form.kind === 'construct') return { ...world, upstream };
  // A quotient has more digits in one evaluator than in the other.
  if (upstream.form.columns.some(({ expression }) => expression?.startsWith('AVG'))) return undefined;
  const map = randomOutputMap(dice, variablesIn(solutions));
  // A template would show a blank node's label, on which the two evaluators need not agree.
  if (/"template"/.test(JSON.stringify(map)) && /BlankNode|_:/.test(JSON.stringify(world))) return undefined;
  return { ...world, upstream, maps: [...world.maps, map] };
}

export function randomScenario(dice: Dice): Scenario {
  const isCascade = dice.chance(0.15);
  for (;;) {
    const pace = randomPace(dice);
    const sources = randomSources(dice, pace);
    const streams = sources.filter(({ kind }) => kind === 'stream').map(({ name }) => name);
    const knowledge = { data: randomData(dice), graphs: randomGraphs(dice), axioms: randomLooseAxioms(dice) };
    const plain = { sources, maps: randomMaps(dice, sources), ...knowledge };
    const world = isCascade
      ? withUpstream(dice, plain, randomQuery(dice, plain, pace, dice.some(1, 2, streams)))
      : plain;
    const read = isCascade ? [UPSTREAM, ...dice.some(0, 1, streams)] : streams;
    const query = world && randomQuery(dice, world, pace, read);
    if (query) return { ...world, query };
  }
}

export const scenarios: fc.Arbitrary<Scenario> = arbitrary(randomScenario, smallerScenarios);
