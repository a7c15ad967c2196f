// Tests that read indexes. Most only ask which state comes first, and times tell that with no numbers.

import type { ColumnRef, Expr } from '../../../plan/expr.js';
import { call, columnsIn, FALSE, truth } from '../../../plan/expr.js';
import { simplify } from '../../../plan/simplify.js';
import { LAST_STATE } from '../formula.js';
import type { Logic } from './logic.js';
import { connect } from './logic.js';
import type { States } from './states.js';
import { isIndex, stateOf } from './states.js';

/** A sum of indexes, each with a factor, and a whole number. */
interface Sum {
  readonly terms: readonly (readonly [ColumnRef, number])[];
  readonly offset: number;
}

const OPPOSITES: Readonly<Record<string, string>> = {
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
  '=': '!=',
  '!=': '=',
};

function added(a: Sum, b: Sum, sign: number): Sum {
  const all = [...a.terms, ...b.terms.map(([index, factor]) => [index, sign * factor] as const)];
  const terms = columnsIn(...all.map(([index]) => index)).map(
    (index) => [index, all.reduce((sum, [{ name }, factor]) => sum + (name === index.name ? factor : 0), 0)] as const,
  );
  return { terms: terms.filter(([, factor]) => factor !== 0), offset: a.offset + sign * b.offset };
}

function sumOf(expr: Expr): Sum | undefined {
  if (expr.kind === 'column') return { terms: [[expr, 1]], offset: 0 };
  if (expr.kind === 'constant') {
    return expr.type === 'integer' && typeof expr.value === 'number' ? { terms: [], offset: expr.value } : undefined;
  }
  if (expr.kind !== 'call' || (expr.name !== '+' && expr.name !== '-') || expr.args.length !== 2) return undefined;
  const [a, b] = expr.args.map(sumOf);
  return a && b && added(a, b, expr.name === '+' ? 1 : -1);
}

/** `sum operator 0`, if times decide it. */
function byTimes(operator: string, sum: Sum): Logic | undefined {
  if (operator.startsWith('>')) return byTimes(operator.replace('>', '<'), added({ terms: [], offset: 0 }, sum, -1));
  if (operator === '<') return byTimes('<=', { ...sum, offset: sum.offset + 1 });
  const [plus, minus] = [1, -1].map((wanted) => sum.terms.find(([, factor]) => factor === wanted)?.[0]);
  if (!minus || sum.terms.length !== (plus ? 2 : 1) || plus?.name === LAST_STATE.name) return undefined;
  // No index is below 0 or above `max`.
  if (!plus === (minus.name !== LAST_STATE.name)) {
    return operator === '<=' && sum.offset <= 0 ? connect('and', []) : undefined;
  }
  if (!plus) return undefined;
  const [a, b] = [plus, minus].map(stateOf);
  if (sum.offset === 0) return { kind: 'test', condition: call(operator, a, b) };
  return operator === '<=' && sum.offset === 1 ? { kind: 'test', condition: call('<', a, b) } : undefined;
}

/** The test, or if it is not to hold, its negation. A test that is in error does not hold. */
export function testLogic(written: Expr, holds: boolean, states: States): Logic {
  const condition = holds ? truth(written) : call('!', call('coalesce', truth(written), FALSE));
  const variables = columnsIn(written);
  const indexes = variables.filter(isIndex);
  if (indexes.length === 0) return { kind: 'test', condition };
  if (indexes.length < variables.length) {
    const body = connect('and', [...indexes.map((index) => states.numbers(index)), { kind: 'test', condition }]);
    return { kind: 'some', variables: indexes, body };
  }
  const simple = simplify(written, new Set());
  const name = simple.kind === 'call' ? simple.name.replace('sameTerm', '=') : '';
  const [a, b] = simple.kind === 'call' && name in OPPOSITES ? simple.args.map(sumOf) : [];
  if (!a || !b || simple.kind !== 'call') return states.passing(condition, false);
  const [operator, difference] = [holds ? name : OPPOSITES[name], added(a, b, -1)];
  const relative = difference.terms.reduce((sum, [, factor]) => sum + factor, 0) === 0;
  return byTimes(operator, difference) ?? states.passing(call(operator, ...simple.args), relative);
}
