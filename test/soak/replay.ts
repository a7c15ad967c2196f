// The answers that are due: for each version, a replay of its rows from files, in a project that has always had its axioms.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { replay, type Answer } from 'ontide';
import { PREFIXES, writeProject, type Files } from '../support/project.js';
import { REACH, type Query } from './queries.js';
import { eventsOf, HEADER, projectFiles, PULSE_HEADER, readingsOf, stepOf, USUAL } from './rows.js';
import { digestOf, rowOf, type Digests } from './subscription.js';

export interface Version {
  readonly number: number;
  /** The first step whose instants it stands for. */
  readonly from: number;
  /** Those that were sent to the server, by the paths that they would have as files. */
  readonly documents: Files;
}

/** A query, and the first and last step in which it has subscribers. */
export interface Life {
  readonly query: Query;
  readonly from: number;
  readonly to: number;
}

export const stepsIn = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i);

function rowsIn({ bindings }: Answer): string[] {
  return bindings.map((binding) => {
    const cells = Object.entries(binding).map(([name, term]) => {
      if (term.termType !== 'Literal') return [name, { type: 'uri', value: term.value }];
      const datatype = term.datatype.value.endsWith('#string') ? undefined : term.datatype.value;
      return [name, { type: 'literal', value: term.value, datatype }];
    });
    return rowOf(Object.fromEntries(cells));
  });
}

function filesFor(seed: number, steps: readonly number[], { documents }: Version, queries: readonly Query[]): Files {
  const files = projectFiles(true);
  const entries = queries.map(({ name, extension }) => `${name}.${extension}`);
  return {
    ...files,
    ...documents,
    ...Object.fromEntries(queries.map(({ whole, text }, i) => [entries[i], whole ?? text])),
    'ontide.yaml': `${files['ontide.yaml']}queries: [${entries.join(', ')}]`,
    'readings.csv': HEADER + steps.flatMap((step) => readingsOf(seed, step)).join(''),
    'pulses.csv': PULSE_HEADER + steps.flatMap((step) => readingsOf(seed, step, USUAL.pulses)).join(''),
    'events.trig': PREFIXES + steps.map((step) => eventsOf(step)).join(''),
  };
}

/** ISTREAM compares across a change of version, which no single replay does. */
function entering(answers: ReadonlyMap<number, string[]>): [number, string[]][] {
  return [...answers].map(([time, rows]) => [time, rows.filter((row) => !answers.get(time - 1000)?.includes(row))]);
}

/** By query, from the first version's first step to the step `last`. */
export async function answersDue(
  seed: number,
  versions: readonly Version[],
  lives: readonly Life[],
  last: number,
): Promise<Map<string, Digests>> {
  const answers = new Map(lives.map(({ query }) => [query.name, new Map<number, string[]>()]));
  for (const [i, version] of versions.entries()) {
    const [from, to] = [version.from, (versions[i + 1]?.from ?? last + 1) - 1];
    const queries = lives.filter((life) => life.from <= to && life.to >= from).map(({ query }) => query);
    const folder = writeProject(filesFor(seed, stepsIn(from - REACH, to), version, queries));
    for await (const answer of replay(folder, { onBadRow: ({ message }) => assert.fail(message) })) {
      const time = Date.parse(answer.time!);
      if (stepOf(time) >= from && stepOf(time) <= to) answers.get(answer.query)?.set(time, rowsIn(answer));
    }
    rmSync(folder, { recursive: true });
  }
  return new Map(
    lives.map(({ query: { name, whole } }) => {
      const due = whole ? entering(answers.get(name)!) : [...answers.get(name)!];
      return [name, new Map(due.filter(([, rows]) => rows.length > 0).map(([time, rows]) => [time, digestOf(rows)]))];
    }),
  );
}
