// Whether two plans are the same but for the names of their variables.

import type { Expr } from '../../plan/expr.js';
import { exprKey, UNBOUND } from '../../plan/expr.js';
import type { Output, Plan, TimedTriple } from '../../plan/plan.js';
import { renameExpr } from '../../plan/rename.js';

/** In an order that does not depend on names, as far as constants tell triples apart. */
function sorted(triples: readonly TimedTriple[]): Expr[] {
  const keyed = triples.map(({ subject, predicate, object, time }) => {
    const terms = [predicate, subject, object, time ?? UNBOUND];
    return { terms, key: terms.map((term) => (term.kind === 'constant' ? exprKey(term) : '')).join(' ') };
  });
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).flatMap(({ terms }) => terms);
}

class Pairing {
  readonly names = new Map<string, string>();

  plans(a: readonly Plan[], b: readonly Plan[]): boolean {
    return a.length === b.length && a.every((plan, i) => this.#plan(plan, b[i]));
  }

  #name(a: string, b: string): boolean {
    if (!this.names.has(a) && ![...this.names.values()].includes(b)) this.names.set(a, b);
    return this.names.get(a) === b;
  }

  /** Its variables have been paired below. */
  #expr(a: Expr, b: Expr): boolean {
    return exprKey(renameExpr(a, (name) => this.names.get(name) ?? '')) === exprKey(b);
  }

  #terms(a: readonly Expr[], b: readonly Expr[]): boolean {
    const isPaired = (term: Expr, other: Expr): boolean =>
      term.kind === 'column' && other.kind === 'column' ? this.#name(term.name, other.name) : this.#expr(term, other);
    return a.length === b.length && a.every((term, i) => isPaired(term, b[i]));
  }

  #plan(a: Plan, b: Plan): boolean {
    if (a.kind === 'pattern' && b.kind === 'pattern') {
      const [x, y] = [a, b].map(
        ({ triples, scope: { state, graph, event, windows, lags, stretch, data, graphs } }) => ({
          terms: [state, graph, event, ...sorted(triples)].filter((term) => term !== undefined),
          windows,
          rest: String([!state, !graph, !event, windows.length, lags, stretch?.length, stretch?.origin, data, graphs]),
        }),
      );
      const isSameScope = x.rest === y.rest && x.windows.every((window, i) => window === y.windows[i]);
      return isSameScope && this.#terms(x.terms, y.terms);
    }
    if (a.kind === 'filter' && b.kind === 'filter') {
      return this.#plan(a.input, b.input) && this.#expr(a.condition, b.condition);
    }
    if (a.kind === 'join' && b.kind === 'join') {
      return this.plans(a.inputs, b.inputs) && this.#expr(a.condition, b.condition);
    }
    if (a.kind === 'distinct' && b.kind === 'distinct') return this.#plan(a.input, b.input);
    if (a.kind !== 'project' || b.kind !== 'project' || a.outputs.length !== b.outputs.length) return false;
    const hasTwin = ({ name, expr }: Output): boolean =>
      b.outputs.some((other) => this.#expr(expr, other.expr) && this.#name(name, other.name));
    return this.#plan(a.input, b.input) && a.outputs.every(hasTwin);
  }
}

/** If they are: for each name in the first plans, that in the second. */
export function twinNames(a: readonly Plan[], b: readonly Plan[]): ReadonlyMap<string, string> | undefined {
  const pairing = new Pairing();
  return pairing.plans(a, b) ? pairing.names : undefined;
}
