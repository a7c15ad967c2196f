// Lowers one SELECT, clause by clause.

import { isStatic } from '../../plan/analyses/streams.js';
import { filter, UNIT } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import type { Expr } from '../../plan/expr.js';
import { conjuncts, exprKey, readsOnly, TRUE } from '../../plan/expr.js';
import type { Expression, Select, SelectItem } from '../parse/tree.js';
import { contains } from '../parse/tree.js';
import { timeBounds, withClock, withoutTaken } from './clock.js';
import type { Context, Field, Operand, Relation } from './context.js';
import { fault, refuseOverStream } from './context.js';
import { Expressions } from './expressions.js';
import { lowerFrom } from './from.js';
import { isAggregate } from './functions.js';
import { Grouping } from './grouping.js';
import { findColumn, findTable, matching, named } from './names.js';
import { outputFor } from './ordering.js';
import { withoutDuplicates } from './relation.js';

/** A column of the select list, which is lowered over rows in GROUP BY and over groups afterwards. */
interface Item extends Omit<Field, 'expr'> {
  readonly lower: (expressions: Expressions) => Expr;
}

function expand(context: Context, item: SelectItem): Item[] {
  if (item.kind === 'star') {
    const { offset } = item;
    const { fields } = item.table ? findTable(context, item.table) : context.scopes[0];
    if (fields.length === 0) throw fault(context, 'invalid', '* needs a FROM clause', item);
    return fields
      .filter(({ isHidden }) => !isHidden)
      .map((field) => ({
        ...field,
        offset,
        lower: (expressions) => expressions.field({ ...field, offset }),
      }));
  }
  let origin = item.value;
  while (origin.kind === 'cast') origin = origin.args[0];
  const name =
    !item.aliased && origin.kind === 'column'
      ? { name: findColumn(context, origin).name, quoted: origin.name.quoted }
      : named(item.name);
  return [{ ...name, offset: item.name.offset, lower: (expressions) => expressions.operand(item.value).expr }];
}

/** In a view, as in PostgreSQL, the column of `max(x)` is called `max`, unless another is too. */
function withCallsNamed(select: Select): Select {
  const names = select.items.map((item) => {
    if (item.kind === 'star') return undefined;
    const isCall = !item.aliased && item.value.kind === 'apply' && item.value.offset === item.name.offset;
    const call = isCall ? /^(?!(?:NOT|CASE)\b)(\w+)\s*\(/i.exec(item.name.text)?.[1] : undefined;
    return { text: (call ?? item.name.text.replace(/^.*\./, '')).toLowerCase(), isCall: call !== undefined };
  });
  const items = select.items.map((item, i) => {
    const own = names[i];
    if (item.kind === 'star' || !own?.isCall || names.some((other) => other !== own && other?.text === own.text))
      return item;
    return { ...item, name: { ...item.name, text: own.text, quoted: false } };
  });
  return { ...select, items };
}

/** A name in GROUP BY is a column of FROM if it can be, and otherwise one of the select list. */
function groupKey(context: Context, node: Expression, items: readonly Item[], rows: Expressions): Expr {
  const isInput = node.kind === 'column' && matching(context.scopes[0].fields, node.name).length > 0;
  return (isInput ? undefined : outputFor(context, node, items))?.lower(rows) ?? rows.operand(node).expr;
}

/** The relation has a field for each of `sortKeys` after those of the select list. */
export function lowerSelect(
  outer: Context,
  written: Select,
  asSet: boolean,
  writtenKeys: readonly Expression[] = [],
): Relation {
  const bounds = outer.continuous ? timeBounds(written) : [];
  const from = written.from ? lowerFrom(outer, written.from, bounds) : { plan: UNIT, tables: [], fields: [] };
  const select = outer.continuous ? withClock(withoutTaken(withCallsNamed(written), bounds)) : written;
  const sortKeys = outer.continuous ? withClock(writtenKeys) : writtenKeys;
  const context = { ...outer, scopes: [from, ...outer.scopes] };
  const rows = new Expressions(context);
  const where = conjuncts(select.where ? rows.condition(select.where, 'WHERE') : TRUE);
  const input = rows.subqueries.addTo(from.plan);
  const correlation = where.filter((condition) => !readsOnly(condition, namesOf(input)));
  const plan = filter(input, ...where.filter((condition) => !correlation.includes(condition)));

  const items = select.items.flatMap((item) => expand(context, item));
  const fieldsBy = (expressions: Expressions): Field[] => {
    const fields = items.map(({ name, quoted, offset, lower }) => ({ name, quoted, offset, expr: lower(expressions) }));
    const keys = sortKeys.map((key) => outputFor(context, key, fields) ?? expressions.operand(key));
    if (select.distinct) keys.forEach((key) => checkSelected(context, key, fields));
    return [...fields, ...keys.map(({ expr, offset }) => ({ name: 'order', quoted: true, expr, offset }))];
  };

  const values = [...select.items.flatMap((item) => (item.kind === 'value' ? [item.value] : [])), ...sortKeys];
  const grouper = select.groupBy.at(0) ?? values.find((value) => contains(value, isAggregate)) ?? select.having;
  let relation: Relation;
  if (grouper) {
    refuseOverStream(context, plan, select.groupBy.length > 0 ? 'GROUP BY' : 'an aggregate', grouper);
    const grouping = new Grouping(
      context,
      select.groupBy.map((key) => groupKey(context, key, items, rows)),
    );
    const groups = new Expressions(context, { grouping, rows });
    const fields = fieldsBy(groups);
    const having = select.having ? groups.condition(select.having, 'HAVING') : TRUE;
    const grouped = grouping.over(rows.subqueries.addTo(filter(plan, ...correlation)));
    relation = { plan: filter(groups.subqueries.addTo(grouped), having), fields };
  } else {
    const fields = fieldsBy(rows);
    relation = {
      plan: rows.subqueries.addTo(plan),
      fields,
      correlation,
    };
  }

  // Where it makes no difference, DISTINCT stays only for the key that it gives to a whole mapping's table.
  if (!select.distinct || (asSet && (outer.scopes.length > 0 || !isStatic(plan)))) return relation;
  refuseOverStream(
    context,
    plan,
    'DISTINCT in an inner query',
    select,
    'Leave it out, since triples are a set anyway.',
  );
  return withoutDuplicates(context, relation);
}

function checkSelected(context: Context, key: Operand, fields: readonly Field[]): void {
  if (fields.some(({ expr }) => exprKey(expr) === exprKey(key.expr))) return;
  throw fault(context, 'invalid', 'with DISTINCT, ORDER BY can use only what is in the select list', key);
}
