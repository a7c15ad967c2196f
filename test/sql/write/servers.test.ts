import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { scan } from '../../../src/plan/build.js';
import { call, column } from '../../../src/plan/expr.js';
import { loadProject, type Project } from '../../../src/runtime/project/project.js';
import { lexical } from '../../../src/values/lexical.js';
import type { Value } from '../../../src/values/value.js';
import * as servers from '../../support/databases.js';
import { writeProject } from '../../support/project.js';
import { lacks } from '../../support/servers.js';
import { checkLookups, checkPlans, diceFor, type ResidentTable } from './agreement.js';
import { COLUMNS, randomRows, UNUSUAL_DOUBLES } from './random-plans.js';

/** Each has two tables, whose texts have collations that are not ours, and differ from each other. */
const SERVERS = [
  {
    name: 'PostgreSQL',
    programs: servers.POSTGRES_PROGRAMS,
    start: () => servers.startPostgres(),
    texts: ['text COLLATE "en-x-icu"', 'varchar(20)'],
    types: ['bigint', 'numeric', 'float8', 'boolean', 'timestamptz', 'date'],
    doubles: UNUSUAL_DOUBLES,
    quote: (text: string) => `'${text.replaceAll("'", "''")}'`,
    utc: 'Z',
  },
  {
    name: 'MariaDB',
    programs: servers.MARIADB_PROGRAMS,
    start: () => servers.startMariadb(),
    texts: ['varchar(20) COLLATE utf8mb4_general_ci', 'text COLLATE utf8mb4_unicode_ci'],
    types: ['bigint', 'decimal(30, 9)', 'double', 'boolean', 'datetime(6)', 'date'],
    doubles: [],
    quote: (text: string) => `'${text.replace(/['\\]/g, '\\$&')}'`,
    utc: '',
  },
];

for (const { name, programs, start, texts, types, doubles, quote, utc } of SERVERS) {
  describe.skipIf(lacks(...programs))(`SQL for ${name}`, { timeout: 600_000 }, () => {
    let server: servers.TestDatabase;
    let project: Project;
    let tables: ResidentTable[];

    function literal(value: Value, place: number): string {
      const { type } = COLUMNS[place];
      if (value === null || type === 'boolean') return String(value);
      if (type === 'timestamp') return quote(lexical(type, value).replace('Z', utc));
      return quote(type === 'double' ? String(value) : lexical(type, value));
    }

    beforeAll(async () => {
      server = await start();
      const all = texts.map((_, i) => randomRows(diceFor(i + 1), 25, doubles));
      for (const [i, rows] of all.entries()) {
        const columns = COLUMNS.map((column, place) => `${column.name} ${[texts[i], ...types][place]}`);
        const values = rows.map((row) => `(${row.map(literal).join(', ')})`);
        await server.sql(`CREATE TABLE t${i} (${columns.join(', ')}); INSERT INTO t${i} VALUES ${values.join(', ')}`);
      }
      const entries = all.map((_, i) => `t${i}: { from: "${server.url}", table: t${i}, load: never }`);
      project = await loadProject(writeProject({ 'ontide.yaml': `tables: { ${entries.join(', ')} }` }));
      tables = all.map((rows, i) => {
        const residence = project.catalog.sources.find((source) => source.name === `t${i}`)?.residence;
        return { rows, residence: residence ?? expect.fail('the table was read into memory') };
      });
    }, 120_000);

    afterAll(async () => {
      await project?.close();
      await server?.remove();
    });

    test('random plans give the rows that the engine does', async () => {
      expect(await checkPlans(tables)).toBeGreaterThan(0.4);
    });

    test.each(['exists', 'optional', 'join'] as const)(
      '%s tells apart texts that a collation does not',
      async (kind) => {
        await checkPlans(tables, ([a, b]) => {
          const inputs = [scan(a, 'a'), scan(b, 'b')].map((rows) => ({ ...rows, columns: rows.columns.slice(0, 1) }));
          const condition = call('sameTerm', ...inputs.map(({ columns }) => column(columns[0])));
          return { kind, inputs, condition, name: 'found' };
        });
      },
    );

    test('a look-up finds the rows with its keys', async () => {
      for (const table of tables) await checkLookups(table);
    });
  });
}
