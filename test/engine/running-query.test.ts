import { expect, test } from 'vitest';
import { RunningQuery } from '../../src/engine/running-query.js';
import { batchOf } from '../../src/values/batch.js';
import { compile } from '../compiler/plant.js';

const at = (second) => ({ ...batchOf([[second * 1e6, 's1', 1, null]], 4), times: new Float64Array([second * 1e6]) });

function instantsGiven(running) {
  const seconds = [];
  for (let answer; seconds.length < 100 && (answer = running.next());) seconds.push(answer.time / 1e6);
  return seconds;
}

test.each([
  'FROM "1970-01-01T00:00:03Z" TO "1970-01-01T00:00:10Z"',
  'FROM "1970-01-01T00:00:03Z" TO "1970-01-01T00:00:10Z" STEP PT10S',
  'FROM NOW-PT2H TO NOW-PT1H STEP PT10S',
])('a window that needs no more rows still decides where a replay stops: [%s]', (window) => {
  const { program } = compile(`SELECT (COUNT(*) AS ?n) ON keyed FROM NAMED WINDOW :old ON <plain> [${window}]
    { { WINDOW :w { ?o :reads ?v } } UNION { WINDOW :old { ?o :reads ?v } } }`);
  const running = new RunningQuery(program);
  running.append('keyed', at(1));
  running.advance('keyed', Infinity);
  running.append('plain', at(15));
  running.advance('plain', 15e6);
  const early = instantsGiven(running);
  running.append('plain', at(35));
  running.advance('plain', Infinity);
  expect([[...early, ...instantsGiven(running)], running.done]).toEqual([[10, 20, 30, 40], true]);
});

test.each(['ROWS 3', 'UNBOUNDED'])(
  'resuming before the first instant of [%s] invents none to differ from',
  (window) => {
    const { program } = compile(`REGISTER ISTREAM :q AS ASK FROM NAMED WINDOW :w ON <keyed> [${window}]
    { WINDOW :w { ?o :reads ?v } FILTER (?v > 5) }`);
    const running = new RunningQuery(program, { began: 0, after: 1e6 });
    running.append('keyed', at(3));
    running.advance('keyed', 4e6);
    expect(running.next()).toMatchObject({ time: 3e6, rows: { size: 1 } });
  },
);
