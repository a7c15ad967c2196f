// What a part of a query unfolds to: a bag union of branches, each a relational plan with the way to build each
// variable's term from its columns. Keeping terms apart from rows is what keeps IRIs unbuilt.

import { isNeverNull, notNullColumns } from '../../plan/analyses/not-null.js';
import { empty, extend, filter, project, union } from '../../plan/build.js';
import type { Expr } from '../../plan/expr.js';
import { call, column, constant, exprKey, FALSE, fill, isNull, isVolatile, substitute } from '../../plan/expr.js';
import { commonType, truth, UNBOUND } from '../../plan/expr.js';
import type { Names } from '../../plan/names.js';
import { stemOf } from '../../plan/names.js';
import type { Output, Plan } from '../../plan/plan.js';
import { simplify, simplifyCondition, simplifyKeepingType } from '../../plan/simplify.js';
import { templateKey } from '../../values/template.js';
import { isInjective } from '../../values/template-match.js';

export interface Branch {
  readonly plan: Plan;
  /** A variable that is absent is unbound. */
  readonly terms: ReadonlyMap<string, Expr>;
}

export function termOf({ terms }: Branch, variable: string): Expr {
  return terms.get(variable) ?? UNBOUND;
}

export function variablesOf(branches: readonly Branch[]): string[] {
  return [...new Set(branches.flatMap(({ terms }) => [...terms.keys()]))];
}

export function isAlwaysBound({ plan }: Branch, term: Expr): boolean {
  return isNeverNull(term, notNullColumns(plan));
}

/** An expression over variables, as one over the branch's columns. */
export function overColumns(expr: Expr, branch: Branch): Expr {
  const substituted = substitute(expr, ({ name }) => termOf(branch, name));
  return simplify(substituted, notNullColumns(branch.plan));
}

/** Works an expression over columns out into a column of its own. */
export function withColumn(branch: Branch, expr: Expr, name: string): [Branch, Expr] {
  return [{ ...branch, plan: extend(branch.plan, [{ name, expr }]) }, column({ name, type: expr.type })];
}

/** The rows for which a condition over columns holds; no branch if it is seen never to. */
export function restricted(branch: Branch, condition: Expr, names: Names): Branch[] {
  const test = simplifyCondition(truth(condition), notNullColumns(branch.plan));
  if (test === FALSE) return [];
  // A random test must be made once for a row, or the row could enter and never leave.
  const [{ plan }, decided] = isVolatile(test) ? withColumn(branch, test, names.fresh('test')) : [branch, test];
  return [{ ...branch, plan: filter(plan, decided) }];
}

/** Terms of one shape differ exactly where their parts do. */
export function shapeOf(term: Expr): string {
  if (term.kind === 'constant') return exprKey(term);
  return term.kind === 'fill' && isInjective(term.template) ? templateKey(term.template) : term.type;
}

/** Collects the columns of a union: each is an expression for each branch. */
class SharedColumns {
  readonly outputs: Output[][];
  readonly #branches: readonly Branch[];
  readonly #names: Names;
  readonly #known = new Map<string, Expr>();

  constructor(branches: readonly Branch[], names: Names) {
    this.outputs = branches.map(() => []);
    this.#branches = branches;
    this.#names = names;
  }

  add(exprs: readonly Expr[], stem: string): Expr {
    const type = commonType(exprs);
    const held = exprs.map((expr, i) => {
      const typed = isNull(expr) ? constant(type, null) : expr.type === type ? expr : call('term', expr);
      return simplifyKeepingType(typed, notNullColumns(this.#branches[i].plan));
    });
    const key = held.map(exprKey).join(' ');
    let shared = this.#known.get(key);
    if (!shared) {
      const [first] = held;
      const isPlain = held.length === 1 && first.kind === 'column';
      const name = isPlain ? first.name : this.#names.fresh(first.kind === 'column' ? stemOf(first.name) : stem);
      held.forEach((expr, i) => this.outputs[i].push({ name, expr }));
      this.#known.set(key, (shared = column({ name, type })));
    }
    return shared;
  }

  /** One term for a variable in all branches, in parts if they all build it alike. */
  term(variable: string): Expr {
    const terms = this.#branches.map((branch) => termOf(branch, variable));
    const bound = terms.filter((term) => !isNull(term));
    const [first = UNBOUND] = bound;
    const isAlike = bound.every((term) => shapeOf(term) === shapeOf(first));
    if (isAlike && first.kind === 'constant' && bound.length % terms.length === 0) return first;
    if (!isAlike || first.kind !== 'fill' || !isInjective(first.template)) return this.add(terms, variable);
    const parts = first.template.types.map((type, i) => {
      // Where one part is null the term is unbound, and the others must not tell such rows apart.
      const part = (term: Expr): Expr => {
        if (term.kind !== 'fill') return constant(type, null);
        return term.args.length === 1 ? term.args[i] : call('if', call('bound', term), term.args[i], UNBOUND);
      };
      return this.add(terms.map(part), variable);
    });
    return fill(first.template, parts);
  }
}

/** The branches as one, with only these variables. Two of its rows are equal exactly when their solutions are. */
export function united(branches: readonly Branch[], variables: readonly string[], names: Names): Branch {
  if (branches.length === 0) return { plan: empty([]), terms: new Map() };
  const columns = new SharedColumns(branches, names);
  const terms = new Map(variables.map((variable) => [variable, columns.term(variable)]));
  return { plan: union(branches.map(({ plan }, i) => project(plan, columns.outputs[i]))), terms };
}
