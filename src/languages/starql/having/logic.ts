// First-order logic over relations, with negation only on atoms and EXISTS. Formulas are brought to this form.

import { columnsIn } from '../../../plan/expr.js';
import type { ColumnRef, Expr } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';

/** Other columns of its plan, such as blank nodes, are its own. */
export interface Atom {
  readonly kind: 'atom';
  readonly plan: Plan;
  readonly variables: readonly ColumnRef[];
}

export interface Some {
  readonly kind: 'some';
  readonly variables: readonly ColumnRef[];
  readonly body: Logic;
}

export interface Test {
  readonly kind: 'test';
  readonly condition: Expr;
}

export type Logic =
  | Atom
  | Some
  | Test
  | { readonly kind: 'and' | 'or'; readonly parts: readonly Logic[] }
  | { readonly kind: 'not'; readonly body: Atom | Some };

/** A state is known by its time, since that stays the same as the window slides. */
export function isState({ type }: ColumnRef): boolean {
  return type === 'timestamp';
}

export function has(variables: readonly ColumnRef[], { name }: ColumnRef): boolean {
  return variables.some((other) => other.name === name);
}

export function without(variables: readonly ColumnRef[], others: readonly ColumnRef[]): ColumnRef[] {
  return variables.filter((variable) => !has(others, variable));
}

export function connect(kind: 'and' | 'or', given: readonly Logic[]): Logic {
  const parts = given.flatMap((part) => (part.kind === kind ? part.parts : [part]));
  return parts.length === 1 ? parts[0] : { kind, parts };
}

export function conjunctsOf(logic: Logic): readonly Logic[] {
  return logic.kind === 'and' ? logic.parts : [logic];
}

export function freeIn(...parts: readonly Logic[]): ColumnRef[] {
  const free = parts.flatMap((logic) => {
    switch (logic.kind) {
      case 'atom':
        return logic.variables;
      case 'test':
        return columnsIn(logic.condition);
      case 'some':
        return without(freeIn(logic.body), logic.variables);
      case 'not':
        return freeIn(logic.body);
      default:
        return freeIn(...logic.parts);
    }
  });
  return columnsIn(...free);
}

/** The part without a variable that just one of the atoms which it requires mentions. Undefined if there is no such atom. */
function withOwn(part: Logic, variable: ColumnRef): Logic | undefined {
  if (part.kind === 'atom') return { ...part, variables: without(part.variables, [variable]) };
  if (part.kind === 'some') {
    const body = withOwn(part.body, variable);
    return body && { ...part, body };
  }
  const [reader, ...others] = part.kind === 'and' ? part.parts.filter((each) => has(freeIn(each), variable)) : [];
  const changed = reader && others.length === 0 ? withOwn(reader, variable) : undefined;
  return (
    changed &&
    connect(
      'and',
      conjunctsOf(part).map((each) => (each === reader ? changed : each)),
    )
  );
}

/** Leaves such variables to their atoms, where they are as blank nodes and may match implied individuals. */
export function narrowed(logic: Logic): Logic {
  if ('parts' in logic) return { ...logic, parts: logic.parts.map(narrowed) };
  if (logic.kind === 'not') return { ...logic, body: narrowed(logic.body) as Atom | Some };
  if (logic.kind !== 'some') return logic;
  const values = logic.variables.filter((variable) => !isState(variable));
  return { ...logic, body: values.reduce((body, variable) => withOwn(body, variable) ?? body, narrowed(logic.body)) };
}
