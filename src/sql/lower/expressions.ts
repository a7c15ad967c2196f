// Lowers the expressions that read one set of rows: those of a FROM clause, or its groups.

import type { Expr } from '../../plan/expr.js';
import { and, call, columnsIn, constant, exprKey, or, sizeOf } from '../../plan/expr.js';
import { EMPTY_ARRAY } from '../../values/array-text.js';
import { unreachable } from '../../values/errors.js';
import { outgrown, roomFor } from '../../values/growth.js';
import { elementType, isArray } from '../../values/value.js';
import type { Application, Cast, Expression } from '../parse/tree.js';
import { contains, isApplication } from '../parse/tree.js';
import { alone } from './arrays.js';
import { cast, coerce, settled } from './coercion.js';
import type { Context, Field, Operand } from './context.js';
import { fault } from './context.js';
import { checkPlain, findFunction, isAggregate } from './functions.js';
import { castToGeometry } from './geometry.js';
import type { Grouping } from './grouping.js';
import { fixedInterval, interval, microsOf, refuseInterval, shift, withIntervals } from './intervals.js';
import { choose, nullSafe } from './logic.js';
import { pathOrder } from './path-order.js';
import { findColumn } from './names.js';
import type { SetFunction } from './set-functions.js';
import { SET_FUNCTIONS, Unnesting } from './set-functions.js';
import { checkArity } from './signature.js';
import { Subqueries } from './subqueries.js';

/** The operator that each stands for, when its second argument is an interval. */
const SHIFTS = new Map([
  ['+', '+'],
  ['-', '-'],
  ['DATE_ADD', '+'],
  ['DATE_SUB', '-'],
]);

/** These give an interval when they are given one. */
const OVER_INTERVALS = new Set(['MIN', 'MAX', 'SUM', 'AVG']);

export interface Groups {
  readonly grouping: Grouping;
  /** For the arguments of aggregates. */
  readonly rows: Expressions;
}

function isSetFunction(node: Expression): boolean {
  return node.kind === 'apply' && SET_FUNCTIONS.has(node.name);
}

export class Expressions {
  readonly subqueries: Subqueries;
  readonly #context: Context;
  readonly #groups: Groups | undefined;
  readonly #unnesting: Unnesting;
  /** While an expression is lowered only to see whether GROUP BY has it. */
  #isTrial = false;

  constructor(context: Context, groups?: Groups) {
    this.subqueries = new Subqueries(context);
    this.#unnesting = new Unnesting(context);
    this.#context = context;
    this.#groups = groups;
  }

  operand(node: Expression): Operand {
    return refuseInterval(this.#context, this.#term(node));
  }

  /** True for the same rows as the condition, but perhaps false where that is unknown. */
  condition(node: Expression, clause: string): Expr {
    this.#refuseSets(node, clause);
    return this.#test(node, clause);
  }

  /** The value of a column of the FROM clause, or of an enclosing one. */
  field(field: Field): Expr {
    if (!this.#groups || !this.#isOwn(field.expr)) return field.expr;
    const key = this.#groups.grouping.keyFor(field.expr);
    if (key) return key;
    const message = `the column ${field.name} must be in GROUP BY or inside an aggregate`;
    throw fault(this.#context, 'invalid', message, field);
  }

  /** The arrays whose elements make the rows of a call. */
  arraysOf(node: Application, definition: SetFunction): Expr[] {
    const context = this.#context;
    checkPlain(context, node);
    checkArity(context, definition, node);
    for (const arg of node.args) this.#refuseSets(arg, node.name);
    return definition.arrays({ context, name: node.name, args: this.#operands(node.args), offset: node.offset });
  }

  #test(node: Expression, clause: string): Expr {
    if (node.kind === 'apply' && (node.name === 'AND' || node.name === 'OR') && !this.#groupKey(node)) {
      return (node.name === 'AND' ? and : or)(node.args.map((arg) => this.#test(arg, node.name)));
    }
    const expr =
      node.kind === 'subquery' ? this.subqueries.lower(node, this.#operands(node.args), true) : this.operand(node).expr;
    return coerce(this.#context, { expr, offset: node.offset }, 'boolean', clause);
  }

  #refuseSets(node: Expression, place: string): void {
    if (isSetFunction(node)) {
      const message = `${(node as Application).name} gives several rows, so it cannot stand in ${place}`;
      throw fault(this.#context, 'invalid', message, node, 'Put it in FROM.');
    }
    if ('args' in node) for (const arg of node.args) this.#refuseSets(arg, place);
  }

  #isOwn(expr: Expr): boolean {
    const { fields, tables } = this.#context.scopes[0];
    const key = exprKey(expr);
    return [fields, ...tables.map((table) => table.fields)].flat().some((field) => exprKey(field.expr) === key);
  }

  /** An operand that may be an interval. */
  #term(node: Expression): Operand {
    const expr = this.#groupKey(node) ?? this.#lower(node);
    const { catalog, locate } = this.#context;
    // NULLIF, BETWEEN and their kin repeat an operand, so that a nest of them doubles at each level.
    if (sizeOf(expr) <= roomFor(catalog, 'operations')) return { expr, offset: node.offset };
    const remedy = 'Work its inner parts out in a subquery';
    throw outgrown(catalog, 'operations', 'this expression expands to', remedy, locate(node.offset));
  }

  #operands(nodes: readonly Expression[]): Operand[] {
    return nodes.map((node) => this.operand(node));
  }

  #groupKey(node: Expression): Expr | undefined {
    if (!this.#groups || contains(node, (part) => isAggregate(part) || part.kind === 'subquery')) return undefined;
    const { rows, grouping } = this.#groups;
    rows.#isTrial = true;
    const { expr } = rows.#term(node);
    rows.#isTrial = false;
    return columnsIn(expr).length === 0 ? expr : grouping.keyFor(expr);
  }

  #lower(node: Expression): Expr {
    switch (node.kind) {
      case 'literal':
        return node.constant;
      case 'column':
        return this.field({ ...findColumn(this.#context, node), offset: node.offset });
      case 'cast':
        return this.#cast(node);
      case 'subquery':
        return this.subqueries.lower(node, this.#operands(node.args), false);
      case 'apply':
        if (isAggregate(node)) return this.#aggregate(node);
        if (node.name === 'INTERVAL') return fixedInterval(this.#context, this.#operands(node.args), node);
        return this.#element(node) ?? this.#shift(node) ?? this.#apply(node);
      default:
        return unreachable(node);
    }
  }

  #cast({ args: [arg], type, size, isGeography = false }: Cast): Expr {
    if (type === 'geometry') return castToGeometry(this.#context, this.operand(arg), isGeography, size);
    // The elements of ARRAY[…] take the type one by one, so they need have none in common.
    if (isArray(type) && isApplication(arg, 'ARRAY')) {
      const elements = this.#operands(arg.args).map((each) => cast(this.#context, each, elementType(type)));
      return elements.length === 0 ? constant(type, EMPTY_ARRAY) : call('sql:array_cat', ...elements.map(alone));
    }
    const value = cast(this.#context, this.operand(arg), type);
    return size === undefined
      ? value
      : call(type === 'string' ? 'sql:left' : 'sql:round', value, constant('integer', size));
  }

  #apply(node: Application): Expr {
    const context = this.#context;
    const definition = findFunction(context, node);
    const args = node.args.map((arg) => this.#term(arg));
    const invocation = { context, name: node.name, args, offset: node.offset };
    if (definition.intervals || !args.some(({ expr }) => microsOf(expr))) return definition.lower(invocation);
    return (
      withIntervals(invocation) ??
      definition.lower({ ...invocation, args: args.map((arg) => refuseInterval(context, arg)) })
    );
  }

  /** A call that gives several rows. With several columns, they are written as a record is: `(a,5)`. */
  #element(node: Application): Expr | undefined {
    const definition = SET_FUNCTIONS.get(node.name);
    if (!definition) return undefined;
    if (node.name === 'UNNEST') checkArity(this.#context, { arity: [1, 1] }, node);
    const elements = this.arraysOf(node, definition).map((array) => this.#unnesting.elementOf(array, !this.#isTrial));
    if (!this.#isTrial) this.subqueries.add(node, this.#unnesting.addTo);
    if (elements.length === 1) return elements[0];
    const texts = elements.map((expr) => cast(this.#context, { expr, offset: node.offset }, 'string'));
    return choose(call('bound', texts[0]), call('sql:record', ...texts));
  }

  #shift({ name, args }: Application): Expr | undefined {
    const operator = SHIFTS.get(name);
    if (!operator || args.length !== 2) return undefined;
    const [moved, by] = name === '+' && isApplication(args[0], 'INTERVAL') ? [args[1], args[0]] : args;
    if (!isApplication(by, 'INTERVAL')) return undefined;
    const [context, time, parts] = [this.#context, this.#term(moved), this.#operands(by.args)];
    if (!microsOf(time.expr)) return shift(context, coerce(context, time, 'timestamp', 'an interval'), operator, parts);
    const span = { expr: fixedInterval(context, parts, by), offset: by.offset };
    return withIntervals({ context, name: operator, args: [time, span], offset: by.offset });
  }

  #aggregate(node: Application): Expr {
    const context = this.#context;
    if (!this.#groups) {
      const hint = 'An aggregate belongs in the select list, HAVING or ORDER BY, and not inside another.';
      throw fault(context, 'invalid', `the aggregate ${node.name} cannot stand here`, node, hint);
    }
    const { grouping, rows } = this.#groups;
    const { name, order = [], offset } = node;
    for (const arg of [...node.args, ...order.map(({ value }) => value)]) this.#refuseSets(arg, name);
    const keys = order.map(({ value, ...direction }) => ({ ...rows.operand(value), ...direction }));
    const over = (args: readonly Operand[]): Expr =>
      grouping.aggregate(node, args, keys, node.filter && rows.condition(node.filter, 'FILTER'));
    const [first] = node.args;
    if (name === 'COUNT' && node.args.length === 1 && isApplication(first, 'ROW')) {
      // A row counts even if its fields are null.
      const parts = rows.#operands(first.args).flatMap(({ expr }) => nullSafe(settled(expr)));
      return over(node.distinct ? parts.map((expr) => ({ expr, offset })) : []);
    }
    const args = node.args.map((arg) => rows.#term(arg));
    if (name === 'ST_MAKELINE' && keys.length === 0) keys.push(...pathOrder(context, node, args[0]));
    const micros = OVER_INTERVALS.has(name) && args.length === 1 && microsOf(args[0].expr);
    if (!micros) return over(args.map((arg) => refuseInterval(context, arg)));
    return interval(cast(context, { expr: over([{ expr: micros, offset }]), offset }, 'integer'));
  }
}
