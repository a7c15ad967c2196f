// A match in static data has no time, so a sequence operator has no use for a pattern that only static data matches.

import { conjuncts, isCall } from '../../plan/expr.js';
import { patternsIn } from '../../plan/patterns.js';
import type { Pattern, Plan, Query } from '../../plan/plan.js';
import { nodesOf } from '../../plan/walk.js';
import type { Finding } from './finding.js';
import type { Matcher } from './matches.js';
import { nameOf, spellTriple } from './unmatched.js';

function needsTime(plan: Plan): boolean {
  const tests = plan.kind === 'filter' || plan.kind === 'join' ? conjuncts(plan.condition) : [];
  return tests.some((test) => isCall(test, 'bound') && test.args[0].type === 'timestamp');
}

export function timelessOperands(query: Query, matcher: Matcher): Finding[] {
  const mayHaveTime = ({ triples, scope }: Pattern): boolean =>
    scope.state !== undefined ||
    triples.some(
      (triple) =>
        triple.time &&
        (matcher.mapped(triple, { windows: scope.windows, data: false }).length > 0 ||
          matcher.isDerived(triple, scope)),
    );
  return nodesOf(query.plan).flatMap((node): Finding[] => {
    const patterns = needsTime(node) ? patternsIn(node) : [];
    // Of a triple that nothing matches, there is a warning already.
    const triple = patterns
      .flatMap(({ triples, scope }) => triples.filter((each) => each.time && matcher.mapped(each, scope).length > 0))
      .at(0);
    if (!triple || patterns.some(mayHaveTime)) return [];
    const name = nameOf(triple);
    return [
      {
        code: 'wrong-place',
        message: `only static data can match ${spellTriple(triple, query)}, so it has no time in a sequence`,
        location: name && query.locate(name),
        hint: 'Put it in the same braces as a triple that a stream gives, or after the sequence.',
      },
    ];
  });
}
