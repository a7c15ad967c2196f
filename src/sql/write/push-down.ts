// Gives a database all of a plan that it can do. Each largest such part becomes one scan of a table that is a query.

import { readsResident, residentScans } from '../../plan/analyses/resident.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { makesFreshValues } from '../../plan/analyses/volatile.js';
import { filter, join, keep, project } from '../../plan/build.js';
import type { Source } from '../../plan/catalog.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Residence } from '../../plan/database.js';
import type { Expr } from '../../plan/expr.js';
import { and, conjuncts, isVolatile } from '../../plan/expr.js';
import { keyPair } from '../../plan/join-keys.js';
import { pruneColumns } from '../../plan/passes/prune-columns.js';
import type { Exists, Join, Optional, Output, Plan, Scan } from '../../plan/plan.js';
import { mapInputs, nodesOf } from '../../plan/walk.js';
import { DIALECTS } from './draft.js';
import { foldEarly } from './fold-early.js';
import type { Evaluate } from './send-along.js';
import { sendAlong } from './send-along.js';
import { writePlan } from './statements.js';

type AnyJoin = Join | Optional | Exists;

function isWritable(plan: Plan): boolean {
  return writePlan(plan) !== undefined;
}

/** The conjuncts that can be written, and the others. */
function divided(condition: Expr, under: (conjunct: Expr) => Plan): [Expr[], Expr[]] {
  const all = conjuncts(condition);
  const down = all.filter((conjunct) => isWritable(under(conjunct)));
  return [down, all.filter((conjunct) => !down.includes(conjunct))];
}

function above(input: Plan, conditions: readonly Expr[]): Plan {
  return conditions.length > 0 ? { kind: 'filter', input, condition: and(conditions) } : input;
}

/** The join in a form whose bulk can be written, if it has one. */
function writableJoin(plan: AnyJoin): Plan | undefined {
  if (isWritable(plan)) return plan;
  if (plan.kind !== 'join' || plan.inputs.length !== 2 || isVolatile(plan.condition)) return undefined;
  const [down, up] = divided(plan.condition, (condition) => ({ ...plan, condition }));
  const [left, right] = plan.inputs.map(namesOf);
  // With no key, the database would send every pair.
  return down.some((conjunct) => keyPair(conjunct, left, right)) ? above(join(plan.inputs, and(down)), up) : undefined;
}

function withRowsSent(plan: AnyJoin, evaluate: Evaluate): Plan | undefined {
  const place = plan.inputs.findIndex((input) => !readsResident(input));
  if (plan.inputs.length !== 2 || place < 0 || makesFreshValues(plan.inputs[place])) return undefined;
  const resident = plan.inputs[1 - place];
  if (!isWritable(resident)) return undefined;
  const { dialect } = residentScans(resident)[0].source.residence as Residence;
  const sent = sendAlong(plan, place, DIALECTS[dialect].mostRows, evaluate);
  if (!sent) return undefined;
  if (sent.kind !== 'project') return writableJoin(sent as AnyJoin);
  const input = writableJoin(sent.input as AnyJoin);
  return input && { ...sent, input };
}

/** Reshapes the plan, from its leaves up, so that more of it can be written. */
function prepared(node: Plan, evaluate: Evaluate): Plan {
  if (!readsResident(node)) return node;
  const plan = mapInputs(node, (input) => prepared(input, evaluate));
  if (!isStatic(plan)) return plan;
  switch (plan.kind) {
    case 'filter': {
      if (plan.input.kind === 'union' && !isWritable(plan.input) && plan.input.inputs.every(hasAllOf(plan.input))) {
        return mapInputs(plan.input, (input) => prepared({ ...plan, input }, evaluate));
      }
      const [down, up] = divided(plan.condition, (condition) => ({ ...plan, condition }));
      return above(filter(plan.input, ...down), up);
    }
    case 'join':
    case 'optional':
    case 'exists':
      return writableJoin(plan) ?? withRowsSent(plan, evaluate) ?? liftingFilters(plan, evaluate) ?? plan;
    case 'aggregate':
    case 'distinct':
      return isWritable(plan) ? plan : (foldEarly(plan) ?? plan);
    default:
      return plan;
  }
}

/** σ(R) ⋈ S = σ(R ⋈ S), for a test that has to stay with us, so that it does not keep the join here too. */
function liftingFilters(plan: AnyJoin, evaluate: Evaluate): Plan | undefined {
  const lifted: Expr[] = [];
  const inputs = plan.inputs.map((input, place) => {
    const test = input.kind === 'project' && input.outputs.every(isKept) ? input.input : input;
    const mayLift = plan.kind === 'join' || place === 0;
    if (!mayLift || test.kind !== 'filter' || isVolatile(test.condition)) return input;
    if (isWritable(test) || !isWritable(test.input)) return input;
    lifted.push(test.condition);
    return test.input;
  });
  if (lifted.length === 0) return undefined;
  const joined = writableJoin({ ...plan, inputs }) ?? withRowsSent({ ...plan, inputs }, evaluate);
  return joined && project(above(joined, lifted), keep(columnsOf(plan)));
}

function hasAllOf(whole: Plan): (part: Plan) => boolean {
  return (part) => namesOf(part).size === namesOf(whole).size;
}

function isKept({ name, expr }: Output): boolean {
  return expr.kind === 'column' && expr.name === name;
}

const pushed = new WeakMap<Source, Plan>();

/** What the scan of a table that is a query stands for, with all of that query's columns. */
export function planBehind({ source }: Scan): Plan | undefined {
  return pushed.get(source);
}

function asScans(plan: Plan): Plan {
  if (!readsResident(plan) || plan.kind === 'scan') return plan;
  const residence = writePlan(plan);
  if (!residence) return mapInputs(plan, asScans);
  const columns = columnsOf(plan).map(({ name, type }) => ({ name, type }));
  const name = [...new Set(residentScans(plan).map(({ source }) => source.name))].join(' and ');
  const source: Source = { kind: 'table', name, columns, residence };
  pushed.set(source, plan);
  return { kind: 'scan', source, columns: columns.map((column) => ({ ...column, from: column.name })) } satisfies Scan;
}

/** `evaluate` gives the rows of parts that read only tables in memory, which may then be sent along. */
export function pushDown(plan: Plan, evaluate: Evaluate): Plan {
  return readsResident(plan) ? asScans(withoutUnread(prepared(plan, evaluate))) : plan;
}

/** Pruning knows nothing of where windows keep their state, and under a limit it could change how ties fall. */
function withoutUnread(plan: Plan): Plan {
  if (!readsResident(plan)) return plan;
  const isSafe = isStatic(plan) && nodesOf(plan).every(({ kind }) => kind !== 'limit');
  return isSafe ? pruneColumns(plan) : mapInputs(plan, withoutUnread);
}
