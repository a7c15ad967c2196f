// The laws of reasoning are worth only as much as their scenarios need it.

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { boundsOf, evaluate } from '../reference/evaluate.js';
import { isInference, rulesOf } from '../reference/rules.js';
import type { Axiom, Scenario } from '../reference/scenario.js';
import { spellAnswer, withRows } from './answers.js';
import { replayed } from './chased.js';
import { filesOf } from './files.js';
import { type ChangingScenario, changingReasoning } from './generate/changes.js';
import { plainer, reasoningScenarios } from './generate/reasoning-scenarios.js';

const sampleOf = <T>(cases: fc.Arbitrary<T>, numRuns: number): T[] => fc.sample(cases, { seed: 1, numRuns });

/** Those whose answers differ from the answers of `other`. */
function needing<T extends Scenario>(sample: readonly T[], other: (scenario: T) => Scenario): T[] {
  const answersOf = (scenario: Scenario): string =>
    evaluate(scenario)
      .map((it) => spellAnswer(it, false))
      .join('\n');
  return sample.filter((scenario) => answersOf(scenario) !== answersOf(other(scenario)));
}

/** Its own conclusion feeds it. */
function isRecursive(axiom: Axiom): boolean {
  return rulesOf(axiom).some(
    (rule) => isInference(rule) && JSON.stringify(rule.from).includes(JSON.stringify(rule.to)),
  );
}

describe('random scenarios in OWL 2 QL', () => {
  const sample = sampleOf(reasoningScenarios(['ql']), 120);

  it('mostly need an implied individual', () => {
    expect(needing(sample.slice(0, 30), (it) => plainer(it, 'ql')).length).toBeGreaterThan(15);
  });

  const answered = sample.filter((scenario) => withRows(evaluate(scenario)).length > 0);
  const texts = answered.map((scenario) => filesOf(scenario)['q.rq']);
  it.each([
    ...['DISTINCT ?', 'SELECT *', 'COUNT(*)', 'COUNT(DISTINCT', 'OPTIONAL', 'NOT EXISTS', 'UNION', 'ASK', '{ SELECT'],
    ...['_:', '>/', '>|', '>+', '#Thing>', 'AT ?', 'GRAPH ?', 'FROM STREAM', 'ON <up>'],
  ])('have answers with %s', (feature) => {
    expect(texts.some((text) => text.includes(feature))).toBe(true);
  });
});

describe('random scenarios beyond OWL 2 QL', () => {
  it('mostly need an inference axiom, and often a recursive one', () => {
    const inferring = needing(sampleOf(reasoningScenarios(['inference']), 40), (it) => plainer(it, 'inference'));
    const recursing = needing(inferring, (it) => ({ ...it, axioms: it.axioms.filter((axiom) => !isRecursive(axiom)) }));
    expect(inferring.length).toBeGreaterThan(20);
    expect(recursing.length).toBeGreaterThan(4);
  });

  it('mostly need owl:sameAs, where they have it', () => {
    const aliased = sampleOf(reasoningScenarios(['ql', 'inference'], { hasAliases: true }), 20);
    expect(needing(aliased, (it) => plainer(it, 'ql', true)).length).toBeGreaterThan(10);
  });

  it('mostly need inference through an implied individual, and then often get no warning', async () => {
    const mixed = needing(sampleOf(reasoningScenarios(['mixed'], { isMonotone: true }), 20), (it) =>
      plainer(it, 'mixed'),
    );
    const outcomes = await Promise.all(mixed.map(replayed));
    expect(mixed.length).toBeGreaterThan(10);
    expect(outcomes.filter(({ isIncomplete }) => !isIncomplete).length).toBeGreaterThan(2);
  });
});

describe('random changes', () => {
  it('often change the answers', () => {
    const changedMidway = (scenario: ChangingScenario): Scenario => {
      const { first, last } = boundsOf(scenario, scenario.query);
      const midway = Math.floor((first + last) / 2);
      const { axioms } = scenario.changes.find(({ kind }) => kind === 'ontology')?.document ?? scenario;
      return { ...scenario, revisions: [{ axioms, data: scenario.data, watermarks: { s: midway, z: midway } }] };
    };
    expect(needing(sampleOf(changingReasoning, 30), changedMidway).length).toBeGreaterThan(6);
  });
});
