// Prepares a join of resident rows with rows in memory, so that the database can do it: the rows in memory become
// constants, with all that the condition needs of them worked out already.

import { extend, keep, project } from '../../plan/build.js';
import { columnsOf, namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { and, call, column, columnsIn, conjuncts, exprKey, isVolatile, mapArgs, readsOnly } from '../../plan/expr.js';
import type { Exists, Join, Optional, Output, Plan, Values } from '../../plan/plan.js';
import type { Batch } from '../../values/batch.js';
import { rowsOf } from '../../values/batch.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { Value, ValueType } from '../../values/value.js';
import { XSD } from '../../values/vocabulary.js';

/** Works out a plan over tables in memory. */
export type Evaluate = (plan: Plan) => Batch;

const ORDERINGS = new Set(['<', '<=', '>', '>=']);

/** Undefined if the side at `place` has more than `most` rows. */
export function sendAlong(
  plan: Join | Optional | Exists,
  place: number,
  most: number,
  evaluate: Evaluate,
): Plan | undefined {
  const side = plan.inputs[place];
  const names = namesOf(side);
  const computed = new Map<string, Output>();
  const narrowed = new Map<string, ValueType>();
  const isOwn = (expr: Expr): boolean => columnsIn(expr).length > 0 && readsOnly(expr, names) && !isVolatile(expr);
  const hoist = (expr: Expr): Expr => {
    if (expr.kind === 'column' || expr.kind === 'constant') return expr;
    if (isOwn(expr)) {
      const name = `sent ${exprKey(expr)}`;
      computed.set(name, { name, expr });
      return column({ name, type: expr.type });
    }
    const other = expr.kind === 'call' && ORDERINGS.has(expr.name) && expr.args.find(({ type }) => type !== 'term');
    return mapArgs(expr, (arg) => (other && arg.type === 'term' && isOwn(arg) ? typed(arg, other.type) : hoist(arg)));
  };
  /** A term that is ordered against values of a type, in that type if it can be. */
  const typed = (term: Expr, type: ValueType): Expr => {
    // Against a double, a term is a double or an error. Unary plus fails on what is no number.
    if (type === 'double') return hoist(call(`${XSD}double`, call('+', term)));
    const name = `sent ${type} ${exprKey(term)}`;
    const terms = rowsOf(evaluate(project(side, [{ name, expr: term }]))).flat();
    if (terms.some((each) => each !== null && fromTerm(each as Term).type !== type)) return hoist(term);
    computed.set(name, { name, expr: term });
    narrowed.set(name, type);
    return column({ name, type });
  };
  const condition = and(conjuncts(plan.condition).map(hoist));
  const extended = extend(side, [...computed.values()]);
  const rows = evaluate(extended);
  if (rows.size > most) return undefined;
  const columns = columnsOf(extended).map(({ name, type }) => ({ name, type: narrowed.get(name) ?? type }));
  const held = (value: Value, i: number): Value =>
    value !== null && narrowed.has(columns[i].name) ? fromTerm(value as Term).value : value;
  const values: Values = { kind: 'values', columns, rows: rowsOf(rows).map((row) => row.map(held)) };
  return project({ ...plan, condition, inputs: plan.inputs.with(place, values) }, keep(columnsOf(plan)));
}
