// A server with a deployed query, against a mock JobManager.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { planJob, startJob } from '../../../src/runtime/cluster/jobs.js';
import { recordPath } from '../../../src/runtime/cluster/record.js';
import { compileChosen, compilerFor } from '../../../src/runtime/compilation.js';
import { loadProject } from '../../../src/runtime/project/project.js';
import { storedService } from '../../runtime/durable/support.js';
import { second } from '../../runtime/live-project.js';
import { serviceOf } from '../../runtime/live/support.js';
import { ask, Client, serverOf } from '../../server/client.js';
import { startJobManager } from '../../support/job-manager.js';
import { PREFIXES, type Files } from '../../support/project.js';
import { eventually, mockJobs, reached } from './mock-jobs.js';
import { append, BERRIES_TOO, CONSTRUCTING, orchard, READER, TICKS, wanted, type Fruit } from './orchard.js';

const ROWS: Fruit[] = ['Stone 0 0', 'Apple 1 1', 'Apple 2 2', 'Berry 3 12', 'Apple 4 22', 'Stone 0 50'].map(
  (row, id) => {
    const [kind, v, t] = row.split(' ');
    return { id, kind, v: Number(v), t: Number(t) };
  },
);
const APPLES = ['10: v=1', '10: v=2', '20: v=1', '20: v=2', '30: v=4', '40: v=4'];
const BERRIES_FROM_30 = [...APPLES.slice(0, 4), '30: v=3', ...APPLES.slice(4)];

/** The server's own file has only the first row, so the answers can come only from the job. */
async function deployed(files: Files = {}, name = 'q') {
  const folder = orchard(ROWS.slice(0, 1), { 'q.rq': wanted(), ...files });
  const jobs = await mockJobs(folder, ROWS);
  return { folder, jobs, id: await jobs.deploy(name) };
}

/** It has given the instants up to second 20. */
async function underWay<Live extends Awaited<ReturnType<typeof serviceOf | typeof storedService>>>(
  open: (folder: string) => Promise<Live>,
  files?: Files,
) {
  const { folder, jobs, id } = await deployed(files);
  const live = await open(folder);
  const subscriber = await live.subscribe();
  await jobs.give(20);
  await reached(live.service, 20);
  const put = (dryRun = false) => live.service.documents.put('ontology', 'more', { text: BERRIES_TOO }, { dryRun });
  return { ...live, folder, jobs, id, subscriber, put };
}

describe('the answers of a job', () => {
  it('reach a socket only when their instant is complete, and a change states where the next job begins', async () => {
    const { folder, jobs, id } = await deployed();
    const url = await serverOf(folder);
    const client = await Client.connect(url);
    await client.ask({ type: 'subscribe', id: 's', query: 'q' });
    const next = async () => {
      const { time, version, bindings } = (await client.until(({ type }) => type === 'results')).at(-1)!;
      return [time, version, bindings!.map(({ v }) => v.value).join()];
    };
    const [{ path, rows, marks }] = await jobs.pending(20);
    const lines = rows.split(/(?<=\n)/);
    jobs.commit(join(path, 'marks'), marks);
    jobs.commit(join(path, 'rows'), lines.slice(0, 3).join(''));
    expect(await next()).toEqual([second(10), 1, '1,2']);
    const flink = { cluster: jobs.manager.url, job: id, state: 'running', inUse: true };
    await eventually(async () =>
      expect((await ask(`${url}/queries/q`))[1]).toMatchObject({ progress: second(10), flink }),
    );
    jobs.commit(join(path, 'rows'), lines[3]);
    expect(await next()).toEqual([second(20), 1, '1,2']);

    const [, trial] = await ask(`${url}/ontology/more?dry-run`, 'PUT', BERRIES_TOO);
    expect([trial.jobs, jobs.states()]).toEqual([[{ query: 'q', from: second(30) }], ['RUNNING']]);
    const [, reply] = await ask(`${url}/ontology/more`, 'PUT', BERRIES_TOO);
    expect(reply.jobs).toEqual([{ query: 'q', id: [...jobs.manager.jobs.keys()][1], from: second(30) }]);
    await eventually(() => expect(jobs.states()).toEqual(['CANCELED', 'RUNNING']));
    await jobs.give(30);
    expect(await next()).toEqual([second(30), 2, '3,4']);
  });

  it("are followed by the engine's when the job has finished", async () => {
    const folder = orchard(ROWS, { 'q.rq': wanted() });
    const jobs = await mockJobs(folder, ROWS);
    const id = await jobs.deploy('q', { until: 20 });
    const { subscribe, service } = await serviceOf(folder);
    const subscriber = await subscribe();
    expect(subscriber.lines).toEqual([]);
    await jobs.give(20);
    await reached(service, 50);
    expect(subscriber.lines).toEqual(APPLES);
    expect(service.deployments.statusOf('q')).toMatchObject({ job: id, inUse: false });
  });

  it("are followed by the engine's with no gap, though the row log is ahead and the store is slow", async () => {
    const { folder, jobs, service, subscriber, disk } = await underWay(storedService);
    append(folder, ROWS.slice(1));
    await eventually(() => expect(service.streams[0].watermark).toBe(second(50)));
    await service.settled();
    disk.hold();
    const { length } = disk.commits;
    await jobs.stop();
    await eventually(() => expect(disk.commits.length).toBeGreaterThan(length));
    // The engine gets ready meanwhile, and must not run past the job's last instant.
    await sleep(500);
    disk.release();
    await reached(service, 50);
    expect(subscriber.lines).toEqual(APPLES);
  });

  it('go on while the JobManager is out of reach', async () => {
    const { jobs, service, subscriber } = await underWay(serviceOf);
    jobs.manager.close();
    await eventually(() => expect(service.deployments.statusOf('q')?.state).toBe('unreachable'));
    await jobs.give(40);
    await reached(service, 40);
    expect(subscriber.lines).toEqual(APPLES);
  });
});

describe('a job that goes wrong', () => {
  it('holds its query and those downstream, harms no other, and leaves no gap when it is deployed again', async () => {
    const files = { 'q.rq': wanted(CONSTRUCTING), 'r.rq': READER, 'other.rq': wanted(undefined, undefined, 'other') };
    const { folder, jobs, id, service, subscribe } = await underWay(serviceOf, files);
    const [reader, other] = [await subscribe({ query: 'r', after: 'start' }), await subscribe({ query: 'other' })];
    Object.assign(jobs.manager.jobs.get(id)!, { state: 'FAILED', failure: 'java.io.IOException: no room' });
    append(folder, ROWS.slice(1));
    await reached(service, 50, 'other');
    const held = `query q is held: job ${id} has failed on Flink: IOException: no room`;
    await eventually(() => expect(reader.warnings).toEqual([held]));
    expect(service.deployments.holdOn('q')?.message).toBe(held);
    expect([other.lines, other.warnings, reader.lines]).toEqual([APPLES, [], APPLES.slice(0, 4)]);

    await jobs.deploy();
    await jobs.give(50);
    await reached(service, 50, 'r');
    expect([reader.lines, service.deployments.holdOn('q')]).toEqual([APPLES, undefined]);
  });

  it('has damaged answers, of which none is given', async () => {
    const { jobs, service, subscriber } = await underWay(serviceOf);
    const [{ path, marks }] = await jobs.pending(30);
    jobs.commit(join(path, 'rows'), `${30 * TICKS},four\n`);
    jobs.commit(join(path, 'marks'), marks);
    await eventually(() => expect(service.deployments.holdOn('q')?.message).toMatch(/cannot be read: v is no integer/));
    await jobs.stop();
    await eventually(() => expect(service.deployments.statusOf('q')).toBeUndefined());
    expect(subscriber.lines).toEqual(APPLES.slice(0, 4));
  });

  it('has a damaged record, and goes on answering', async () => {
    const { jobs, service, subscriber } = await underWay(serviceOf);
    const [{ path, ...written }] = await jobs.pending(40);
    writeFileSync(recordPath(service.project, 'q'), '{');
    // A change looks at the records.
    await service.documents.put('ontology', 'idle', { text: `${PREFIXES}:Pear rdfs:subClassOf :Sweet .` });
    for (const kind of ['rows', 'marks'] as const) jobs.commit(join(path, kind), written[kind]);
    await reached(service, 40);
    expect([subscriber.lines, jobs.states()]).toEqual([APPLES, ['RUNNING']]);
  });
});

describe('a change', () => {
  it('is not made if the cluster or the store refuses it, and the old job goes on', async () => {
    const { jobs, service, subscriber, disk, put, id } = await underWay(storedService);
    jobs.manager.refusal = 'org.x.ValidationException: no slots';
    await expect(put()).rejects.toThrow(/the Flink job of query q cannot be replaced: .*no slots/);
    jobs.manager.refusal = undefined;
    disk.refuses = () => true;
    await expect(put()).rejects.toThrow(/disk is full/);
    disk.refuses = () => false;
    await eventually(async () => expect((await jobs.record())?.jobs.map((job) => job.id)).toEqual([id]));
    await jobs.give(40);
    await reached(service, 40);
    expect([subscriber.lines, service.version.number, jobs.states()]).toEqual([APPLES, 1, ['RUNNING', 'CANCELED']]);
  });

  it('that a crash has cut short leaves no job behind', async () => {
    const { folder, jobs, service, id } = await underWay(storedService);
    await service.close();
    const record = (await jobs.record())!;
    const changed = await loadProject(orchard(ROWS, { 'q.rq': wanted(), 'base.ttl': BERRIES_TOO }));
    const compiler = compilerFor(changed);
    const [query] = compileChosen(changed, compiler);
    await startJob(service.project, record, await planJob(changed, compiler, query, { from: 20 * TICKS }), record.jobs);
    const again = await storedService(folder);
    const subscriber = await again.subscribe({ query: 'q', after: second(20) });
    await jobs.give(40);
    await eventually(async () => expect((await jobs.record())?.jobs.map((job) => job.id)).toEqual([id]));
    await reached(again.service, 40);
    expect([subscriber.lines, jobs.states()]).toEqual([APPLES.slice(4), ['RUNNING', 'CANCELED']]);
  });

  it("to the query's text replaces its job", async () => {
    const { jobs, service, subscriber } = await underWay(serviceOf);
    const made = await service.register(
      'q',
      wanted().replace('[] a :Wanted ; :v ?v', '?o a ?k ; :v ?v FILTER (?k IN (:Apple, :Berry))'),
    );
    expect(made.jobs).toEqual([{ query: 'q', id: [...jobs.manager.jobs.keys()][1], from: second(30) }]);
    await jobs.give(40);
    await reached(service, 40);
    expect([subscriber.lines, jobs.states()]).toEqual([BERRIES_FROM_30, ['CANCELED', 'RUNNING']]);
  });

  it('to a file between runs replaces the job', async () => {
    const { folder, jobs, service, id } = await underWay(storedService);
    await service.close();
    await jobs.give(40);
    writeFileSync(join(folder, 'base.ttl'), `${BERRIES_TOO} :Apple rdfs:subClassOf :Wanted .`);
    const again = await storedService(folder);
    const subscriber = await again.subscribe({ query: 'q', after: 'start' });
    await eventually(() => expect(jobs.manager.jobs.get(id)?.state).toBe('CANCELED'));
    expect(again.service.deployments.statusOf('q')).toMatchObject({ inUse: true, from: second(30) });
    await jobs.give(40);
    await reached(again.service, 40);
    expect(subscriber.lines).toEqual(BERRIES_FROM_30);
  });

  it('upstream replaces the job of a query that keeps its plan', async () => {
    const reader = READER.replace('NOW', 'RANGE PT10S STEP PT10S');
    const { folder, jobs } = await deployed({ 'q.rq': wanted('CONSTRUCT { :all :value ?v }'), 'r.rq': reader }, 'r');
    const { service } = await serviceOf(folder);
    const change = await service.documents.put('ontology', 'more', { text: BERRIES_TOO });
    expect(change.jobs).toMatchObject([{ query: 'r' }]);
    await eventually(() => expect(jobs.states()).toEqual(['CANCELED', 'RUNNING']));
  });
});

describe('a stream that only the cluster reads', () => {
  async function onKafka(start: string) {
    const manager = await startJobManager();
    // It is no broker, so a new job gets a warning that its rows could not be looked for.
    const from = `from: kafka://${new URL(manager.url).host}/fruit\n    format: json\n    start: ${start}`;
    const folder = orchard([], { 'q.rq': wanted() }, { from, rest: 'flink: { streams: [a] }' });
    const live = await serviceOf(folder);
    return { ...live, jobs: await mockJobs(folder, ROWS, manager), subscriber: await live.subscribe() };
  }

  it('is refused by name to all that needs its rows', async () => {
    const { service, subscriber, subscribe, push, jobs } = await onKafka('earliest');
    expect(subscriber.warnings).toEqual([expect.stringMatching(/no job runs it, and only the Flink cluster reads/)]);
    expect(service.streams[0]).toMatchObject({ source: 'flink', ready: true });
    await expect(push('1@1')).rejects.toThrow(/a push is not supported on stream a/);
    await expect(subscribe({ text: wanted(), name: 'own' })).rejects.toThrow(/own text is not supported on stream a/);

    await jobs.deploy();
    await jobs.give(20);
    await reached(service, 20);
    await service.documents.put('ontology', 'more', { text: BERRIES_TOO });
    await jobs.give(40);
    await reached(service, 40);
    expect(subscriber.lines).toEqual(BERRIES_FROM_30);
    const resumed = await subscribe({ query: 'q', after: second(10) });
    await eventually(() => expect(resumed.lines).toEqual(BERRIES_FROM_30.slice(2)));
    await jobs.stop();
    await eventually(() => expect(service.deployments.holdOn('q')?.message).toMatch(/deployment has been stopped/));
  });

  it('lets no change be made if it cannot be read again', async () => {
    const { service, subscriber, jobs } = await onKafka('latest');
    await jobs.deploy();
    await jobs.give(20);
    await reached(service, 20);
    for (const dryRun of [true, false]) {
      await expect(service.documents.put('ontology', 'more', { text: BERRIES_TOO }, { dryRun })).rejects.toThrow(
        /job of query q cannot be replaced: .*stream a starts at the latest message/,
      );
    }
    await jobs.give(40);
    await reached(service, 40);
    expect([subscriber.lines, service.version.number, jobs.states()]).toEqual([APPLES, 1, ['RUNNING']]);
  });
});
