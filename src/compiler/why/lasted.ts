// Finds the state that a lasting fact goes back to. Whether the fact holds is the engine's word, as for any match.

import type { TemporalAxiom } from '../../ontology/temporal/strata.js';
import { headOf, operandsOf } from '../../ontology/temporal/strata.js';
import { filter } from '../../plan/build.js';
import { namesOf } from '../../plan/columns.js';
import { variable } from '../../plan/expr.js';
import type { Pattern, Plan, TriplePattern } from '../../plan/plan.js';
import type { Scope } from '../../plan/scope.js';
import { THE_BEGINNING, THE_INSTANT } from '../../plan/window.js';
import type { Term } from '../../values/term.js';
import { Timing } from '../../windows/timing.js';
import type { Probe, Solution } from './probe.js';
import { agreeing } from './probe.js';

export const STATE = variable('?.since');

/** Of a rigid property's values for one individual. */
const MOST_VALUES = 25;

/** A match of an axiom's operand in one earlier state. */
export interface Origin {
  readonly probe: Probe;
  readonly pattern: Pattern;
  readonly solution: Solution;
}

/** Each state of a window's stream, up to that window's end or to one state of it. */
export function pastOf(probe: Probe, { windows, lags }: Scope, place: number, state?: Term): [Probe, Scope] {
  const { stream, window } = windows[place];
  const end = new Timing(window, probe.inquiry.query.program.tick).end(probe.instant) - 1;
  const rows = probe.rows.get(stream);
  const lastRow = rows?.size ? rows.times[rows.size - 1] : probe.instant;
  const whole = { stream, window: { from: THE_BEGINNING, to: THE_INSTANT, closed: 'both' } } as const;
  return [
    probe.at(Math.min(end, lastRow, state ? probe.ticksOf(state, lags?.[place]) : Infinity)),
    { windows: [whole], data: true, state: STATE },
  ];
}

function matching(triples: readonly TriplePattern[], scope: Scope, known: Solution): Plan {
  const pattern: Pattern = { kind: 'pattern', triples, scope };
  return filter(pattern, ...agreeing(pattern, known));
}

/**
 * For each fact of the axiom that the scope has, and that agrees with `known`: the state in which a rigid one was first
 * seen, or the last in which another was renewed.
 */
export async function originsOf(
  own: Probe,
  axiom: TemporalAxiom,
  scope: Scope,
  state: Term | undefined,
  known: Solution,
): Promise<Origin[]> {
  const [head, [operand]] = [headOf(axiom), operandsOf(axiom)];
  const isRigid = axiom.kind === 'rigid';
  const given = scope.state?.kind === 'column' && state ? new Map(known).set(scope.state.name, state) : known;
  const origins: Origin[] = [];
  for (const place of scope.windows.keys()) {
    const lags = scope.lags && [scope.lags[place]];
    const one = {
      ...scope,
      windows: [scope.windows[place]],
      lags,
      united: scope.united ?? { windows: scope.windows, lags: scope.lags },
      data: false,
    };
    const names = namesOf({ kind: 'pattern', triples: [head], scope: { windows: [], data: true } });
    const [probe, past] = pastOf(own, scope, place, state);
    for (const fact of await own.solutions(matching([head], one, given), names, MOST_VALUES)) {
      const renewals = matching(isRigid ? [head] : [operand, head], past, fact);
      const order = [{ expr: STATE, descending: !isRigid }];
      for (const solution of await probe.solutions(renewals, [...names, STATE.name], 1, order)) {
        origins.push({ probe, pattern: { kind: 'pattern', triples: [operand], scope: past }, solution });
      }
    }
  }
  return origins;
}

/** Goes before the proof of the operand. */
export function describeOrigin(axiom: TemporalAxiom, { probe, solution }: Origin): string {
  const time = probe.words.state(solution.get(STATE.name) as Term);
  if (axiom.kind === 'rigid') return `first in the state at ${time}`;
  if (axiom.operator !== 'hasBeen') return `in the state at ${time}`;
  return `in each sample up to the one at ${time}, from one at least ${axiom.duration} before it`;
}
