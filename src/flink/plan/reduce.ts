// A program's plan in fewer kinds of node, with its static parts worked out.

import { makesFreshValues } from '../../plan/analyses/volatile.js';
import type { Evaluate } from '../../sql/write/send-along.js';
import { readsResident } from '../../plan/analyses/resident.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { distinct, empty, extend, join, keep, project } from '../../plan/build.js';
import { columnsOf } from '../../plan/columns.js';
import type { ColumnRef } from '../../plan/expr.js';
import { and, call, column, conjuncts, TRUE } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { share } from '../../plan/passes/place-windows.js';
import type { Aggregate, Exists, Panes, Plan, Star } from '../../plan/plan.js';
import { mapInputs, nodesOf, transform } from '../../plan/walk.js';
import { planBehind } from '../../sql/write/index.js';
import { sendAlong } from '../../sql/write/send-along.js';
import { rowsOf } from '../../values/batch.js';
import type { Value } from '../../values/value.js';
import { keysOf } from './keys.js';
import { Refusal } from './refusal.js';
import { asTable } from './written-table.js';

/** About the characters of static rows that are constant arrays. Flink takes minutes to plan ten times as many. */
const MOST_IN_ARRAYS = 12_000;
/** The same for rows that are written as texts: where a table's file could be read instead, and where none could. */
const MOST_OF_TABLES = 500_000;
const MOST_WRITTEN = 4_000_000;
/** A row is one constant of a Java class, at three bytes for a character. */
const MOST_IN_ROW = 20_000;

/** The aggregate that `placeWindows` has cut in two. Flink keeps panes of its own. */
function whole(plan: Aggregate, panes: Panes): Aggregate {
  const calls = plan.calls.map((each) => {
    const [arg] = each.args;
    const part = panes.calls.find(({ name }) => !each.distinct && arg.kind === 'column' && arg.name === name);
    return part ? { ...part, name: each.name } : each;
  });
  return { ...plan, calls, input: panes.input };
}

/** Without what the engine has made of it for its own ends: its windows' state, shared parts and pushed-down parts. */
export function bare(plan: Plan, shared: ReadonlyMap<string, Plan> = new Map()): Plan {
  switch (plan.kind) {
    case 'retain':
      return bare(plan.input, shared);
    case 'aggregate': {
      const { input } = plan;
      const isCut = input.kind === 'retain' && input.input.kind === 'panes';
      return mapInputs(isCut ? whole(plan, input.input) : plan, (each) => bare(each, shared));
    }
    case 'panes': {
      const shares = plan.calls.map((part) => ({ name: part.name, expr: share(part) }));
      return project(bare(plan.input, shared), [...keep(plan.keys), ...shares]);
    }
    case 'let':
      return bare(plan.inputs[1], new Map(shared).set(plan.name, bare(plan.inputs[0], shared)));
    case 'use': {
      const input = shared.get(plan.name) as Plan;
      const outputs = plan.columns.map(({ name }, i) => ({ name, expr: column(columnsOf(input)[i]) }));
      return project(input, outputs);
    }
    case 'scan': {
      const behind = planBehind(plan);
      const outputs = plan.columns.map(({ name, type, from }) => ({ name, expr: column({ name: from, type }) }));
      return behind ? project(bare(behind), outputs) : plan;
    }
    default:
      return mapInputs(plan, (input) => bare(input, shared));
  }
}

/** With a column that is always true. Rows that are in the script stay so. */
export function flagged(plan: Plan, { name }: ColumnRef): Plan {
  if (plan.kind !== 'values') return extend(plan, [{ name, expr: TRUE }]);
  return {
    ...plan,
    columns: [...plan.columns, { name, type: 'boolean' }],
    rows: plan.rows.map((row) => [...row, true]),
  };
}

/** For a right side of which no left row has two matches. */
export function asOptional({ inputs: [left, right], condition, name }: Exists, names: Names): Plan {
  const flag = column({ name: names.fresh('matches'), type: 'boolean' });
  const input: Plan = { kind: 'optional', inputs: [left, flagged(right, flag)], condition };
  return project(input, [...keep(columnsOf(left)), { name, expr: call('bound', flag) }]);
}

function existsByKey(plan: Exists, names: Names): Plan {
  const { leftKeys, rightKeys, rest } = keysOf(plan);
  if (conjuncts(rest).length > 0) return plan;
  const outputs = rightKeys.map((expr) => ({ name: names.fresh('key'), expr }));
  const keys = distinct(project(plan.inputs[1], outputs));
  const condition = and(leftKeys.map((key, i) => call('sameTerm', key, column(columnsOf(keys)[i]))));
  return asOptional({ ...plan, inputs: [plan.inputs[0], keys], condition }, names);
}

function starAsJoins({ inputs, keys }: Star): Plan {
  return inputs.map(distinct).reduce((left, right, i) => {
    const tests = keys[i].map((key, part) => call('sameTerm', keys[0][part], key));
    return join([left, right], and(tests));
  });
}

function reducedNode(plan: Plan, names: Names): Plan {
  switch (plan.kind) {
    case 'exists':
      return existsByKey(plan, names);
    case 'star':
      return starAsJoins(plan);
    case 'limit': {
      // The columns of a join may yet change places.
      const ties = columnsOf(plan).map((each) => ({ expr: column(each), descending: false }));
      return plan.count === 0 ? empty(columnsOf(plan)) : { ...plan, order: [...plan.order, ...ties] };
    }
    default:
      return plan;
  }
}

/** With no `star`, and `exists` only where it is more than a test of keys. A limit's order leaves no ties. */
export function reduced(plan: Plan, names: Names): Plan {
  return transform(plan, (node) => (isStatic(node) && !readsResident(node) ? node : reducedNode(node, names)));
}

/** The order of a table's rows means nothing, so it is kept out of the script and its fingerprint. */
function inOneOrder(rows: readonly (readonly Value[])[]): (readonly Value[])[] {
  const keyed = rows.map((row) => ({
    row,
    key: JSON.stringify(row.map((cell) => (cell === null ? 0 : String(cell)))),
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ row }) => row);
}

function weightOf(row: readonly Value[]): number {
  return row.reduce<number>((sum, cell) => sum + 3 + (typeof cell === 'string' ? cell.length : 0), 1);
}

function hasNoFile(node: Plan): boolean {
  return node.kind === 'scan' ? node.source.name.startsWith('_') : node.kind === 'values';
}

/** Each largest static part whose rows are in memory, and are not too many, becomes those rows. */
export function withStaticRows(plan: Plan, evaluate: Evaluate, names: Names): Plan {
  if (!isStatic(plan) || readsResident(plan) || makesFreshValues(plan)) {
    return mapInputs(plan, (input) => withStaticRows(input, evaluate, names));
  }
  const rows = rowsOf(evaluate(plan));
  const columns = columnsOf(plan).map(({ name, type }) => ({ name, type }));
  const weights = rows.map(weightOf);
  const weight = weights.some((each) => each > MOST_IN_ROW) ? Infinity : weights.reduce((sum, each) => sum + each, 0);
  if (weight <= MOST_IN_ARRAYS) return { kind: 'values', columns, rows: inOneOrder(rows) };
  const isLastResort = nodesOf(plan).some(
    (node) => hasNoFile(node) || node.kind === 'closure' || node.kind === 'fixpoint',
  );
  if (weight <= (isLastResort ? MOST_WRITTEN : MOST_OF_TABLES))
    return asTable({ kind: 'values', columns, rows: inOneOrder(rows) });
  if (hasNoFile(plan) || (plan.kind === 'filter' && hasNoFile(plan.input))) {
    const what = plan.kind === 'values' ? 'VALUES' : 'a pattern over static RDF';
    const hint = "Such rows are written into the job's script. Keep them in a table, with a mapping.";
    const construct = `${what} with more than ${MOST_WRITTEN / 1e6} MB of rows, or ${MOST_IN_ROW / 1000} kB in one,`;
    throw new Refusal(construct, { words: ['VALUES', 'WHERE'], hint });
  }
  const node = reducedNode(plan, names);
  return mapInputs(node, (input) => withStaticRows(input, evaluate, names));
}

/** Static rows are on the right of a join, and have all that its condition needs of them worked out. */
export function withRowsSent(plan: Plan, evaluate: Evaluate): Plan {
  const rank = (input: Plan): number => (input.kind === 'values' ? 3 : isStatic(input) ? 2 : +(input.kind === 'clock'));
  return transform(plan, (node) => {
    if (node.kind !== 'join' && node.kind !== 'optional' && node.kind !== 'exists') return node;
    const inputs = node.kind === 'join' ? node.inputs.toSorted((a, b) => rank(a) - rank(b)) : node.inputs;
    const turned = { ...node, inputs };
    return (inputs[1].kind === 'values' && sendAlong(turned, 1, Infinity, evaluate)) || turned;
  });
}
