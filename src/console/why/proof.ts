// Arranges the steps of an explanation for reading.

import type { Step } from '../../server/shapes.js';

export type SourceRow = NonNullable<Step['rows']>[number];

/** A fact that an axiom gives from one other is followed by that one, so a chain reads downwards with no nesting. */
export function chainOf(step: Step): Step[] {
  const chain = [step];
  for (let last = step; last.kind === 'fact' && last.axiom && last.because?.length === 1; last = last.because[0]) {
    if (last.because[0].kind !== 'fact') break;
    chain.push(last.because[0]);
  }
  return chain;
}

/** What has been given further up: patterns with their whole proof, and lists of rows. */
export type Repeats = ReadonlySet<Step | readonly SourceRow[]>;

/** The solutions of a group mostly share their static facts, and the patterns about one subject their row. */
export function repeatsIn(steps: readonly Step[]): Repeats {
  const [seen, repeats] = [new Set<string>(), new Set<Step | readonly SourceRow[]>()];
  function isRepeat(part: Step | readonly SourceRow[]): boolean {
    const key = JSON.stringify(part);
    if (seen.has(key)) repeats.add(part);
    seen.add(key);
    return repeats.has(part);
  }
  function visit(step: Step): void {
    if (step.kind === 'pattern' && isRepeat(step)) return;
    if (step.rows?.length) isRepeat(step.rows);
    step.because?.forEach(visit);
  }
  steps.forEach(visit);
  return repeats;
}

/** Each run of rows from one source makes a table. */
export function tablesOf(rows: readonly SourceRow[]): SourceRow[][] {
  const tables: SourceRow[][] = [];
  const shapeOf = ({ kind, source, values }: SourceRow): string => JSON.stringify([kind, source, Object.keys(values)]);
  for (const row of rows) {
    const last = tables.at(-1);
    if (last && shapeOf(last[0]) === shapeOf(row)) last.push(row);
    else tables.push([row]);
  }
  return tables;
}
