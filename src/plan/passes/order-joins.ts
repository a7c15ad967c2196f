// Turns each join into joins of two inputs. Static inputs are joined with each other first, once. Each window then
// looks its rows up in them, which needs no state, before it meets another window.

import { readsResident } from '../analyses/resident.js';
import { isStatic, windowsRowByRow } from '../analyses/streams.js';
import { join, keep, project } from '../build.js';
import { columnsOf, namesOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { and, conjuncts, readsOnly } from '../expr.js';
import { keyPair } from '../join-keys.js';
import type { Join, Plan } from '../plan.js';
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

class JoinOrder {
  #conditions: readonly Expr[];

  constructor(condition: Expr) {
    this.#conditions = conjuncts(condition);
  }

  /** Joins to `start`, one by one, the plans that a key leads to, and takes them out of `plans`. */
  grow(start: Plan, plans: Plan[]): Plan {
    for (let joined = start; ;) {
      const at = plans.findIndex((plan) => this.#shareKey(joined, plan));
      if (at < 0) return joined;
      joined = this.pair(joined, plans.splice(at, 1)[0]);
    }
  }

  /** Each set of plans that keys connect, as one. */
  components(plans: readonly Plan[]): Plan[] {
    const open = [...plans];
    const components: Plan[] = [];
    for (let start; (start = open.shift());) components.push(this.grow(start, open));
    return components;
  }

  pair(left: Plan, right: Plan): Plan {
    const names = new Set([...namesOf(left), ...namesOf(right)]);
    const ready = this.#conditions.filter((condition) => readsOnly(condition, names));
    this.#conditions = this.#conditions.filter((condition) => !ready.includes(condition));
    return join([left, right], and(ready));
  }

  #shareKey(left: Plan, right: Plan): boolean {
    const [a, b] = [namesOf(left), namesOf(right)];
    return this.#conditions.some((condition) => keyPair(condition, a, b));
  }
}

function order(plan: Join): Plan {
  const joins = new JoinOrder(plan.condition);
  const statics = joins.components(plan.inputs.filter(isStatic).sort((a, b) => selectivity(b) - selectivity(a)));
  // The rows of an instant come first, so that they look the others up and need no index themselves.
  const changing = plan.inputs.filter((input) => !isStatic(input)).sort((a, b) => +isMomentary(b) - +isMomentary(a));
  const windows = changing.map((input) => joins.grow(input, statics));
  const joined = [...joins.components(windows), ...statics].reduce((left, right) => joins.pair(left, right));
  return project(joined, keep(columnsOf(plan)));
}

export function orderJoins(plan: Plan): Plan {
  return transform(plan, (node) => (node.kind === 'join' ? order(node) : node));
}
