// The temporal operators, as quantifiers over states.

import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, constant } from '../../../plan/expr.js';
import type { Formula } from '../formula.js';
import { indexVariable, LAST_STATE } from '../formula.js';
import { mapParts } from './parts.js';

const [ZERO, ONE] = [0, 1].map((value) => constant('integer', value));

/** For each step, the operators that are false once it has led out of the window. */
const FALSE_OUTSIDE = { previous: ['once', 'since', 'previous'], next: ['eventually', 'until', 'next'] };

const FIXED = '.fixed';

/** It stands for the one state that an expression such as `max` or `i + 1` names. */
export function isFixedState({ name }: ColumnRef): boolean {
  return name.startsWith(indexVariable(FIXED).name);
}

/** The same formula with only first-order logic, and an index variable for each GRAPH. */
export function firstOrder(whole: Formula): Formula {
  let count = 0;
  const fresh = (stem = 'state'): ColumnRef => indexVariable(`${stem}.${++count}`);

  const at = (formula: Formula, current: Expr): Formula => {
    const { location } = formula;
    const test = (operator: string, a: Expr, b: Expr): Formula => ({
      kind: 'test',
      condition: call(operator, a, b),
      location,
    });
    const all = (...parts: Formula[]): Formula => ({ kind: 'and', parts, location });
    const some = (body: (index: ColumnRef) => Formula[], stem?: string): Formula => {
      const index = fresh(stem);
      return { kind: 'exists', variables: [index], body: all(...body(index)), location };
    };
    const each = (range: (index: ColumnRef) => Formula[], holds: Formula): Formula => {
      const index = fresh();
      const body: Formula = { kind: 'if', premise: all(...range(index)), conclusion: at(holds, index), location };
      return { kind: 'forall', variables: [index], body, location };
    };
    const side = ['once', 'historically', 'since'].includes(formula.kind) ? '<' : '>';
    const within = (index: ColumnRef): Formula => test(`${side}=`, index, current);

    switch (formula.kind) {
      case 'graph': {
        const index = formula.index ?? current;
        if (index.kind === 'column' && index.name !== LAST_STATE.name) return { ...formula, index };
        return some((own) => [{ ...formula, index: own }, test('=', own, index)], FIXED);
      }
      case 'previous':
      case 'next': {
        const { kind, body } = formula;
        const moved = call(kind === 'next' ? '+' : '-', current, ONE);
        const needsState = body.kind === 'graph' ? !body.index : FALSE_OUTSIDE[kind].includes(body.kind);
        const isThere = kind === 'next' ? test('<=', moved, LAST_STATE) : test('>=', moved, ZERO);
        return needsState ? at(body, moved) : all(isThere, at(body, moved));
      }
      case 'once':
      case 'eventually':
        return some((index) => [at(formula.body, index), within(index)]);
      case 'historically':
      case 'always':
        return each((index) => [within(index)], formula.body);
      case 'since':
      case 'until':
        return some((start) => [
          at(formula.right, start),
          within(start),
          each((index) => [test(side, start, index), within(index)], formula.left),
        ]);
      default:
        return mapParts(formula, (part) => at(part, current));
    }
  };
  return at(whole, LAST_STATE);
}
