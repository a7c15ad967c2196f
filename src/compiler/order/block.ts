// A nest of joins and filters over patterns, seen whole, whose rows are wanted only as a set.

import { notNullColumns } from '../../plan/analyses/not-null.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { conjuncts, readsOnly } from '../../plan/expr.js';
import type { Plan } from '../../plan/plan.js';
import { inputsOf } from '../../plan/walk.js';

export interface Block {
  readonly inputs: readonly Plan[];
  /** All that a row must meet, here or in the EXISTS around it. */
  readonly conditions: readonly Expr[];
  /** The variables that anything else reads. */
  readonly used: ReadonlySet<string>;
}

/** A filter is opened only if it reads no variable that another input might be the one to bind. */
export function flattened(plan: Plan): Pick<Block, 'inputs' | 'conditions'> {
  const isOpen = (plan.kind === 'join' || plan.kind === 'filter') && readsOnly(plan.condition, boundBelow(plan));
  if (!isOpen) return { inputs: [plan], conditions: [] };
  const parts = inputsOf(plan).map(flattened);
  return {
    inputs: parts.flatMap(({ inputs }) => inputs),
    conditions: [...parts.flatMap(({ conditions }) => conditions), ...conjuncts(plan.condition)],
  };
}

function boundBelow(plan: Plan): Set<string> {
  return new Set(inputsOf(plan).flatMap((input) => [...notNullColumns(input)]));
}

/** Whether the column is the time of a state in every row. Those are totally ordered. */
export function isStateTime(plan: Plan, name: string): boolean {
  switch (plan.kind) {
    case 'pattern':
      return plan.scope.state?.kind === 'column' && plan.scope.state.name === name;
    case 'project':
      return plan.outputs.some(
        ({ name: own, expr }) => own === name && expr.kind === 'column' && isStateTime(plan.input, expr.name),
      );
    case 'join':
    case 'filter':
    case 'distinct':
      return inputsOf(plan).some((input) => isStateTime(input, name));
    default:
      return false;
  }
}

export interface Inequality {
  readonly lesser: Expr;
  readonly greater: Expr;
  readonly isStrict: boolean;
}

export function inequalityOf(condition: Expr): Inequality | undefined {
  if (condition.kind !== 'call' || !/^[<>]=?$/.test(condition.name)) return undefined;
  const [lesser, greater] = condition.name.startsWith('<') ? condition.args : [...condition.args].reverse();
  return { lesser, greater, isStrict: condition.name.length === 1 };
}

export function isColumn(expr: Expr, { name }: ColumnRef): boolean {
  return expr.kind === 'column' && expr.name === name;
}
