// What sequence patterns must give through the whole engine, on cases small enough to work out by eye.

import { describe, expect, it } from 'vitest';
import { Ontide, replay } from '../../../src/index.js';
import { collect } from '../../laws/answers.js';
import { type Files, PREFIXES, writeProject } from '../../support/project.js';
import { answersOf, linesOf, readingsProject } from '../../support/readings.js';

const within = (seconds: number, operator = '<='): string =>
  `FILTER(getDURATION() ${operator} "PT${seconds}S"^^xsd:duration)`;
const [A, B, C] = ['a', 'b', 'c'].map((name) => `{ [] :v ?${name} }`);
const only = (value: number): string => `{ [] :v ${value} }`;
const SPAN = '(SECONDS(getSTARTTIME()) AS ?from) (SECONDS(getENDTIME()) AS ?to)';

function gives(rows: string, cases: [query: string, answers: string][]): void {
  it.each(cases)('%s', async (query, answers) =>
    expect((await answersOf(readingsProject(rows, query))).join(', ')).toBe(answers),
  );
}

describe('with no window, each match is given once, at its end', () => {
  gives('1@1 2@2 3@2 4@5 5@20', [
    [`SELECT ?a ?b { ${A} SEQ ${B} ${within(3)} }`, '2: a=1 b=2, 2: a=1 b=3, 5: a=2 b=4, 5: a=3 b=4'],
    [`SELECT ?a ?b WHERE ${A} SEQ ${B} ${within(3, '<')}`, '2: a=1 b=2, 2: a=1 b=3'],
    [`SELECT ?b FROM STREAM <s> WHERE ${A} seq ${B} seq ${C} ${within(4)} ORDER BY ?b`, '5: b=2, 5: b=3'],
    [`SELECT ?b { ${A} SEQ { ${B} SEQ ${C} } ${within(4)} }`, '5: b=2, 5: b=3'],
    [`SELECT ?a { ${A} SEQ { [] :v ?b FILTER(?b = ?a + 2) } WITHIN PT3S }`, '2: a=1, 5: a=2'],
    [`SELECT ?a ?b { ${A} EQUALS ${B} FILTER(?a < ?b) }`, '2: a=2 b=3'],
    [`SELECT ?a ?b { ${A} EQUALSOPTIONAL { [] :v ?b FILTER(?b > ?a) } FILTER(?a < 4) }`, '1: a=1, 2: a=2 b=3, 2: a=3'],
    [
      `SELECT ?b ${SPAN} { ${only(1)} OPTIONALSEQ ${B} ${within(3)} FILTER(?b > 2) }`,
      '2: b=3 from=1 to=2, 5: b=4 from=5 to=5, 20: b=5 from=20 to=20',
    ],
    [
      `SELECT (getDURATION() AS ?d) { { ${only(1)} UNION ${only(3)} } SEQ ${only(4)} ${within(9)} }`,
      '5: d=PT3S, 5: d=PT4S',
    ],
    [`SELECT ${SPAN} { { ${only(4)} AND ${only(1)} } ${within(9)} }`, '5: from=1 to=5'],
    [`SELECT ${SPAN} { ${only(1)} SEQ ${only(5)} FILTER("P1M"^^xsd:duration > getDURATION()) }`, '20: from=1 to=20'],
    [
      `SELECT (COUNT(*) AS ?n) (MAX(getDURATION()) AS ?d) { ${A} SEQ ${B} ${within(4)} }`,
      '2: d=PT1S n=2, 5: d=PT4S n=3',
    ],
    [`SELECT ?b (SUM(?a) AS ?sum) { ${A} SEQ ${B} ${within(4)} } GROUP BY ?b HAVING (?sum > 1)`, '5: b=4 sum=6'],
    [`REGISTER ISTREAM :q AS SELECT ?a { ${A} SEQ ${B} ${within(4)} FILTER(?a = 1 && ?b != 3) }`, '2: a=1, 5: a=1'],
    [`SELECT ?t { AT ?at { [] :v 2, 2 . [] :v 3 } SEQ ${B} WITHIN PT3S BIND(SECONDS(?at) AS ?t) }`, '5: t=2'],
    [`CONSTRUCT { :x :rose ?b } WHERE ${only(3)} SEQ ${B} ${within(3)}`, '5: object=4 predicate=:rose subject=:x'],
  ]);
});

describe('NEXT keeps the matches that start first', () => {
  gives('5@1 3@2 7@3 8@3 9@4 6@9 7@20', [
    [
      `SELECT ?a ?b { ${A} NEXT ${B} WITHIN PT5S }`,
      '2: a=5 b=3, 3: a=3 b=7, 3: a=3 b=8, 4: a=7 b=9, 4: a=8 b=9, 9: a=9 b=6',
    ],
    [`SELECT ?b { { [] :v ?a FILTER(?a = 5) } NEXT { [] :v ?b FILTER(?b > ?a + 2) } WITHIN PT5S }`, '3: b=8'],
    [`SELECT ?b { ${only(5)} NEXT ${B} ${within(5)} FILTER(?b > 7) }`, ''],
    [`SELECT ?b ?c { ${only(5)} NEXT ${B} WITHIN PT1S NEXT ${C} WITHIN PT1S }`, '3: b=3 c=7, 3: b=3 c=8'],
  ]);
});

describe('NOT FOLLOWED BY ends when its time is up', () => {
  gives('1@1 2@4 1@10 2@14 1@20 2@20 3@25 1@30', [
    [`SELECT ${SPAN} { ${only(1)} NOT FOLLOWED BY ${only(2)} WITHIN PT3S }`, '13: from=10 to=13, 23: from=20 to=23'],
    [`SELECT ?a { ${A} NOT FOLLOWED BY { [] :v ?b FILTER(?b > ?a) } WITHIN PT6S }`, '10: a=2, 20: a=2'],
    [
      `SELECT ${SPAN} { ${only(1)} NOT FOLLOWED BY ${only(2)} WITHIN 3s NOT FOLLOWED BY ${only(3)} WITHIN 2s }`,
      '15: from=10 to=15',
    ],
    [
      `SELECT ${SPAN} { ${only(1)} NOT FOLLOWED BY ${only(2)} WITHIN 3s SEQ ${only(2)} WITHIN 9s }`,
      '14: from=10 to=14, 20: from=10 to=20',
    ],
  ]);
});

describe('inside a window, a match holds for as long as its events are there', () => {
  const over = (window: string, where: string, head = 'SELECT ?a ?b'): string =>
    `${head} FROM NAMED WINDOW :w ON <s> [${window}] { WINDOW :w { ${where} } }`;
  const silence = `${A} NOT FOLLOWED BY ${B} WITHIN PT3S`;
  gives('1@1 2@3 3@7 4@14', [
    [over('RANGE PT10S STEP PT5S', `${A} NEXT ${B}`), '5: a=1 b=2, 10: a=1 b=2, 10: a=2 b=3, 15: a=3 b=4'],
    [over('RANGE PT10S STEP PT10S', `${A} SEQ ${B}`, 'SELECT (COUNT(*) AS ?n)'), '10: n=3, 20: n=0'],
    [
      over('RANGE PT10S STEP PT10S', `${A} SEQ ${B} ${within(4)}`, `SELECT ${SPAN}`),
      '10: from=1 to=3, 10: from=3 to=7',
    ],
    [over('RANGE PT10S STEP PT5S', silence, 'SELECT ?a'), '10: a=2, 15: a=3'],
    [over('RANGE PT5S', silence, 'SELECT ISTREAM ?a'), '6: a=2, 10: a=3'],
    [over('FROM NOW-PT6S TO NOW-PT1S', silence, 'SELECT ISTREAM ?a'), '7: a=2, 11: a=3'],
    [
      over('RANGE PT10S STEP PT10S', `[] :v ?a FILTER NOT EXISTS { { [] :v ?a } SEQ ${B} }`, 'SELECT ?a'),
      '10: a=3, 20: a=4',
    ],
    [`SELECT ?a ?b FROM STREAM <s> [RANGE 5s STEP 5s] { ${A} SEQ ${B} }`, '5: a=1 b=2'],
    [
      `SELECT ?a ?b FROM NAMED WINDOW :old ON <s> [FROM NOW-PT10S TO NOW-PT5S STEP PT5S]
       FROM NAMED WINDOW :new ON <s> [RANGE PT5S STEP PT5S] { WINDOW :old ${A} NEXT WINDOW :new ${B} }`,
      '10: a=1 b=3, 10: a=2 b=3, 15: a=3 b=4',
    ],
  ]);
});

describe('under the ontology', () => {
  const event = (second: number, triples: string): string =>
    `:e${second} { ${triples} }
     :e${second} <http://www.w3.org/ns/prov#generatedAtTime> "1970-01-01T00:00:0${second}Z"^^xsd:dateTime .\n`;
  const project = (where: string): Files => ({
    'ontide.yaml': 'streams: { s: { from: s.trig } }\ndata: [data.ttl]\nontologies: [o.ttl]\nqueries: [q.rq]',
    's.trig':
      PREFIXES +
      [':m a :Trip', ':m :cause :Ice', ':m :cause :Rust . :n a :Hot', ':m :near :n . :n :near :o']
        .map((triples, i) => event(i + 1, triples))
        .join(''),
    'data.ttl': `${PREFIXES} :n a :Pump . :m :in :hall . :hall :in :site .`,
    'o.ttl': `${PREFIXES} :Trip rdfs:subClassOf :Failure , [ owl:onProperty :raises ; owl:someValuesFrom :Alarm ] .
      :Ice rdfs:subClassOf :Weather . [ owl:intersectionOf (:Pump :Hot) ] rdfs:subClassOf :AtRisk .`,
    'q.rq': `${PREFIXES} SELECT ?x ${SPAN} WHERE ${where} ${within(5)}`,
  });
  it.each([
    ['{ ?m a :Failure } SEQ { ?m :cause ?x . ?x rdfs:subClassOf :Weather }', '2: from=1 to=2 x=:Ice'],
    ['{ ?m a :Failure } SEQ { { ?m :cause ?x } AND { ?x rdfs:subClassOf* :Weather } }', '2: from=1 to=2 x=:Ice'],
    ['{ ?m :raises [ a :Alarm ] ; :cause :Ice } SEQ { ?m :cause ?x }', '3: from=1 to=3 x=:Rust'],
    ['{ ?m a :Failure } NEXT { ?x a :AtRisk }', '3: from=1 to=3 x=:n'],
    ['{ ?m a :Failure ; :in+ :site } SEQ { ?m :near+ ?x }', '4: from=1 to=4 x=:n, 4: from=1 to=4 x=:o'],
    ['{ ?m :cause :Rust } SEQ { ?m !:cause ?x }', '4: from=3 to=4 x=:n'],
    ['{ ?x a :Failure } SEQ { ?x :cause ?c FILTER NOT EXISTS { ?c rdfs:subClassOf :Weather } }', '3: from=1 to=3 x=:m'],
  ])('%s', async (where, answers) => expect((await answersOf(project(where))).join(', ')).toBe(answers));
});

describe('with the rest of a project', () => {
  const ROWS = '1@1 9@2 2@4 3@8 2@9';

  it('sees a lasting fact at the time of a state', async () => {
    const query = `SELECT ?a { AT ?t { [] :v ?a HOLDS ${only(9)} FOR PT3S } NEXT ${only(3)} WITHIN PT9S }`;
    expect(await answersOf(readingsProject(ROWS, query))).toEqual(['8: a=2', '8: a=9']);
  });

  it('sees what a temporal axiom gives at each state in which it holds', async () => {
    const files = readingsProject(ROWS, `SELECT ${SPAN} { { [] a :Recent } SEQ ${only(3)} WITHIN PT9S }`);
    const axiom = `PREFIX ontide: <urn:ontide:>
      [ ontide:was [ owl:onProperty :v ; ontide:above 5 ] ; ontide:within "PT3S"^^xsd:duration ]`;
    const answers = await answersOf({
      ...files,
      'ontide.yaml': `${String(files['ontide.yaml'])}ontologies: [o.ttl]`,
      'o.ttl': `${PREFIXES} ${axiom} rdfs:subClassOf :Recent .`,
    });
    expect(answers).toEqual(['8: from=2 to=8', '8: from=4 to=8']);
  });

  it.each([
    [`{ :x :near ?y } SEQ ${B}`, ['only static data can match :x :near ?y, so it has no time in a sequence']],
    [`{ :x :near ?y . [] :v ?a } SEQ ${B}`, []],
  ])('warns of an operand that only static data matches: %s', async (where, messages) => {
    const files = readingsProject(ROWS, `SELECT * { ${where} WITHIN PT1S }`);
    const project = writeProject({
      ...files,
      'ontide.yaml': `${String(files['ontide.yaml'])}data: [data.ttl]`,
      'data.ttl': `${PREFIXES} :x :near :y .`,
    });
    const given: string[] = [];
    await collect(replay(project, { onWarning: ({ message }) => given.push(message) }));
    expect(given).toEqual(messages);
  });

  it("reads another query's output, where FROM STREAM names it", async () => {
    const files = readingsProject(ROWS, `CONSTRUCT { [] :rose ?b } { ${A} NEXT ${B} WITHIN PT5S FILTER(?b > ?a) }`);
    const answers = await answersOf({
      ...files,
      'ontide.yaml': String(files['ontide.yaml']).replace('[q.rq]', '[q.rq, twice.rq]'),
      'twice.rq': `${PREFIXES} SELECT ?a ?b FROM STREAM <q> { { [] :rose ?a } SEQ { [] :rose ?b } WITHIN PT9S }`,
    });
    expect(answers.filter((line) => !line.includes('subject'))).toEqual(['8: a=9 b=3']);
  });
});

describe('a timer', () => {
  const query = `SELECT ?a { ${A} NOT FOLLOWED BY ${B} WITHIN PT3S }`;
  const files = readingsProject('1@1', query);

  it('fires in a replay that is told to go on past the last event', async () => {
    const lines = [];
    for await (const answer of replay(writeProject(files), { until: new Date(9000) })) lines.push(...linesOf(answer));
    expect([await answersOf(files), lines]).toEqual([[], ['4: a=1']]);
  });

  it.each([
    [4000, []],
    [4001, ['4: a=1']],
  ])('live, with a watermark at %d ms and no event, gives %j', async (watermark, lines) => {
    const pushed = { ...files, 'ontide.yaml': String(files['ontide.yaml']).replace('from: s.csv', '') };
    const ontide = await Ontide.open(writeProject(pushed));
    const subscription = await ontide.subscribe({ query: 'q' });
    await ontide.push('s', [{ id: 1, v: 1, t: 1 }]);
    await ontide.watermark('s', new Date(watermark));
    await ontide.settled();
    await ontide.close();
    const given = [];
    for await (const answer of subscription) given.push(...linesOf(answer));
    expect(given).toEqual(lines);
  });
});
