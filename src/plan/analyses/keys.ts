// Whether some columns identify a plan's rows.

import { TIME_COLUMN } from '../catalog.js';
import { columnsOf, namesOf } from '../columns.js';
import type { Expr } from '../expr.js';
import { columnsIn, conjuncts, isCall, isVolatile } from '../expr.js';
import type { Plan } from '../plan.js';

/** The column that an expression is, whether or not it holds it as a term. */
function columnBehind(expr: Expr): string | undefined {
  if (isCall(expr, 'term')) return columnBehind(expr.args[0]);
  return expr.kind === 'column' ? expr.name : undefined;
}

/** Adds the columns that equalities tie to those known. */
function followEqualities(condition: Expr, known: Set<string>): void {
  for (const conjunct of conjuncts(condition)) {
    if (!isCall(conjunct, 'sameTerm') || isVolatile(conjunct)) continue;
    conjunct.args.forEach((side, i) => {
      const tied = columnBehind(conjunct.args[1 - i]);
      if (tied !== undefined && columnsIn(side).every(({ name }) => known.has(name))) known.add(tied);
    });
  }
}

/** One input's row, once identified, may identify the next input's. */
function identifiesAll(inputs: readonly Plan[], condition: Expr, columns: ReadonlySet<string>): boolean {
  const known = new Set(columns);
  // An input is asked again only when more of its columns are known, or nested joins would take exponential time.
  const asked = new Map<Plan, number>();
  let open = inputs;
  for (let before = -1; known.size > before && open.length > 0;) {
    before = known.size;
    followEqualities(condition, known);
    open = open.filter((input) => {
      const count = columnsOf(input).filter(({ name }) => known.has(name)).length;
      if (asked.get(input) === count || !identifies(known, input)) {
        asked.set(input, count);
        return true;
      }
      for (const { name } of columnsOf(input)) known.add(name);
      return false;
    });
  }
  return open.length === 0;
}

/** No two rows of the plan agree on all of these columns. */
export function identifies(columns: ReadonlySet<string>, plan: Plan): boolean {
  const isKnown = ({ name }: { readonly name: string }): boolean => columns.has(name);
  switch (plan.kind) {
    case 'scan': {
      // The rows of a NOW window all have the same time.
      const key = plan.source.key?.filter((part) => part !== TIME_COLUMN.name || !plan.window?.window.momentary);
      return key?.every((part) => plan.columns.some((c) => c.from === part && isKnown(c))) ?? false;
    }
    case 'values': {
      const places = plan.columns.flatMap((column, i) => (isKnown(column) ? [i] : []));
      const keys = plan.rows.map((row) => JSON.stringify(places.map((i) => String(row[i]))));
      return new Set(keys).size === keys.length;
    }
    case 'filter':
      return identifiesAll([plan.input], plan.condition, columns);
    case 'join':
      return identifiesAll(plan.inputs, plan.condition, columns);
    case 'project': {
      const behind = plan.outputs.filter(isKnown).flatMap(({ expr }) => columnBehind(expr) ?? []);
      return identifies(new Set(behind), plan.input);
    }
    case 'distinct':
      return columnsOf(plan).every(isKnown) || identifies(columns, plan.input);
    case 'unnest':
      return plan.position !== undefined && columns.has(plan.position) && identifies(columns, plan.input);
    case 'exists':
      return identifies(columns, plan.inputs[0]);
    case 'optional': {
      const [left, right] = plan.inputs;
      return (
        identifies(columns, left) && identifiesAll([right], plan.condition, new Set([...columns, ...namesOf(left)]))
      );
    }
    case 'limit':
      return (plan.count <= 1 && plan.partition.every(isKnown)) || identifies(columns, plan.input);
    case 'retain':
      return identifies(columns, plan.input);
    case 'let':
      return identifies(columns, plan.inputs[1]);
    case 'clock':
      return true;
    case 'closure':
    case 'fixpoint':
    case 'lasting':
      return columnsOf(plan).every(isKnown);
    case 'aggregate':
      return plan.keys.every(isKnown);
    default:
      return false;
  }
}
