import { mkdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderOf, readRecord, readRecords, recordPath, updateRecord } from '../../../src/runtime/cluster/record.js';
import { writeProject } from '../../support/project.js';

const SHAPE = { name: 'q', tick: 1, operator: 'rstream', outputs: [], cells: [], isKeyed: false, order: [] };
const job = (number: number) => ({
  id: String(number).padStart(32, '0'),
  fingerprint: 'f',
  sink: { kind: 'folder', path: '/answers' },
  shape: { ...SHAPE, windows: '[]' },
});
const deployment = (query: string, cluster = 'http://flink:8081') => ({ query, cluster, jobs: [job(0)] });
const newHome = () => ({ file: join(writeProject({}), 'ontide.yaml'), flink: { settings: {}, streams: [] } });

describe("a deployment's record", () => {
  it('loses none of the changes that are made at once', async () => {
    const home = newHome();
    await updateRecord(home, 'q', () => deployment('q'));
    const numbers = [1, 2, 3, 4, 5, 6];
    await Promise.all(numbers.map((n) => updateRecord(home, 'q', (was) => ({ ...was, jobs: [...was.jobs, job(n)] }))));
    const { jobs } = await readRecord(home, 'q');
    expect(jobs.map(({ id }) => Number(id)).sort()).toEqual([0, ...numbers]);
  });

  it('is not held for good by a process that died', async () => {
    const home = newHome();
    const lock = join(folderOf(home, 'q'), 'lock');
    mkdirSync(dirname(lock), { recursive: true });
    writeFileSync(lock, '');
    utimesSync(lock, 0, 0);
    await updateRecord(home, 'q', () => deployment('q'));
    expect(await readRecord(home, 'q')).toEqual(deployment('q'));
  });

  it('has a folder of its own, whatever its query is called', () => {
    const home = newHome();
    const folders = ['..', 'a/b', 'a+2f+b', 'a%2Fb', 'é', 'a b'].map((name) => folderOf(home, name));
    expect(new Set(folders).size).toBe(folders.length);
    expect(new Set(folders.map(dirname))).toEqual(new Set([dirname(folderOf(home, 'q'))]));
  });

  it('is for its owner alone if it has a login', async () => {
    const home = newHome();
    await updateRecord(home, 'q', () => deployment('q', 'http://ada:secret@flink'));
    expect(statSync(recordPath(home, 'q')).mode & 0o077).toBe(0);
  });

  it.each([
    ['{"format":1', /is damaged/],
    ['{"format":1,"query":"bad"}', /is damaged/],
    ['{"format":2}', /newer format 2/],
  ])('that is %s is refused, and hides no other', async (text, message) => {
    const home = newHome();
    for (const query of ['bad', 'good']) await updateRecord(home, query, () => deployment(query));
    writeFileSync(recordPath(home, 'bad'), text);
    const { deployments, faults } = await readRecords(home);
    expect(deployments).toEqual([deployment('good')]);
    expect(faults.map((fault) => fault.message)).toEqual([expect.stringMatching(message)]);
    await expect(updateRecord(home, 'bad', () => undefined)).rejects.toThrow(message);
  });
});
