// Random output of a job, and the forms in which Flink's connectors write it.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import type { Complete, Wanted } from '../../../src/flink/answers/assembler.js';
import type { FolderSink } from '../../../src/flink/answers/sink.js';
import { rowsOf } from '../../../src/values/batch.js';
import type { Dice } from '../../laws/generate/dice.js';
import { Throws } from '../../laws/law.js';
import { writeProject } from '../../support/project.js';

export type Cells = (string | null)[];
export type Written = { instant: number; cells: Cells } | { instant: number; size: number; previous: number | null };
export interface Instant {
  readonly instant: number;
  readonly rows: Cells[];
}

export const CELLS = [
  { name: 'a', type: 'string' },
  { name: 'b', type: 'string' },
] as const;
export const ALL: Wanted = { after: -Infinity, last: Infinity, cells: CELLS };
export const FINISHED = { isFinished: () => true, limits: { pauseMs: 0 } };
export const TEXTS = [null, '', '*', 'a', 'a,b', '"', 'x\ny\r\n', ' é😀 ', '\\', "it's", 'null'];

export async function forSeeds(runs: number, check: (dice: Dice) => Promise<void>): Promise<void> {
  const options = { seed: Number(process.env.LAW_SEED ?? 1), numRuns: Number(process.env.LAW_RUNS ?? runs) };
  await fc.assert(
    fc.asyncProperty(new Throws(), (dice) => check(dice())),
    options,
  );
}

export function randomInstants(dice: Dice, most = 12): Instant[] {
  let instant = dice.between(-20, 5);
  return dice.list(1, most, () => ({
    instant: (instant += dice.between(1, 4)),
    rows: dice.list(0, 5, () => CELLS.map(() => dice.pick(dice.chance(0.5) ? TEXTS : [null, 'a']))),
  }));
}

export function randomWanted(dice: Dice): Wanted {
  const after = dice.chance(0.5) ? -Infinity : dice.between(-20, 20);
  return { after, last: dice.chance(0.5) ? Infinity : Math.max(after, -20) + dice.between(1, 25), cells: CELLS };
}

export function recordsOf(instants: readonly Instant[]): Written[] {
  return instants.flatMap(({ instant, rows }, i) => [
    ...rows.map((cells) => ({ instant, cells })),
    { instant, size: rows.length, previous: instants[i - 1]?.instant ?? null },
  ]);
}

export function shuffled<T>(dice: Dice, items: readonly T[]): T[] {
  return dice.some(items.length, items.length, items);
}

const spell = (instant: number, rows: readonly unknown[]): string =>
  `${instant}: ${rows.map((row) => JSON.stringify(row)).sort()}`;

/** The reference. The first mark after the last wanted instant shows that none is left. */
export function expected(instants: readonly Instant[], { after, last }: Wanted): string[] {
  return instants
    .filter(({ instant }, i) => instant > after && (instants[i - 1]?.instant ?? -Infinity) < last)
    .map(({ instant, rows }) => spell(instant, instant > last ? [] : rows));
}

export async function given(source: AsyncIterable<Complete>, all: string[] = []): Promise<string[]> {
  for await (const { instant, rows } of source) all.push(spell(instant, rowsOf(rows)));
  return all;
}

export function csvOf(record: Written): string {
  const fields = 'cells' in record ? record.cells : [record.size, record.previous];
  const spelled = fields.map((field) => {
    if (typeof field !== 'string') return field ?? '*';
    return /^[\w]*$/.test(field) ? field : `"${field.replaceAll('"', '""')}"`;
  });
  return `${[record.instant, ...spelled].join()}\n`;
}

export function folderOf(files: Record<string, string | Uint8Array> = {}): FolderSink {
  const uncommitted = { 'rows/.part-u-0-9.inprogress.1': '1,"', 'marks/.part-u-0-9.inprogress.1': '1' };
  return { kind: 'folder', path: writeProject({ ...uncommitted, ...files }) };
}

/** Deals the records out to the files of a few subtasks. Each of the functions commits one. */
export function commitsOf(dice: Dice, { path }: FolderSink, records: readonly Written[]): (() => void)[] {
  const files = new Map<string, string>();
  const numbers = dice.list(1, 3, () => 0);
  for (const record of records) {
    const subtask = dice.between(0, numbers.length - 1);
    numbers[subtask] += dice.pick([0, 0, 0, 0, 0, 1, 1, 3]);
    const name = join(path, 'cells' in record ? 'rows' : 'marks', `part-u-${subtask}-${numbers[subtask]}`);
    files.set(name, (files.get(name) ?? '') + csvOf(record));
  }
  return Array.from(files).map(
    ([name, text]) =>
      () =>
        writeFileSync(name, text),
  );
}

/** A job that commits some more each time that it is asked whether it has finished. */
export function stepwise(steps: (() => unknown)[]) {
  return {
    async isFinished(): Promise<boolean> {
      for (const step of steps.splice(0, 3)) await step();
      return steps.length === 0;
    },
    limits: { pauseMs: 0 },
  };
}
