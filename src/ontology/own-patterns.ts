// Decides which of a query's patterns see the ontology's own triples, and marks their scopes.
//
// In the default graph, a basic graph pattern does if it names something of the ontology's own. So `?s ?p ?o` lists
// data only. In a window, just the triple patterns with a schema predicate do.

import { namesOf } from '../plan/columns.js';
import { constantTerm } from '../plan/expr.js';
import { patternsIn } from '../plan/patterns.js';
import type { Pattern, Plan, Query, TriplePattern } from '../plan/plan.js';
import { isDefaultGraph } from '../plan/scope.js';
import { inputsOf, mapInputs, transform } from '../plan/walk.js';
import type { StreamWindow } from '../plan/window.js';
import { THING } from './axiom.js';
import { namedBy } from './clauses.js';
import type { OwnTriples } from './own-triples.js';
import { SCHEMA_PREDICATES } from './own-triples.js';

function asks({ triples, scope }: Pattern, own: OwnTriples): boolean {
  return triples.some((triple) => {
    const name = namedBy(triple);
    if (!isDefaultGraph(scope))
      return !scope.data && name !== undefined && SCHEMA_PREDICATES.has(name) && own.uses(name);
    if (name !== undefined) return name !== THING && own.uses(name);
    return [triple.subject, triple.object].map(constantTerm).some((term) => term !== undefined && own.mentions(term));
  });
}

function marked(pattern: Pattern, { vocabulary }: OwnTriples): Pattern {
  const { scope } = pattern;
  const ontology = scope.data ? vocabulary : new Set([...SCHEMA_PREDICATES].filter((term) => vocabulary.has(term)));
  return { ...pattern, scope: { ...scope, ontology } };
}

/** A path or an OPTIONAL splits what is written together: `?c rdfs:subClassOf+ :A ; ?p ?o` describes classes too. */
function withDescriptions(plan: Plan, own: OwnTriples): Plan {
  const asking = inputsOf(plan).filter((input) => patternsIn(input).some(({ scope }) => !!scope.ontology));
  const describes = ({ subject, predicate }: TriplePattern): boolean =>
    predicate.kind === 'column' &&
    subject.kind === 'column' &&
    asking.some((input) => namesOf(input).has(subject.name));
  return mapInputs(plan, (input) =>
    input.kind === 'pattern' && isDefaultGraph(input.scope) && input.triples.some(describes)
      ? marked(input, own)
      : input,
  );
}

function markPlan(plan: Plan, own: OwnTriples): Plan {
  return transform(plan, (node) => {
    if (node.kind === 'join' || node.kind === 'optional') return withDescriptions(node, own);
    return node.kind === 'pattern' && asks(node, own) ? marked(node, own) : node;
  });
}

export function asksAboutOntology({ plan, windows }: Query, own: OwnTriples): boolean {
  const plans = [plan, ...windows.flatMap(({ window }) => window.selection?.plan ?? [])];
  return plans.some((each) => patternsIn(each).some((pattern) => asks(pattern, own)));
}

export function markOntologyPatterns(query: Query, own: OwnTriples): Query {
  const markSelection = (of: StreamWindow): StreamWindow => {
    const { selection } = of.window;
    if (!selection || !patternsIn(selection.plan).some((pattern) => asks(pattern, own))) return of;
    return { ...of, window: { ...of.window, selection: { ...selection, plan: markPlan(selection.plan, own) } } };
  };
  return { ...query, plan: markPlan(query.plan, own), windows: query.windows.map(markSelection) };
}
