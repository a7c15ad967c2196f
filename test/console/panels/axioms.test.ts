import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSort, rewritten, STARTERS, statementOf, unfilledIn } from '../../../src/console/ontology/starters.js';
import { asTyped, documentOf, newNames } from '../../../src/console/ontology/turtle.js';
import { tokensOf } from '../../../src/console/ui/tokens.js';
import { WELL_KNOWN } from '../../../src/languages/prefixes.js';
import { readRdf } from '../../../src/languages/rdf/document.js';
import { readOntology } from '../../../src/ontology/read.js';
import { statusOf } from '../../../src/ontology/read/usage.js';
import type { OntideError } from '../../../src/values/errors.js';

const PREFIXES = { ...Object.fromEntries(WELL_KNOWN), '': 'http://example.org/' };
const read = (typed: string) =>
  readRdf({ name: 'typed', text: documentOf(typed, PREFIXES).text }, { syntax: 'turtle' });
const nothing = () => undefined;

describe('what is typed in the axiom box', () => {
  it.each([
    ':A rdfs:subClassOf :B',
    ':A rdfs:subClassOf :B.',
    ':A rdfs:subClassOf :B . # no dot here',
    ':A rdfs:subClassOf :B # a dot here.',
    ':A rdfs:label "#1."',
    ":A rdfs:label '''two\n# lines.''' .",
    ':A rdfs:subClassOf <http://example.org/x#B> .\n\n',
    'PREFIX own: <http://example.org/own#>\nown:A a ontide:RigidClass',
  ])('is one statement: %j', (typed) => expect(read(typed).triples).toHaveLength(1));

  it.each([
    [':A rdfs:subClassOf nope:B .', 1, 20],
    [':A a owl:Class .\n  :A oops :B .', 2, 6],
    [':A rdfs:subClassOf\n', 1, 4],
  ])('has its fault where it was typed: %j', (typed, line, column) => {
    expect.assertions(1);
    try {
      read(typed);
    } catch (error) {
      const place = asTyped(documentOf(typed, PREFIXES), { ...(error as OntideError).location, message: '' });
      expect(place).toEqual({ message: '', line, column });
    }
  });

  it('has a name that follows from its text', () => {
    const names = [':A a :B', ':A a :B\n', ':A a :C'].map((typed) => documentOf(typed, PREFIXES).name);
    expect(names[1]).toBe(names[0]);
    expect(names[2]).not.toBe(names[0]);
  });

  it('is checked for names that the project lacks', () => {
    const typed = ':Pump rdfs:subClassOf :Machin, :Machin, toString:x ; rdfs:label ":Label" . # :Comment';
    expect(newNames(typed, PREFIXES, (iri) => iri.endsWith('/Pump'))).toEqual([':Machin']);
  });

  it('loses no character to highlighting', () => {
    const text = fc.string({ unit: fc.constantFrom(...'"\'<>#?:\\^.1a \n😀') });
    const joined = (each: string) => tokensOf(each).reduce((all, token) => all + token.text, '');
    fc.assert(
      fc.property(text, (each) => joined(each) === each),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a starter', () => {
  it.each(STARTERS)('gives one axiom that reasoning uses in full, once it is filled in: $sentence', (starter) => {
    const values = starter.blanks.map((blank, at) => (isSort(blank) ? `term${at}` : '5'));
    const statement = statementOf(starter, values, nothing, true);
    expect(readOntology([read(statement)]).usages.map(statusOf)).toEqual(['used']);
    expect(unfilledIn(statement)).toBeUndefined();
    for (const at of values.keys())
      expect(unfilledIn(statementOf(starter, values.with(at, ''), nothing, true))).toBeDefined();
  });

  it('finds the prefix of a bare name', () => {
    const find = (_: string, name: string) => (name === 'Room' ? 'brick:Room' : undefined);
    expect(statementOf(STARTERS[0], ['Room', 'Warm place'], find, true)).toBe(
      'brick:Room rdfs:subClassOf :Warm_place .',
    );
    expect(statementOf(STARTERS[0], ['Lab', 'Room'], find, false)).toBe('brick:Lab rdfs:subClassOf brick:Room .');
    expect(statementOf(STARTERS[0], ['urn:a', ':B'], find, true)).toBe('<urn:a> rdfs:subClassOf :B .');
  });

  it('leaves the rest of the draft alone', () => {
    expect(rewritten(':A a :B .\n', undefined, 'first')).toBe(':A a :B .\nfirst');
    expect(rewritten('first\n:A a :B .', 'first', '$& second')).toBe('$& second\n:A a :B .');
    expect(unfilledIn(':A rdfs:label "and so on …" . # …')).toBeUndefined();
    expect(unfilledIn('# …\n:A a … .')).toMatchObject({ line: 2, column: 6 });
  });
});
