// Random queries on the cluster against the engine. For a long hunt: LAW_RUNS=200 LAW_SEED=7

import { describe, expect, it } from 'vitest';
import { OntideError } from '../../../src/values/errors.js';
import { IS_SHORT, LACKS_FLINK } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { compiled, runAll, type Compiled } from './both.js';
import { randomProject } from './random-projects.js';

const SEED = Number(process.env.LAW_SEED ?? 1);
const IN_ONE_JOB = 4;
/** Flink takes about a second to plan four. */
const MOST_STATEMENTS = 40;

describe.skipIf(LACKS_FLINK || IS_SHORT)('a random query gives the answers that it does in process', () => {
  for (const [language, usual] of [
    ['SPARQL', 12],
    ['CQL', 8],
    ['STARQL', 4],
  ] as const) {
    const runs = Number(process.env.LAW_RUNS ?? usual);
    it(`in ${language}`, { timeout: 120_000 * runs }, async () => {
      const cases: { seed: number; job: Compiled; expected: string[] }[] = [];
      for (let seed = SEED * 10_000; cases.length < runs && seed < SEED * 10_000 + runs * 100; seed++) {
        const job = await compiled(writeProject(randomProject(language, seed)), 'q', { parallelism: 2 }).catch(
          (error) => {
            if (!(error instanceof OntideError)) throw error;
          },
        );
        if (!job || job.script.statements.length > MOST_STATEMENTS) continue;
        const expected = await job.inProcess();
        if (expected.length > 0) cases.push({ seed, job, expected });
      }
      expect(cases).toHaveLength(runs);
      while (cases.length > 0) {
        const some = cases.splice(0, IN_ONE_JOB);
        await expect(
          runAll(some.map(({ job }) => job)),
          `seeds ${some.map(({ seed }) => seed).join()}`,
        ).resolves.toBeUndefined();
        for (const { seed, job, expected } of some) expect(await job.onCluster(), `seed ${seed}`).toEqual(expected);
      }
    });
  }
});
