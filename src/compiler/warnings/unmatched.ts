// Warns of patterns that no row can ever match, which would otherwise be an empty answer with no reason given.

import type { SaturatedMappings } from '../../mapping/saturate.js';
import { derivationsOf } from '../../mapping/unfold/triple.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Catalog } from '../../plan/catalog.js';
import type { Expr } from '../../plan/expr.js';
import { constantTerm, FALSE } from '../../plan/expr.js';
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

export function patternsOf({ plan, windows }: Query): Pattern[] {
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

function localName(term: Term): string {
  return textOf(term).replace(/^.*[#/]/, '');
}

/** A known class or property with nearly this name, perhaps in another namespace. */
function nearMiss(term: Term, { rules, hierarchy }: SaturatedMappings): Term | undefined {
  const mapped = rules.flatMap((rule) => [
    constantTerm(rule.predicate),
    constantTerm(rule.object),
    ...(rule.vocabulary ?? []),
  ]);
  const inData = mapped.filter((other) => other !== undefined);
  const namesake = inData.find((other) => other !== term && localName(other) === localName(term));
  const known = [...inData, ...hierarchy.vocabulary];
  if (namesake ?? known.includes(term)) return namesake;
  const names = known.map(localName);
  const near = names.includes(localName(term)) ? localName(term) : nearest(localName(term), names);
  return known.find((other) => localName(other) === near);
}

/** The helper variables of paths and windows show as the blank nodes that they stand for. */
function spellTriple({ subject, predicate, object }: TriplePattern, { prefixes }: Query): string {
  const spell = (part: Expr): string =>
    part.kind === 'column' && /^(_:|\?\.)/.test(part.name) ? '[]' : new ExprPrinter(prefixes).print(part);
  return `${spell(subject)} ${constantTerm(predicate) === RDF_TYPE ? 'a' : spell(predicate)} ${spell(object)}`;
}

const SCHEMA_TERM =
  /^<http:\/\/www\.w3\.org\/(2000\/01\/rdf-schema#(sub|domain|range)|2002\/07\/owl#(equivalent|inverse|Class))/;

function unmappedHint({ windows }: Scope, { rules }: SaturatedMappings, catalog: Catalog): string | undefined {
  const isMapped = (stream: string): boolean => rules.some(({ body }) => streamScans(body)[0]?.source.name === stream);
  if (windows.length === 0 || windows.some(({ stream }) => isMapped(stream))) return undefined;
  const { stream } = windows[0];
  const isOutput = catalog.sources.some(({ name, derived }) => derived && name === stream);
  return `No mapping reads ${stream}.${isOutput ? ' A SELECT gives rows: map them, or write it as a CONSTRUCT.' : ''}`;
}

function whyUnmatched(
  triple: TriplePattern,
  scope: Scope,
  query: Query,
  mappings: SaturatedMappings,
  catalog: Catalog,
): Diagnostic {
  const [predicate, object] = [constantTerm(triple.predicate), constantTerm(triple.object)];
  const named = (predicate === RDF_TYPE ? object : undefined) ?? predicate;
  const streams = scope.windows.map(({ stream }) => stream);
  const here = [...streams.map((stream) => `stream ${stream}`), ...(scope.data ? ['static data'] : [])];
  const message = `nothing in ${here.join(' or ')} can match ${spellTriple(triple, query)}`;
  const unmapped = scope.data ? undefined : unmappedHint(scope, mappings, catalog);
  if (named === undefined || unmapped) return { message, location: named && query.locate(named), hint: unmapped };

  const spelled = spellTerm(named, query.prefixes);
  const sources = mappings.matching(predicate, object).map(({ body }) => streamScans(body).at(0)?.source);
  // An RDF stream may hold anything, which says nothing of this term.
  const origins = sources.filter((source) => !source?.rdf).map((source) => source?.name);
  const places = [...new Set(origins.map((stream) => (stream === undefined ? 'static data' : `stream ${stream}`)))];
  const near = nearMiss(named, mappings);
  let hint = `The mappings give ${spelled} with other subjects or objects. Check the IRIs, and each literal's datatype.`;
  if (places.length === 0 && SCHEMA_TERM.test(named)) {
    hint =
      "An ontology's axioms are applied, but are not data: `?x a :C` finds the members of subclasses too. To query them, list the file under `data` as well.";
  } else if (places.length === 0) {
    hint = `No mapping, static triple or axiom gives ${spelled}.`;
    if (near) hint += ` Did you mean ${spellTerm(near, query.prefixes)}?`;
  } else if (!places.some((place) => here.includes(place))) {
    hint = `${spelled} is in ${places.join(' and ')}. Match a stream inside its WINDOW, and static data outside any.`;
  }
  return { message, location: query.locate(named), hint };
}

/** A language may lower one written triple once for each window or graph, and one match among those is enough. */
export function unmatchedPatterns(
  query: Query,
  matches: Matches,
  mappings: SaturatedMappings,
  catalog: Catalog,
): Diagnostic[] {
  const constantsOf = ({ subject, predicate, object }: TriplePattern): string =>
    JSON.stringify([subject, predicate, object].map(constantTerm));
  const settled = new Set([...matches].filter(([, ways]) => ways.length > 0).map(([triple]) => constantsOf(triple)));
  return patternsOf(query).flatMap(({ triples, scope }) =>
    triples.flatMap((triple) => {
      if (settled.has(constantsOf(triple))) return [];
      settled.add(constantsOf(triple));
      return [whyUnmatched(triple, scope, query, mappings, catalog)];
    }),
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
