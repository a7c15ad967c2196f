// The variables of a formula, what gives each its values, and whether the formula is safe.

import { isVariable } from '../terms.js';
import type { Atom, Expression, Formula, Quantified, StarqlQuery, Variable } from './query.js';

export const isIndex = (part: string): boolean => part.startsWith('#');
export const isQuantified = (formula: Formula): formula is Quantified => 'variables' in formula;
export const partsOf = (formula: Formula): readonly Formula[] => ('parts' in formula ? formula.parts : []);
export const subformulas = (formula: Formula): Formula[] => [formula, ...partsOf(formula).flatMap(subformulas)];
export const atomsIn = (formula: Formula): Atom[] => subformulas(formula).filter((it) => it.kind === 'GRAPH');
export const conjuncts = (formula: Formula): Formula[] =>
  formula.kind === 'AND' ? formula.parts.flatMap(conjuncts) : [formula];

export function variablesOf(expression: Expression | undefined): Variable[] {
  if (typeof expression === 'object') return [expression.left, expression.right].flatMap(variablesOf);
  return typeof expression === 'string' && (isVariable(expression) || isIndex(expression)) ? [expression] : [];
}

/** Once for each atom or test that has it, be it free or not. */
export function mentions(formula: Formula): Variable[] {
  if ('parts' in formula) return formula.parts.flatMap(mentions);
  const expressions =
    formula.kind === 'test' ? [formula.left, formula.right] : [formula.index, ...formula.triples.flat()];
  return [...new Set(expressions.flatMap(variablesOf))];
}

export function freeIn(formula: Formula): Variable[] {
  const bound = subformulas(formula).flatMap((it) => (isQuantified(it) ? it.variables : []));
  return [...new Set(mentions(formula))].filter((variable) => !bound.includes(variable));
}

export const whereVariables = ({ where }: StarqlQuery): Variable[] => [...new Set(where.flat().filter(isVariable))];

/** Those that WHERE does not bind. */
export function freeVariables(query: StarqlQuery): Variable[] {
  return freeIn(query.having).filter((variable) => !whereVariables(query).includes(variable));
}

/** What is above an atom: NOTs, premises of IFs, and the NOTs below its nearest quantifier or temporal operator. */
interface Signs {
  readonly nots: number;
  readonly premises: number;
  readonly near: number;
}

function signedAtoms(formula: Formula, { nots, premises, near }: Signs): (Signs & { atom: Atom })[] {
  const { kind } = formula;
  if (kind === 'GRAPH') return [{ atom: formula, nots, premises, near }];
  if (kind === 'NOT') return signedAtoms(formula.parts[0], { nots: nots + 1, premises, near: near + 1 });
  const kept = ['AND', 'OR', 'IF'].includes(kind) ? near : 0;
  return partsOf(formula).flatMap((part, at) =>
    signedAtoms(part, { nots, premises: premises + Number(kind === 'IF' && at === 0), near: kept }),
  );
}

/** The atoms over whose matches a free variable ranges. */
export function rangeAtoms(variable: Variable, having: Formula): Atom[] {
  const all = signedAtoms(having, { nots: 0, premises: 0, near: 0 });
  const mentioning = all.filter(({ atom }) => atom.triples.flat().includes(variable));
  const positive = mentioning.filter(({ nots, premises }) => nots === 0 || (nots + premises) % 2 === 0);
  return (positive.length > 0 ? positive : mentioning.filter(({ near }) => near % 2 === 0)).map(({ atom }) => atom);
}

/** What must hold of a quantifier's variables for them to matter. */
export function guardOf({ kind, parts: [body] }: Quantified): Formula | undefined {
  if (kind === 'EXISTS') return body;
  return body.kind === 'IF' ? body.parts[0] : undefined;
}

/** The value variables that, where the formula holds, have values from a match. */
export function matchedBy(formula: Formula): Variable[] {
  switch (formula.kind) {
    case 'GRAPH':
      return formula.triples.flat().filter(isVariable);
    case 'OR':
      return formula.parts.map(matchedBy).reduce((some, others) => some.filter((it) => others.includes(it)));
    case 'AND':
    case 'EXISTS':
    case 'PREVIOUS':
    case 'ONCE':
    case 'NEXT':
    case 'EVENTUALLY':
      return formula.parts.flatMap(matchedBy);
    case 'SINCE':
    case 'UNTIL':
      return matchedBy(formula.parts[1]);
    default:
      return [];
  }
}

/** The expression of `?v = expression`, if that and no atom binds the variable. */
export function definitionOf(variable: Variable, quantified: Quantified): Expression | undefined {
  const guard = guardOf(quantified);
  if (!guard || atomsIn(quantified).some((atom) => mentions(atom).includes(variable))) return undefined;
  const earlier = [...freeIn(quantified), ...quantified.variables.slice(0, quantified.variables.indexOf(variable))];
  const tests = conjuncts(guard).filter((it) => it.kind === 'test');
  return tests.find(
    ({ operator, left, right }) =>
      operator === '=' && left === variable && variablesOf(right).every((it) => earlier.includes(it)),
  )?.right;
}

function isGuarded(quantified: Quantified): boolean {
  const guard = guardOf(quantified);
  const matched = guard ? matchedBy(guard) : [];
  return quantified.variables.every(
    (it) => isIndex(it) || matched.includes(it) || definitionOf(it, quantified) !== undefined,
  );
}

export function isSafe(query: StarqlQuery): boolean {
  const { having } = query;
  const hasRange = (variable: Variable): boolean => isIndex(variable) || rangeAtoms(variable, having).length > 0;
  return freeVariables(query).every(hasRange) && subformulas(having).filter(isQuantified).every(isGuarded);
}

/** The quantified variables that one atom of their guard has and nothing else, which are as good as blank nodes. */
export function localVariables(having: Formula): Variable[] {
  const all = mentions(having);
  return subformulas(having)
    .filter(isQuantified)
    .flatMap((quantified) => {
      const guard = guardOf(quantified);
      const guarded = (guard ? conjuncts(guard) : []).flatMap((it) => (it.kind === 'GRAPH' ? matchedBy(it) : []));
      return quantified.variables.filter((it) => guarded.includes(it) && all.indexOf(it) === all.lastIndexOf(it));
    });
}
