import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { newJobId } from '../../../src/flink/rest/cluster.js';
import { submitLocally } from '../../../src/flink/rest/local-client.js';
import { cluster, finished, FLINK_URL, IS_SHORT, LACKS_FLINK, runScript } from '../../support/flink.js';
import { writeProject } from '../../support/project.js';

const TEXT = 'é "a" \\n # -- ; 😀';

function writing(folder: string) {
  const statements = [
    `CREATE TABLE t (a STRING) WITH ('connector' = 'filesystem', 'path' = '${folder}', 'format' = 'raw')`,
    `INSERT INTO t\nVALUES ('${TEXT}')`,
  ];
  return { settings: { 'pipeline.name': TEXT }, statements: statements.map((sql) => ({ sql })) };
}

const textIn = (folder: string) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));

describe.skipIf(LACKS_FLINK || IS_SHORT)('a script', () => {
  it('reaches the JobManager as it was written', async () => {
    const folder = writeProject({});
    await runScript(writing(folder));
    expect(textIn(folder)).toEqual([`${TEXT}\n`]);
  });

  it.skipIf(!process.env.FLINK_HOME)("does so through Flink's own client too", async () => {
    const [folder, id] = [writeProject({}), newJobId()];
    await submitLocally(process.env.FLINK_HOME!, new URL(FLINK_URL), writing(folder), id);
    await finished(id);
    expect(textIn(folder)).toEqual([`${TEXT}\n`]);
    expect(await cluster().jobs()).toContainEqual(expect.objectContaining({ id, name: TEXT, state: 'finished' }));
  });

  it("is refused with Flink's reason", async () => {
    const script = { settings: {}, statements: [{ sql: 'INSERT INTO missing VALUES (1)' }] };
    await expect(cluster().submit(script)).rejects.toThrow(/did not take the job: .*Cannot find table/);
  });
});
