// An orchard that is deployed to a mock JobManager. A test says how far the jobs have come, and their answers are worked
// out naively.

import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { stopDeployment } from '../../../src/runtime/cluster/deploy.js';
import { homeOf } from '../../../src/runtime/cluster/home.js';
import { readRecord } from '../../../src/runtime/cluster/record.js';
import type { Service } from '../../../src/runtime/live/service.js';
import { startJobManager, type MockJobManager } from '../../support/job-manager.js';
import { deploy, STEP, TICKS, valuesAt, type Fruit } from './orchard.js';

/** In seconds. The jobs go on past the end of the file, as they would on a source with no end. */
const UNTIL = 10_000;

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 60_000, interval: 10 });
}

export async function reached(service: Service, time: number, name = 'q'): Promise<void> {
  await eventually(() => {
    const { progress = -Infinity } = service.queries.get(name).shared;
    expect(progress / TICKS, service.deployments.holdOn(name)?.message).toBeGreaterThanOrEqual(time);
  });
  await service.settled();
}

export async function mockJobs(folder: string, rows: readonly Fruit[], given?: MockJobManager) {
  const manager = given ?? (await startJobManager());
  const home = await homeOf(folder);
  const marked = new Map<string, number>();
  let files = 0;

  function commit(path: string, text: string): void {
    writeFileSync(join(path, '.part'), text);
    renameSync(join(path, '.part'), join(path, `part-mock-${files++}`));
  }

  /** What each running job has yet to write up to this second. */
  async function pending(upTo: number, name = 'q') {
    const { jobs = [] } = (await readRecord(home, name)) ?? {};
    return jobs.flatMap(({ id, sink, shape, from = 1 }) => {
      const job = manager.jobs.get(id);
      if (job?.state !== 'RUNNING' || sink.kind !== 'folder') return [];
      const hasBerries = job.statements.some((sql) => sql.includes('Berry'));
      const written = { path: sink.path, rows: '', marks: '' };
      const first = marked.has(id) ? marked.get(id)! + STEP : Math.ceil(from / TICKS / STEP) * STEP;
      for (let time = first; time <= upTo; time += STEP) {
        const values = valuesAt(rows, time, hasBerries);
        if (values.length === 0 && time !== first && time !== upTo) continue;
        // The other cells only order the rows.
        written.rows += values
          .map((v, i) => `${[time * TICKS, v, ...shape.cells.slice(1).map(() => i)].join()}\n`)
          .join('');
        written.marks += `${time * TICKS},${values.length},${marked.has(id) ? marked.get(id)! * TICKS : '*'}\n`;
        marked.set(id, time);
      }
      return [written];
    });
  }

  return {
    manager,
    pending,
    commit,
    record: (name = 'q') => readRecord(home, name),
    states: () => [...manager.jobs.values()].map(({ state }) => state),
    deploy: (name = 'q', { parallelism = 1, until = UNTIL } = {}) =>
      deploy(folder, { cluster: manager.url, until: until * TICKS, parallelism }, name),
    stop: async (name = 'q') => stopDeployment(home, (await readRecord(home, name))!),
    async give(upTo: number, name = 'q'): Promise<void> {
      for (const written of await pending(upTo, name)) {
        for (const kind of ['marks', 'rows'] as const)
          if (written[kind]) commit(join(written.path, kind), written[kind]);
      }
    },
  };
}
