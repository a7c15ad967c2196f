import { describe, expect, it } from 'vitest';
import { unmark } from '../../languages/support.js';
import { ALL_EVENTS, refusalOf, rowsOf } from './support.js';

const file = (mappings: string) =>
  `[PrefixDeclaration]\n:\thttp://e/\n\n[MappingDeclaration] @collection [[\n${mappings}\n]]\n`;
const mapping = (target: string, source = 'SELECT * FROM t') =>
  `mappingId\tm\ntarget\t\t${target}\nsource\t\t${source}\n`;

const project = (text: string) => ({
  'ontide.yaml': 'streams: { r: { from: r.csv, time: ts } }\ntables: { t: { from: t.csv } }\nmappings: [m.obda]',
  'r.csv': 'ts,source,v\n2026-01-01T00:00:00Z,a,1\n',
  't.csv': 'id,n,Full Name,lang,link\na,5,x y,de,http://e/b\n',
  'm.obda': text,
});

describe('an Ontop mapping', () => {
  it.each([
    [':{id} a :A, :B ; :p {n} .', [':a :p 5', ':a a :A', ':a a :B']],
    [':{id} :p :n{n}. :b :p {id}.', [':a :p :n5', ':b :p "a"']],
    ['<http://e/{id}> :p <http://e/x/{"Full Name"}> ;', [':a :p <http://e/x/x%20y>']],
    ['<{link}> :{id} {t.n}^^xsd:string .', [':b :a "5"']],
    [':s :p {id}@en, "{n} m"@de-CH, {id}@{lang} .', [':s :p "5 m"@de-ch', ':s :p "a"@de', ':s :p "a"@en']],
    [String.raw`:s :p "{n}", "\"\{{id}\}\""^^:T .`, [':s :p "5"', String.raw`:s :p "\"{a}\""^^:T`]],
    [':s :p 1, 2.5, true.', [':s :p 1', ':s :p 2.5', ':s :p true']],
    ['GRAPH :g{n} { :s :p :{id} } :s :p :o .', [':s :p :a :g5', ':s :p :o']],
  ])('reads the target %s', async (target, triples) => {
    expect(await rowsOf(project(file(mapping(target))))).toEqual(triples);
  });

  it('makes the same blank node of the same values', async () => {
    const files = project(file(mapping(':s :p _:b{id} . _:b{id} :q {n} .')));
    expect(await rowsOf(files, 'SELECT ?n { :s :p ?b . ?b :q ?n FILTER isBlank(?b) }')).toEqual(['5']);
  });

  it('may have a BOM, CRLF, comments, a source declaration and values of several lines', async () => {
    const mappings = `; first\n${mapping(':{source} a :A\n  ; :p {v} . # why', 'SELECT v,\n; ts,\n  source FROM r')}`;
    const text = `\uFEFF[SourceDeclaration]\nsourceUri\tdb\n\n${file(mappings)}`.replaceAll('\n', '\r\n');
    expect(await rowsOf(project(text), ALL_EVENTS)).toEqual([':a :p 1', ':a a :A']);
  });

  it.each([
    [file(mapping(':s §ex:p :o .')), 'unknown prefix ex:'],
    [file(mapping(':s :p §{nn} .')), 'Did you mean n?'],
    [file(mapping('§{link} a :A .')), 'For an IRI, write <{link}>'],
    [file(mapping(':s :p §<x/{id}> .')), 'not an absolute IRI'],
    [file(mapping(':s :p :o §:q :o .')), 'expected ".", ";" or ","'],
    [file(mapping(':s :p §[ :q 1 ] .')), 'not supported'],
    [file(mapping(':s :p {id}@§english .')), 'not a language tag'],
    [file(mapping(':s a :A .', 'SELECT id\n  FROM §tt')), 'Did you mean t?'],
    [file('§mappingId m\ntarget :s a :A .'), 'has no source'],
    [file('mappingId m\ntarget :s a :A .\n§sorce SELECT 1'), 'Did you mean source?'],
    [file(mapping(':s a :A .') + mapping(':s a :B .').replace('\tm', '\t§m')), 'has the id "m" too'],
    [`§[MappingDeclaration] @collection [[\n${mapping(':s a :A .')}`, 'not closed'],
    ['[§PrefixDeclarations]', 'Did you mean PrefixDeclaration?'],
  ])('is refused at the place of its fault (%#)', async (marked, words) => {
    const { text, at } = unmark(marked);
    expect(await refusalOf(project(text))).toMatchObject({ at, text: expect.stringContaining(words) });
  });
});
