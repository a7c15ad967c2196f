// PipelineDB's forms, on the rows of support.ts.

import { expect, it } from 'vitest';
import { RunningQuery } from '../../../src/engine/running-query.js';
import { batchOf, rowsOf } from '../../../src/values/batch.js';
import { answers, compiled, faultOf } from './support.js';

const CLOSED = '0: 2 | 1: 3 | 3: 3 | 4: 3 | 6: 1 | 7: 1';
const OPEN = '0: 2 | 1: 3 | 2: 1 | 3: 2 | 4: 3 | 5: 1 | 6: 0 | 7: 1';
const COUNTS = 'CREATE VIEW counts WITH (action = materialize) AS SELECT k, count(*) FROM s GROUP BY k;';

it.each([
  ["CREATE VIEW q WITH (sw = '2 seconds', step_factor = 10) AS SELECT count(*) FROM s", CLOSED],
  ["CREATE CONTINUOUS VIEW q WITH (max_age = '00:00:02') AS SELECT count(*) FROM s", CLOSED],
  ["SELECT count(*) FROM s WHERE (arrival_timestamp > clock_timestamp() - interval '2 seconds')", OPEN],
  ["SELECT count(*) FROM s WHERE arrival_timestamp > now() - '2 seconds'", OPEN],
  ["SELECT count(*) FROM s WHERE now() - _time < interval '2 seconds'", OPEN],
  ["SELECT count(*) FROM s WHERE _time + interval '2 seconds' >= now()", CLOSED],
  ["SELECT count(*) FROM s WHERE now() < interval '2 seconds' + _time", OPEN],
  ["SELECT count(*) FROM s WHERE _time BETWEEN now() - interval '2 seconds' AND now()", CLOSED],
  ["SELECT count(*) FROM s x WHERE t < 9 AND now() - interval '2' second <= x._time", CLOSED],
  [
    "SELECT count(*) FROM s [RANGE 4 SLIDE 2] WHERE _time > now() - interval '2 seconds'",
    '0: 2 | 2: 1 | 4: 3 | 6: 0 | 8: 1',
  ],
  [
    "SELECT name, w FROM names LEFT JOIN r USING (k) WHERE arrival_timestamp > now() - interval '1 second'",
    '1: Ant 10 | 3: Bee 20 | 5: Ant 30',
  ],
  [
    "CREATE VIEW t WITH (action=transform) AS SELECT w / 10 AS n FROM r; q: SELECT sum(n) FROM output_of('t')",
    '1: 1 | 3: 3 | 5: 6',
  ],
  [
    `${COUNTS} CREATE CONTINUOUS TRANSFORM q AS SELECT w, count FROM r JOIN counts USING (k)`,
    '1: 10 2 | 3: 20 3 | 5: 30 2',
  ],
  [
    `${COUNTS} q: SELECT (new).k, (old).count AS was, (new).count FROM output_of('counts')`,
    '0: a - 1, b - 1 | 1: a 1 2 | 3: b 1 3 | 4: - - 1 | 7: a 2 3',
  ],
  [
    `CREATE VIEW recent WITH (sw = '1 second') AS SELECT k, count(*) FROM s GROUP BY k;
     q: SELECT (old).k FROM output_of('recent') WHERE (new).count IS NULL`,
    '2: b | 3: a | 5: b | 6: -',
  ],
  ["total: SELECT sum(w) FROM r; q: SELECT (new).sum - (old).sum FROM output_of('total')", '1: - | 3: 20 | 5: 30'],
  ['CREATE FOREIGN TABLE s (k text, v bigint) SERVER pipelinedb; q: SELECT k FROM s WHERE v = 1', '0: a'],
])('%s', async (script, expected) => expect(await answers(script)).toBe(expected));

it('declares a stream that is stamped on arrival', async () => {
  const script = 'CREATE STREAM hits (url varchar(80), ms double precision, at timestamptz); q: SELECT url FROM hits';
  const stream = (await compiled(script)).project.streams.find(({ source }) => source.name === 'hits');
  expect(stream).toMatchObject({ files: [], source: { time: undefined } });
  expect(stream?.source.columns.map(({ type }) => type)).toEqual(['string', 'double', 'timestamp']);
});

it.each([
  ['CREATE VIEW q WITH (action=transform) AS SELECT count(*) FROM s', '1:13: a transform can only filter'],
  [
    "CREATE VIEW q WITH (action=transform, sw='1 day') AS SELECT v FROM s",
    '1:42: a transform takes each row by itself',
  ],
  ["CREATE VIEW q WITH (ttl='1 day') AS SELECT count(*) FROM s", '1:21: the option ttl is not supported'],
  ['CREATE VIEW q WITH (acton=transform) AS SELECT v FROM s', '1:21: unknown option acton'],
  ["CREATE VIEW q WITH (sw='1 fortnight') AS SELECT v FROM s", "1:24: '1 fortnight' is not a duration"],
  ["CREATE VIEW q WITH (sw='1 day') AS SELECT * FROM names", '1:24: this view names no stream for sw'],
  [
    "CREATE TRANSFORM q AS SELECT v FROM s THEN EXECUTE PROCEDURE f('x')",
    '1:39: THEN EXECUTE PROCEDURE is not supported',
  ],
  ["a: SELECT sum(v) FROM s; q: SELECT (delta).sum FROM output_of('a')", '1:37: (delta) is not supported'],
  ["a: SELECT v FROM s; q: SELECT (new).v FROM output_of('a')", '1:54: a has no old and new rows'],
  ['CREATE FOREIGN TABLE p (x int) SERVER other', '1:39: the foreign server other is not supported'],
  ['CREATE STREAM p (x jsonb)', '1:20: the type jsonb is not supported'],
  ['CREATE STREAM s (k int)', '1:18: the project file gives the column k another type'],
  ['INSERT INTO s VALUES (1)', '1:1: INSERT is not supported'],
])('refuses %s', async (script, fault) => expect((await faultOf(script)).slice(0, fault.length)).toBe(fault));

it('keeps constant space for each group of a synopsis, all of which is in its checkpoint', async () => {
  const { query } =
    await compiled(`SELECT k, count(*), avg(v), min(v), max(v), stddev(v), count(DISTINCT v) AS different,
    percentile_cont(0.9) WITHIN GROUP (ORDER BY v), topk_agg(v, 3) FROM s GROUP BY k`);
  const running = new RunningQuery(query.program, { givesCheckpoints: true });
  const ROWS = 20_000;
  const sizes = [0, 1, 2, 3, 4, 5].map((time) => {
    const rows = Array.from({ length: ROWS }, (_, i) => [time, `k${i % 2}`, 1e6 + (((time * ROWS + i) * 7919) % 1e6)]);
    running.append('s', { ...batchOf(rows, 3), times: new Float64Array(ROWS).fill(time) });
    running.advance('s', time + 1);
    expect(running.next()?.rows.size).toBe(2);
    return running.checkpoint()?.state.length as number;
  });
  expect(sizes[5]).toBeLessThan(1.1 * sizes[1]);
});

it.each([
  'SELECT k, sum(v) FROM s GROUP BY k',
  'SELECT ISTREAM(k, v) FROM s ORDER BY v DESC LIMIT 2 OFFSET 1',
  'SELECT k, v FROM s ORDER BY v LIMIT 3',
  'a: SELECT k, max(v) AS v FROM s GROUP BY k; q: SELECT DSTREAM(k) FROM a WHERE v >= ALL (SELECT v FROM a)',
  'a: SELECT v FROM s [PARTITION BY k ROWS 2]; q: SELECT count(*) FROM a x, a y WHERE x.v < y.v',
])('goes on from a checkpoint at any instant as from the rows: %s', async (text) => {
  const { program } = (await compiled(text)).query;
  const feed = (running: RunningQuery, time: number) => {
    const rows = [0, 1].map((i) => [time, `k${(time + i) % 3}`, (time * 5 + i * 3) % (7 + time)]);
    running.append('s', { ...batchOf(rows, 3), times: new Float64Array(2).fill(time) });
    running.advance('s', time + 1);
    return rowsOf(running.next()!.rows);
  };
  const steady = new RunningQuery(program, { givesCheckpoints: true });
  feed(steady, 0);
  for (let time = 1; time < 12; time++) {
    const checkpoint = steady.checkpoint();
    expect(checkpoint).toBeDefined();
    const resumed = new RunningQuery(program, { checkpoint, after: time - 1, began: 0 });
    expect(feed(resumed, time)).toEqual(feed(steady, time));
  }
});
