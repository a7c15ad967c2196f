// Finds the streams that the outputs need, and puts each after those whose events it reads in the same step.

import { inDependencyOrder, reachedFrom } from '../../../values/collections.js';
import { OntideError } from '../../../values/errors.js';
import { listSome } from '../../../values/phrases.js';
import { locationOf } from '../place.js';
import type { Flow } from './values.js';

export function operandsOf(flow: Flow): Flow[] {
  return flow.operands.map((operand) => operand() as Flow);
}

/** The first operand of `last` and of `delay` matters only to later steps. */
function presentOperands(flow: Flow): Flow[] {
  return operandsOf(flow).slice(flow.operator === 'last' || flow.operator === 'delay' ? 1 : 0);
}

/** A stream that depends on its own present value. */
export class Circular extends OntideError {}

export function inOrder(outputs: readonly Flow[]): Flow[] {
  return inDependencyOrder(reachedFrom(outputs, operandsOf), presentOperands, circular);
}

function circular(circle: readonly Flow[]): Error {
  const first = circle.find(({ isHelper }) => !isHelper) ?? circle[0];
  const from = circle.indexOf(first);
  const [, ...others] = new Set([...circle.slice(from), ...circle.slice(0, from)].map(({ name }) => name));
  const through = others.length > 0 ? `, through ${listSome(others)}` : '';
  const hint = 'Recursion must pass through the first argument of last or delay.';
  return new Circular(
    'invalid',
    `${first.name} depends on its own present value${through}`,
    locationOf(first.at),
    hint,
  );
}
