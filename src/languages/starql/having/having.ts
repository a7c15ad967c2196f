// Lowers HAVING: a formula about a window's states, for each solution of WHERE.

import { distinct, join, keep, project, UNIT } from '../../../plan/build.js';
import { columnsOf } from '../../../plan/columns.js';
import type { ColumnRef } from '../../../plan/expr.js';
import { column, columnsIn } from '../../../plan/expr.js';
import type { Plan } from '../../../plan/plan.js';
import type { Diagnostic } from '../../../values/errors.js';
import { OntideError } from '../../../values/errors.js';
import type { Formula, Sequencing } from '../formula.js';
import { LAST_STATE, writtenName } from '../formula.js';
import { Conjunction } from './conjunction.js';
import type { Aggregated } from './counting.js';
import { countedQuantifiers } from './counting.js';
import { withGuards } from './guards.js';
import { testLogic } from './index-tests.js';
import type { Logic, Some } from './logic.js';
import { conjunctsOf, connect, freeIn, has, isState, narrowed, without } from './logic.js';
import { allParts, ownVariables } from './parts.js';
import { rangesIn } from './ranges.js';
import { isIndex, stateOf, States } from './states.js';
import { firstOrder } from './temporal.js';

/** A first-order formula, or if it is not to hold, its negation. */
function logicOf(formula: Formula, holds: boolean, states: States): Logic {
  const both = (parts: readonly Logic[], isAnd: boolean): Logic => connect(isAnd === holds ? 'and' : 'or', parts);
  switch (formula.kind) {
    case 'graph': {
      const atom = states.matches(formula.triples, stateOf(formula.index as ColumnRef), formula.window);
      return holds ? atom : { kind: 'not', body: atom };
    }
    case 'test':
      return testLogic(formula.condition, holds, states);
    case 'not':
      return logicOf(formula.body, !holds, states);
    case 'and':
    case 'or': {
      const parts = formula.parts.map((part) => logicOf(part, holds, states));
      return both(parts, formula.kind === 'and');
    }
    case 'if':
      return both([logicOf(formula.premise, !holds, states), logicOf(formula.conclusion, holds, states)], false);
    case 'exists':
    case 'forall': {
      const isExists = formula.kind === 'exists';
      const variables = formula.variables.map((variable) => (isIndex(variable) ? stateOf(variable) : variable));
      const some: Some = { kind: 'some', variables, body: logicOf(formula.body, isExists, states) };
      return isExists === holds ? some : { kind: 'not', body: some };
    }
    default:
      throw new Error(`${formula.kind} is not first-order`);
  }
}

function unsafe(variable: ColumnRef, parts: readonly Formula[], isAnswer: boolean): OntideError {
  const name = writtenName(variable);
  const { location } = parts.find((part) => has(ownVariables(part), variable)) ?? parts[0];
  const hint = isAnswer
    ? `Put ${name} in WHERE, or in a GRAPH pattern that is not negated.`
    : `Put ${name} in a GRAPH pattern that its EXISTS requires, or in the IF of its FORALL.`;
  return new OntideError('invalid', `the formula is unsafe: no pattern gives ${name} its values`, location, hint);
}

/**
 * Its columns are WHERE's variables and the free ones. Its rows are a set, unless aggregates read them: there is then
 * a row for each match in each state.
 */
export function lowerHaving(
  formula: Formula,
  where: Plan,
  sequencing: Sequencing,
  aggregated: Aggregated | undefined,
  warn: (warning: Diagnostic) => void,
): Plan {
  const states = new States(sequencing);
  const guarded = withGuards(formula, warn);
  const whole = logicOf(firstOrder(guarded), true, states);
  const logic = aggregated ? whole : narrowed(whole);
  const written = allParts(formula);
  const given = columnsOf(where).flatMap((each) => (each.name.startsWith('_:') ? [] : [column(each)]));
  const free = columnsIn(...given, ...freeIn(logic));
  const quantified = written.flatMap((part) => ('variables' in part ? part.variables : []));
  const indexes = without(columnsIn(...written.flatMap(ownVariables)).filter(isIndex), [LAST_STATE, ...quantified]);

  const counted = aggregated ? countedQuantifiers(logic, aggregated) : [];
  const variablesOf = ({ variables, body }: Some): ColumnRef[] =>
    variables.filter((variable) => isState(variable) || has(freeIn(body), variable));
  const spread = (part: Logic): Logic[] =>
    part.kind === 'some' && counted.includes(part) ? conjunctsOf(part.body).flatMap(spread) : [part];
  const parts = conjunctsOf(logic).flatMap(spread);
  const countedIn = (part: Logic): ColumnRef[] => {
    if (part.kind === 'some') return counted.includes(part) ? [...variablesOf(part), ...countedIn(part.body)] : [];
    return 'parts' in part ? part.parts.flatMap(countedIn) : [];
  };
  const wanted = [...indexes.map(stateOf), ...without(counted.flatMap(variablesOf), parts.flatMap(countedIn))];

  const ranges = rangesIn(guarded, states);
  let count = 0;
  const solutions = where === UNIT ? UNIT : distinct(project(where, keep(given)));
  const start: Logic[] = [{ kind: 'atom', plan: solutions, variables: given }];
  const rows = new Conjunction([...start, ...parts], wanted, undefined, {
    states,
    rangeOf: (variable) => (has(free, variable) ? ranges(variable) : []),
    countedIn,
    unsafe: (variable) => unsafe(variable, written, has(free, variable)),
    fresh: (stem) => `?.${stem}${++count}`,
  }).plan();
  const numbered = join([rows, ...indexes.map((index) => states.numbers(index).plan)]);
  const answers = project(numbered, keep([...free.filter((variable) => !isState(variable)), ...indexes]));
  return aggregated ? answers : distinct(answers);
}
