import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadWithStore } from '../../../src/runtime/durable/stored-project.js';
import { Watcher } from '../../../src/runtime/live/changes/watcher.js';
import { Service } from '../../../src/runtime/live/service.js';
import { openSubscription } from '../../../src/runtime/live/subscribers/answer-queue.js';
import { listen } from '../../../src/server/server.js';
import { decodePushed } from '../../../src/sources/decode.js';
import { OntideError } from '../../../src/values/errors.js';
import { EX, PREFIXES, writeProject, type Files } from '../../support/project.js';
import { linesOf } from '../../support/readings.js';
import { COUNT, liveProject, readings, second, SUM, windowed } from '../live-project.js';

const yamlWith = (folder: string, more: string): void => edit(folder, 'ontide.yaml', 'mappings:', `${more}\nmappings:`);

function edit(folder: string, file: string, old: string, text: string): void {
  const before = readFileSync(join(folder, file), 'utf8');
  expect(before).toContain(old);
  writeFileSync(join(folder, file), before.replaceAll(old, text));
}

/** A service whose files are polled only when the test says so. */
async function serve(folder: string, dataDir?: string) {
  const { project, store } = await loadWithStore(folder, dataDir);
  const service = await Service.open(project, { store, dataDir });
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= service.close());
  onTestFinished(close);
  await service.start();
  const said: string[] = [];
  const watcher = new Watcher(service, {
    onEdit({ version, registered, replanned, removed, isMended }) {
      const lists = Object.entries({ registered, replanned, removed }).filter(([, names]) => names.length > 0);
      said.push([isMended ? `mended v${version}` : `v${version}`, ...lists.flat()].join(' '));
    },
    onTables: (reports) =>
      said.push(...reports.flatMap(({ name, rejected }) => rejected.map(({ line }) => `${name}:${line}`))),
    onFault(error) {
      if (!(error instanceof OntideError)) throw error;
      said.push(`${basename(error.location?.file ?? '')}:${error.location?.line}: ${error.message}`);
    },
  });
  /** Gives what has been said meanwhile. */
  const poll = async (times = 10): Promise<string[]> => {
    while (times-- > 0) await watcher.poll();
    return said.splice(0);
  };
  expect(await poll()).toEqual([]);
  return {
    service,
    close,
    poll,
    write: (file: string, text: string) => writeFileSync(join(folder, file), text),
    edit: (file: string, old: string, text: string) => edit(folder, file, old, text),
    async push(rows: string, watermark: number) {
      await service.push('a', (shape, clock) => decodePushed(shape, readings(rows), clock), second(watermark));
      await service.settled();
    },
    /** Gives the way to end it and have its answers. */
    async subscribe(query: string, after?: number) {
      const subscription = await openSubscription(service, {
        query,
        after: after === undefined ? after : second(after),
      });
      return async (): Promise<string[]> => {
        await service.settled();
        subscription.close();
        const lines = [];
        for await (const answer of subscription) lines.push(...linesOf(answer).map((l) => `v${answer.version} ${l}`));
        return lines;
      };
    },
  };
}

const DOUBLED = 'rr:logicalTable [ rr:sqlQuery "SELECT id, t, 2 * v AS v FROM a" ]';
const PLAIN = 'rr:logicalTable [ rr:tableName "a" ]';
const SLIDING = windowed('(SUM(?v) AS ?sum)', 'RANGE PT20S STEP PT10S');

describe.each([false, true])('with a store: %s', (isStored) => {
  const start = async (query: string, files: Files = {}, yaml = '') => {
    const folder = liveProject(query, [], files);
    yamlWith(folder, yaml);
    const dataDir = isStored ? join(writeProject({}), 'data') : undefined;
    return { folder, dataDir, ...(await serve(folder, dataDir)) };
  };

  it('a subscriber goes on through edits to the query and the mapping, with windows that stay full', async () => {
    const live = await start(SLIDING);
    const answers = await live.subscribe('q');
    await live.push('1@1 2@11', 12);
    live.edit('mapping.ttl', PLAIN, DOUBLED);
    expect(await live.poll()).toEqual(['v2 replanned q']);
    await live.push('4@21', 22);
    live.edit('q.rq', 'SUM', 'MAX');
    expect(await live.poll()).toEqual(['v2 registered q']);
    await live.push('1@31', 32);
    expect(await answers()).toEqual(['v1 10: sum=1', 'v2 20: sum=6', 'v2 30: sum=8']);
  });

  it('a mapping and the query that needs it change at one instant, while rows come', async () => {
    const live = await start(COUNT);
    const answers = await live.subscribe('q');
    live.edit('mapping.ttl', 'rr:predicate :v', 'rr:predicate :w');
    live.edit('q.rq', '?o :v', '?o :w');
    let said: string[] | undefined;
    void live.poll().then((all) => (said = all));
    let pushes = 0;
    for (let more = 2; more > 0; more -= Number(said !== undefined))
      await live.push(`1@${10 * pushes + 1}`, 10 * ++pushes + 1);
    expect(said).toEqual(['v2 registered q']);
    const expected = Array.from({ length: pushes }, (_, i) => `${10 * (i + 1)}: n=1`);
    expect((await answers()).map((line) => line.slice(3))).toEqual(expected);
  });

  it('queries come and go with their files', async () => {
    const live = await start(SUM);
    live.write('n.rq', COUNT);
    live.write('over.rq', `${PREFIXES}SELECT ?n FROM NAMED WINDOW :w ON <made> [NOW] { WINDOW :w { ?s :n ?n } }`);
    live.write('made.rq', windowed('*').replace('SELECT *', 'CONSTRUCT { ?o :n ?v }'));
    expect(await live.poll()).toEqual(['v1 registered made,n,over']);
    const answers = await live.subscribe('over');
    await live.push('7@1', 12);
    expect(await answers()).toEqual(['v1 10: n=7']);
    rmSync(join(live.folder, 'made.rq'));
    expect(await live.poll()).toEqual([expect.stringMatching(/^over.rq:2: unknown stream/)]);
    rmSync(join(live.folder, 'over.rq'));
    expect(await live.poll()).toEqual(['mended v1 removed made,over']);
    expect(live.service.queries.registered.map(({ query }) => query.name)).toEqual(['q', 'n']);
  });
});

describe('an edit', () => {
  it('to an ontology, to data or to a table makes a version', async () => {
    const query = windowed('?v ?limit ?name').replace('} }', '} ?x a :Limit ; :is ?limit . ?p :name ?name }');
    const names = `:names rr:logicalTable [ rr:tableName "names" ] ; rr:subjectMap [ rr:template "${EX}p" ] ;
      rr:predicateObjectMap [ rr:predicate :name ; rr:objectMap [ rr:column "name" ] ] .`;
    const data = `${PREFIXES}:x a :Cap ; :is 5 .`;
    const folder = liveProject(query, [], { 'o.ttl': PREFIXES, 'd.ttl': data, 'names.csv': 'name\nann\n' });
    yamlWith(folder, 'ontologies: [o.ttl]\ndata: [d.ttl]\ntables: { names: { from: names.csv } }');
    edit(folder, 'mapping.ttl', ':a rr:', `${names}\n:a rr:`);
    const live = await serve(folder);
    const answers = await live.subscribe('q');
    const edits = [
      ['o.ttl', `${PREFIXES}:Cap rdfs:subClassOf :Limit .`],
      ['d.ttl', data.replace('is 5', 'is 6')],
      ['names.csv', 'name\nbob\n'],
    ];
    for (const [i, [file, text]] of edits.entries()) {
      live.write(file, text);
      expect(await live.poll()).toEqual([`v${i + 2} replanned q`]);
      await live.push(`${i}@${10 * i + 1}`, 10 * i + 11);
    }
    const expected = ['v2 10: limit=5 name=ann v=0', 'v3 20: limit=6 name=ann v=1', 'v4 30: limit=6 name=bob v=2'];
    expect(await answers()).toEqual(expected);
    live.write('names.csv', 'name\nbob\none,too many\n');
    expect(await live.poll()).toEqual(['names:3']);
  });

  it.each([
    ['q.rq', 'WHERE', 'WHER', /^q.rq:2: /],
    ['mapping.ttl', 'rr:column "v"', 'rr:column "value"', /^mapping.ttl:\d+: .*value/],
    ['ontide.yaml', 'mapping.ttl', 'maping.ttl', /^ontide.yaml:\d+: there is no file/],
    ['ontide.yaml', 'v: integer', 'v: double', /^ontide.yaml:\d+: a change to stream a needs a restart$/],
    ['ontide.yaml', 'mappings:', 'tick: 1ms\nmappings:', /a change to the tick needs a restart$/],
  ])('that spoils %s (%s to %s) is told once, and changes nothing', async (file, good, bad, fault) => {
    const live = await serve(liveProject(SUM));
    const server = await listen(live.service, { port: 0, host: '127.0.0.1', onFault: () => undefined });
    onTestFinished(() => server.close());
    const standing = async () => ((await (await fetch(server.url)).json()) as { editFault?: object }).editFault;
    const answers = await live.subscribe('q');
    live.edit(file, good, bad);
    live.write('other.rq', COUNT);
    expect(await live.poll()).toEqual([expect.stringMatching(fault)]);
    expect(await standing()).toMatchObject({ file: expect.stringContaining(file), line: expect.any(Number) });
    await live.push('3@1', 11);
    live.edit(file, bad, good);
    expect(await live.poll()).toEqual(['mended v1 registered other']);
    expect(await standing()).toBeUndefined();
    expect(await answers()).toEqual(['v1 10: sum=3']);
  });

  it('is not seen half made, however the editor saves', async () => {
    const folder = liveProject(SUM);
    edit(folder, 'ontide.yaml', '"*.rq"', '"q.*"');
    const live = await serve(folder);
    const mapping = readFileSync(join(folder, 'mapping.ttl'), 'utf8');
    renameSync(join(folder, 'q.rq'), join(folder, 'q.rq~'));
    live.write('mapping.ttl', '');
    expect(await live.poll(4)).toEqual([]);
    live.write('.new', SUM.replace('SUM', 'MAX'));
    renameSync(join(folder, '.new'), join(folder, 'q.rq'));
    for (const length of [400, 500]) {
      live.write('mapping.ttl', mapping.slice(0, length));
      expect(await live.poll(1)).toEqual([]);
    }
    live.write('mapping.ttl', `# The same.\n${mapping}`);
    expect(await live.poll()).toEqual(['v1 registered q']);
  });

  it('wins over what was put under its name, and leaves the rest', async () => {
    const live = await serve(liveProject(SUM, [], { 'r.rq': SUM }));
    for (const name of ['q', 'r', 'mine']) await live.service.register(name, COUNT);
    live.edit('q.rq', 'SUM', 'MAX');
    live.edit('mapping.ttl', PLAIN, DOUBLED);
    expect(await live.poll()).toEqual([expect.stringMatching(/^v2 registered q/)]);
    const all = await Promise.all(['q', 'r', 'mine'].map((name) => live.subscribe(name)));
    await live.push('3@1 4@2', 11);
    expect(await Promise.all(all.map((answers) => answers()))).toEqual([
      ['v2 10: sum=8'],
      ['v2 10: n=2'],
      ['v2 10: n=2'],
    ]);
  });

  it('to a script or a monitor leaves the state of what it does not change', async () => {
    const views =
      'CREATE VIEW total AS SELECT ISTREAM(sum(v) AS s) FROM a;\nCREATE VIEW big AS SELECT v FROM a WHERE v > 5;';
    const folder = liveProject(SUM, [], {
      'views.sql': views,
      'm.tessla': 'include "lib.inc"\nin v: Events[Int]\nout count(v) as seen\nout v * factor as scaled',
      'lib.inc': 'def factor = 10',
    });
    edit(folder, 'ontide.yaml', '"*.rq"', 'q.rq, views.sql, { from: m.tessla, on: a }');
    const live = await serve(folder);
    const [big, scaled] = [await live.subscribe('big'), await live.subscribe('scaled')];
    await live.push('4@1', 2);
    live.edit('views.sql', '> 5', '> 1');
    live.write('lib.inc', 'def factor = 100');
    live.edit('mapping.ttl', PLAIN, DOUBLED);
    expect(await live.poll()).toEqual(['v2 registered big,scaled replanned q']);
    await live.push('3@3', 4);
    expect([await big(), await scaled()]).toEqual([['v2 3: v=3'], ['v1 1: value=40', 'v2 3: value=300']]);
  });

  it("that changes a query's columns starts its readers anew", async () => {
    const folder = liveProject(SUM, [], {
      'z.sql': 'CREATE VIEW low AS SELECT v FROM a;',
      'y.sql': 'CREATE VIEW top AS SELECT * FROM low;',
    });
    edit(folder, 'ontide.yaml', '"*.rq"', '"*.sql"');
    const live = await serve(folder);
    live.edit('z.sql', 'SELECT v', 'SELECT v, t');
    expect(await live.poll()).toEqual(['v1 registered low,top']);
    const answers = await live.subscribe('top');
    await live.push('3@3', 4);
    expect(await answers()).toEqual(['v1 3: t=3 v=3']);
  });
});

describe('across a restart', () => {
  const NEWS = windowed('?v', 'RANGE PT30S STEP PT10S').replace('SELECT', 'REGISTER ISTREAM :q AS SELECT');

  it.each(['live', 'between runs'])(
    'ISTREAM compares with what the old mapping gave, if that changes %s',
    async (when) => {
      const [folder, dataDir] = [liveProject(NEWS), join(writeProject({}), 'data')];
      const first = await serve(folder, dataDir);
      await first.push('1@1', 12);
      first.edit('mapping.ttl', PLAIN, DOUBLED);
      if (when === 'live') expect(await first.poll()).toEqual(['v2 replanned q']);
      await first.close();
      const next = await serve(folder, dataDir);
      const answers = await next.subscribe('q', 0);
      await next.push('5@13', 22);
      expect(await answers()).toEqual(['v1 10: v=1', 'v2 20: v=10', 'v2 20: v=2']);
    },
  );

  it('an edit is not made again, and does not undo a later put', async () => {
    const [folder, dataDir] = [
      liveProject(SUM, [], { 'd.ttl': `${PREFIXES}:x :is 1 .` }),
      join(writeProject({}), 'data'),
    ];
    yamlWith(folder, 'data: [d.ttl]');
    const first = await serve(folder, dataDir);
    first.edit('d.ttl', 'is 1', 'is 2');
    first.edit('q.rq', 'SUM', 'MAX');
    await first.poll();
    await first.service.documents.put('data', 'd', { text: `${PREFIXES}:x :is 3 .` });
    await first.service.register('q', COUNT);
    await first.close();
    const moved = writeProject({});
    cpSync(folder, moved, { recursive: true });
    const { service } = await serve(moved, dataDir);
    expect(service.version.number).toBe(3);
    expect(service.documents.get('data', 'd').text).toContain('is 3');
    expect(service.queries.get('q').query.source.text).toBe(COUNT);
  });

  it('a query whose file comes back goes on from its stored answers', async () => {
    const folder = liveProject(SUM);
    const live = await serve(folder, join(writeProject({}), 'data'));
    await live.push('1@1', 11);
    rmSync(join(folder, 'q.rq'));
    expect(await live.poll()).toEqual(['v1 removed q']);
    await live.push('2@12', 21);
    live.write('q.rq', SUM);
    expect(await live.poll()).toEqual(['v1 registered q']);
    expect(await (await live.subscribe('q', 0))()).toEqual(['v1 10: sum=1', 'v1 20: sum=2']);
  });
});
