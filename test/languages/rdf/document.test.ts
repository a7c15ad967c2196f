import { describe, expect, it } from 'vitest';
import { readRdf } from '../../../src/languages/rdf/document.js';
import { Graph } from '../../../src/languages/rdf/graph.js';
import { iri } from '../../../src/values/term.js';
import { faultOf, showTerm, unmark } from '../support.js';

const PREFIX = '@prefix : <http://e/> . @prefix plant: <http://plant/> .\n';
const read = (text: string, name = 'a.ttl') => readRdf({ name, text });
const triples = (text: string) => read(text).triples.map((triple) => Object.values(triple).map(showTerm).join(' '));

describe('reading Turtle', () => {
  it('keeps literals as they are written', () => {
    expect(triples(`${PREFIX}:s a :C ; :p +5, 1.0E3, "x"@EN, "y"^^:T, true .`)).toEqual([
      ':s a :C',
      ':s :p +5',
      ':s :p 1.0E3',
      ':s :p "x"@en',
      ':s :p "y"^^:T',
      ':s :p true',
    ]);
  });

  it('reads N-Triples, and an empty file', () => {
    expect(triples('<http://e/s> <http://e/p> "\\u00FC" .\n')).toEqual([':s :p "ü"']);
    expect(triples('')).toEqual([]);
  });

  it('resolves relative IRIs only where there is a base', () => {
    expect(triples('<#m> <p> <o> .')).toEqual(['<#m> <p> <o>']);
    expect(triples('@base <http://e/a/b> . <../s> </p> <//e/o> .')).toEqual([':s :p :o']);
    expect(read('@base <http://e/a/> . BASE <b/>').base).toBe('http://e/a/b/');
  });

  it('gives blank nodes labels that differ between files and not between runs', () => {
    const subjects = (name: string) =>
      read(`${PREFIX}_:x :p 1 . [] :p 2 .`, name).triples.map(({ subject }) => subject);
    expect(subjects('a.ttl')).toEqual(subjects('a.ttl'));
    expect(new Set([...subjects('a.ttl'), ...subjects('b.ttl')]).size).toBe(4);
  });

  it('locates each part of a triple, after a BOM, CRLF and a long string', () => {
    const document = read(`\uFEFF@prefix : <http://e/> .\r\n:s :p """a\r\nb""" ;\r\n  a :C ; :q "x"@en .`);
    const places = document.triples.map((triple) =>
      (['subject', 'predicate', 'object'] as const)
        .map((part) => document.locate(triple, part))
        .map(({ line, column }) => `${line}:${column}`)
        .join(' '),
    );
    expect(places).toEqual(['2:1 2:4 2:7', '2:1 4:3 4:5', '2:1 4:10 4:13']);
  });

  it.each([
    [':s :p §plnat:o .', 'unknown', 'undefined prefix plnat:. Did you mean plant:?'],
    [':s :p "1"^^§xsd:int .', 'unknown', '@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .'],
    [':s :p :o\n§:t :p :o .', 'syntax', "expected '.', ';' or ',' but found ':t'"],
    [':s :p [ :q 1 §.', 'syntax', "found '.'"],
    [':s :p §.', 'syntax', 'expected an IRI, a blank node or a literal'],
    [':s :p :o§\n\n', 'syntax', 'the end of the file'],
    [':s :p # note\n  §"open .', 'syntax', 'this string is not closed'],
    [':s :p §<a b> .', 'syntax', 'this IRI is not closed, or has a space'],
    [':s :p §word .', 'syntax', "unexpected 'word'"],
    ['§"s" :p :o .', 'syntax', 'A literal can only be an object'],
    ['§@prefx x: <x> .', 'syntax', 'Did you mean @prefix?'],
    ['@prefix x: <http://x/>\n§:s :p :o .', 'syntax', "expected '.' after the declaration"],
    [':g §{ :s :p :o }', 'unsupported', 'named graphs'],
    ['§<< :s :p :o >> :q 1 .', 'unsupported', 'RDF 1.2'],
  ])('reports %j', (marked, code, words) => {
    const { text, at } = unmark(marked);
    expect(faultOf(() => read(PREFIX + text))).toMatchObject({ code, at, text: expect.stringContaining(words) });
  });

  it.each([
    ['<?xml version="1.0"?>\n<rdf:RDF/>', 'RDF/XML'],
    ['{ "@context": {} }', 'JSON-LD'],
    ['Prefix(:=<http://e/>)', "OWL's functional syntax"],
  ])('refuses %j by name', (text, format) => {
    expect(faultOf(() => read(text))).toMatchObject({ code: 'unsupported', text: expect.stringContaining(format) });
  });
});

describe('a graph', () => {
  const list = (text: string) => {
    const graph = new Graph(read(`${PREFIX}@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . ${text}`));
    return graph.list(graph.find(iri('http://e/s'), iri('http://e/p'))[0].object)?.map(showTerm);
  };

  it('gives the members of a list', () => expect(list(':s :p (:a 2) .')).toEqual([':a', '2']));
  it('gives none for a circular list', () =>
    expect(list(':s :p _:l . _:l rdf:first 1 ; rdf:rest _:l .')).toBeUndefined());
});
