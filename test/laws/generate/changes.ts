// Scenarios whose ontology and static data change in mid-stream. Every document is a part of what the query was drawn
// for, so most changes matter to it.

import type fc from 'fast-check';
import type { Axiom, Scenario, Triple } from '../../reference/scenario.js';
import { arbitrary } from './arbitrary.js';
import type { Dice } from './dice.js';
import { randomReasoningScenario } from './reasoning-scenarios.js';
import { randomScenario } from './scenarios.js';
import { removals, replacements, smallerScenarios } from './shrink.js';

export interface Document {
  readonly axioms: readonly Axiom[];
  readonly facts: readonly Triple[];
}

export interface Change {
  readonly kind: 'ontology' | 'data';
  /** The project starts with one of each kind, named after it. */
  readonly name: string;
  /** A faulty document and a dry run must change nothing. */
  readonly action: 'put' | 'delete' | 'put faulty' | 'dry run';
  readonly document: Document;
  /** The share of the pushes that come before it. */
  readonly after: number;
}

export interface ChangingScenario extends Scenario {
  readonly changes: readonly Change[];
}

function withChanges(dice: Dice, scenario: Scenario): ChangingScenario {
  const partOf = <T>(items: readonly T[]): T[] => {
    const share = dice.pick([0, 0.3, 0.6, 0.8, 1]);
    return items.filter(() => dice.chance(share));
  };
  const changes = dice.list(1, 6, (): Change => {
    const kind = dice.pick(['ontology', 'ontology', 'ontology', 'data']);
    const isOntology = kind === 'ontology';
    return {
      kind,
      name: dice.pick([kind, kind, 'more']),
      action: dice.pick(['put', 'put', 'put', 'put', 'put', 'put', 'delete', 'delete', 'put faulty', 'dry run']),
      document: {
        axioms: isOntology ? partOf(scenario.axioms) : [],
        facts: !isOntology || dice.chance(0.15) ? partOf(scenario.data) : [],
      },
      after: dice.between(0, 20) / 20,
    };
  });
  const data = dice.chance(0.7) ? scenario.data : partOf(scenario.data);
  return { ...scenario, axioms: partOf(scenario.axioms), data, changes: changes.sort((a, b) => a.after - b.after) };
}

function* smallerChanges(change: Change): Generator<Change> {
  const { document } = change;
  for (const axioms of removals(document.axioms)) yield { ...change, document: { ...document, axioms } };
  for (const facts of removals(document.facts)) yield { ...change, document: { ...document, facts } };
}

function* smaller(scenario: ChangingScenario): Generator<ChangingScenario> {
  for (const changes of removals(scenario.changes)) yield { ...scenario, changes };
  for (const other of smallerScenarios(scenario)) yield { ...scenario, ...other };
  for (const changes of replacements(scenario.changes, smallerChanges)) yield { ...scenario, changes };
}

/** Queries that need reasoning. */
export const changingReasoning: fc.Arbitrary<ChangingScenario> = arbitrary((dice) => {
  const settings = { hasAliases: dice.chance(0.15), mostRows: 12 };
  return withChanges(dice, randomReasoningScenario(dice, dice.pick(['ql', 'ql', 'inference']), settings));
}, smaller);

/** Every kind of window, aggregate and cascade. */
export const changingAnything: fc.Arbitrary<ChangingScenario> = arbitrary(
  (dice) => withChanges(dice, randomScenario(dice)),
  smaller,
);
