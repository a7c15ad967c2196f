// Unfolds one triple pattern: the matches that the saturated mappings give it in a graph.

import { streamScans } from '../../plan/analyses/streams.js';
import type { Constant, Expr } from '../../plan/expr.js';
import { and, call, constant } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { renameColumns, renameExpr, transform } from '../../plan/walk.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { Derivation, SaturatedMappings } from '../saturate.js';
import type { Branch } from './branch.js';
import { restricted } from './branch.js';

/** The body as read in each part of the graph that its triples go to. */
function inScope(body: Plan, scope: Scope): Plan[] {
  const [stream] = streamScans(body);
  if (!stream) return scope.data ? [body] : [];
  return scope.windows
    .filter((window) => window.stream === stream.source.name)
    .map((window) =>
      transform(body, (node) => (node.kind === 'scan' && node.source === stream.source ? { ...node, window } : node)),
    );
}

/** A column holds values and not spellings, so `2.15e1` finds the row that says 21.5. */
function spelledAs(wanted: Constant, term: Expr): Expr {
  const { type, value } = fromTerm(wanted.value as Term);
  return type === term.type ? constant(type, value) : wanted;
}

function match(triple: TriplePattern, derivation: Derivation, body: Plan, names: Names): Branch[] {
  const rename = names.renaming();
  const terms = new Map<string, Expr>();
  const conditions = derivation.conditions.map((condition) => renameExpr(condition, rename));
  for (const place of ['subject', 'predicate', 'object'] as const) {
    const wanted = triple[place];
    const term = renameExpr(derivation[place], rename);
    const required = wanted.kind === 'constant' ? spelledAs(wanted, term) : terms.get(wanted.name);
    if (required) conditions.push(call('sameTerm', term, required));
    else if (wanted.kind === 'column') terms.set(wanted.name, term);
  }
  return restricted({ plan: renameColumns(body, rename), terms }, and(conditions), names);
}

/** Every way to match the pattern. One solution may come in several. */
export function derivationsOf(
  triple: TriplePattern,
  scope: Scope,
  mappings: SaturatedMappings,
  names: Names,
): Branch[] {
  const fixed = (part: Expr): Term | undefined => (part.kind === 'constant' ? (part.value as Term) : undefined);
  return mappings
    .matching(fixed(triple.predicate), fixed(triple.object))
    .flatMap((derivation) => inScope(derivation.body, scope).flatMap((body) => match(triple, derivation, body, names)));
}
