// The naive evaluator: at every instant, map the windows' rows to triples, reason, and run SPARQL from scratch.

import { fillTemplate, solutionsQuery } from './construct.js';
import { datasetOf, eventTimes } from './dataset.js';
import { select } from './oxigraph.js';
import type { Answer, Query, Scenario, Solution } from './scenario.js';
import { holds, instantsOf } from './windows.js';

function bagDifference(left: readonly Solution[], right: readonly Solution[]): Solution[] {
  const spell = (solution: Solution): string => Object.entries(solution).sort().join(' ');
  const unmatched = right.map(spell);
  return left.filter((solution) => {
    const at = unmatched.indexOf(spell(solution));
    if (at >= 0) unmatched.splice(at, 1);
    return at < 0;
  });
}

function emitted(operator: Query['operator'], before: Solution[], now: Solution[]): Solution[] {
  if (operator === 'RSTREAM') return now;
  return operator === 'ISTREAM' ? bagDifference(now, before) : bagDifference(before, now);
}

/** One answer for each instant of a replay, the empty ones too. */
export function evaluate(scenario: Scenario): Answer[] {
  const { operator, windows, form } = scenario.query;
  let before: Solution[] = [];
  return instantsOf(windows, eventTimes(scenario, windows)).map((instant) => {
    const dataset = datasetOf(scenario, windows, (window, time) => holds(window, instant, time));
    const now = select(dataset, form.kind === 'select' ? form : solutionsQuery(form));
    const solutions = emitted(operator, before, now);
    before = now;
    return { time: instant, solutions: form.kind === 'select' ? solutions : fillTemplate(form, solutions) };
  });
}
