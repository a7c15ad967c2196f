import { describe, expect, it } from 'vitest';
import type { Axiom, Role } from '../../src/ontology/axiom.js';
import { readRdf } from '../../src/languages/rdf/document.js';
import { readOntology } from '../../src/ontology/read.js';
import { OWL, RDF, RDFS, XSD } from '../../src/values/vocabulary.js';
import { showTerm } from '../languages/support.js';

const PREFIXES = `PREFIX : <http://e/> PREFIX owl: <${OWL}> PREFIX rdf: <${RDF}> PREFIX rdfs: <${RDFS}> PREFIX xsd: <${XSD}>\n`;
const read = (...texts: string[]) =>
  readOntology(texts.map((text, i) => readRdf({ name: `o${i}.ttl`, text: PREFIXES + text })));

const showRole = ({ property, inverse }: Role) => (inverse ? '^' : '') + showTerm(property);
function showAxiom(axiom: Axiom): string {
  if (axiom.kind === 'subrole') return `${showRole(axiom.sub)} < ${showRole(axiom.sup)}`;
  return `${axiom.sub.kind === 'class' ? showTerm(axiom.sub.iri) : `∃${showRole(axiom.sub.role)}`} < ${showTerm(axiom.sup)}`;
}
const axioms = (text: string) => read(text).axioms.map(showAxiom).join(', ');
const unusedKinds = (text: string) => read(text).unused.map(({ message }) => /use (.*?):\s/.exec(message)?.[1]);

describe('axioms that are used whole', () => {
  it.each([
    [':A rdfs:subClassOf :B, :B .', ':A < :B'],
    [':A owl:equivalentClass :B .', ':A < :B, :B < :A'],
    [':p rdfs:subPropertyOf [ owl:inverseOf :q ] .', ':p < ^:q'],
    [':p owl:equivalentProperty :q .', ':p < :q, :q < :p'],
    [':p owl:inverseOf :q .', ':p < ^:q, ^:q < :p'],
    [':p a owl:SymmetricProperty .', ':p < ^:p'],
    [':p rdfs:domain :A ; rdfs:range [ owl:intersectionOf (:B :C) ] .', '∃:p < :A, ∃^:p < :B, ∃^:p < :C'],
    ['[ owl:onProperty [ owl:inverseOf :p ] ; owl:someValuesFrom owl:Thing ] rdfs:subClassOf :A .', '∃^:p < :A'],
    ['[ owl:onProperty :p ; owl:someValuesFrom rdfs:Literal ] rdfs:subClassOf :A .', '∃:p < :A'],
    ['[ owl:onProperty :p ; owl:minCardinality "1"^^xsd:nonNegativeInteger ] rdfs:subClassOf :A .', '∃:p < :A'],
    ['[ owl:unionOf (:A [ owl:unionOf (:B :C) ]) ] rdfs:subClassOf :D .', ':A < :D, :B < :D, :C < :D'],
    [':p rdfs:range xsd:double, rdfs:Literal, :Celsius, [ a rdfs:Datatype ] . :Celsius a rdfs:Datatype .', ''],
    [
      ':A a owl:Class ; rdfs:label "A" ; :note "n" ; rdfs:subClassOf owl:Thing, [ owl:onProperty :p ; owl:minCardinality 0 ] .',
      '',
    ],
    [':o a owl:Ontology, :Vocabulary ; owl:versionInfo "1" ; :by [ a :Person ; :name "x" ] .', ''],
  ])('%s', (text, expected) => {
    expect(axioms(text)).toBe(expected);
    expect(read(text)).toMatchObject({ unused: [], warnings: [], facts: [] });
  });
});

describe('axioms that are used in part or not at all', () => {
  it.each([
    [
      ':A owl:equivalentClass [ owl:onProperty :p ; owl:someValuesFrom owl:Thing ] .',
      '∃:p < :A',
      ['an existential restriction as a superclass'],
    ],
    [':A owl:equivalentClass [ owl:unionOf (:B :C) ] .', ':B < :A, :C < :A', ['a union as a superclass']],
    [
      ':A owl:intersectionOf (:B [ owl:onProperty :p ; owl:someValuesFrom :C ]) .',
      ':A < :B',
      ['an existential restriction as a superclass', 'an intersection as a subclass'],
    ],
    [':A owl:disjointUnionOf (:B :C) .', ':B < :A, :C < :A', ['a union as a superclass', 'disjoint classes']],
    [
      '[ owl:onProperty :p ; owl:someValuesFrom :B ] rdfs:subClassOf :A .',
      '',
      ['a qualified existential restriction as a subclass'],
    ],
    [
      '[ owl:onProperty :p ; owl:minQualifiedCardinality 1 ; owl:onClass :B ] rdfs:subClassOf :A .',
      '',
      ['a qualified existential restriction as a subclass'],
    ],
    [
      '[ owl:onProperty :p ; owl:minCardinality 2 ] rdfs:subClassOf :A .',
      '',
      ['a cardinality restriction as a subclass'],
    ],
    [':p rdfs:domain [ owl:unionOf (:A :B) ] .', '', ['a union as a superclass']],
    [
      ':p a owl:TransitiveProperty ; owl:propertyChainAxiom (:q :r) .',
      '',
      ['a transitive property', 'a property chain'],
    ],
    [':A rdfs:subClassOf "B" .', '', ['a malformed class expression as a superclass']],
    [':p rdfs:subPropertyOf _:x . _:x owl:inverseOf _:x .', '', ['a malformed property expression']],
    ['_:x owl:unionOf (_:x :B) ; rdfs:subClassOf :A .', ':B < :A', []],
  ])('%s', (text, expected, kinds) => {
    expect(axioms(text)).toBe(expected);
    expect(unusedKinds(text)).toEqual(kinds);
  });

  it('give one warning a file, which lists a few and counts many by kind', () => {
    const many = Array.from({ length: 11 }, (_, i) => `:p${i} a owl:FunctionalProperty .`).join('\n');
    const { unused, warnings } = read(`${many} :p0 a owl:TransitiveProperty .`, ':q a owl:FunctionalProperty .');
    expect(unused).toHaveLength(13);
    expect(warnings).toMatchObject([
      { message: expect.stringContaining('does not use 12 axioms'), location: { file: 'o0.ttl', line: 2 } },
      { message: expect.stringContaining('does not use 1 axiom '), location: { file: 'o1.ttl', line: 2 } },
    ]);
    expect(warnings[0].hint).toContain(
      'a functional property (11, from line 2)\n  a transitive property (1, from line 12)',
    );
    expect(warnings[1].hint).toContain('line 2, a functional property: :q a owl:FunctionalProperty');
  });
});

describe('the rest of an ontology', () => {
  it('gives assertions about individuals as facts', () => {
    const text = `:A a owl:Class ; rdfs:label "A" . :s a owl:NamedIndividual, :A, [ owl:intersectionOf (:B :C) ] ; rdfs:label "s" ; :in [ a :Room ] .`;
    const facts = read(text).facts.map((fact) =>
      Object.values(fact).map(showTerm).join(' ').replace(/_:\S+/, '[]').replace(RDFS, ''),
    );
    expect(facts.sort()).toEqual([':s :in []', ':s <label> "s"', ':s a :A', ':s a :B', ':s a :C', '[] a :Room']);
  });

  it.each([
    ['rdfs:subclassOf', 'rdfs:subClassOf'],
    ['owl:subClassOf', 'rdfs:subClassOf'],
    ['owl:equivalentClas', 'owl:equivalentClass'],
    ['<https://www.w3.org/2000/01/rdf-schema#domain>', 'rdfs:domain'],
  ])('suggests the term for %s', (written, intended) => {
    expect(read(`:A ${written} :B .`)).toMatchObject({
      facts: [],
      warnings: [{ hint: `Did you mean ${intended}?`, location: { line: 2, column: 4 } }],
    });
  });

  it('warns only of an import that is none of the files', () => {
    const { warnings } = read(':a a owl:Ontology ; owl:imports :b .', ':b a owl:Ontology ; owl:imports :a, :dead .');
    expect(warnings.map(({ message }) => message)).toEqual([
      "the import <http://e/dead> is not among the project's ontologies",
    ]);
  });
});
