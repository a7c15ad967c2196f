// The queries of the page on sequences give the answers that it shows, on the turbine example.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replay } from '../src/index.js';
import { ROOT } from './support/command.js';
import { PREFIXES, writeProject } from './support/project.js';

const TURBINE = 'http://example.org/turbine#';
const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const shown = read('docs/sequences.md').matchAll(/^```sparql\n([^]*?)^```\n\n```text\n([^]*?)^```/gm);
const cases = Array.from(shown, ([, query, answers]) => [query, answers]);

function projectWith(query: string): string {
  const files = readdirSync(join(ROOT, 'examples/turbine')).map((name) => [name, read(`examples/turbine/${name}`)]);
  const settings = read('examples/turbine/ontide.yaml').replace(/^ontologies:[^]*/m, '');
  return writeProject({
    ...(Object.fromEntries(files) as Record<string, string>),
    'ontide.yaml': `${settings}ontologies: [turbine.ttl]\nqueries: [q.rq]\n`,
    'turbine.ttl': read('ontologies/turbine.ttl'),
    'q.rq': `${PREFIXES} PREFIX : <${TURBINE}> PREFIX sosa: <http://www.w3.org/ns/sosa/>\n${query}`,
  });
}

test.each([...cases, [read('queries/turbine/unacknowledged.rq'), '10:33:10  turbine/west\n']])(
  '%s',
  async (query, answers) => {
    const warnings: unknown[] = [];
    let given = '';
    for await (const { time, bindings } of replay(projectWith(query), { onWarning: (it) => warnings.push(it) })) {
      for (const row of bindings) {
        const cells = Object.values(row).map(({ value }) =>
          value.replace(TURBINE, ':').replace('http://example.org/', ''),
        );
        const numbered = cells.map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell)));
        given += `${[String(time).slice(11, 19), ...numbered].join('  ')}\n`;
      }
    }
    expect([given, warnings]).toEqual([answers, []]);
  },
);
