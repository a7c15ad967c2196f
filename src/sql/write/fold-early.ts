// Where the database cannot do a whole aggregate, it may still do the bulk of it: it groups its rows by all that is
// read further up, and the aggregate adds up those partial results. γ(R ⋈ S) = γ'(γ(R) ⋈ S).

import { readsResident } from '../../plan/analyses/resident.js';
import { keep, project, union } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { ColumnRef } from '../../plan/expr.js';
import { column, columnsIn, isVolatile, readsOnly } from '../../plan/expr.js';
import { inParts } from '../../plan/partial-aggregates.js';
import { inline } from '../../plan/passes/inline.js';
import type { Aggregate, AggregateCall, Distinct, Plan } from '../../plan/plan.js';
import { exprsOf } from '../../plan/walk.js';
import { writePlan } from './statements.js';

/** Rows seldom agree on such a column, so grouping by it would save nothing. */
function isScattered({ type }: ColumnRef): boolean {
  return type === 'double' || type === 'timestamp';
}

/** A plan with at least the keys and the calls' partial results, whose lowest part can be written. */
function folded(plan: Plan, keys: readonly ColumnRef[], calls: readonly AggregateCall[]): Plan | undefined {
  const whole: Plan = { kind: 'aggregate', input: plan, keys, calls, total: false };
  if (writePlan(whole)) return whole;
  if (exprsOf(plan).some(isVolatile)) return undefined;
  const below = (input: Plan, read: readonly ColumnRef[], parts = calls): Plan | undefined => {
    const own = columnsIn(...read).filter(({ name }) => namesOf(input).has(name));
    const added = own.filter(({ name }) => !keys.some((key) => key.name === name));
    return added.some(isScattered) ? undefined : folded(input, own, parts);
  };
  switch (plan.kind) {
    case 'filter': {
      const input = below(plan.input, [...keys, ...columnsIn(plan.condition)]);
      return input && { ...plan, input };
    }
    case 'project': {
      const outputs = plan.outputs.filter(({ name }) => keys.some((key) => key.name === name));
      const parts = calls.map((call) => ({ ...call, args: call.args.map((arg) => inline(arg, plan.outputs)) }));
      const input = below(plan.input, columnsIn(...outputs.map(({ expr }) => expr)), parts);
      return input && project(input, [...outputs, ...keep(calls)]);
    }
    case 'join':
    case 'optional':
    case 'exists': {
      const args = calls.flatMap((call) => call.args);
      const sides = plan.kind === 'join' ? plan.inputs : plan.inputs.slice(0, 1);
      const place = sides.findIndex(
        (side) => readsResident(side) && args.every((arg) => readsOnly(arg, namesOf(side))),
      );
      const input = place < 0 ? undefined : below(sides[place], [...keys, ...columnsIn(plan.condition)]);
      return input && { ...plan, inputs: plan.inputs.with(place, input) };
    }
    case 'union': {
      const parts = plan.inputs.flatMap((input) => folded(input, keys, calls) ?? []);
      const columns = keep([...keys, ...calls]);
      return parts.length === plan.inputs.length ? union(parts.map((part) => project(part, columns))) : undefined;
    }
    default:
      return undefined;
  }
}

export function foldEarly(plan: Aggregate | Distinct): Plan | undefined {
  if (plan.kind === 'distinct') {
    const input = folded(plan.input, columnsOf(plan).map(column), []);
    return input && { ...plan, input: project(input, keep(columnsOf(plan))) };
  }
  const parts = inParts(plan);
  const input = parts && folded(plan.input, parts.fold.keys, parts.fold.calls);
  return input && { ...plan, input, calls: parts.calls };
}
