// The columns that a plan gives, in order.

import { uniqueBy } from '../values/collections.js';
import { unreachable } from '../values/errors.js';
import type { ArrayType, Column } from '../values/value.js';
import { elementType } from '../values/value.js';
import { columnsIn } from './expr.js';
import { slotsOf } from './patterns.js';
import type { Plan } from './plan.js';
import { perNode } from './walk.js';

export const columnsOf = perNode(derive);

export function namesOf(plan: Plan): Set<string> {
  return new Set(columnsOf(plan).map(({ name }) => name));
}

function byName(columns: readonly Column[]): Column[] {
  return uniqueBy(columns, ({ name }) => name);
}

function derive(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'pattern': {
      const { graph, state, event } = plan.scope;
      const parts = plan.triples.flatMap(slotsOf);
      const times = plan.triples.map(({ time }) => time);
      return columnsIn(...parts, ...[...times, graph, state, event].filter((part) => part !== undefined));
    }
    case 'clock':
      return [{ name: plan.name, type: 'timestamp' }];
    case 'exists':
      return [...columnsOf(plan.inputs[0]), { name: plan.name, type: 'boolean' }];
    case 'unnest': {
      const elements = plan.arrays.map(({ name, expr }) => ({ name, type: elementType(expr.type as ArrayType) }));
      const positions: Column[] = plan.position ? [{ name: plan.position, type: 'integer' }] : [];
      return [...columnsOf(plan.input), ...elements, ...positions];
    }
    case 'minus':
      return columnsOf(plan.inputs[0]);
    case 'closure':
      return [plan.from, plan.to, ...plan.partition];
    case 'fixpoint':
      return [...plan.triple, ...plan.partition];
    case 'numbered':
      return [plan.order, { name: plan.name, type: 'integer' }];
    case 'lasting': {
      const times = plan.times ? [plan.times.from, plan.times.until] : [];
      return [...plan.fact, ...times.map((name): Column => ({ name, type: 'timestamp' }))];
    }
    case 'let':
      return columnsOf(plan.inputs[1]);
    case 'use':
    case 'scan':
    case 'values':
    case 'monitor':
      return plan.columns;
    case 'filter':
    case 'distinct':
    case 'limit':
    case 'retain':
      return columnsOf(plan.input);
    case 'project':
      return plan.outputs.map(({ name, expr }) => ({ name, type: expr.type }));
    case 'nearest':
      return [...byName(plan.inputs.flatMap(columnsOf)), ...(plan.streaming?.fold?.calls ?? [])];
    case 'join':
    case 'optional':
    case 'star':
    case 'union':
      return byName(plan.inputs.flatMap(columnsOf));
    case 'aggregate':
    case 'panes':
      return [...plan.keys, ...plan.calls];
    default:
      return unreachable(plan);
  }
}
