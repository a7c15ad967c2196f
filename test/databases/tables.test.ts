// Tables in real PostgreSQL and MariaDB servers: loaded at the start, or left where they are.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Ontide } from '../../src/index.js';
import type { Database } from '../../src/plan/database.js';
import { rowsOf } from '../../src/values/batch.js';
import type { Value, ValueType } from '../../src/values/value.js';
import { column, map, project, template, TUMBLING } from '../pitfalls/support.js';
import { serverOf } from '../server/client.js';
import { ROOT, runOntide, startOntide } from '../support/command.js';
import { MARIADB_PROGRAMS, POSTGRES_PROGRAMS, startMariadb, startPostgres } from '../support/databases.js';
import type { TestDatabase } from '../support/databases.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { answersOf, linesOf } from '../support/readings.js';
import { HOST, lacks } from '../support/servers.js';
import { expectedOf, faultOf, open, PATIENTLY, residenceOf, rowsIn, sourceOf, tableFor } from './support.js';
import { MYSQL_TYPES, POSTGRES_PRELUDE, POSTGRES_TYPES } from './types.js';

const PASSWORD = 'p@ss:w/rd?#%41 &x';

const SYSTEMS = [
  {
    name: 'PostgreSQL',
    heading: 'PostgreSQL',
    programs: POSTGRES_PROGRAMS,
    start: () => startPostgres(),
    prelude: `${POSTGRES_PRELUDE}; CREATE USER reader PASSWORD '${PASSWORD}' IN ROLE pg_read_all_data`,
    types: POSTGRES_TYPES,
    numbers: (last: number) => `generate_series(1, ${last}) AS seq`,
    sleep: 'SELECT pg_sleep(600)',
    sleepers: "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'SELECT pg_sleep%' AND state = 'active'",
    cipher: 'SELECT cipher FROM pg_stat_ssl WHERE pid = pg_backend_pid()',
    passwordVariable: 'PGPASSWORD',
  },
  {
    name: 'MariaDB',
    heading: 'MySQL',
    programs: MARIADB_PROGRAMS,
    start: startMariadb,
    prelude: `CREATE USER reader IDENTIFIED BY '${PASSWORD}'; GRANT SELECT ON plant.* TO reader`,
    types: MYSQL_TYPES,
    numbers: (last: number) => `seq_1_to_${last}`,
    sleep: 'SELECT SLEEP(600)',
    sleepers: "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP%'",
    cipher: "SELECT variable_value FROM information_schema.session_status WHERE variable_name = 'SSL_CIPHER'",
    passwordVariable: 'MYSQL_PWD',
  },
];

async function ask(
  database: Database,
  text: string,
  type: ValueType = 'string',
  signal?: AbortSignal,
): Promise<Value[]> {
  const values = [];
  for await (const batch of database.query({ text, parameters: [], columns: [{ name: 'v', type }] }, signal)) {
    values.push(...rowsOf(batch).flat());
  }
  return values;
}

for (const system of SYSTEMS) {
  describe.skipIf(lacks(...system.programs))(system.name, () => {
    let db: TestDatabase;
    const table = (settings: string): string => `tables: { t: { from: "${db.url}", ${settings} } }`;
    const asReader = (password = ''): string => db.url.replace(/\/\/\w+@/, `//reader${password}@`);

    beforeAll(async () => {
      db = await system.start();
      await db.sql(`${system.prelude};
        CREATE TABLE sensors (id varchar(9) PRIMARY KEY, room int);
        INSERT INTO sensors VALUES ('s1', 1), ('s2', 2);
        CREATE TABLE large (id int PRIMARY KEY, room int);
        INSERT INTO large SELECT seq, seq % 7 FROM ${system.numbers(100_001)}`);
    });
    afterAll(() => db.remove());

    it.each(system.types.map((each, i) => [each[0], each, i] as const))('reads %s', async (_, each, i) => {
      await db.sql(tableFor(`type${i}`, each));
      for (const load of ['always', 'never']) {
        const loaded = await open(table(`table: type${i}, zone: Europe/Berlin, load: ${load}`));
        expect(sourceOf(loaded).columns[1].type).toBe(each[1]);
        expect(await rowsIn(loaded), load).toEqual(expectedOf(each));
      }
    });

    it("keeps a query's texts as texts, and takes no function from a mapping", async () => {
      const canary = join(writeProject({ 'c.txt': 'canary' }), 'c.txt');
      const read = `${system.name === 'MariaDB' ? 'load_file' : 'pg_read_file'}('${canary}')`;
      const mapped = (logicalTable: string): string =>
        writeProject({
          'ontide.yaml': `${table('table: sensors, load: never')}\nmappings: m.ttl`,
          'm.ttl': `${PREFIXES}:m rr:logicalTable [ ${logicalTable} ] ; rr:subject :s ;
            rr:predicateObjectMap [ rr:predicate :id ; rr:objectMap [ rr:column "id" ] ] .`,
        });
      await expect(Ontide.open(mapped(`rr:sqlQuery "SELECT ${read} AS id FROM t"`))).rejects.toThrow(/_FILE is not/);

      const url = await serverOf(mapped('rr:tableName "t"'));
      for (const quote of ["'", "\\'"]) {
        const text = JSON.stringify(`${quote} OR ${read} IS NOT NULL OR 1 = 1 -- `);
        const query = `${PREFIXES}SELECT ?id { ?s :id ?id FILTER(?id = "s1" || ?id = ${text}) }`;
        const reply = await fetch(`${url}/sparql?format=csv&query=${encodeURIComponent(query)}`);
        expect(await reply.text()).toBe('id\r\ns1\r\n');
      }
    });

    it('takes the primary key, or else a unique one with no nulls, unless one is declared', async () => {
      await db.sql(`
        CREATE TABLE pair (a int, b int, c int NOT NULL UNIQUE, PRIMARY KEY (b, a));
        CREATE TABLE alternate (a int UNIQUE, b int NOT NULL UNIQUE);
        CREATE TABLE keyless (a int UNIQUE)`);
      const keyOf = async (settings: string): Promise<unknown> => sourceOf(await open(table(settings))).key;
      expect(await keyOf('table: pair')).toEqual(['b', 'a']);
      expect(await keyOf('table: alternate')).toEqual(['b']);
      expect(await keyOf('table: keyless')).toBeUndefined();
      expect(await keyOf('table: pair, key: c')).toEqual(['c']);
    });

    it.each(['always', 'never'])('lets declared columns win, with load: %s', async (load) => {
      await db.sql(`CREATE TABLE texts_${load} (id int, seen varchar(30), price decimal(9, 2), code int);
        INSERT INTO texts_${load} VALUES (1, '2026-06-01 08:00', 5, 7), (NULL, NULL, 1, 1)`);
      const columns = '{ seen: timestamp, price: integer, code: string }';
      const loaded = await open(
        table(`table: texts_${load}, load: ${load}, key: id, zone: "+02:00", columns: ${columns}`),
      );
      expect(await rowsIn(loaded)).toEqual([['1', '2026-06-01T06:00:00Z', '5', '7']]);
    });

    it('finds a table or view by its source, its parameter or its key, in any case', async () => {
      await db.sql('CREATE VIEW upstairs AS SELECT id FROM sensors WHERE room = 2');
      const schema = system.name === 'MariaDB' ? 'plant' : 'public';
      const other = db.url.replace('mysql:', 'mariadb:').replace('postgres:', 'postgresql:');
      const loaded = await open(`tables:
        upstairs: ${db.url}
        b: ${other}?table=UPSTAIRS
        c: { from: "${db.url}", table: ${schema}.upstairs }
        d: ${db.url}/upstairs
        e: ${db.url}#upstairs`);
      for (const name of ['upstairs', 'b', 'c', 'd', 'e']) expect(await rowsIn(loaded, name)).toEqual([['s2']]);
    });

    it('takes the example in the manual', async () => {
      const schema = system.name === 'MariaDB' ? '' : 'CREATE SCHEMA site; CREATE VIEW site.sensors AS TABLE sensors;';
      await db.sql(`${schema} CREATE TABLE readings (ts timestamp)`);
      const page = readFileSync(join(ROOT, 'docs/connectors.md'), 'utf8');
      const [, example] = new RegExp(`## ${system.heading}\n.*?\`\`\`yaml\n(.*?)\`\`\``, 's').exec(page) ?? [];
      onTestFinished(() => void vi.unstubAllEnvs());
      vi.stubEnv('DB_PASSWORD', PASSWORD);
      const local = example.replace(/ontide(.*)@[^/]+/g, `reader$1@${HOST}:${db.port}`);
      expect(local.match(/:\/\//g)).toHaveLength(local.split(`@${HOST}:`).length - 1);
      expect(await rowsIn(await open(local), 'sensors')).toHaveLength(2);
    });

    it('names what it cannot find', async () => {
      expect(await faultOf(table('table: sensor'))).toMatch(/^1:22: .* has no table sensor\n.*Did you mean sensors\?/s);
      expect(await faultOf(table('table: sensors, columns: { rom: integer }'))).toMatch(/no column rom\n.*room/s);
      const { warnings } = await open(`tables: { sensors: "${db.url}?sslmod=require" }`);
      expect(warnings).toMatchObject([{ hint: 'Did you mean sslmode?' }]);
    });

    it('loads up to 100,000 rows, and leaves more where they are', async () => {
      await db.sql('CREATE VIEW fewer AS SELECT * FROM large WHERE id > 1');
      const loaded = await open(`tables: { large: "${db.url}", fewer: "${db.url}" }`);
      expect(loaded.tables.get('fewer')?.size).toBe(100_000);
      expect(loaded.tables.has('large')).toBe(false);
      expect(await rowsIn(loaded, 'large')).toHaveLength(100_001);
    });

    const joined = (from: string, settings = ''): ReturnType<typeof project> =>
      project({
        stream: from,
        tables: `large: { from: "${db.url}" ${settings} }`,
        mapping: map('s', 'o/{t}', { ':by': template('x/{id}') }) + map('large', 'x/{id}', { ':room': column('room') }),
        query: `SELECT ?room FROM NAMED WINDOW :w ON <s> [${TUMBLING}] WHERE { WINDOW :w { ?o :by ?x } ?x :room ?room }`,
        rows: { 's.csv': 't,id\n1,9\n2,100001\n3,0\n' },
      });

    it('gives the same answers either way, and the command then exits', async () => {
      expect(await answersOf(joined('from: s.csv', ', load: always'))).toEqual(['10: room=2', '10: room=6']);
      const { status, stdout } = await runOntide(['run', writeProject(joined('from: s.csv')), '--format', 'csv']);
      expect([status, stdout.match(/Z,\d/g)]).toEqual([0, ['Z,2', 'Z,6']]);
    });

    it('explains an answer by a row that stays in the database', async () => {
      const { stdout, stderr } = await runOntide(['why', writeProject(joined('from: s.csv')), 'room=6']);
      expect(stdout + stderr).toMatch(/large.*id = "?100001/);
    });

    it('skips the checks that would read all of a large table, and makes those that look rows up', async () => {
      const files = project({
        stream: 'from: s.csv',
        tables: `large: "${db.url}"`,
        mapping:
          map('s', 'x/{id}', { ':broke': column('t') }) +
          map('large', 'x/{id}', {
            ':room': column('room'),
            ':day': `${column('id')} ; rr:datatype xsd:date`,
            ':part': template('x/{room}'),
            'owl:sameAs': template('y/{id}'),
          }),
        ontology: `:room rdfs:domain :Sound . :broke rdfs:domain :Broken . :Sound owl:disjointWith :Broken .
          :part a owl:IrreflexiveProperty .`,
        query: 'ASK { }',
        rows: { 's.csv': 't,id\n1,9\n2,0\n' },
      });
      const { status, stdout, stderr } = await runOntide(['run', writeProject(files)]);
      expect(stderr).toMatch(/ontology.ttl:3:.*this constraint is not checked.*table large/);
      expect(stderr).toContain('owl:sameAs from table large is not applied');
      expect(stderr).toContain('not searched for rows that make no valid term');
      expect([status, [...new Set(stdout.match(/x\/\d+/g))]]).toEqual([0, ['x/9']]);
    });

    it('looks rows up again after the server restarts in mid-stream', async () => {
      const ontide = await Ontide.open(writeProject(joined('columns: { t: integer, id: integer }')));
      onTestFinished(() => ontide.close());
      const answers = (await ontide.subscribe({ query: 'q' }))[Symbol.asyncIterator]();
      const next = async (): Promise<string[]> =>
        linesOf((await answers.next()).value as Parameters<typeof linesOf>[0]);
      await ontide.push('s', [{ t: 1, id: 9 }], { watermark: new Date(11_000) });
      expect(await next()).toEqual(['10: room=2']);
      await db.stop();
      await ontide.push('s', [{ t: 12, id: 10 }], { watermark: new Date(21_000) });
      await db.start();
      expect(await next()).toEqual(['20: room=3']);
    });

    it('fails at once while the server is down, but waits for it as a service', async () => {
      const folder = writeProject({ 'ontide.yaml': table('table: sensors') });
      await db.stop();
      const serving = startOntide(['serve', folder, '--port', '0']);
      try {
        const { status, stderr } = await runOntide(['check', folder]);
        expect([status, stderr]).toEqual([1, expect.stringMatching(/ontide.yaml:1:22: .*cannot reach .*ECONNREFUSED/)]);
        await serving.printed(/Trying again/);
      } finally {
        await db.start();
      }
      await serving.printed(/^http:/);
      expect((await serving.stop()).status).toBe(0);
    });

    it('cancels a statement, and writes nothing', async () => {
      const { database } = await residenceOf(db.url, 'sensors');
      const stop = new AbortController();
      const sleeping = ask(database, system.sleep, 'string', stop.signal).catch(String);
      await expect.poll(() => db.sql(system.sleepers), PATIENTLY).toEqual(['1']);
      stop.abort();
      expect(await sleeping).toContain('cancelled');
      await expect.poll(() => db.sql(system.sleepers), PATIENTLY).toEqual(['0']);
      await expect(ask(database, 'DELETE FROM sensors')).rejects.toThrow(/read.only/i);
    });

    it('serves more cursors than its pool holds, which may be left early or cut off', async () => {
      const { database } = await residenceOf(db.url, 'large');
      const text = 'SELECT a.id FROM large a, large b';
      const cursors = Array.from({ length: 6 }, () =>
        database.query({ text, parameters: [], columns: [{ name: 'id', type: 'integer' }] })[Symbol.asyncIterator](),
      );
      for (const { done } of await Promise.all(cursors.map((cursor) => cursor.next()))) expect(done).toBe(false);
      for (const cursor of cursors.slice(1)) await cursor.return?.();
      expect(await ask(database, 'SELECT count(*) FROM sensors', 'integer')).toEqual([2]);
      await db.restart(system.name === 'MariaDB' ? 'SIGKILL' : 'SIGQUIT');
      const drained = (async () => {
        while (!(await cursors[0].next()).done);
      })();
      await expect(drained).rejects.toMatchObject({ code: 'io' });
      expect(await ask(database, 'SELECT count(*) FROM sensors', 'integer')).toEqual([2]);
    });

    it('uses TLS as the URL says', async () => {
      const cipherOf = async (url: string): Promise<Value> =>
        (await ask((await residenceOf(url, 'sensors')).database, system.cipher))[0];
      expect(await cipherOf(db.url)).toMatch(/TLS/);
      expect(await cipherOf(`${db.url}?sslmode=disable`)).toBeFalsy();
      expect(await cipherOf(`${db.url}?ssl-mode=VERIFY_CA&ssl-ca=${db.certificate}`)).toMatch(/TLS/);
      expect(await faultOf(`tables: { sensors: "${db.url}?sslmode=verify-full" }`)).toMatch(/self.signed certificate/);
    });

    it('takes a password with any characters from the environment', async () => {
      onTestFinished(() => void vi.unstubAllEnvs());
      vi.stubEnv('SECRET', PASSWORD);
      vi.stubEnv('WHOLE', asReader(`:${encodeURIComponent(PASSWORD)}`));
      vi.stubEnv('UNESCAPED', asReader(`:${PASSWORD}`).replace('%', '%25'));
      const sizeOf = async (settings: string): Promise<number> =>
        (await rowsIn(await open(`tables: { t: { table: sensors, ${settings} } }`))).length;
      expect(await sizeOf(`from: "${asReader(':${SECRET}')}"`)).toBe(2);
      expect(await sizeOf(`from: "${asReader()}?password=\${SECRET}"`)).toBe(2);
      expect(await sizeOf(`from: "${db.url}", user: reader, password: \${SECRET}`)).toBe(2);
      expect(await sizeOf('from: ${WHOLE}')).toBe(2);
      expect(await sizeOf('from: ${UNESCAPED}')).toBe(2);
      expect(await faultOf(`tables: { sensors: "${asReader()}" }`)).toContain(system.passwordVariable);
      vi.stubEnv(system.passwordVariable, PASSWORD);
      expect(await sizeOf(`from: "${asReader()}"`)).toBe(2);
    });

    it('shows no secret in a message or a plan', async () => {
      const secret = 'hunter2';
      for (const settings of [
        `from: "${asReader(`:${secret}`)}"`,
        `from: "${asReader()}?password=${secret}"`,
        `from: "${asReader()}"\n    password: ${secret}`,
        `from: "${asReader()}"\n    pasword: ${secret}`,
        `password: [${secret}]`,
        `password: "${secret}`,
        `from: "${asReader(`:${secret}`).replace(/:\d+\//, ':port/')}"`,
        `from: "${asReader(`:${secret}`).replace(/^\w+/, 'oracle')}"`,
      ]) {
        expect(await faultOf(`tables:\n  sensors:\n    ${settings}`)).not.toContain(secret);
      }
      const files = joined('from: s.csv', ', user: reader, password: ${SECRET}');
      const { stdout, stderr } = await runOntide(['explain', writeProject(files)], { env: { SECRET: PASSWORD } });
      expect(stdout).toContain('large');
      expect(stdout + stderr).not.toContain('p@ss');
    });
  });
}
