// Every row has a fresh IRI of over 300 characters. The service runs in a small heap, and its state is weighed.

import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startProgram } from '../support/command.js';
import { EX, PREFIXES, writeProject } from '../support/project.js';

const ROWS = 20_000;
const IRI_LENGTH = 300;
/** Compiled code and other costs that do not go on growing come to less than this. */
const NOISE_PER_ROW = 30;

const MAPPING = `${PREFIXES}
:readings rr:logicalTable [ rr:tableName "s" ] ;
  rr:subjectMap [ rr:template "${EX}o/{id}/{t}" ] ;
  rr:predicateObjectMap
    [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] ,
    [ rr:predicate :about ; rr:objectMap [ rr:template "${EX}batch/{id}" ] ] ,
    [ rr:predicate :by ; rr:objectMap [ rr:template "${EX}{sensor}" ] ] .`;

const STREAMS = {
  rows: 'columns: { t: integer, id: string, sensor: string, v: integer }, time: { column: t, unit: s }, key: [id, t]',
  graphs: 'format: trig',
};

async function bytesKeptPerRow(form: keyof typeof STREAMS, query: string): Promise<number> {
  const project = writeProject({
    'ontide.yaml': `streams: { s: { ${STREAMS[form]} } }\nmappings: [${form === 'rows' ? 'mapping.ttl' : ''}]\nqueries: [q.rq]`,
    'mapping.ttl': MAPPING,
    'q.rq': PREFIXES + query,
  });
  const probe = [join(import.meta.dirname, 'memory-probe.js'), project, form, String(ROWS)];
  const flags = ['--expose-gc', '--max-old-space-size=64'];
  const { status, stdout, stderr } = await startProgram(process.execPath, [...flags, ...probe]).ended;
  expect(status, stderr).toBe(0);
  const { answers, bytesPerRow } = JSON.parse(stdout) as { answers: number; bytesPerRow: number };
  expect(answers).toBeGreaterThan(0);
  return bytesPerRow;
}

const over = (window: string, name = ':w'): string => `FROM NAMED WINDOW ${name} ON <s> [${window}]`;
const SLIDING = 'RANGE PT10S STEP PT5S';

describe('law 3: memory follows the windows', () => {
  it.each<[string, keyof typeof STREAMS, string]>([
    [
      'a join of two windows, grouped by a fresh IRI',
      'rows',
      `SELECT ?batch (MAX(?v) AS ?most) ${over(SLIDING)} ${over('ROWS 300 STEP PT5S', ':last')}
       { WINDOW :w { ?o :about ?batch ; :v ?v } WINDOW :last { ?other :about ?batch } } GROUP BY ?batch`,
    ],
    [
      'OPTIONAL, NOT EXISTS, a path and LIMIT',
      'rows',
      `SELECT ?o ?v ${over(SLIDING)} ${over('RANGE PT5S STEP PT5S', ':new')} {
         WINDOW :w { ?o :about+ ?batch OPTIONAL { ?other :about ?batch ; :v ?v } }
         FILTER NOT EXISTS { WINDOW :new { ?o :by ?sensor } }
       } ORDER BY ?v LIMIT 3`,
    ],
    [
      'a partition for each fresh IRI, within a range',
      'rows',
      `SELECT (COUNT(*) AS ?n) ${over(`PARTITION BY :about ROWS 1 ${SLIDING}`)} { WINDOW :w { ?o :v ?v } }`,
    ],
    [
      'an RDF stream with blank nodes',
      'graphs',
      `SELECT ?sensor (SUM(?v) AS ?sum) ${over(SLIDING)} { WINDOW :w { ?o :by ?sensor ; :result [ :v ?v ] } }
       GROUP BY ?sensor`,
    ],
    [
      'aggregates over an UNBOUNDED window',
      'rows',
      `SELECT ?sensor (COUNT(?o) AS ?n) (AVG(?v) AS ?mean) (MIN(?o) AS ?first) (MAX(?v) AS ?most)
       ${over('UNBOUNDED STEP PT5S')} { WINDOW :w { ?o :by ?sensor ; :v ?v } } GROUP BY ?sensor`,
    ],
  ])('keeps nothing of old rows in %s', async (_, form, query) => {
    expect(await bytesKeptPerRow(form, query)).toBeLessThan(NOISE_PER_ROW);
  });

  it('is seen to keep every IRI for a query that needs them all', async () => {
    const query = `SELECT (COUNT(DISTINCT ?batch) AS ?n) ${over('UNBOUNDED STEP PT5S')} { WINDOW :w { ?o :about ?batch } }`;
    expect(await bytesKeptPerRow('rows', query)).toBeGreaterThan(IRI_LENGTH);
  });
});
