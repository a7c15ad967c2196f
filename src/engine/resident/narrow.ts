// Narrows a static plan to the rows that can have some keys, by following the key's columns down to the tables.

import { readsResident } from '../../plan/analyses/resident.js';
import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { column, isCall, member } from '../../plan/expr.js';
import type { Plan, Scan } from '../../plan/plan.js';
import { mapInputs } from '../../plan/walk.js';
import { fromTerm, parseValue } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { Column, Value } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';

/** One column of some keys. A null stands for a key that no row can have. */
export interface KeyPart extends Column {
  readonly values: readonly Value[];
}

/** For each table in a database that need not be read whole, the keys to read it by. */
export type Narrowing = ReadonlyMap<Scan, readonly KeyPart[]>;

/** The column that an expression holds in another form, with the values that it must then have. */
function behind(expr: Expr, values: readonly Value[]): KeyPart[] {
  if (expr.kind === 'column') return [{ name: expr.name, type: expr.type, values }];
  if (expr.kind !== 'call' || expr.args.length !== 1) return [];
  const [arg] = expr.args;
  const { type } = arg;
  const undone = (undo: (value: Value) => Value | undefined): KeyPart[] =>
    behind(
      arg,
      values.map((value) => (value === null ? null : (undo(value) ?? null))),
    );
  if (type === 'term') return [];
  if (isCall(expr, 'str')) return undone((text) => parseValue(type, text as string));
  if (isCall(expr, 'term')) {
    return undone((term) => {
      const typed = fromTerm(term as Term);
      return typed.type === type ? typed.value : null;
    });
  }
  // Beyond the safe integers, one double stands for many.
  const isSafe = (value: Value): boolean => value === null || !(Math.abs(value as number) > Number.MAX_SAFE_INTEGER);
  if (isCall(expr, `${XSD}double`) && type === 'integer' && values.every(isSafe)) {
    return undone((value) => (Number.isInteger(value) ? value : null));
  }
  return [];
}

export function narrow(top: Plan, key: readonly KeyPart[]): { plan: Plan; narrowing: Narrowing; isNarrowed: boolean } {
  const narrowing = new Map<Scan, readonly KeyPart[]>();
  let isNarrowed = false;
  const visit = (plan: Plan, all: readonly KeyPart[]): Plan => {
    const parts = all.filter(({ name }) => namesOf(plan).has(name));
    if (parts.length === 0 || (plan.kind === 'scan' && plan.source.read)) return plan;
    if (plan.kind === 'scan' || !readsResident(plan)) {
      isNarrowed = true;
      if (plan.kind === 'scan' && plan.source.residence) return (narrowing.set(plan, parts), plan);
      return filter(plan, ...parts.map((part) => member(column(part), part.values)));
    }
    switch (plan.kind) {
      case 'project': {
        const below = plan.outputs.flatMap(({ name, expr }) =>
          parts.filter((part) => part.name === name).flatMap(({ values }) => behind(expr, values)),
        );
        return { ...plan, input: visit(plan.input, below) };
      }
      case 'aggregate':
      case 'limit': {
        const groups = plan.kind === 'limit' ? plan.partition : plan.keys;
        return {
          ...plan,
          input: visit(
            plan.input,
            parts.filter((part) => groups.some(({ name }) => name === part.name)),
          ),
        };
      }
      case 'optional':
      case 'exists':
        return { ...plan, inputs: [visit(plan.inputs[0], parts), plan.inputs[1]] };
      case 'filter':
      case 'unnest':
      case 'distinct':
      case 'join':
      case 'union':
        return mapInputs(plan, (input) => visit(input, parts));
      default:
        return plan;
    }
  };
  return { plan: visit(top, key), narrowing, isNarrowed };
}
