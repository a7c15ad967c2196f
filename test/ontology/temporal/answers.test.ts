// What thresholds and temporal axioms mean, on a few rows each. The row about `z` only moves time on.

import { describe, expect, test } from 'vitest';
import { answersOf } from '../../support/readings.js';
import { and, answers, changes, from, hasBeen, HOT, PREFIXES, siteFiles, some, spans, sub, temp, was } from './site.js';

describe('a threshold', () => {
  const members = async (axioms: string, rows = 'a:79@1 b:80@1 c:85@1 d:90@1 e:91@1', data = '') =>
    (await answers({ axioms, rows, data })).replace(/\d+: x=:|, /g, '');
  const facets = (datatype: string, list: string): string =>
    some(':temp', `[ a rdfs:Datatype ; owl:onDatatype ${datatype} ; owl:withRestrictions (${list}) ]`);

  test.each([
    [temp('ontide:above 90'), 'e'],
    [temp('ontide:atLeast 90.0'), 'de'],
    [temp('ontide:below 8e1'), 'a'],
    [temp('ontide:atMost "80"^^xsd:int'), 'ab'],
    [temp('ontide:atLeast 80 ; ontide:below 90'), 'bc'],
    [facets('xsd:double', '[ xsd:minExclusive 80 ] [ xsd:maxInclusive 90 ]'), 'cd'],
    [facets('xsd:double', '[ xsd:minInclusive 80 ] [ xsd:maxExclusive 90 ]'), 'bc'],
    [facets('xsd:integer', '[ xsd:minInclusive 80 ]'), ''],
  ])('%s', async (expression, expected) => {
    expect(await members(sub(expression, ':C'))).toBe(expected);
  });

  test('with two bounds is met by one value, and two thresholds by one each', async () => {
    const rows = 'a:70@1 a:95@1';
    expect(await members(sub(temp('ontide:above 80 ; ontide:below 90'), ':C'), rows)).toBe('');
    expect(await members(sub(and(temp('ontide:above 80'), temp('ontide:below 90')), ':C'), rows)).toBe('a');
  });

  test('reads the values that subproperties, chains and fixed values give', async () => {
    const above = sub('[ owl:onProperty :value ; ontide:above 90 ]', ':C');
    expect(await members(`${above} :temp rdfs:subPropertyOf :value .`)).toBe('e');
    const chain = `${above} :value owl:propertyChainAxiom ( :link :temp ) .`;
    expect(await members(chain, 'm:a@1 n:b@1 a:95@1 b:85@1')).toBe('m');
    const fixed = (type: string, value: number) => sub(type, `[ owl:onProperty :value ; owl:hasValue ${value} ]`);
    expect(await members(above + fixed(':Start', 91) + fixed(':Stop', 90), 'a:Start@1 b:Stop@1')).toBe('a');
  });

  test('as a conclusion meets a wider one', async () => {
    const axioms = sub(':Start', temp('ontide:above 90')) + sub(':Stop', temp('ontide:atLeast 90'));
    expect(await members(axioms + sub(temp('ontide:above 90'), ':C'), 'a:Start@1 b:Stop@1')).toBe('a');
  });

  test('holds of static data too', async () => {
    const site = {
      axioms: HOT,
      data: ':a :temp 91 . :b :temp "95" . :c :temp 90.0 .',
      query: 'SELECT * { ?x a :Hot }',
    };
    expect(await answers(site)).toBe('x=:a');
  });
});

describe('when a fact starts and ends', () => {
  const [WAS, BEEN] = [was(':Hot', 3), hasBeen(':Hot', 3)];

  test.each([
    ['was: until just before d later', WAS, 'a:95@1 a:85@2 z:0@9', '+a@1 -a@4'],
    ['was: renewed, even just as it ends', WAS, 'a:95@1 a:95@3 a:95@6 z:0@20', '+a@1 -a@9'],
    ['was: each by itself', WAS, 'a:95@1 b:95@2 a:95@6 z:0@20', '+a@1 +b@2 -a@4 -b@5 +a@6 -a@9'],
    ['hasBeen: from a sample, and no sooner', BEEN, 'a:95@1 a:95@3 b:70@4 a:95@6 a:85@8', '+a@6 -a@8'],
    ['hasBeen: exactly d is enough', BEEN, 'a:95@1 a:95@4 z:0@20', '+a@4'],
    ['hasBeen: one failing sample starts it over', BEEN, 'a:95@1 a:90@2 a:95@3 a:95@5 a:95@6', '+a@6'],
    ['hasBeen: a row with no value is no sample', BEEN, 'a:95@1 a:Start@2 a:95@4 a:Stop@5 z:0@9', '+a@4'],
    ['hasBeen: one value of a state is enough', BEEN, 'a:95@1 a:70@2 a:95@2 a:95@4', '+a@4'],
    [
      'hasBeen: with no threshold, any mention is a sample',
      hasBeen(':Fault', 2),
      'a:Fault@1 a:Fault@3 b:1@4 b:a@5 a:Fault@6 a:1@7 a:Fault@8',
      '+a@3 -a@5',
    ],
    ['from: hysteresis', from(':Hot', ':Cool'), 'a:85@1 a:91@2 a:85@3 a:92@4 a:80@5 a:79@6 a:85@7', '+a@2 -a@6'],
    [
      'from: a start outweighs an end',
      from(':Start', ':Stop'),
      'a:Start@1 a:Stop@1 a:Stop@2 a:Start@2 a:Stop@3',
      '+a@1 -a@3',
    ],
    ['was of hasBeen', was(hasBeen(':Hot', 1), 5), 'a:95@1 a:95@2 a:70@4 z:0@20', '+a@2 -a@9'],
    ['from hasBeen', from(BEEN, ':Cool'), 'a:95@1 a:95@4 a:85@5 a:70@7', '+a@4 -a@7'],
    ['until hasBeen', from(':Hot', hasBeen(':Cool', 2)), 'a:95@1 a:70@2 a:85@3 a:70@4 a:70@6', '+a@1 -a@6'],
    ['hasBeen of from', hasBeen(from(':Hot', ':Cool'), 2), 'a:95@1 a:85@2 a:85@3 a:70@5', '+a@3 -a@5'],
    ['in an intersection', and(was(':Start', 3), was(':Hot', 3)), 'a:Start@1 a:95@2 z:0@9', '+a@2 -a@4'],
    ['as a filler', some(':link', WAS), 'a:95@1 m:a@3 m:a@4 z:0@9', '+m@3 -m@3'],
    ['of a filler', was(some(':link', ':Hot'), 2), 'a:95@1 m:a@1 n:a@2 z:0@9', '+m@1 -m@3'],
  ])('%s', async (_, expression, rows, expected) => {
    expect(await spans({ axioms: HOT + sub(expression, ':C'), rows })).toBe(expected);
  });

  test('an operand is read with the static data', async () => {
    const axioms = HOT + sub(hasBeen(some(':has', ':Hot'), 2), ':C');
    const rows = 'a:95@1 b:95@1 a:95@3 b:95@3 a:70@5';
    expect(await spans({ axioms, rows, data: ':m :has :a .' })).toBe('+m@3 -m@5');
  });

  test('an operand may be recursive within a state, and know things by other names', async () => {
    const axioms = HOT + sub(and(':Part', some(':has', ':Hot')), ':Hot') + sub(was(':Hot', 2), ':C');
    const data = ':m a :Part ; :has :b . :n a :Part ; :has :m . :a owl:sameAs :b .';
    expect(await spans({ axioms, rows: 'a:95@1 z:0@9', data })).toBe('+a@1 +m@1 +n@1 -a@3 -m@3 -n@3');
  });

  test('a duration that is no whole number of ticks', async () => {
    const files = siteFiles({
      axioms: HOT + sub(was(':Hot', 1.5), ':C'),
      rows: 'a:95@1 z:0@9',
      query: changes('DSTREAM', '?x a :C'),
    });
    expect(await answersOf({ ...files, 'ontide.yaml': `tick: 1s\n${String(files['ontide.yaml'])}` })).toEqual([
      '3: x=:a',
    ]);
  });

  test('two streams that a query has made one', async () => {
    const query = changes('DSTREAM', '?x a :C').replace('<s>', '<both>');
    const files = siteFiles({
      axioms: sub(from(':Start', ':Reset'), ':C'),
      rows: 'a:Start@1 z:0@9',
      resets: 'a:x@4',
      query,
    });
    const lines = await answersOf({
      ...files,
      'ontide.yaml': String(files['ontide.yaml']).replace('q.rq', 'both.rq, q.rq'),
      'both.rq': `${PREFIXES} CONSTRUCT { ?x a ?c } FROM NAMED WINDOW :v ON <s> [NOW] FROM NAMED WINDOW :w ON <other> [NOW]
        { VALUES ?c { :Start :Reset } { WINDOW :v { ?x a ?c } } UNION { WINDOW :w { ?x a ?c } } }`,
    });
    expect(lines.filter((line) => line.includes(' x='))).toEqual(['4: x=:a']);
  });

  test('a static member is one in each state', async () => {
    const site = { rows: 'a:Fault@1 z:0@2 z:0@9', data: ':k a :Fault .' };
    expect(await spans({ ...site, axioms: sub(was(':Fault', 3), ':C') })).toBe('+a@1 +k@1 -a@4 -k@5 +k@9');
  });

  test('a rigid class stays, with all that follows from it', async () => {
    const axioms = `:Broken a ontide:RigidClass . ${sub(':Fault', ':Broken')} :Broken owl:equivalentClass :C .`;
    expect(await spans({ axioms, rows: 'a:Fault@1 b:Fault@3 a:Fault@4 z:0@9' })).toBe('+a@1 +b@3');
  });

  test('a rigid property stays, and joins with later facts', async () => {
    const axioms = ':link a ontide:RigidProperty , owl:TransitiveProperty ; owl:inverseOf :back .';
    expect(await spans({ axioms, rows: 'a:b@1 b:c@5 z:0@9' }, '?y :back ?x')).toBe('+ab@1 +ac@5 +bc@5');
  });
});

describe('where a fact is seen', () => {
  const site = {
    axioms: HOT + sub(was(':Hot', 3), ':Recent') + sub(':Recent', ':C'),
    rows: 'a:95@9 b:1@11 b:1@12 z:0@31',
  };
  const seen = (where: string, window: string) => answers({ ...site, query: changes('RSTREAM', where, window) });

  test('in each window in whose stretch it holds, though its row has left', async () => {
    expect(await seen('?x a :C', 'RANGE PT10S STEP PT10S')).toBe('10: x=:a, 20: x=:a');
  });

  test('at the end of a window that counts rows, and in the past', async () => {
    expect(await seen('?x a :C', 'ROWS 5 STEP PT5S')).toBe('10: x=:a');
    expect(await answers({ ...site, query: 'SELECT ?x { GRAPH <s> { ?x a :C } }' })).toBe('x=:a');
  });

  test('under a variable class or property, with no helper', async () => {
    expect(await seen(':a ?p ?c FILTER (?p != :temp)', 'RANGE PT2S STEP PT12S')).toBe(
      ['C', 'Recent'].map((type) => `12: c=:${type} p=http://www.w3.org/1999/02/22-rdf-syntax-ns#type`).join(', '),
    );
  });

  test('in the states at whose time it holds, and it makes none', async () => {
    expect(await seen('AT ?t { ?x a :C }', 'RANGE PT10S STEP PT20S')).toMatch(/^20: t=\S+:11Z x=:a$/);
  });

  test('not in static data, nor on another stream', async () => {
    const query = changes('RSTREAM', '?x a :C', 'RANGE PT10S STEP PT10S').replace('<s>', '<other>');
    expect(await answers({ ...site, resets: 'a:x@9 a:x@11', query })).toBe('');
    expect(await answers({ ...site, query: 'SELECT * { ?x a :C }' })).toBe('');
  });

  test('by the check of constraints', async () => {
    const query = `SELECT ?x FROM NAMED WINDOW :v ON <violations> [NOW] { WINDOW :v { [] ontide:individual ?x } }`;
    const axioms = `${site.axioms} :C owl:disjointWith :Start .`;
    expect(await answers({ axioms, rows: 'a:95@1 b:95@1 a:Start@3 b:Start@4', resets: 'z:x@9', query })).toMatch(
      /^3: axiom=.* individual=:a [^,]*, 3: x=:a$/,
    );
  });

  const starql = (from: string, having: string, strategy = 'StdSeq') =>
    `CREATE STREAM q AS SELECT ?x FROM STREAM ${from} SEQUENCE BY ${strategy} AS seq HAVING ${having}`;

  test("in STARQL's states, with static data", async () => {
    const having = 'EXISTS i IN seq: GRAPH i { ?x a :C , :Known . :b :temp [] }';
    const query = starql('s [NOW-5s, NOW]->5s', having);
    expect(await answers({ ...site, data: ':a a :Known .', starql: query })).toBe('15: x=:a');
  });

  test('in the states of a lagged window, as it was then', async () => {
    const query = starql('s 10s <- [NOW-5s, NOW]->5s', 'EXISTS i IN seq: GRAPH i { ?x a :C }');
    expect(await answers({ ...site, starql: query })).toBe('20: x=:a, 25: x=:a');
  });

  test("in a stretch, if it holds at the stretch's start", async () => {
    const query = starql('s [NOW-5s, NOW]->5s', 'EXISTS i IN seq: GRAPH i { ?x a :C }', 'Stretch(5s)');
    expect(await answers({ ...site, starql: query })).toBe('15: x=:a');
  });
});

describe('an axiom that gives back a class which it asks for', () => {
  const site = { rows: 'a:95@1 b:95@1 a:95@3 b:95@3 a:85@4 a:70@6 z:0@20', data: ':a a :Probe .' };
  const ontology = HOT + sub(':Probe', ':Sensor') + sub(':C', ':Sensor') + sub(':Over', ':Sensor');
  const hot = and(':Sensor', ':Hot');

  test.each([
    [sub(hasBeen(hot, 2), ':C'), '+a@3 -a@4'],
    [sub(was(and(':Probe', hot), 2), ':C'), '+a@1 -a@5'],
    [`:A owl:equivalentClass ${hot} . ${sub(hasBeen(':A', 2), ':C')}`, '+a@3 -a@4'],
    [sub(hot, ':A') + sub(hasBeen(':A', 2), ':C'), '+a@3 -a@4'],
    [sub(hasBeen(hot, 2), ':Over') + sub(from(':Over', and(':Sensor', ':Cool')), ':C'), '+a@3 -a@6'],
  ])('is used: %s', async (axioms, expected) => {
    expect(await spans({ ...site, axioms: ontology + axioms })).toBe(expected);
  });
});

test('a fact that lasts is no sample, and hides none', async () => {
  const axioms = sub(hasBeen(from(':Start', ':Stop'), 3), ':C');
  expect(await spans({ axioms, rows: 'a:Start@1 a:5@2 z:0@4 a:5@5 a:Stop@7 z:0@20' })).toBe('+a@5 -a@7');
});
