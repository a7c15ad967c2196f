// Says where rows come to stand at instants, as `placeWindows` does for the engine.
//
// Below a `retain`, a row is an event, and is filtered, projected and looked up once. Above it, a row stands at each
// instant that holds it, and meets only the rows of that instant. Static rows get there by a join with the clock.

import { identifies } from '../../plan/analyses/keys.js';
import { isStatic } from '../../plan/analyses/streams.js';
import { distinct, empty, extend, join, keep, project, union } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { ColumnRef, Expr } from '../../plan/expr.js';
import { and, call, column, constant, TRUE } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { inParts } from '../../plan/partial-aggregates.js';
import type { Aggregate, AggregateCall, Exists, Join, Optional, Plan } from '../../plan/plan.js';
import type { Nearest, Numbered } from '../../plan/temporal.js';
import { mapInputs, perNode, transform } from '../../plan/walk.js';
import type { StreamWindow } from '../../plan/window.js';
import type { Evaluate } from '../../sql/write/send-along.js';
import { rowsOf } from '../../values/batch.js';
import type { Hop } from './grid.js';
import { candidatesOf } from './lookups.js';
import { asOptional, flagged } from './reduce.js';
import { refusalOfNode } from './refusal.js';

/** Tells a row from every other. */
export const ROW_ID = call('struuid');

export interface Placing {
  readonly names: Names;
  readonly evaluate: Evaluate;
  /** Absent for a plan over large tables, whose rows all stand at one instant already. */
  readonly hopOf?: (window: StreamWindow) => Hop;
}

export class Placer {
  readonly #placing: Placing;

  constructor(placing: Placing) {
    this.#placing = placing;
  }

  /** For a plan from `reduce`. What it gives has no `exists`, `nearest`, `numbered`, `distinct` or total. */
  place(plan: Plan): Plan {
    return this.#placed(this.#lowered(plan));
  }

  /** Its right side stays as it is, and is looked up. With several candidates, a test could leave a row with no match. */
  isLookup(plan: Join | Optional): boolean {
    if (!this.#isFixed(plan.inputs[1])) return false;
    if (plan.kind === 'join') return true;
    const { isSingle, isTested } = candidatesOf(plan);
    return isSingle || !isTested;
  }

  /** A window, if the plan's rows are events that are all held as those of this window are. */
  readonly windowOf: (plan: Plan) => StreamWindow | undefined = perNode((plan) => {
    switch (plan.kind) {
      case 'scan':
        return plan.window;
      case 'filter':
      case 'project':
        return this.windowOf(plan.input);
      case 'join':
      case 'optional':
        return this.isLookup(plan) ? this.windowOf(plan.inputs[0]) : undefined;
      case 'union': {
        const windows = plan.inputs.map(this.windowOf);
        const hops = new Set(windows.map((window) => window && JSON.stringify(this.#placing.hopOf?.(window))));
        return hops.size === 1 ? windows[0] : undefined;
      }
      default:
        return undefined;
    }
  });

  #isFixed(plan: Plan): boolean {
    return this.#placing.hopOf ? isStatic(plan) : plan.kind === 'values';
  }

  #column(stem: string, type: ColumnRef['type']): ColumnRef {
    return column({ name: this.#placing.names.fresh(stem), type });
  }

  #lowered(plan: Plan): Plan {
    return transform(plan, (node) => {
      switch (node.kind) {
        case 'exists':
          return this.#exists(node);
        case 'nearest':
          return this.#nearest(node);
        case 'numbered':
          return this.#numbered(node);
        default:
          return node;
      }
    });
  }

  /** Each left row, with one aggregate over its matches. */
  #overMatches([left, right]: readonly Plan[], condition: Expr, over: AggregateCall): Plan {
    const rows = identifies(namesOf(left), left)
      ? left
      : extend(left, [{ ...this.#column('id', 'string'), expr: ROW_ID }]);
    const input: Plan = { kind: 'optional', inputs: [rows, right], condition };
    return { kind: 'aggregate', input, keys: columnsOf(rows).map(column), calls: [over], total: false };
  }

  #exists(plan: Exists): Plan {
    const [left, right] = plan.inputs;
    if (this.#isFixed(right) && candidatesOf(plan).isSingle) return asOptional(plan, this.#placing.names);
    const [flag, count] = [this.#column('matches', 'boolean'), this.#column('matches', 'integer')];
    const counted = this.#overMatches([left, flagged(right, flag)], plan.condition, aggregated('count', count, flag));
    const found = call('>', count, constant('integer', 0));
    return project(counted, [...keep(columnsOf(left)), { name: plan.name, expr: found }]);
  }

  #nearest(plan: Nearest): Plan {
    if (plan.streaming) throw refusalOfNode(plan);
    const { inputs, positions, side, condition } = plan;
    const best = this.#column('nearest', positions[1].type);
    const isBeyond = and([condition, call(side === 'later' ? '<' : '>', ...positions)]);
    const rows = this.#overMatches(inputs, isBeyond, aggregated(side === 'later' ? 'min' : 'max', best, positions[1]));
    const pairs: Plan = {
      kind: 'join',
      inputs: [rows, inputs[1]],
      condition: and([condition, call('sameTerm', best, positions[1])]),
    };
    return project(pairs, keep(columnsOf(plan)));
  }

  #numbered({ input, order, name }: Numbered): Plan {
    const times = distinct(project(input, keep([order])));
    const other = this.#column('earlier', order.type);
    const pairs = join([times, project(times, [{ name: other.name, expr: order }])], call('<=', other, order));
    const calls = [aggregated('count', column({ name, type: 'integer' }), other)];
    return { kind: 'aggregate', input: pairs, keys: [order], calls, total: false };
  }

  #clock(): Plan {
    return project({ kind: 'clock', name: this.#placing.names.fresh('instant') }, []);
  }

  #placed(plan: Plan): Plan {
    const window = this.windowOf(plan);
    if (window) return { kind: 'retain', window, input: plan };
    if (this.#isFixed(plan)) return { kind: 'join', inputs: [this.#clock(), plan], condition: TRUE };
    switch (plan.kind) {
      case 'join':
      case 'optional':
        if (!this.isLookup(plan)) break;
        return { ...plan, inputs: [this.#placed(plan.inputs[0]), plan.inputs[1]] };
      case 'distinct':
        return this.#aggregate({
          ...plan,
          kind: 'aggregate',
          keys: columnsOf(plan).map(column),
          calls: [],
          total: false,
        });
      case 'aggregate':
        return plan.total ? this.#total(plan) : this.#aggregate(plan);
      case 'closure':
      case 'fixpoint':
      case 'lasting':
      case 'monitor':
      case 'unnest':
        throw refusalOfNode(plan);
      default:
        break;
    }
    return mapInputs(plan, (input) => this.#placed(input));
  }

  /** Flink gives no row for a window with none, so the clock does. */
  #total(plan: Aggregate): Plan {
    const [unmatched] = rowsOf(this.#placing.evaluate({ ...plan, input: empty(columnsOf(plan.input)) }));
    const flag = this.#column('has rows', 'boolean');
    const groups = flagged(this.#aggregate({ ...plan, total: false }), flag);
    const outputs = columnsOf(plan).map((each, i) => ({
      name: each.name,
      expr:
        unmatched[i] === null
          ? column(each)
          : call('if', call('bound', flag), column(each), constant(each.type, unmatched[i])),
    }));
    return project({ kind: 'optional', inputs: [this.#clock(), groups], condition: TRUE }, outputs);
  }

  /** Flink folds the panes of an exact HOP itself. Otherwise each row would be copied to each of its instants. */
  #aggregate(plan: Aggregate): Plan {
    const branches = plan.input.kind === 'union' && !this.windowOf(plan.input) ? plan.input.inputs : [plan.input];
    const windows = branches.flatMap((branch) => this.windowOf(branch) ?? []);
    const hops = windows.flatMap((window) => this.#placing.hopOf?.(window) ?? []);
    const isCopied = hops.some(({ slots, isExact }) => slots > 2 && (!isExact || hops.length > 1));
    const parts = isCopied && hops.length === branches.length ? inParts(plan) : undefined;
    if (!parts) return { ...plan, input: this.#placed(plan.input) };
    const folded = branches.map((input, i): Plan => {
      return { kind: 'retain', window: windows[i], input: { kind: 'panes', input, ...parts.fold } };
    });
    return { ...plan, calls: parts.calls, input: union(folded) };
  }
}

function aggregated(fn: AggregateCall['fn'], { name, type }: ColumnRef, arg: Expr): AggregateCall {
  return { name, type, fn, args: [arg], distinct: false };
}
