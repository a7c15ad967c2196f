// Recognises the triples that state axioms, and says for each what kind it is and what it means.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE } from '../../values/term.js';
import type { Role } from '../axiom.js';
import { inverted, THING } from '../axiom.js';
import { SAME_AS } from '../equality.js';
import { owl, rdfs, shacl, swrl } from '../owl-vocabulary.js';
import { RIGID_CLASS, RIGID_PROPERTY } from '../temporal/vocabulary.js';
import type { Declarations } from './declarations.js';
import { givenBy, named, NOTHING } from './expression.js';
import { CONSTRUCTORS, ExpressionReader } from './expression-reader.js';
import { NormalForm } from './normal-form.js';

export const SHACL_RULE = 'SHACL rule';

/** Each link of a chain is a join, and a helper named by all the links before it. */
const LONGEST_CHAIN = 256;

/** The kind of an axiom, and how to put it in normal form. */
type Meaning = readonly [kind: string, add: (form: NormalForm) => unknown];

const CHARACTERISTICS = new Map<Term, readonly [string, (form: NormalForm, role: Role) => unknown]>([
  [
    RIGID_PROPERTY,
    ['rigid property', (form, { property }) => form.axioms.push({ kind: 'rigid', term: property, isProperty: true })],
  ],
  [owl('SymmetricProperty'), ['symmetric property', (form, role) => form.subrole(role, inverted(role))]],
  [owl('TransitiveProperty'), ['transitive property', (form, role) => form.chain([role, role], role)]],
  [
    owl('ReflexiveProperty'),
    ['reflexive property', (form, { property }) => form.axioms.push({ kind: 'reflexive', property })],
  ],
  [
    owl('IrreflexiveProperty'),
    ['irreflexive property', (form, { property }) => form.constraints.push({ kind: 'irreflexive', property })],
  ],
  [
    owl('AsymmetricProperty'),
    ['asymmetric property', (form, { property }) => form.constraints.push({ kind: 'asymmetric', property })],
  ],
  [
    owl('FunctionalProperty'),
    ['functional property', (form, role) => form.constraints.push({ kind: 'functional', role, of: THING })],
  ],
  [
    owl('InverseFunctionalProperty'),
    [
      'inverse functional property',
      (form, role) => form.constraints.push({ kind: 'functional', role: inverted(role), of: THING }),
    ],
  ],
]);

function unused(kind: string, part: string, terms: readonly Term[] = []): Meaning {
  return [kind, (form) => form.omit(part, terms)];
}

export class AxiomReader {
  readonly #graph: Graph;
  readonly #declarations: Declarations;
  readonly #read: ExpressionReader;

  constructor(graph: Graph, declarations: Declarations) {
    this.#graph = graph;
    this.#declarations = declarations;
    this.#read = new ExpressionReader(graph, declarations);
  }

  /** Undefined for a fact, a declaration, an annotation or a part of an expression. */
  read(triple: Triple): { kind: string; form: NormalForm } | undefined {
    const meaning = triple.predicate === RDF_TYPE ? this.#typed(triple) : this.#linked(triple);
    if (!meaning) return undefined;
    const form = new NormalForm();
    meaning[1](form);
    const isTemporal = meaning[0] === 'subclass' && form.axioms.some(({ kind }) => kind === 'temporal');
    return { kind: isTemporal ? 'temporal subclass' : meaning[0], form };
  }

  #typed({ subject, object }: Triple): Meaning | undefined {
    if (kindOf(object) === 'blank' || object === NOTHING)
      return ['class expression as a type', (form) => form.member(subject, this.#read.class(object))];
    const characteristic = CHARACTERISTICS.get(object);
    if (characteristic)
      return this.#ofRoles(characteristic[0], [subject], (form, [role]) => characteristic[1](form, role));
    switch (object) {
      case RIGID_CLASS:
        if (kindOf(subject) !== 'iri') return unused('rigid class', 'a rigid class that has no name');
        return ['rigid class', (form) => form.axioms.push({ kind: 'rigid', term: subject, isProperty: false })];
      case owl('AllDisjointClasses'):
        return this.#disjointClasses(this.#list(subject, owl('members')));
      case owl('AllDisjointProperties'):
        return this.#disjointProperties(this.#list(subject, owl('members')));
      case owl('AllDifferent'):
        return unused('different individuals', 'a list of different individuals', [owl('differentFrom')]);
      case owl('NegativePropertyAssertion'):
        return unused('negative assertion', 'a negative assertion');
      case swrl('Imp'):
        return unused('SWRL rule', 'a SWRL rule', this.#swrlConclusions(subject));
      default:
        return undefined;
    }
  }

  #linked(triple: Triple): Meaning | undefined {
    const { subject, predicate, object } = triple;
    const read = this.#read;
    switch (predicate) {
      case rdfs('subClassOf'):
        return ['subclass', (form) => form.subclass(read.class(subject), read.class(object))];
      case owl('equivalentClass'):
        return this.#equivalentClasses(subject, object);
      case owl('disjointWith'):
        return this.#disjointClasses([subject, object]);
      case owl('disjointUnionOf'):
        return [
          'disjoint union',
          (form) => {
            form.equivalentClasses(read.class(subject), read.constructed({ ...triple, predicate: owl('unionOf') }));
            form.disjointClasses((this.#graph.list(object) ?? []).map((member) => read.class(member)));
          },
        ];
      case rdfs('subPropertyOf'):
        return this.#ofRoles('subproperty', [subject, object], (form, [sub, sup]) => form.subrole(sub, sup));
      case owl('equivalentProperty'):
        return this.#equivalentProperties(subject, object);
      case owl('inverseOf'):
        if (kindOf(subject) === 'blank') return undefined;
        return this.#ofRoles('inverse properties', [subject, object], (form, [a, b]) => {
          form.subrole(a, inverted(b));
          form.subrole(inverted(b), a);
        });
      case owl('propertyDisjointWith'):
        return this.#disjointProperties([subject, object]);
      case owl('propertyChainAxiom'):
        return this.#chain(subject, this.#graph.list(object) ?? []);
      case rdfs('domain'):
        return this.#holders('domain', subject, object);
      case rdfs('range'):
        if (read.isDataRange(object) || this.#declarations.is('dataProperty', subject))
          return ['datatype range', () => {}];
        return this.#holders('range', subject, object);
      case SAME_AS:
        return this.#same(triple);
      case owl('hasKey'):
        return unused('key', 'a key (owl:hasKey)', [SAME_AS, ...givenBy(read.class(subject))]);
      case shacl('rule'):
        return unused(SHACL_RULE, 'a SHACL rule', this.#shaclConclusions(object));
      default:
        // OWL 1 defines a named class by putting the constructor straight on it.
        if (!CONSTRUCTORS.has(predicate) || kindOf(subject) !== 'iri') return undefined;
        if (read.isDataRange(subject)) return unused('datatype definition', 'a datatype definition');
        return ['equivalent classes', (form) => form.equivalentClasses(named(subject), read.constructed(triple))];
    }
  }

  #list(subject: Term, predicate: Term): Term[] | undefined {
    const head = this.#graph.object(subject, predicate);
    return head && this.#graph.list(head);
  }

  #ofRoles(kind: string, terms: readonly Term[], add: (form: NormalForm, roles: Role[]) => unknown): Meaning {
    const roles = terms.flatMap((term) => this.#read.role(term) ?? []);
    if (roles.length === terms.length) return [kind, (form) => add(form, roles)];
    const properties = roles.map(({ property }) => property);
    return unused(kind, 'a malformed property expression', properties);
  }

  #holders(kind: 'domain' | 'range', property: Term, type: Term): Meaning {
    return this.#ofRoles(kind, [property], (form, [role]) => {
      const way = kind === 'domain' ? role : inverted(role);
      form.subclass({ kind: 'some', role: way, filler: named(THING) }, this.#read.class(type));
    });
  }

  #equivalentClasses(a: Term, b: Term): Meaning {
    if (this.#read.isDataRange(a) || this.#read.isDataRange(b))
      return unused('datatype definition', 'a datatype definition');
    return ['equivalent classes', (form) => form.equivalentClasses(this.#read.class(a), this.#read.class(b))];
  }

  #equivalentProperties(first: Term, second: Term): Meaning {
    return this.#ofRoles('equivalent properties', [first, second], (form, [a, b]) => {
      form.subrole(a, b);
      form.subrole(b, a);
    });
  }

  #disjointClasses(members: readonly Term[] | undefined): Meaning {
    if (!members) return unused('disjoint classes', 'a malformed list');
    return ['disjoint classes', (form) => form.disjointClasses(members.map((member) => this.#read.class(member)))];
  }

  #disjointProperties(members: readonly Term[] | undefined): Meaning {
    if (!members) return unused('disjoint properties', 'a malformed list');
    return this.#ofRoles('disjoint properties', members, (form, roles) => {
      if (roles.length > 1) form.constraints.push({ kind: 'disjointRoles', roles });
    });
  }

  #chain(property: Term, links: readonly Term[]): Meaning {
    return this.#ofRoles('property chain', [property, ...links], (form, [sup, ...roles]) => {
      if (roles.length === 0) form.omit('a malformed list', [sup.property]);
      else if (roles.length > LONGEST_CHAIN) form.omit(`a chain of over ${LONGEST_CHAIN} properties`, [sup.property]);
      else form.chain(roles, sup);
    });
  }

  /** Older ontologies say with owl:sameAs that two classes, or two properties, are equivalent. */
  #same(triple: Triple): Meaning {
    const { subject, object } = triple;
    const declarations = this.#declarations;
    const isProperty = (term: Term): boolean =>
      (['property', 'objectProperty', 'dataProperty'] as const).some((sort) => declarations.is(sort, term));
    if ([subject, object].some((term) => declarations.is('class', term)))
      return this.#equivalentClasses(subject, object);
    if ([subject, object].some(isProperty)) return this.#equivalentProperties(subject, object);
    if (kindOf(object) === 'literal') return unused('equal individuals', 'a literal as an individual');
    return ['equal individuals', (form) => form.facts.push(triple)];
  }

  #swrlConclusions(rule: Term): Term[] {
    const predicates = [swrl('classPredicate'), swrl('propertyPredicate')];
    const atoms = this.#list(rule, swrl('head')) ?? [];
    return atoms.flatMap((atom) => predicates.flatMap((predicate) => this.#graph.object(atom, predicate) ?? []));
  }

  /** Those of a triple rule. What a SPARQL rule concludes is not looked into. */
  #shaclConclusions(rule: Term): Term[] {
    const predicate = this.#graph.object(rule, shacl('predicate'));
    const term = predicate === RDF_TYPE ? this.#graph.object(rule, shacl('object')) : predicate;
    return term ? [term] : [];
  }
}
