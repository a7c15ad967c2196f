// One rule gives all the static RDF, so only its triples tell that a class or property is in another graph.

import { THING } from '../../ontology/axiom.js';
import { namedBy } from '../../ontology/clauses.js';
import { DEFAULT_GRAPH, STATIC_TRIPLES } from '../../plan/catalog.js';
import { constantTerm } from '../../plan/expr.js';
import type { TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { nodesOf } from '../../plan/walk.js';
import type { Batch } from '../../values/batch.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE } from '../../values/term.js';
import type { Matcher } from './matches.js';

const indexes = new WeakMap<Batch, Map<Term, Set<Term>>>();

/** The graphs that have each predicate, and each class after rdf:type. */
function graphsByTerm(triples: Batch): ReadonlyMap<Term, ReadonlySet<Term>> {
  let index = indexes.get(triples);
  if (index) return index;
  indexes.set(triples, (index = new Map<Term, Set<Term>>()));
  const [, predicates, objects, graphs] = triples.vectors as Term[][];
  for (let row = 0; row < triples.size; row++) {
    const term = predicates[row] === RDF_TYPE ? objects[row] : predicates[row];
    index.set(term, (index.get(term) ?? new Set<Term>()).add(graphs[row]));
  }
  return index;
}

/** The graphs that could match a pattern, if static RDF alone gives it and the scope has none of them. */
export function graphsElsewhere(triple: TriplePattern, scope: Scope, triples: Batch, matcher: Matcher): Term[] {
  const { hierarchy } = matcher.reasoner;
  const name = namedBy(triple);
  if (name === undefined || !scope.data) return [];
  const isClass = constantTerm(triple.predicate) === RDF_TYPE;
  const { classes, forward, backward } = isClass ? hierarchy.belowClass(name) : hierarchy.belowProperty(name);
  const isOpen = isClass
    ? classes.has(THING) || hierarchy.belowProperty(RDF_TYPE).forward.size > 1
    : hierarchy.reflexive.has(name);
  const index = graphsByTerm(triples);
  const homes = new Set([...classes, ...forward, ...backward].flatMap((term) => [...(index.get(term) ?? [])]));
  const isRead = (graph: Term): boolean => scope.graphs?.includes(graph) ?? (graph === DEFAULT_GRAPH) === !scope.graph;
  if (isOpen || [...homes].some(isRead) || matcher.isDerived(triple, scope)) return [];
  const isRdf = matcher
    .mapped(triple, scope)
    .every(({ plan }) => nodesOf(plan).some((node) => node.kind === 'scan' && node.source === STATIC_TRIPLES));
  return isRdf ? [...homes] : [];
}
