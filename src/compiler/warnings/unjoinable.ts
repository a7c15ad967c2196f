// Warns of a variable that one pattern binds to terms which another can never give.

import type { Expr } from '../../plan/expr.js';
import { FALSE } from '../../plan/expr.js';
import type { Plan, Query, TriplePattern } from '../../plan/plan.js';
import { ExprPrinter } from '../../plan/print-expr.js';
import { sameTerm } from '../../plan/same-term.js';
import { inputsOf } from '../../plan/walk.js';
import type { Finding } from './finding.js';
import type { Matches } from './matches.js';

/** Each set of triple patterns that must all match together. */
function conjunctions(plan: Plan): TriplePattern[][] {
  const others: TriplePattern[][] = [];
  const gather = (node: Plan): readonly TriplePattern[] => {
    if (node.kind === 'pattern') return node.triples;
    if (node.kind === 'join' || node.kind === 'filter') return inputsOf(node).flatMap(gather);
    others.push(...inputsOf(node).flatMap(conjunctions));
    return [];
  };
  return [[...gather(plan)], ...others];
}

export function unjoinableVariables(query: Query, matches: Matches): Finding[] {
  const warnings = new Map<string, Finding>();
  for (const triples of conjunctions(query.plan)) {
    const seen = new Map<string, Expr[][]>();
    for (const ways of triples.map((triple) => matches.get(triple)?.ways ?? [])) {
      for (const name of ways[0]?.keys() ?? []) {
        const terms = ways.flatMap((way) => way.get(name) ?? []);
        const apart = seen
          .get(name)
          ?.find((others) => others.every((a) => terms.every((b) => sameTerm(a, b) === FALSE)));
        seen.set(name, [...(seen.get(name) ?? []), terms]);
        if (!apart) continue;
        const [a, b] = [apart[0], terms[0]].map((term) => new ExprPrinter(query.prefixes).print(term));
        const message = `${name} is ${a} in one pattern and ${b} in another, which are never the same term`;
        const hint = 'Those patterns can never join. Check the templates and datatypes of their mappings.';
        warnings.set(name, { code: 'never-join', message, location: query.locate(name), hint });
      }
    }
  }
  return [...warnings.values()];
}
