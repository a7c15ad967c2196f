import { describe, expect, it } from 'vitest';
import { sourcesFor } from '../../../src/runtime/cluster/sources.js';
import { loadProject, type Project } from '../../../src/runtime/project/project.js';
import { IS_SHORT, LACKS_FLINK } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';
import { messyProject } from './messy.js';
import { flinkRows, intakeRows, type View } from './rows.js';

const FIRST_SEED = Number(process.env.FLINK_SEED ?? 0);
const JOBS = Number(process.env.FLINK_JOBS ?? (IS_SHORT ? 1 : 6));
const SOURCES_IN_JOB = IS_SHORT ? 4 : 10;
const TICKS = [undefined, '1ms', undefined, '1s', '1500us'];

/** Some leave columns out, and some are cut to a range of times. */
async function viewOf(project: Project, seed: number): Promise<View> {
  const { source, summary, write } = await sourcesFor(project)(`s${seed}`);
  const { first, last, accepted } = summary!;
  const columns = source.columns.map(({ name }) => name).slice(seed % 3 === 0 ? 2 : 0);
  const isCut = seed % 4 === 1 && source.kind === 'stream' && accepted > 0;
  const request = { name: source.name, columns, ...(isCut && { shift: -1, from: first + 1, to: last - 1 }) };
  return { source, request, statements: write(request) };
}

describe.skipIf(LACKS_FLINK)('the views of messy files', () => {
  const jobs = Array.from({ length: JOBS }, (_, job) => FIRST_SEED + job);
  it.each(jobs)('have the rows that the intake accepts, in job %i', async (job) => {
    const seeds = Array.from({ length: SOURCES_IN_JOB }, (_, i) => 10 * job + i);
    const project = await loadProject(writeProject(messyProject(seeds, TICKS[job % TICKS.length])));
    const views: View[] = [];
    for (const seed of seeds) {
      const view = await viewOf(project, seed).catch((error) => {
        if (error.code !== 'unsupported') throw error;
        expect(error.location).toBeDefined();
      });
      if (view) views.push(view);
    }
    expect(views.length).toBeGreaterThan(0.6 * seeds.length);
    const found = await flinkRows(views, 1 + ((job + 1) % 2));
    for (const [i, view] of views.entries()) {
      expect.soft(found[i], view.source.name).toEqual(await intakeRows(project, view));
    }
  });
});
