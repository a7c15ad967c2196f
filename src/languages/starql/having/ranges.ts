// The values that an answer variable ranges over, where the formula only tests it: those that its positive atoms give.

import { distinct, keep, project, union } from '../../../plan/build.js';
import type { ColumnRef } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { Formula } from '../formula.js';
import { indexVariable } from '../formula.js';
import type { Atom } from './logic.js';
import { has } from './logic.js';
import { mapParts } from './parts.js';
import type { States } from './states.js';
import { stateOf } from './states.js';

interface Standing {
  readonly isUnderNot: boolean;
  /** By the NOTs and IFs above it. */
  readonly isPositive: boolean;
  /** By the NOTs between it and its nearest quantifier. */
  readonly isPositiveThere: boolean;
}

const CONNECTIVES = new Set(['and', 'or', 'if']);

export function valuesOf(atoms: readonly Atom[], variable: ColumnRef): Plan {
  return distinct(union(atoms.map(({ plan }) => project(plan, keep([variable])))));
}

/** Gives the atoms that a variable ranges over. With none, it has no range. */
export function rangesIn(whole: Formula, states: States): (variable: ColumnRef) => Atom[] {
  const [plain, negated]: Atom[][] = [[], []];
  const visit = (formula: Formula, standing: Standing): Formula => {
    const { isUnderNot, isPositive, isPositiveThere } = standing;
    if (formula.kind === 'graph') {
      const atom = states.matches(formula.triples, stateOf(indexVariable('any')), formula.window);
      if (!isUnderNot || isPositive) plain.push(atom);
      else if (isPositiveThere) negated.push(atom);
    }
    return mapParts(formula, (part) => {
      if (formula.kind === 'not') {
        return visit(part, { isUnderNot: true, isPositive: !isPositive, isPositiveThere: !isPositiveThere });
      }
      return visit(part, {
        isUnderNot,
        isPositive: isPositive !== (formula.kind === 'if' && part === formula.premise),
        isPositiveThere: isPositiveThere || !CONNECTIVES.has(formula.kind),
      });
    });
  };
  visit(whole, { isUnderNot: false, isPositive: true, isPositiveThere: true });
  return (variable) => {
    const [first, second] = [plain, negated].map((atoms) => atoms.filter(({ variables }) => has(variables, variable)));
    return first.length > 0 ? first : second;
  };
}
