import { describe, expect, it } from 'vitest';
import { outlineQuery } from '../../../src/languages/sparql/index.js';
import { columnsOf } from '../../../src/plan/columns.js';
import { iri } from '../../../src/values/term.js';
import { showPlan, showTriples } from '../support.js';
import { parse, WINDOW } from './support.js';

const plan = (text: string) => showPlan(parse(text).query.plan);

describe('stream clauses', () => {
  it.each([
    ['', 'rstream', undefined],
    ['REGISTER ISTREAM :hot AS', 'istream', 'hot'],
    ['REGISTER QUERY hot-1 AS', 'rstream', 'hot-1'],
    ['REGISTER STREAM :hot AS', 'rstream', 'hot'],
    ['register DStream <http://e/out#gone> as', 'dstream', 'gone'],
    ['REGISTER RSTREAM x:late AS PREFIX x: <http://x/>', 'rstream', 'late'],
  ])('registers %j', (clause, operator, alias) => {
    expect(parse(`${clause} SELECT * {}`).query).toMatchObject({ operator, alias });
  });

  it.each([
    ['', '<readings>'],
    ['', 'STREAM <http://e/streams/r>'],
    ['PREFIX s: <http://e/streams/>', 's:r'],
    ['BASE <http://base/>', '<readings>'],
    ['BASE <http://e/streams/>', '<r>'],
  ])('finds a stream by %j %j', (prologue, name) => {
    const { query } = parse(
      `${prologue} SELECT * FROM NAMED WINDOW <w> ON ${name} [RANGE PT1S STEP PT1S] { WINDOW <w> { ?s ?p ?o } }`,
    );
    expect(showPlan(query.plan)).toBe('readings{?s ?p ?o}');
  });

  it('is not misled by keywords in strings, IRIs, names and comments', () => {
    expect(plan('SELECT * { ?window :from "WINDOW :w {", <http://e/#FROM> # OPTIONAL\n}')).toBe(
      'data{?window :from "WINDOW :w {" . ?window :from <http://e/#FROM>}',
    );
  });

  it('gives each pattern the scope of the innermost window, through subqueries', () => {
    const windows = `${WINDOW} FROM NAMED WINDOW :v ON <alarms> [RANGE PT1S STEP PT1S]`;
    expect(plan(`SELECT * ${windows} { ?s a :C WINDOW :w { { SELECT * { ?s :p 1 } } WINDOW :v { ?s :q 2 } } }`)).toBe(
      'join(data{?s a :C}, join(readings{?s :p 1} | project ?s, alarms{?s :q 2}))',
    );
  });
});

describe('terms', () => {
  it.each([
    ['+5', '+5'],
    ['-5', '-5'],
    ['1.0E3', '1.0E3'],
    ['-.50', '-.50'],
    ['TRUE', 'true'],
    [String.raw`:floor\/2`, '<http://e/floor/2>'],
    [':a%20b', '<http://e/a%20b>'],
    [':', ':'],
    [String.raw`<http://e/\u00FC>`, ':ü'],
    ['<relative>', '<relative>'],
    [String.raw`'a\tb\U0001F600\\u0041'`, JSON.stringify('a\tb😀\\u0041')],
    ['"""a "b"\nc"""', JSON.stringify('a "b"\nc')],
    ['""', '""'],
    ['"x"@en-GB', '"x"@en-gb'],
    ['"1" ^^ xsd:int', '"1"^^xsd:int'],
    ['"x"^^xsd:string', '"x"'],
    ['( )', 'rdf:nil'],
  ])('reads %s', (written, term) => expect(plan(`SELECT * { ?s :p ${written}. }`)).toBe(`data{?s :p ${term}}`));

  it('resolves IRIs against BASE', () => {
    expect(plan('BASE <http://e/a/b> PREFIX x: <> SELECT * { <../s> <//e/p> x:c }')).toBe(
      'data{:s :p <http://e/a/bc>}',
    );
  });

  it('takes an empty namespace, and names that objects inherit', () => {
    expect(plan('PREFIX constructor: <> SELECT * { ?__proto__ constructor:p $o }')).toBe('data{?__proto__ <p> ?o}');
  });
});

describe('patterns', () => {
  it.each([
    ['?s :p ?o FILTER(?o) ?s :q ?r', 'data{?s :p ?o . ?s :q ?r} | filter ebv(?o)'],
    ['?s :p ?o BIND(?o AS ?x) ?s :q ?x', 'join(data{?s :p ?o} | project ?s ?o ?x=?o, data{?s :q ?x})'],
    [
      '{ ?s :p ?o } UNION { FILTER(?o) } UNION {}',
      'union(data{?s :p ?o}, values[]() | filter ebv(UNBOUND), values[]())',
    ],
    ['?s :p [ :q _:x ] . _:x :r ?s', 'data{?s :p _:b1 . _:b1 :q _:b2 . _:b2 :r ?s} | project ?s'],
    ['?s :p/^:q ?o', 'data{?s :p _:b1 . ?o :q _:b1} | project ?s ?o'],
    ['?s ^(:p/a) ?o', 'data{?o :p _:b1 . _:b1 a ?s} | project ?o ?s'],
    ['?s a :C ; :p|^:q ?o', 'join(data{?s a :C}, union(data{?s :p ?o}, data{?o :q ?s}))'],
    ['VALUES ($a ?b) { (1 UNDEF) (-2 :x) }', 'values[?a ?b](1 UNDEF)(-2 :x)'],
    ['VALUES $a { +1 }', 'values[?a](+1)'],
    ['VALUES ?a {}', 'values[?a]'],
    ['VALUES () { () () }', 'values[]()()'],
    ['SELECT DISTINCT ?s { ?s :p ?o }', 'data{?s :p ?o} | project ?s | distinct | project ?s'],
  ])('lowers %s', (where, lowered) => expect(plan(`SELECT * { ${where} }`)).toBe(lowered));
});

describe('expressions', () => {
  it.each([
    ['?v-2*3', '-(?v, *(2, 3))'],
    ['?v -2 -3/4', '-(-(?v, 2), /(3, 4))'],
    ['?v+2*3', '+(?v, *(+2, 3))'],
    ['?v - -2', '-(?v, -2)'],
    ['?v*-2', '*(?v, -2)'],
    ['-?v + +?v', '+(-(?v), +(?v))'],
    ['?v<3 || ?v>4 && !BOUND(?v) || false', '||(<(?v, 3), &&(>(?v, 4), !(bound(?v))), ebv(false))'],
    ['?v IN (1, 2)', '||(=(?v, 1), =(?v, 2))'],
    ['?v NOT IN (1)', '!(=(?v, 1))'],
    ['?v IN ()', 'false'],
    ['isURI(uri(?v)) = SAMETERM(?v, 1)', '=(isiri(iri(?v)), sameTerm(?v, 1))'],
    ['IF(?v, xsd:double(?v), COALESCE())', 'if(ebv(?v), xsd:double(?v), coalesce())'],
  ])('lowers %s', (written, lowered) => {
    expect(plan(`SELECT * { :s :p ?v BIND(${written} AS ?x) }`)).toBe(`data{:s :p ?v} | project ?v ?x=${lowered}`);
  });

  it('gives IRI the base', () => {
    expect(plan('BASE <http://b/> SELECT (IRI("x") AS ?x) {}')).toContain('iri("x", "http://b/")');
  });

  it('gives every BNODE of a solution the same fresh node', () => {
    expect(plan('SELECT (BNODE("a") AS ?x) (BNODE("a") AS ?y) {}')).toBe(
      'values[]() | project ?.1=bnode() | project ?.1 ?x=bnode("a", ?.1) | project ?.1 ?x ?y=bnode("a", ?.1) | project ?x ?y',
    );
  });

  it('takes a long chain of alternatives', () => {
    const chain = Array.from({ length: 3000 }, (_, i) => `?v = ${i}`).join(' || ');
    expect(plan(`SELECT * { :s :p ?v FILTER(${chain}) }`)).toContain('=(?v, 2998), =(?v, 2999))');
  });
});

describe('modifiers', () => {
  const after = (select: string, modifiers = '') =>
    plan(`SELECT ${select} { ?s :p ?v, [] } ${modifiers}`).replace(/^.*?} \| /, '');

  it('computes an aggregate once for SELECT and HAVING', () => {
    expect(after('?s (AVG(?v) AS ?m)', 'GROUP BY ?s HAVING(avg(?v) > 1)')).toBe(
      'group ?s ?.avg1=avg(?v) | filter >(?.avg1, 1) | project ?s ?.avg1 ?m=?.avg1 | project ?s ?m',
    );
  });

  it('groups by expressions', () => {
    expect(after('?k', 'GROUP BY (STR(?s) AS ?k) ABS(?v)')).toContain('?.1=abs(?v) | group ?k ?.1 | project ?k');
  });

  it('counts distinct solutions by their variables, and not their blank nodes', () => {
    expect(after('(COUNT(DISTINCT *) + COUNT(*) AS ?n)')).toMatch(
      /total \?\.count1=count\(distinct coalesce\(\?s, [^,]*, coalesce\(\?v, [^,]* \?\.count2=count\(\)/,
    );
  });

  it('reads separators', () => {
    expect(after(String.raw`(GROUP_CONCAT(?v) AS ?a) (GROUP_CONCAT(DISTINCT ?v; separator='\n') AS ?b)`)).toContain(
      String.raw`?.groupConcat1=groupConcat(?v, " ") ?.groupConcat2=groupConcat(distinct ?v, "\n")`,
    );
  });

  it('lets HAVING use a name from SELECT', () => {
    expect(after('(SUM(?v) AS ?t)', 'HAVING(?t > 1)')).toBe(
      'total ?.sum1=sum(?v) | project ?.sum1 ?t=?.sum1 | filter >(?t, 1) | project ?t',
    );
  });

  it('joins a trailing VALUES', () => {
    expect(plan('SELECT * { ?s :p ?v } VALUES (?s) { (:a) }')).toBe('join(data{?s :p ?v}, values[?s](:a))');
  });

  it('gives only columns of terms', () => {
    const { query } = parse('SELECT (1 < 2 AS ?b) (STRLEN("x") AS ?n) ?never {}');
    expect(columnsOf(query.plan).map(({ type }) => type)).toEqual(['term', 'term', 'term']);
  });
});

describe('CONSTRUCT', () => {
  it.each([
    ['CONSTRUCT { _:a :q ?v . _:a a :C } { ?s :p ?v }', '_:b1 :q ?v . _:b1 a :C'],
    ['CONSTRUCT { [ :q ?v ] . [ :r [ :t ?s ] ; ] } { ?s :p ?v }', '_:b1 :q ?v . _:b2 :r _:b3 . _:b3 :t ?s'],
    ['CONSTRUCT WHERE { ?s :p ?v }', '?s :p ?v'],
    [`CONSTRUCT { ?s a :C GRAPH _:g { ?s :q ?v } . ?s a :D } ${WINDOW} { ?s :p ?v }`, '?s a :C . ?s :q ?v . ?s a :D'],
    ['CONSTRUCT {} { ?s :p ?v }', ''],
  ])('reads %s', (text, template) => {
    const { form, plan: where } = parse(text).query;
    expect(form.kind === 'construct' && showTriples(form.template)).toBe(template);
    expect(showPlan(where)).toBe('data{?s :p ?v}');
  });
});

describe('an outline', () => {
  it.each([
    [
      'REGISTER ISTREAM <http://e/out#hot> AS SELECT * FROM NAMED WINDOW <w> ON <any> [RANGE 1ns] { WINDOW <w> { ?s ?p [] } }',
      { form: 'select', variables: ['s', 'p'], alias: 'hot', aliasIri: 'http://e/out#hot' },
    ],
    ['REGISTER QUERY q AS ASK {}', { form: 'ask', variables: [], alias: 'q' }],
    ['DESCRIBE <x>', { form: 'construct', variables: [] }],
  ])('needs no catalog for %s', (text, outline) => expect(outlineQuery({ name: 'q.rq', text })).toEqual(outline));
});

describe('warnings', () => {
  const warnings = (text: string) => parse(text).warnings.map(({ message, hint }) => `${message}. ${hint}`);

  it.each([
    ['SELECT ?rom { ?s :in ?room }', '?rom is selected but never bound. Did you mean ?room?'],
    ['CONSTRUCT { ?s :p ?rom } { ?s :in ?room }', '?rom is in the template but never bound. Did you mean ?room?'],
    ['SELECT * { ?s :p ?temp FILTER(?tmp > 1) }', '?tmp is not bound where FILTER uses it. Did you mean ?temp?'],
    [
      `SELECT * ${WINDOW} { ?s :p ?o }`,
      'no pattern reads the window :w. Patterns outside WINDOW :w { … } see only static data.',
    ],
  ])('warns of %s', (text, warning) => expect(warnings(text)).toEqual([warning]));

  it.each([
    ['SELECT ?x { ?s :p ?o }', /never bound. undefined$/],
    [`SELECT * ${WINDOW} { ?s :max ?m WINDOW :w { ?s :p ?v FILTER(?v > ?m) } }`, /^\?m .* sees only its own braces/],
    ['SELECT ?v { { SELECT ?s { ?s :p ?v } } }', /^\?v .* a subquery gives only what it selects/],
    ['SELECT * { ?s a :C MINUS { ?sensor :p 1 } }', /^this MINUS shares no variable/],
    ['SELECT * FROM NAMED :g { ?s a :C GRAPH :g { ?s :p 1 } }', /^the default graph is empty/],
    ['ASK { FILTER(NOW() > "2026-03-01 10:00"^^xsd:dateTime) }', /not a valid xsd:dateTime.*2026-03-01T06:00:00Z/],
    ['ASK { ?s :p "5s"^^xsd:duration }', /not a valid xsd:duration.*PT5S/],
    ['ASK { ?s :p "1.5"^^xsd:integer }', /not a valid xsd:integer/],
    ['ASK { ?s :p "2026-03-01T10:00:00Z"^^xsd:datetime }', /Did you mean xsd:dateTime/],
    ['ASK FROM STREAM <readings> [NOW WHERE { ?s :p "x"^^xsd:double }] { ?s :p ?o }', /not a valid xsd:double/],
  ])('explains %s', (text, warning) => expect(warnings(text)).toEqual([expect.stringMatching(warning)]));

  it('has none for the time of AT in a subquery inside it', () =>
    expect(warnings(`SELECT * ${WINDOW} { WINDOW :w { AT ?t { SELECT ?t ?s { ?s :p 1 } } } }`)).toEqual([]));

  it('has none for sound literals', () =>
    expect(warnings('ASK { ?s :p "PT5S"^^xsd:duration, "1"^^xsd:boolean, "2026"^^xsd:gYear, "x"^^:t }')).toEqual([]));

  it('has none for a sound query', () =>
    expect(warnings(`SELECT ?s ${WINDOW} { WINDOW :w { ?s :p ?o } }`)).toEqual([]));

  it('can be placed by a variable or an IRI', () => {
    const { locate } = parse('SELECT $s {\n ?s :p ?o }').query;
    expect([locate('?s'), locate(iri('http://e/p')), locate('?x')]).toMatchObject([
      { line: 2, column: 8 },
      { line: 3, column: 5 },
      undefined,
    ]);
  });
});
