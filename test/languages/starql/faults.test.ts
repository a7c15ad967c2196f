import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseStarql } from '../../../src/languages/starql/index.js';
import type { Catalog } from '../../../src/plan/catalog.js';
import { OntideError } from '../../../src/values/errors.js';
import { DEFAULT_TICK } from '../../../src/values/time.js';
import { faultOf, unmark } from '../support.js';
import { PREFIX } from './support.js';

const CATALOG: Catalog = {
  tick: DEFAULT_TICK,
  sources: [
    ...['s', 'twin', 'Twin'].map((name) => ({ kind: 'stream' as const, name, columns: [] })),
    { kind: 'table', name: 'sensors', columns: [] },
  ],
};
const parse = (text: string) => parseStarql('q', { name: 'q.starql', text: PREFIX + text }, CATALOG);

const from = (inputs: string): string => `CREATE STREAM q AS SELECT ?s FROM ${inputs}`;
const START = from('s [NOW-1s, NOW]->1s');
const having = (formula: string): string => `${START} SEQUENCE BY StdSeq AS seq HAVING ${formula}`;
const ATOM = 'GRAPH { ?s :v ?v }';
const macro = (definition: string): string => `CREATE AGGREGATE OPERATOR ${definition}\n`;

test.each([
  ['CREATE PULSE p WITH FREQUENCY = 1s§', 'expected CREATE STREAM'],
  ['CREATE §STRAEM q', 'Did you mean STREAM?'],
  [`${START} CREATE STREAM §Q AS SELECT ?s FROM s [NOW, NOW]`, 'the stream Q is created twice'],
  [`${START} §PREFIX a: <a>`, 'Prefixes are declared at the start'],
  ['CREATE STREAM q AS SELECT { ?s §FROM s [NOW, NOW]', "expected '}'"],
  ['CREATE STREAM q AS SELECT §FROM s [NOW, NOW]', 'expected a variable or an expression'],
  ['CREATE STREAM q AS SELECT { ?s rdf:type :C }§<NOW> FROM s [NOW, NOW]', 'write CONSTRUCT GRAPH NOW'],
  ['CREATE STREAM q AS CONSTRUCT GRAPH §i { }', 'expected NOW'],
  ['CREATE STREAM §q AS SELECT ?s FROM TBOX <t>', 'q reads no stream'],
  [from('§t [NOW, NOW]'), 'unknown stream t. This project has: s, twin, Twin.'],
  [from('§TWIN [NOW, NOW]'), 'TWIN may mean twin or Twin'],
  [from('§sensors [NOW, NOW]'), 'sensors is a table'],
  [from('s §WHERE { }'), 'expected a window such as'],
  [from('s §[NOW, NOW-1s]'), 'this window ends before it starts'],
  [from('s [NOW, NOW§+1s]'), 'cannot reach past NOW'],
  [from('s [NOW - §"P1M", NOW]'), 'the duration P1M, in months, is not supported'],
  [from('s [NOW - §"soon", NOW]'), "'soon' is not a duration"],
  [from('s [NOW-1s, NOW]->§0s'), 'must be longer than zero'],
  [from('s [NOW, NOW] AS w, s [NOW-1s, NOW] AS §W'), 'two windows are named W'],
  [from('s §[NOW, NOW] USING PULSE WITH START = 0s'), 'a window with no slide has no ticks'],
  [`${START}, TEMPORAL ABOX §<t>`, 'unknown stream <t>'],
  [`${START} USING PULSE §p`, 'unknown pulse p'],
  [`${START} USING PULSE WITH START = §"2026-03-01T10:00:00XYZ"`, 'is not a time'],
  [`${START} USING PULSE WITH START = 2s, END = §1s`, 'END is before its START'],
  [`${START} SEQUENCE BY §SeqMethod`, 'the sequencing strategy SeqMethod is not supported'],
  [`${START} WHERE { ?s §}`, 'expected a predicate'],
  [`${START} WHERE { ?s :p ?i } HAVING GRAPH §?i { }`, '?i is bound by WHERE'],
  [having(`${ATOM} §${ATOM}`), 'expected AND, OR, the next clause or CREATE'],
  [having(`${ATOM} HAVING AGGREGATE COUNT(*) > 1 AND §?v > 3`), '?v has many values in a group'],
  [having(`${ATOM} AND§`), 'expected a formula'],
  [having(`?v < §AND ${ATOM}`), 'expected an expression'],
  [having(`(${ATOM}§`), "expected AND, OR or ')'"],
  [having('§{ ?s :v ?v }<i>'), 'Triples go in GRAPH i'],
  [having(`IF ${ATOM} §GROUP BY ?s`), 'expected THEN'],
  [having(`IF ${ATOM} THEN 1 = 1 §ELSE 1 = 2`), 'ELSE is not supported'],
  [having(`${ATOM} §ORDER BY ?s`), 'ORDER BY in STARQL is not supported'],
  [having(`EXISTS i IN §sequence: ${ATOM}`), 'unknown sequence sequence'],
  [having(`EXISTS i, §i IN seq: ${ATOM}`), 'i is listed twice'],
  [having(`${ATOM} AND ?v = §high`), 'unknown index high'],
  [having('GRAPH §NOW { }'), 'NOW is no state'],
  [having('GRAPH §max / 2 { }'), 'this is not the number of a state'],
  [having('GRAPH 0 IN §w { }'), 'unknown window w'],
  [having('GRAPH { ?s §:p/:q ?v }'), 'a property path'],
  [having('GRAPH { ?s :v ?v §FILTER (?v > 1) }'), 'anything but triples'],
  [having('GRAPH { ?s §ex:v ?v }'), 'undefined prefix ex:'],
  [having('EXISTS ?i IN seq: GRAPH ?i { ?s :v §?i }'), '?i numbers a state'],
  [having(`${ATOM} AND §AVG(?v) > 1`), 'Test it in HAVING AGGREGATE'],
  [having(`${ATOM} AND §RAND() < 1`), 'RAND, UUID or BNODE in HAVING is not supported'],
  [having(`${ATOM} AND §?w > 1`), 'no pattern gives ?w its values'],
  [having(`EXISTS ?s: ${ATOM}`).replace('?s', '§?s'), '?s is quantified in HAVING'],
  [having(`${ATOM} GROUP BY ?v`).replace('?s', '§?s'), '?s is neither grouped nor aggregated'],
  [having(`${ATOM} HAVING AGGREGATE §ONCE COUNT(*) > 1`), 'ONCE cannot be used in HAVING AGGREGATE'],
  [having(`${'NOT '.repeat(500)}§${ATOM}`), 'nested deeper than limits.nesting'],
  [macro(`rising(?s) AS ${ATOM}`) + having('§risin(?s)'), 'Did you mean rising?'],
  [macro('m(?s) AS GRAPH { ?s :v §?v }') + having('m(?s)'), '?v is neither a parameter of m nor quantified in it'],
  [macro(`m(?s, ?v) AS ${ATOM}`) + having('§m(?s)'), 'm takes 2 arguments, not 1'],
  [macro(`m(?s, ?v) AS ${ATOM}`) + having('m(?s, §1 + 1)'), 'its argument must be a variable, an IRI or a literal'],
  [macro(`m(?s, ?v) AS ${ATOM}`) + having('§m(?s, 1) > 0'), 'the macro m is a formula'],
  [macro('m() AS n()') + macro('n() AS NOT §m()') + having('m()'), 'm calls n, which calls m'],
])('%s', (marked, message) => {
  const { text, at } = unmark(marked);
  expect(faultOf(() => parse(text))).toMatchObject({ text: expect.stringContaining(message), at });
});

test('macros that double are refused before they are expanded in full', () => {
  const levels = Array.from({ length: 40 }, (_, i) => macro(`m${i + 1}() AS m${i}() AND m${i}()`));
  expect(faultOf(() => parse(macro('m0() AS 1 = 1') + levels.join('') + having('m40()'))).code).toBe('limit');
});

test('a script has a hundred streams at most', () => {
  const streams = Array.from({ length: 101 }, (_, i) => START.replace(' q ', ` q${i} `));
  expect(faultOf(() => parse(streams.join('\n')))).toMatchObject({ code: 'limit', line: 102 });
});

test('a stream with no HAVING is warned that nothing reads its windows', () => {
  const { warnings } = parse(`${START} WHERE { ?s a :Sensor }`);
  expect(warnings.map(({ message }) => message)).toEqual(['q has no HAVING, so its windows give it only its instants']);
});

const warningsOf = (formula: string): string[] =>
  parse(
    `${macro('m($a) AS EXISTS ?s: GRAPH { $a :v ?s }')}${START} WHERE { ?s a :Sensor } HAVING ${formula}`,
  ).warnings.map(({ message }) => message);

test.each([
  ['FORALL i IN seq: IF GRAPH i { ?s :v ?x } THEN ?x > 5', 'FORALL does not list ?x'],
  ['FORALL i IN seq, ?x: IF GRAPH j { ?s :v ?x } THEN ?x > 5', 'FORALL does not list j'],
  ['NOT ALWAYS GRAPH { ?s :v 5 }', 'there is no later state for this ALWAYS to read'],
  ['EXISTS i IN seq: GRAPH j { ?s :v 5 }', 'no quantifier binds the index j'],
  ['EXISTS i IN seq, ?s: GRAPH i { ?s :v 5 }', "this quantifier has a ?s of its own, which is not WHERE's"],
  ['EXISTS i IN seq: GRAPH i { ?sensor :v 5 }', 'HAVING has none of the variables of WHERE'],
])('a slip that changes the answers is warned of: %s', (formula, message) => {
  expect(warningsOf(formula)).toEqual([expect.stringContaining(message)]);
});

test.each([
  'GRAPH max { ?s :v ?last } AND FORALL i IN seq, ?x: IF GRAPH i { ?s :v ?x } THEN ?x <= ?last',
  'FORALL i IN seq, ?x: IF GRAPH i { ?s :v ?x } THEN ?x > 5',
  'EXISTS i IN seq: GRAPH i { :plant :v 0 }',
  'GRAPH i { ?s :v ?x }',
  'm(?s)',
  'FORALL i IN seq: IF GRAPH i { ?s :v ?x } THEN ?x > 5 HAVING AGGREGATE COUNT(*) > 1',
  'ONCE (GRAPH { ?s :v 1 } AND NEXT GRAPH { ?s :v 2 })',
])('this is no slip: %s', (formula) => {
  expect(warningsOf(formula)).toEqual([]);
});

test('streams need no comma between them', () => {
  const { query } = parse(`${from('s [NOW-1s, NOW]->1s s 1year <- [NOW-1s, NOW]->1s')} HAVING ${ATOM}`);
  expect(query.windows).toHaveLength(2);
});

test('a script with words dropped, doubled or swapped is read or refused at a place', () => {
  const words = `CREATE PULSE p WITH START = "2026-03-01T10:00:00CET" ^^ XSD:DATETIME , FREQUENCY = 1s
    CREATE AGGREGATE OPERATOR m ( $a , k ) AS EXISTS ?x ( GRAPH k + 1 { $a :v ?x ; :w [ ] } AND ?x - 1 > 5 )
    CREATE STREAM q AS CONSTRUCT GRAPH NOW { ?s :mean AVG ( ?v ) } FROM STREAM s 1year <- [ NOW - 2s , NOW ] -> 1s AS w ,
    STATIC ABOX <a> USING PULSE p WHERE { ?s a :S } SEQUENCE BY Stretch ( 1s ) AS seq
    HAVING ONCE GRAPH IN w { ?s :v ?v } AND FORALL i < j IN seq : IF i , j < max THEN NOT m ( ?s , i )
    GROUP BY ?s HAVING AGGREGATE COUNT ( * ) > 1
    CREATE STREAM r AS SELECT { ?s MAX ( ?v ) - 1 AS ?most } FROM s [ NOW , NOW ] HAVING GRAPH { ?s :v ?v }`.split(
    /\s+/,
  );
  const place = fc.nat(words.length - 1);
  const edits = fc.array(fc.tuple(place, fc.nat(2), fc.array(place, { maxLength: 1 })), { maxLength: 2 });
  parse(words.join(' '));
  const property = fc.property(edits, fc.constantFrom('q', 'r'), (changes, name) => {
    const edited = [...words];
    for (const [at, dropped, added] of changes) edited.splice(at, dropped, ...added.map((each) => words[each]));
    try {
      parseStarql(name, { name: 'q.starql', text: PREFIX + edited.join(' ') }, CATALOG);
    } catch (error) {
      if (!(error instanceof OntideError && error.location)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.LAW_RUNS ?? 200) });
});
