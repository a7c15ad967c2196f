import { describe, expect, it } from 'vitest';
import { loadProject } from '../../../src/runtime/project/project.js';
import { unmark } from '../../languages/support.js';
import { writeProject } from '../../support/project.js';
import { ALL_EVENTS, prefixes, refusalOf, rowsOf, run } from './support.js';

const project = (mapping: string) => ({
  'ontide.yaml': `
streams:
  r: { from: r.csv, time: ts, key: [ts, id] }
  events: { format: trig }
tables:
  t: { from: t.csv, key: [id] }
mappings: [m.ttl]`,
  'r.csv': 'ts,id,v\n2026-01-01T00:00:00Z,a,1\n2026-01-01T00:00:01Z,b,20\n',
  't.csv': 'id,room,link\na,r1,http://e/ok\nb,r2,not an IRI\nc,,\n',
  'm.ttl': prefixes() + mapping,
});

const pair = (objectMap: string, more = '') =>
  `rr:predicateObjectMap [ rr:predicate :p ; rr:objectMap [ ${objectMap} ] ; ${more} ]`;
const map = (table: string, rest: string, subjectMore = '', name = 'M') =>
  `<#${name}> rr:logicalTable [ ${table} ] ; rr:subjectMap [ rr:template "http://e/{id}" ; ${subjectMore} ] ; ${rest} .\n`;

describe('rr:sqlQuery', () => {
  it('maps the rows of a query over a stream and a table', async () => {
    const sql = 'rr:sqlQuery "SELECT r.id, room AS place FROM r JOIN t ON r.id = t.id WHERE v > 5"';
    expect(await rowsOf(project(map(sql, pair('rr:column "PLACE"'))), ALL_EVENTS)).toEqual([':b :p "r2"']);
  });

  it('gives each arm of a UNION ALL to its own stream or to the static data', async () => {
    const files = project(
      map('rr:sqlQuery "SELECT id FROM r WHERE v = 1 UNION ALL SELECT room FROM t"', '', 'rr:class :A'),
    );
    expect(await rowsOf(files, ALL_EVENTS)).toEqual([':a a :A']);
    expect(await rowsOf(files)).toEqual([':r1 a :A', ':r2 a :A']);
  });

  it('shares one body between equal texts', async () => {
    const maps = ['M', 'N'].map((name) => map('rr:sqlQuery "SELECT id FROM r WHERE v > 1"', '', 'rr:class :A', name));
    const { rules } = await loadProject(writeProject(project(maps.join(''))));
    expect(rules[0].body).toBe(rules[1].body);
  });

  it('can be the child and the parent of a join', async () => {
    const join = pair('rr:parentTriplesMap <#P> ; rr:joinCondition [ rr:child "next" ; rr:parent "room" ]');
    const files = project(
      map(`rr:sqlQuery "SELECT id, 'r2' AS next FROM t WHERE id = 'a'"`, join) +
        map('rr:sqlQuery "SELECT id, room FROM t"', '', '', 'P'),
    );
    expect(await rowsOf(files)).toEqual([':a :p :b']);
  });

  it.each([
    [map('rr:sqlQuery """\n  SELECT id,\n    §rom FROM t"""', ''), 'Did you mean room?'],
    [map(String.raw`rr:sqlQuery "SELECT \"id\" FROM §nowhere"`, ''), 'nowhere'],
    [map('rr:sqlQuery "SELECT id FROM t"', pair('rr:column §"room"')), 'the SQL query has no column "room"'],
    [map('rr:tableName §"events"', ''), 'an RDF stream, which cannot be mapped'],
  ])('is refused at the place of the fault (%#)', async (marked, words) => {
    const { text, at } = unmark(marked);
    expect(await refusalOf(project(text))).toMatchObject({ at, text: expect.stringContaining(words) });
  });
});

describe('graph maps', () => {
  it("put a triple in the subject's graphs and its own", async () => {
    const rest = pair('rr:constant 1', 'rr:graph rr:defaultGraph ; rr:graphMap [ rr:template "http://e/{room}" ]');
    const table = `rr:sqlQuery "SELECT * FROM t WHERE id <> 'b'"`;
    expect(await rowsOf(project(map(table, rest, 'rr:class :A ; rr:graph :g')))).toEqual([
      ':a :p 1',
      ':a :p 1 :g',
      ':a :p 1 :r1',
      ':a a :A :g',
      ':c :p 1',
      ':c :p 1 :g',
      ':c a :A :g',
    ]);
  });

  it('give a stream another IRI', async () => {
    const files = project(map('rr:tableName "r"', '', 'rr:class :A ; rr:graph :live'));
    expect(await rowsOf(files, ALL_EVENTS.replace('<r>', ':live'))).toEqual([':a a :A', ':b a :A']);
  });

  it('have no effect on a stream unless they are constant', async () => {
    const files = project(map('rr:tableName "r"', '', 'rr:class :A ; rr:graphMap [ rr:template "http://e/{v}" ]'));
    expect(await run(files, ALL_EVENTS)).toEqual({
      rows: [':a a :A', ':b a :A'],
      warnings: [expect.stringContaining('has no effect on a stream')],
    });
  });
});

describe('a value that makes no valid IRI', () => {
  const link = pair('rr:column "link" ; rr:termType rr:IRI');

  it("is reported, and loses none of its row's other triples", async () => {
    expect(await run(project(map('rr:tableName "t"', link, 'rr:class :A')))).toEqual({
      rows: [':a :p :ok', ':a a :A', ':b a :A', ':c a :A'],
      warnings: [expect.stringContaining('in t, the mapping makes no valid term of link = "not an IRI".')],
    });
  });

  it('is not reported if the query leaves its row out', async () => {
    const { warnings } = await run(project(map(`rr:sqlQuery "SELECT * FROM t WHERE id <> 'b'"`, link)));
    expect(warnings).toEqual([]);
  });
});

describe("a SELECT query's output", () => {
  const over = (objectMap: string) => {
    const files = project(
      map('rr:tableName "r"', pair('rr:column "v"')) +
        `<#N> rr:logicalTable [ rr:tableName "big" ] ; rr:subjectMap [ rr:column "s" ] ; ${pair(objectMap)} .`,
    );
    return {
      ...files,
      'big.rq': `${prefixes()} SELECT ?s ?v FROM NAMED WINDOW :w ON <r> [NOW] { WINDOW :w { ?s :p ?v } FILTER(?v > 5) }`,
    };
  };

  it.each([
    ['rr:column "v"', '20'],
    ['rr:column "s"', ':b'],
    ['rr:column "s" ; rr:termType rr:Literal', '"http://e/b"'],
    ['rr:column "v" ; rr:datatype xsd:string', '"20"'],
    ['rr:template "http://e/n{v}"', ':n20'],
  ])('is mapped by %s', async (objectMap, object) => {
    expect(await rowsOf(over(objectMap), ALL_EVENTS.replace('<r>', '<big>'))).toEqual([`:b :p ${object}`]);
  });
});
