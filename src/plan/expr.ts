// Expressions over the columns of one row. Each knows its type, and is null where it is unbound or in error.

import { uniqueBy } from '../values/collections.js';
import type { Overload } from '../values/functions/overload.js';
import { resolveFunction } from '../values/functions/registry.js';
import type { Template } from '../values/template.js';
import { templateKey } from '../values/template.js';
import type { Term } from '../values/term.js';
import type { Column, Value, ValueType } from '../values/value.js';
import { isNumeric } from '../values/value.js';
import { XSD } from '../values/vocabulary.js';

export interface ColumnRef extends Column {
  readonly kind: 'column';
}

export interface Constant {
  readonly kind: 'constant';
  readonly type: ValueType;
  readonly value: Value;
}

/** A function of the registry, or a special form. */
export interface Call {
  readonly kind: 'call';
  readonly type: ValueType;
  readonly name: string;
  readonly args: readonly Expr[];
}

/** The term that a template makes of its arguments. */
export interface Fill {
  readonly kind: 'fill';
  readonly type: 'term';
  readonly template: Template;
  readonly args: readonly Expr[];
}

/** What an injective template would need as one argument to make the term `args[0]`; null if it cannot make it. */
export interface Unfill {
  readonly kind: 'unfill';
  readonly type: ValueType;
  readonly template: Template;
  readonly index: number;
  readonly args: readonly [Expr];
}

/** Whether `args[0]` is one of a set of values of its own type. */
export interface Member {
  readonly kind: 'member';
  readonly type: 'boolean';
  readonly values: ReadonlySet<Value>;
  readonly args: readonly [Expr];
}

export type Expr = ColumnRef | Constant | Call | Fill | Unfill | Member;

export function column({ name, type }: Column): ColumnRef {
  return { kind: 'column', name, type };
}

/** A variable of a query is a column of terms, named with its `?`, or with `_:` if it stands for a blank node. */
export function variable(name: string): ColumnRef {
  return { kind: 'column', name, type: 'term' };
}

export function constant(type: ValueType, value: Value): Constant {
  return { kind: 'constant', type, value };
}

export function termConstant(term: Term): Constant {
  return constant('term', term);
}

/** The term in a place of a triple pattern or rule, unless it varies. */
export function constantTerm(part: Expr): Term | undefined {
  return part.kind === 'constant' ? (part.value as Term) : undefined;
}

export const TRUE = constant('boolean', true);
export const FALSE = constant('boolean', false);
export const UNBOUND = constant('term', null);

export function fill(template: Template, args: readonly Expr[]): Fill {
  return { kind: 'fill', type: 'term', template, args };
}

export function unfill(template: Template, index: number, term: Expr): Unfill {
  return { kind: 'unfill', type: template.types[index], template, index, args: [term] };
}

export function member(arg: Expr, values: Iterable<Value>): Member {
  return { kind: 'member', type: 'boolean', values: new Set(values), args: [arg] };
}

/** The type that holds the values of all these expressions unchanged. */
export function commonType(exprs: readonly Expr[]): ValueType {
  const types = new Set(exprs.filter((expr) => !isNull(expr)).map((expr) => expr.type));
  return types.size === 1 ? [...types][0] : 'term';
}

/**
 * Special forms are those that do not simply pass null on, or that take any type: `&&` and `||` (any number of
 * arguments), `if`, `coalesce`, `bound`, `sameTerm`, and `term`, which holds its argument as a term.
 * Any other name must be in the registry with that many arguments.
 */
export function call(name: string, ...args: Expr[]): Expr {
  switch (name) {
    case '&&':
    case '||':
    case '!':
      return { kind: 'call', type: 'boolean', name, args: args.map(truth) };
    case 'bound':
    case 'sameTerm':
      return { kind: 'call', type: 'boolean', name, args };
    case 'if':
      return { kind: 'call', type: commonType(args.slice(1)), name, args: [truth(args[0]), args[1], args[2]] };
    case 'coalesce':
      return { kind: 'call', type: commonType(args), name, args };
    case 'term':
      return args[0].type === 'term' ? args[0] : { kind: 'call', type: 'term', name, args };
    case 'ebv':
      if (args[0].type === 'boolean') return args[0];
  }
  return { kind: 'call', type: overloadOf({ name, args }).returns, name, args };
}

export const COMPARISONS: ReadonlySet<string> = new Set(['=', '!=', '<', '<=', '>', '>=']);

const SPECIAL_FORMS = new Set(['&&', '||', 'if', 'coalesce', 'bound', 'sameTerm', 'term']);

export function isSpecialForm({ name }: Call): boolean {
  return SPECIAL_FORMS.has(name);
}

export function overloadOf({ name, args }: Pick<Call, 'name' | 'args'>): Overload {
  const types = args.map((arg) => arg.type);
  const overload = resolveFunction(name, types);
  if (!overload) throw new Error(`no function ${name}(${types.join(', ')})`);
  return overload;
}

/** SPARQL's effective boolean value. */
export function truth(expr: Expr): Expr {
  return expr.type === 'boolean' ? expr : call('ebv', expr);
}

/** A number as a double. Unary plus fails on what is no number, where the cast would read a string. */
export function asDouble(arg: Expr): Expr {
  return arg.type === 'double' ? arg : call(`${XSD}double`, isNumeric(arg.type) ? arg : call('+', arg));
}

export function and(conditions: readonly Expr[]): Expr {
  return conditions.length === 0 ? TRUE : conditions.length === 1 ? truth(conditions[0]) : call('&&', ...conditions);
}

export function or(conditions: readonly Expr[]): Expr {
  return conditions.length === 0 ? FALSE : conditions.length === 1 ? truth(conditions[0]) : call('||', ...conditions);
}

/** A test that the row has no value for it. */
export function isMissing(expr: Expr): Expr {
  return call('!', call('bound', expr));
}

export function isNull(expr: Expr): boolean {
  return expr.kind === 'constant' && expr.value === null;
}

export function isCall<Name extends string>(expr: Expr, name: Name): expr is Call & { readonly name: Name } {
  return expr.kind === 'call' && expr.name === name;
}

export function conjuncts(condition: Expr): Expr[] {
  if (condition.kind === 'constant' && condition.value === true) return [];
  return isCall(condition, '&&') ? condition.args.flatMap(conjuncts) : [condition];
}

export function argsOf(expr: Expr): readonly Expr[] {
  return 'args' in expr ? expr.args : [];
}

/** The same expression over other arguments. A call picks its overload again, since their types may differ. */
export function mapArgs(expr: Expr, change: (arg: Expr) => Expr): Expr {
  switch (expr.kind) {
    case 'call':
      return call(expr.name, ...expr.args.map(change));
    case 'fill':
      return fill(expr.template, expr.args.map(change));
    case 'unfill':
    case 'member': {
      const arg = change(expr.args[0]);
      return { ...expr, args: [expr.args[0].type === 'term' ? call('term', arg) : arg] };
    }
    default:
      return expr;
  }
}

export function substitute(expr: Expr, replace: (column: ColumnRef) => Expr): Expr {
  return expr.kind === 'column' ? replace(expr) : mapArgs(expr, (arg) => substitute(arg, replace));
}

/** The columns that the expressions read, each once. */
export function columnsIn(...exprs: readonly Expr[]): ColumnRef[] {
  const found = new Map<string, ColumnRef>();
  const visit = (expr: Expr): void => {
    if (expr.kind === 'column') found.set(expr.name, expr);
    else argsOf(expr).forEach(visit);
  };
  exprs.forEach(visit);
  return [...found.values()];
}

export function namesIn(...exprs: readonly Expr[]): string[] {
  return columnsIn(...exprs).map(({ name }) => name);
}

/** Nested INs share their operands, so walking an expression as a tree can take exponential time. */
const volatility = new WeakMap<Expr, boolean>();

export function isVolatile(expr: Expr): boolean {
  if (!('args' in expr)) return false;
  let known = volatility.get(expr);
  if (known === undefined) {
    known = (expr.kind === 'call' && !isSpecialForm(expr) && !!overloadOf(expr).volatile) || expr.args.some(isVolatile);
    volatility.set(expr, known);
  }
  return known;
}

/** Equal for expressions that are the same. */
export function exprKey(expr: Expr): string {
  const args = argsOf(expr).map(exprKey).join(',');
  switch (expr.kind) {
    case 'column':
      return JSON.stringify(expr.name);
    case 'constant':
      return `${expr.type}:${expr.value === null ? '' : JSON.stringify(String(expr.value))}`;
    case 'call':
      return `${expr.name}(${args})`;
    case 'fill':
      return `${templateKey(expr.template)}(${args})`;
    case 'unfill':
      return `${templateKey(expr.template)}${expr.index}(${args})`;
    case 'member':
      return `${JSON.stringify(Array.from(expr.values, String))}.has(${args})`;
  }
}

export function eachOnce(exprs: readonly Expr[]): Expr[] {
  return uniqueBy(exprs, exprKey);
}

export function readsOnly(expr: Expr, names: ReadonlySet<string>): boolean {
  return columnsIn(expr).every(({ name }) => names.has(name));
}

const sizes = new WeakMap<Expr, number>();

/** Counts a shared part each time, as later stages visit it: IN repeats its left side for each option. */
export function sizeOf(expr: Expr): number {
  const args = argsOf(expr);
  if (args.length === 0) return 1;
  const size = sizes.get(expr) ?? args.reduce((sum, arg) => sum + sizeOf(arg), 1);
  sizes.set(expr, size);
  return size;
}
