import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Ontide, OntideError, replay, type Answer, type BadRow } from '../src/index.js';
import { COUNT, liveProject, readings, second, SUM } from './runtime/live-project.js';
import { EX, PREFIXES, writeProject } from './support/project.js';
import { linesOf } from './support/readings.js';

async function open(folder: string): Promise<Ontide> {
  const ontide = await Ontide.open(folder);
  onTestFinished(() => ontide.close());
  return ontide;
}

async function linesIn(answers: AsyncIterable<Answer>): Promise<string[]> {
  const lines: string[] = [];
  for await (const answer of answers) lines.push(...linesOf(answer));
  return lines;
}

describe('the library', () => {
  it('yields what a subscription had received when it was closed', async () => {
    const ontide = await open(liveProject(SUM));
    const subscription = await ontide.subscribe({ query: 'q' });
    await ontide.push('a', readings('5@1 7@4'), { watermark: new Date(10_000) });
    await ontide.settled();
    subscription.close();
    await ontide.watermark('a', second(20));
    await ontide.settled();
    expect(subscription.vars).toEqual(['sum']);
    expect(await linesIn(subscription)).toEqual(['10: sum=12']);
  });

  it('gives a new subscription no instant that was complete already', async () => {
    const ontide = await open(liveProject(SUM));
    await ontide.register('count', COUNT);
    await ontide.push('a', readings('1@1 1@11 1@12'));
    const lines = linesIn(await ontide.subscribe({ query: 'count' }));
    await ontide.watermark('a', second(20));
    await ontide.settled();
    await ontide.close();
    expect(await lines).toEqual(['20: n=2']);
  });

  it('rejects bad input with an OntideError, and every call once it is closed', async () => {
    const ontide = await open(liveProject(SUM));
    await expect(ontide.subscribe({ text: 'SELECT {' })).rejects.toMatchObject({ location: { line: 1, column: 8 } });
    await expect(ontide.watermark('a', new Date(NaN))).rejects.toBeInstanceOf(OntideError);
    await ontide.close();
    await expect(ontide.push('a', [])).rejects.toThrow('stopped');
  });

  it('replays files, and tells of bad rows and totals', async () => {
    const folder = liveProject(SUM, [], { 'monday.csv': 'id,v,t\n1,5,1\n2,x,2\n' });
    const badRows: BadRow[] = [];
    let totals: unknown;
    const answers = replay(folder, {
      sources: { a: join(folder, 'monday.csv') },
      until: second(20),
      onBadRow: (row) => badRows.push(row),
      onTotals: (counts) => (totals = counts),
    });
    expect(await linesIn(answers)).toEqual(['10: sum=5', '20: sum=0']);
    expect(badRows).toMatchObject([{ kind: 'rejected', source: 'a', line: 3 }]);
    expect(totals).toMatchObject({ a: { read: 2, accepted: 1, rejected: 1 } });
  });
});

describe('a row of which a mapping makes a term that is not valid', () => {
  it('is reported with its line, and keeps its other triples', async () => {
    const folder = writeProject({
      'ontide.yaml': 'streams:\n  a: { from: a.csv, time: { column: t, unit: s } }\nmappings: [m.ttl]\nqueries: [q.rq]',
      'a.csv': `t,v,link\n1,5,${EX}good\n2,7,${EX}not good\n`,
      'm.ttl': `${PREFIXES}:m rr:logicalTable [ rr:tableName "a" ] ; rr:subjectMap [ rr:template "${EX}{t}" ] ;
        rr:predicateObjectMap [ rr:predicate :v ; rr:objectMap [ rr:column "v" ] ] ,
          [ rr:predicate :link ; rr:objectMap [ rr:column "link" ; rr:termType rr:IRI ] ] .`,
      'q.rq': SUM,
    });
    const bad: BadRow[] = [];
    expect(await linesIn(replay(folder, { onBadRow: (row) => bad.push(row) }))).toEqual(['10: sum=12']);
    expect(bad).toMatchObject([{ kind: 'incomplete', line: 3, message: expect.stringContaining('not good') }]);
  });
});
