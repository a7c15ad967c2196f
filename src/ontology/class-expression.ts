// Splits an OWL class expression into the part that DL-Lite has on one side of an inclusion, and the rest.

import type { Graph } from '../languages/rdf/graph.js';
import type { Term } from '../values/term.js';
import { kindOf, textOf } from '../values/term.js';
import type { Role } from './axiom.js';
import { owl, rdfs } from './owl-vocabulary.js';

export type Concept = { readonly kind: 'class'; readonly iri: Term } | { readonly kind: 'exists'; readonly role: Role };

export interface Split<Part> {
  readonly parts: Part[];
  /** In words, the kind of each part that cannot be used. */
  readonly unused: string[];
}

const EVERYTHING = new Set([owl('Thing'), rdfs('Resource'), rdfs('Literal')]);
const NOTHING = owl('Nothing');
const UNION = owl('unionOf');
const INTERSECTION = owl('intersectionOf');
const SOME = owl('someValuesFrom');
const INVERSE = owl('inverseOf');

/** The properties that make a node a class expression. */
export const CONSTRUCTORS: ReadonlyMap<Term, string> = new Map(
  Object.entries({
    unionOf: 'a union',
    intersectionOf: 'an intersection',
    complementOf: 'a complement',
    oneOf: 'an enumeration',
    someValuesFrom: 'an existential restriction',
    allValuesFrom: 'a universal restriction',
    hasValue: 'a value restriction',
    hasSelf: 'a self restriction',
    minCardinality: 'a cardinality restriction',
    maxCardinality: 'a cardinality restriction',
    cardinality: 'a cardinality restriction',
    minQualifiedCardinality: 'a cardinality restriction',
    maxQualifiedCardinality: 'a cardinality restriction',
    qualifiedCardinality: 'a cardinality restriction',
  }).map(([name, words]) => [owl(name), words]),
);

/** A property, or `[ owl:inverseOf … ]` around one. Undefined for anything else. */
export function readRole(graph: Graph, term: Term): Role | undefined {
  const seen = new Set<Term>();
  let node: Term | undefined = term;
  while (node !== undefined && kindOf(node) === 'blank' && !seen.has(node)) {
    seen.add(node);
    node = graph.object(node, INVERSE);
  }
  return node !== undefined && kindOf(node) === 'iri' ? { property: node, inverse: seen.size % 2 === 1 } : undefined;
}

/** A named class, or the constructor of an expression with its operand. */
export type Expression = Term | { readonly subject: Term; readonly predicate: Term; readonly object: Term };

/** The expressions that `through`, a union or an intersection, is made of, at any depth. */
function flatten(graph: Graph, root: Expression, through: Term): (Expression | undefined)[] {
  const leaves: (Expression | undefined)[] = [];
  const pending = new Set([root]);
  for (const item of pending) {
    if (typeof item === 'string') {
      const constructor =
        kindOf(item) === 'blank' && graph.about(item).find(({ predicate }) => CONSTRUCTORS.has(predicate));
      if (constructor) pending.add(constructor);
      else leaves.push(kindOf(item) === 'iri' ? item : undefined);
      continue;
    }
    const members = item.predicate === UNION || item.predicate === INTERSECTION ? graph.list(item.object) : undefined;
    if (members && (item.predicate === through || members.length === 1))
      members.forEach((member) => pending.add(member));
    else leaves.push(item);
  }
  return leaves;
}

/** The n of "at least n values", for a restriction that says that. */
function leastValues({ predicate, object }: Exclude<Expression, Term>): number | undefined {
  if (predicate === SOME) return 1;
  const isMinimum = predicate === owl('minCardinality') || predicate === owl('minQualifiedCardinality');
  return isMinimum && /^\+?\d+$/.test(textOf(object)) ? Number(textOf(object)) : undefined;
}

function describe(graph: Graph, leaf: Expression | undefined): string {
  if (leaf === undefined) return 'a malformed class expression';
  if (typeof leaf === 'string') return leaf === NOTHING ? 'owl:Nothing' : 'owl:Thing';
  const isExistential = leastValues(leaf) === 1;
  if (isExistential && !roleOf(graph, leaf.subject)) return 'a malformed class expression';
  return isExistential ? 'an existential restriction' : `${CONSTRUCTORS.get(leaf.predicate)}`;
}

function roleOf(graph: Graph, restriction: Term): Role | undefined {
  const property = graph.object(restriction, owl('onProperty'));
  return property && readRole(graph, property);
}

/** The concepts that each fall under the expression. */
export function subclassSide(graph: Graph, expression: Expression): Split<Concept> {
  const split: Split<Concept> = { parts: [], unused: [] };
  for (const leaf of flatten(graph, expression, UNION)) {
    if (leaf === NOTHING) continue;
    const role = typeof leaf === 'object' && leastValues(leaf) === 1 ? roleOf(graph, leaf.subject) : undefined;
    if (typeof leaf === 'string' && !EVERYTHING.has(leaf)) {
      split.parts.push({ kind: 'class', iri: leaf });
    } else if (typeof leaf === 'object' && role) {
      const { subject, predicate, object } = leaf;
      const filler =
        predicate === SOME
          ? object
          : (graph.object(subject, owl('onClass')) ?? graph.object(subject, owl('onDataRange')));
      if (filler === undefined || EVERYTHING.has(filler)) split.parts.push({ kind: 'exists', role });
      else split.unused.push('a qualified existential restriction as a subclass');
    } else {
      split.unused.push(`${describe(graph, leaf)} as a subclass`);
    }
  }
  return split;
}

/** The named classes that the expression falls under. What is true of everything is in neither part. */
export function superclassSide(graph: Graph, expression: Expression): Split<Term> {
  const split: Split<Term> = { parts: [], unused: [] };
  for (const leaf of flatten(graph, expression, INTERSECTION)) {
    if (typeof leaf === 'string' ? EVERYTHING.has(leaf) : leaf && leastValues(leaf) === 0) continue;
    if (typeof leaf === 'string' && leaf !== NOTHING) split.parts.push(leaf);
    else split.unused.push(`${describe(graph, leaf)} as a superclass`);
  }
  return split;
}
