// Checks a law on random scenarios. For a long hunt: LAW_RUNS=20000 LAW_SEED=7 npm test -- test/laws

import fc from 'fast-check';
import { it } from 'vitest';
import type { Scenario } from '../reference/scenario.js';
import { XSD } from '../reference/terms.js';
import { EX, PREFIXES } from '../support/project.js';
import { filesOf } from './files.js';
import { Dice } from './generate/dice.js';
import { scenarios } from './generate/scenarios.js';

const SEED = Number(process.env.LAW_SEED ?? 1);

/** With prefixed names, which keeps it readable. */
function report(project: Record<string, string>, fault: unknown): string {
  const files = Object.entries(project).map(([name, text]) => `--- ${name}\n${text.replace(PREFIXES, '')}`);
  const reason = fault instanceof Error && fault.name !== 'Error' ? fault.stack : String(fault);
  return [...files, `--- ${reason}`]
    .join('')
    .replace(new RegExp(`<${EX}(\\w+)>`, 'g'), ':$1')
    .replace(new RegExp(`<${XSD}(\\w+)>`, 'g'), 'xsd:$1');
}

/** Random choices that stay the same while the scenario shrinks. */
export class Throws extends fc.Arbitrary<() => Dice> {
  generate(random: fc.Random): fc.Value<() => Dice> {
    const start = random.clone();
    return new fc.Value(() => new Dice(start.clone()), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is () => Dice {
    return typeof value === 'function';
  }

  shrink(): fc.Stream<fc.Value<() => Dice>> {
    return fc.Stream.nil();
  }
}

/** `check` throws when the law is broken. Its dice are for choices beyond the scenario, such as batch sizes. */
export function lawOverProjects<T>(
  cases: fc.Arbitrary<T>,
  filesFor: (scenario: T) => Record<string, string>,
  name: string,
  runs: number,
  check: (scenario: T, dice: Dice) => Promise<void>,
): void {
  const numRuns = Number(process.env.LAW_RUNS ?? runs);
  it(name, { timeout: 180_000 + numRuns * 1000 }, async () => {
    const property = fc.asyncProperty(cases, new Throws(), (scenario, dice) => check(scenario, dice()));
    const outcome = await fc.check(property, { seed: SEED, numRuns });
    if (!outcome.counterexample) return;
    const files = filesFor(outcome.counterexample[0]);
    throw new Error(`Broken at run ${outcome.numRuns} of seed ${SEED}:\n${report(files, outcome.errorInstance)}`);
  });
}

export function lawOver<T extends Scenario>(
  cases: fc.Arbitrary<T>,
  name: string,
  runs: number,
  check: (scenario: T, dice: Dice) => Promise<void>,
): void {
  lawOverProjects(cases, filesOf, name, runs, check);
}

export function law(name: string, runs: number, check: (scenario: Scenario, dice: Dice) => Promise<void>): void {
  lawOver(scenarios, name, runs, check);
}
