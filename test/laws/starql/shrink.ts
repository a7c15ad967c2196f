// Smaller STARQL cases, and which cases have a defined meaning.

import { existentialsIn, rulesOf } from '../../reference/rules.js';
import { aggregatedBy, countedParts } from '../../reference/starql/evaluate.js';
import type { Expression, Formula, StarqlCase, StarqlQuery, StarqlWindow } from '../../reference/starql/query.js';
import {
  atomsIn,
  freeVariables,
  isIndex,
  isQuantified,
  isSafe,
  localVariables,
  mentions,
  partsOf,
  subformulas,
  whereVariables,
} from '../../reference/starql/variables.js';
import { isVariable } from '../../reference/terms.js';
import { omissions, removals, replacements, smallerWorlds } from '../generate/shrink.js';
import type { WrittenCase } from './cases.js';

const operandsOf = (it: Expression | undefined): Expression[] => (typeof it === 'object' ? [it.left] : []);

function* smallerFormulas(formula: Formula): Generator<Formula> {
  yield* partsOf(formula);
  if (formula.kind === 'GRAPH') {
    for (const triples of removals(formula.triples, 1)) yield { ...formula, triples };
    for (const index of operandsOf(formula.index)) yield { ...formula, index };
    yield* omissions(formula, 'window');
  } else if (formula.kind === 'test') {
    for (const left of operandsOf(formula.left)) yield { ...formula, left };
    for (const right of operandsOf(formula.right)) yield { ...formula, right };
  } else {
    if (isQuantified(formula)) for (const variables of removals(formula.variables, 1)) yield { ...formula, variables };
    if (formula.parts.length > 2)
      for (const parts of removals(formula.parts)) if (parts.length > 1) yield { ...formula, parts } as Formula;
    for (const parts of replacements(formula.parts, smallerFormulas)) yield { ...formula, parts } as Formula;
  }
}

function* smallerWindows(window: StarqlWindow): Generator<StarqlWindow> {
  yield* omissions(window, 'lag');
  if (window.to > 0) yield { ...window, to: 0 };
  if (window.slide !== 1) yield { ...window, slide: 1 };
}

function* smallerQueries(query: StarqlQuery): Generator<StarqlQuery> {
  const { head, pulse } = query;
  if (head.kind === 'construct' || head.groupBy || head.columns.length > 1) {
    yield { ...query, head: { kind: 'select', columns: [{ variable: '?s' }] } };
  }
  if (head.kind === 'select') {
    for (const columns of removals(head.columns, 1)) yield { ...query, head: { ...head, columns } };
    for (const other of omissions(head, 'having', 'distinct')) yield { ...query, head: other };
  }
  yield* omissions(query, 'pulse', 'stretch');
  for (const other of pulse ? omissions(pulse, 'start', 'end') : []) yield { ...query, pulse: other };
  for (const windows of removals(query.windows, 1)) yield { ...query, windows };
  for (const windows of replacements(query.windows, smallerWindows)) yield { ...query, windows };
  for (const having of smallerFormulas(query.having)) yield { ...query, having };
  for (const where of removals(query.where)) yield { ...query, where };
}

/** Everything that the head shows or reads is there. A free index is known by its place after GRAPH. */
function isWhole(query: StarqlQuery): boolean {
  const { head, having, windows } = query;
  const free = freeVariables(query);
  const shown = [...whereVariables(query), ...free].map((variable) => variable.replace('#', '?'));
  const plain =
    head.kind === 'construct'
      ? head.template.flat().filter(isVariable)
      : [...(head.groupBy ?? []), ...head.columns.flatMap((it) => (it.expression ? [] : it.variable))];
  const read = JSON.stringify(head).match(/\?\w+(?=\))/g) ?? [];
  const names = windows.length > 1 ? windows.map(({ name }) => name) : [];
  const atoms = atomsIn(having);
  return (
    [...plain, ...read].every((variable) => shown.includes(variable)) &&
    free.filter(isIndex).every((variable) => atoms.some(({ index }) => index === variable)) &&
    atoms.every(({ window }) => window === undefined || names.includes(window))
  );
}

/** No rule says whether a variable that only one atom has may match what is implied, unless that atom is its guard. */
function isClearOfImplied({ axioms, starql }: StarqlCase): boolean {
  if (existentialsIn(axioms.flatMap(rulesOf)).length === 0) return true;
  const mentioned = mentions(starql.having);
  const quantified = subformulas(starql.having).flatMap((it) => (isQuantified(it) ? it.variables : []));
  const lone = quantified.filter((it) => !isIndex(it) && mentioned.indexOf(it) === mentioned.lastIndexOf(it));
  return aggregatedBy(starql).length === 0 && lone.every((it) => localVariables(starql.having).includes(it));
}

/** The reference counts no matches under OR, or under an operator that is existential only in part or when negated. */
function isCountable(query: StarqlQuery): boolean {
  if (!/SUM|AVG|COUNT\((?!DISTINCT)/.test(JSON.stringify(query.head))) return true;
  const counted = countedParts(query);
  const isPlain = (part: Formula): boolean =>
    part.kind === 'NOT'
      ? ['test', 'GRAPH', 'EXISTS', 'ONCE', 'EVENTUALLY'].includes(part.parts[0].kind)
      : !['OR', 'IF', 'PREVIOUS', 'NEXT', 'SINCE', 'UNTIL'].includes(part.kind);
  return [query.having, ...counted.flatMap(partsOf)].every(isPlain);
}

export function isDefined(world: StarqlCase): boolean {
  const used = [...world.starql.windows.map(({ stream }) => stream), ...world.maps.map(({ source }) => source)];
  const isThere = (name: string): boolean => world.sources.some((source) => source.name === name);
  return used.every(isThere) && isWhole(world.starql) && isClearOfImplied(world) && isCountable(world.starql);
}

function* candidates(written: WrittenCase): Generator<WrittenCase> {
  for (const habits of removals(written.habits)) yield { ...written, habits };
  for (const starql of smallerQueries(written.starql)) yield { ...written, starql };
  yield* smallerWorlds(written);
  yield* omissions(written, 'until');
}

export function* smallerCases(written: WrittenCase): Generator<WrittenCase> {
  for (const candidate of candidates(written)) if (isSafe(candidate.starql) && isDefined(candidate)) yield candidate;
}
