// Turns each join into joins of two inputs. Static inputs are joined with each other first, once. Each window then
// looks its rows up in them, which needs no state, before it meets another window. Equalities lead before
// spatial conditions, which may match far more, and inputs that neither connects are paired last.

import { spend } from '../../values/effort.js';
import { readsResident } from '../analyses/resident.js';
import { isStatic, windowsRowByRow } from '../analyses/streams.js';
import { join, keep, project } from '../build.js';
import { columnsOf, namesOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, columnsIn, conjuncts, readsOnly } from '../expr.js';
import { keyPair } from '../join-keys.js';
import type { Join, Plan } from '../plan.js';
import { spatialKey } from '../spatial-key.js';
import { transform } from '../walk.js';

/** More for a plan that is likely to have few rows. */
function selectivity(plan: Plan): number {
  // Last in a join, a large table is looked up by key and not read.
  if (readsResident(plan)) return -1;
  if (plan.kind === 'filter') return conjuncts(plan.condition).length + selectivity(plan.input);
  if (plan.kind === 'values') return 100;
  return 'input' in plan ? selectivity(plan.input) : 0;
}

function isMomentary(plan: Plan): boolean {
  return windowsRowByRow(plan).some(({ window }) => window.momentary);
}

/** Truthy if an index can decide the condition between inputs with these columns. */
type Link = (condition: Expr, left: ReadonlySet<string>, right: ReadonlySet<string>) => unknown;

const EQUAL: readonly Link[] = [keyPair];
const EQUAL_OR_NEAR: readonly Link[] = [keyPair, spatialKey];

function areLinked(left: ReadonlySet<string>, right: Plan, conditions: readonly Expr[], link: Link): boolean {
  spend(conditions.length);
  const names = namesOf(right);
  return conditions.some((condition) => link(condition, left, names));
}

class JoinOrder {
  #conditions: readonly Expr[];

  constructor(condition: Expr) {
    this.#conditions = conjuncts(condition);
  }

  /** Joins to `start`, one by one, the plans that a link leads to, and takes them out of `plans`. */
  grow(start: Plan, plans: Plan[], links: readonly Link[]): Plan {
    for (let joined = start; ;) {
      let at = -1;
      const own = namesOf(joined);
      const leading = this.#conditions.filter((condition) => columnsIn(condition).some(({ name }) => own.has(name)));
      if (leading.length === 0) return joined;
      for (const link of links) if (at < 0) at = plans.findIndex((plan) => areLinked(own, plan, leading, link));
      if (at < 0) return joined;
      joined = this.pair(joined, plans.splice(at, 1)[0]);
    }
  }

  /** Each set of plans that links connect, as one. */
  components(plans: readonly Plan[], links: readonly Link[]): Plan[] {
    const open = [...plans];
    const components: Plan[] = [];
    for (let start; (start = open.shift());) components.push(this.grow(start, open, links));
    return components;
  }

  pair(left: Plan, right: Plan): Plan {
    const names = new Set([...namesOf(left), ...namesOf(right)]);
    const ready = this.#conditions.filter((condition) => readsOnly(condition, names));
    this.#conditions = this.#conditions.filter((condition) => !ready.includes(condition));
    return join([left, right], and(ready));
  }
}

function order(plan: Join): Plan {
  const joins = new JoinOrder(plan.condition);
  const fixed = plan.inputs.filter(isStatic).sort((a, b) => selectivity(b) - selectivity(a));
  const statics = joins.components(fixed, EQUAL);
  // The rows of an instant come first, so that they look the others up and need no index themselves.
  const changing = plan.inputs.filter((input) => !isStatic(input)).sort((a, b) => +isMomentary(b) - +isMomentary(a));
  const windows = changing
    .map((input) => joins.grow(input, statics, EQUAL))
    .map((input) => joins.grow(input, statics, EQUAL_OR_NEAR));
  const parts = joins.components([...joins.components(windows, EQUAL), ...statics], EQUAL_OR_NEAR);
  const joined = parts.reduce((left, right) => joins.pair(left, right));
  return project(joined, keep(columnsOf(plan)));
}

export function orderJoins(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'join' ? order(node) : node));
}
