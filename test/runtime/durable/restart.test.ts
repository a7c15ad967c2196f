import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Write } from '../../../src/store/store.js';
import { PREFIXES, writeProject } from '../../support/project.js';
import { readRows } from '../../support/store.js';
import { B_IS_X, changingProject, kindedRows, ofClass } from '../changing-project.js';
import { COUNT, liveProject, second, SUM, windowed } from '../live-project.js';
import { everySecond, serviceOf, type Recorder } from '../live/support.js';
import { storedService } from './support.js';

type Site = Awaited<ReturnType<typeof storedService>>;

const FROM_START = { query: 'q', after: second(0) };
const TUMBLING = 'RANGE PT10S STEP PT10S';
const changing = (folder: string): Promise<Site> => storedService(folder, { rowsOf: kindedRows });

async function session(folder: string, use: (site: Site) => Promise<unknown>, open = changing): Promise<void> {
  const site = await open(folder);
  await use(site);
  await site.service.close();
}

function replaceIn(folder: string, file: string, old: string, next: string): void {
  writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(old, next));
}

const versionsOf = ({ deliveries }: Recorder): number[] =>
  deliveries.filter(({ answer }) => answer.rows.size > 0).map(({ version }) => version);

describe('a stream', () => {
  test('goes on with its watermark, counts, waiting rows and keys', async () => {
    const folder = liveProject(SUM, ['lateness: PT5S']);
    const rows = [8, 12, 9, 7, 3].map((t, id) => ({ id, v: t, t }));
    await session(folder, ({ push }) => push(rows));
    const { service, disk, push, subscribe } = await storedService(folder);
    expect(service.streams[0]).toMatchObject({ accepted: 4, late: 1, watermark: second(7) });
    expect(await push(rows)).toMatchObject({ accepted: 0, late: 1, duplicates: 4 });
    await push('100@7 0@25');
    expect((await subscribe(FROM_START)).lines).toEqual(['10: sum=124', '20: sum=12']);
    expect(await readRows(disk.store, 'a', { isLate: true })).toHaveLength(2);
  });

  test('reads no row of its file twice', async () => {
    const folder = liveProject(SUM, ['from: a.csv'], { 'a.csv': 'id,v,t\n1,1,5\n2,2,3\n3,4,12\n' });
    await session(folder, async () => {});
    appendFileSync(join(folder, 'a.csv'), '4,8,13\n5,0,20\n');
    const { service, subscribe } = await storedService(folder);
    expect(service.streams[0]).toMatchObject({ read: 5, accepted: 5 });
    expect((await subscribe(FROM_START)).lines).toEqual(['10: sum=3', '20: sum=12']);
  });
});

describe('a change', () => {
  const isProgress = (write: Write): boolean => write.kind === 'record' && write.key.startsWith('answers/');

  test.each([
    ['RSTREAM', TUMBLING],
    ['ISTREAM', 'RANGE PT20S STEP PT10S'],
    ['DSTREAM', 'RANGE PT15S'],
    ['ISTREAM', 'UNBOUNDED'],
  ])('stands for the same instants of %s over [%s], wherever the stored answers end', async (operator, window) => {
    const queries = { q: ofClass(':X', window, { operator }) };
    const steps = [
      'A1@1 B2@2 A3@11 B4@12',
      B_IS_X,
      'A5@12',
      'B6@21 A7@22',
      `${PREFIXES}:A rdfs:subClassOf :X .`,
      'A8@31 A0@60',
    ];
    const take = ({ service, push }: Pick<Site, 'service' | 'push'>, step: string): Promise<unknown> =>
      step.startsWith('PREFIX') ? service.documents.put('ontology', 'base', { text: step }) : push(step);
    const steady = await serviceOf(changingProject(queries), undefined, kindedRows);
    const expected = await steady.subscribe(FROM_START);
    for (const step of steps) await take(steady, step);
    expect(new Set(versionsOf(expected)).size).toBeGreaterThan(1);

    for (const [lastStored, restart] of [
      [0, 5],
      [3, 3],
      [4, 5],
    ]) {
      const folder = changingProject(queries);
      await session(folder, async (site) => {
        for (const [at, step] of steps.slice(0, restart).entries()) {
          if (at < lastStored) await take(site, step).then(() => site.service.settled());
          site.disk.refuses = (writes) => at >= lastStored - 1 && writes.some(isProgress);
          if (at >= lastStored) await take({ ...site, push: site.send }, step);
        }
      });
      const site = await changing(folder);
      for (const step of steps.slice(restart)) await take(site, step);
      const actual = await site.subscribe(FROM_START);
      expect([actual.lines, versionsOf(actual)]).toEqual([expected.lines, versionsOf(expected)]);
      await site.service.close();
    }
  });

  test('counts from its own instant for the queries that a limit had stopped, which must still compile', async () => {
    const q = ofClass(':X', TUMBLING, { select: '(COUNT(DISTINCT ?o) AS ?n)' });
    const folder = changingProject({ q });
    appendFileSync(join(folder, 'ontide.yaml'), 'limits: { state: 1MiB }\n');
    await session(folder, async ({ service, push, faults }) => {
      const { documents } = service;
      await documents.put('data', 'g', { text: '<e:s> <e:p> 1 .', graph: 'e:g' });
      await service.register('named', q.replace('FROM', 'FROM <e:g> FROM').replace(':q AS', ':named AS'));
      await service.register('down', 'CREATE VIEW down AS SELECT n FROM q [NOW]');
      await push(`${'A1@1 '.repeat(30_000)}B1@2 B1@11`);
      expect(faults.splice(0)).toMatchObject([{ code: 'limit' }, { code: 'limit' }]);
      await expect(documents.delete('data', 'g')).rejects.toThrow('query named would no longer compile');
      expect(await documents.put('ontology', 'more', { text: B_IS_X })).toMatchObject({ version: 3, replanned: [] });
      await push('A1@12 B1@21 C1@22');
      await documents.delete('ontology', 'more');
      await push('A1@23 A1@31');
    });
    replaceIn(folder, 'ontide.yaml', '1MiB', '1GiB');
    const site = await changing(folder);
    for (const query of ['q', 'named', 'down']) {
      const recorder = await site.subscribe({ query, after: second(0) });
      expect(recorder.lines).toEqual(['10: n=30000', '20: n=2', '30: n=1']);
      expect(versionsOf(recorder)).toEqual([2, 3, 4]);
    }
  });

  test('outlasts restarts, until the file of its name is edited', async () => {
    const folder = changingProject({ q: ofClass(':X', TUMBLING) });
    const namesIn = ({ service }: Site): unknown[] => [
      service.version.number,
      ...service.project.documents.map(({ name }) => name),
    ];
    await session(folder, async ({ service: { documents } }) => {
      await documents.put('ontology', 'base', { text: B_IS_X });
      await documents.delete('data', 'site');
      await documents.put('data', 'more', { text: '<e:s> <e:p> 1 .', graph: 'e:g' });
    });
    await session(folder, async (site) => {
      expect(namesIn(site)).toEqual([4, 'base', 'more']);
      expect(site.service.documents.get('data', 'more').graph).toBe('e:g');
      await site.push('A1@1 B2@2 A3@11 B4@12');
    });
    for (const file of ['base.ttl', 'site.ttl']) appendFileSync(join(folder, file), '\n# edited');
    await session(folder, (site) => site.push('A0@20'));
    const site = await changing(folder);
    expect(namesIn(site)).toEqual([5, 'base', 'more', 'site']);
    const recorder = await site.subscribe(FROM_START);
    expect([recorder.lines, versionsOf(recorder)]).toEqual([
      ['10: v=2', '20: v=3'],
      [4, 5],
    ]);
  });

  test('of a mapping is a new version, and a move of the project is none and keeps its blank nodes', async () => {
    const folder = changingProject(
      { q: `${PREFIXES}SELECT ?s WHERE { ?s a :A }` },
      { 'site.ttl': `${PREFIXES}[] a :A .` },
    );
    const seen: [number, string][] = [];
    const look = async (site: Site) => seen.push([site.service.version.number, (await site.subscribe()).lines.join()]);
    await session(folder, look);
    const moved = writeProject({});
    cpSync(folder, moved, { recursive: true });
    await session(moved, look);
    replaceIn(moved, 'mapping.ttl', 'rr:predicate :v', 'rr:predicate :w');
    await session(moved, look);
    expect(seen[0][1]).toMatch(/^s=b/);
    expect(seen).toEqual([1, 1, 2].map((version) => [version, seen[0][1]]));
  });

  test('leaves in the store only the texts that a plan may be made from', async () => {
    const { service, disk } = await changing(changingProject({ q: ofClass(':X', TUMBLING) }));
    for (let n = 0; n < 5; n++) await service.documents.put('data', 'site', { text: `<e:s> <e:p> ${n} .` });
    // The mapping's is among them.
    expect([(await disk.store.records('text/')).size, (await disk.store.records('version/')).size]).toEqual([3, 1]);
  });
});

describe('a query', () => {
  const open = (folder: string): Promise<Site> => storedService(folder);
  const textsIn = ({ service }: Site): object =>
    Object.fromEntries(service.queries.registered.map(({ query }) => [query.name, query.source.text]));

  test('that was put, replaced or removed stays so, until the file of its name is edited', async () => {
    const folder = liveProject(SUM, [], { 'r.rq': SUM, 's.rq': SUM });
    await session(folder, async ({ service }) => {
      await service.register('q', COUNT);
      await service.remove('r');
      await service.register('n', COUNT);
    });
    rmSync(join(folder, 's.rq'));
    await session(folder, async (site) => {
      expect(textsIn(site)).toEqual({ q: COUNT, n: COUNT });
      const keysOf = async (): Promise<string[]> =>
        [...(await site.disk.store.records('')).keys()].filter((key) => key.endsWith('/s'));
      expect(await keysOf()).toContain('answers/s');
      await site.service.remove('s');
      expect(await keysOf()).toEqual([]);
    });
    for (const file of ['q.rq', 'r.rq']) appendFileSync(join(folder, file), '#');
    expect(textsIn(await open(folder))).toEqual({ q: `${SUM}#`, r: `${SUM}#`, n: COUNT });
  });

  test('whose file is edited goes on from its last instant', async () => {
    const folder = liveProject(SUM);
    await session(folder, ({ push }) => push('1@1 2@11'), open);
    replaceIn(folder, 'q.rq', 'SUM(?v)', '100 * SUM(?v)');
    const { push, subscribe } = await open(folder);
    await push('0@20');
    expect((await subscribe(FROM_START)).lines).toEqual(['10: sum=1', '20: sum=200']);
  });

  test('comes back after one that it reads, whichever was put first', async () => {
    const folder = liveProject(SUM);
    const construct = windowed('?v').replace('SELECT ?v', 'CONSTRUCT { [] :v ?v }');
    await session(
      folder,
      async ({ service, push }) => {
        await service.register('down', COUNT);
        await service.register('up', construct);
        await service.register('down', windowed('(SUM(?v) AS ?sum)', 'RANGE PT30S STEP PT30S').replace('<a>', '<up>'));
        await push('1@1 2@11');
      },
      open,
    );
    const { push, subscribe } = await open(folder);
    await push('0@30');
    expect((await subscribe({ ...FROM_START, query: 'down' })).lines).toEqual(['30: sum=3']);
  });

  test('that reads violations goes on with full windows', async () => {
    const text = `SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW <e:w> ON <violations> [RANGE PT20S STEP PT10S]
      WHERE { WINDOW <e:w> { ?violation ?p ?o } }`;
    const files = { 'base.ttl': `${PREFIXES}:B rdfs:subClassOf :X ; owl:disjointWith :X .` };
    const project = (): string => changingProject({ q: text, r: ofClass(':A', TUMBLING) }, files);
    const [before, after] = ['B1@1 A2@5 B3@12 B4@23 A5@34', 'B6@35 A7@70'];
    const steady = await serviceOf(project(), undefined, kindedRows);
    const expected = await steady.subscribe(FROM_START);
    await steady.service.announce('b', second(100));
    for (const rows of [before, after]) await steady.push(rows);
    expect(new Set(expected.lines.map((line) => line.split('=')[1])).size).toBeGreaterThan(1);

    const folder = project();
    await session(folder, ({ service, push }) => service.announce('b', second(100)).then(() => push(before)));
    const { push, subscribe } = await changing(folder);
    await push(after);
    expect((await subscribe(FROM_START)).lines).toEqual(expected.lines);
  });

  test('that no longer compiles is kept and reported, and goes on when it does again', async () => {
    const folder = liveProject(SUM);
    const stream = 'streams:\n  c: { columns: { t: timestamp }, time: t }';
    replaceIn(folder, 'ontide.yaml', 'streams:', stream);
    await session(folder, async ({ service }) => {
      for (const name of ['kept', 'removed']) await service.register(name, COUNT.replace('<a>', '<c>'));
    });
    replaceIn(folder, 'ontide.yaml', stream, 'streams:');
    await session(folder, async ({ service, subscribe }) => {
      expect(service.warnings.map(({ message }) => message).join()).toMatch(/query kept has stopped.*unknown stream/);
      await expect(subscribe({ query: 'kept' })).rejects.toThrow('no longer compiles');
      await service.remove('removed');
    });
    replaceIn(folder, 'ontide.yaml', 'streams:', stream);
    expect(Object.keys(textsIn(await open(folder)))).toEqual(['q', 'kept']);
  });

  test.each([TUMBLING, 'ROWS 5', 'UNBOUNDED', 'FROM "1970-01-01T00:00:10Z" TO NOW STEP PT10S'])(
    'over [%s] reads no old rows to go on, even after a change that leaves its plan',
    async (window) => {
      const query = windowed('(COUNT(*) AS ?n)', window);
      const folder = liveProject(query);
      await session(folder, ({ push }) => push(everySecond(0, 2000)), open);
      // The first answer of a run is always checkpointed.
      await session(
        folder,
        async ({ service, push }) => {
          await push('1@2000 1@2001');
          await service.documents.put('data', 'other', { text: '<e:s> <e:p> 1 .' });
        },
        open,
      );
      const { disk, push, subscribe } = await open(folder);
      const actual = await subscribe();
      await push(everySecond(2002, 2012));
      expect(disk.rowsRead).toBeLessThan(50);

      const steady = await serviceOf(liveProject(query));
      await steady.push(everySecond(0, 2002));
      const expected = await steady.subscribe();
      await steady.push(everySecond(2002, 2012));
      expect(actual.lines).toEqual(expected.lines);
      expect(actual.lines).not.toEqual([]);
    },
  );
});

describe('retain', () => {
  const open = (folder: string): Promise<Site> => storedService(folder);
  const firstOf = async ({ disk }: Site, isLate = false): Promise<number | undefined> =>
    (await readRows(disk.store, 'a', { isLate })).map(([time]) => time / 1e6).at(0);

  test('drops old rows and answers, and a restart remembers that', async () => {
    const folder = liveProject(COUNT, ['retain: PT100S']);
    await session(
      folder,
      async (site) => {
        for (let from = 0; from < 300; from += 20) await site.push(everySecond(from, from + 20));
        await site.push('1@5 1@250');
        await site.service.sweep();
        expect([await firstOf(site), await firstOf(site, true)]).toEqual([199, 250]);
      },
      open,
    );
    const { subscribe } = await open(folder);
    await expect(subscribe(FROM_START)).rejects.toThrow(/only/);
    await expect(subscribe({ name: 'n', text: COUNT, after: second(100) })).rejects.toThrow(
      /reaches back only to .*03:19/,
    );
    expect((await subscribe({ query: 'q', after: second(200) })).lines).toHaveLength(9);
  });

  test('when it is not set, drops nothing', async () => {
    const site = await open(liveProject(COUNT));
    await site.push(everySecond(0, 300));
    await site.service.sweep();
    expect(await firstOf(site)).toBe(0);
  });

  test('spares what a window holds, and the rows of instants that are not yet stored', async () => {
    const folder = liveProject(windowed('(COUNT(*) AS ?n)', 'RANGE PT50S STEP PT10S'), ['retain: PT1S']);
    await session(
      folder,
      async (site) => {
        await site.push(everySecond(0, 101));
        site.disk.refuses = (writes) => writes.some(({ kind }) => kind === 'answer');
        await site.send(everySecond(101, 201));
        await site.service.sweep().catch(() => undefined);
        expect(await firstOf(site)).toBe(40);
      },
      open,
    );
    const { lines } = await (await open(folder)).subscribe({ query: 'q', after: second(100) });
    expect(lines).toEqual(Array.from({ length: 10 }, (_, at) => `${110 + 10 * at}: n=50`));
  });

  test('drops the rows of an unbounded window that a checkpoint stands for', async () => {
    const folder = liveProject(windowed('(COUNT(*) AS ?n)', 'UNBOUNDED'), ['retain: PT10S']);
    await session(folder, ({ push }) => push(everySecond(0, 100)), open);
    await session(
      folder,
      async (site) => {
        await site.push('1@100');
        await site.service.sweep();
        expect(await firstOf(site)).toBe(90);
      },
      open,
    );
    const { push, subscribe } = await open(folder);
    const recorder = await subscribe();
    await push('1@101');
    expect([recorder.lines, recorder.warnings]).toEqual([['100: n=101'], []]);
  });
});
