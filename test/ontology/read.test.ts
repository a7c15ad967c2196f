import { describe, expect, it } from 'vitest';
import { readRdf } from '../../src/languages/rdf/document.js';
import type { Axiom, Constraint, Role } from '../../src/ontology/axiom.js';
import { spellName } from '../../src/ontology/helper-terms.js';
import type { Ontology } from '../../src/ontology/read.js';
import { readOntology } from '../../src/ontology/read.js';
import { leftOut, statusOf } from '../../src/ontology/read/usage.js';
import type { Term } from '../../src/values/term.js';
import { OWL, RDF, RDFS, XSD } from '../../src/values/vocabulary.js';
import { showTerm } from '../languages/support.js';

const NAMESPACES = { '': 'http://e/', owl: OWL, rdf: RDF, rdfs: RDFS, xsd: XSD };
const PREFIXES = Object.entries(NAMESPACES).map(([name, base]) => `PREFIX ${name}: <${base}> `);
const parse = (text: string, i = 0) => readRdf({ name: `o${i}.ttl`, text: `${PREFIXES.join('')}\n${text}` });
const read = (...texts: string[]) => readOntology(texts.map(parse));

const name = (term: Term) => spellName(term, NAMESPACES);
const role = ({ property, inverse }: Role) => (inverse ? '^' : '') + name(property);
function show(item: Axiom | Constraint): string {
  switch (item.kind) {
    case 'subclass':
      return `${name(item.sub)} < ${name(item.sup)}`;
    case 'subrole':
      return `${role(item.sub)} < ${role(item.sup)}`;
    case 'domain':
      return `∃${role(item.role)} < ${name(item.sup)}`;
    case 'existential':
      return `${name(item.sub)} < ∃${role(item.role)}.${item.filler === 'literal' ? 'literal' : name(item.filler)}`;
    case 'conjunction':
      return `${item.classes.map(name).join(' & ')} < ${name(item.sup)}`;
    case 'qualified':
      return `∃${role(item.role)}.${name(item.filler)} < ${name(item.sup)}`;
    case 'ifValue':
      return `${role(item.role)}=${name(item.value)} < ${name(item.sup)}`;
    case 'thenValue':
      return `${name(item.sub)} < ${role(item.role)}=${name(item.value)}`;
    case 'chain':
      return `${role(item.first)}/${role(item.second)} < ${role(item.sup)}`;
    case 'disjointClasses':
      return `apart ${item.classes.map(name).join(' ')}`;
    case 'disjointRoles':
      return `apart ${item.roles.map(role).join(' ')}`;
    case 'functional':
      return `one ${role(item.role)} of ${name(item.of)}`;
    case 'temporal':
      return name(item.sup);
    case 'rigid':
      return `rigid ${name(item.term)}`;
    default:
      return `${item.kind} ${name(item.property)}`;
  }
}
const normalForm = ({ axioms, constraints, facts }: Ontology) =>
  [
    ...[...axioms, ...constraints].map(show),
    ...facts.map(({ subject, predicate, object }) => [subject, predicate, object].map(name).join(' ')),
  ].join(', ');

const on = (property: string, rest: string) => `[ owl:onProperty ${property} ; owl:${rest} ]`;
const some = (property: string, filler: string) => on(property, `someValuesFrom ${filler}`);
const and = (...members: string[]) => `[ owl:intersectionOf (${members.join(' ')}) ]`;
const or = (...members: string[]) => `[ owl:unionOf (${members.join(' ')}) ]`;
const sub = (a: string, b: string) => `${a} rdfs:subClassOf ${b} .`;

describe('axioms that are used whole', () => {
  it.each([
    [':A rdfs:subClassOf :B, :B .', ':A < :B'],
    [':A owl:equivalentClass :B .', ':A < :B, :B < :A'],
    [':A a rdfs:Class ; owl:sameAs :B .', ':A < :B, :B < :A'],
    [':p a rdf:Property ; owl:sameAs :q .', ':p < :q, :q < :p'],
    [':a owl:sameAs :b ; owl:differentFrom :c .', ':a owl:sameAs :b, :a owl:differentFrom :c'],
    [':p rdfs:subPropertyOf [ owl:inverseOf :q ] .', ':p < ^:q'],
    [':p owl:equivalentProperty :q .', ':p < :q, :q < :p'],
    [':p owl:inverseOf :q .', ':p < ^:q, ^:q < :p'],
    [':p a owl:SymmetricProperty, owl:ReflexiveProperty .', ':p < ^:p, reflexive :p'],
    [':p a owl:AsymmetricProperty, owl:IrreflexiveProperty .', 'asymmetric :p, irreflexive :p'],
    [':p a owl:FunctionalProperty, owl:InverseFunctionalProperty .', 'one :p of owl:Thing, one ^:p of owl:Thing'],
    [`:p rdfs:domain :A ; rdfs:range ${and(':B', ':C')} .`, '∃:p < :A, ∃^:p < :B, ∃^:p < :C'],
    [
      `:p rdfs:range ${some(':q', ':B')} .`,
      '∃^:p < ((inverse :p) some owl:Thing), ((inverse :p) some owl:Thing) < ∃:q.:B',
    ],
    [sub('owl:Thing', ':A'), 'owl:Thing < :A'],
    [sub(some('[ owl:inverseOf :p ]', 'owl:Thing'), ':A'), '∃^:p < :A'],
    [sub(some(':p', 'rdfs:Literal'), ':A'), '∃:p < :A'],
    [`:p rdfs:range xsd:double . ${sub(some(':p', 'xsd:double'), ':A')}`, '∃:p < :A'],
    [sub(on(':p', 'minCardinality "1"^^xsd:nonNegativeInteger'), ':A'), '∃:p < :A'],
    [sub(or(':A', or(':B', ':C')), ':D'), ':A < :D, :B < :D, :C < :D'],
    [sub(':A', some(':p', ':B')), ':A < ∃:p.:B'],
    [sub(':A', some(':p', 'xsd:double')), ':A < ∃:p.literal'],
    [sub(':A', some(':p', or('xsd:double', 'xsd:float'))), ':A < ∃:p.literal'],
    [sub(':A', some(':p', some(':q', ':B'))), '(:q some :B) < ∃:q.:B, :A < ∃:p.(:q some :B)'],
    [sub(':A', some(':p', and(':C', ':B'))), '(:B and :C) < :C, (:B and :C) < :B, :A < ∃:p.(:B and :C)'],
    [sub(':A', on(':p', 'cardinality 1')), ':A < ∃:p.owl:Thing, one :p of :A'],
    [`:p a owl:DatatypeProperty . ${sub(':A', on(':p', 'minCardinality 1'))}`, ':A < ∃:p.literal'],
    [sub(':A', on(':p', 'minCardinality 1 ; owl:maxCardinality 1')), ':A < ∃:p.owl:Thing, one :p of :A'],
    [sub(':A', on(':p', 'maxCardinality 0')), '∃:p < (:p some owl:Thing), apart :A (:p some owl:Thing)'],
    [sub(':A', '[ owl:complementOf :B ]'), 'apart :A :B'],
    [sub(':A', 'owl:Nothing'), 'apart :A owl:Thing'],
    [sub(and(':A', ':B'), 'owl:Nothing'), 'apart :A :B'],
    [':A owl:disjointWith :B, :A .', 'apart :A :B, apart :A owl:Thing'],
    ['[] a owl:AllDisjointClasses ; owl:members (:A :B :C) .', 'apart :A :B :C'],
    ['[] a owl:AllDisjointProperties ; owl:members (:p :q :r) .', 'apart :p :q :r'],
    [':p owl:propertyDisjointWith [ owl:inverseOf :q ] .', 'apart :p ^:q'],
    [':p a owl:TransitiveProperty ; owl:propertyChainAxiom (:q), (:q :r) .', ':p/:p < :p, :q < :p, :q/:r < :p'],
    [':p owl:propertyChainAxiom (:a :b :c) .', ':a/:b < (:a then :b), (:a then :b)/:c < :p'],
    [':p owl:propertyChainAxiom (:p :b :c) .', ':b/:c < (:b then :c), :p/(:b then :c) < :p'],
    [sub(on(':p', 'minQualifiedCardinality 1 ; owl:onClass :B'), ':A'), '∃:p.:B < :A'],
    [sub(some(':p', or(':B', ':C')), ':A'), ':B < (:B or :C), :C < (:B or :C), ∃:p.(:B or :C) < :A'],
    [
      `:A owl:intersectionOf (:B ${some(':p', ':C')}) .`,
      ':A < :B, :A < ∃:p.:C, ∃:p.:C < (:p some :C), :B & (:p some :C) < :A',
    ],
    [`:A owl:equivalentClass ${on(':p', 'hasValue 3')} .`, ':A < :p=3, :p=3 < :A'],
    [sub(':A', some(':p', '[ owl:oneOf (:v) ]')), ':A < :p=:v'],
    [
      `:a a ${and(':A', some(':p', ':B'), on(':q', 'hasValue :v'))} .`,
      '(:p some :B) < ∃:p.:B, :a rdf:type :A, :a rdf:type (:p some :B), :a :q :v',
    ],
    [':p rdfs:range xsd:double, rdfs:Literal, :Celsius, [ a rdfs:Datatype ] . :Celsius a rdfs:Datatype .', ''],
    [`:A a owl:Class ; rdfs:label "A" ; :note "n" ; rdfs:subClassOf owl:Thing, ${on(':p', 'minCardinality 0')} .`, ''],
    [':o a owl:Ontology, :Vocabulary ; owl:versionInfo "1" ; :by [ a :Person ; :name "x" ] .', ''],
  ])('%s', (text, expected) => {
    const ontology = read(text);
    expect(normalForm(ontology)).toBe(expected);
    expect(ontology.warnings).toEqual([]);
  });

  it('share one statement, which gives their kind, text and place', () => {
    const { axioms } = read(`\n:A owl:equivalentClass ${and(':B', some(':p', ':C'))} .`, sub(':A', ':B'));
    const [statement, ...others] = new Set(axioms.map((axiom) => axiom.statement));
    expect(others).toEqual([]);
    expect(statement.kind).toBe('equivalent classes');
    expect(statement.text).toBe(
      ':A owl:equivalentClass [ owl:intersectionOf ( :B [ owl:onProperty :p ; owl:someValuesFrom :C ] ) ]',
    );
    expect(statement.location).toMatchObject({ file: 'o0.ttl', line: 3 });
  });
});

describe('axioms that are used in part or not at all', () => {
  const only = on(':p', 'allValuesFrom :B');
  it.each([
    [`:A owl:equivalentClass ${or(':B', ':C')} .`, ':B < :A, :C < :A', /^a union .* as a superclass$/, ':B :C'],
    [':A owl:disjointUnionOf (:B :C) .', ':B < :A, :C < :A, apart :B :C', /^a union/, ':B :C'],
    [`:p rdfs:domain ${or(':A', ':B')} .`, '', /^a union/, ':A :B'],
    [sub(':A', only), '', /^a universal restriction .* as a superclass$/, ':B'],
    [sub(':A', some(':q', only)), ':A < ∃:q.owl:Thing', /^a universal/, ':B'],
    [sub(and(':C', only), ':A'), '', /^a universal restriction .* as a subclass$/, ':A'],
    [sub(or(':C', some(':q', only)), ':A'), ':C < :A', /^a universal/, ':A'],
    [sub('[ owl:complementOf :B ]', ':A'), '', /^a complement/, ':A'],
    [`:A owl:disjointWith ${only} .`, '', /^a universal/, ''],
    [
      sub(some(':p', '[ owl:onDatatype xsd:double ]'), ':A'),
      '',
      /^a restriction to a defined datatype as a subclass$/,
      ':A',
    ],
    [sub(on(':p', 'minCardinality 2'), ':A'), '', /^a least number/, ':A'],
    [sub(on(':p', 'cardinality 1'), ':A'), '', /^a cardinality/, ':A'],
    [sub(':A', on(':p', 'minCardinality 2')), ':A < ∃:p.owl:Thing', /^a least number/, ''],
    [sub(':A', on(':p', 'qualifiedCardinality 1 ; owl:onClass :B')), ':A < ∃:p.:B', /^a greatest number/, ''],
    [':A owl:oneOf (:a :b) .', ':a rdf:type :A, :b rdf:type :A', /^an enumeration/, 'owl:sameAs'],
    [':A owl:hasKey (:p) .', '', /^a key/, 'owl:sameAs :A'],
    [sub(':A', '"B"'), '', /^a malformed class expression/, ''],
    [':p rdfs:subPropertyOf _:x . _:x owl:inverseOf _:x .', '', /^a malformed property expression$/, ':p'],
    [':p owl:propertyChainAxiom :q .', '', /^a malformed list$/, ':p'],
    ['_:x owl:unionOf (_:x :B) ; rdfs:subClassOf :A .', ':B < :A', /^a malformed class expression/, ':A'],
  ])('%s', (text, expected, part, terms) => {
    const ontology = read(text);
    const [usage] = ontology.usages;
    expect(normalForm(ontology)).toBe(expected);
    expect(statusOf(usage)).toBe(expected ? 'partly used' : 'unused');
    expect(leftOut(usage.omissions)).toMatch(part);
    expect(usage.omissions.flatMap((omission) => omission.terms.map(name)).join(' ')).toBe(terms);
  });

  it.each([
    ['deep', (i: number) => `_:n${i} owl:onProperty :p ; owl:someValuesFrom _:n${i + 1} .`, 5000],
    ['wide through shared nodes', (i: number) => `_:n${i} owl:unionOf (_:n${i + 1} _:n${i + 1}) .`, 50],
  ])('include an expression that is too %s', (_, link, length) => {
    const { usages } = read(sub('_:n0', ':A') + Array.from({ length }, (_, i) => link(i)).join('\n'));
    expect(leftOut(usages[0].omissions)).toContain('too large');
    expect(usages[0].statement.text).toContain('…');
  });

  it('give one warning a file, which lists a few and counts many', () => {
    const many = Array.from({ length: 11 }, (_, i) => `:A${i} owl:hasKey (:p) .`).join('\n');
    const { warnings } = read(`${many} ${sub(':A', only)}`, ':B owl:hasKey (:q) .');
    expect(warnings).toMatchObject([
      { message: expect.stringContaining('does not use 12 axioms'), location: { file: 'o0.ttl', line: 2 } },
      { message: expect.stringContaining('does not use 1 axiom '), location: { file: 'o1.ttl', line: 2 } },
    ]);
    expect(warnings[0].hint).toMatch(/a key .* \(11, from line 2\)\n {2}a universal .* \(1, from line 12\)/);
    expect(warnings[1].hint).toContain('line 2, a key (owl:hasKey): :B owl:hasKey ( :q )');
  });
});

describe('a document that is read again', () => {
  it('gives the same objects among documents that do not bear on it', () => {
    const document = parse(`${sub(':A', ':B')} :a a :A, ${some(':p', ':B')} .`);
    const [before, after] = [readOntology([document]), readOntology([document, parse(sub(':C', ':A'), 1)])];
    expect(before.facts).toHaveLength(2);
    before.facts.forEach((fact, i) => expect(after.facts[i]).toBe(fact));
    before.axioms.forEach((axiom, i) => expect(after.axioms[i]).toBe(axiom));
  });

  it.each([
    [':p rdfs:range :T .', ':T a rdfs:Datatype .'],
    [sub(':A', on(':p', 'minCardinality 1')), ':p a owl:DatatypeProperty .'],
    [sub(some(':p', 'xsd:double'), ':A'), ':p rdfs:range xsd:double .'],
    [':A rdfs:label "A" .', ':A a owl:Class .'],
    [':A owl:sameAs :B .', ':B a owl:Class .'],
  ])('follows the declarations that come and go: %s with %s', (text, declaration) => {
    const [document, other] = [text, declaration].map(parse);
    const alone = normalForm(readOntology([document]));
    const together = normalForm(readOntology([document, other]));
    expect(together).not.toBe(alone);
    expect(together).toBe(normalForm(read(text, declaration)));
    expect(normalForm(readOntology([document]))).toBe(alone);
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
