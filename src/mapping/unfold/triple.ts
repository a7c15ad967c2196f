// Unfolds one triple pattern: the matches that the saturated mappings give it in a graph.

import { namedBy } from '../../ontology/clauses.js';
import { streamScans } from '../../plan/analyses/streams.js';
import { join, keep, scan as scanOf } from '../../plan/build.js';
import { DEFAULT_GRAPH, EVENT_COLUMN, ONTOLOGY_TRIPLES, TIME_COLUMN } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Constant, Expr } from '../../plan/expr.js';
import {
  and,
  call,
  column,
  columnsIn,
  constant,
  constantTerm,
  member,
  termConstant,
  variable,
} from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Plan, Scan, TriplePattern } from '../../plan/plan.js';
import { renameColumns, renameExpr } from '../../plan/rename.js';
import type { Scope } from '../../plan/scope.js';
import { stateTime } from '../../plan/scope.js';
import { holdsAt } from '../../plan/temporal.js';
import { transform } from '../../plan/walk.js';
import { LATER } from '../../values/functions/time-axis.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { Integer } from '../../values/value.js';
import { hasLasting, seenThrough } from '../lasting.js';
import type { Derivation, SaturatedMappings } from '../saturate.js';
import { asSet } from './as-set.js';
import type { Branch } from './branch.js';
import { overColumns, restricted, united, withColumn } from './branch.js';
import { underEquality } from './equal-names.js';

/** A part of a pattern or of its scope, and the term that must match it. */
type Pairing = readonly [ColumnRef | Constant, Expr];

/** A derivation's body as one part of a scope reads it. */
interface Reading {
  readonly body: Plan;
  readonly pairings: readonly Pairing[];
  readonly conditions: readonly Expr[];
}

const ANY_TRIPLE: TriplePattern = { subject: variable('_:.s'), predicate: variable('_:.p'), object: variable('_:.o') };

const TIMES = { from: '?.from', until: '?.until' };

function inStaticData({ body, graph = termConstant(DEFAULT_GRAPH) }: Derivation, scope: Scope): Reading {
  const isDefault = call('sameTerm', graph, termConstant(DEFAULT_GRAPH));
  const among = scope.graphs && member(call('term', graph), scope.graphs);
  const conditions = [among ?? (scope.graph ? call('!', isDefault) : isDefault)];
  return { body, pairings: scope.graph ? [[scope.graph, graph]] : [], conditions };
}

function inWindow(body: Plan, stream: Scan, place: number, scope: Scope): Reading {
  const { state, event } = scope;
  let scan: Scan = { ...stream, window: scope.windows[place] };
  if (event) {
    // An event is one row of a mapped stream, so patterns about it are one scan whether the stream has a key or not.
    const source = { ...scan.source, key: scan.source.rdf ? undefined : [EVENT_COLUMN.name] };
    scan = { ...scan, source, columns: [...scan.columns, { ...EVENT_COLUMN, from: EVENT_COLUMN.name }] };
  }
  const read = (name: string): ColumnRef[] => scan.columns.filter(({ from }) => from === name).map(column);
  const pairings: Pairing[] = [];
  if (state) pairings.push([state, stateTime(scope, place, read(TIME_COLUMN.name)[0])]);
  if (event) pairings.push([event, read(EVENT_COLUMN.name)[0]]);
  const needed = columnsIn(...pairings.map(([, term]) => term));
  const windowed = transform(body, (node) => {
    if (node === stream) return scan;
    if (node.kind !== 'project') return node;
    const has = (plan: Plan, wanted: ColumnRef): boolean => columnsOf(plan).some(({ name }) => name === wanted.name);
    const dropped = needed.filter((wanted) => has(node.input, wanted) && !has(node, wanted));
    return { ...node, outputs: [...node.outputs, ...keep(dropped)] };
  });
  return { body: windowed, pairings, conditions: [] };
}

function readings(derivation: Derivation, scope: Scope): Reading[] {
  const [stream] = streamScans(derivation.body);
  if (!stream) return scope.data ? [inStaticData(derivation, scope)] : [];
  return scope.windows.flatMap((window, place) =>
    window.stream === stream.source.name ? [inWindow(derivation.body, stream, place, scope)] : [],
  );
}

/** A column holds values and not spellings, so `2.15e1` finds the row that says 21.5. */
function spelledAs(wanted: Constant, term: Expr): Expr {
  const { type, value } = wanted.type === 'term' ? fromTerm(wanted.value as Term) : wanted;
  return type === term.type ? constant(type, value) : wanted;
}

function match(triple: TriplePattern, derivation: Derivation, reading: Reading, names: Names): Branch[] {
  const rename = names.renaming();
  const terms = new Map<string, Expr>();
  const conditions = [...derivation.conditions, ...reading.conditions].map((test) => renameExpr(test, rename));
  const own = (['subject', 'predicate', 'object'] as const).map((place): Pairing => [triple[place], derivation[place]]);
  for (const [wanted, given] of [...own, ...reading.pairings]) {
    const term = renameExpr(given, rename);
    const required = wanted.kind === 'constant' ? spelledAs(wanted, term) : terms.get(wanted.name);
    if (required) conditions.push(call('sameTerm', term, required));
    else if (wanted.kind === 'column') terms.set(wanted.name, term);
  }
  let branch: Branch = { plan: renameColumns(reading.body, rename), terms };
  // A state's time that is worked out gets a column, since different events may give the same.
  for (const [wanted, given] of reading.pairings) {
    if (wanted.kind !== 'column' || given.kind !== 'call' || given.type !== 'timestamp') continue;
    const [extended, time] = withColumn(branch, renameExpr(given, rename), names.fresh('state'));
    branch = extended;
    terms.set(wanted.name, time);
  }
  return restricted(branch, and(conditions), names);
}

function inOntology(triple: TriplePattern, scope: Scope, mappings: SaturatedMappings, names: Names): Branch[] {
  const name = namedBy(triple);
  if (!scope.ontology || !(name === undefined ? scope.data : scope.ontology.has(name))) return [];
  const body = scanOf(ONTOLOGY_TRIPLES, 'ontology');
  const [subject, predicate, object] = body.columns.map(column);
  const derivation = {
    body,
    subject,
    predicate,
    object,
    conditions: body.columns.map((c) => call('bound', column(c))),
  };
  const matches = match(triple, derivation, { body, pairings: [], conditions: [] }, names);
  if (!scope.state && !scope.event) return matches;
  // They hold in each state or event that there is.
  return asSet(partsInUse(scope, mappings, names), names).flatMap((part) =>
    matches.map(({ plan, terms }) => ({ plan: join([part.plan, plan]), terms: new Map([...part.terms, ...terms]) })),
  );
}

function derivationsFor(triple: TriplePattern, mappings: SaturatedMappings, isLasting: boolean): Derivation[] {
  return mappings
    .matching(constantTerm(triple.predicate), constantTerm(triple.object))
    .filter(({ body }) => hasLasting(body) === isLasting)
    .map((derivation) => underEquality(triple, derivation, mappings.equality));
}

function inRows(triple: TriplePattern, scope: Scope, mappings: SaturatedMappings, names: Names): Branch[] {
  const inData = derivationsFor(triple, mappings, false).flatMap((derivation) =>
    readings(derivation, scope).flatMap((way) => match(triple, derivation, way, names)),
  );
  return [...inData, ...inOntology(triple, scope, mappings, names)];
}

/** A fact with its times, in each state at which it holds. A window's lag moves its facts as it does its events. */
function inStates(fact: Branch, lag: Integer, scope: Scope, mappings: SaturatedMappings, names: Names): Branch[] {
  const state = scope.state as ColumnRef | Constant;
  const own = state.kind === 'column' ? state : variable('?.state');
  const states = asSet(partsInUse({ ...scope, state: own }, mappings, names), names);
  const [from, until] = [TIMES.from, TIMES.until].map((name) => (fact.terms.get(name) as ColumnRef).name);
  const terms = [...fact.terms].filter(([name]) => name !== TIMES.from && name !== TIMES.until);
  return states.flatMap((each) => {
    const time = overColumns(own, each);
    const tests = [holdsAt({ from, until }, lag ? call(LATER, time, constant('integer', -lag)) : time)];
    const required = state.kind === 'constant' ? spelledAs(state, time) : fact.terms.get(state.name);
    if (required) tests.push(call('sameTerm', time, required));
    const bound = state.kind === 'column' ? [...terms, ...each.terms] : terms;
    return restricted({ plan: join([fact.plan, each.plan]), terms: new Map(bound) }, and(tests), names);
  });
}

/** The facts of temporal axioms belong to a stream, but to none of its events. */
function inLasting(triple: TriplePattern, scope: Scope, mappings: SaturatedMappings, names: Names): Branch[] {
  const times = scope.state && TIMES;
  const pairings = Object.values(times ?? {}).map((name): Pairing => [
    variable(name),
    column({ name, type: 'timestamp' }),
  ]);
  return (scope.event ? [] : derivationsFor(triple, mappings, true)).flatMap((derivation) =>
    scope.windows.flatMap((window, place) => {
      if (window.stream !== streamScans(derivation.body).at(0)?.source.name) return [];
      const body = seenThrough(derivation.body, { window, times });
      const facts = match(triple, derivation, { body, pairings, conditions: [] }, names);
      return times ? facts.flatMap((fact) => inStates(fact, scope.lags?.[place] ?? 0, scope, mappings, names)) : facts;
    }),
  );
}

/** Every way to match the pattern. One solution may come in several. */
export function derivationsOf(
  triple: TriplePattern,
  scope: Scope,
  mappings: SaturatedMappings,
  names: Names,
): Branch[] {
  return [...inRows(triple, scope, mappings, names), ...inLasting(triple, scope, mappings, names)];
}

/** The scope's graphs, states or events that have a triple. One may come several times. */
export function partsInUse(scope: Scope, mappings: SaturatedMappings, names: Names): Branch[] {
  const parts = columnsIn(...[scope.graph, scope.state, scope.event].filter((part) => part !== undefined));
  const variables = parts.map(({ name }) => name);
  const whole = scope.state ? { ...scope, ...scope.united, data: false } : scope;
  return inRows(ANY_TRIPLE, whole, mappings, names).map((branch) => united([branch], variables, names));
}
