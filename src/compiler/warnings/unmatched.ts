// Warns of patterns that no row can ever match, which would otherwise be an empty answer with no reason given.

import type { SaturatedMappings } from '../../mapping/saturate.js';
import { derivationsOf } from '../../mapping/unfold/triple.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Expr } from '../../plan/expr.js';
import { FALSE } from '../../plan/expr.js';
import { Names } from '../../plan/names.js';
import type { Pattern, Plan, Query, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { ExprPrinter } from '../../plan/print-expr.js';
import { sameTerm } from '../../plan/same-term.js';
import { inputsOf, nodesOf } from '../../plan/walk.js';
import type { Diagnostic } from '../../values/errors.js';
import { spellTerm } from '../../values/spell.js';
import { nearest } from '../../values/suggest.js';
import type { Term } from '../../values/term.js';
import { RDF_TYPE, textOf } from '../../values/term.js';

/** The terms that each way of matching a triple pattern gives its variables. */
export type Matches = ReadonlyMap<TriplePattern, readonly ReadonlyMap<string, Expr>[]>;

function patternsOf({ plan, windows }: Query): Pattern[] {
  const plans = [plan, ...windows.flatMap(({ window }) => window.selection?.plan ?? [])];
  return plans.flatMap(nodesOf).filter((node) => node.kind === 'pattern');
}

export function matchesOf(query: Query, mappings: SaturatedMappings): Matches {
  const names = new Names();
  const entries = patternsOf(query).flatMap(({ triples, scope }) =>
    triples.map((triple) => [triple, derivationsOf(triple, scope, mappings, names).map(({ terms }) => terms)] as const),
  );
  return new Map(entries);
}

function constantOf(part: Expr): Term | undefined {
  return part.kind === 'constant' ? (part.value as Term) : undefined;
}

function localName(term: Term): string {
  return textOf(term).replace(/^.*[#/]/, '');
}

/** A known class or property with nearly this name, perhaps in another namespace. */
function nearMiss(term: Term, { rules, hierarchy }: SaturatedMappings): Term | undefined {
  const mapped = rules.flatMap((rule) => [
    constantOf(rule.predicate),
    constantOf(rule.object),
    ...(rule.vocabulary ?? []),
  ]);
  const known = [...mapped, ...hierarchy.vocabulary].filter((other) => other !== undefined);
  if (known.includes(term)) return undefined;
  const names = known.map(localName);
  const near = names.includes(localName(term)) ? localName(term) : nearest(localName(term), names);
  return known.find((other) => localName(other) === near);
}

function whyUnmatched(triple: TriplePattern, scope: Scope, query: Query, mappings: SaturatedMappings): Diagnostic {
  const printer = new ExprPrinter(query.prefixes);
  const [predicate, object] = [constantOf(triple.predicate), constantOf(triple.object)];
  const named = (predicate === RDF_TYPE ? object : undefined) ?? predicate;
  const verb = predicate === RDF_TYPE ? 'a' : printer.print(triple.predicate);
  const streams = scope.windows.map(({ stream }) => stream);
  const here = [...streams.map((stream) => `stream ${stream}`), ...(scope.data ? ['static data'] : [])];
  const message = `nothing in ${here.join(' or ')} can match ${printer.print(triple.subject)} ${verb} ${printer.print(triple.object)}`;
  if (named === undefined) return { message };

  const spelled = spellTerm(named, query.prefixes);
  const sources = mappings.matching(predicate, object).map(({ body }) => streamScans(body).at(0)?.source);
  // An RDF stream may hold anything, which says nothing of this term.
  const origins = sources.filter((source) => !source?.rdf).map((source) => source?.name);
  const places = [...new Set(origins.map((stream) => (stream === undefined ? 'static data' : `stream ${stream}`)))];
  const near = nearMiss(named, mappings);
  let hint = `The mappings give ${spelled} with other subjects or objects. Check the IRIs, and each literal's datatype.`;
  if (places.length === 0) {
    hint = `No mapping, static triple or axiom gives ${spelled}.`;
    if (near) hint += ` Did you mean ${spellTerm(near, query.prefixes)}?`;
  } else if (!places.some((place) => here.includes(place))) {
    hint = `${spelled} is in ${places.join(' and ')}. Match a stream inside its WINDOW, and static data outside any.`;
  }
  return { message, location: query.locate(named), hint };
}

export function unmatchedPatterns(query: Query, matches: Matches, mappings: SaturatedMappings): Diagnostic[] {
  return patternsOf(query).flatMap(({ triples, scope }) =>
    triples.filter((triple) => matches.get(triple)?.length === 0).map((t) => whyUnmatched(t, scope, query, mappings)),
  );
}

/** Each set of triple patterns that must all match together. */
function conjunctions(plan: Plan): TriplePattern[][] {
  const others: TriplePattern[][] = [];
  const gather = (node: Plan): readonly TriplePattern[] => {
    if (node.kind === 'pattern') return node.triples;
    if (node.kind === 'join' || node.kind === 'filter') return inputsOf(node).flatMap(gather);
    others.push(...inputsOf(node).flatMap(conjunctions));
    return [];
  };
  return [[...gather(plan)], ...others];
}

/** A variable that one pattern binds to terms that the other can never give. */
export function unjoinableVariables(query: Query, matches: Matches): Diagnostic[] {
  const warnings = new Map<string, Diagnostic>();
  for (const triples of conjunctions(query.plan)) {
    const seen = new Map<string, Expr[][]>();
    for (const ways of triples.map((triple) => matches.get(triple) ?? [])) {
      for (const name of ways[0]?.keys() ?? []) {
        const terms = ways.map((way) => way.get(name) as Expr);
        const apart = seen
          .get(name)
          ?.find((others) => others.every((a) => terms.every((b) => sameTerm(a, b) === FALSE)));
        seen.set(name, [...(seen.get(name) ?? []), terms]);
        if (!apart) continue;
        const [a, b] = [apart[0], terms[0]].map((term) => new ExprPrinter(query.prefixes).print(term));
        const message = `${name} is ${a} in one pattern and ${b} in another, which are never the same term`;
        const hint = 'Those patterns cannot match together. Check the templates and datatypes of their mappings.';
        warnings.set(name, { message, location: query.locate(name), hint });
      }
    }
  }
  return [...warnings.values()];
}
