// Warns where a column of text is used as a number or a time. SPARQL makes that an error, and drops the row silently.

import type { Expr } from '../../plan/expr.js';
import { argsOf } from '../../plan/expr.js';
import { stemOf } from '../../plan/names.js';
import type { Query } from '../../plan/plan.js';
import { exprsOf, nodesOf } from '../../plan/walk.js';
import type { Diagnostic } from '../../values/errors.js';
import { fromTerm } from '../../values/lexical.js';
import type { Term } from '../../values/term.js';
import type { ValueType } from '../../values/value.js';
import { isNumeric } from '../../values/value.js';
import type { Matches } from './unmatched.js';

const COMPARISONS = new Set(['=', '!=', '<', '<=', '>', '>=']);
const ARITHMETIC = new Set(['+', '-', '*', '/', 'abs', 'round', 'floor', 'ceil']);

export function textUsedAsValue(query: Query, matches: Matches): Diagnostic[] {
  const ways = [...matches.values()].flat();
  const termsOf = (expr: Expr): Expr[] =>
    expr.kind === 'column' ? ways.flatMap((way) => way.get(expr.name) ?? []) : [];
  const typesOf = (expr: Expr): ValueType[] =>
    expr.kind === 'constant' && expr.value !== null && expr.type === 'term'
      ? [fromTerm(expr.value as Term).type]
      : termsOf(expr).map(({ type }) => type);

  const warnings = new Map<string, Diagnostic>();
  function check(used: Expr, wanted: ValueType): void {
    if (used.kind !== 'column') return;
    for (const term of termsOf(used)) {
      if (term.kind !== 'column' || term.type !== 'string') continue;
      const kind = isNumeric(wanted) ? 'number' : wanted;
      const message = `${used.name} is used as a ${kind}, but column ${stemOf(term.name)} holds strings, which never match`;
      const hint = `Declare the column as ${isNumeric(wanted) ? 'integer, decimal or double' : wanted}, or cast it in the query.`;
      warnings.set(message, { message, location: query.locate(used.name), hint });
    }
  }

  function visit(expr: Expr): void {
    argsOf(expr).forEach(visit);
    if (expr.kind !== 'call') return;
    if (ARITHMETIC.has(expr.name)) for (const arg of expr.args) check(arg, 'double');
    if (!COMPARISONS.has(expr.name)) return;
    expr.args.forEach((arg, i) => {
      const wanted = typesOf(expr.args[1 - i]).find((type) => type !== 'string' && type !== 'term');
      if (wanted) check(arg, wanted);
    });
  }

  for (const node of nodesOf(query.plan)) {
    exprsOf(node).forEach(visit);
    if (node.kind !== 'aggregate') continue;
    for (const { fn, args } of node.calls) if (fn === 'sum' || fn === 'avg') check(args[0], 'double');
  }
  return [...warnings.values()];
}
