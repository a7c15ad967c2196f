import { describe, expect, it } from 'vitest';
import { faultOf, unmark } from '../support.js';
import { parse, WINDOW } from './support.js';

function expectFault(marked: string, code: string, words: string): void {
  const { text, at } = unmark(marked);
  expect(faultOf(() => parse(text))).toMatchObject({ code, at, text: expect.stringContaining(words) });
}

const on = (rest: string) => `SELECT * FROM NAMED WINDOW :w ON ${rest} {}`;

describe('a faulty query', () => {
  it.each([
    ['BASE <http://b/>§', 'expected SELECT, CONSTRUCT, ASK or DESCRIBE but found the end of the query'],
    ['§SELCT * {}', 'Did you mean SELECT?'],
    ['REGISTER §ISTRAEM :q AS SELECT * {}', 'Did you mean ISTREAM?'],
    ['SELECT * §WERE {}', 'Did you mean WHERE?'],
    [`SELECT * ${WINDOW} { §WINDW :w {} }`, 'Did you mean WINDOW?'],
    ['SELECT * { ?s :p ?o §FILTR(?o) }', 'Did you mean FILTER?'],
    ['SELECT * { ?s :p ?o\n  §?s :q ?r }', "expected '.', ';', ',' or '}' but found ?s. Is a '.' or ';' missing"],
    ['SELECT * { ?s :p §}', "expected a variable, an IRI or a literal but found '}'"],
    ['SELECT * { { ?s :p ?o }§\n', "The '{' at line 2, column 10 is not closed"],
    ['SELECT * { FILTER(1 > §) }', "expected an expression but found ')'"],
    ['SELECT * { FILTER(1 §AND 2) }', 'Write &&'],
    ['SELECT * { FILTER(1 =§= 2) }', 'Write = to compare'],
    ['SELECT * { FILTER(?v§<9&&?v>1) }', 'put a space after <'],
    ['SELECT §AVG(?v) {}', '(expression AS ?name)'],
    ['SELECT (?a - ?b§) AS ?c {}', '(expression AS ?name)'],
    ['SELECT ?a §AS ?c {}', '(expression AS ?name)'],
    ['SELECT §timestamp {}', 'A variable starts with ?'],
    ['SELECT * { ?s :p ?o } §GROUP BY ?s', 'SELECT * cannot be used with GROUP BY'],
    [`SELECT * {} §${WINDOW}`, 'before WHERE'],
    ['SELECT * { ?s :p §"open }', 'this string is not closed'],
    ['SELECT * { ?s :p "a§\\d" }', 'unknown escape \\d'],
    ['SELECT * { FILTER(§strlen(1, 2)) }', 'STRLEN takes 1 argument, not 2'],
    ['SELECT * { FILTER(§BOUND(1)) }', 'BOUND takes a variable'],
    ['SELECT * { VALUES §(?a ?b) { (1) } }', 'one value for each variable'],
    [on('<readings> [§RNGE PT1S STEP PT1S]'), 'Did you mean RANGE?'],
    [on('<readings> [RANGE §PT1X STEP PT1S]'), "'PT1X' is not a duration"],
    [on('<readings> [RANGE PT1S STEP PT1S CLOSED §RIHGT]'), 'Did you mean RIGHT?'],
    ['SELECT * { ?s :p ?v FILTER(?v §% 2) }', 'SPARQL has no remainder'],
    ['SELECT * { ?s :p ?v FILTER(?v = §NULL) }', 'BOUND(?x)'],
    ['SELECT * { ?s §A :C }', 'lower case'],
    ['SELECT * { ?s ?p ?o FILTER(?p = §a) }', 'write rdf:type'],
    [`CONSTRUCT ${WINDOW} WHERE { §WINDOW :w { ?s :p ?o } }`, 'A template has only triples'],
    [on('<readings> [PARTITION BY :p §RANGE PT1S]'), 'expected ROWS'],
    [on('<readings> [RANGE PT1S §ROWS 2]'), 'The clauses come in this order'],
    [on('<readings> [FROM §"yesterday" TO NOW]'), 'is not a time'],
    [on('<readings> [ROWS 1 WHERE { ?s :p §}]'), 'expected a variable'],
    ['SELECT * FROM NAMED §<readings> [RANGE PT1S] {}', 'stands for a graph here'],
    ['SELECT * { { SELECT §ISTREAM * {} } }', 'of the outermost query'],
    ['SELECT * {} LIMIT §1.5', 'expected a whole number'],
    ['SELECT * { ?s §!(:p|) ?o }', "a property must follow each '|'"],
    [on('§readings [RANGE PT1S STEP PT1S]'), "a stream's name between < and >"],
  ])('has a syntax error in %j', (marked, words) => expectFault(marked, 'syntax', words));

  it.each([
    [on('§<reading> [RANGE PT1S STEP PT1S]'), 'This project has: readings, alarms. Did you mean <readings>?'],
    [on('§:alarms [RANGE PT1S STEP PT1S]'), 'Did you mean <alarms>?'],
    [`SELECT * ${WINDOW} { WINDOW §:w1 {} }`, 'unknown window :w1. This query declares: :w. Did you mean :w?'],
    ['SELECT * { ?s §ssoa:p ?o }', 'undefined prefix ssoa:. Did you mean sosa:?'],
    ['SELECT * { ?s :p "1"^^§toString:x }', 'undefined prefix toString:'],
    ['SELECT * { FILTER(§STRLN("x")) }', 'unknown function STRLN. Did you mean STRLEN?'],
    ['SELECT (§STDEV(1) AS ?x) {}', 'Did you mean ontide:stddev?'],
    ['SELECT (§median(1) AS ?x) {}', 'Did you mean ontide:median?'],
    ['SELECT (§ontide:stdev(1) AS ?x) {}', 'Did you mean ontide:stddev?'],
    [`SELECT (ontide:windowEnd(§:v) AS ?t) ${WINDOW} {}`, 'unknown window :v'],
    ['SELECT * { WINDOW §?w {} }', 'Declare it before WHERE'],
    [on('<readings> [RANGE P1D STEP P1D ZONE §"Mars/Olympus"]'), 'unknown zone'],
    ['SELECT (§xsd:doubel(1) AS ?x) {}', 'Did you mean xsd:double?'],
  ])('names something unknown in %j', (marked, words) => expectFault(marked, 'unknown', words));

  it.each([
    ['SELECT §?s (SUM(?v) AS ?t) { ?s :p ?v }', '?s is neither grouped nor aggregated'],
    ['SELECT (SUM(?v) + §?v AS ?t) { ?s :p ?v } GROUP BY ?s', '?v is neither grouped nor aggregated'],
    ['SELECT ?s { ?s :p ?v } GROUP BY ?s HAVING(§?v > 1)', '?v is neither grouped nor aggregated'],
    ['SELECT * { ?s :p ?v FILTER(1 < §AVG(?v)) }', 'aggregates cannot be used inside FILTER'],
    ['SELECT (SUM(§MAX(?v)) AS ?t) { ?s :p ?v }', 'aggregates cannot be used inside an aggregate'],
    ['SELECT * { { ?s :p ?v } UNION {} BIND(1 AS §?v) }', '?v is already bound'],
    ['SELECT (1 AS §?v) { ?s :p ?v }', '?v is already bound'],
    ['SELECT * { _:a :p ?v { §_:a :q ?w } }', '_:a is already used in another basic graph pattern'],
    ['SELECT * { FILTER REGEX("x", §"(") }', 'this regular expression cannot be used'],
    [on('<readings> [RANGE §PT0S STEP PT1S]'), 'range must be longer than zero'],
    [on('<readings> [RANGE PT1S STEP §-PT1S]'), 'cannot be negative'],
    [on('<readings> [RANGE PT1S STEP §PT0S]'), 'step must be longer than zero'],
    [on('<readings> [RANGE PT1S STEP §1500ns]'), 'not a whole number of ticks'],
    [on('<readings> [FROM NOW-§PT1S TO NOW-PT2S]'), 'The earlier edge comes first'],
    [on('<readings> [FROM NOW-§PT1S TO "2026-01-01"]'), 'needs a fixed start'],
    [on('<readings> [RANGE PT1S ORIGIN §"2026-01-01"]'), 'ORIGIN needs a STEP'],
    [on('<readings> [ROWS §0]'), 'at least one event'],
    [on('<readings> [§NOW CLOSED LEFT]'), 'no edges'],
    ['SELECT * { §AT ?t {} }', 'AT stands outside any window'],
    [`SELECT * ${WINDOW} { WINDOW :w { AT ?t { §AT ?u {} } } }`, 'inside another AT'],
    [`SELECT * ${WINDOW} { WINDOW :w { AT §"noon" {} } }`, 'a variable or an xsd:dateTime'],
    ['SELECT (§ontide:slope(?v) AS ?x) { ?s :p ?v }', 'AT ?t { … } }, and write ontide:slope(?v, ?t)'],
    ['SELECT (ontide:percentile(?v, §95) AS ?x) { ?s :p ?v }', 'a constant number from 0 to 1'],
    ['SELECT §?s (ontide:median(?v) AS ?x) { ?s :p ?v }', '?s is neither grouped nor aggregated'],
    [`SELECT (§ontide:windowEnd() AS ?t) ${WINDOW} FROM STREAM <alarms> [NOW] {}`, 'needs the name of one window'],
    [`SELECT (§timestamp(?s) AS ?t) ${WINDOW} { ?s :p ?o }`, "a stream's triple pattern binds"],
    ['REGISTER ISTREAM :q AS SELECT §DSTREAM * {}', 'contradicts'],
    [on('§<sensors> [RANGE PT1S STEP PT1S]'), 'is a table'],
    [`SELECT * ${WINDOW} ${WINDOW.replace(':w', '§:w')} {}`, 'declared twice'],
  ])('is invalid in %j', (marked, words) => expectFault(marked, 'invalid', words));

  it.each([
    ['§INSERT DATA {}', 'SPARQL Update'],
    ['SELECT * { §SERVICE :s {} }', 'SERVICE'],
    ['SELECT (§:f(1) AS ?t) {}', 'the function :f'],
    [`SELECT * ${WINDOW} { WINDOW :w { §GRAPH ?g {} } }`, 'GRAPH inside a window'],
    ['CONSTRUCT { §GRAPH :g { :s :p :o } } {}', 'a query that reads no stream'],
    ['SELECT * { BIND(RAND() AS ?r) FILTER EXISTS §{ { FILTER(?r > 0) } {} } }', 'RAND, UUID or BNODE'],
    [on('<readings> [RANGE §P1M STEP PT1H]'), 'PT5M, not P5M'],
    [on('<readings> [RANGE P1M STEP §P1M1D]'), 'mixes units'],
    [on('<readings> [RANGE TRIPLES 10 STEP §5]'), 'steps by a count'],
    [on('<readings> [RANGE 10 STEP 2 §REPORT ON_WINDOW_CLOSE]'), 'REPORT policy'],
    [on('<readings> [ROWS 1 WHERE { FILTER(§NOW() > 1) }]'), "NOW() in a window's WHERE"],
    [on('<readings> [ROWS 1 WHERE { §GRAPH :g {} }]'), "GRAPH in a window's WHERE"],
    ['SELECT * { STREAM §?s [NOW] {} }', 'STREAM with a variable'],
    ['SELECT * { {} §WITH DURATION ?d }', 'WITH DURATION'],
    ['SELECT * { {} §BEGIN AT ?t }', 'BEGIN AT'],
  ])('is refused by name in %j', (marked, feature) => expectFault(marked, 'unsupported', feature));

  it.each([
    ['groups', `SELECT * ${'{'.repeat(5000)}${'}'.repeat(5000)}`],
    ['a sum', `SELECT (1${' + 1'.repeat(5000)} AS ?x) {}`],
    ['assignments', `SELECT * { ${Array.from({ length: 600 }, (_, i) => `BIND(1 AS ?v${i})`).join(' ')} }`],
    ['nested IN', `SELECT (${'('.repeat(60)}1${' IN (1, 2))'.repeat(60)} AS ?x) {}`],
    ['WINDOW ?w', `SELECT * ${WINDOW} ${WINDOW.replace(':w', ':v')} { ${'WINDOW ?w { '.repeat(40)}${'}'.repeat(40)} }`],
    ['EXISTS', `SELECT * { ?s :p ?v ${'FILTER EXISTS { BIND(?v AS ?x) { FILTER(?v) } '.repeat(40)}${'}'.repeat(40)} }`],
  ])('meets a limit with too much of %s', (_, text) => {
    expect(faultOf(() => parse(text))).toMatchObject({ code: 'limit', line: 2 });
  });
});
