// Says why a temporal axiom that could give a class does not, at the instant in question.

import { termsOf } from '../../ontology/dependencies.js';
import { columnsIn, termConstant } from '../../plan/expr.js';
import type { Pattern, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import type { Term } from '../../values/term.js';
import { soughtBy } from '../warnings/unmatched.js';
import type { Demand } from './demand.js';
import { meeting } from './demand.js';
import { pastOf, STATE } from './lasted.js';
import type { Probe } from './probe.js';

const MOST_AXIOMS = 3;

/** Undefined if no temporal axiom lies below the pattern's class. */
export async function notLasting(
  own: Probe,
  triple: TriplePattern,
  scope: Scope,
  demands: readonly Demand[],
): Promise<string | undefined> {
  const { words, inquiry } = own;
  const { hierarchy, strata } = inquiry.compiler.reasoner;
  const sought = soughtBy(triple);
  if (!sought?.isClass || scope.windows.length === 0) return undefined;
  const { classes } = hierarchy.belowClass(sought.name);
  const axioms = strata.definitions.flatMap(({ axiom }) =>
    axiom.kind === 'temporal' && classes.has(axiom.sup) ? [axiom] : [],
  );

  const lastSeen = async (type: Term): Promise<string> => {
    const times: string[] = [];
    for (const place of scope.windows.keys()) {
      const [probe, past] = pastOf(own, scope, place);
      const pattern: Pattern = { kind: 'pattern', triples: [{ ...triple, object: termConstant(type) }], scope: past };
      const used = [STATE, ...columnsIn(triple.subject)].map(({ name }) => name);
      const found = await probe.solutions(meeting(pattern, demands), used, 1, [{ expr: STATE, descending: true }]);
      times.push(...found.map((solution) => words.state(solution.get(STATE.name) as Term)));
    }
    const last = times.sort((a, b) => Date.parse(a) - Date.parse(b)).at(-1);
    return `${words.term(type)} ${last === undefined ? 'has held in no state so far' : `last held at ${last}`}`;
  };

  const hints: string[] = [];
  for (const axiom of axioms.slice(0, MOST_AXIOMS)) {
    const seen: string[] = [];
    for (const type of termsOf(axiom).premises) seen.push(await lastSeen(type));
    const { text, location } = axiom.statement;
    hints.push(
      `The axiom at ${location.file}:${location.line} does not give it here (${seen.join(', and ')}): ${text}`,
    );
  }
  return hints.length === 0 ? undefined : hints.join('\n');
}
