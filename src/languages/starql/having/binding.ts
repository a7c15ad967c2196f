// Which variables a part of a formula can give their values, and so is safe for.

import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { columnsIn, isCall } from '../../../plan/expr.js';
import type { Atom, Logic } from './logic.js';
import { freeIn, has, isState, without } from './logic.js';

export type MayAssign = (variable: ColumnRef) => boolean;

/** `?v = expression`, where the expression is over bound variables and ?v is not one. */
export function assignment(part: Logic, bound: readonly ColumnRef[], may: MayAssign): [ColumnRef, Expr] | undefined {
  if (part.kind !== 'test' || !isCall(part.condition, '=')) return undefined;
  const [a, b] = part.condition.args;
  for (const [target, value] of [
    [a, b],
    [b, a],
  ]) {
    const isOpen = target.kind === 'column' && !isState(target) && !has(bound, target) && may(target);
    if (isOpen && without(columnsIn(value), bound).length === 0) return [target, value];
  }
  return undefined;
}

/** The variables that have values after the part, when these have before. */
export function boundBy(part: Logic, bound: readonly ColumnRef[], may: MayAssign): readonly ColumnRef[] {
  switch (part.kind) {
    case 'atom':
      return columnsIn(...bound, ...part.variables);
    case 'test':
      return [...bound, ...(assignment(part, bound, may)?.slice(0, 1) ?? [])] as ColumnRef[];
    case 'some':
      return without(boundBy(part.body, bound, may), part.variables);
    case 'not':
      return bound;
    case 'or': {
      const each = part.parts.map((branch) => boundBy(branch, bound, may));
      return columnsIn(...bound, ...freeIn(part)).filter((variable) => each.every((all) => has(all, variable)));
    }
    case 'and': {
      const after = part.parts.reduce((known, each) => boundBy(each, known, may), bound);
      const hasTests = part.parts.some(({ kind }) => kind !== 'atom');
      return hasTests && after.length > bound.length ? boundBy(part, after, may) : after;
    }
  }
}

/** Atoms of which one matches wherever the part holds, and so gives the variable its value. May be none. */
export function sourcesOf(part: Logic, variable: ColumnRef): Atom[] {
  if (part.kind === 'atom') return has(part.variables, variable) ? [part] : [];
  if (part.kind === 'some') return sourcesOf(part.body, variable);
  if (part.kind === 'test' || part.kind === 'not') return [];
  const each = part.parts.map((inner) => sourcesOf(inner, variable));
  if (part.kind === 'and') return each.find(({ length }) => length > 0) ?? [];
  return each.every(({ length }) => length > 0) ? each.flat() : [];
}
