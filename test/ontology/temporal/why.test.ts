// Explanations of facts that last, and of queries over states.

import { expect, test } from 'vitest';
import { whyInReplay } from '../../../src/runtime/why/from-replay.js';
import { explanationText } from '../../../src/runtime/why/text.js';
import type { Site } from './site.js';
import { changes, compiled, from, hasBeen, HOT, sub, was } from './site.js';

async function why(site: Site, second: number | undefined, answer: Record<string, string> = { x: ':a' }) {
  const { project, compiler, query } = await compiled(site);
  const time = second === undefined ? undefined : new Date(second * 1000).toISOString();
  const explanation = await whyInReplay(project, compiler, query, { time, answer });
  return explanationText(explanation).replace(/\S*project-\w+\/|1970-01-01T00:00:/g, '');
}

const ALARM = {
  axioms: HOT + sub(hasBeen(':Hot', 2), ':Over') + sub(from(':Over', ':Cool'), ':C'),
  rows: 'a:95@1 b:85@2 a:96@3 a:85@5 a:70@8 z:0@20',
};

test('an alarm is traced through its axioms to a row that has long left the window', async () => {
  expect(await why({ ...ALARM, query: changes('RSTREAM', '?x a :C') }, 5)).toMatchInlineSnapshot(`
    "q at 05Z has 1 answer with ?x = :a.

    ?x = :a
      pattern ?x a :C
        :a a :C
          by the axiom at o.ttl:5: [ ontide:from :Over ; ontide:until :Cool ] rdfs:subClassOf :C
        in the state at 03Z
          :a a :Over
            by the axiom at o.ttl:4: [ ontide:hasBeen :Hot ; ontide:for "PT2S"^^xsd:duration ] rdfs:subClassOf :Over
          in each sample up to the one at 03Z, from one at least PT2S before it
            :a a :Hot
              by the axiom at o.ttl:2: [ owl:onProperty :temp ; ontide:above 90 ] rdfs:subClassOf :Hot
            :a :temp 96
              by the mapping at mapping.ttl:5
              from the row of stream s at 03Z, s.csv:4: t = 3, thing = a, temp = 96, kind = null, link = null
    "
  `);
});

test('a missing one names the axiom, and when its operands last held', async () => {
  expect(await why({ ...ALARM, query: changes('RSTREAM', '?x a :C') }, 8)).toMatchInlineSnapshot(`
    "q at 08Z has no answer with ?x = :a.

    q.rq:2:86: nothing in the window on s [08Z, 08Z] matches ?x a :C with ?x = :a [no-match]
    The axiom at o.ttl:5 does not give it here (:Over last held at 03Z, and :Cool last held at 08Z): [ ontide:from :Over ; ontide:until :Cool ] rdfs:subClassOf :C
    "
  `);
  expect(await why(ALARM, 5)).toContain('[given-earlier]');
});

test('the end of a fact is an instant, though no row has that time', async () => {
  const site = { axioms: HOT + sub(was(':Hot', 3), ':C'), rows: 'a:95@1 z:0@20', query: changes('DSTREAM', '?x a :C') };
  expect(await why(site, 4)).toMatch(/has 1 answer[^]*ontide:was :Hot[^]*in the state at 01Z/);
  expect(await why(site, undefined)).toContain('q at 04Z has 1 answer');
  expect(await why(site, 3)).toContain('[not-an-instant]');
});

test('a threshold that is not met shows the values', async () => {
  const text = await why({ ...ALARM, query: changes('RSTREAM', '?x a :Hot') }, 2, { x: ':b' });
  expect(text).toContain('The threshold at o.ttl:2 is not met by 85');
});

test('a rigid fact goes back to its first state', async () => {
  const axioms = `:Fault a ontide:RigidClass . :link a ontide:RigidProperty ; owl:inverseOf :back .`;
  const query = changes('RSTREAM', '?x a :Fault . [] :back ?x');
  const text = await why({ axioms, rows: 'a:Fault@1 a:b@2 a:Fault@3 z:0@9', query }, 9);
  expect(text).toMatch(/RigidClass\s+first in the state at 01Z[^]*RigidProperty\s+first in the state at 02Z/);
});

test('a violation by a lasting fact names the temporal axiom', async () => {
  const site = { ...ALARM, axioms: `${ALARM.axioms} :C owl:disjointWith :Start .`, rows: 'a:95@1 a:95@3 a:Start@9' };
  const { project, compiler } = await compiled(site);
  const query = compiler.violations.over(compiler.violations.windowsFor([]));
  const text = explanationText(await whyInReplay(project, compiler, query, { answer: {} }));
  expect(text).toMatch(/must not hold together[^]*ontide:from :Over/);
});

const starql = (from: string, having: string, strategy = 'StdSeq'): Site => ({
  ...ALARM,
  data: ':a a :Known .',
  starql: `CREATE STREAM q AS SELECT ?x FROM STREAM ${from} SEQUENCE BY ${strategy} AS seq HAVING ${having}`,
});
const rq = (where: string): Site => ({ ...ALARM, resets: 'z:x@20', query: `SELECT ?x { ${where} }` });
const HOT_THEN_COOL = 'EXISTS i < j IN seq: GRAPH i { ?x a :Hot , :Known } AND GRAPH j { ?x a :Cool }';
const RISING = 'FORALL i < j IN seq, ?v, ?w: IF GRAPH i { ?x :temp ?v } AND GRAPH j { ?x :temp ?w } THEN ?v < ?w';

test.each<[string, Site, number, string]>([
  ['states with static data', starql('s [NOW-10s, NOW]->10s', HOT_THEN_COOL), 10, 'temp = 70'],
  ['a lag', starql('s 10s <- [NOW-10s, NOW]->10s', HOT_THEN_COOL), 20, 'temp = 70'],
  ['stretches', starql('s [NOW-10s, NOW]->10s', HOT_THEN_COOL, 'Stretch(5s)'), 10, 'temp = 70'],
  ['a lagged fact', starql('s 10s <- [NOW-5s, NOW]->5s', 'GRAPH max { ?x a :C }'), 15, 'temp = 96'],
  [
    'numbered states',
    starql('s [NOW-5s, NOW]->5s', 'EXISTS i IN seq: GRAPH i { ?x a :Hot } AND GRAPH i+2 { ?x a :Hot }'),
    5,
    'temp = 96',
  ],
  [
    'adjacent states',
    starql('s [NOW-4s, NOW]->4s', `${RISING} AND GRAPH max { ?x a :Known }`),
    4,
    'no states break the condition',
  ],
  [
    'a temporal operator',
    starql('s [NOW-5s, NOW]->5s', 'GRAPH { ?x a :C } SINCE GRAPH { ?x a :Over }'),
    5,
    'temp = 96',
  ],
  [
    'SEQ',
    rq('{ ?x a :Hot } SEQ { ?x a :Cool } FILTER (getDURATION() < "PT6S"^^xsd:duration)'),
    8,
    'the time of { ?x a :Hot } < the time of { ?x a :Cool } holds',
  ],
  ['NEXT', rq('{ ?x a :Hot } NEXT { ?x :temp 8.5e1 } WITHIN PT3S'), 5, 'temp = 85'],
  [
    'HOLDS',
    { ...ALARM, query: changes('RSTREAM', 'HOLDS { ?x a :Hot } UNTIL { ?x a :Cool }') },
    5,
    'by its match at 01Z',
  ],
])('%s: an answer has its rows, and a missing one its reason', async (_, site, second, shown) => {
  const text = await why(site, second);
  const missing = await why(site, second, { x: ':nobody' });
  expect(text).toMatch(/^q at \S+ has \d answers? /);
  expect(text).toContain(shown);
  expect(text).not.toContain('gave up');
  expect(missing).toMatch(/has no answer[^]*\[[a-z-]+\]/);
});

test.each([
  [RISING, /some states break the condition over .* \[having\][^]*temp = 85/],
  ['GRAPH 0 { ?x a :Hot } AND GRAPH 1 { ?x a :Hot }', /not at the positions/],
  ['EXISTS i IN seq: GRAPH i { ?x a :Hot } AND GRAPH i+1 { ?x a :Hot }', /not at the positions/],
])('a formula that fails: %s', async (having, expected) => {
  const text = await why(starql('s [NOW-5s, NOW]->5s', having), 5);
  expect(text).toMatch(expected);
});
