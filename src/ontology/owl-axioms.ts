// Reads the axioms of one RDF graph as DL-Lite inclusions, and notes whatever they leave out.

import type { Triple } from '../languages/rdf/document.js';
import type { Graph } from '../languages/rdf/graph.js';
import type { Term } from '../values/term.js';
import { iri, kindOf, RDF_TYPE } from '../values/term.js';
import type { Axiom, Role, Statement } from './axiom.js';
import type { Concept, Expression, Split } from './class-expression.js';
import { CONSTRUCTORS, readRole, subclassSide, superclassSide } from './class-expression.js';
import type { Declarations } from './declarations.js';
import { SHACL, SWRL } from './declarations.js';
import { owl, rdfs } from './owl-vocabulary.js';

/** An axiom, or a part of one, that reasoning does not use. */
export interface Unused {
  readonly triple: Triple;
  readonly kind: string;
}

export interface GraphAxioms {
  readonly axioms: readonly Axiom[];
  /** The named classes that follow from giving an individual a class expression. */
  readonly facts: readonly Triple[];
  readonly unused: readonly Unused[];
}

const UNUSED_TYPES = new Map([
  [owl('TransitiveProperty'), 'a transitive property'],
  [owl('FunctionalProperty'), 'a functional property'],
  [owl('InverseFunctionalProperty'), 'an inverse functional property'],
  [owl('ReflexiveProperty'), 'a reflexive property'],
  [owl('IrreflexiveProperty'), 'an irreflexive property'],
  [owl('AsymmetricProperty'), 'an asymmetric property'],
  [owl('AllDisjointClasses'), 'disjoint classes'],
  [owl('AllDisjointProperties'), 'disjoint properties'],
  [owl('AllDifferent'), 'different individuals'],
  [owl('NegativePropertyAssertion'), 'a negative assertion'],
  [iri(`${SWRL}Imp`), 'a SWRL rule'],
]);

const UNUSED_PREDICATES = new Map([
  [owl('disjointWith'), 'disjoint classes'],
  [owl('propertyDisjointWith'), 'disjoint properties'],
  [owl('propertyChainAxiom'), 'a property chain'],
  [owl('hasKey'), 'a key'],
  [owl('sameAs'), 'equal individuals'],
  [owl('differentFrom'), 'different individuals'],
  [iri(`${SHACL}rule`), 'a SHACL rule'],
]);

const TOP_PROPERTIES = new Set([owl('topObjectProperty'), owl('topDataProperty')]);
const BOTTOM_PROPERTIES = new Set([owl('bottomObjectProperty'), owl('bottomDataProperty')]);
const MALFORMED_PROPERTY = 'a malformed property expression';

function invert(role: Role | undefined): Role | undefined {
  return role && { property: role.property, inverse: !role.inverse };
}

export function readAxioms(graph: Graph, declarations: Declarations): GraphAxioms {
  const axioms: Axiom[] = [];
  const facts: Triple[] = [];
  const unused: Unused[] = [];
  const statement: Statement = { kind: 'axiom', text: '', location: { file: graph.document.name, line: 1, column: 1 } };
  const role = (term: Term): Role | undefined => readRole(graph, term);

  // Each of these adds what it can, and returns the kinds of what it cannot.
  const include = (subs: Split<Concept>, expression: Expression): string[] => {
    const sups = superclassSide(graph, expression);
    for (const sub of subs.parts)
      for (const sup of sups.parts)
        axioms.push(
          sub.kind === 'class'
            ? { kind: 'subclass', sub: sub.iri, sup, statement }
            : { kind: 'domain', role: sub.role, sup, statement },
        );
    const isTrivial = [subs, sups].some((side) => side.parts.length + side.unused.length === 0);
    return isTrivial ? [] : [...subs.unused, ...sups.unused];
  };
  const subclass = (sub: Expression, sup: Expression): string[] => include(subclassSide(graph, sub), sup);
  const sameClass = (a: Expression, b: Expression): string[] => [...subclass(a, b), ...subclass(b, a)];
  const domain = (of: Role | undefined, sup: Term): string[] =>
    of ? include({ parts: [{ kind: 'exists', role: of }], unused: [] }, sup) : [MALFORMED_PROPERTY];
  const subrole = (sub: Role | undefined, sup: Role | undefined): string[] => {
    if (!sub || !sup) return [MALFORMED_PROPERTY];
    if (TOP_PROPERTIES.has(sup.property) || BOTTOM_PROPERTIES.has(sub.property)) return [];
    if (TOP_PROPERTIES.has(sub.property) || BOTTOM_PROPERTIES.has(sup.property))
      return ['a universal or empty property'];
    axioms.push({ kind: 'subrole', sub, sup, statement });
    return [];
  };
  const sameRole = (a: Role | undefined, b: Role | undefined): string[] => [...subrole(a, b), ...subrole(b, a)];

  const typed = ({ subject, object }: Triple): string[] => {
    if (object === owl('SymmetricProperty')) return subrole(role(subject), invert(role(subject)));
    if (kindOf(object) !== 'blank') return [UNUSED_TYPES.get(object) ?? []].flat();
    const classes = superclassSide(graph, object);
    for (const type of classes.parts) facts.push({ subject, predicate: RDF_TYPE, object: type });
    return classes.unused.length > 0 ? ['a class expression as the type of an individual'] : [];
  };

  const read = (triple: Triple): string[] => {
    const { subject, predicate, object } = triple;
    switch (predicate) {
      case RDF_TYPE:
        return typed(triple);
      case rdfs('subClassOf'):
        return subclass(subject, object);
      case owl('equivalentClass'):
        return declarations.isDatatype(subject) ? ['a datatype definition'] : sameClass(subject, object);
      case owl('disjointUnionOf'):
        return [...sameClass(subject, { subject, predicate: owl('unionOf'), object }), 'disjoint classes'];
      case rdfs('subPropertyOf'):
        return subrole(role(subject), role(object));
      case owl('equivalentProperty'):
        return sameRole(role(subject), role(object));
      case owl('inverseOf'):
        return kindOf(subject) === 'blank' ? [] : sameRole(role(subject), invert(role(object)));
      case rdfs('domain'):
        return domain(role(subject), object);
      case rdfs('range'):
        return declarations.isDatatype(object) || declarations.isDataProperty(subject)
          ? []
          : domain(invert(role(subject)), object);
      default:
        // OWL 1 defines a named class by putting the constructor straight on it.
        if (CONSTRUCTORS.has(predicate) && kindOf(subject) === 'iri') return sameClass(subject, triple);
        return [UNUSED_PREDICATES.get(predicate) ?? []].flat();
    }
  };

  for (const triple of graph.document.triples) {
    for (const kind of new Set(read(triple))) unused.push({ triple, kind });
  }
  return { axioms, facts, unused };
}
