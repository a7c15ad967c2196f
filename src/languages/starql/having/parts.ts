// Going through a formula's parts.

import type { ColumnRef } from '../../../plan/expr.js';
import { columnsIn } from '../../../plan/expr.js';
import { slotsOf } from '../../../plan/patterns.js';
import type { Formula } from '../formula.js';

export function mapParts(formula: Formula, change: (part: Formula) => Formula): Formula {
  if ('parts' in formula) return { ...formula, parts: formula.parts.map((part) => change(part)) };
  if ('left' in formula) return { ...formula, left: change(formula.left), right: change(formula.right) };
  if ('body' in formula) return { ...formula, body: change(formula.body) };
  if (formula.kind !== 'if') return formula;
  return { ...formula, premise: change(formula.premise), conclusion: change(formula.conclusion) };
}

/** The formula and all that is in it, in written order. */
export function allParts(formula: Formula): Formula[] {
  const found = [formula];
  mapParts(formula, (part) => (found.push(...allParts(part)), part));
  return found;
}

/** Those that this part has itself, and not through others. */
export function ownVariables(formula: Formula): ColumnRef[] {
  if (formula.kind === 'test') return columnsIn(formula.condition);
  if (formula.kind !== 'graph') return [];
  const terms = formula.triples.flatMap(slotsOf);
  return columnsIn(...terms, ...(formula.index ? [formula.index] : []));
}
