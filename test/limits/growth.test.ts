// Short texts that stand for vast numbers, strings or plans, and long ones that must stay cheap.

import { describe, expect, it } from 'vitest';
import { compileEach, compilerFor } from '../../src/runtime/compilation.js';
import { loadProject } from '../../src/runtime/project/project.js';
import { decimalProduct, decimalQuotient, integerProduct } from '../../src/values/functions/products.js';
import { EX, type Files, PREFIXES, writeProject } from '../support/project.js';
import { answersOf, readingsProject } from '../support/readings.js';
import { times } from './shapes.js';

const WINDOW = 'FROM NAMED WINDOW :w ON <s> [RANGE PT2S STEP PT2S]';
const TOO_LONG = { code: 'limit', message: expect.stringContaining('more than 300000 digits') };

function scripted(file: string, text: string, limits = ''): Files {
  return {
    'ontide.yaml': `streams: { s: { from: s.csv, time: { column: t, unit: s } } }
tables: { names: names.csv }\nqueries: [${file}]\nlimits: { ${limits} }`,
    's.csv': 't,v\n1,3\n',
    'names.csv': 'k\na\n',
    [file]: text,
  };
}

async function compiled(files: Files) {
  const project = await loadProject(writeProject(files));
  return compileEach(project, compilerFor(project));
}

describe('a number that is multiplied again and again', () => {
  const squares = (first: string) => `BIND(${first} AS ?x0) ${times(40, (i) => `BIND(?x${i} * ?x${i} AS ?x${i + 1})`)}`;

  it('is exact up to the bound', () => {
    const half = 10n ** 150_000n;
    expect(integerProduct(half, 1n - half) === half - half * half).toBe(true);
    expect(() => integerProduct(half, -half)).toThrow('more than 300000 digits');
    const small = `0.${'0'.repeat(149_999)}1`;
    expect(decimalProduct(small, -2)).toHaveLength(150_003);
    expect(() => decimalProduct(small, small)).toThrow('more than 300000 digits');
    expect(() => decimalQuotient(`1${'0'.repeat(150_000)}`, small)).toThrow('more than 300000 digits');
  });

  it('is refused, with a place, if it is a constant', async () => {
    const { faults } = await compiled(scripted('q.rq', `SELECT ?x40 { ${squares('3')} }`));
    expect(faults).toMatchObject([{ ...TOO_LONG, location: { line: 1 } }]);
  });

  it.each([
    ['integer', '3@1'],
    ['decimal', '0.1@1'],
  ])('stops its query if it is a row’s %s', async (type, rows) => {
    const query = `SELECT ?x40 ${WINDOW} { WINDOW :w { ?o :v ?v } ${squares('?v')} }`;
    await expect(answersOf(readingsProject(rows, query, type))).rejects.toMatchObject(TOO_LONG);
  });

  it('stops no stream if it is in a mapping, nor a query that does not read it', async () => {
    const query = `SELECT (COUNT(*) AS ?n) ${WINDOW} { WINDOW :w { ?o :v ?v } }`;
    const files = readingsProject(`1${'0'.repeat(160_000)}@1`, query);
    const mapping = `${files['mapping.ttl'] as string}
      :squares rr:logicalTable [ rr:sqlQuery "SELECT v * v AS w FROM s" ] ; rr:subject :a ;
        rr:predicateObjectMap [ rr:predicate :w ; rr:objectMap [ rr:column "w" ; rr:datatype xsd:date ] ] .`;
    expect(await answersOf({ ...files, 'mapping.ttl': mapping })).toEqual(['2: n=1']);
  });
});

describe('a script', () => {
  it('is refused at the view whose copies of other views are too many', async () => {
    const doubled = times(30, (i) => `CREATE VIEW v${i + 1} AS SELECT a.k FROM v${i} a, v${i} b;`, '\n');
    const text = `CREATE VIEW v0 AS SELECT k FROM names;\n${doubled}`;
    const { queries, faults } = await compiled(scripted('q.sql', text, 'rewriting: 20'));
    expect(queries.map(({ name }) => name)).toEqual(['v0', 'v1', 'v2', 'v3']);
    const message = expect.stringContaining('20 copies of views, the most under limits.rewriting');
    expect(faults).toMatchObject([{ code: 'limit', message, location: { line: expect.any(Number) } }]);
  });

  it.each(['SELECT 1', 'SELECT FROM'])('is refused whole past 1000 views of %s', async (query) => {
    const text = times(5000, (i) => `q${i}: ${query};`, '\n');
    const { queries, faults } = await compiled(scripted('q.sql', text));
    expect(queries).toEqual([]);
    expect(faults).toMatchObject([
      { code: 'limit', message: 'this script has over 1000 views', location: { line: 1001 } },
    ]);
  });
});

it('leaves a long text of TeSSLa for the monitor to join', async () => {
  const text = `in v: Events[Int]\ndef a0 = "ab"\n${times(40, (i) => `def a${i + 1} = "$a${i}$a${i}"`, '\n')}`;
  const equal = await answersOf(scripted('q.tessla', `${text}\ndef same = const(a17 == "$a16$a15$a15", v)\nout same`));
  expect(equal).toEqual([expect.stringContaining('true')]);
  const vast = answersOf(scripted('q.tessla', `${text}\ndef vast = const(a40, v)\nout vast`));
  await expect(vast).rejects.toThrow('a string of more than 67108864 characters');
});

it('takes a collection of hundreds of members, and refuses one of thousands', async () => {
  const query = (size: number) => `SELECT (COUNT(*) AS ?n) ${WINDOW} { WINDOW :w { ?o :v (${'1 '.repeat(size)}) } }`;
  expect(await answersOf(readingsProject('1@1', query(999)))).toEqual(['2: n=0']);
  await expect(answersOf(readingsProject('1@1', query(3000)))).rejects.toMatchObject({
    message: expect.stringContaining('2000 written triple patterns, the most under limits.rewriting'),
    location: { file: expect.stringContaining('q.rq') },
  });
});

it('gives each triple once from a mapping of many predicates, whatever else may give it', async () => {
  const target = times(300, (i) => `<${EX}p${i}> {k}`, ' ; ');
  const files = {
    'ontide.yaml': 'tables: { t: t.csv }\nmappings: [m.obda]\ndata: [d.ttl]\nqueries: [q.rq]',
    't.csv': 'k\na\n',
    'm.obda': `[MappingDeclaration] @collection [[\nmappingId m\ntarget <${EX}{k}> ${target} .\nsource SELECT * FROM t\n]]`,
    'd.ttl': `${PREFIXES}:a :p7 "a" ; :other "a" .`,
    'q.rq': 'SELECT (COUNT(*) AS ?n) { ?s ?p ?o }',
  };
  expect(await answersOf(files)).toEqual(['n=301']);
});

it('reads a file of thousands of declared columns, and still finds one that is declared twice', async () => {
  const columns = times(3000, (i) => `      c${i}: integer\n`, '');
  const files = (more: string) => ({
    'ontide.yaml': `queries: [q.sql]\ntables:\n  t:\n    from: t.csv\n    columns:\n${columns}${more}`,
    't.csv': `${times(3000, (i) => `c${i}`, ',')}\n${times(3000, String, ',')}\n`,
    'q.sql': 'SELECT c0, c2999 FROM (SELECT * FROM t) u',
  });
  expect(await answersOf(files(''))).toEqual(['c0=0 c2999=2999']);
  const twice = { message: expect.stringContaining('keys must be unique'), location: { line: 3006, column: 7 } };
  await expect(answersOf(files('      "c7": string\n'))).rejects.toMatchObject(twice);
});
