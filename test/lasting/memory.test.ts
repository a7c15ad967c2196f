// Memory follows the facts that hold. The probe pushes a hundred rows a second, each with a fresh and long `id`.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProgram } from '../support/command.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';

const FILES = {
  'ontide.yaml': `
streams:
  s: { columns: { t: integer, id: string, sensor: string, v: integer }, time: { column: t, unit: s }, key: [id, t] }
mappings: [mapping.ttl]
queries: [q.rq]`,
  'mapping.ttl': `${PREFIXES}
:s rr:logicalTable [ rr:tableName "s" ] ; rr:subjectMap [ rr:template "${EX}o/{id}/{t}" ] ;
  rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] ,
    [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}{sensor}" ] ] .`,
};

async function bytesKeptPerRow(window: string, pattern: string): Promise<number> {
  const query = `${PREFIXES}SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW :w ON <s> [${window}] { WINDOW :w { ${pattern} } }`;
  const probe = [join(import.meta.dirname, '../laws/memory-probe.js'), writeProject({ ...FILES, 'q.rq': query })];
  const args = ['--expose-gc', '--max-old-space-size=64', ...probe, 'rows', '20000'];
  const { status, stdout, stderr } = await startProgram(process.execPath, args).ended;
  expect(status, stderr).toBe(0);
  return (JSON.parse(stdout) as { bytesPerRow: number }).bytesPerRow;
}

test.each([
  ['RANGE PT10S STEP PT5S', 'HOLDS { HOLDS { ?o :by ?sensor } UNTIL { [] :by ?sensor } } FOR PT3S'],
  ['UNBOUNDED STEP PT5S', 'HOLDS { [] :by ?sensor ; :v ?v } UNTIL { [] :by ?sensor } FOR P1D'],
  ['ROWS 1 STEP P1D', 'HOLDS { ?o :by ?sensor } UNTIL { [] :by ?sensor }'],
])('keeps nothing of facts that are over: [%s] %s', async (window, pattern) => {
  expect(await bytesKeptPerRow(window, pattern)).toBeLessThan(30);
});

test('is seen to keep every fact that nothing ends', async () => {
  expect(await bytesKeptPerRow('NOW', 'HOLDS { ?o :by ?sensor }')).toBeGreaterThan(300);
});
