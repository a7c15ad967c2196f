// Removes repeated solutions, as a graph and DISTINCT both demand.

import { distinct } from '../../plan/build.js';
import { FALSE, isNull } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { sameTerm } from '../../plan/same-term.js';
import { spend } from '../../values/effort.js';
import type { Term } from '../../values/term.js';
import { toTerm } from '../../values/lexical.js';
import type { Branch } from './branch.js';
import { isAlwaysBound, termOf, united, variablesOf } from './branch.js';

function mayOverlap(a: Branch, b: Branch): boolean {
  return variablesOf([a, b]).every((variable) => {
    const [x, y] = [termOf(a, variable), termOf(b, variable)];
    if (!isAlwaysBound(a, x) && !isAlwaysBound(b, y)) return true;
    return !isNull(x) && !isNull(y) && sameTerm(x, y) !== FALSE;
  });
}

/** Each branch's constant, if it has one, for the variable that has the most different ones. */
function tellingConstants(branches: readonly Branch[]): (Term | undefined)[] {
  let best = { constants: [] as (Term | undefined)[], count: 0 };
  for (const variable of variablesOf(branches)) {
    const constants = branches.map((branch) => {
      const term = termOf(branch, variable);
      return term.kind === 'constant' && term.value !== null ? toTerm(term.type, term.value) : undefined;
    });
    const count = new Set(constants).size;
    if (count > best.count) best = { constants, count };
  }
  return best.constants;
}

/** The branches that overlap, directly or through others. Those with different constants are never compared. */
function overlapping(branches: readonly Branch[]): Branch[][] {
  const constants = tellingConstants(branches);
  const earlier = new Map<Term | undefined, number[]>([[undefined, []]]);
  // A group is known by the place of its last branch.
  const groups = new Map<number, number[]>();
  const groupOf: number[] = [];
  branches.forEach((branch, i) => {
    const own = constants[i];
    if (!earlier.has(own)) earlier.set(own, []);
    const rivals = own === undefined ? groupOf.keys() : [own, undefined].flatMap((key) => earlier.get(key) ?? []);
    const met = new Set<number>();
    for (const other of rivals) {
      spend(1);
      if (!met.has(groupOf[other]) && mayOverlap(branch, branches[other])) met.add(groupOf[other]);
    }
    const members = [...[...met].sort((a, b) => a - b).flatMap((last) => groups.get(last) ?? []), i];
    for (const last of met) groups.delete(last);
    for (const member of members) groupOf[member] = i;
    groups.set(i, members);
    earlier.get(own)?.push(i);
  });
  return Array.from(groups.values(), (members) => members.map((member) => branches[member]));
}

/** Each solution once. Only branches that may give the same one need to be put together for that. */
export function asSet(branches: readonly Branch[], names: Names): Branch[] {
  return overlapping(branches).map((group) => {
    const { plan, terms } = united(group, variablesOf(group), names);
    return { plan: distinct(plan), terms };
  });
}
