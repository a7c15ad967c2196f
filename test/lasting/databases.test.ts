// The nodes that order rows in time stay in the engine, whatever lies in a database below them.

import { afterEach, expect, test, vi } from 'vitest';
import { withTerms } from '../../src/runtime/answers/answer-terms.js';
import { DEFAULT_TICK } from '../../src/values/time.js';
import { storedService } from '../runtime/durable/support.js';
import { EX, PREFIXES, writeProject, type Files } from '../support/project.js';
import { answersOf, linesOf } from '../support/readings.js';
import { filesFor, IS_ON, over, rowsOf } from './project.js';

afterEach(() => vi.unstubAllEnvs());

const BY_ROOM = 'HOLDS { [] a :On ; :of ?y . ?y :in ?x } UNTIL { [] a :Off ; :of ?z . ?z :in ?x }';

test.each([
  [over('NOW', BY_ROOM, { operator: 'DSTREAM', select: '?y' }), ['5: y=:t1', '5: y=:t2']],
  [
    over('RANGE PT2S STEP PT10S', IS_ON, { select: '?room', rest: '?x :in ?room' }),
    ['10: room=:hall', '10: room=:lab'],
  ],
  [over('NOW', `HOLDS { ?x :in :lab } UNTIL { [] a :On ; :of ?x }`, { operator: 'DSTREAM' }), ['3: x=:t3']],
  [`${PREFIXES}SELECT ?y { GRAPH <a> { AT ?t { [] a :Tick ${BY_ROOM} } } }`, ['y=:t3']],
])('lasting facts look rows up in a table that is not loaded: %#', async (query, answers) => {
  const base = filesFor(query, { a: 'On1@1 On2@2 On3@3 Off2@5 Tick0@7' });
  const files: Files = {
    ...base,
    'ontide.yaml': `${base['ontide.yaml'] as string}tables: { things: { from: things.csv, key: [n] } }`,
    'things.csv': 'n,room\n1,hall\n2,hall\n3,lab\n',
    'mapping.ttl': `${base['mapping.ttl'] as string}
:things rr:logicalTable [ rr:tableName "things" ] ; rr:subjectMap [ rr:template "${EX}t{n}" ] ;
  rr:predicateObjectMap [ rr:predicate :in ; rr:objectMap [ rr:template "${EX}{room}" ] ] .`,
  };
  vi.stubEnv('ONTIDE_TABLE_MEGABYTES', '0');
  expect(await answersOf(files)).toEqual(answers);
});

test('one-shot queries over a store order its rows, with the late ones in their places', async () => {
  const { service, push } = await storedService(writeProject(filesFor(over('NOW'))), { rowsOf });
  await push('On1@1 On2@2 Tick0@10');
  await push('Off1@5 On3@4');
  async function ask(select: string, pattern: string): Promise<string[]> {
    const lines = [];
    for await (const part of service.query(`${PREFIXES}SELECT ${select} { GRAPH <a> { ${pattern} } }`).parts) {
      lines.push(...linesOf(withTerms('q', part, DEFAULT_TICK)));
    }
    return lines;
  }
  expect(await ask('?x', `AT ?t { [] a :Tick ${IS_ON} }`)).toEqual(['x=:t2', 'x=:t3']);
  expect(await ask('?x ?y', '{ [] a :On ; :of ?x } NEXT { [] :of ?y }')).toEqual([
    'x=:t1 y=:t2',
    'x=:t2 y=:t3',
    'x=:t3 y=:t1',
  ]);
  const starql = `${PREFIXES}CREATE STREAM s AS SELECT ?x FROM STREAM a [NOW-1min, NOW]->1min HAVING GRAPH max { [] :of ?x }`;
  expect(() => service.query(starql)).toThrow('not supported in a one-shot query');
});
