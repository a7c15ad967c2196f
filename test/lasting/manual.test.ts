// The examples of the page on lasting facts give the answers that it shows.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/command.js';
import { EX, PREFIXES } from '../support/project.js';
import { answersOf } from '../support/readings.js';

const PAGE = readFileSync(join(ROOT, 'docs/lasting-facts.md'), 'utf8');
const [, rows] = /```csv\n([^]*?)```/.exec(PAGE)!;
const examples = Array.from(PAGE.matchAll(/```sparql\n([^]*?)```\n\n((?:\|.*\n)+)/g), ([, query, table]) => ({
  query,
  answers: Array.from(
    table.matchAll(/(\d\d:\d\d) +\| `(.*)`/g),
    ([, time, answer]) => `${Date.parse(`2026-03-01T${time}Z`) / 1000}: ${answer}`,
  ),
}));

test('every query is followed by its answers', () => {
  expect(examples).toHaveLength(PAGE.split('```sparql').length - 1);
});

test.each(examples)('example %#', async ({ query, answers }) => {
  const files = {
    'ontide.yaml': 'streams: { log: { from: log.csv, time: ts } }\nmappings: [mapping.ttl]\nqueries: [q.rq]',
    'log.csv': rows,
    'mapping.ttl': `${PREFIXES}
:log rr:logicalTable [ rr:tableName "log" ] ; rr:subjectMap [ rr:template "${EX}event/{machine}/{ts}" ] ;
  rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "${EX}{kind}" ] ] ,
    [ rr:predicate :of ; rr:objectMap [ rr:template "${EX}{machine}" ] ] .`,
    'q.rq': PREFIXES + query,
  };
  expect(await answersOf(files)).toEqual(answers);
});
