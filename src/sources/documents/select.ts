// Follows a JSONPath through a JSON value.

import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, Numeral } from '../../languages/json.js';
import type { JsonPath, Operand, Selector, Test } from '../../mapping/read/json-path.js';
import { unreachable } from '../../values/errors.js';

function childrenOf(node: unknown): readonly unknown[] {
  return Array.isArray(node) ? node : isJsonObject(node) ? Object.values(node) : [];
}

function withDescendants(node: unknown): unknown[] {
  return [node, ...childrenOf(node).flatMap(withDescendants)];
}

function slice(array: readonly unknown[], { start, end, step }: Extract<Selector, { kind: 'slice' }>): unknown[] {
  const isStep = (_: unknown, i: number): boolean => i % step === 0;
  if (step >= 0) return array.slice(start, end).filter(isStep);
  const mirrored = (index: number | undefined): number | undefined => (index === undefined ? undefined : -index - 1);
  return array.toReversed().slice(mirrored(start), mirrored(end)).filter(isStep);
}

/** Undefined unless there is just one. */
function valueOf(operand: Operand, node: unknown, root: unknown): unknown {
  if (operand.kind === 'value') return operand.value;
  const found = select(operand.path, operand.fromRoot ? root : node, root);
  if (found.length !== 1) return undefined;
  return found[0] instanceof Numeral ? Number(found[0].text) : found[0];
}

function isLess(a: unknown, b: unknown): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  return typeof a === 'string' && typeof b === 'string' && a < b;
}

function compare(operator: string, a: unknown, b: unknown): boolean {
  const equal = isDeepStrictEqual(a, b);
  if (operator === '==' || operator === '!=') return equal === (operator === '==');
  return (operator.startsWith('<') ? isLess(a, b) : isLess(b, a)) || (operator.endsWith('=') && equal);
}

function holds(test: Test, node: unknown, root: unknown): boolean {
  switch (test.kind) {
    case 'or':
      return test.tests.some((each) => holds(each, node, root));
    case 'and':
      return test.tests.every((each) => holds(each, node, root));
    case 'not':
      return !holds(test.test, node, root);
    case 'exists':
      return select(test.operand.path, test.operand.fromRoot ? root : node, root).length > 0;
    case 'compare':
      return compare(test.operator, valueOf(test.left, node, root), valueOf(test.right, node, root));
    default:
      return unreachable(test);
  }
}

function selectFrom(node: unknown, selector: Selector, root: unknown): readonly unknown[] {
  switch (selector.kind) {
    case 'name':
      return isJsonObject(node) && Object.hasOwn(node, selector.name) ? [node[selector.name]] : [];
    case 'index': {
      const member: unknown = Array.isArray(node) ? node.at(selector.index) : undefined;
      return member === undefined ? [] : [member];
    }
    case 'slice':
      return Array.isArray(node) ? slice(node, selector) : [];
    case 'all':
      return childrenOf(node);
    case 'filter':
      return childrenOf(node).filter((child) => holds(selector.test, child, root));
    default:
      return unreachable(selector);
  }
}

/** `root` is what `$` means inside a filter. */
export function select(path: JsonPath, start: unknown, root = start): unknown[] {
  let nodes = [start];
  for (const { selectors, deep } of path) {
    const parents = deep ? nodes.flatMap(withDescendants) : nodes;
    nodes = parents.flatMap((node) => selectors.flatMap((selector) => selectFrom(node, selector, root)));
  }
  return nodes;
}
