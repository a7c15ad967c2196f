// `ontide deploy` against a mock JobManager.

import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, runOntide } from '../../support/command.js';
import { startJobManager } from '../../support/job-manager.js';
import { writeProject } from '../../support/project.js';

const QUERY = ['--query', 'roomTemperatures'];

function plant() {
  const root = writeProject({});
  for (const part of ['examples/plant', 'queries/plant', 'ontologies/plant.ttl']) {
    cpSync(join(ROOT, part), join(root, part), { recursive: true });
  }
  const cwd = join(root, 'examples/plant');
  return { cwd, deploy: (...args: string[]) => runOntide(['deploy', ...args], { cwd }) };
}

describe('ontide deploy', () => {
  it('prints a script with no cluster, and writes nothing', async () => {
    const { cwd, deploy } = plant();
    const { status, stdout } = await deploy(...QUERY, '--dry-run', '--parallelism', '3');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^SET 'parallelism.default' = '3';$/m);
    expect(stdout).toMatch(/^SET 'execution.checkpointing.interval'/m);
    expect(stdout).toContain(join(cwd, 'readings.csv'));
    expect(existsSync(join(cwd, '.ontide'))).toBe(false);
  });

  it('submits a job once, replaces it when the query changes, lists it and stops it', async () => {
    const { url, jobs } = await startJobManager();
    const { cwd, deploy } = plant();
    const submit = () => deploy(...QUERY, '--flink', url, '--parallelism', '9');
    const first = await submit();
    expect(first).toMatchObject({ status: 0, stdout: `${[...jobs.keys()].join()}\n` });
    expect(first.stderr).toMatch(/needs 9 slots, and the cluster has 8 free[^]*is running, at http/);
    expect(await submit()).toMatchObject({ stdout: first.stdout, stderr: expect.stringMatching(/already runs/) });

    const file = join(cwd, '../../queries/plant/roomTemperatures.rq');
    writeFileSync(file, readFileSync(file, 'utf8').replace('AVG', 'MAX'));
    const second = await submit();
    expect(second.stderr).toContain(`replaces job ${first.stdout.trim()}`);
    expect([...jobs.values()].map(({ state }) => state)).toEqual(['CANCELED', 'RUNNING']);

    const { stdout: list } = await deploy('--list', '--flink', url);
    expect(list).toMatch(new RegExp(`roomTemperatures +${second.stdout.trim()} +running +all +${url}`));
    expect(list).toMatch(new RegExp(`${first.stdout.trim()} +canceled`));
    // A fault in a query must not keep a job running.
    writeFileSync(file, 'SELECT');
    expect((await deploy(...QUERY, '--stop')).status).toBe(0);
    expect([...jobs.values()].map(({ state }) => state)).toEqual(['CANCELED', 'CANCELED']);
    expect(await deploy(...QUERY, '--stop')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/not deployed/),
    });
  });

  it('leaves no deployment of a job that the cluster refuses', async () => {
    const manager = await startJobManager();
    manager.refusal = 'org.x.ValidationException: no kafka';
    const { deploy } = plant();
    const { status, stderr } = await deploy(...QUERY, '--flink', manager.url);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/did not take the job: ValidationException: no kafka/)]);
    expect(await deploy('--list')).toEqual({ status: 0, stdout: '', stderr: 'There is no job.\n' });
  });

  it('says why a job fails at its start', async () => {
    const manager = await startJobManager();
    manager.start = { state: 'RESTARTING', failure: 'java.io.FileNotFoundException: readings.csv' };
    const { status, stderr } = await plant().deploy(...QUERY, '--flink', manager.url);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/is restarting: FileNotFoundException: readings.csv/)]);
  });

  it.each([
    [QUERY, /--flink/],
    [['--dry-run'], /name the query with --query/],
    [['--stop'], /either --query or --job/],
  ])('refuses %j as wrong usage', async (args, message) => {
    const { status, stderr } = await plant().deploy(...args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});
