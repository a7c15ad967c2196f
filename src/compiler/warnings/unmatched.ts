// Warns of patterns that no row can ever match, which would otherwise be an empty answer with no reason given.

import type { Tables } from '../../engine/program.js';
import type { SaturatedMappings } from '../../mapping/saturate.js';
import { namedBy, type Clause } from '../../ontology/clauses.js';
import { spellName } from '../../ontology/helper-terms.js';
import { streamScans } from '../../plan/analyses/streams.js';
import type { Catalog } from '../../plan/catalog.js';
import { DEFAULT_GRAPH, STATIC_TRIPLES } from '../../plan/catalog.js';
import type { Expr } from '../../plan/expr.js';
import { constantTerm, variable } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import { patternsOf } from '../../plan/patterns.js';
import type { Query, TriplePattern } from '../../plan/plan.js';
import { ExprPrinter } from '../../plan/print-expr.js';
import type { Scope } from '../../plan/scope.js';
import { NOW_WINDOW } from '../../plan/window.js';
import { uniqueBy } from '../../values/collections.js';
import { listSome } from '../../values/phrases.js';
import type { Term } from '../../values/term.js';
import { iri, kindOf, RDF_TYPE } from '../../values/term.js';
import type { Finding } from './finding.js';
import type { Matcher, Matches } from './matches.js';
import type { Sought } from './near-names.js';
import { namesBelow, nearMiss } from './near-names.js';
import { graphsElsewhere } from './other-graph.js';

type Cause = Pick<Finding, 'code' | 'hint'>;

/** The class that a pattern asks for, or else its property. */
export function nameOf(triple: TriplePattern): Term | undefined {
  return namedBy(triple) ?? constantTerm(triple.predicate);
}

export function soughtBy(triple: TriplePattern): Sought | undefined {
  const name = nameOf(triple);
  return name && { name, isClass: name !== constantTerm(triple.predicate) };
}

function mappedNames({ rules }: SaturatedMappings): Term[] {
  return rules.flatMap(({ predicate, object, vocabulary = [] }) => [
    ...[predicate, object].flatMap((part) => constantTerm(part) ?? []),
    ...vocabulary,
  ]);
}

/** The helper variables of paths and windows show as the blank nodes that they stand for. */
export function spellTriple({ subject, predicate, object }: TriplePattern, { prefixes }: Query): string {
  const spell = (part: Expr): string =>
    part.kind === 'column' && /^(_:|\?\.)/.test(part.name) ? '[]' : new ExprPrinter(prefixes).print(part);
  return `${spell(subject)} ${constantTerm(predicate) === RDF_TYPE ? 'a' : spell(predicate)} ${spell(object)}`;
}

class Unmatched {
  constructor(
    readonly query: Query,
    readonly matcher: Matcher,
    readonly catalog: Catalog,
    readonly isStarql: boolean,
  ) {}

  spell(term: Term): string {
    return spellName(term, this.query.prefixes);
  }

  finding(triple: TriplePattern, scope: Scope, cause = this.#cause(triple, scope)): Finding {
    const graphs = scope.graphs?.map((graph) => `graph ${this.spell(graph)}`) ?? [
      scope.graph ? 'a named graph' : 'static data',
    ];
    const here = [...scope.windows.map(({ stream }) => `stream ${stream}`), ...(scope.data ? graphs : [])];
    const message = `nothing in ${here.join(' or ') || 'static data'} can match ${spellTriple(triple, this.query)}`;
    const name = nameOf(triple);
    return { ...cause, message, location: name && this.query.locate(name) };
  }

  impliedOnly(triple: TriplePattern, name: string): Finding {
    const [spelt, location] = isVisible(name) ? [name, name] : ['a step of the path', nameOf(triple) ?? name];
    return {
      code: 'implied-only',
      message: `in ${spellTriple(triple, this.query)}, ${spelt} can match only individuals that the ontology implies, and those have no name to select, join or test`,
      location: this.query.locate(location),
      hint: 'To ask only whether there is one, leave the variable unused or write []. To name them, map them.',
    };
  }

  inGraphs(name: Term, homes: readonly Term[]): Cause {
    const named = homes.filter((graph) => graph !== DEFAULT_GRAPH).map((graph) => this.spell(graph));
    const hint =
      named.length > 0
        ? `${this.spell(name)} is only in the named graph ${listSome(named)}. Match it inside GRAPH ${named[0]} { … }.`
        : `${this.spell(name)} is only in the default graph. Match it outside any GRAPH.`;
    return { code: 'wrong-place', hint };
  }

  #cause(triple: TriplePattern, scope: Scope): Cause {
    const { mappings } = this.matcher;
    const sought = soughtBy(triple);
    const unmapped = scope.data ? undefined : this.#unmappedStream(scope);
    if (!sought || unmapped) return { code: 'no-mapping', hint: unmapped };

    const { name, isClass } = sought;
    const spelt = this.spell(name);
    const any = { ...triple, subject: variable('?s'), object: isClass ? triple.object : variable('?o') };
    const ways = this.matcher.mapped(any, scope);
    if (ways.length > 0) return this.#otherTerms(triple, spelt, ways[0].terms);
    const places = this.#placesOf(any, scope);
    if (places.length > 0) {
      const remedy = this.isStarql
        ? 'WHERE sees static data. GRAPH in HAVING sees that too, and the streams after FROM.'
        : 'Match a stream inside its WINDOW, a named graph inside GRAPH, and other static data outside both.';
      return { code: 'wrong-place', hint: `${spelt} is in ${places.join(' and ')}. ${remedy}` };
    }
    const apart = this.#premisesApart(any, scope);
    if (apart) {
      const remedy =
        'Each is reasoned over by itself, so match each part in its own place, and join them in the query.';
      return { code: 'wrong-place', hint: `An axiom gives ${spelt} from ${apart}. ${remedy}` };
    }
    const none = `No mapping makes the ${isClass ? 'class' : 'property'} ${spelt}, and no static triple or axiom gives it.`;
    const near = nearMiss(sought, mappedNames(mappings), mappings.hierarchy, (term) => this.spell(term));
    if (near) return { code: 'near-miss', hint: `${none} ${near}` };
    return { code: 'no-mapping', hint: `${none} ${this.#wouldGive(sought)}` };
  }

  /** A state sees static data too, which would hide from each pattern that a stream gives it nothing. */
  statelessStreams(): Finding[] {
    const read = patternsOf(this.query).flatMap(({ scope }) => scope.windows);
    return uniqueBy(read, ({ stream }) => stream).flatMap((window) => {
      const hint = this.#unmappedStream({ windows: [window], data: false });
      const message = `stream ${window.stream} has no triples, so it gives no states`;
      return hint ? { code: 'no-mapping', message, location: this.query.locate(iri(window.stream)), hint } : [];
    });
  }

  #unmappedStream({ windows }: Scope): string | undefined {
    const { rules } = this.matcher.mappings;
    const isMapped = (stream: string): boolean =>
      rules.some(({ body }) => streamScans(body)[0]?.source.name === stream);
    if (windows.length === 0 || windows.some(({ stream }) => isMapped(stream))) return undefined;
    const { stream } = windows[0];
    const isOutput = this.catalog.sources.some(({ name, derived }) => derived && name === stream);
    return `No mapping reads ${stream}.${isOutput ? ' A SELECT gives rows: map them, or write it as a CONSTRUCT.' : ''}`;
  }

  #otherTerms({ subject, object }: TriplePattern, spelt: string, terms: ReadonlyMap<string, Expr>): Cause {
    const printer = new ExprPrinter(this.query.prefixes);
    const made = [...terms].map(([name, term]) => `${name === '?s' ? 'subject' : 'object'} ${printer.print(term)}`);
    const isLiteral = [subject, object].map(constantTerm).some((term) => term && kindOf(term) === 'literal');
    const hint = `The mappings give ${spelt} with the ${made.join(' and the ')}. Check the IRIs, and each literal's datatype.`;
    return { code: isLiteral ? 'type-mismatch' : 'never-join', hint };
  }

  /** One on each stream, but for RDF streams: they may hold anything, which says nothing of a pattern. */
  get #everyWindow(): Scope['windows'] {
    const streams = this.catalog.sources.filter(({ kind, rdf }) => kind === 'stream' && !rdf);
    return streams.map(({ name }) => ({ stream: name, window: NOW_WINDOW }));
  }

  /** Where the premises lie of an axiom that would give the pattern, if the streams and static data were one graph. */
  #premisesApart(triple: TriplePattern, own: Scope): string | undefined {
    const everywhere: Scope = { windows: this.#everyWindow, data: true, ontology: own.ontology };
    const parts = new Set<string>();
    const seen = new Set<Clause>();
    // A long chain is several clauses, whose links have no name that a user knows.
    const visit = (wanted: TriplePattern): void => {
      const clause = this.matcher.concluding(wanted, everywhere).find((each) => !seen.has(each.clause))?.clause;
      if (!clause) return;
      seen.add(clause);
      for (const premise of clause.body) {
        const isGiven = this.matcher.mapped(premise, everywhere).length > 0;
        if (!isGiven) visit(premise);
        else parts.add(`${this.spell(nameOf(premise) as Term)} in ${this.#placesOf(premise, own).join(' or ')}`);
      }
    };
    visit(triple);
    return parts.size > 1 ? [...parts].join(', and ') : undefined;
  }

  #placesOf(triple: TriplePattern, own: Scope): string[] {
    const scopes: (readonly [string, Scope])[] = [
      ...this.#everyWindow.map((of): [string, Scope] => [`stream ${of.stream}`, { windows: [of], data: false }]),
      ['static data', { windows: [], data: true, ontology: own.ontology }],
    ];
    const isIn = (scope: Scope): boolean =>
      this.matcher.mapped(triple, scope).length > 0 || this.matcher.isDerived(triple, scope);
    const places = scopes.filter(([, scope]) => isIn(scope)).map(([place]) => place);
    return places.length === 0 && isIn({ windows: [], data: true, graph: variable('?g') }) ? ['a named graph'] : places;
  }

  #wouldGive(sought: Sought): string {
    const below = namesBelow(sought, this.matcher.reasoner.hierarchy);
    if (below.length === 0) return 'Map it, or add an axiom that derives it from what is mapped.';
    return `Map it, or one of those that it follows from: ${listSome(below.map((term) => this.spell(term)))}.`;
  }
}

/** A language may lower one written triple once for each window or graph, and one match among those is enough. */
export function unmatchedPatterns(
  query: Query,
  matches: Matches,
  matcher: Matcher,
  { catalog, tables }: { readonly catalog: Catalog; readonly tables: Tables },
  isStarql = false,
): Finding[] {
  const unmatched = new Unmatched(query, matcher, catalog, isStarql);
  const triples = catalog.graphs?.length ? tables.get(STATIC_TRIPLES.name) : undefined;
  const findings = new Map<string, (() => Finding) | undefined>();
  for (const [triple, { scope, ways, implied }] of matches) {
    const key = JSON.stringify([triple.subject, triple.predicate, triple.object].map(constantTerm));
    const homes = triples && ways.length > 0 ? graphsElsewhere(triple, scope, triples, matcher) : [];
    if (ways.length > 0 && homes.length === 0) findings.set(key, undefined);
    if (findings.has(key)) continue;
    const cause = homes.length > 0 ? unmatched.inGraphs(nameOf(triple) as Term, homes) : undefined;
    findings.set(key, () =>
      implied ? unmatched.impliedOnly(triple, implied) : unmatched.finding(triple, scope, cause),
    );
  }
  const ofPatterns = [...findings.values()].flatMap((finding) => finding?.() ?? []);
  return isStarql ? [...unmatched.statelessStreams(), ...ofPatterns] : ofPatterns;
}
