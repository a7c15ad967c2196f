// Writes a node as a term. What it uses twice is bound by a `let`, but never outside a branch that may not be taken:
// that keeps `if` lazy, and so lets recursion end.

import type { Binding, Target, Term } from '../../../plan/monitor/specification.js';
import { within } from '../../core/build.js';
import { isConstant } from '../../core/terms.js';
import { locationOf } from '../place.js';
import type { Facts } from './facts.js';
import type { Node, Nodes } from './nodes.js';
import { isOfStreams, reachable } from './nodes.js';

export interface Surroundings {
  readonly nodes: Nodes;
  readonly target: (stream: number) => Target;
  /** Is told of each term that is written, and throws if they are too many. */
  readonly spend: () => void;
  /** Gives what to write in place of a node. */
  readonly replace?: (node: Node, isInLambda: boolean) => Node;
}

interface Region {
  readonly facts: Facts;
  readonly bound: ReadonlyMap<Node, string>;
  readonly isInLambda: boolean;
}

export function termOf(root: Node, facts: Facts, surroundings: Surroundings): Term {
  return new Writer(surroundings).region(root, { facts, bound: new Map(), isInLambda: false });
}

class Writer {
  readonly #around: Surroundings;
  #names = 0;

  constructor(surroundings: Surroundings) {
    this.#around = surroundings;
  }

  region(root: Node, outer: Region): Term {
    const bound = new Map(outer.bound);
    const region = { ...outer, bound };
    const bindings: Binding[] = [];
    for (const node of this.#shared(root, region)) {
      const value = this.#term(node, region);
      bindings.push({ name: this.#bind(node, bound), value });
    }
    return within(bindings, this.#term(root, region));
  }

  #bind(node: Node, bound: Map<Node, string>): string {
    const name = `v${this.#names++}`;
    bound.set(node, name);
    return name;
  }

  #resolve(node: Node, { facts, isInLambda }: Region): Node {
    const { nodes, replace } = this.#around;
    const truth = facts.truth(node);
    if (truth !== undefined) return truth ? nodes.yes : nodes.no;
    const branch = facts.resolve(node);
    return replace && !isInLambda ? replace(branch, false) : branch;
  }

  /** The nodes that are used twice and are sure to be worked out, each after those that it uses. */
  #shared(root: Node, region: Region): Node[] {
    const argsOf = (node: Node): Node[] =>
      region.bound.has(node) || node.kind === 'lambda' ? [] : node.args.map((arg) => this.#resolve(arg, region));
    const uses = new Map<Node, number>();
    const order: Node[] = [];
    const count = (node: Node): void => {
      this.#around.spend();
      uses.set(node, (uses.get(node) ?? 0) + 1);
      if (uses.get(node) !== 1) return;
      argsOf(node).forEach(count);
      order.push(node);
    };
    const start = this.#resolve(root, region);
    count(start);
    const isShared = (node: Node): boolean => uses.get(node) !== 1 && node.args.length > 0 && !region.bound.has(node);
    if (!order.some(isShared)) return [];
    const certain = new Map<Node, readonly Node[]>();
    for (const node of order) {
      const parts = argsOf(node).map((arg) => certain.get(arg) ?? []);
      const sure = node.kind === 'if' && parts.length > 0 ? [parts[0], common(parts[1], parts[2])] : parts;
      certain.set(node, [...new Set(sure.flat()), ...(isShared(node) ? [node] : [])]);
    }
    const chosen = new Set(certain.get(start));
    return order.filter((node) => chosen.has(node));
  }

  #term(given: Node, region: Region): Term {
    const node = this.#resolve(given, region);
    const { type } = node;
    this.#around.spend();
    const name = region.bound.get(node);
    if (name !== undefined) return { kind: 'variable', name, type };
    const args = (): Term[] => node.args.map((arg) => this.#term(arg, region));
    switch (node.kind) {
      case 'constant':
        return { kind: 'constant', value: node.value, type };
      case 'now':
        return { kind: 'now', type };
      case 'has':
      case 'read':
        return { kind: node.kind, target: this.#around.target(node.stream), back: node.back, type };
      case 'call':
        return { kind: 'call', name: node.name, args: args(), type, ...(node.at && { location: locationOf(node.at) }) };
      case 'record':
        return { kind: 'record', fields: args(), type };
      case 'field':
        return { kind: 'field', record: args()[0], index: node.index, type };
      case 'apply': {
        const [callee, ...rest] = args();
        return { kind: 'apply', callee, args: rest, type };
      }
      case 'if': {
        const [then, otherwise] = [true, false].map((truth) =>
          this.region(node.args[truth ? 1 : 2], { ...region, facts: region.facts.given(node.args[0], truth) }),
        );
        if (isConstant(then, true) && isConstant(otherwise, true) && type.kind === 'bool') return then;
        const test = this.#term(node.args[0], region);
        return type.kind === 'bool' && isConstant(then, true) && isConstant(otherwise, false)
          ? test
          : { kind: 'if', test, then, otherwise, type };
      }
      case 'lambda':
        return this.#lambda(node, region);
      case 'variable':
        throw new Error('a parameter is used outside its function');
    }
  }

  /** Its body cannot read streams, so what it needs of them is bound before it. */
  #lambda(node: Node, outer: Region): Term {
    const { nodes, replace } = this.#around;
    const bound = new Map(outer.bound);
    const bindings: Binding[] = [];
    for (const part of outer.isInLambda ? [] : reachable(node)) {
      if (!isOfStreams(replace?.(part, true) ?? part)) continue;
      const guarded =
        part.kind === 'read'
          ? nodes.if(nodes.has(part.stream, part.back), part, nodes.failure('there is no such event', part.type))
          : part;
      const value = this.#term(guarded, outer);
      bindings.push({ name: this.#bind(part, bound), value });
    }
    const name = this.#bind(node, bound);
    const [result, ...variables] = node.args;
    const parameters = variables.map((each) => ({ name: this.#bind(each, bound), type: each.type }));
    const body = this.region(result, { facts: outer.facts, bound, isInLambda: true });
    const value: Term = { kind: 'lambda', parameters, body, type: node.type };
    if (!reachable(result).has(node)) return within(bindings, value);
    return within([...bindings, { name, value }], { kind: 'variable', name, type: node.type });
  }
}

function common(these: readonly Node[], those: readonly Node[]): Node[] {
  const others = new Set(those);
  return these.filter((node) => others.has(node));
}
