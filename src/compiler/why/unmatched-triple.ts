// Says why one triple pattern has no match. Each guess is put to the engine as a slightly different pattern.

import { leftOut } from '../../ontology/read/usage.js';
import { distinct, filter, keep, project } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { call, constant, constantTerm, termConstant, variable } from '../../plan/expr.js';
import type { Pattern, Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { StreamWindow } from '../../plan/window.js';
import { THE_BEGINNING, THE_INSTANT } from '../../plan/window.js';
import { firstRowFrom, sliceTimed } from '../../values/batch.js';
import type { Location } from '../../values/errors.js';
import type { Term } from '../../values/term.js';
import { kindOf, RDF_TYPE, textOf } from '../../values/term.js';
import { Timing } from '../../windows/timing.js';
import { Omissions } from '../warnings/incomplete.js';
import { localName, nameOf, nearName } from '../warnings/unmatched.js';
import type { Demand } from './demand.js';
import { meeting, on, someOf, withDemands } from './demand.js';
import { Facts } from './facts.js';
import type { Probe } from './probe.js';
import { findingsIn } from './probe.js';
import type { Reason, SourceRow } from './report.js';
import { rowsIn } from './report.js';

const [TIME, GRAPH, SUBJECT, OTHER, OBJECT] = ['time', 'graph', 'subject', 'other', 'object'].map((role) =>
  variable(`?.${role}`),
);
const MOST_NAMES = 5000;
/** On each side of a window. */
const ROWS_NEARBY = 20_000;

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
  never(used: Iterable<string>): Reason | undefined {
    const finding = findingsIn(this.#probe.inquiry, patternOf(this.#triple, this.#scope), used).at(0);
    const isUnmade = finding?.code === 'no-mapping' || finding?.code === 'near-miss';
    return isUnmade ? (this.#unusedAxiom(finding.message) ?? finding) : finding;
  }

  async reason(): Promise<Reason> {
    return (
      (await this.#outsideWindow()) ??
      (await this.#elsewhere()) ??
      (await this.#lookalike()) ??
      (await this.#misnamed()) ??
      this.#unusedAxiom(this.#message) ??
      this.#because('no-match', await this.#instead())
    );
  }

  #because(code: Reason['code'], hint: string | undefined, rows?: readonly SourceRow[]): Reason {
    return { code, message: this.#message, location: this.#location, hint, rows };
  }

  #unusedAxiom(message: string): Reason | undefined {
    const { compiler, query } = this.#probe.inquiry;
    if (this.#name === undefined) return undefined;
    const behind = compiler.reasoner.dependencies.behind([this.#name]);
    const vocabulary = behind === 'all' ? new Set([this.#name]) : behind;
    const usage = new Omissions(compiler.usages).bearingOn({ vocabulary, goesOnward: query.goesOnward }).at(0);
    return (
      usage && {
        code: 'unused-axiom',
        message: `${message}, and an axiom that might give it is not used in full: ${usage.statement.text}`,
        location: usage.statement.location,
        hint: `The unused part is ${leftOut(usage.omissions)}. State the facts that would follow, in the data or in a mapping.`,
      }
    );
  }

  async #outsideWindow(): Promise<Reason | undefined> {
    const { inquiry, instant } = this.#probe;
    for (const of of this.#scope.windows) {
      const timing = new Timing(of.window, inquiry.query.program.tick);
      const [start, end] = [timing.start(instant), timing.end(instant)];
      const isSelective = of.window.rows !== undefined || of.window.selection !== undefined;
      const inside = isSelective ? await this.#nearest(of, start, end, true) : [];
      if (inside.length > 0) {
        const clause =
          of.window.selection?.whereText === undefined ? 'ROWS' : of.window.rows ? 'WHERE or ROWS' : 'WHERE';
        return this.#because('outside-window', `A row matches, but the window's ${clause} leaves it out.`, inside);
      }
      const before = await this.#nearest(of, -Infinity, start, true);
      const after = await this.#nearest(of, end, Infinity, false);
      if (before.length + after.length === 0) continue;
      const sides = [...before.slice(0, 1), ...after.slice(0, 1)].map(({ time }) => time).join(' and at ');
      const hint = `The nearest rows that match are outside the window, at ${sides}. Ask about another instant, or widen the window.`;
      return this.#because('outside-window', hint, [...before, ...after]);
    }
    return undefined;
  }

  /** The rows of the last or the first match in a stretch of time. */
  async #nearest({ stream }: StreamWindow, start: number, end: number, isLast: boolean): Promise<SourceRow[]> {
    const held = this.#probe.rows.get(stream);
    if (!held) return [];
    const [low, high] = [firstRowFrom(held, start), firstRowFrom(held, end)];
    if (low >= high) return [];
    const from = isLast ? Math.max(low, high - ROWS_NEARBY) : low;
    const rows = sliceTimed(held, from, Math.min(high, from + ROWS_NEARBY));
    const probe = this.#probe.at(rows.times[rows.size - 1], new Map([[stream, rows]]));
    const windows = [{ stream, window: { from: THE_BEGINNING, to: THE_INSTANT, closed: 'both' } } as const];
    const pattern = patternOf(this.#triple, { windows, data: false, state: TIME });
    const order = [{ expr: TIME, descending: isLast }];
    const [match] = await probe.solutions(meeting(pattern, this.#demands), [TIME.name, ...this.#demanded], 1, order);
    return match ? rowsIn(await new Facts(probe).of(pattern, match)).filter(({ kind }) => kind === 'stream') : [];
  }

  get #demanded(): string[] {
    return this.#demands.map(({ of }) => of.name);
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
      const has = `It matches with ${words.term(alike)}, which is not ${words.term(term)}`;
      if (kindOf(alike) === 'iri' && kindOf(term) === 'iri') {
        return this.#because('near-miss', `${has}: the namespaces differ. Check the prefixes and the templates.`);
      }
      return this.#because('type-mismatch', `${has}: the types differ. Check the datatypes and term types.`);
    }
    return undefined;
  }

  /** A class or property that the data does not have, though it has one with nearly its name. */
  async #misnamed(): Promise<Reason | undefined> {
    const name = this.#name;
    const { words, inquiry } = this.#probe;
    if (name === undefined || !inquiry.rules.some(({ location }) => !location)) return undefined;
    const isClass = constantTerm(this.#triple.predicate) === RDF_TYPE && name !== RDF_TYPE;
    const any = (part: TriplePattern['object']): Pattern => {
      const [predicate, object] = isClass ? [termConstant(RDF_TYPE), part] : [part, OBJECT];
      return patternOf({ subject: SUBJECT, predicate, object }, this.#scope);
    };
    if (await this.#probe.first(any(termConstant(name)), [])) return undefined;
    const near = nearName(name, await this.#values(any(OTHER), OTHER, MOST_NAMES));
    return (
      near && this.#because('near-miss', `Nothing there has ${words.term(name)}. Did you mean ${words.term(near)}?`)
    );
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
      const part = this.#triple[place];
      const what =
        isClass && place === 'object' ? 'the class' : part.kind === 'column' ? words.variable(part.name) : '';
      const values = someOf(found.map((term) => words.term(term)));
      return `There are matches where ${/^(the|\?[^.])/.test(what) ? what : `the ${place}`} is ${values}.`;
    }
    return 'No row or triple gives it. A row with no value in a column that its mapping needs gives no triple.';
  }

  /** Of a class that is defined by several conditions, the first that is not met. */
  async #missingPremise(): Promise<string | undefined> {
    const { words, inquiry } = this.#probe;
    if (this.#name === undefined || this.#name !== constantTerm(this.#triple.object)) return undefined;
    const { classes } = inquiry.query.stages.hierarchy.belowClass(this.#name);
    const axiom = inquiry.axioms.find((each) => each.kind === 'conjunction' && classes.has(each.sup));
    if (axiom?.kind !== 'conjunction') return undefined;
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
}
