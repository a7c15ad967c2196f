// Whether the passing of time alone can give a plan rows.

import { columnsOf } from '../columns.js';
import { columnsIn } from '../expr.js';
import type { Plan } from '../plan.js';
import { exprsOf, nodesOf } from '../walk.js';

export function readsClock(plan: Plan): boolean {
  return nodesOf(plan).some(({ kind }) => kind === 'clock');
}

/** False where the clock's time is only shown, and nothing is tested, grouped or ordered by it. */
export function isDecidedByClock(plan: Plan): boolean {
  const timed = new Set<string>();
  const isTimed = ({ name }: { readonly name: string }): boolean => timed.has(name);
  // Each node comes after its inputs.
  for (const node of nodesOf(plan).reverse()) {
    if (node.kind === 'clock') timed.add(node.name);
    if (node.kind === 'let' && readsClock(node.inputs[0])) return true;
    if (node.kind === 'project') {
      for (const { name, expr } of node.outputs) if (columnsIn(expr).some(isTimed)) timed.add(name);
    } else {
      const comparesRows = ['distinct', 'star', 'closure', 'fixpoint', 'lasting'].includes(node.kind);
      if ((comparesRows ? columnsOf(node) : columnsIn(...exprsOf(node))).some(isTimed)) return true;
    }
  }
  return false;
}
