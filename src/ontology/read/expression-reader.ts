// Reads OWL's class and property expressions from their triples.

import type { Triple } from '../../languages/rdf/document.js';
import type { Graph } from '../../languages/rdf/graph.js';
import type { Term } from '../../values/term.js';
import { kindOf, textOf } from '../../values/term.js';
import { XSD } from '../../values/vocabulary.js';
import type { Role, TemporalOperator } from '../axiom.js';
import { THING } from '../axiom.js';
import { helper } from '../helper-terms.js';
import { isReserved, owl, rdfs } from '../owl-vocabulary.js';
import { COMPANIONS, FUTURE, ontide, THRESHOLDS } from '../temporal/vocabulary.js';
import type { Declarations } from './declarations.js';
import type { Expression } from './expression.js';
import { givenBy, isClass, named, other } from './expression.js';
import { datatypeRestriction, strayTerm, temporal, threshold } from './temporal-reader.js';

/** The properties that make a node a class expression, with their local names. */
export const CONSTRUCTORS: ReadonlyMap<Term, string> = new Map([
  ...[
    ...['unionOf', 'intersectionOf', 'complementOf', 'oneOf', 'someValuesFrom', 'allValuesFrom', 'hasValue', 'hasSelf'],
    ...['minCardinality', 'maxCardinality', 'cardinality'],
    ...['minQualifiedCardinality', 'maxQualifiedCardinality', 'qualifiedCardinality'],
  ].map((name) => [owl(name), name] as const),
  ...[...Object.keys(COMPANIONS), ...FUTURE].map((name) => [ontide(name), name] as const),
  ...[...THRESHOLDS.keys()].map((term) => [term, 'threshold'] as const),
]);

export const TOP_PROPERTIES: ReadonlySet<Term> = new Set([owl('topObjectProperty'), owl('topDataProperty')]);
const CLASS_LINKS = new Set([rdfs('subClassOf'), owl('equivalentClass')]);

/** Shared blank nodes can make a few triples spell an expression of any size. */
const [MOST_NESTED, MOST_NODES] = [64, 10_000];

const MALFORMED = other('a malformed class expression');

function all(members: readonly Expression[]): Expression {
  return members.length === 1 ? members[0] : { kind: 'and', members };
}

export class ExpressionReader {
  readonly #graph: Graph;
  readonly #declarations: Declarations;
  /** The blank nodes around the one that is being read. */
  readonly #open = new Set<Term>();
  #nodes = 0;

  constructor(graph: Graph, declarations: Declarations) {
    this.#graph = graph;
    this.#declarations = declarations;
  }

  /** A property, or `[ owl:inverseOf … ]` around one. Undefined for anything else. */
  role(term: Term | undefined): Role | undefined {
    const seen = new Set<Term>();
    let node = term;
    while (node !== undefined && kindOf(node) === 'blank' && !seen.has(node)) {
      seen.add(node);
      node = this.#graph.object(node, owl('inverseOf'));
    }
    return node !== undefined && kindOf(node) === 'iri' ? { property: node, inverse: seen.size % 2 === 1 } : undefined;
  }

  /** OWL 1 does not always say that a union of datatypes, or a list of literals, is one. */
  isDataRange(term: Term): boolean {
    const pending = new Set([term]);
    for (const node of pending) {
      if (kindOf(node) === 'literal' ? node !== term : this.#declarations.isDatatype(node)) return true;
      if (kindOf(node) !== 'blank') continue;
      for (const { predicate, object } of this.#graph.about(node)) {
        if (predicate === owl('datatypeComplementOf')) return true;
        const first = CONSTRUCTORS.has(predicate) ? this.#graph.list(object)?.[0] : undefined;
        if (first) pending.add(first);
      }
    }
    return false;
  }

  class(term: Term): Expression {
    if (kindOf(term) === 'iri') return named(term === rdfs('Resource') ? THING : term);
    if (kindOf(term) === 'literal' || this.#open.has(term)) return MALFORMED;
    if (this.#open.size === 0) this.#nodes = 0;
    if (this.#open.size >= MOST_NESTED || ++this.#nodes > MOST_NODES) return other('an expression that is too large');
    const stray = strayTerm(this.#graph, term);
    if (stray) return stray;
    const about = this.#graph.about(term);
    const bound = about.find(({ predicate }) => THRESHOLDS.has(predicate));
    const constructors = about.filter((triple) =>
      THRESHOLDS.has(triple.predicate) ? triple === bound : CONSTRUCTORS.has(triple.predicate),
    );
    if (constructors.length === 0) {
      const isPlain = about.some(({ predicate }) => CLASS_LINKS.has(predicate));
      return isPlain && !this.#graph.object(term, owl('onProperty')) ? named(helper('class', { term })) : MALFORMED;
    }
    this.#open.add(term);
    const expression = all(constructors.map((triple) => this.constructed(triple)));
    this.#open.delete(term);
    return expression;
  }

  /** What one of the `CONSTRUCTORS` makes of its subject. */
  constructed({ subject, predicate, object }: Triple): Expression {
    const name = CONSTRUCTORS.get(predicate) ?? '';
    if (FUTURE.includes(name)) return strayTerm(this.#graph, subject) ?? MALFORMED;
    if (name in COMPANIONS) return temporal(this.#graph, subject, name as TemporalOperator, (term) => this.class(term));
    if (name === 'complementOf') return { kind: 'not', operand: this.class(object) };
    if (name.endsWith('Of')) {
      const members = this.#graph.list(object);
      if (!members) return MALFORMED;
      if (name !== 'oneOf')
        return { kind: name === 'unionOf' ? 'or' : 'and', members: members.map((m) => this.class(m)) };
      return members.some((member) => kindOf(member) === 'literal')
        ? MALFORMED
        : { kind: 'oneOf', individuals: members };
    }
    const role = this.role(this.#graph.object(subject, owl('onProperty')));
    if (name === 'threshold') return threshold(this.#graph, subject, role);
    if (!role) return MALFORMED;
    if (TOP_PROPERTIES.has(role.property)) return other('a restriction on the universal property');
    switch (name) {
      case 'someValuesFrom':
        return this.#some(role, object);
      case 'hasValue':
        return role.inverse && kindOf(object) === 'literal' ? MALFORMED : { kind: 'value', role, value: object };
      case 'hasSelf':
        return other('a self restriction (owl:hasSelf)', [role.property]);
      case 'allValuesFrom': {
        const filler = this.isDataRange(object) ? undefined : this.class(object);
        if (object === rdfs('Literal') || (filler && isClass(filler, THING))) return named(THING);
        const words = 'a universal restriction (owl:allValuesFrom)';
        return filler ? { kind: 'other', words, gives: givenBy(filler), only: { role, filler } } : other(words);
      }
      default:
        return this.#cardinality(subject, role, name, object);
    }
  }

  #some(role: Role, filler: Term | undefined): Expression {
    const { property } = role;
    const isAny = filler === undefined || filler === THING || filler === rdfs('Resource');
    if (!this.#declarations.hasLiteralValues(property) && (isAny || !this.isDataRange(filler))) {
      const expression = isAny ? named(THING) : this.class(filler);
      const isOneValue = expression.kind === 'oneOf' && expression.individuals.length === 1;
      if (isOneValue) return { kind: 'value', role, value: expression.individuals[0] };
      return { kind: 'some', role, filler: expression };
    }
    if (role.inverse) return MALFORMED;
    const isEveryValue = isAny || filler === rdfs('Literal') || this.#declarations.is(`range ${filler}`, property);
    if (isEveryValue) return { kind: 'someLiteral', role };
    const isBuiltIn = kindOf(filler) === 'iri' && (isReserved(filler) || textOf(filler).startsWith(XSD));
    if (isBuiltIn) return { kind: 'someLiteral', role, datatype: filler };
    return datatypeRestriction(this.#graph, filler, role) ?? { kind: 'someTyped', role };
  }

  #cardinality(restriction: Term, role: Role, name: string, bound: Term): Expression {
    if (kindOf(bound) !== 'literal' || !/^\+?\d+(\.0*)?$/.test(textOf(bound).trim())) return MALFORMED;
    const count = Number(textOf(bound));
    const filler =
      this.#graph.object(restriction, owl('onClass')) ?? this.#graph.object(restriction, owl('onDataRange'));
    const some = this.#some(role, filler);
    const parts: Expression[] = [];
    if (!name.startsWith('max') && count > 0) parts.push(some);
    if (!name.startsWith('max') && count > 1) parts.push(other('a least number of values above 1'));
    if (name.startsWith('min')) return all(parts);
    const isOfEveryValue =
      (some.kind === 'someLiteral' && !some.datatype) || (some.kind === 'some' && isClass(some.filler, THING));
    if (count === 0) parts.push({ kind: 'not', operand: some });
    else if (count > 1) parts.push(other('a greatest number of values above 1'));
    else parts.push(isOfEveryValue ? { kind: 'atMostOne', role } : other('a greatest number of values of one class'));
    return all(parts);
  }
}
