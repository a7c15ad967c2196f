// Unfolds one triple pattern: the matches that the saturated mappings give it in a graph.

import { streamScans } from '../../plan/analyses/streams.js';
import { keep } from '../../plan/build.js';
import { DEFAULT_GRAPH, EVENT_COLUMN, TIME_COLUMN } from '../../plan/catalog.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef, Constant, Expr } from '../../plan/expr.js';
import { and, call, column, constant, constantTerm, member, termConstant } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import type { Plan, Scan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { renameColumns, renameExpr, transform } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { Derivation, SaturatedMappings } from '../saturate.js';
import type { Branch } from './branch.js';
import { restricted } from './branch.js';

/** A part of a pattern or of its scope, and the term that must match it. */
type Pairing = readonly [ColumnRef | Constant, Expr];

/** A derivation's body as one part of a scope reads it. */
interface Reading {
  readonly body: Plan;
  readonly pairings: readonly Pairing[];
  readonly conditions: readonly Expr[];
}

function inStaticData({ body, graph = termConstant(DEFAULT_GRAPH) }: Derivation, scope: Scope): Reading {
  const isDefault = call('sameTerm', graph, termConstant(DEFAULT_GRAPH));
  const among = scope.graphs && member(call('term', graph), scope.graphs);
  const conditions = [among ?? (scope.graph ? call('!', isDefault) : isDefault)];
  return { body, pairings: scope.graph ? [[scope.graph, graph]] : [], conditions };
}

function inWindow(body: Plan, stream: Scan, window: StreamWindow, { state, event }: Scope): Reading {
  let scan: Scan = { ...stream, window };
  if (event) {
    // An event is one row of a mapped stream, so patterns about it are one scan whether the stream has a key or not.
    const source = { ...scan.source, key: scan.source.rdf ? undefined : [EVENT_COLUMN.name] };
    scan = { ...scan, source, columns: [...scan.columns, { ...EVENT_COLUMN, from: EVENT_COLUMN.name }] };
  }
  const read = (name: string): ColumnRef[] => scan.columns.filter(({ from }) => from === name).map(column);
  const pairings: Pairing[] = [];
  if (state) pairings.push([state, read(TIME_COLUMN.name)[0]]);
  if (event) pairings.push([event, read(EVENT_COLUMN.name)[0]]);
  const needed = pairings.map(([, term]) => term as ColumnRef);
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
  const windows = scope.windows.filter((window) => window.stream === stream.source.name);
  return windows.map((window) => inWindow(derivation.body, stream, window, scope));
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
  return restricted({ plan: renameColumns(reading.body, rename), terms }, and(conditions), names);
}

/** Every way to match the pattern. One solution may come in several. */
export function derivationsOf(
  triple: TriplePattern,
  scope: Scope,
  mappings: SaturatedMappings,
  names: Names,
): Branch[] {
  return mappings
    .matching(constantTerm(triple.predicate), constantTerm(triple.object))
    .flatMap((derivation) => readings(derivation, scope).flatMap((way) => match(triple, derivation, way, names)));
}
