// Queries on the cluster, at parallelism 4, against the engine.

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { IS_SHORT, LACKS_FLINK } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { compiled, runAll, type Compiled } from './both.js';
import { SHAPES } from './shapes.js';

const ROOT = join(import.meta.dirname, '../../..');
const WORKLOAD = join(ROOT, 'bench/workload');
const CASES = process.env.ONTIDE_CASES ?? join(ROOT, '../shared/cases');
/** Each other query of the cases must run. */
const REFUSED = {
  'sparql/lagged/record': /^the window \[UNBOUNDED\] on readings, which does not slide,/,
  'sparql/plant/last-three': /^the window \[ROWS 3\] on readings, which counts rows,/,
  'sparql/plant/latest': /^the window \[PARTITION BY .* ROWS 1\] on readings, which counts rows,/,
  'sparql/plant/no-step': /^the window \[RANGE PT7S\] on alarms, which has no step,/,
};

async function expectSame(jobs: readonly Compiled[]): Promise<void> {
  await runAll(jobs);
  for (const job of jobs) {
    const expected = await job.inProcess();
    expect(expected.length).toBeGreaterThan(0);
    expect(await job.onCluster(), job.shape.name).toEqual(expected);
  }
}

function casesIn(group: string) {
  if (!existsSync(join(CASES, group))) return [];
  return readdirSync(join(CASES, group)).flatMap((name) => {
    const folder = join(CASES, group, name);
    const args = existsSync(join(folder, 'args')) ? readFileSync(join(folder, 'args'), 'utf8') : '';
    const queries = readdirSync(folder).flatMap((file) => /^(.*)\.rq$/.exec(file)?.[1] ?? []);
    return queries.map((query) => ({
      id: `${group}/${name}/${query}`,
      folder,
      query,
      until: /--until (\S+)/.exec(args)?.[1],
    }));
  });
}

describe.skipIf(LACKS_FLINK)('a job gives the answers of the engine', () => {
  it("for the workload's three queries", async () => {
    const readings = join(writeProject({}), 'readings.csv');
    execFileSync(process.execPath, [join(WORKLOAD, 'generate.mjs'), '75', readings, '40']);
    const sources = new Map([['readings', readings]]);
    const jobs = await Promise.all(['filter', 'average', 'rooms'].map((name) => compiled(WORKLOAD, name, { sources })));
    await expectSame(jobs);
  });

  for (const [i, [name, make]] of Object.entries(SHAPES).entries()) {
    it.skipIf(IS_SHORT && i > 0)(`for ${name}`, async () => {
      const [folder, trial] = make();
      await expectSame([await compiled(folder, 'q', trial)]);
    });
  }

  const cases = ['core', 'sparql'].flatMap(casesIn);
  if (cases.length === 0) it.skip('for the core and sparql cases, which are not in ../shared/cases', () => {});
  for (const { id, folder, query, until } of cases) {
    if (id in REFUSED) {
      it(`or refuses ${id}`, async () => {
        const location = expect.objectContaining({ file: expect.stringContaining(`${query}.rq`) });
        const message = expect.stringMatching(REFUSED[id]);
        await expect(compiled(folder, query)).rejects.toMatchObject({ code: 'unsupported', message, location });
      });
    } else {
      it.skipIf(IS_SHORT && id !== 'sparql/cascade/failures')(`for ${id}`, async () => {
        await expectSame([await compiled(folder, query, { until })]);
      });
    }
  }
});
