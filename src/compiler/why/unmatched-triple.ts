// Says why one triple pattern has no match. Each guess is put to the engine as a slightly different pattern.

import { forward } from '../../ontology/axiom.js';
import { linked } from '../../ontology/clauses.js';
import { termsOf } from '../../ontology/dependencies.js';
import { leftOut } from '../../ontology/read/usage.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { distinct, filter, keep, project } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, constant, constantTerm, termConstant, variable } from '../../plan/expr.js';
import { isVisible } from '../../plan/names.js';
import type { Pattern, Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { StreamWindow } from '../../plan/window.js';
import { firstRowFrom } from '../../values/batch.js';
import type { Location } from '../../values/errors.js';
import { listSome } from '../../values/phrases.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { Timing } from '../../windows/timing.js';
import { localName, namesBelow, nearMiss } from '../warnings/near-names.js';
import { nameOf, soughtBy } from '../warnings/unmatched.js';
import type { Demand } from './demand.js';
import { meeting, on, someOf, withDemands } from './demand.js';
import { notLasting } from './not-lasting.js';
import { outsideWindow } from './outside-window.js';
import type { Probe } from './probe.js';
import { findingsIn } from './probe.js';
import type { Reason, SourceRow } from './report.js';
import { unusedAxiomFor } from './unused-axiom.js';

const [GRAPH, SUBJECT, OTHER, OBJECT] = ['graph', 'subject', 'other', 'object'].map((role) => variable(`?.${role}`));
const MOST_NAMES = 5000;

export function patternOf(triple: TriplePattern, scope: Scope): Pattern {
  return { kind: 'pattern', triples: [triple], scope };
}

export class UnmatchedTriple {
  readonly #probe: Probe;
  readonly #triple: TriplePattern;
  readonly #scope: Scope;
  readonly #demands: readonly Demand[];
  /** Its class or property. */
  readonly #name: Term | undefined;
  readonly #location: Location | undefined;
  readonly #message: string;

  constructor(probe: Probe, triple: TriplePattern, scope: Scope, demands: readonly Demand[]) {
    const { words, instant, inquiry } = probe;
    this.#probe = probe;
    this.#triple = triple;
    this.#scope = scope;
    this.#demands = on(patternOf(triple, scope), demands);
    this.#name = nameOf(triple);
    this.#location = this.#name ? inquiry.query.stages.parsed.locate(this.#name) : words.locate(triple.predicate);
    const what = `${words.pattern(triple)}${withDemands(this.#demands)}`;
    this.#message = `nothing in ${words.scope(scope, instant)} matches ${what}`;
  }

  /** What can be said without data, if it can never match. */
  async never(used: Iterable<string>): Promise<Reason | undefined> {
    const finding = findingsIn(this.#probe.inquiry, patternOf(this.#triple, this.#scope), used).at(0);
    if (finding?.code !== 'no-mapping' && finding?.code !== 'near-miss') return finding;
    // Where a template makes classes of a column, only the rows tell which there are.
    const near = finding.code === 'no-mapping' && this.#nearMiss(await this.#namesThere());
    const unused = await this.#unusedAxiom(finding.message);
    return unused ?? (near ? { ...finding, code: 'near-miss', hint: near } : finding);
  }

  async reason(): Promise<Reason> {
    const ofTime = await notLasting(this.#probe, this.#triple, this.#scope, this.#demands);
    if (ofTime) return (await this.#unusedAxiom(this.#message)) ?? this.#because('no-match', ofTime);
    const outside = await outsideWindow(this.#probe, patternOf(this.#triple, this.#scope), this.#demands);
    if (outside) return this.#passedUp(this.#because('outside-window', outside.hint, outside.rows));
    return (
      (await this.#elsewhere()) ??
      (await this.#lookalike()) ??
      (await this.#unmade()) ??
      (await this.#unusedAxiom(this.#message)) ??
      this.#passedUp(this.#because('no-match', await this.#instead()))
    );
  }

  /** The window that reads another query's output, if the pattern has one. */
  get #upstream(): StreamWindow | undefined {
    return this.#scope.windows.find(({ stream }) => this.#probe.inquiry.query.program.derived.includes(stream));
  }

  #passedUp(reason: Reason): Reason {
    const query = this.#upstream?.stream;
    if (query === undefined) return reason;
    if (
      streamScans(this.#probe.inquiry.query.program.plan).some(
        ({ source }) => (source.view ?? source.monitor) && source.name === query,
      )
    ) {
      return { ...reason, hint: `${reason.hint} The rows in that window are the answers of the view ${query}.` };
    }
    return {
      ...reason,
      hint: `${reason.hint} Ask next why query ${query} gave no such answer in that window.`,
      upstream: { query },
    };
  }

  #because(code: Reason['code'], hint: string | undefined, rows?: readonly SourceRow[]): Reason {
    return { code, message: this.#message, location: this.#location, hint, rows };
  }

  async #unusedAxiom(message: string): Promise<Reason | undefined> {
    const usage = await unusedAxiomFor(this.#probe, this.#triple, this.#scope, this.#demands);
    return (
      usage && {
        code: 'unused-axiom',
        message: `${message}, and an axiom that might give it is not used in full: ${usage.statement.text}`,
        location: usage.statement.location,
        hint: `The unused part is ${leftOut(usage.omissions)}. State the facts that would follow, in the data or in a mapping.`,
      }
    );
  }

  /** An RDF stream or document may hold anything, so only its triples tell that a pattern is in the wrong place. */
  async #elsewhere(): Promise<Reason | undefined> {
    const { words, inquiry, instant } = this.#probe;
    const { windows, data, graph, graphs } = this.#scope;
    if (await this.#probe.first(patternOf(this.#triple, this.#scope), [])) return undefined;
    const others: [Scope, string][] = inquiry.query.stages.parsed.windows
      .filter((of) => !windows.some(({ stream }) => stream === of.stream))
      .map((of) => [{ windows: [of], data: false }, 'Move the pattern into the WINDOW block of that window.']);
    if (!data || graph || graphs)
      others.push([{ windows: [], data: true }, 'Move the pattern outside any WINDOW or GRAPH.']);
    others.push([{ windows: [], data: true, graph: GRAPH }, 'Put the pattern inside GRAPH with that name.']);
    for (const [scope, remedy] of others) {
      const match = await this.#probe.first(meeting(patternOf(this.#triple, scope), this.#demands), [GRAPH.name]);
      if (!match) continue;
      const name = match.get(GRAPH.name);
      const place = name ? `graph ${words.term(name)}` : words.scope(scope, instant);
      return this.#because('wrong-place', `It has a match in ${place}. ${remedy}`);
    }
    return undefined;
  }

  /** The terms that a plan gives a variable. */
  async #values(plan: Plan, of: ColumnRef, most: number): Promise<Term[]> {
    const solutions = await this.#probe.solutions(distinct(project(plan, keep([of]))), [of.name], most);
    return solutions.map((solution) => solution.get(of.name) as Term);
  }

  /** The pattern with OTHER in one place, and what was asked of that place. */
  #loosened(place: 'subject' | 'object'): { plan: Plan; term: Term | undefined } | undefined {
    const part = this.#triple[place];
    const asked = this.#demands.filter(({ of }) => part.kind === 'column' && of.name === part.name);
    if (part.kind === 'column' && asked.length === 0) return undefined;
    const plan = meeting(patternOf({ ...this.#triple, [place]: OTHER }, this.#scope), this.#demands);
    return { plan, term: constantTerm(part) ?? asked.at(-1)?.term };
  }

  /** A match whose term reads like the one that is wanted: in another namespace, or of another type. */
  async #lookalike(): Promise<Reason | undefined> {
    const { words } = this.#probe;
    for (const place of ['subject', 'object'] as const) {
      const { plan, term } = this.#loosened(place) ?? {};
      if (!plan || !term || kindOf(term) === 'blank' || term === this.#name) continue;
      const text = kindOf(term) === 'iri' ? localName(term) : textOf(term);
      const ends: Expr = call('strends', call('str', OTHER), constant('string', text));
      const found = text === '' ? [] : await this.#values(filter(plan, ends), OTHER, 100);
      const alike = found.find((other) => (kindOf(other) === 'iri' ? localName(other) : textOf(other)) === text);
      if (!alike) continue;
      // What has a class of its own here is another thing than its namesake, as two readings of one time are.
      const typed = place === 'subject' && soughtBy(this.#triple)?.isClass && this.#loosened('object');
      if (typed && this.#demands.length > 0 && (await this.#probe.first(typed.plan, [OTHER.name]))) continue;
      const has = `It matches with ${words.term(alike)}, which is not ${words.term(term)}`;
      if (kindOf(alike) === 'iri' && kindOf(term) === 'iri') {
        return this.#because('near-miss', `${has}: the namespaces differ. Check the prefixes and the templates.`);
      }
      return this.#because('type-mismatch', `${has}: the types differ. Check the datatypes and term types.`);
    }
    return undefined;
  }

  /** The pattern with any subject, and this in the place of its class or property. */
  #withName(part: TriplePattern['object']): Pattern {
    const [predicate, object] = soughtBy(this.#triple)?.isClass ? [termConstant(RDF_TYPE), part] : [part, OBJECT];
    return patternOf({ subject: SUBJECT, predicate, object }, this.#scope);
  }

  #namesThere(): Promise<Term[]> {
    return this.#values(this.#withName(OTHER), OTHER, MOST_NAMES);
  }

  #nearMiss(names: readonly Term[]): string | undefined {
    const { words, inquiry } = this.#probe;
    const sought = soughtBy(this.#triple);
    const near = sought && nearMiss(sought, names, inquiry.query.stages.hierarchy, (term) => words.term(term));
    return sought && near && `Nothing there has ${words.term(sought.name)}. ${near}`;
  }

  /** A class or property that a template or an RDF stream could give, and that no row does. */
  async #unmade(): Promise<Reason | undefined> {
    const { words, inquiry } = this.#probe;
    const { hierarchy } = inquiry.query.stages;
    const sought = soughtBy(this.#triple);
    if (!sought) return undefined;
    const own = new Set([sought.name, ...namesBelow(sought, hierarchy)]);
    const isMapped = inquiry.rules.some((rule) =>
      [rule.predicate, rule.object].some((part) => own.has(constantTerm(part) as Term)),
    );
    if (isMapped || (await this.#probe.first(this.#withName(termConstant(sought.name)), []))) return undefined;
    const names = await this.#namesThere();
    const near = names.length > 0 && this.#nearMiss(names);
    const unused = await this.#unusedAxiom(this.#message);
    if (unused ?? near) return unused ?? this.#because('near-miss', near || undefined);
    const premise = await this.#missingPremise();
    if (premise ?? this.#upstream ?? names.length === 0) return undefined;
    const [kind, kinds] = sought.isClass ? ['class', 'classes'] : ['property', 'properties'];
    const hint = `No mapping makes the ${kind} ${words.term(sought.name)} of the rows there, and no triple or axiom gives it. The ${kinds} there are ${listSome(names.map((name) => words.term(name)))}.`;
    // Another window may well have a class that the ontology knows.
    const isGiven = inquiry.axioms.some((axiom) => termsOf(axiom).conclusions.includes(sought.name));
    const isLasting = this.#scope.windows.length === 0 || !(isGiven || hierarchy.vocabulary.includes(sought.name));
    return this.#because(isLasting ? 'no-mapping' : 'no-match', hint);
  }

  /** What is there in place of what is wanted. */
  async #instead(): Promise<string> {
    const { words, rows, instant, inquiry } = this.#probe;
    const { windows, data } = this.#scope;
    const isEmpty = ({ stream, window }: StreamWindow): boolean => {
      const [held, timing] = [rows.get(stream), new Timing(window, inquiry.query.program.tick)];
      return !held || firstRowFrom(held, timing.start(instant)) >= firstRowFrom(held, timing.end(instant));
    };
    if (!data && windows.every(isEmpty)) return 'The window holds no row at this instant.';
    const premise = await this.#missingPremise();
    if (premise) return premise;
    const isClass = this.#name !== undefined && this.#name === constantTerm(this.#triple.object);
    for (const place of ['object', 'subject'] as const) {
      const loose = isClass && place === 'object' && this.#demands.length === 0 ? undefined : this.#loosened(place);
      const found = loose ? await this.#values(loose.plan, OTHER, 6) : [];
      if (found.length === 0) continue;
      const values = someOf(found.map((term) => words.term(term)));
      if (isClass && place === 'object') {
        const remedy = `If ${words.term(this.#name)} should follow from that, add an axiom that says so.`;
        return `There are matches where the class is ${values}. ${remedy}`;
      }
      const part = this.#triple[place];
      const what = part.kind === 'column' ? words.variable(part.name) : '';
      return `There are matches where ${isVisible(what) ? what : `the ${place}`} is ${values}.`;
    }
    return 'No row or triple gives it. A row with no value in a column that its mapping needs gives no triple.';
  }

  /** Of a class that is defined by several conditions, the first that is not met. */
  async #missingPremise(): Promise<string | undefined> {
    const { words, inquiry } = this.#probe;
    if (this.#name === undefined || this.#name !== constantTerm(this.#triple.object)) return undefined;
    const { classes } = inquiry.query.stages.hierarchy.belowClass(this.#name);
    const axiom = inquiry.axioms.find((each) => each.kind === 'conjunction' && classes.has(each.sup));
    if (axiom?.kind !== 'conjunction') return this.#unmetThreshold(classes);
    const triples: TriplePattern[] = [];
    for (const type of axiom.classes) {
      triples.push({ ...this.#triple, object: termConstant(type) });
      const pattern: Pattern = { kind: 'pattern', triples: [...triples], scope: this.#scope };
      if (await this.#probe.first(meeting(pattern, this.#demands), namesOf(pattern))) continue;
      const { text, location } = axiom.statement;
      return `The axiom at ${location.file}:${location.line} would give it, but ${words.term(type)} does not hold: ${text}`;
    }
    return undefined;
  }

  async #unmetThreshold(classes: ReadonlySet<Term>): Promise<string | undefined> {
    const { words, inquiry } = this.#probe;
    for (const axiom of inquiry.axioms) {
      if (axiom.kind !== 'typedDomain' || !axiom.bounds || !classes.has(axiom.sup)) continue;
      const valued = patternOf(linked(this.#triple.subject, forward(axiom.property), OTHER), this.#scope);
      const values = (await this.#values(meeting(valued, this.#demands), OTHER, 6)).map((term) => words.term(term));
      const { text, location } = axiom.statement;
      if (values.length === 0) continue;
      return `The threshold at ${location.file}:${location.line} is not met by ${someOf(values)}: ${text}`;
    }
    return undefined;
  }
}
