// What is refused in a sequence pattern, where, and with what remedy.

import { expect, it } from 'vitest';
import { faultOf, unmark } from '../support.js';
import { parse, WINDOW } from './support.js';

const [A, B] = ['{ ?s :p ?a }', '{ ?s :p ?b }'];
const BOUND = 'FILTER(getDURATION() < "PT1M"^^xsd:duration)';
const inWindow = (where: string, window = WINDOW): string => `SELECT * ${window} { WINDOW :w { ${where} } }`;

it.each([
  [`SELECT * { ${A} §SEQ ${B} }`, 'would grow for ever. Add WITHIN PT10M after its second pattern, or FILTER'],
  [`SELECT * { ${A} §NEXT ${B} FILTER(getDURATION() > "PT1M"^^xsd:duration) }`, 'would grow for ever'],
  [`SELECT * { ${A} §SEQ ${B} FILTER(?a < ?b || getDURATION() < "PT1M"^^xsd:duration) }`, 'would grow for ever'],
  [`SELECT * { ${A} §SEQ ${B} SEQ ${B} WITHIN PT1M }`, 'would grow for ever'],
  [`SELECT * { { ${A} SEQ ${B} ${BOUND} } UNION { ${A} §OPTIONALSEQ ${B} } }`, 'would grow for ever'],
  [`SELECT * { { ?s :p ?a ; :q ?c } §EQUALS { ?s :p ?b ; :q ?d } }`, 'for ever. Add FILTER'],
  [`SELECT * { ${A} §NOT FOLLOWED BY ${B} ${BOUND} }`, 'would wait for ever'],
  [`SELECT * { ${A} §NOT FOLLOWED BY ${B} WITHIN PT1M ${BOUND} }`, 'can never match'],
  [`SELECT * { ${A} SEQ ${B} FILTER(getDURATION() < §"P1H"^^xsd:duration) }`, 'come after a T'],
  [`SELECT * { ${A} SEQ ${B} WITHIN §P1M }`, 'in months or years'],
  [`SELECT * { ${A} EQUALS ${B} WITHIN §PT1M }`, 'WITHIN after EQUALS'],
  [`SELECT * { ${A} SEQ ${B} ${BOUND} §WITHIN PT1M }`, 'WITHIN follows no sequence operator'],
  [`SELECT * { ${A} §FOLLOWED BY ${B} }`, 'Write { … } SEQ { … } for each later match'],
  [`CONSTRUCT §?s :q ?b WHERE ${A} SEQ ${B} ${BOUND}`, 'A template stands in braces'],
  [`SELECT * { ?s :p ?a §SEQ ${B} }`, 'needs a pattern in braces before it'],
  [`SELECT * { ${A} OPTIONAL ${A} §SEQ ${B} }`, 'needs a pattern in braces before it'],
  [`SELECT * { ${A} SEQ §?s :p ?b }`, "expected '{'"],
  [`SELECT * { ${A} NOT FOLLOWED §${B} }`, 'expected BY'],
  [`§ASK { ${A} SEQ ${B} ${BOUND} }`, 'ASK of a sequence pattern with no window'],
  [`§SELECT DSTREAM * { ${A} SEQ ${B} ${BOUND} }`, 'DSTREAM of a sequence pattern with no window'],
  [`SELECT * { { SELECT ?s { ${A} §SEQ ${B} ${BOUND} } } }`, 'Move the sequence to the outermost WHERE'],
  [`SELECT * { { ?s :p ?a §HOLDS ${B} } SEQ ${B} ${BOUND} }`, 'Put it inside AT'],
  [`SELECT (§getENDTIME() AS ?t) (COUNT(*) AS ?n) { ${A} SEQ ${B} ${BOUND} }`, 'inside an aggregate'],
  [`SELECT * FROM STREAM §<sensors> { ${A} SEQ ${B} ${BOUND} }`, 'is a table'],
  [`SELECT * FROM STREAM <readings> §${A}`, 'Only a sequence pattern'],
  [`SELECT * ${WINDOW} { ${A} §SEQ ${B} }`, 'no pattern before SEQ reads a stream'],
  [inWindow(`AT ?t { ${A} §SEQ ${B} }`), 'SEQ stands inside AT'],
  [inWindow(`${A} §NOT FOLLOWED BY ${B} WITHIN PT10S`), 'Give the window a longer RANGE'],
  [
    `SELECT * ${WINDOW} FROM NAMED WINDOW :long ON <alarms> [RANGE PT1H]
     { WINDOW :w ${A} §NOT FOLLOWED BY WINDOW :long ${B} WITHIN PT1M }`,
    'Give the window a longer RANGE',
  ],
  [inWindow(`${A} §SEQ ${B}`, 'FROM NAMED WINDOW :w ON <readings> [NOW]'), 'can never match'],
  [inWindow(A, `FROM NAMED WINDOW :w ON <readings> [ROWS 1 WHERE { ${A} §SEQ ${B} }]`), 'one event alone'],
  [inWindow(`${A} ${`SEQ ${B} `.repeat(64)} §SEQ ${B}`), 'more than 64 sequence operators'],
])('%s', (marked, words) => {
  const { text, at } = unmark(marked);
  expect(faultOf(() => parse(text))).toMatchObject({ at, text: expect.stringContaining(words) });
});

it.each([
  [`SELECT * { ${A} UNION ${A} SEQ ${B} ${BOUND} }`, 'the UNION beside SEQ is taken first'],
  [inWindow(`${A} NOT FOLLOWED BY ${B} WITHIN PT6S`), 'some matches leave the window before'],
])('warns of %s', (text, words) => {
  expect(parse(text).warnings.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
});
