// Gives each stream operator its meaning, as a condition for an event and a value.

import { BOOL, INT } from '../../../plan/monitor/types.js';
import { reachedFrom } from '../../../values/collections.js';
import { Facts } from './facts.js';
import type { Back, Node, Nodes } from './nodes.js';
import { isCall, reachable } from './nodes.js';
import { operandsOf } from './order.js';
import type { Flow } from './values.js';

export interface Event {
  readonly when: Node;
  /** Only where `when` holds. */
  readonly value: Node;
}

interface Meaning extends Event {
  /** It has an event at time 0, so it always has a latest one. */
  readonly isSignal?: boolean;
  /** That event is its only one, and `value` reads no stream. */
  readonly isConstant?: boolean;
}

/** A helper stream of at most so many nodes is written out where it is used. */
const MOST_INLINED = 14;

/** It must be given a stream after those whose events it reads in the same step. */
export class Equations {
  readonly #nodes: Nodes;
  readonly #atStart: Node;
  readonly #meanings = new Map<Flow, Meaning>();
  readonly #inlined = new Set<Flow>();

  constructor(nodes: Nodes) {
    this.#nodes = nodes;
    this.#atStart = nodes.call('equal', [nodes.now, nodes.constant(0, INT)], BOOL);
  }

  add(flow: Flow): void {
    const meaning = this.#meaning(flow, operandsOf(flow));
    this.#meanings.set(flow, meaning);
    if (flow.isHelper && isCheap(meaning)) this.#inlined.add(flow);
  }

  of(flow: Flow): Meaning {
    return this.#meanings.get(flow) as Meaning;
  }

  /** A stream's event in this step, as others see it. */
  present(flow: Flow): Event {
    return this.#inlined.has(flow) ? this.of(flow) : this.#kept(flow, 0);
  }

  #kept({ id, type }: Flow, back: Back): Event {
    return { when: this.#nodes.has(id, back), value: this.#nodes.read(id, back, type) };
  }

  #latest(flow: Flow): Event {
    const { isSignal, isConstant, when, value } = this.of(flow);
    if (when === this.#nodes.no) return { when, value };
    const kept = this.#kept(flow, 'latest');
    return { when: isSignal ? this.#nodes.yes : kept.when, value: isConstant ? value : kept.value };
  }

  #first(events: readonly Event[]): Event {
    const nodes = this.#nodes;
    const { value } = events.reduceRight((rest, { when, value }) => ({
      when,
      value: nodes.if(when, value, rest.value),
    }));
    return { when: nodes.any(...events.map(({ when }) => when)), value };
  }

  #meaning(flow: Flow, operands: readonly Flow[]): Meaning {
    const nodes = this.#nodes;
    const [first, second] = operands;
    const compute = flow.compute as NonNullable<Flow['compute']>;
    const present = (): Event[] => operands.map((operand) => this.present(operand));
    const at = (trigger: Flow, { when, value }: Event): Event => ({
      when: nodes.all(this.present(trigger).when, when),
      value,
    });
    switch (flow.operator) {
      case 'input':
      case 'delay':
        return this.#kept(flow, 0);
      case 'nil':
        return { when: nodes.no, value: nodes.failure('there is no such event', flow.type) };
      case 'signal':
        return { when: this.#atStart, value: compute([]), isSignal: true, isConstant: true };
      case 'default':
        return { ...this.#first([this.present(first), { when: this.#atStart, value: compute([]) }]), isSignal: true };
      case 'defaultFrom':
        return this.#first([
          this.present(first),
          at(second, { when: nodes.not(nodes.has(flow.id, 1)), value: this.present(second).value }),
        ]);
      case 'merge':
        return { ...this.#first(present()), isSignal: operands.some((operand) => this.of(operand).isSignal) };
      case 'time':
        return { when: this.present(first).when, value: nodes.now, isSignal: this.of(first).isSignal };
      case 'last':
        return at(second, this.#kept(first, 1));
      case 'on':
        return at(first, this.#latest(second));
      case 'lift':
        return this.#lift(flow, present(), compute);
      case 'slift':
        return this.#signalLift(operands, compute);
    }
  }

  #lift(flow: Flow, events: readonly Event[], compute: (args: readonly Node[]) => Node): Meaning {
    const nodes = this.#nodes;
    const options = events.map(({ when, value }) => {
      const type = { kind: 'option', of: value.type } as const;
      return nodes.if(when, nodes.call('some', [value], type), nodes.call('none', [], type));
    });
    const result = compute(options);
    return {
      when: nodes.all(nodes.any(...events.map(({ when }) => when)), nodes.call('isSome', [result], BOOL)),
      value: nodes.call('getSome', [result], flow.type, flow.at),
    };
  }

  #signalLift(operands: readonly Flow[], compute: (args: readonly Node[]) => Node): Meaning {
    const nodes = this.#nodes;
    // A constant's event changes nothing: at time 0 the others have a latest value only if they have an event too.
    const changing = operands.filter((operand) => !this.of(operand).isConstant);
    const whens = new Set(changing.map((operand) => this.present(operand).when));
    const events = operands.map((operand) =>
      whens.size === 1 && changing.includes(operand) ? this.present(operand) : this.#latest(operand),
    );
    const isConstant = changing.length === 0;
    return {
      when: isConstant ? this.#atStart : nodes.all(nodes.any(...whens), ...events.map(({ when }) => when)),
      value: compute(events.map(({ value }) => value)),
      isSignal: operands.every((operand) => this.of(operand).isSignal),
      isConstant,
    };
  }
}

/** Whether its cost depends on the size of a value. */
export function isCostly(node: Node): boolean {
  if (node.kind !== 'call' || isCall(node, 'error')) return node.kind === 'apply';
  const isLarge = ({ type }: Node): boolean => ['set', 'map', 'list', 'string'].includes(type.kind);
  return node.args.length > 0 && [node, ...node.args].some(isLarge);
}

function isCheap({ when, value }: Event): boolean {
  const facts = new Facts().given(when, true);
  const parts = reachedFrom([facts.resolve(value)], ({ args }) => args.map((arg) => facts.resolve(arg)));
  const all = [...new Set([...parts, ...reachable(when)])];
  return all.length <= MOST_INLINED && !all.some(isCostly);
}
