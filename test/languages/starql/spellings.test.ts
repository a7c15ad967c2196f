import { describe, expect, test } from 'vitest';
import { answersTo, projectOf, replayed, ROWS } from './support.js';

const FROM = 'FROM STREAM readings [NOW-10s, NOW]->10s';
const SENSORS = `${FROM} WHERE { ?s a :Sensor }`;
const having = (formula: string, head = '?s', from = SENSORS): string =>
  `CREATE STREAM q AS SELECT ${head} ${from} SEQUENCE BY StdSeq AS seq HAVING ${formula}`;
const PAIR = 'GRAPH i { ?s :v ?x } AND GRAPH j { ?s :v ?y }';
const READINGS = 'EXISTS i IN seq: GRAPH i { ?s :v ?v }';

describe('a formula', () => {
  test.each([
    `FORALL i, j IN seq ?x,?y(IF ((${PAIR}) AND i < j) THEN ?x <= ?y)`,
    `forall i, j in SEQ, ?x, ?y if ${PAIR} and i<j then ?x<=?y`,
    `FORALL i < j IN seq, ?x, ?y:IF ${PAIR} THEN ?x <= ?y`,
    `FORALL i < j IN seq:FORALL ?x ?y: IF ${PAIR} THEN (?y - ?x) * 2 >= 0`,
    `FORALL i IN seq, j IN seq, ?x, ?y (${PAIR} AND i < j AND ?x <= ?y)`,
    `FORALL i < j IN seq, ?x, ?y (${PAIR} AND ?x <= ?y)`,
    `FORALL ?i < ?j IN seq, ?x, ?y: IF GRAPH ?i { ?s :v ?x } AND GRAPH j { ?s :v ?y . } THEN ?x <= ?y`,
    `NOT EXISTS i, j IN seq, ?x, ?y: 0 <= i < j <= max AND ${PAIR} AND ?x - ?y > 1`,
    `EXISTS k IN seq: k = max AND FORALL i < j IN seq, ?x, ?y: IF (i, j <= k AND ${PAIR}) THEN ?x <= ?y`,
    `NOT EXISTS i, j IN seq ?x, ?y (i + 1 = j AND ${PAIR} AND IF(?x > 0, ?x, 0) IN (7, 9)) AND NOT GRAPH max { ?s :v 7 }`,
    'GRAPH max-1 { ?s :v "3"^^XSD:INTEGER }',
    'GRAPH 1 IN readings { ?s :v [] }',
    'EXISTS i IN seq (GRAPH i { ?s :v 1 } AND GRAPH i+1 IN seq { ?s :v 2 })',
    'EXISTS i IN seq, ?x: GRAPH i { ?s :v ?x } AND (?x = 1 || ?x = 100) && SECONDS(NOW()) = 10',
    'PREVIOUS GRAPH { ?s :v 3 } OR GRAPH { ?s :v 0 } AND 1 = 2',
    'NOT GRAPH { ?s :v 7 } SINCE GRAPH { ?s :v 2 }',
    'ONCE (GRAPH { ?s :v 1 } AND NEXT (NOT GRAPH { ?s :v 7 } UNTIL GRAPH { ?s :v 3 }))',
    'HISTORICALLY (ALWAYS NOT GRAPH { ?s :v 9 } AND NOT EVENTUALLY GRAPH { ?s :v 7 })',
  ])('holds of the sensor that rises: %s', async (formula) => {
    expect(await answersTo(having(formula))).toEqual(['10: s=:a']);
  });

  test('gives a free index as a variable', async () => {
    expect(await answersTo(having('GRAPH ?i { ?s :v 7 }', '*'))).toEqual(['10: i=2 s=:b', '10: i=4 s=:b']);
  });

  test('keeps apart the variables that share a name', async () => {
    const formula = 'GRAPH 0 { ?s :v ?x } AND (EXISTS s IN seq, ?x: GRAPH s { ?s :v ?x } AND ?x = 3)';
    expect(await answersTo(having(formula, '?s ?x'))).toEqual(['10: s=:a x=1']);
  });
});

describe('a macro', () => {
  const MACROS = `
    CREATE AGGREGATE MONOTONIC:HAVING ($var, $attr) AS
    HAVING FORALL i < j IN SEQ1, ?x, ?y: IF GRAPH i { $var $attr ?x } AND GRAPH j { ?var $attr ?y } THEN ?x <= ?y
    CREATE AGGREGATE OPERATOR reads(?sensor, k, ?least) AS EXISTS ?x (GRAPH k { ?sensor :v ?x } AND ?x * 2 >= ?least * 2)
    CREATE AGGREGATE OPERATOR ever(?x, ?y) AS EXISTS i IN seq (reads(?x, i, ?y))`;
  const from = `${FROM} WHERE { ?x a :Sensor ; :limit ?y }`;

  test.each([
    ['MONOTONIC:HAVING(?x, :v)', ':a'],
    ['monotonic.having(?x, <http://example.org/v>)', ':a'],
    ['NOT MONOTONIC:HAVING(?x, :v) AND MONOTONIC:HAVING(:a, :v)', ':b'],
    ['ever(?x, 4 + 4)', ':b'],
    ['ever(?x, ?y) AND NOT reads(?x, max, 0)', ':a'],
  ])('captures no variable of its caller: %s', async (formula, sensor) => {
    expect(await answersTo(having(formula, '?x', from) + MACROS)).toEqual([`10: x=${sensor}`]);
  });
});

describe('a head', () => {
  test.each([
    [
      '{ ?s AVG(?v) (MAX(?v) - MIN(?v)) AS ?spread }',
      'GROUP BY ?s HAVING AGGREGATE MAX(?v) < 5',
      'avg_v=2 s=:a spread=2',
    ],
    ['?s, (SUM(?v) AS ?sum)', 'GROUP BY HAVING AGGREGATE NOT ?sum < 9 AND (COUNT(*) = 3 OR 1 = 2)', 's=:b sum=23'],
    ['?s', 'HAVING PearsonCorrelation(?v, -?v) < 0 AND median(?v) = 7', 's=:b'],
    ['?s', 'GROUP BY ?s HAVING AGGREGATE NOT MIN(?v) / (MIN(?v) - 1) > 0', 's=:a'],
    ['{ COUNT(DISTINCT ?v) AS ?n "x"@en AS ?tag }', '', 'n=5 tag=x'],
    ['DISTINCT { ?v > 0 AS ?positive }', '', 'positive=true'],
  ])('SELECT %s %s', async (head, rest, answer) => {
    expect(await answersTo(having(`${READINGS} ${rest}`, head, FROM))).toEqual([`10: ${answer}`]);
  });

  test.each([
    ['GRAPH NOW { ?s :most MAX(?v) }', [':a :most 3', ':b :most 9']],
    ['DISTINCT GRAPH NOW { ?s rdf:value (MAX(?v) - MIN(?v)) . }', [':a rdf:value 2', ':b rdf:value 2']],
    ['{ :site :is :busy }', [':site :is :busy']],
  ])('CONSTRUCT %s', async (head, triples) => {
    const lines = await answersTo(`CREATE STREAM q AS CONSTRUCT ${head} ${FROM} HAVING ${READINGS}`);
    const spelled = lines.map((line) => line.replace(/.*object=(.*) predicate=(.*) subject=(.*)/, '$3 $2 $1'));
    expect(spelled.map((line) => line.replace(/http\S*#/, 'rdf:'))).toEqual(triples);
  });
});

describe('what a stream reads', () => {
  const sums = (from: string, rest = ''): Promise<string[]> =>
    answersTo(`CREATE STREAM q AS SELECT (SUM(?v) AS ?sum) ${from} HAVING ${READINGS} ${rest}`);

  test.each([
    'FROM STREAM Readings [ NOW - "PT4S"^^XSD:DURATION, NOW ]-> "PT5S"^^xsd:duration',
    'FROM STREAM <readings> [NOW - "4s"^^xsd:duration, NOW - 0s] -> "5S"',
    'from readings[now-PT4S,now]→5sec, STATIC ABOX <http://example.org/none>, TBOX <a>, <b>',
    'FROM STATIC ONTOLOGY :tbox, DATA abox WHERE { } FROM STREAM readings 0s<-[NOW-4s,NOW]->5 seconds',
    'FROM readings [NOW-4s, NOW] USING PULSE WITH START = 0s, FREQUENCY = 5s',
    'FROM readings [NOW-4s, NOW] USING PULSE WITH START = NOW FREQUENCY = "PT5S"',
    'FROM readings [NOW-4s, NOW]->5s USING PULSE WITH START = "1970-01-01T02:00:05CEST"^^XSD:DATETIME, END = "01:00:10CET"',
  ])('%s', async (from) => {
    expect(await sums(from)).toEqual(['5: sum=12', '10: sum=17']);
  });

  test('with no slide, each change is an instant', async () => {
    expect((await sums('FROM readings [NOW-2s, NOW]')).slice(0, 3)).toEqual(['1: sum=10', '3: sum=0', '4: sum=2']);
  });

  test.each([
    ['', ':a :b'],
    ['STATIC ABOX <http://example.org/plant.ttl>', ':a :b'],
    [', STATIC ABOX :annex', ':c'],
    [', STATIC ABOX :annex, :other', ':a :b :c'],
  ])('with no HAVING and the ABox "%s", WHERE gives %s', async (abox, sensors) => {
    const lines = await answersTo(
      `CREATE STREAM q AS SELECT ?s ${FROM} ${abox} WHERE { ?s a :Sensor FILTER (?s != :d) }`,
    );
    expect(lines).toEqual(sensors.split(' ').map((sensor) => `10: s=${sensor}`));
  });

  test.each([', alarms [NOW-10s, NOW]->10s', ' STREAM ALARMS [NOW-10s, NOW]->10s', ', TEMPORAL ABOX <alarms>'])(
    'several streams share their states: %s',
    async (more) => {
      const formula = 'EXISTS i IN seq: GRAPH i { ?s :v 7 } AND GRAPH i + 1 { ?s :alarm [] }';
      expect(await answersTo(having(formula, '?s', FROM + more))).toEqual(['10: s=:b']);
    },
  );

  test('a year is 365 days, and a lagged window falls into the same states', async () => {
    const year = 365 * 86_400;
    const from = `${FROM} AS today, readings 1year <- [NOW-10s, NOW]->10s AS before
      USING PULSE WITH START = "1971-01-01T00:00:10Z"`;
    const formula = 'EXISTS i IN seq: GRAPH i IN today { ?s :v ?x } AND GRAPH i IN before { ?s :v ?y }';
    const rows = `${ROWS} a5@${year + 4} a6@${year + 5}`;
    expect(await answersTo(having(formula, '?x ?y', from), rows)).toEqual([`${year + 10}: x=5 y=2`]);
  });

  test('Stretch makes one state of each stretch', async () => {
    const script = having('GRAPH ?i { :b :v ?v }', '?i ?v', FROM).replace('StdSeq', 'Stretch(5s)');
    expect(await answersTo(script)).toEqual(['10: i=0 v=9', '10: i=1 v=7']);
  });
});

test('each stream of a script is a query, whose name ignores case', async () => {
  const folder = projectOf(
    `CREATE STREAM High AS CONSTRUCT GRAPH NOW { ?s a :High } FROM readings [NOW, NOW]->1s
     WHERE { ?s :limit ?limit } HAVING EXISTS ?v: GRAPH { ?s :v ?v } AND ?v > ?limit;
     CREATE STREAM S-out AS SELECT ?s ?i FROM STREAM HIGH [NOW-10s, NOW]->10s HAVING GRAPH ?i { ?s a :High }`,
    ROWS,
  );
  expect(await replayed(folder, ['s-OUT'])).toEqual(['10: i=0 s=:b', '10: i=1 s=:a']);
});
