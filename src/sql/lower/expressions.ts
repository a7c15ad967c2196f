// Lowers the expressions that read one set of rows: those of a FROM clause, or its groups.

import type { Expr } from '../../plan/expr.js';
import { and, call, columnsIn, constant, exprKey, or } from '../../plan/expr.js';
import { unreachable } from '../../values/errors.js';
import type { Application, Cast, Expression } from '../parse/tree.js';
import { cast, coerce } from './coercion.js';
import type { Context, Field, Operand } from './context.js';
import { fault } from './context.js';
import { findFunction } from './functions.js';
import type { Grouping } from './grouping.js';
import { contains, isAggregate } from './grouping.js';
import { findColumn } from './names.js';
import { Subqueries } from './subqueries.js';
import { shift } from './times.js';

/** The operator that each stands for, when its second argument is an interval. */
const SHIFTS = new Map([
  ['+', '+'],
  ['-', '-'],
  ['DATE_ADD', '+'],
  ['DATE_SUB', '-'],
]);

export interface Groups {
  readonly grouping: Grouping;
  /** For the arguments of aggregates. */
  readonly rows: Expressions;
}

function isInterval(node: Expression): node is Application {
  return node.kind === 'apply' && node.name === 'INTERVAL';
}

export class Expressions {
  readonly subqueries: Subqueries;
  readonly #context: Context;
  readonly #groups: Groups | undefined;

  constructor(context: Context, groups?: Groups) {
    this.subqueries = new Subqueries(context);
    this.#context = context;
    this.#groups = groups;
  }

  operand(node: Expression): Operand {
    return { expr: this.#groupKey(node) ?? this.#lower(node), offset: node.offset };
  }

  /** True for the same rows as the condition, but perhaps false where that is unknown. */
  condition(node: Expression, clause: string): Expr {
    if (node.kind === 'apply' && (node.name === 'AND' || node.name === 'OR') && !this.#groupKey(node)) {
      return (node.name === 'AND' ? and : or)(node.args.map((arg) => this.condition(arg, node.name)));
    }
    const expr =
      node.kind === 'subquery' ? this.subqueries.lower(node, this.#operands(node.args), true) : this.operand(node).expr;
    return coerce(this.#context, { expr, offset: node.offset }, 'boolean', clause);
  }

  /** The value of a column of the FROM clause, or of an enclosing one. */
  field(field: Field): Expr {
    if (!this.#groups || !this.#isOwn(field.expr)) return field.expr;
    const key = this.#groups.grouping.keyFor(field.expr);
    if (key) return key;
    const message = `the column ${field.name} must be in GROUP BY or inside an aggregate`;
    throw fault(this.#context, 'invalid', message, field);
  }

  #isOwn(expr: Expr): boolean {
    const { fields, tables } = this.#context.scopes[0];
    const key = exprKey(expr);
    return [fields, ...tables.map((table) => table.fields)].flat().some((field) => exprKey(field.expr) === key);
  }

  #operands(nodes: readonly Expression[]): Operand[] {
    return nodes.map((node) => this.operand(node));
  }

  #groupKey(node: Expression): Expr | undefined {
    if (!this.#groups || contains(node, (part) => isAggregate(part) || part.kind === 'subquery')) return undefined;
    const { expr } = this.#groups.rows.operand(node);
    return columnsIn(expr).length === 0 ? expr : this.#groups.grouping.keyFor(expr);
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
        return isAggregate(node) ? this.#aggregate(node) : (this.#shift(node) ?? this.#apply(node));
      default:
        return unreachable(node);
    }
  }

  #cast({ args, type, size }: Cast): Expr {
    const value = cast(this.#context, this.operand(args[0]), type);
    return size === undefined
      ? value
      : call(type === 'string' ? 'sql:left' : 'sql:round', value, constant('integer', size));
  }

  #apply(node: Application): Expr {
    const context = this.#context;
    const { name, offset } = node;
    return findFunction(context, node).lower({ context, name, args: this.#operands(node.args), offset });
  }

  #shift({ name, args }: Application): Expr | undefined {
    const operator = SHIFTS.get(name);
    if (!operator || args.length !== 2) return undefined;
    const [time, interval] = name === '+' && isInterval(args[0]) ? [args[1], args[0]] : args;
    if (!isInterval(interval)) return undefined;
    return shift(this.#context, this.operand(time), operator, this.#operands(interval.args));
  }

  #aggregate(node: Application): Expr {
    if (!this.#groups) {
      const hint = 'An aggregate belongs in the select list, HAVING or ORDER BY, and not inside another.';
      throw fault(this.#context, 'invalid', `the aggregate ${node.name} cannot stand here`, node, hint);
    }
    const { grouping, rows } = this.#groups;
    return grouping.aggregate(node, rows.#operands(node.args), node.filter && rows.condition(node.filter, 'FILTER'));
  }
}
